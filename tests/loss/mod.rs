//! What a call would lose, and `tenter undo`, in real repositories. These tests run commands of their own, with
//! relative paths, in a throw-away folder.

mod careful;
mod facts;
mod hostile;
mod random;
mod sessions;
mod truth;
mod undo;

use serde_json::json;

use crate::support::{Envelope, Fixture, payload};

/// A repository with one commit, in which the person has then run this.
fn project(setup: &str) -> Fixture {
    let fixture = Fixture::new();
    fixture.bash(
        "rm -r .git && git init -q -b main && mkdir src && echo a > src/a.txt && echo b > src/b.txt
         printf '.env\\ndata/\\ndist/\\n' > .gitignore && git add -A && git commit -qm base",
    );
    fixture.bash(setup);
    fixture
}

/// The same, once a session has begun in it.
fn session(setup: &str) -> Fixture {
    let fixture = project(setup);
    fixture.hook(&payload::event("SessionStart"));
    fixture
}

impl Fixture {
    /// Does as an agent would whose user says yes to everything. Returns the answer before the call.
    fn agent_runs(&self, command: &str) -> Envelope {
        let answer = self.shell(command);
        self.try_bash(command);
        let done = json!({ "hook_event_name": "PostToolUse", "tool_response": { "stdout": "" } });
        self.hook(&payload::with(payload::shell(command), done));
        answer
    }

    /// Runs this between two calls, far enough from both for a file's date to show that.
    fn person_runs(&self, command: &str) {
        self.bash(&format!("sleep 0.03; {command}; sleep 0.03"));
    }
}
