/// The ranges of everything that a caller can give. Each check returns ORR_OK, or refuses through orr_refuse.
#ifndef ORRERY_WORLD_INPUT_CHECKS_H
#define ORRERY_WORLD_INPUT_CHECKS_H

#include <orrery/orrery.h>

orr_status orr_check_settings(orr_world *world, const orr_settings *settings);

/// Checks all but the points, holes and shapes. Writes to `clean` the def with its radius worked out, unused fields at
/// their defaults, and no negative zeros.
orr_status orr_check_body(orr_world *world, const orr_body_def *def, orr_body_def *clean);

/// Checks the counts and numbers of a clean def's points, holes and shapes, but not what outlines they make.
orr_status orr_check_shapes(orr_world *world, const orr_body_def *def);
orr_status orr_check_motion(orr_world *world, const orr_body_def *def);
orr_status orr_check_link(orr_world *world, const orr_link_def *def);
orr_status orr_check_grab(orr_world *world, const orr_grab_def *def);
/// Checks that there is an id after `last`, and that `id`, where it is to be written, is not NULL.
orr_status orr_check_new_id(orr_world *world, const uint64_t *id, uint64_t last);

orr_status orr_check_pos(orr_world *world, const char *field, orr_pos pos);
orr_status orr_check_vel(orr_world *world, const char *field, orr_vec2 vel);

/// Checks that `progress` is in range, and lowers none of the id counters of `before`.
orr_status orr_check_progress(orr_world *world, orr_progress progress, orr_progress before);

/// These return a value that has been checked, with unused fields at their defaults and no negative zeros.
orr_settings orr_tidy_settings(orr_settings settings);
orr_link_def orr_tidy_link(const orr_link_def *def);

#define ORR_TRY(call)                                                                                                  \
    do {                                                                                                               \
        const orr_status tried = (call);                                                                               \
        if (tried != ORR_OK) return tried;                                                                             \
    } while (0)

/// Checks that a body can be a character with these numbers, none of which is ORR_UNSET, and tidies them.
orr_status orr_check_character(orr_world *world, const orr_body_def *def, orr_character_def *clean);

#endif
