//! Tests of the built binary, with real components.

mod adapters;
mod bad_input;
mod by_hand;
mod cache;
mod check;
mod claude_payloads;
mod commands_pitfalls;
mod configuration;
mod containment;
mod corpus;
mod doctor;
mod editing;
mod failures;
mod guards;
mod injectors;
mod install;
mod plugin;
mod presets;
mod roots;
mod run;
mod standard;
mod state;
mod support;
mod trust;
mod validators;
mod view;
