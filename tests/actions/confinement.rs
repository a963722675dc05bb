//! `confine = true`. On Linux these tests need a kernel with Landlock.

use super::{action, project, stop};

const KEYS: &str = "confine = true\non-failure = 'block'";

#[cfg(target_os = "linux")]
mod linux {
    use std::net::TcpListener;
    use std::os::unix::fs::symlink;

    use super::super::{command, runs};
    use super::*;
    use crate::support::{Fixture, Run, payload};

    #[test]
    fn it_writes_in_the_project_and_its_temp_folder() {
        let fixture = project(&action(
            "events = ['stop']",
            r#"echo 1 > "$(mktemp)" && mkdir a && touch b && mv b a > /dev/null"#,
            KEYS,
        ));
        stop(&fixture).is_silent();
        assert!(fixture.path("a/b").exists());
    }

    #[test]
    fn it_cannot_change_the_home_folder() {
        for script in
            ["touch ~/new", "echo 1 >> ~/old", ": > ~/old", "rm ~/old", "mv ~/old .", "echo 1 > link", "ln ~/old hard"]
        {
            let fixture = project(&action("events = ['stop']", script, KEYS));
            symlink(fixture.write("../old", "mine"), fixture.path("link")).unwrap();
            // A repository's settings can set this.
            let run =
                Run::of(command(&fixture, &["hook"]).env("TMPDIR", &fixture.home), payload::event("Stop").to_string());
            run.envelope().is("block").because("failed with exit status");
            assert!(fixture.text("../old") == "mine" && !fixture.home.join("new").exists(), "{script}");
        }
    }

    #[test]
    fn it_cannot_reach_a_server_on_loopback() {
        let server = TcpListener::bind("127.0.0.1:0").unwrap();
        server.set_nonblocking(true).unwrap();
        let script = format!("bash -c 'echo > /dev/tcp/127.0.0.1/{}'", server.local_addr().unwrap().port());
        stop(&project(&action("events = ['stop']", &script, KEYS))).is("block").because("Permission denied");
        assert!(server.accept().is_err());
        stop(&project(&action("events = ['stop']", &script, "on-failure = 'block'"))).is_silent();
        assert!(server.accept().is_ok());
    }

    #[test]
    fn the_persons_confined_action_needs_no_trust_in_the_project() {
        let fixture = Fixture::with_git();
        fixture.user_config(&action("events = ['stop']", "touch ran", KEYS));
        stop(&fixture).is_silent();
        assert!(fixture.path("ran").exists() && runs(&fixture)[0]["confined"] == true);
    }

    #[test]
    fn it_is_refused_in_a_project_that_holds_the_home_folder() {
        let fixture = Fixture::new();
        fixture.user_config(&action("events = ['stop']", "touch ran", KEYS));
        let at_home = payload::with(payload::event("Stop"), serde_json::json!({ "cwd": fixture.home }));
        super::super::hook(&fixture, &at_home).is("block").because("cannot protect your home folder");
        assert!(!fixture.home.join("ran").exists());
    }
}

#[cfg(not(target_os = "linux"))]
#[test]
fn it_is_refused_on_other_systems() {
    let fixture = project(&action("events = ['stop']", "touch ran", KEYS));
    stop(&fixture).is("block").because("works only on Linux");
    assert!(!fixture.path("ran").exists());
}
