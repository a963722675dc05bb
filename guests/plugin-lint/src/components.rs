//! Commands, skills and agents.

use std::collections::BTreeSet;

use tenter_sdk::prelude::*;

use crate::front_matter::FrontMatter;
use crate::lint::Lint;
use crate::plugin::Layout;

const SKILL: &str = "SKILL.md";
const ADD_FRONT_MATTER: &str = "Start the file, on its first line, with a `description` between two `---` lines.";

pub fn check(layout: &Layout, lint: &mut Lint) {
    // An agent may name a command as a skill.
    let mut names = BTreeSet::new();
    for file in definitions(&layout.commands, lint) {
        check_command(&file, lint);
        names.insert(stem(&file).to_owned());
    }
    for file in skill_files(layout, lint) {
        names.extend(check_skill(&file, lint));
    }
    for file in definitions(&layout.agents, lint) {
        check_agent(&file, &layout.name, &names, lint);
    }
}

fn definitions(places: &BTreeSet<String>, lint: &mut Lint) -> BTreeSet<String> {
    places.iter().flat_map(|place| lint.markdown(place)).filter(|file| !is_documentation(file)).collect()
}

/// The skills that load. Reports those that do not.
fn skill_files(layout: &Layout, lint: &mut Lint) -> BTreeSet<String> {
    let is_place = |folder: &str| layout.skills.contains(folder);
    let loads = |file: &String| {
        path::file_name(file) == SKILL && (is_place(folder_of(file)) || is_place(folder_of(folder_of(file))))
    };
    let files: BTreeSet<_> = layout.skills.iter().flat_map(|place| lint.markdown(place)).collect();
    let (skills, others): (BTreeSet<_>, BTreeSet<_>) = files.into_iter().partition(loads);
    let default_folder = lint.in_plugin("skills");
    // A manifest that picks skills one by one may leave others out on purpose.
    let is_chosen = layout.skills.len() > 1;
    let belongs_to_skill = |file: &str| path::ancestors(file).any(|it| skills.contains(&path::join(it, SKILL)));
    for file in others.iter().filter(|file| path::is_inside(file, &default_folder) && !belongs_to_skill(file)) {
        let name = path::file_name(file);
        let advice = "Move it to `skills/NAME/SKILL.md`";
        if name == SKILL {
            let message = format!("This skill is too deep to load. {advice}, or list its folder in `skills`.");
            let finding = if is_chosen { Finding::warning } else { Finding::error };
            lint.findings.push(finding("skill-too-deep", message).path(file));
        } else if name.eq_ignore_ascii_case(SKILL) || (folder_of(file) == default_folder && !is_documentation(file)) {
            lint.warning("misplaced", file, format!("This is not read as a skill. {advice}, in that letter case."));
        }
    }
    skills
}

fn check_command(file: &str, lint: &mut Lint) {
    if path::file_name(file) != SKILL {
        lint.check_name(file, stem(file));
    }
    if lint.text(file).is_some_and(|text| FrontMatter::of(&text).is_none()) {
        lint.warning("missing-front-matter", file, format!("This command has no front matter. {ADD_FRONT_MATTER}"));
    }
}

/// Gives the names that it goes by.
fn check_skill(file: &str, lint: &mut Lint) -> Vec<String> {
    let folder = path::file_name(folder_of(file));
    let text = lint.text(file);
    let front = text.as_deref().and_then(FrontMatter::of);
    let name = front.as_ref().and_then(|front| front.text("name")).unwrap_or(folder);
    match &front {
        Some(front) => check_description(file, front, lint),
        None if text.is_none() => {}
        None => {
            let message = format!("With no front matter, this is not listed as a skill. {ADD_FRONT_MATTER}");
            lint.error("missing-front-matter", file, message);
        }
    }
    // A skill at the plugin's root has no folder of its own.
    if folder_of(file) != lint.root {
        lint.check_name(file, folder);
        if name != folder {
            let message = format!("The skill is named `{name}`, but its folder is `{folder}`. Make them the same.");
            lint.warning("skill-name-mismatch", file, message);
        }
    }
    vec![folder.into(), name.into()]
}

fn check_agent(file: &str, plugin: &str, skills: &BTreeSet<String>, lint: &mut Lint) {
    let Some(text) = lint.text(file) else { return };
    let Some(front) = FrontMatter::of(&text) else {
        let message = format!("With no front matter, this agent has no stated purpose. {ADD_FRONT_MATTER}");
        return lint.warning("missing-front-matter", file, message);
    };
    lint.check_name(file, front.text("name").unwrap_or(stem(file)));
    check_description(file, &front, lint);
    for named in front.list("skills") {
        let message = format!("The plugin has no skill `{named}`. Add it, or fix the name in `skills`.");
        match named.split_once(':') {
            Some((owner, rest)) if owner == plugin && !skills.contains(rest.rsplit(':').next().unwrap_or(rest)) => {
                lint.error("unknown-skill", file, message);
            }
            // It may be the user's, or another plugin's.
            None if !skills.contains(named) => lint.warning("unknown-skill", file, message),
            _ => {}
        }
    }
}

fn check_description(file: &str, front: &FrontMatter, lint: &mut Lint) {
    if front.text("description").is_none() {
        lint.warning("missing-description", file, "Add a `description`: the model chooses by it.");
    }
}

fn is_documentation(file: &str) -> bool {
    ["README", "CLAUDE", "AGENTS"].iter().any(|name| stem(file).eq_ignore_ascii_case(name))
}

fn stem(file: &str) -> &str {
    path::file_name(file).trim_end_matches(".md")
}

fn folder_of(file: &str) -> &str {
    path::parent(file).unwrap_or_default()
}
