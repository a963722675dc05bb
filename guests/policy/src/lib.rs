//! Rules without code: each names conditions and the verdict for a call or a prompt that meets them all.

mod allow;
mod rewrite;
mod source;
mod writes;

use rule_language::{Answer, Rule, Subject};
use tenter_sdk::prelude::*;

export!(guard = check, manifest = manifest);

/// What the regexes of one event may spend on backtracking: once for the rules that warn, and once for the others, so
/// that a warning never causes a denial. Both together stay well within a guest's default time limit.
const REGEX_STEPS: u64 = 40_000_000;

#[settings]
struct Settings {
    #[serde(default)]
    rules: Vec<Rule>,
}

impl Settings {
    fn named(&self) -> impl Iterator<Item = (String, &Rule)> {
        let name = |index: usize, rule: &Rule| rule.name.clone().unwrap_or_else(|| format!("rule-{}", index + 1));
        self.rules.iter().enumerate().map(move |(index, rule)| (name(index, rule), rule))
    }
}

fn manifest(settings: &Settings) -> Result<Manifest> {
    let mut manifest = Manifest::new();
    for (index, (name, rule)) in settings.named().enumerate() {
        let is_taken = manifest.rules.iter().any(|earlier| earlier.name == name);
        let checked = if is_taken { Err(format!("two rules are named `{name}`").into()) } else { rule.validate() };
        checked.map_err(|error| error.context(format!("setting `rules[{index}]`")))?;
        let agents = rule.agent.iter().flatten().map(|pattern| pattern.strip_prefix('!').unwrap_or(pattern));
        manifest = manifest.rule(name, message(rule)).agents(agents.filter(|pattern| *pattern != "main"));
        manifest = manifest.reads(rule.reads());
        for (key, flaw) in rule.flaws() {
            manifest = manifest.flaw(&format!("rules[{index}].{key}"), &format!("this can never match: {flaw}"));
        }
    }
    if !settings.rules.is_empty() && settings.rules.iter().all(|rule| rule.answer() == Answer::Warn) {
        manifest = manifest.only_warns();
    }
    let any = |test: fn(&Rule) -> bool, name| settings.rules.iter().any(test).then_some(name);
    let kinds: Option<Vec<_>> = settings.rules.iter().filter(|it| it.prompt.is_none()).map(Rule::tool_kinds).collect();
    let mut kinds = kinds.unwrap_or_default().concat();
    kinds.sort_unstable();
    kinds.dedup();
    // The host looks at each one at every call.
    let mut interests = Vec::new();
    for interest in settings.rules.iter().flat_map(Rule::interests) {
        if !interests.contains(&interest) {
            interests.push(interest);
        }
    }
    Ok(manifest
        .events(any(|rule| rule.prompt.is_none(), "pre-tool"))
        .events(any(|rule| rule.prompt.is_some(), "prompt"))
        .tool_kinds(kinds)
        .interests(interests)
        .wants(any(|rule| rule.answer() == Answer::Allow, "approve"))
        .wants(any(|rule| rule.answer() == Answer::Rewrite, "rewrite")))
}

fn check(event: &Event, project: &Project, settings: &Settings) -> Result<Vec<Verdict>> {
    let explains = event.detail("explain").is_some();
    if explains {
        settings.named().try_for_each(|(name, rule)| explain(&name, rule, Subject::new(event, project)))?;
    }
    let (mut verdicts, mut allows, mut rewrites) = (Vec::new(), Vec::new(), Vec::new());
    let (mut warning_steps, mut other_steps) = (REGEX_STEPS, REGEX_STEPS);
    for (name, rule) in settings.named() {
        let steps = if rule.answer() == Answer::Warn { &mut warning_steps } else { &mut other_steps };
        if !rule.matches(Subject::new(event, project), steps)? {
            continue;
        }
        match rule.answer() {
            Answer::Warn => verdicts.push(Verdict::warn(name, message(rule))),
            Answer::Ask => verdicts.push(Verdict::ask(name, message(rule))),
            Answer::Deny => verdicts.push(Verdict::deny(name, message(rule))),
            Answer::Allow => allows.push((name, rule)),
            Answer::Rewrite => rewrites.push((name, rule)),
        }
    }
    if !allows.is_empty() && allow::cover_the_call(&allows, event, project)? {
        verdicts.extend(allows.into_iter().map(|(name, rule)| Verdict::allow(name, message(rule))));
    } else if !allows.is_empty() && explains {
        debug!("The allow rules do not cover all of this call, so none of them counts.");
    }
    if !rewrites.is_empty() {
        verdicts.extend(rewrite::verdicts(&rewrites, Subject::new(event, project))?);
    }
    Ok(verdicts)
}

fn explain(name: &str, rule: &Rule, subject: Subject<'_>) -> Result<()> {
    match rule.failed_condition(subject)? {
        Some(key) => debug!("{name} does not apply: its `{key}` does not hold"),
        None => debug!("{name} applies"),
    }
    Ok(())
}

fn message(rule: &Rule) -> String {
    let message = rule.message.clone().unwrap_or_else(|| match (rule.answer(), &rule.rewrite) {
        (_, Some(replacement)) => format!("This project's policy is to run `{replacement}` instead."),
        (Answer::Allow, _) => "This project's policy allows this.".into(),
        (Answer::Ask, _) => "This project's policy leaves this to the user.".into(),
        (Answer::Warn, _) => "This project's policy advises against this.".into(),
        _ => "This project's policy forbids this. Find another way, or ask the user.".into(),
    });
    if !rule.gave_up() {
        return message;
    }
    format!(
        "This rule's regex takes too long on this text, so the rule is taken to apply. To mend that, the user can \
         simplify the regex, starting with any look-around or back-reference. The rule says: {message}"
    )
}
