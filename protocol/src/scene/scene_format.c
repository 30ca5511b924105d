#include "scene/scene.h"

#include <string.h>

#define BODY_DEF(member) .name = #member, .offset = offsetof(body_spec, def.member)

const field saved_body_fields[] = {
    {GROUP(body_entry_fields, 0)},
    {BODY_DEF(goal), FIELD_POS},
    {BODY_DEF(goal_ticks), FIELD_BITS},
    {"massless", offsetof(body_spec, traits.massless), .type = FIELD_BOOL},
    {"client", offsetof(body_spec, traits.owner), .type = FIELD_COUNT},
    {"player", offsetof(body_spec, traits.player), .type = FIELD_COUNT},
    {0},
};

const field last_id_fields[] = {
    {MEMBER(orr_progress, last_body), .type = FIELD_COUNT},
    {MEMBER(orr_progress, last_link), .type = FIELD_COUNT},
    {MEMBER(orr_progress, last_grab), .type = FIELD_COUNT},
    {0},
};

// It comes before any other check, since a later version may have fields that this one has never heard of.
bool saved_check_format(const cJSON *object, const char *format, unsigned newest, fault *why) {
    const char *named = cJSON_GetStringValue(json_given(object, "format"));
    if (!named || strcmp(named, format) != 0) return FAIL(why, BAD_VALUE, "format", "format must be \"%s\"", format);
    const double version = cJSON_GetNumberValue(json_given(object, "version"));
    if (version > newest) {
        return FAIL(why, BAD_VALUE, "version",
                    "this is version %g of %s, and this release reads up to version %u; use a newer release", version,
                    format, newest);
    }
    return (version >= 1 && version == (unsigned)version) ||
           FAIL(why, BAD_VALUE, "version", "version must be a whole number, such as %u", newest);
}
