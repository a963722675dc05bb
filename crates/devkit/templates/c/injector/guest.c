#include "tenter/tenter.h"

Manifest describe(void) {
    return (Manifest){
        .summary = "Shows NOTES.md at the start of a session",
        .events = LIST("session-start"),
        .reads = LIST("NOTES.md"),
    };
}

void inject(void) {
    const char *notes = read_file("NOTES.md");
    if (notes) note(128, "%s", notes);
}
