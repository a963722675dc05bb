#include "tenter/invocations.h"
#include "tenter/names.h"
#include "tenter/tenter.h"

Manifest describe(void) {
    return (Manifest){
        .version = "0.1.0",
        .summary = "Denies forced pushes",
        .events = EVENTS(EVENT_PRE_TOOL),
        .tool_kinds = TOOL_KINDS(TOOL_SHELL),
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
