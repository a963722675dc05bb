#include "tenter/tenter.h"

Manifest describe(void) {
    return (Manifest){
        .summary = "Requires a changelog",
        .events = LIST("stop"),
        .reads = LIST("CHANGELOG.md"),
        .rules = LIST("no-changelog", "CHANGELOG.md is missing"),
    };
}

void validate(void) {
    if (!file_exists("CHANGELOG.md"))
        report_error("no-changelog", NULL, 0, "CHANGELOG.md is missing. Create it and describe your change.");
}
