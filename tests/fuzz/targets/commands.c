// The command parser, and all that lies behind it: any script gets one well-formed reply for each command.
#include "fuzz.h"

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

static void seed_with_command(cJSON *command) {
    char *text = cJSON_PrintUnformatted(command);
    fuzz_seed((span){text, strlen(text)});
    cJSON_free(text);
    cJSON_Delete(command);
}

void fuzz_sow(void) {
    fixture_each_example(seed_with_command);
    fuzz_seed(fuzz_busy_script);
    fuzz_seed(fuzz_busy_edits);
    fuzz_seed(SPAN_OF("{\"cmd\":\"subscribe\",\"lean\":true,\"region\":{\"min\":[0,0],\"max\":[9,9]}}\n"
                      "{\"cmd\":\"set\",\"body\":\"ball\",\"pos\":[1,1],\"type\":\"static\"}"));
    fuzz_seed(SPAN_OF("{\"cmd\":\"contacts\",\"body\":7}"));
    fuzz_seed(SPAN_OF(
        "{\"cmd\":\"raycast\",\"from\":[-4,4],\"to\":[4,0],\"radius\":0.5,\"ignore\":[\"ball\",2],\"all\":true}"));
    fuzz_seed(SPAN_OF("{\"cmd\":\"subscribe\",\"format\":\"binary\",\"region\":{\"min\":[0,0],\"max\":[1,1]}}"));
}
