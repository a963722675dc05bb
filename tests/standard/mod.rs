//! The standard workflow guests.

mod freeze;
mod gates;
mod memory;
mod parsed_once;
mod plugin_lint;
mod policy;
mod policy_flaws;
mod policy_git;
mod policy_targets;
mod project;
mod report;
mod roles;
mod rule_files;
mod rules;
mod safety;
mod secrets;
mod secrets_masked;
mod secrets_output;
mod tamper;
mod tamper_settings;
mod tasks;
mod worktrees;
