//! A host for the WIT with one more method on `event` and a later patch version. `host/build/growth.rs` derives that WIT.

use std::collections::BTreeSet;

use wasmtime::component::{Component, HasSelf, Linker, Resource};
use wasmtime::{Engine, Store};

use self::exports::tenter::hook::{about, context_injector, guard, validator};
use self::tenter::hook::events::{self, Access, Command, Event, Outcome, Subagent, Touch, Word};
use self::tenter::hook::state::{self, Scope};
use self::tenter::hook::view::{self, Metadata, Project, ViewError};
use self::tenter::hook::{debug, scaffold};
use super::{LAST_WORDS, PINS, calling_everything, frozen};

include!(concat!(env!("OUT_DIR"), "/grown.rs"));

/// The functions that guests could import in 0.1.0.
const FIRST_IMPORTS: usize = 34;

#[derive(Default)]
struct Host {
    called: BTreeSet<&'static str>,
}

/// Methods that note the call and give a fixed answer.
macro_rules! answers {
    ($($name:ident($($argument:ty),*) -> $result:ty = $answer:expr;)*) => {
        $(fn $name(&mut self, $(_: $argument),*) -> $result {
            self.called.insert(stringify!($name));
            $answer
        })*
    };
}

impl events::Host for Host {}

impl tenter::hook::catalogue::Host for Host {
    fn global_options(&mut self, _: Vec<String>) -> Vec<String> {
        Vec::new()
    }
}

impl events::HostEvent for Host {
    fn invocations(&mut self, _: Resource<events::Event>) -> Result<Vec<events::Invocation>, String> {
        Ok(Vec::new())
    }

    fn targets(&mut self, _: Resource<events::Event>, _: String) -> Result<Vec<events::Target>, String> {
        Ok(Vec::new())
    }

    fn doubts(&mut self, _: Resource<events::Event>) -> Vec<events::Doubt> {
        Vec::new()
    }

    fn remote_touches(&mut self, _: Resource<events::Event>) -> Result<Vec<events::Touch>, String> {
        Ok(Vec::new())
    }

    fn credentials(&mut self, _: Resource<events::Event>, _: u32) -> Vec<String> {
        Vec::new()
    }

    fn output(&mut self, _: Resource<events::Event>) -> Option<events::ToolOutput> {
        None
    }

    fn change(&mut self, _: Resource<events::Event>, _: u32) -> Option<events::FileChange> {
        None
    }

    answers! {
        added_later(Resource<Event>) -> String = unreachable!("no frozen guest knows it");
        loss(Resource<Event>) -> Result<events::CallLoss, String> = unreachable!("no frozen guest knows it");
        keep(Resource<Event>, Vec<u32>) -> () = unreachable!("no frozen guest knows it");
        override_of(Resource<Event>, String) -> Option<String> = None;
        action(Resource<Event>, String) -> Result<Option<events::ActionRun>, String> = Ok(None);
        name(Resource<Event>) -> String = "pre-tool".into();
        harness(Resource<Event>) -> String = "claude".into();
        session(Resource<Event>) -> Option<String> = None;
        task(Resource<Event>) -> Option<String> = None;
        time(Resource<Event>) -> u64 = 1;
        cwd(Resource<Event>) -> String = "/project".into();
        args(Resource<Event>) -> Vec<String> = Vec::new();
        agent(Resource<Event>) -> Option<Subagent> = Some(Subagent { id: "1".into(), kind: None });
        by_person(Resource<Event>) -> bool = false;
        tool(Resource<Event>) -> Option<String> = None;
        tool_kind(Resource<Event>) -> Option<String> = None;
        input(Resource<Event>) -> Option<String> = None;
        outcome(Resource<Event>) -> Outcome = Outcome::Unknown;
        text(Resource<Event>) -> Option<String> = None;
        shell(Resource<Event>) -> Option<String> = Some("rm c".into());
        detail(Resource<Event>, String) -> Option<String> = None;
        commands(Resource<Event>) -> Result<Vec<Command>, String> = Ok(vec![command()]);
        touches(Resource<Event>) -> Result<Vec<Touch>, String> = Ok(vec![touch()]);
        new_text(Resource<Event>, u32) -> Option<String> = None;
        complete(Resource<Event>) -> bool = true;
        payload(Resource<Event>) -> String = "{}".into();
    }

    fn drop(&mut self, _: Resource<Event>) -> wasmtime::Result<()> {
        Ok(())
    }
}

impl view::Host for Host {}

impl view::HostProject for Host {
    answers! {
        root(Resource<Project>) -> String = "/project".into();
        branch(Resource<Project>) -> Option<String> = None;
        read(Resource<Project>, String) -> Result<Vec<u8>, ViewError> = Ok("the file's text".into());
        stat(Resource<Project>, String) -> Result<Metadata, ViewError> = Err(ViewError::NotFound);
        find(Resource<Project>, String) -> Result<Vec<String>, ViewError> = Ok(Vec::new());
        fingerprint(Resource<Project>, Vec<String>) -> Result<String, ViewError> = Ok(String::new());
        resolve(Resource<Project>, String) -> Result<String, ViewError> = Ok(String::new());
        place(Resource<Project>, String) -> Vec<String> = Vec::new();
        git_status(Resource<Project>, String) -> Result<String, String> = Ok(String::new());
        git_read(Resource<Project>, view::GitVersion, String) -> Result<Vec<u8>, ViewError> = Err(ViewError::NotFound);
        session_changes(Resource<Project>) -> Result<Vec<String>, String> = Ok(Vec::new());
        unique_commits(Resource<Project>, String) -> Result<u32, String> = Ok(0);
        upstream(Resource<Project>) -> Option<String> = None;
    }

    fn drop(&mut self, _: Resource<Project>) -> wasmtime::Result<()> {
        Ok(())
    }
}

impl state::Host for Host {
    answers! {
        get(Scope, String) -> Option<String> = Some("kept".into());
        set(Scope, String, Option<String>) -> Result<(), String> = Ok(());
        keys(Scope, String) -> Vec<String> = vec!["key".into()];
    }
}

impl scaffold::Host for Host {
    answers! { propose(String, String) -> Result<(), String> = Ok(()); }
}

impl debug::Host for Host {
    fn print(&mut self, _: String) {
        self.called.insert("print");
    }
}

fn command() -> Command {
    let argv = vec![Word { text: "rm".into(), literal: true }];
    Command { argv, wrappers: vec![], env: vec![], decides_outcome: true, cwd: None, stdin: None, fed_by: vec![] }
}

fn touch() -> Touch {
    let (path, as_named, access) = ("/project/c".into(), "/project/c".into(), Access::Delete);
    Touch { access, path, as_named, relative: None, literal: true, glob: false, recursive: false, command: Some(0) }
}

/// What the frozen guest of this role says.
fn run(role: &str, linker: &Linker<Host>, store: &mut Store<Host>) -> wasmtime::Result<String> {
    let linked = linker.instantiate_pre(&Component::from_binary(linker.engine(), &frozen(role))?)?;
    let instance = linked.instantiate(&mut *store)?;
    let (event, project, settings) = (Resource::new_own(0), Resource::new_own(0), calling_everything(role).to_string());
    let about = about::GuestIndices::new(&linked)?.load(&mut *store, &instance)?;
    assert!(about.call_describe(&mut *store, &settings)?.unwrap().events.contains(&"pre-tool".into()));
    Ok(match role {
        "guard" => {
            let guard = guard::GuestIndices::new(&linked)?.load(&mut *store, &instance)?;
            match guard.call_check(store, event, project, &settings)?.unwrap().remove(0) {
                guard::Verdict::Deny(reason) => reason.message,
                other => panic!("{other:?}"),
            }
        }
        "validator" => {
            let validator = validator::GuestIndices::new(&linked)?.load(&mut *store, &instance)?;
            validator.call_validate(store, event, project, &settings)?.unwrap().remove(0).message
        }
        _ => {
            let injector = context_injector::GuestIndices::new(&linked)?.load(&mut *store, &instance)?;
            injector.call_inject(store, event, project, &settings)?.unwrap().remove(0).text
        }
    })
}

#[test]
fn a_host_with_one_more_method_and_a_later_version_runs_the_frozen_components() {
    let mut linker = Linker::new(&Engine::default());
    EveryRole::add_to_linker::<_, HasSelf<_>>(&mut linker, |host| host).unwrap();
    for (role, _) in PINS {
        let mut store = Store::new(linker.engine(), Host::default());
        let said = run(role, &linker, &mut store).unwrap();
        assert!(said.contains("\nrm c\n") && said.trim_end().ends_with(LAST_WORDS), "{said}");
        assert_eq!(store.data().called.len(), FIRST_IMPORTS, "{:?}", store.data().called);
    }
}
