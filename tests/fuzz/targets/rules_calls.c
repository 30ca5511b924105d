// The sandbox and its bindings. The input is the body of a handler, in a busy world. Whatever it does, a saved copy of
// that world goes on as the world itself does.
#include "fuzz.h"

#include <string.h>

static void append_text(buffer *to, const char *text) {
    fuzz_append(to, text, strlen(text));
}

static bool give_rules(fuzz_fixture *fixture, span body) {
    buffer source = {0};
    append_text(&source, "function on_timer() end function on_tick() ");
    fuzz_append(&source, body.bytes, body.size);
    fuzz_append(&source, "\nend", sizeof "\nend");
    cJSON *command = cJSON_CreateObject();
    cJSON_AddStringToObject(command, "cmd", "rules");
    cJSON_AddStringToObject(command, "source", buffer_unread(&source).bytes);
    char *text = cJSON_PrintUnformatted(command);
    fixture_run(fixture, (span){text, strlen(text)});
    cJSON_free(text);
    cJSON_Delete(command);
    buffer_free(&source);
    return fixture_succeeded(fixture);
}

// The hash in this reply covers the rules' state too.
static const char *hash_after_step(fuzz_fixture *fixture) {
    fixture_run(fixture, SPAN_OF("{\"cmd\":\"step\"}"));
    const char *hash = strstr(buffer_unread(&fixture->last_reply).bytes, "\"hash\":");
    REQUIRE(hash);
    return hash;
}

// Most inputs do not compile, and an empty world finds that out sooner.
static bool compiles(span body) {
    fuzz_fixture fixture;
    REQUIRE(fixture_open(&fixture, (span){0}));
    const bool is_accepted = give_rules(&fixture, body);
    fixture_close(&fixture);
    return is_accepted;
}

void fuzz_try(span input) {
    if (!compiles(input)) return;
    fuzz_fixture fixture;
    REQUIRE(fixture_open(&fixture, fuzz_busy_script));
    fixture_run(&fixture, SPAN_OF("{\"cmd\":\"configure\",\"rules_budget\":20000,\"rules_memory\":1000000}\n"
                                  "{\"cmd\":\"subscribe\",\"events\":[\"rules\"]}"));
    REQUIRE(give_rules(&fixture, input));
    fixture_run(&fixture, SPAN_OF("{\"cmd\":\"step\",\"ticks\":3}"));
    buffer saved = fixture_save(&fixture);

    fuzz_fixture twin;
    REQUIRE(fixture_open(&twin, buffer_unread(&saved)));
    REQUIRE(strncmp(hash_after_step(&twin), hash_after_step(&fixture), strlen("\"hash\":\"") + 16) == 0);
    fixture_close(&twin);
    fixture_close(&fixture);
    buffer_free(&saved);
}

// ---- Seeds

static void append_as_lua(buffer *to, const cJSON *value) {
    if (!cJSON_IsArray(value) && !cJSON_IsObject(value)) {
        char *text = cJSON_PrintUnformatted(value);
        append_text(to, cJSON_IsNull(value) ? "nil" : text);
        cJSON_free(text);
        return;
    }
    append_text(to, "{");
    for (const cJSON *each = value->child; each; each = each->next) {
        if (each->string) append_text(to, each->string);
        if (each->string) append_text(to, "=");
        append_as_lua(to, each);
        append_text(to, ",");
    }
    append_text(to, "}");
}

static void seed_with_command(cJSON *command) {
    cJSON *name = cJSON_DetachItemFromObject(command, "cmd");
    buffer body = {0};
    append_text(&body, "state.reply = {pcall(world.");
    append_text(&body, name->valuestring);
    append_text(&body, ",");
    append_as_lua(&body, command);
    append_text(&body, ")}");
    fuzz_seed(buffer_unread(&body));
    buffer_free(&body);
    cJSON_Delete(name);
    cJSON_Delete(command);
}

static void seed_with_script(span script) {
    for (const char *at = script.bytes; at < script.bytes + script.size; at++)
        seed_with_command(cJSON_ParseWithOpts(at, &at, false));
}

void fuzz_sow(void) {
    fixture_each_example(seed_with_command);
    seed_with_script(fuzz_busy_script);
    seed_with_script(fuzz_busy_edits);
    fuzz_seed(SPAN_OF(
        "local b = world.get{body='ball'}.body b.pos.x = math.random() b.name = nil world.add(b) "
        "state[tick] = inputs after(1, 'a', b.pos) print(('%5.2f %q'):format(b.mass, 'a'):gsub('%d+', '<%0>'))"));
    fuzz_seed(SPAN_OF("world.push{body=1,impulse={1,2}} pcall(world.add,{bodies={{},{radius=-1}}}) "
                      "if tick % 2 == 0 then world.remove{body=2} error(1) end"));
}
