#include "rules/command_tree.h"

#include "simulation/base/text.h"

#include <string.h>

enum { NESTING_MAX = 24 }; // A saved scene with such `data` in it is still within a command's default limit.

static bool is_text(const char *text) {
    for (size_t left = strlen(text), size; left > 0; text += size, left -= size) {
        size = strncmp(text, PROTO_NUL, 2) == 0 ? 2 : sim_text_character_size(text, left);
        if (size == 0) return false;
    }
    return true;
}

static bool takes_list(const sim_field *field) {
    switch (field->type) {
    case FIELD_POINTS:
    case FIELD_HOLES:
    case FIELD_SHAPES:
    case FIELD_CHOICES:
    case FIELD_BODIES:
    case FIELD_LIST: return true;
    default: return strcmp(field->name, "to") == 0 && field->type == FIELD_ANY;
    }
}

// Lua leaves no trace of a nil, so { 3, nil } is a list of one, and { nil, 3 } has only the key 2.
static void name_lone_axis(cJSON *vector) {
    cJSON *axis = vector->child;
    if (!axis || axis->next || (axis->string && strcmp(axis->string, "2") != 0)) return;
    axis->string = (char *)(axis->string ? "y" : "x");
    vector->type = cJSON_Object;
}

// `fields` describes the value if that is an object, and its entries if it is a list. It is NULL within `data`.
static bool adapt(cJSON *value, const sim_field *fields, const char *name, int depth, sim_error *error) {
    if (depth > NESTING_MAX) return FAIL(error, LIMIT, NULL, "%s is nested more than %d deep", name, NESTING_MAX);
    if ((cJSON_IsString(value) && !is_text(value->valuestring)) || (value->string && !is_text(value->string)))
        return FAIL(error, BAD_VALUE, NULL, "%s has a string that is not UTF-8", name);
    for (cJSON *each = value->child; each; each = each->next) {
        const sim_field *field = each->string && fields ? sim_fields_find(fields, each->string, NULL) : NULL;
        if (field && (field->flags & FIELD_NOT_FOR_RULES)) {
            return FAIL(error, UNKNOWN_FIELD, NULL, "rules cannot give %s, which is for clients and the host",
                        field->name);
        }
        if (field && takes_list(field) && cJSON_IsObject(each) && !each->child) each->type = cJSON_Array;
        if (field && (field->type == FIELD_POS || field->type == FIELD_VEC2 || field->type == FIELD_MAYBE_VEC2))
            name_lone_axis(each);
        const sim_field *inner = field ? field->fields : each->string ? NULL : fields;
        if (!adapt(each, inner, field ? field->name : name, depth + 1, error)) return false;
    }
    return true;
}

bool proto_command_tree_adapt(const proto_command *row, cJSON *tree, sim_error *error) {
    if (!cJSON_IsObject(tree)) return FAIL(error, BAD_VALUE, NULL, "its fields need names, as in { body = 1 }");
    sim_field buffer[4];
    return adapt(tree, proto_command_fields(row, buffer), "the table", 0, error);
}
