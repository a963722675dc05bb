#include "tenter/tenter.h"

Manifest describe(void) {
    setting_list("branches"); // Reading a setting here declares it, and checks its type.
    return (Manifest){
        .summary = "Denies forced pushes",
        .events = LIST("pre-tool"),
        .tool_kinds = LIST("shell"),
        .rules = LIST("force-push", "git push with --force"),
    };
}

void check(void) {
    Strings branches = setting_list("branches");
    for (const Strings *command = commands(); *command; command++) {
        Strings args = matches(*command, "git push");
        bool protected = !*branches;
        for (Strings word = operands(args); *word; word++) protected |= contains(branches, *word);
        if (protected && (has_flag(args, "--force") || has_flag(args, "-f")))
            deny("force-push", "A forced push can destroy other people's work. Use --force-with-lease.");
    }
}
