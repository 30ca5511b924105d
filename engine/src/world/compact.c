// Closes the holes that removals leave. Order is kept, so no result depends on when this runs.
#include "world/attachments.h"
#include "world/body.h"

static bool is_worth_it(uint32_t held, uint32_t alive) {
    return held - alive > held / 8;
}

static void compact_links(orr_world *world) {
    orr_detach_links(world, 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->links.count; i++) {
        if (!world->links.at[i].gone) world->links.at[kept++] = world->links.at[i];
    }
    world->links.count = kept;
    orr_note_links_changed(world);
}

static void compact_grabs(orr_world *world) {
    orr_detach_grabs(world, 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->grabs.count; i++) {
        if (!world->grabs.at[i].gone) world->grabs.at[kept++] = world->grabs.at[i];
    }
    world->grabs.count = kept;
}

/// A removed body stays until a step has told that it no longer touches or is sensed.
static void mark_needed(const orr_world *world, uint32_t *needed) {
    for (uint32_t slot = 0; slot < world->slot_count; slot++) needed[slot] = !orr_is_gone(world, slot);
    for (int list = 0; list < 2; list++) {
        const orr_contacts *contacts = list ? &world->sleeping_contacts : &world->cached_contacts;
        for (uint32_t i = 0; i < contacts->count; i++) needed[contacts->at[i].a] = needed[contacts->at[i].b] = 1;
    }
    for (uint32_t i = 0; i < world->overlaps.count; i++) {
        needed[world->overlaps.at[i] >> 32] = needed[(uint32_t)world->overlaps.at[i]] = 1;
    }
}

static void move_body(orr_world *world, uint32_t from, uint32_t to) {
#define MOVE(column) world->column[to] = world->column[from]
    MOVE(id);
    MOVE(flags);
    MOVE(pos);
    MOVE(motion);
    MOVE(props);
    MOVE(geometry);
    MOVE(sleep);
    MOVE(solver_mass);
    MOVE(material);
    MOVE(acceleration);
    MOVE(prediction);
    MOVE(aabb);
    MOVE(outer_radius);
    MOVE(rot);
    MOVE(obb);
#undef MOVE
}

static void renumber(orr_world *world, const uint32_t *new_slot) {
    for (uint32_t slot = 1; slot < world->slot_count; slot++) {
        if (orr_is_asleep(world, slot)) world->sleep[slot].next = new_slot[world->sleep[slot].next];
    }
    for (int list = 0; list < 2; list++) {
        const orr_contacts *contacts = list ? &world->sleeping_contacts : &world->cached_contacts;
        for (uint32_t i = 0; i < contacts->count; i++) {
            contacts->at[i].a = new_slot[contacts->at[i].a];
            contacts->at[i].b = new_slot[contacts->at[i].b];
        }
    }
    for (uint32_t i = 0; i < world->overlaps.count; i++) {
        const uint64_t key = world->overlaps.at[i];
        world->overlaps.at[i] = orr_pair_key(new_slot[key >> 32], new_slot[(uint32_t)key]);
    }
    for (uint32_t i = 0; i < world->links.count; i++) {
        world->links.at[i].a = new_slot[world->links.at[i].a];
        world->links.at[i].b = new_slot[world->links.at[i].b];
    }
    for (uint32_t i = 0; i < world->grabs.count; i++) world->grabs.at[i].slot = new_slot[world->grabs.at[i].slot];
}

static void compact_bodies(orr_world *world) {
    compact_links(world);
    compact_grabs(world);
    uint32_t *new_slot = world->scratch;
    mark_needed(world, new_slot);
    uint32_t kept = 0;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) {
        if (new_slot[slot]) {
            move_body(world, slot, kept);
            new_slot[slot] = kept++;
        } else {
            orr_release_geometry(world, world->geometry[slot]);
        }
    }
    world->slot_count = kept;
    renumber(world, new_slot);
    orr_reset_awake_set(world);
    world->bvh.stale = true;
}

void orr_compact(orr_world *world) {
    if (world->journal.open) return;
    if (is_worth_it(world->slot_count - 1, world->scalars.bodies)) compact_bodies(world);
    if (is_worth_it(world->links.count, world->scalars.links)) compact_links(world);
    if (is_worth_it(world->grabs.count, world->scalars.grabs)) compact_grabs(world);
}
