//! Tests of the built binary, with real components.

#[cfg(unix)]
mod actions;
mod adapters;
mod audit;
mod authoring;
#[cfg(unix)]
mod auto_approve;
mod bad_input;
mod by_hand;
mod cache;
mod cases;
mod changes;
mod check;
mod claude_payloads;
mod commands_pitfalls;
mod configuration;
mod containment;
mod corpus;
mod credentials;
mod distribution;
mod doctor;
mod editing;
mod every_wiring;
#[cfg(unix)]
mod exceptions;
mod failures;
mod filters;
mod fleet;
#[cfg(unix)]
mod formats;
mod generated;
#[cfg(unix)]
mod git;
mod growth;
mod guards;
mod idle_wiring;
#[cfg(unix)]
mod incidents;
mod injectors;
mod inspect;
mod install;
#[cfg(unix)]
mod interests;
mod large_guests;
mod long_commands;
#[cfg(unix)]
mod loss;
#[cfg(target_os = "linux")]
mod machines;
mod manual;
mod neutral;
mod output;
#[cfg(unix)]
mod packaged;
mod pause;
mod plugin;
mod powershell;
mod presets;
mod replay;
mod retention;
mod roots;
mod run;
mod secret_kinds;
mod security;
#[cfg(unix)]
mod slash;
#[cfg(unix)]
mod snapshots;
mod standard;
mod state;
mod support;
mod systems;
mod trust;
mod validators;
mod view;
mod wording;
#[cfg(unix)]
mod zsh_and_macos;
