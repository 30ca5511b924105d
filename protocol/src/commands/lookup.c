// Finds commands in the table.
#include "commands/commands.h"
#include "simulation/base/text.h"

const proto_command *proto_command_at(proto_command_sections table, size_t index) {
    for (size_t i = 0; table[i]; i++) {
        for (const proto_command *each = table[i]; each->name; each++) {
            if (index-- == 0) return each;
        }
    }
    return NULL;
}

static void refuse_unknown(proto_command_sections table, const char *name, const char *field, sim_error *error) {
    sim_guess meant = {.typed = name};
    for (size_t i = 0; proto_command_at(table, i); i++) sim_guess_offer(&meant, proto_command_at(table, i)->name);
    if (meant.best) {
        sim_error_set(error, UNKNOWN_COMMAND, field, "there is no command \"%.64s\"; did you mean \"%s\"?", name,
                      meant.best);
    } else {
        sim_error_set(error, UNKNOWN_COMMAND, field, "there is no command \"%.64s\"; help lists the commands", name);
    }
}

const proto_command *proto_command_named(proto_command_sections table, const char *name, const char *field,
                                         sim_error *error) {
    for (size_t i = 0; table[i]; i++) {
        for (const proto_command *each = table[i]; each->name; each++) {
            if (sim_text_same_name(each->name, name)) return each;
        }
    }
    refuse_unknown(table, name, field, error);
    return NULL;
}

const proto_command *proto_command_of(proto_command_sections table, const cJSON *json, sim_error *error) {
    const cJSON *name = cJSON_IsObject(json) ? proto_json_given(json, "cmd") : NULL;
    if (name && cJSON_IsString(name)) return proto_command_named(table, name->valuestring, "cmd", error);
    if (!name && cJSON_IsObject(json) && (proto_json_given(json, "format") || proto_json_given(json, "scene"))) {
        sim_error_set(error, MISSING_FIELD, "cmd",
                      "this looks like a saved scene; send it as {\"cmd\":\"load\",\"scene\":...}");
        return NULL;
    }
    sim_error_set(error, name || !cJSON_IsObject(json) ? BAD_VALUE : MISSING_FIELD, "cmd",
                  "a command is an object with its name as a string in \"cmd\", such as {\"cmd\":\"help\"}");
    return NULL;
}
