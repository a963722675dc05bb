//! A guest that does whatever its settings say; see `../README.md`. Cargo features choose its roles.

mod echo;
mod roles;
mod step;

use serde::Deserialize;

use crate::exports::tenter::hook::about;
use crate::step::Step;

#[cfg(all(feature = "guard", feature = "validator", feature = "injector"))]
wit_bindgen::generate!({
    path: "../../../wit",
    inline: "package tenter:puppet; world puppet {
        include tenter:hook/guard-guest@0.1.1;
        export tenter:hook/interests@0.1.1;
        export tenter:hook/validator@0.1.1;
        export tenter:hook/context-injector@0.1.1;
    }",
    world: "tenter:puppet/puppet",
    generate_all,
});
#[cfg(not(any(feature = "validator", feature = "injector")))]
wit_bindgen::generate!({ path: "../../../wit", world: "guard-guest" });
#[cfg(not(any(feature = "guard", feature = "injector")))]
wit_bindgen::generate!({ path: "../../../wit", world: "validator-guest" });
#[cfg(not(any(feature = "guard", feature = "validator")))]
wit_bindgen::generate!({ path: "../../../wit", world: "injector-guest" });

struct Puppet;
export!(Puppet);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Settings {
    #[cfg(feature = "guard")]
    guard: Option<roles::Script>,
    #[cfg(feature = "validator")]
    validator: Option<roles::Script>,
    #[cfg(feature = "injector")]
    injector: Option<roles::Script>,
    describe: Vec<Step>,
    summary: String,
    events: Option<Vec<String>>,
    tool_kinds: Vec<String>,
    reads: Vec<String>,
    creates: Vec<String>,
    wants: Vec<String>,
    rules: Vec<String>,
    agents: Vec<String>,
    #[cfg(all(feature = "guard", feature = "validator", feature = "injector"))]
    interests: Option<Vec<std::collections::BTreeMap<String, Vec<String>>>>,
}

const EVERY_EVENT: &str = "session-start session-end prompt pre-tool post-tool stop subagent-start subagent-stop \
    task-created task-completed pre-compact command";

impl Settings {
    fn parse(json: &str) -> Result<Self, String> {
        serde_json::from_str(json).map_err(|error| error.to_string())
    }
}

impl about::Guest for Puppet {
    fn describe(settings: String) -> Result<about::Manifest, String> {
        let Settings { describe, summary, events, tool_kinds, reads, creates, wants, rules, agents, .. } =
            Settings::parse(&settings)?;
        let printed = step::run(&describe, None)?;
        Ok(about::Manifest {
            summary: summary + &printed,
            events: events.unwrap_or_else(|| EVERY_EVENT.split(' ').map(String::from).collect()),
            tool_kinds,
            reads,
            creates,
            wants,
            rules: rules.into_iter().map(|name| about::Rule { summary: format!("About {name}"), name }).collect(),
            agents,
        })
    }
}

#[cfg(all(feature = "guard", feature = "validator", feature = "injector"))]
mod interests {
    use crate::exports::tenter::hook::interests::{Condition, Guest};

    impl Guest for crate::Puppet {
        fn declare(settings: String) -> Result<Option<Vec<Vec<Condition>>>, String> {
            let condition = |(kind, any_of)| Condition { kind, any_of };
            let interests = crate::Settings::parse(&settings)?.interests;
            Ok(interests.map(|all| all.into_iter().map(|one| one.into_iter().map(condition).collect()).collect()))
        }
    }
}
