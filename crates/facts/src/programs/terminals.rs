//! Text that is typed into a terminal, where it may or may not reach a shell.

use super::{Effects, Run};
use crate::Invocation;

/// `tmux send-keys`. Each operand is text, or the name of a key.
pub fn send_keys(call: &Invocation) -> Effects {
    let mut typed = String::new();
    for key in &call.operands {
        match key.text.as_str() {
            text if call.has("-l") => typed += text,
            "Enter" | "ENTER" | "enter" | "C-m" | "C-j" | "KPEnter" => typed += "\n",
            "Space" => typed += " ",
            "C-c" | "C-u" => typed.truncate(typed.rfind('\n').map_or(0, |end| end + 1)),
            text => typed += text,
        }
    }
    Effects::none().running([Run::Typed(typed)])
}
