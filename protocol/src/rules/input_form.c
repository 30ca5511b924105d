#include "rules/input_form.h"

#include "simulation/base/text.h"
#include "json/request.h"

#include <math.h>
#include <string.h>

enum { FORM_FIELDS_MAX = 64 };

static bool is_boolean(const cJSON *field) {
    return cJSON_IsString(field) && strcmp(field->valuestring, "boolean") == 0;
}

static bool is_range(const cJSON *field) {
    return cJSON_IsArray(field) && cJSON_GetArraySize(field) == 2 &&
           cJSON_GetNumberValue(field->child) <= cJSON_GetNumberValue(field->child->next);
}

bool proto_input_form_check(const cJSON *form, sim_error *error) {
    if (!cJSON_IsObject(form) || cJSON_GetArraySize(form) > FORM_FIELDS_MAX) {
        return FAIL(error, BAD_VALUE, "source",
                    "INPUT must be a table of up to %d fields, such as { x = { -1, 1 }, jump = \"boolean\" }",
                    FORM_FIELDS_MAX);
    }
    for (const cJSON *field = form->child; field; field = field->next) {
        if (is_boolean(field) || is_range(field)) continue;
        return FAIL(error, BAD_VALUE, "source",
                    "INPUT.%.64s must be \"boolean\", or the least and the greatest number, such as { -1, 1 }",
                    field->string);
    }
    return true;
}

// ---- Checking an input

static bool refuse_unknown(const cJSON *form, const char *name, sim_error *error) {
    char names[200] = "";
    for (const cJSON *field = form->child; field; field = field->next)
        sim_text_list_word(names, sizeof names, field->string);
    return FAIL(error, UNKNOWN_FIELD, "data", "this game's input has no field \"%.64s\"; it has: %s", name,
                form->child ? names : "none");
}

static bool check_members(const cJSON *form, const cJSON *input, sim_error *error) {
    if (!cJSON_IsObject(input))
        return FAIL(error, BAD_VALUE, "data", "this game's input is an object, with the fields of its rules' INPUT");
    for (const cJSON *member = input->child; member; member = member->next) {
        const cJSON *field = cJSON_GetObjectItemCaseSensitive(form, member->string);
        if (!field) return refuse_unknown(form, member->string, error);
        if (cJSON_IsNull(member) || (is_boolean(field) ? cJSON_IsBool : cJSON_IsNumber)(member)) continue;
        return FAIL(error, BAD_VALUE, "data", "%.64s in this game's input must be %s", member->string,
                    is_boolean(field) ? "true or false" : "a number");
    }
    return true;
}

bool proto_input_check(const cJSON *form, const char *data, sim_error *error) {
    cJSON *input = proto_json_parse_own(data);
    const bool ok = input ? check_members(form, input, error) : FAIL_FOR_MEMORY(error);
    cJSON_Delete(input);
    return ok;
}

// ---- Giving it to the script

static void write_field(rules_writer *out, const cJSON *field, const cJSON *given) {
    proto_value_write_string(out, field->string);
    if (is_boolean(field)) {
        rules_write(out, (rules_item){.tag = cJSON_IsTrue(given) ? RULES_TRUE : RULES_FALSE});
        return;
    }
    cJSON number = {.type = cJSON_Number};
    if (given && cJSON_IsNumber(given))
        number.valuedouble = fmin(fmax(given->valuedouble, field->child->valuedouble), field->child->next->valuedouble);
    proto_value_write(out, &number);
}

static void write_input(rules_writer *out, const cJSON *form, const char *data) {
    if (!form) {
        proto_value_write_json(out, data);
        return;
    }
    cJSON *input = proto_json_parse_own(data);
    out->failed |= !input;
    rules_write(out, (rules_item){RULES_TABLE, .keyed = (uint32_t)cJSON_GetArraySize(form)});
    for (const cJSON *field = form->child; field; field = field->next)
        write_field(out, field, cJSON_IsObject(input) ? cJSON_GetObjectItemCaseSensitive(input, field->string) : NULL);
    cJSON_Delete(input);
}

void proto_inputs_write(rules_writer *out, const cJSON *form, const sim_players *players) {
    rules_write(out, (rules_item){RULES_TABLE, .keyed = (uint32_t)players->list.count});
    for (size_t i = 0; i < players->list.count; i++) {
        const sim_player *each = &players->list.items[i];
        proto_value_write_string(out, each->name);
        write_input(out, form, each->input ? each->input : "{}");
    }
}
