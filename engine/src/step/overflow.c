// Absurd worlds, such as a milligram hinged to a thousand tonnes on a lever of a kilometre, can drive the solver past
// the range of a float. Such a tick is thrown away, as is one with too many impacts, and in its place the world holds
// still.
#include "islands/islands.h"
#include "step/step.h"

// Every impulse is added to a velocity, so whatever overflows shows there, and stays.
bool orr_has_overflowed(const orr_step *step) {
    const orr_world *world = step->world;
    orr_quad sum = {0};
    FOR_AWAKE(slot) sum += (step->velocity[slot].all + step->delta[slot].all) * 0.0f;
    return !quad_is_finite(sum);
}

void orr_stop_awake_bodies(orr_world *world) {
    FOR_AWAKE(slot) {
        if (!orr_is_dynamic(world, slot)) continue;
        world->state.motion[slot] = (orr_motion){.angle = world->state.motion[slot].angle};
        world->state.flags[slot] |= BODY_EDITED;
        orr_update_derived(world, slot);
    }
    orr_reset_awake_set(world);
    orr_clear_edited_impulses(world);
    orr_recall_links(world);
    for (orr_link *link = world->state.links.at; link < world->state.links.at + world->state.links.count; link++) {
        for (int row = 0; row < ORR_JOINT_ROWS && orr_link_is_active(world, link); row++)
            link->memory.loads[row] = 0.0f;
    }
    world->step->velocity[0].all =
        (orr_quad){0}; // The awake set's update does the same for the other bodies that do not move.
    world->events.count = 0;
    world->bvh.stale = true;
}
