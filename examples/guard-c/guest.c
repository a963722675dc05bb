#include "tenter/invocations.h"
#include "tenter/tenter.h"

Manifest describe(void) {
    setting_list("branches"); // Reading a setting here declares it, and checks its type.
    return (Manifest){
        .summary = "Denies forced pushes",
        .events = LIST("pre-tool"),
        .tool_kinds = LIST("shell"),
        .interests = INTERESTS({.program = LIST("git"), .word = LIST("push")}),
        .rules = LIST("force-push", "git push with --force"),
    };
}

void check(void) {
    Strings branches = setting_list("branches");
    for (const Invocation *call = event_invocations(); call->program; call++) {
        if (!invocation_is(call, "git push") || !invocation_has(call, "--force")) continue;
        bool protected = !*branches;
        for (Strings word = call->operands; *word; word++) protected |= contains(branches, *word);
        if (protected) deny("force-push", "A forced push can destroy other people's work. Use --force-with-lease.");
    }
}
