#include "tenter/invocations.h"
#include "tenter/tenter.h"

Manifest describe(void) {
    return (Manifest){
        .summary = "Denies forced pushes",
        .events = LIST("pre-tool"),
        .tool_kinds = LIST("shell"),
        .interests = INTERESTS({.program = LIST("git"), .word = LIST("push")}),
        .rules = LIST("force-push", "git push with --force"),
    };
}

void check(void) {
    for (const Invocation *call = event_invocations(); call->program; call++) {
        if (invocation_is(call, "git push") && invocation_has(call, "--force"))
            deny("force-push", "A forced push can destroy other people's work. Use --force-with-lease.");
    }
}
