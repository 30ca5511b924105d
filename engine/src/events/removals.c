// Removes the links that bore too much in a tick, and the bodies that left the range of coordinates. It also reports
// what removals ended before a world was saved.
#include "edit/edit.h"
#include "events/events.h"
#include "world/attachments.h"
#include "world/substep.h"

static bool is_out_of_range(const orr_step *step, uint32_t slot) {
    const orr_pos end = orr_pos_at(step, slot, 0.0f);
    return !(fabs(end.x) <= ORR_COORD_MAX && fabs(end.y) <= ORR_COORD_MAX);
}

static bool breaks(const orr_step *step, const orr_link_cache *link_cache, const orr_link *link) {
    return link->def.break_force != ORR_UNSET && orr_link_is_active(step->world, link) &&
           orr_next_force(step, link_cache, link) > link->def.break_force;
}

static bool find_link_removals(orr_world *world, const orr_step *step, const orr_link_cache *link_cache,
                               bool any_out_of_range) {
    for (uint32_t i = 0; (any_out_of_range || link_cache->has_breakable_links) && i < world->state.links.count; i++) {
        const orr_link *link = &world->state.links.at[i];
        const bool broken = breaks(step, link_cache, link);
        const orr_event event = {.kind = ORR_EVENT_BREAK,
                                 .force = broken ? orr_next_force(step, link_cache, link) : 0.0f,
                                 .id = link->id,
                                 .a = link->def.a,
                                 .b = link->def.b};
        if (broken && !orr_emit(world, event)) return false;
        const bool orphaned =
            any_out_of_range && !link->gone && (is_out_of_range(step, link->a) || is_out_of_range(step, link->b));
        if ((broken || orphaned) && !orr_emit(world, (orr_event){.kind = ORR_EVENT_LINK_REMOVED, .id = link->id}))
            return false;
    }
    for (uint32_t i = step->first_removal, end = world->events.count; i < end; i++) {
        if (world->events.at[i].kind == ORR_EVENT_LINK_REMOVED &&
            !orr_emit_gears_removed(world, orr_find_link(world, world->events.at[i].id), step->first_removal))
            return false;
    }
    return true;
}

orr_pass_result orr_find_removals(orr_world *world, orr_step *step, const orr_link_cache *link_cache) {
    step->first_removal = world->events.count;
    const bool near_the_edge =
        !aabb_contains(aabb_around((orr_pos){0}, (float)ORR_COORD_MAX - 1.0f), orr_bvh_bounds(&world->bvh));
    if (!find_link_removals(world, step, link_cache, near_the_edge)) return ORR_PASS_NEEDS_ROOM;
    if (!near_the_edge) return ORR_PASS_OK;
    FOR_AWAKE(slot) {
        if (!is_out_of_range(step, slot)) continue;
        if (!orr_emit_grabs_removed(world, slot)) return ORR_PASS_NEEDS_ROOM;
        if (!orr_emit(world, (orr_event){.kind = ORR_EVENT_BODY_REMOVED, .id = world->state.id[slot]}))
            return ORR_PASS_NEEDS_ROOM;
    }
    return ORR_PASS_OK;
}

void orr_commit_removals(orr_world *world, const orr_step *step) {
    for (uint32_t i = step->first_removal; i < world->events.count; i++) {
        const orr_event *event = &world->events.at[i];
        orr_link *link = event->kind == ORR_EVENT_LINK_REMOVED ? orr_find_link(world, event->id) : NULL;
        if (link) orr_drop_link(world, link); // A gear may have gone with its link.
        if (event->kind == ORR_EVENT_BODY_REMOVED) orr_drop_body(world, orr_slot_of(world, event->id));
    }
}

orr_pass_result orr_emit_endings(orr_world *world) {
    for (uint32_t i = 0; i < world->state.endings.count; i++) {
        const orr_ending *ending = &world->state.endings.at[i];
        const orr_event event = {.kind = ending->is_leave ? ORR_EVENT_LEAVE : ORR_EVENT_SEPARATE,
                                 .a = ending->a,
                                 .b = ending->b,
                                 .shape_a = ending->shape_a,
                                 .shape_b = ending->shape_b};
        if ((ending->is_leave || world->report_contacts) && !orr_append_event(&world->events, &world->memory, event))
            return ORR_PASS_NEEDS_ROOM;
    }
    return ORR_PASS_OK;
}
