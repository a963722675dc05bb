#include "tenter/tenter.h"

Manifest describe(void) {
    return (Manifest){
        .summary = "Denies forced pushes",
        .events = LIST("pre-tool"),
        .tool_kinds = LIST("shell"),
        .rules = LIST("force-push", "git push with --force"),
    };
}

void check(void) {
    for (const Strings *command = commands(); *command; command++) {
        Strings args = matches(*command, "git push");
        if (has_flag(args, "--force") || has_flag(args, "-f"))
            deny("force-push", "A forced push can destroy other people's work. Use --force-with-lease.");
    }
}
