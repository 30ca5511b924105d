// Absurd worlds, such as a milligram hinged to a thousand tonnes on a lever of a kilometre, can drive the solver past
// the range of a float. Such a tick is thrown away, as is one with too many impacts, and in its place the world holds
// still.
#include "edit/edit.h"

#include "step/step.h"

// Every impulse is added to a velocity, so whatever overflows shows there, and stays.
bool orr_has_overflowed(const orr_world *world) {
    orr_quad sum = {0};
    FOR_MOVERS(slot) sum += (world->velocity[slot].all + world->shift[slot].all) * 0.0f;
    return !quad_is_finite(sum);
}

void orr_hold_still(orr_world *world) {
    FOR_MOVERS(slot) {
        if (!orr_is_dynamic(world, slot)) continue;
        world->motion[slot] = (orr_motion){.angle = world->motion[slot].angle};
        world->flags[slot] |= BODY_EDITED;
        orr_refresh_body(world, slot);
    }
    orr_reset_roster(world);
    orr_forget_edited(world);
    orr_lift_paths(world);
    for (orr_link *link = world->links.at; link < world->links.at + world->links.count; link++) {
        for (int row = 0; row < ORR_JOINT_ROWS && orr_link_is_active(world, link); row++) link->loads[row] = 0.0f;
    }
    world->velocity[0].all = (orr_quad){0}; // The roll call does the same for the other bodies that do not move.
    world->events.count = 0;
    world->tree.stale = true;
}
