// Finds and appends the slots of bodies.
#include <assert.h>

#include "core/sort.h"
#include "world/step_context.h"

orr_body_def orr_body_def_default(void) {
    return (orr_body_def){.radius = ORR_UNSET,
                          .size = {1.0f, 1.0f},
                          .length = 1.0f,
                          .density = 1.0f,
                          .restitution = ORR_UNSET,
                          .friction = ORR_UNSET,
                          .rolling_resistance = ORR_UNSET,
                          .gravity_scale = 1.0f,
                          .max_speed = ORR_UNSET,
                          .drag = ORR_UNSET,
                          .spin_drag = ORR_UNSET,
                          .category = 1,
                          .mask = UINT32_MAX,
                          .character = orr_character_def_of(NULL)};
}

uint32_t orr_slot_of(const orr_world *world, orr_body_id id) {
    const uint32_t slot = orr_search_ids(world->state.id, sizeof id, world->state.slot_count, id);
    return slot < world->state.slot_count && world->state.id[slot] == id && !orr_is_gone(world, slot) ? slot : 0;
}

uint32_t orr_append_slot(orr_world *world, orr_body_id id) {
    assert(world->state.slot_count < world->memory.slots);
    assert(world->state.slot_count == 0 || id > world->state.id[world->state.slot_count - 1]);
    const uint32_t slot = world->state.slot_count++;
    world->state.id[slot] = id;
    world->state.flags[slot] = 0;
    world->state.pos[slot] = (orr_pos){0};
    world->state.motion[slot] = (orr_motion){0};
    const orr_body_def blank = orr_body_def_default();
    world->state.props[slot] = orr_props_from_def(&blank);
    world->state.geometry[slot] = &orr_point_geometry;
    world->state.sleep[slot] = (orr_sleep_state){0};
    world->step->velocity[slot].all = world->step->delta[slot].all = (orr_quad){0};
    world->step->fast_index[slot] = 0;
    world->step->crowded[slot] = 0;
    world->step->pressed[slot] = false;
    world->attachments.heads[slot] = (orr_attached){0};
    world->awake_set.stale = true;
    return slot;
}
