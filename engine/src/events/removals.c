// What a tick takes away: links that bore too much, and bodies that left the range of coordinates.
#include "edit/edit.h"
#include "step/step.h"

static bool is_out_of_range(const orr_world *world, uint32_t slot) {
    const orr_pos end = orr_pos_at(world, slot, 0.0f);
    return !(fabs(end.x) <= ORR_COORD_MAX && fabs(end.y) <= ORR_COORD_MAX);
}

static bool breaks(const orr_world *world, const orr_link *link) {
    return link->def.break_force != ORR_UNSET && orr_link_is_active(world, link) &&
           orr_next_force(world, link) > link->def.break_force;
}

static bool find_link_removals(orr_world *world, bool any_out_of_range) {
    for (uint32_t i = 0; (any_out_of_range || world->awake_set.has_breakable_links) && i < world->links.count; i++) {
        const orr_link *link = &world->links.at[i];
        const bool broken = breaks(world, link);
        const orr_event event = {.kind = ORR_EVENT_BREAK,
                                 .force = orr_next_force(world, link),
                                 .id = link->id,
                                 .a = link->def.a,
                                 .b = link->def.b};
        if (broken && !orr_emit(world, event)) return false;
        const bool orphaned =
            any_out_of_range && !link->gone && (is_out_of_range(world, link->a) || is_out_of_range(world, link->b));
        if ((broken || orphaned) && !orr_emit(world, (orr_event){.kind = ORR_EVENT_LINK_REMOVED, .id = link->id}))
            return false;
    }
    return true;
}

bool orr_find_removals(orr_world *world) {
    world->first_removal = world->events.count;
    const bool near_the_edge =
        !aabb_contains(aabb_around((orr_pos){0}, (float)ORR_COORD_MAX - 1.0f), orr_bvh_bounds(&world->bvh));
    if (!find_link_removals(world, near_the_edge)) return false;
    if (!near_the_edge) return true;
    FOR_AWAKE(slot) {
        if (!is_out_of_range(world, slot)) continue;
        if (!orr_emit_grabs_removed(world, slot)) return false;
        if (!orr_emit(world, (orr_event){.kind = ORR_EVENT_BODY_REMOVED, .id = world->id[slot]})) return false;
    }
    return true;
}

void orr_commit_removals(orr_world *world) {
    for (uint32_t i = world->first_removal; i < world->events.count; i++) {
        const orr_event *event = &world->events.at[i];
        if (event->kind == ORR_EVENT_LINK_REMOVED) {
            orr_drop_link(
                world,
                &world->links.at[orr_search_ids(world->links.at, sizeof(orr_link), world->links.count, event->id)]);
        }
        if (event->kind == ORR_EVENT_BODY_REMOVED) orr_drop_body(world, orr_slot_of(world, event->id));
    }
}
