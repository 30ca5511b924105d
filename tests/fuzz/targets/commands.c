// The command parser, and all that lies behind it: any script gets one well-formed reply for each command.
#include "fuzz.h"

#include <cjson/cJSON.h>

#include <stdio.h>
#include <string.h>

static const char subscribe[] =
    "{\"cmd\":\"subscribe\",\"delta\":true,\"events\":[\"collide\",\"separate\",\"sensor\",\"break\",\"sleep\"]}";

void fuzz_try(span input) {
    rig bench;
    REQUIRE(rig_open(&bench, fuzz_busy_script));
    rig_run(&bench, SPAN_OF(subscribe));
    rig_run(&bench, input);
    rig_run(&bench, SPAN_OF("{\"cmd\":\"step\"}"));
    rig_close(&bench);
}

static cJSON *help(rig *bench, const char *name) {
    char text[100] = "{\"cmd\":\"help\"}";
    if (name) snprintf(text, sizeof text, "{\"cmd\":\"help\",\"command\":\"%s\"}", name);
    rig_run(bench, (span){text, strlen(text)});
    REQUIRE(rig_succeeded(bench));
    return cJSON_Parse(buffer_unread(&bench->last_reply).bytes);
}

// The example of every command in the table.
void fuzz_sow(void) {
    rig bench;
    REQUIRE(rig_open(&bench, (span){0}));
    cJSON *list = help(&bench, NULL);
    const cJSON *command;
    cJSON_ArrayForEach(command, cJSON_GetObjectItem(list, "commands")) {
        cJSON *details = help(&bench, cJSON_GetStringValue(cJSON_GetObjectItem(command, "name")));
        char *example = cJSON_PrintUnformatted(cJSON_GetObjectItem(details, "example"));
        REQUIRE(example);
        fuzz_seed((span){example, strlen(example)});
        cJSON_free(example);
        cJSON_Delete(details);
    }
    cJSON_Delete(list);
    rig_close(&bench);
    fuzz_seed(fuzz_busy_script);
    fuzz_seed(SPAN_OF("{\"cmd\":\"subscribe\",\"format\":\"binary\",\"region\":{\"min\":[0,0],\"max\":[1,1]}}"));
}
