#include "simulation/edits/references.h"

#include "auth/acl.h"
#include "hub/world.h"
#include "wal/log_notes.h"
#include "json/number.h"

#include <inttypes.h>
#include <math.h>

static bool is_id(const cJSON *value) {
    const double number = cJSON_GetNumberValue(value);
    return number >= 0 && number <= NUMBER_INTEGER_MAX && number == floor(number);
}

bool field_read_reference(field_reader *reader, const field *self, thing kind, const cJSON *value, uint64_t *id) {
    const char *name = cJSON_GetStringValue(value);
    if (!name && !is_id(value)) {
        return FAIL(reader->why, BAD_VALUE, self->name, "%s takes the id (a whole number) or the name of a %s",
                    self->name, thing_names[kind]);
    }
    const world *home = reader->world;
    if (!home) return true;
    if (!name) {
        *id = (uint64_t)value->valuedouble;
    } else if (!resolution_recall_id(reader->resolved, self->name, id)) {
        *id = labels_named(&home->state.labels, kind, name);
        resolution_note_id(reader->resolved, self->name, *id);
    }
    if (world_has(home, kind, *id)) return rights_to_thing(home, reader->actor, kind, *id, self->name, reader->why);
    if (name) {
        return FAIL(reader->why, NOT_FOUND, self->name, "world \"%s\" has no %s named \"%.64s\"; snapshot lists them",
                    home->name, thing_names[kind], name);
    }
    return FAIL(reader->why, NOT_FOUND, self->name, "world \"%s\" has no %s %" PRIu64 "; snapshot lists them",
                home->name, thing_names[kind], *id);
}
