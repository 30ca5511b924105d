// Finds the bodies, links and grabs that fields refer to.
#include "simulation/fields/fields.h"

#include <inttypes.h>

typedef struct resolver {
    const sim_world *world;
    sim_actor actor;
    sim_error *error;
} resolver;

static bool resolve(const resolver *self, const sim_field *field, sim_entity_kind kind, sim_ref *ref, bool keeps_id) {
    const sim_world *world = self->world;
    if (ref->name && !keeps_id) ref->id = sim_metadata_find_name(&world->state.metadata, kind, ref->name);
    if (sim_has(world, kind, ref->id))
        return sim_may_act_on(world, self->actor, kind, ref->id, field->name, self->error);
    if (ref->name) {
        return FAIL(self->error, NOT_FOUND, field->name, "world \"%s\" has no %s named \"%.64s\"; snapshot lists them",
                    world->name, sim_entity_names[kind], ref->name);
    }
    return FAIL(self->error, NOT_FOUND, field->name, "world \"%s\" has no %s %" PRIu64 "; snapshot lists them",
                world->name, sim_entity_names[kind], ref->id);
}

static bool resolve_one(const resolver *self, const sim_field *field, sim_entity_kind kind, sim_values value) {
    sim_ref *ref = value.data;
    if (!resolve(self, field, kind, ref, value.marks[0] & MARK_RESOLVED)) return false;
    if (ref->name) sim_values_mark(value, sizeof *ref, MARK_RESOLVED);
    return true;
}

static bool resolve_list(const resolver *self, const sim_field *field, const sim_body_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        if (resolve(self, field, BODY, &list->refs[i], false)) continue;
        sim_error_place(self->error, field->name, i);
        return false;
    }
    return true;
}

static bool resolve_field(void *context, const sim_field *field, sim_values value) {
    switch (field->type) {
    case FIELD_BODY: return resolve_one(context, field, BODY, value);
    case FIELD_LINK: return resolve_one(context, field, LINK, value);
    case FIELD_GRAB: return resolve_one(context, field, GRAB, value);
    case FIELD_BODIES: return resolve_list(context, field, value.data);
    default: return true;
    }
}

bool sim_resolve_references(const sim_world *world, sim_actor actor, const sim_field *fields, sim_values values,
                            sim_error *error) {
    return sim_fields_visit_marked(fields, values, MARK_ANY, resolve_field, &(resolver){world, actor, error});
}
