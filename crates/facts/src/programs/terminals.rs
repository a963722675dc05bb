//! Text for a shell that may not be one that tenter reads.

use tenter_catalogue::Role;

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

/// `fish` and its kin, whose simple commands read like those of bash.
pub fn other_shell(call: &Invocation, stdin: Option<&str>) -> Effects {
    let mut scripts = Vec::from_iter(call.role_values(Role::Code).into_iter().map(|code| code.text));
    if scripts.is_empty() && call.operands.is_empty() {
        scripts.extend(stdin.map(str::to_owned));
    }
    Effects::none().running(scripts.into_iter().map(Run::Typed))
}
