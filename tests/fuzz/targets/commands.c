// The command parser, and all that lies behind it: any script gets one well-formed reply for each command.
#include "fuzz.h"

#include <cjson/cJSON.h>

#include <stdio.h>
#include <string.h>

static const char subscribe[] =
    "{\"cmd\":\"subscribe\",\"delta\":true,\"events\":[\"collide\",\"separate\",\"sensor\",\"break\",\"sleep\"]}";

void fuzz_try(span input) {
    fuzz_fixture fixture;
    REQUIRE(fixture_open(&fixture, fuzz_busy_script));
    fixture_run(&fixture, SPAN_OF(subscribe));
    fixture_run(&fixture, input);
    fixture_run(&fixture, SPAN_OF("{\"cmd\":\"step\"}"));
    fixture_close(&fixture);
}

static cJSON *help(fuzz_fixture *fixture, const char *name) {
    char text[100] = "{\"cmd\":\"help\"}";
    if (name) snprintf(text, sizeof text, "{\"cmd\":\"help\",\"command\":\"%s\"}", name);
    fixture_run(fixture, (span){text, strlen(text)});
    REQUIRE(fixture_succeeded(fixture));
    return cJSON_Parse(buffer_unread(&fixture->last_reply).bytes);
}

// The seeds are the examples of every command in the table.
void fuzz_sow(void) {
    fuzz_fixture fixture;
    REQUIRE(fixture_open(&fixture, (span){0}));
    cJSON *list = help(&fixture, NULL);
    const cJSON *command;
    cJSON_ArrayForEach(command, cJSON_GetObjectItem(list, "commands")) {
        cJSON *details = help(&fixture, cJSON_GetStringValue(cJSON_GetObjectItem(command, "name")));
        char *example = cJSON_PrintUnformatted(cJSON_GetObjectItem(details, "example"));
        REQUIRE(example);
        fuzz_seed((span){example, strlen(example)});
        cJSON_free(example);
        cJSON_Delete(details);
    }
    cJSON_Delete(list);
    fixture_close(&fixture);
    fuzz_seed(fuzz_busy_script);
    fuzz_seed(fuzz_busy_edits);
    fuzz_seed(SPAN_OF("{\"cmd\":\"subscribe\",\"lean\":true,\"region\":{\"min\":[0,0],\"max\":[9,9]}}\n"
                      "{\"cmd\":\"set\",\"body\":\"ball\",\"pos\":[1,1],\"type\":\"static\"}"));
    fuzz_seed(SPAN_OF("{\"cmd\":\"contacts\",\"body\":7}"));
    fuzz_seed(SPAN_OF(
        "{\"cmd\":\"raycast\",\"from\":[-4,4],\"to\":[4,0],\"radius\":0.5,\"ignore\":[\"ball\",2],\"all\":true}"));
    fuzz_seed(SPAN_OF("{\"cmd\":\"subscribe\",\"format\":\"binary\",\"region\":{\"min\":[0,0],\"max\":[1,1]}}"));
}
