// Declares whatever its settings say, so that the commands which use a guest's details can be tested.
#include "tenter/tenter.h"

#include <stdlib.h>

#define SCHEMA                                                                                                         \
    "{\"$id\": \"own\", \"definitions\": {\"n\": {\"type\": \"number\"}},"                                             \
    " \"properties\": {\"time\": {\"$ref\": \"#/definitions/n\"}}}"

Manifest describe(void) {
    return (Manifest){
        .events = LIST("pre-tool"),
        .version = "1.0\x1b[2J",
        .time_ms = setting_number("time", 0),
        .memory_mb = setting_number("memory", 0),
        .settings_schema = setting_text("schema", SCHEMA),
    };
}

void check(void) {
    if (matches(commands()[0], "grow")) {
        void *volatile memory = malloc(150 << 20);
        if (!memory) abort();
    }
    for (volatile bool spins = matches(commands()[0], "spin"); spins;) {}
}
