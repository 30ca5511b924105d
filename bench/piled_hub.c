#include "piled_hub.h"

#include "generated.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void require(bool holds, const char *what) {
    if (holds) return;
    (void)fprintf(stderr, "could not run: %s\n", what);
    exit(EXIT_FAILURE);
}

void piled_hub_run(const piled_hub *self, const char *command, bool fails) {
    const proto_limits limits = proto_limits_default();
    proto_session_submit(self->session, proto_parse(&limits, &(proto_text){.bytes = command, .size = strlen(command)}));
    while (proto_hub_busy(self->hub)) proto_hub_work(self->hub);
    proto_message *reply = proto_session_take(self->session);
    require(proto_message_is_error(reply) == fails, command);
    proto_message_release(reply);
}

piled_hub piled_hub_open(uint32_t balls, unsigned ticks) {
    const proto_hub_def def = proto_hub_def_default();
    proto_failure failure;
    piled_hub self = {.hub = proto_hub_create(&def, &failure)};
    require(self.hub != NULL, failure.message);
    self.session = proto_session_open(self.hub, &(proto_session_def){0});
    require(self.session != NULL, "a session");

    // No command makes a pile of a chosen size, so this builds it directly in the engine, before anyone subscribes.
    require(generate_pile(proto_hub_engine(self.hub, "main"), balls) == ORR_OK, "the pile");
    char step[64];
    (void)snprintf(step, sizeof step, "{\"cmd\":\"step\",\"ticks\":%u}", ticks);
    piled_hub_run(&self, step, false);
    return self;
}

void piled_hub_close(const piled_hub *self) {
    proto_session_close(self->session);
    proto_hub_destroy(self->hub);
}

double cpu_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}
