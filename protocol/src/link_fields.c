#include "things.h"

#define DEF(member) .name = #member, .offset = offsetof(link_spec, def.member)

const char *const link_kind_names[] = {"rod", "rope", "spring", NULL};

// clang-format off
const field link_fields[] = {
    {DEF(kind), FIELD_CHOICE, .words = link_kind_names, .preset = "spring if frequency or damping is given, else rod",
     .doc = "A rope is a rod that only pulls."},
    {DEF(a), FIELD_BODY, .doc = "The body at one end."},
    {DEF(b), FIELD_BODY, FIELD_UNWRITTEN, .doc = "The body at the other end."},
    {DEF(anchor), FIELD_POS, FIELD_UNWRITTEN, .unit = "m", .doc = "A fixed world point, in place of b."},
    {DEF(length), FIELD_FLOAT, .max = 3 * ORR_COORD_MAX, .unit = "m", .preset = "the present distance",
     .doc = "At rest."},
    {DEF(compliance), FIELD_FLOAT, .only = 1 << ORR_ROD | 1 << ORR_ROPE, .max = 1e6, .unit = "m/N", .preset = "0",
     .doc = "How far a rod or rope gives under load."},
    {DEF(frequency), FIELD_FLOAT, .only = 1 << ORR_SPRING, .min = 1e-6, .max = 1e6, .unit = "Hz", .preset = "2",
     .doc = "At which a spring rings, whatever the masses."},
    {DEF(damping), FIELD_FLOAT, .only = 1 << ORR_SPRING, .max = 1000, .preset = "0.5",
     .doc = "A spring's damping ratio; 1 is critical."},
    {DEF(break_force), FIELD_FLOAT, FIELD_OPTIONAL, .min = 1e-9, .max = ORR_FORCE_MAX, .unit = "N", .preset = "none",
     .doc = "It breaks in a tick in which it bears more."},
    {DEF(collide), FIELD_BOOL, .preset = "false", .doc = "Whether the two bodies still meet."},
    {"name", offsetof(link_spec, traits.name), FIELD_TEXT, FIELD_OPTIONAL, .max = NAME_BYTES_MAX, .preset = "none",
     .doc = "Unique among the world's links. It serves in place of the id."},
    {"at", 0, FIELD_REFUSED, .doc = "hinges and other joints are not available in this version"},
    {0},
};

const field link_entry_fields[] = {
    {MEMBER(link_spec, id), FIELD_COUNT, .doc = "As get gives it. A new link has a new id."},
    {GROUP(link_fields, 0)},
    {MEMBER(link_spec, force), FIELD_FLOAT, .max = 3e38, .unit = "N", .doc = "As get gives it: what it last bore."},
    {MEMBER(link_spec, asleep), FIELD_BOOL, .doc = "As get gives it. A new link is awake."},
    {0},
};
// clang-format on

link_spec link_spec_of(const world *home, orr_link_id id) {
    link_spec spec = {.traits = labels_traits(&home->state.labels, LINK, id), .id = id};
    orr_link_get(home->state.engine, id, &spec.def, &spec.force, &spec.asleep);
    return spec;
}

void link_write(json_out *out, const char *key, const world *home, orr_link_id id) {
    const link_spec spec = link_spec_of(home, id);
    json_begin_object(out, key);
    fields_write(out, link_entry_fields, &spec, spec.def.kind);
    if (spec.def.b != 0) {
        json_integer(out, "b", spec.def.b);
    } else {
        json_pos(out, "anchor", spec.def.anchor);
    }
    json_end_object(out);
}

void grab_write(json_out *out, const char *key, const world *home, orr_grab_id id) {
    orr_grab_def def = orr_grab_def_default();
    orr_grab_get(home->state.engine, id, &def);
    const uint64_t client = labels_traits(&home->state.labels, GRAB, id).owner;
    json_begin_object(out, key);
    json_integer(out, "id", id);
    json_integer(out, "body", def.body);
    json_vec2(out, "local", def.local);
    json_pos(out, "to", def.to);
    json_float(out, "frequency", def.frequency);
    if (def.max_force != ORR_UNSET) json_float(out, "max_force", def.max_force);
    if (client != 0) json_integer(out, "client", client);
    json_end_object(out);
}
