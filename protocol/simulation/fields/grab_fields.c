#include "simulation/fields/entities.h"

#define DEF(member) .name = #member, .offset = offsetof(sim_grab_spec, def.member)

const sim_field sim_grab_fields[] = {
    {MEMBER(sim_grab_spec, id), .type = FIELD_COUNT},
    {DEF(body), FIELD_BODY, FIELD_REQUIRED, .doc = "The body that is held."},
    {DEF(local), FIELD_VEC2, .max = ORR_REACH_MAX},
    {DEF(to), FIELD_POS},
    {DEF(frequency), FIELD_FLOAT, .min = ORR_POSITIVE_MIN, .max = ORR_FREQUENCY_MAX},
    {DEF(max_force), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_FORCE_MAX},
    {MEMBER(sim_grab_spec, client), FIELD_COUNT, FIELD_OPTIONAL},
    {0},
};

sim_grab_spec sim_grab_spec_of(const proto_world *world, orr_grab_id id) {
    sim_grab_spec spec = {.id = id, .client = sim_metadata_of(&world->state.metadata, GRAB, id).owner};
    orr_grab_get(world->state.engine, id, &spec.def);
    return spec;
}

void proto_grab_write(proto_json *out, const char *key, const proto_world *world, orr_grab_id id) {
    const sim_grab_spec spec = sim_grab_spec_of(world, id);
    proto_json_begin_object(out, key);
    proto_fields_write(out, sim_grab_fields, &spec, 0);
    proto_json_end_object(out);
}
