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

bool proto_field_read_reference(field_reader *reader, const sim_field *self, sim_entity_kind kind, const cJSON *value,
                                uint64_t *id) {
    const char *name = cJSON_GetStringValue(value);
    if (!name && !is_id(value)) {
        return FAIL(reader->error, BAD_VALUE, self->name, "%s takes the id (a whole number) or the name of a %s",
                    self->name, sim_entity_names[kind]);
    }
    const proto_world *world = reader->world;
    if (!world) return true;
    if (!name) {
        *id = (uint64_t)value->valuedouble;
    } else if (!proto_notes_recall_id(reader->resolved, self->name, id)) {
        *id = sim_metadata_find_name(&world->state.metadata, kind, name);
        proto_notes_note_id(reader->resolved, self->name, *id);
    }
    if (proto_world_has(world, kind, *id))
        return proto_acl_check_thing(world, reader->actor, kind, *id, self->name, reader->error);
    if (name) {
        return FAIL(reader->error, NOT_FOUND, self->name, "world \"%s\" has no %s named \"%.64s\"; snapshot lists them",
                    world->name, sim_entity_names[kind], name);
    }
    return FAIL(reader->error, NOT_FOUND, self->name, "world \"%s\" has no %s %" PRIu64 "; snapshot lists them",
                world->name, sim_entity_names[kind], *id);
}
