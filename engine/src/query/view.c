// The calls that read a world whole: its settings, counts, arrays and events.
#include "world/world.h"

orr_settings orr_world_settings(const orr_world *world) {
    return world ? world->state.settings : orr_world_def_default().settings;
}

orr_progress orr_world_progress(const orr_world *world) {
    return world ? world->state.progress : (orr_progress){0};
}

orr_counts orr_world_counts(const orr_world *world) {
    if (!world) return (orr_counts){0};
    const orr_state *state = &world->state;
    return (orr_counts){state->counts.bodies, state->counts.awake,     state->counts.links,
                        state->counts.grabs,  world->contacts_skipped, world->memory.bytes};
}

orr_status orr_view_acquire(orr_world *world, orr_view *view) {
    if (!world) return ORR_BAD_VALUE;
    if (!view) return orr_refuse(world, "view", "must not be NULL");
    *view = (orr_view){world->generation,      world->state.slot_count - 1, world->state.id + 1,
                       world->state.flags + 1, world->state.pos + 1,        world->state.motion + 1};
    world->views_held++;
    return ORR_OK;
}

orr_status orr_view_release(orr_world *world, orr_view *view) {
    if (!world) return ORR_BAD_VALUE;
    if (!view || view->id != world->state.id + 1 || world->views_held == 0) {
        return orr_refuse(world, "view", "is not a view that is held of this world");
    }
    *view = (orr_view){0};
    world->views_held--;
    return ORR_OK;
}

void orr_world_report_contacts(orr_world *world, bool on) {
    if (world) world->report_contacts = on;
}

const orr_event *orr_world_events(const orr_world *world, uint32_t *count) {
    const bool valid = world && !world->memory.has_requests;
    if (count) *count = valid ? world->events.count : 0;
    return valid ? world->events.at : NULL;
}
