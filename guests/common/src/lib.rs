//! What several standard guests share. Unlike the SDK, it may change at any time.

pub mod commands;
pub mod files;
pub mod git;
pub mod notes;
pub mod paths;
pub mod words;
