//! What several standard guests share. Unlike the SDK, it may change at any time.

pub mod boundary;
pub mod commands;
pub mod files;
pub mod git;
pub mod notes;
pub mod paths;
pub mod slash;
pub mod test_runs;
pub mod words;
