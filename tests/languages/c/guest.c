// Uses the helpers that the templates do not, in all three roles at once.
#include "tenter/tenter.h"

static void say_settings(void) {
    const char *text = setting_text("text", "none");
    note(1, "text=<%s> number=%g flag=%d", text, setting_number("number", 7), setting_flag("flag", false));
    for (Strings item = setting_list("list"); *item; item++) note(1, "item=<%s>", *item);
}

Manifest describe(void) {
    say_settings();
    return (Manifest){.summary = "Tests", .events = LIST("pre-tool", "session-start", "stop"), .reads = LIST("*.md")};
}

void check(void) {
    if (strcmp(event_name(), "pre-tool") != 0) return;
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
