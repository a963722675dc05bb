#include "tenter/names.h"
#include "tenter/tenter.h"

Manifest describe(void) {
    return (Manifest){
        .version = "0.1.0",
        .summary = "Shows NOTES.md at the start of a session",
        .events = EVENTS(EVENT_SESSION_START),
        .reads = LIST("NOTES.md"),
    };
}

void inject(void) {
    const char *notes = read_file("NOTES.md");
    if (notes) note(128, "%s", notes);
}
