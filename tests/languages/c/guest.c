// Uses the helpers that the templates do not, in all roles at once.
#include "tenter/invocations.h"
#include "tenter/names.h"
#include "tenter/tenter.h"
#include "tenter/touches.h"

#include <stdlib.h>

void say_facts(void);

static void say_settings(void) {
    const char *text = setting_text("text", "none");
    note(1, "text=<%s> number=%g flag=%d", text, setting_number("number", 7), setting_flag("flag", false));
    for (Strings item = setting_list("list"); *item; item++) note(1, "item=<%s>", *item);
}

Manifest describe(void) {
    say_settings();
    setting_flag("report", false);
    Strings events = LIST("pre-tool", "session-start", "stop");
    Manifest manifest = {.summary = "Tests", .events = events, .reads = LIST("*.md")};
    if (setting_flag("narrow", false))
        manifest.interests = INTERESTS({.program = LIST("git"), .word = LIST("push")},
                                       {.access = LIST("write"), .path = LIST("docs")});
    if (!setting_flag("facts", false)) return manifest;
    manifest.events = EVENTS(EVENT_PRE_TOOL, EVENT_POST_TOOL);
    manifest.version = "1.2.3";
    manifest.source = "https://example.org/probe";
    manifest.time_ms = 2000;
    manifest.memory_mb = 200;
    manifest.settings_schema = "{\"properties\": {\"facts\": {\"type\": \"boolean\"}}}";
    manifest.flaws = LIST("a flaw");
    manifest.wants = LIST("redact", "session-record", "action:tests");
    if (setting_flag("narrow", false))
        manifest.interests = INTERESTS({.loss = LIST("possible")}, {.event = LIST("post-tool"), .tool = LIST("probe")},
                                       {.text = LIST("wake")}, {.target = LIST("package")},
                                       {.doubts = LIST("none"), .program = LIST("wc")});
    return manifest;
}

// Empty items are left out.
static const char *joined(Strings list) {
    char *text = calloc(256, 1);
    for (; *list; list++)
        if (**list) strcat(strcat(text, *text ? "," : ""), *list);
    return text;
}

static void report_invocation(const Invocation *call) {
    Strings marks = LIST(invocation_is(call, "git stash drop") || invocation_is(call, "odd one") ? "is" : "",
                         invocation_has(call, "-f") ? "has" : "",
                         invocation_has_effect(call, "network") ? "network" : "",
                         call->dry_run ? "dry" : "", call->remote ? "remote" : "");
    const char *option = invocation_has(call, "-C") ? "-C" : "--odd", *value = invocation_value(call, option);
    warn("probe", "<call %s|%s|%s|%s|%s|%s>", call->program, joined(call->subcommand), joined(call->operands),
         joined(marks), joined(invocation_values(call, option)), value ? value : "");
}

static void report(void) {
    warn("probe", "<woken>");
    for (const Invocation *call = event_invocations(); call->program; call++) report_invocation(call);
    for (const Touch *it = event_touches(); it->path; it++)
        warn("probe", "<local %s %s>", it->access, it->relative ? it->relative : "");
    for (const Touch *it = event_remote_touches(); it->path; it++)
        warn("probe", "<remote %s %s>", it->access, it->path);
    Strings words = LIST("git push", "git stash drop", "kubectl delete", "cargo test", "docker compose rm");
    for (; *words; words++)
        for (const Strings *command = commands(); *command; command++)
            if (matches(*command, *words)) warn("probe", "<matches %s>", *words);
}

void check(void) {
    if (setting_flag("facts", false)) {
        say_facts();
        return;
    }
    if (strcmp(event_name(), "pre-tool") != 0) return;
    if (setting_flag("report", false)) {
        report();
        return;
    }
    for (const Strings *command = commands(); *command; command++) {
        if (has_flag(matches(*command, "git stash drop"), "-q")) ask("drop", "from %s", program(*command));
        for (Strings word = operands(matches(*command, "cargo test")); *word; word++) warn("test", "<%s>", *word);
        if (matches(*command, "docker compose down")) ask("down", "from compose");
        if (matches(*command, "noisy")) {
            print("by %s", "print");
            printf("by %s", "printf");
        }
    }
}

void validate(void) {
    if (strcmp(event_name(), "stop") != 0) return;
    report_warning("first", NULL, 0, "a warning");
    report_error("second", "a.md", 2, "an error");
}

void inject(void) {
    if (strcmp(event_name(), "session-start") != 0) return;
    say_settings();
    if (file_exists("a.md")) note(1, "file=<%s>", read_file("a.md"));
}
