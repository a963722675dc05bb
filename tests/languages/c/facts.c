// The answers that facts.toml expects.
#include "tenter/action.h"
#include "tenter/git.h"
#include "tenter/loss.h"
#include "tenter/names.h"
#include "tenter/output.h"
#include "tenter/targets.h"
#include "tenter/touches.h"

#include <stdlib.h>

static const char *or_dash(const char *text) { return text ? text : "-"; }

static const char *flag(bool holds) { return holds ? "true" : "false"; }

static const char *number(bool is_known, int value) {
    char *text = calloc(12, 1);
    sprintf(text, "%d", value);
    return is_known ? text : "-";
}

static void say_git(const char *path, const char *ref) {
    const char *status = project_git_status(path), *head = project_git_read(VIEW_GIT_VERSION_HEAD, path);
    warn("probe", "<file|%s|%s|%s>", status, or_dash(head), or_dash(project_git_read(VIEW_GIT_VERSION_INDEX, path)));
    char changes[256] = "";
    for (Strings it = project_session_changes(); *it; it++) strcat(strcat(changes, *changes ? "," : ""), *it);
    warn("probe", "<refs|%u|%s|%s>", project_unique_commits(ref), or_dash(project_upstream()), changes);
}

static void say_action(const char *name) {
    ActionRun run = event_action(name);
    warn("probe", "<action|%s|%s>", run.output ? flag(run.succeeded) : "-", or_dash(run.output));
}

static void say_targets(void) {
    for (const Target *it = event_targets(TARGET_HOST); it->name; it++)
        warn("probe", "<host|%s|%s|%s|%s>", it->name, flag(it->literal), or_dash(it->detail),
             number(it->command >= 0, it->command));
    for (const Doubt *it = event_doubts(); it->reason; it++) {
        char words[256] = "";
        for (Strings word = it->words; *word; word++) strcat(strcat(words, *words ? "," : ""), *word);
        warn("probe", "<doubt|%s|%s>", flag(*it->reason), words);
    }
}

void say_facts(void) {
    warn("probe", "<override|%s>", or_dash(event_override_of("other")));
    warn("probe", "<names|%s|%s>", flag(event_is(EVENT_PRE_TOOL)), flag(event_kind() == TOOL_SHELL));
    say_targets();
    Output output = event_output();
    if (output.text) warn("probe", "<output|%s|%s>", output.text, number(output.has_exit_code, output.exit_code));
    for (const Touch *touch = event_touches(); touch->path; touch++) {
        const Change *it = event_change(touch);
        if (it)
            warn("probe", "<change|%s|%s|%s|%s>", or_dash(it->before), flag(it->creates), or_dash(it->after),
                 flag(it->moved_from));
        for (Strings kind = event_credentials(touch); *kind; kind++) warn("probe", "<credential|%s>", *kind);
    }
    Loss loss = event_loss();
    event_keep(NULL);
    for (const Lost *it = loss.parts; it->kind; it++) {
        warn("probe", "<lost|%s|%s|%s|%u|%s|%s|%s>", it->kind, it->name, flag(it->path), it->count, flag(it->older),
             flag(it->overwritten), number(it->command >= 0, it->command));
        if (it->older) event_keep(it);
    }
    for (const Outlook *it = loss.outlooks; it < loss.outlooks + loss.outlook_count; it++)
        warn("probe", "<outlook|%s|%s>", number(it->command >= 0, it->command), flag(it->doubt));
    for (const Strings *command = commands(); *command; command++) {
        if (matches(*command, "ask-git")) say_git((*command)[1], (*command)[2]);
        if (matches(*command, "ask-action")) say_action((*command)[1]);
    }
}

const char *filter(const char *text) {
    if (strcmp(text, "fail") == 0) fail("as told");
    if (!setting_flag("facts", false) || !strstr(text, "hide")) return text;
    char *shown = calloc(64, 1);
    return strcat(strcpy(shown, "hidden from "), event_name());
}
