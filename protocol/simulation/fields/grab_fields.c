#include "simulation/fields/entities.h"

#define DEF(member) .name = #member, .offset = offsetof(sim_grab_spec, def.member)

const sim_field sim_grab_fields[] = {
    {MEMBER(sim_grab_spec, id), .type = FIELD_COUNT},
    {MEMBER(sim_grab_spec, body), FIELD_BODY, FIELD_REQUIRED, .doc = "The body that is held."},
    {DEF(local), FIELD_VEC2, .max = ORR_REACH_MAX},
    {DEF(to), FIELD_POS},
    {DEF(frequency), FIELD_FLOAT, .min = ORR_POSITIVE_MIN, .max = ORR_FREQUENCY_MAX},
    {DEF(max_force), FIELD_FLOAT, FIELD_OPTIONAL, .max = ORR_FORCE_MAX},
    {MEMBER(sim_grab_spec, client), FIELD_COUNT, FIELD_OPTIONAL | FIELD_NOT_FOR_RULES},
    {0},
};
