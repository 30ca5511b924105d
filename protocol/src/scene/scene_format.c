#include "scene/scene.h"

#include <string.h>

#define BODY_DEF(member) .name = #member, .offset = offsetof(sim_body_spec, def.member)

const sim_field proto_saved_body_fields[] = {
    {GROUP(sim_body_entry_fields, 0)},
    {BODY_DEF(goal), FIELD_POS},
    {BODY_DEF(goal_ticks), FIELD_BITS},
    {"drive_speed", offsetof(sim_body_spec, def.character.speed), FIELD_FLOAT, .min = -ORR_SPEED_MAX,
     .max = ORR_SPEED_MAX, .unit = "m/s"},
    {"drive_vel", offsetof(sim_body_spec, def.character.vel), FIELD_VEC2, FIELD_LENGTH, .max = ORR_SPEED_MAX,
     .unit = "m/s"},
    {"massless", offsetof(sim_body_spec, metadata.massless), .type = FIELD_BOOL},
    {"client", offsetof(sim_body_spec, metadata.owner), .type = FIELD_COUNT},
    {"player", offsetof(sim_body_spec, metadata.player), .type = FIELD_COUNT},
    {0},
};

const sim_field proto_last_id_fields[] = {
    {MEMBER(orr_progress, last_body), .type = FIELD_COUNT},
    {MEMBER(orr_progress, last_link), .type = FIELD_COUNT},
    {MEMBER(orr_progress, last_grab), .type = FIELD_COUNT},
    {0},
};

// It comes before any other check, since a later version may have fields that this one has never heard of.
bool proto_check_format(const cJSON *object, const char *format, unsigned newest, sim_error *error) {
    const char *named = cJSON_GetStringValue(proto_json_given(object, "format"));
    if (!named || strcmp(named, format) != 0) return FAIL(error, BAD_VALUE, "format", "format must be \"%s\"", format);
    const double version = cJSON_GetNumberValue(proto_json_given(object, "version"));
    if (version > newest) {
        return FAIL(error, BAD_VALUE, "version",
                    "this is version %g of %s, and this release reads up to version %u; use a newer release", version,
                    format, newest);
    }
    return (version >= 1 && version == (unsigned)version) ||
           FAIL(error, BAD_VALUE, "version", "version must be a whole number, such as %u", newest);
}
