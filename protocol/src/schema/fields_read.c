// Walks field tables, and reads objects by them. The values are in field_values.c.
#include "simulation/fields/fields.h"

#include "schema/field_values.h"
#include "simulation/base/text.h"

#include <stdlib.h>
#include <string.h>

void *field_reader_allocate(field_reader *reader, size_t size) {
    void *block = calloc(1, size > 0 ? size : 1);
    if (block && LIST_APPEND(&reader->scratch, block)) return block;
    free(block);
    (void)FAIL_FOR_MEMORY(reader->why);
    return NULL;
}

void field_reader_free(field_reader *reader) {
    for (size_t i = 0; i < reader->scratch.count; i++) free(reader->scratch.items[i]);
    free(reader->scratch.items);
    reader->scratch = (pointer_list){0};
}

const field *fields_find(const field *fields, const char *name, size_t *offset) {
    for (const field *each = fields; each && each->type != FIELD_END; each++) {
        const field *found = NULL;
        if (each->type == FIELD_GROUP) {
            found = fields_find(each->fields, name, offset);
        } else if (text_same_name(each->name, name)) {
            found = each;
        }
        if (!found) continue;
        if (offset) *offset += each->offset;
        return found;
    }
    return NULL;
}

const field *fields_first_given(const field *fields, const cJSON *object) {
    for (const cJSON *member = object->child; member; member = member->next) {
        const field *found = cJSON_IsNull(member) ? NULL : fields_find(fields, member->string, NULL);
        if (found) return found;
    }
    return NULL;
}

bool fields_suit(const field *fields, const cJSON *object, unsigned variant, const char *const *names, fault *why) {
    for (const cJSON *member = object->child; member; member = member->next) {
        const field *found = cJSON_IsNull(member) ? NULL : fields_find(fields, member->string, NULL);
        if (!found || found->only == 0 || (found->only & 1U << variant)) continue;
        char owners[80] = "";
        for (unsigned i = 0; names[i]; i++) {
            if (found->only & 1U << i) text_list_word(owners, sizeof owners, names[i]);
        }
        return FAIL(why, BAD_VALUE, found->name, "a %s has no %s; that is for: %s", names[variant], found->name,
                    owners);
    }
    return true;
}

static void offer_names(guess *meant, const field *fields) {
    for (const field *each = fields; each && each->type != FIELD_END; each++) {
        if (each->type == FIELD_GROUP) {
            offer_names(meant, each->fields);
        } else if (each->type != FIELD_REFUSED) {
            guess_offer(meant, each->name);
        }
    }
}

static bool refuse_unknown(fault *why, const field *fields, const char *owner, const char *name) {
    guess meant = {.typed = name};
    offer_names(&meant, fields);
    if (meant.best) {
        return FAIL(why, UNKNOWN_FIELD, name, "%s has no field \"%.64s\"; did you mean \"%s\"?", owner, name,
                    meant.best);
    }
    return FAIL(why, UNKNOWN_FIELD, name, "%s has no field \"%.64s\"; the command help lists the fields", owner, name);
}

// Every earlier member is a different field of the table, so this loop is short whatever the object holds.
static bool is_repeated(const cJSON *object, const cJSON *member) {
    for (const cJSON *earlier = object->child; earlier != member; earlier = earlier->next) {
        if (text_same_name(earlier->string, member->string)) return true;
    }
    return false;
}

static bool check_names(fault *why, const field *fields, const cJSON *object, const char *owner) {
    for (const cJSON *member = object->child; member; member = member->next) {
        const field *found = fields_find(fields, member->string, NULL);
        if (!found) return refuse_unknown(why, fields, owner, member->string);
        if (is_repeated(object, member)) {
            return FAIL(why, BAD_VALUE, found->name, "%s is repeated; give each field once", found->name);
        }
        if (found->type == FIELD_REFUSED && !cJSON_IsNull(member)) {
            return FAIL(why, UNKNOWN_FIELD, found->name, "%s does not take %s: %s", owner, found->name, found->doc);
        }
    }
    return true;
}

static bool check_required(fault *why, const field *fields, const cJSON *object, const char *owner) {
    for (const field *each = fields; each && each->type != FIELD_END; each++) {
        if (each->type == FIELD_GROUP && !check_required(why, each->fields, object, owner)) return false;
        if ((each->flags & FIELD_REQUIRED) && !json_given(object, each->name)) {
            return FAIL(why, MISSING_FIELD, each->name, "%s needs the field \"%s\": %s", owner, each->name, each->doc);
        }
    }
    return true;
}

bool fields_overlay(field_reader *reader, const field *fields, const cJSON *object, void *target) {
    for (const cJSON *member = object->child; member; member = member->next) {
        size_t offset = 0;
        const field *found = cJSON_IsNull(member) ? NULL : fields_find(fields, member->string, &offset);
        if (found && !field_read_value(reader, found, member, (char *)target + offset)) return false;
    }
    return true;
}

bool fields_read(field_reader *reader, const field *fields, const cJSON *object, const char *owner, void *target) {
    if (!cJSON_IsObject(object)) return FAIL(reader->why, BAD_VALUE, NULL, "%s must be an object", owner);
    return check_names(reader->why, fields, object, owner) && check_required(reader->why, fields, object, owner) &&
           fields_overlay(reader, fields, object, target);
}
