// Closes the holes that removals leave. Order is kept, so no result depends on when this runs.
#include <assert.h>

#include "islands/islands.h"
#include "storage/storage.h"
#include "world/attachments.h"
#include "world/geometry_store.h"

static bool is_worth_it(uint32_t held, uint32_t alive) {
    return held - alive > held / 8;
}

static void compact_links(orr_world *world) {
    orr_detach_links(world, 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->state.links.count; i++) {
        if (!world->state.links.at[i].gone) world->state.links.at[kept++] = world->state.links.at[i];
    }
    world->state.links.count = kept;
    orr_note_links_changed(world);
}

static void compact_grabs(orr_world *world) {
    orr_detach_grabs(world, 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->state.grabs.count; i++) {
        if (!world->state.grabs.at[i].gone) world->state.grabs.at[kept++] = world->state.grabs.at[i];
    }
    world->state.grabs.count = kept;
}

/// A removed body keeps its slot until a step has emitted its separate and leave events.
static void mark_needed(const orr_world *world, uint32_t *needed) {
    for (uint32_t slot = 0; slot < world->state.slot_count; slot++) needed[slot] = !orr_is_gone(world, slot);
    for (int list = 0; list < 2; list++) {
        const orr_contacts *contacts = list ? &world->state.sleeping_contacts : &world->state.contacts;
        for (uint32_t i = 0; i < contacts->count; i++) needed[contacts->at[i].a] = needed[contacts->at[i].b] = 1;
    }
    for (uint32_t i = 0; i < world->state.overlaps.count; i++) {
        const orr_overlap overlap = orr_overlap_of(world->state.overlaps.at[i]);
        needed[overlap.sensor] = needed[overlap.body] = 1;
    }
}

static void move_body(orr_world *world, uint32_t from, uint32_t to) {
#define MOVE(column) world->column[to] = world->column[from];
    ORR_BODY_COLUMNS(MOVE)
#undef MOVE
    orr_update_removed_bit(world, to);
}

static void renumber(orr_world *world, const uint32_t *new_slot) {
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        if (orr_is_asleep(world, slot)) world->state.sleep[slot].next = new_slot[world->state.sleep[slot].next];
    }
    for (int list = 0; list < 2; list++) {
        const orr_contacts *contacts = list ? &world->state.sleeping_contacts : &world->state.contacts;
        for (uint32_t i = 0; i < contacts->count; i++) {
            contacts->at[i].a = new_slot[contacts->at[i].a];
            contacts->at[i].b = new_slot[contacts->at[i].b];
        }
    }
    for (uint32_t i = 0; i < world->state.overlaps.count; i++) {
        const orr_overlap old = orr_overlap_of(world->state.overlaps.at[i]);
        world->state.overlaps.at[i] =
            orr_overlap_key((orr_overlap){new_slot[old.sensor], new_slot[old.body], old.shape});
    }
    for (uint32_t i = 0; i < world->state.links.count; i++) {
        world->state.links.at[i].a = new_slot[world->state.links.at[i].a];
        world->state.links.at[i].b = new_slot[world->state.links.at[i].b];
    }
    for (uint32_t i = 0; i < world->state.grabs.count; i++)
        world->state.grabs.at[i].slot = new_slot[world->state.grabs.at[i].slot];
}

static void compact_bodies(orr_world *world) {
    assert(!world->journal.open && world->views_held == 0);
    compact_links(world);
    compact_grabs(world);
    uint32_t *new_slot = world->scratch.ints;
    mark_needed(world, new_slot);
    uint32_t first = 1; // The bodies before the first hole stay as they are. In a game they are most of the level.
    for (new_slot[0] = 0; first < world->state.slot_count && new_slot[first]; first++) new_slot[first] = first;
    uint32_t kept = first;
    for (uint32_t slot = first; slot < world->state.slot_count; slot++) {
        if (new_slot[slot]) {
            move_body(world, slot, kept);
            new_slot[slot] = kept++;
        } else {
            orr_release_geometry(world, world->state.geometry[slot]);
        }
    }
    world->state.slot_count = kept;
    renumber(world, new_slot);
    orr_reset_awake_set_from(world, first);
    orr_bvh_renumber(&world->bvh, new_slot);
}

void orr_compact(orr_world *world) {
    if (world->journal.open) return;
    if (is_worth_it(world->state.slot_count - 1, world->state.counts.bodies)) compact_bodies(world);
    if (is_worth_it(world->state.links.count, world->state.counts.links)) compact_links(world);
    if (is_worth_it(world->state.grabs.count, world->state.counts.grabs)) compact_grabs(world);
}
