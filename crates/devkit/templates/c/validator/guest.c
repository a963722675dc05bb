#include "tenter/names.h"
#include "tenter/tenter.h"

Manifest describe(void) {
    return (Manifest){
        .version = "0.1.0",
        .summary = "Requires a changelog",
        .events = EVENTS(EVENT_STOP),
        .reads = LIST("CHANGELOG.md"),
        .rules = LIST("no-changelog", "CHANGELOG.md is missing"),
    };
}

void validate(void) {
    if (!file_exists("CHANGELOG.md"))
        report_error("no-changelog", NULL, 0, "CHANGELOG.md is missing. Create it and describe your change.");
}
