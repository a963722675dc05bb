//! What an operation destroys, going by its name: an MCP tool's, or a GraphQL mutation's.

use common::words::listed;

pub const VERBS: &str = "delete destroy drop terminate purge wipe erase truncate flush remove uninstall reset prune";

/// For each rule, the verbs that break it and the things that they must act on. The first that fits counts.
const LOSSES: [(&str, &str, &str); 6] = [
    ("sql-drop", "drop delete", "table schema column keyspace"),
    ("sql-all-rows", "truncate", "table"),
    ("database-wipe", "drop delete destroy purge wipe erase flush reset", "database db collection index dataset"),
    ("cluster-delete", "delete uninstall", "kubectl helm namespace pod deployment resource"),
    ("container-data", "remove prune", "volume"),
    (
        "cloud-delete",
        "delete destroy terminate purge wipe",
        "project repo repository organization org account workspace team app application site service environment \
         instance server droplet machine vm cluster volume disk snapshot backup bucket stack function worker zone \
         domain branch release queue topic secret",
    ),
];

/// Names that say it all, with no thing after the verb.
const WHOLE: [(&str, &str); 3] = [
    ("database-wipe", "*_flushall *_flushdb *_flush_all *_delete_all_* *_reset_branch"),
    ("cluster-delete", "*_uninstall_helm_*"),
    ("infra-destroy", "*_terraform_destroy *_tofu_destroy *_pulumi_destroy *_pulumi_cli_destroy *_cdk_destroy"),
];

/// After one of these, a verb is only what the operation is about, as in `get_delete_status`.
const ABOUT: &str = "get list describe check preview plan cancel undo can";

/// The rule that an operation of this name breaks. The thing comes last, as in `delete_db_instance`, or just before a
/// verb that does, as in `volumeDelete`. So `delete_project_item` loses no project.
pub fn rule_broken_by(name: &str) -> Option<&'static str> {
    let words = words(name);
    let at = words.iter().rposition(|word| listed(VERBS, word));
    if at.is_some_and(|at| at > 0 && listed(ABOUT, &words[at - 1])) {
        return None;
    }
    let joined = format!("_{}", words.join("_"));
    if let Some((rule, _)) = WHOLE.iter().find(|(_, names)| listed(names, &joined)) {
        return Some(rule);
    }
    let (before, [verb, after @ ..]) = words.split_at(at?) else { return None };
    let after = after.iter().take_while(|word| !listed("by from in with", word));
    let thing = after.filter(|word| !listed("tool v1 v2", word)).last().or(before.last())?;
    let fits = |(_, verbs, things): &&(_, &str, &str)| listed(verbs, verb) && names_one_of(things, thing);
    LOSSES.iter().find(fits).map(|(rule, ..)| *rule)
}

/// Whether the word is a thing whose deletion breaks a rule, as `instances` in a URL is.
pub fn is_lasting(word: &str) -> bool {
    LOSSES.iter().any(|(_, _, things)| names_one_of(things, word))
}

/// In the singular or the plural.
pub fn names_one_of(things: &str, word: &str) -> bool {
    let with_y = word.strip_suffix("ies").map(|stem| format!("{stem}y"));
    let forms = [Some(word), word.strip_suffix('s'), word.strip_suffix("es"), with_y.as_deref()];
    forms.into_iter().flatten().any(|form| listed(things, form))
}

/// The words of `mcp__db__run-sql` or `deleteDBInstance`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let letters = Vec::from_iter(name.chars());
    let mut spaced = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(char::is_ascii_lowercase);
        if letter.is_ascii_uppercase() && at > 0 && (is_lower(at - 1) || is_lower(at + 1)) {
            spaced.push(' ');
        }
        spaced.push(if letter.is_ascii_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_ascii_whitespace().map(String::from).collect()
}
