#include "fuzz.h"

#include <protocol/binary.h>

#include <stdio.h>
#include <string.h>

static const char busy_script[] =
    "{\"cmd\":\"configure\",\"bounds\":{\"min\":[-4,0],\"max\":[4,9]}}\n"
    "{\"cmd\":\"add\",\"bodies\":[{\"pos\":[0,0.5],\"name\":\"ball\",\"data\":[1]},{\"pos\":[0.2,1.5],\"spin\":3},"
    "{\"shape\":\"particle\",\"pos\":[2,5]},{\"shape\":\"box\",\"type\":\"static\",\"sensor\":true,\"pos\":[0,1]},"
    "{\"shape\":\"chain\",\"points\":[[-4,2],[-3,1],[-1,0]]},{\"shape\":\"capsule\",\"type\":\"kinematic\",\"spin\":1}]"
    "}\n"
    "{\"cmd\":\"add\",\"pos\":[2,1],\"group\":-1,\"inertia\":0.5,\"center_of_mass\":[0,0.1],\"shapes\":["
    "{\"density\":2,\"data\":1,\"friction\":0},{\"shape\":\"box\",\"pos\":[0,1],\"angle\":1,\"sensor\":true},"
    "{\"shape\":\"polygon\",\"points\":[[0,0],[1,0],[0,1]],\"holes\":[[[0.2,0.2],[0.5,0.2],[0.2,0.5]]]}]}\n"
    "{\"cmd\":\"link\",\"links\":[{\"a\":3,\"anchor\":[1,6]},{\"a\":2,\"b\":3,\"frequency\":2}]}\n"
    "{\"cmd\":\"link\",\"links\":[{\"kind\":\"hinge\",\"a\":1,\"b\":2,\"name\":\"h\",\"stiffness\":2,\"travel\":7},"
    "{\"kind\":\"slider\",\"a\":7,\"anchor\":[2,1],\"frequency\":1,\"target\":1},"
    "{\"kind\":\"gear\",\"link_a\":\"h\",\"link_b\":4,\"ratio\":-2},"
    "{\"kind\":\"pulley\",\"a\":3,\"b\":7,\"over_a\":[1,8],\"over_b\":[2,8],\"ratio\":2},"
    "{\"kind\":\"motor\",\"a\":7,\"vel\":[1,0],\"spin\":1,\"max_force\":1,\"max_torque\":1,\"axis\":[1,0]}]}\n"
    "{\"cmd\":\"grab\",\"body\":2,\"to\":[1,2]}\n"
    "{\"cmd\":\"add\",\"name\":\"hero\",\"shape\":\"capsule\",\"pos\":[3.4,1],\"character\":{\"step\":0.4}}\n"
    "{\"cmd\":\"drive\",\"body\":\"hero\",\"speed\":-2}\n"
    "{\"cmd\":\"join\",\"player\":\"ann\"}\n"
    "{\"cmd\":\"input\",\"player\":\"ann\",\"data\":{\"x\":1}}\n"
    "{\"cmd\":\"input\",\"player\":\"ann\",\"data\":[0],\"at_tick\":5}\n"
    "{\"cmd\":\"step\",\"ticks\":3}\n";
const span fuzz_busy_script = {busy_script, sizeof busy_script - 1};

static const char busy_edits[] =
    "{\"cmd\":\"explode\",\"pos\":[1,0],\"radius\":4,\"impulse\":2,\"at_tick\":4}\n"
    "{\"cmd\":\"set\",\"link\":\"h\",\"frequency\":3,\"target\":9,\"limits\":{\"lower\":-9,\"upper\":9}}\n"
    "{\"cmd\":\"set\",\"link\":7,\"vel\":[null,1],\"axis\":false,\"max_force\":5}\n"
    "{\"cmd\":\"join\",\"player\":\"bob\"}\n"
    "{\"cmd\":\"input\",\"data\":1,\"at_tick\":4}\n"
    "{\"cmd\":\"emit\",\"data\":1,\"to\":\"rules\"}\n"
    "{\"cmd\":\"emit\",\"data\":1,\"to\":[\"ann\",\"bob\"]}\n"
    "{\"cmd\":\"leave\"}\n"
    "{\"cmd\":\"drive\",\"body\":\"hero\",\"speed\":3,\"jump\":5,\"drop\":true}\n"
    "{\"cmd\":\"set\",\"body\":\"hero\",\"character\":true,\"gravity_scale\":0}\n"
    "{\"cmd\":\"drive\",\"body\":\"hero\",\"vel\":[1,1]}\n"
    "{\"cmd\":\"set\",\"link\":5,\"ratio\":3}\n"
    "{\"cmd\":\"batch\",\"commands\":[{\"cmd\":\"set\",\"body\":7,\"shapes\":[{}],\"center_of_mass\":false},"
    "{\"cmd\":\"remove\",\"link\":4},{\"cmd\":\"contacts\",\"body\":99}]}\n"
    "{\"cmd\":\"set\",\"body\":1,\"inertia\":2,\"shapes\":[{\"group\":1},{\"shape\":\"capsule\",\"one_way\":[0,1]}]}\n";
const span fuzz_busy_edits = {busy_edits, sizeof busy_edits - 1};

bool fixture_open(fuzz_fixture *self, span scene) {
    proto_hub_def def = proto_hub_def_default();
    def.limits.bodies = def.limits.links = 40;
    def.limits.step_ticks = 8;
    def.limits.worlds = 3;
    def.limits.memory_bytes = 32 << 20;
    def.paused = def.clockless = true;
    def.script = scene.size > 0 ? scene.bytes : NULL;
    def.script_size = scene.size;

    proto_failure failure;
    *self = (fuzz_fixture){.limits = def.limits, .hub = proto_hub_create(&def, &failure)};
    REQUIRE(self->hub || failure.message[0]);
    if (self->hub) self->session = proto_session_open(self->hub, &(proto_session_def){0});
    return self->hub != NULL;
}

void fixture_close(fuzz_fixture *self) {
    proto_session_close(self->session);
    proto_hub_destroy(self->hub);
    buffer_free(&self->last_reply);
    buffer_free(&self->binary_snapshots);
}

static void receive(fuzz_fixture *self, const char *text, size_t size) {
    if ((uint8_t)text[0] == ORR_BINARY_MARK) {
        fuzz_append(&self->binary_snapshots, text, size + 1);
        return;
    }
    REQUIRE(memchr(text, '\n', size + 1) == text + size);
    cJSON *json = cJSON_ParseWithOpts(text, NULL, true);
    REQUIRE(json);
    if (!cJSON_HasObjectItem(json, "event")) {
        self->replies++;
        buffer_free(&self->last_reply);
        fuzz_append(&self->last_reply, text, size + sizeof "\n");
    }
    cJSON_Delete(json);
}

static void run_command(fuzz_fixture *self, const proto_text *text) {
    self->commands++;
    proto_session_submit(self->session, proto_parse(&self->limits, text));
    for (bool busy = true; busy; busy = proto_hub_busy(self->hub)) {
        proto_hub_work(self->hub);
        for (proto_message *message; (message = proto_session_take(self->session));) {
            size_t size = 0;
            const char *bytes = proto_message_text(message, &size);
            receive(self, bytes, size);
            proto_message_release(message);
        }
    }
    REQUIRE(self->replies == self->commands || proto_session_state(self->session) == PROTO_SESSION_DROPPED);
}

void fixture_run(fuzz_fixture *self, span script) {
    proto_splitter *splitter = proto_splitter_create(PROTO_SCRIPT, self->limits.message_bytes);
    proto_text text;
    while (proto_splitter_feed(splitter, &script.bytes, &script.size, &text)) run_command(self, &text);
    if (proto_splitter_finish(splitter, &text)) run_command(self, &text);
    proto_splitter_destroy(splitter);
}

bool fixture_succeeded(const fuzz_fixture *self) {
    return strncmp(buffer_unread(&self->last_reply).bytes, "{\"ok\":true", strlen("{\"ok\":true")) == 0;
}

buffer fixture_save(fuzz_fixture *self) {
    fixture_run(self, SPAN_OF("{\"cmd\":\"save\"}"));
    REQUIRE(fixture_succeeded(self));
    const char *start = strstr(buffer_unread(&self->last_reply).bytes, "\"scene\":") + strlen("\"scene\":");
    buffer scene = {0};
    fuzz_append(&scene, start, strlen(start) - strlen("}\n"));
    return scene;
}

static cJSON *help(fuzz_fixture *fixture, const char *name) {
    char text[100] = "{\"cmd\":\"help\"}";
    if (name) snprintf(text, sizeof text, "{\"cmd\":\"help\",\"command\":\"%s\"}", name);
    fixture_run(fixture, (span){text, strlen(text)});
    REQUIRE(fixture_succeeded(fixture));
    return cJSON_Parse(buffer_unread(&fixture->last_reply).bytes);
}

void fixture_each_example(void (*take)(cJSON *example)) {
    fuzz_fixture fixture;
    REQUIRE(fixture_open(&fixture, (span){0}));
    cJSON *list = help(&fixture, NULL);
    const cJSON *command;
    cJSON_ArrayForEach(command, cJSON_GetObjectItem(list, "commands")) {
        cJSON *details = help(&fixture, cJSON_GetStringValue(cJSON_GetObjectItem(command, "name")));
        REQUIRE(cJSON_HasObjectItem(details, "example"));
        take(cJSON_DetachItemFromObject(details, "example"));
        cJSON_Delete(details);
    }
    cJSON_Delete(list);
    fixture_close(&fixture);
}
