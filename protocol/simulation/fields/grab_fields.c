#include "simulation/fields/entities.h"

#define DEF(member) .name = #member, .offset = offsetof(grab_spec, def.member)

const field grab_fields[] = {
    {MEMBER(grab_spec, id), .type = FIELD_COUNT},
    {DEF(body), FIELD_BODY, FIELD_REQUIRED, .doc = "The body that is held."},
    {DEF(local), FIELD_VEC2, .max = ORR_REACH_MAX},
    {DEF(to), FIELD_POS},
    {DEF(frequency), FIELD_FLOAT, .min = ORR_POSITIVE_MIN, .max = ORR_FREQUENCY_MAX},
    {DEF(max_force), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_FORCE_MAX},
    {MEMBER(grab_spec, client), FIELD_COUNT, FIELD_OPTIONAL},
    {0},
};

grab_spec grab_spec_of(const world *home, orr_grab_id id) {
    grab_spec spec = {.id = id, .client = labels_traits(&home->state.labels, GRAB, id).owner};
    orr_grab_get(home->state.engine, id, &spec.def);
    return spec;
}

void grab_write(json_out *out, const char *key, const world *home, orr_grab_id id) {
    const grab_spec spec = grab_spec_of(home, id);
    json_begin_object(out, key);
    fields_write(out, grab_fields, &spec, 0);
    json_end_object(out);
}
