#include "world/attachments.h"

static void attach_links(orr_world *world) {
    while (world->attachments.links < world->state.links.count) {
        orr_link *link = &world->state.links.at[world->attachments.links++];
        link->older[0] = world->attachments.heads[link->a].link;
        link->older[1] = world->attachments.heads[link->b].link;
        world->attachments.heads[link->a].link = world->attachments.heads[link->b].link = world->attachments.links;
    }
}

void orr_detach_links(orr_world *world, uint32_t kept) {
    while (world->attachments.links > kept) {
        const orr_link *link = &world->state.links.at[--world->attachments.links];
        world->attachments.heads[link->a].link = link->older[0];
        world->attachments.heads[link->b].link = link->older[1];
    }
}

static orr_link *link_from(const orr_world *world, uint32_t entry, uint32_t slot) {
    while (entry != 0) {
        orr_link *link = &world->state.links.at[entry - 1];
        if (!link->gone) return link;
        entry = link->older[link->b == slot];
    }
    return NULL;
}

orr_link *orr_newest_link(orr_world *world, uint32_t slot) {
    if (!(world->state.flags[slot] & BODY_LINKED)) return NULL;
    attach_links(world);
    return link_from(world, world->attachments.heads[slot].link, slot);
}

orr_link *orr_older_link(const orr_world *world, const orr_link *link, uint32_t slot) {
    return link_from(world, link->older[link->b == slot], slot);
}

static void attach_grabs(orr_world *world) {
    while (world->attachments.grabs < world->state.grabs.count) {
        orr_grab *grab = &world->state.grabs.at[world->attachments.grabs++];
        grab->older = world->attachments.heads[grab->slot].grab;
        world->attachments.heads[grab->slot].grab = world->attachments.grabs;
    }
}

void orr_detach_grabs(orr_world *world, uint32_t kept) {
    while (world->attachments.grabs > kept) {
        const orr_grab *grab = &world->state.grabs.at[--world->attachments.grabs];
        world->attachments.heads[grab->slot].grab = grab->older;
    }
}

static orr_grab *grab_from(const orr_world *world, uint32_t entry) {
    while (entry != 0 && world->state.grabs.at[entry - 1].gone) entry = world->state.grabs.at[entry - 1].older;
    return entry != 0 ? &world->state.grabs.at[entry - 1] : NULL;
}

orr_grab *orr_newest_grab(orr_world *world, uint32_t slot) {
    attach_grabs(world);
    return grab_from(world, world->attachments.heads[slot].grab);
}

orr_grab *orr_older_grab(const orr_world *world, const orr_grab *grab) {
    return grab_from(world, grab->older);
}

static void reverse_events(orr_world *world, uint32_t first) {
    for (uint32_t low = first, high = world->events.count; low + 1 < high; low++, high--) {
        const orr_event event = world->events.at[low];
        world->events.at[low] = world->events.at[high - 1];
        world->events.at[high - 1] = event;
    }
}

static bool is_emitted(const orr_world *world, orr_link_id id, uint32_t first) {
    for (uint32_t i = first; i < world->events.count; i++) {
        if (world->events.at[i].kind == ORR_EVENT_LINK_REMOVED && world->events.at[i].id == id) return true;
    }
    return false;
}

// A gear is in the list of one body of each of its links.
bool orr_emit_gears_removed(orr_world *world, const orr_link *link, uint32_t first) {
    for (int side = 0; side < 2 && link->is_geared; side++) {
        const uint32_t slot = side == 0 ? link->a : link->b;
        if (slot == 0) continue;
        FOR_LINKS_OF(gear, slot) {
            if (!orr_is_gear_on(gear, link) || is_emitted(world, gear->id, first)) continue;
            if (!orr_emit(world, (orr_event){.kind = ORR_EVENT_LINK_REMOVED, .id = gear->id})) return false;
        }
    }
    return true;
}

bool orr_emit_links_removed(orr_world *world, uint32_t slot) {
    const uint32_t first = world->events.count;
    FOR_LINKS_OF(link, slot) {
        if (!orr_emit(world, (orr_event){.kind = ORR_EVENT_LINK_REMOVED, .id = link->id})) return false;
    }
    reverse_events(world, first);
    FOR_LINKS_OF(link, slot) {
        if (!orr_emit_gears_removed(world, link, first)) return false;
    }
    return true;
}

bool orr_emit_grabs_removed(orr_world *world, uint32_t slot) {
    const uint32_t first = world->events.count;
    FOR_GRABS_OF(grab, slot) {
        if (!orr_emit(world, (orr_event){.kind = ORR_EVENT_GRAB_REMOVED, .id = grab->id})) return false;
    }
    reverse_events(world, first);
    return true;
}
