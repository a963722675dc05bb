//! Tests of the built binary, with real components.

mod by_hand;
mod support;
