// Reads objects by their field tables. field_values.c reads each value.
#include "schema/schema.h"
#include "simulation/base/text.h"

#include <stdlib.h>
#include <string.h>

void *proto_reader_allocate(proto_reader *reader, size_t size) {
    void *block = calloc(1, size > 0 ? size : 1);
    if (block && ARRAY_APPEND(&reader->scratch, block)) return block;
    free(block);
    (void)FAIL_FOR_MEMORY(reader->error);
    return NULL;
}

const char *proto_reader_keep_text(proto_reader *reader, proto_json text) {
    proto_json_append(&text, "", 1);
    if (!text.failed && ARRAY_APPEND(&reader->scratch, text.bytes)) return text.bytes;
    free(text.bytes);
    (void)FAIL_FOR_MEMORY(reader->error);
    return NULL;
}

void proto_reader_free(proto_reader *reader) {
    for (size_t i = 0; i < reader->scratch.count; i++) free(reader->scratch.items[i]);
    free(reader->scratch.items);
    reader->scratch = (sim_pointer_array){0};
}

static void offer_names(sim_guess *meant, const sim_field *fields) {
    for (const sim_field *each = fields; each && each->type != FIELD_END; each++) {
        if (each->type == FIELD_GROUP) {
            offer_names(meant, each->fields);
        } else if (each->type != FIELD_REFUSED) {
            sim_guess_offer(meant, each->name);
        }
    }
}

static bool refuse_unknown(sim_error *error, const sim_field *fields, const char *owner, const char *name) {
    sim_guess meant = {.typed = name};
    offer_names(&meant, fields);
    if (meant.best) {
        return FAIL(error, UNKNOWN_FIELD, name, "%s has no field \"%.64s\"; did you mean \"%s\"?", owner, name,
                    meant.best);
    }
    return FAIL(error, UNKNOWN_FIELD, name, "%s has no field \"%.64s\"; the command help lists the fields", owner,
                name);
}

// Every earlier member is a different field of the table, so this loop is short whatever the object holds.
static bool is_repeated(const cJSON *object, const cJSON *member) {
    for (const cJSON *earlier = object->child; earlier != member; earlier = earlier->next) {
        if (sim_text_same_name(earlier->string, member->string)) return true;
    }
    return false;
}

static bool check_names(sim_error *error, const sim_field *fields, const cJSON *object, const char *owner) {
    for (const cJSON *member = object->child; member; member = member->next) {
        const sim_field *found = sim_fields_find(fields, member->string, NULL);
        if (!found) return refuse_unknown(error, fields, owner, member->string);
        if (is_repeated(object, member)) {
            return FAIL(error, BAD_VALUE, found->name, "%s is repeated; give each field once", found->name);
        }
        if (found->type == FIELD_REFUSED && !cJSON_IsNull(member)) {
            return FAIL(error, UNKNOWN_FIELD, found->name, "%s does not take %s: %s", owner, found->name, found->doc);
        }
    }
    return true;
}

static bool check_required(sim_error *error, const sim_field *fields, const cJSON *object, const char *owner) {
    for (const sim_field *each = fields; each && each->type != FIELD_END; each++) {
        if (each->type == FIELD_GROUP && !check_required(error, each->fields, object, owner)) return false;
        if ((each->flags & FIELD_REQUIRED) && !proto_json_given(object, each->name)) {
            return FAIL(error, MISSING_FIELD, each->name, "%s needs the field \"%s\": %s", owner, each->name,
                        each->doc);
        }
    }
    return true;
}

bool proto_fields_read_known(proto_reader *reader, const sim_field *fields, const cJSON *object, sim_values target) {
    for (const cJSON *member = object->child; member; member = member->next) {
        size_t offset = 0;
        const sim_field *found = cJSON_IsNull(member) ? NULL : sim_fields_find(fields, member->string, &offset);
        if (found && !proto_field_read(reader, found, member, sim_values_at(target, offset))) return false;
    }
    return true;
}

bool proto_fields_read(proto_reader *reader, const sim_field *fields, const cJSON *object, const char *owner,
                       sim_values target) {
    if (!cJSON_IsObject(object)) return FAIL(reader->error, BAD_VALUE, NULL, "%s must be an object", owner);
    return check_names(reader->error, fields, object, owner) && check_required(reader->error, fields, object, owner) &&
           proto_fields_read_known(reader, fields, object, target);
}
