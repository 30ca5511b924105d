// The broad phase. In the tree each body has a box with room to move, and the pairs of boxes that meet are listed
// once and used for as long as every body stays in its box. A few that leave are looked up one by one; when many do,
// the list is made anew.
#include <string.h>

#include "core/sort.h"
#include "edit/edit.h"
#include "step/step.h"

/// With no ground, a dynamic particle can meet only the walls.
static bool is_seeker(const orr_world *world, uint32_t slot) {
    return !(world->flags[slot] & BODY_SENSOR) && (world->roster.has_ground || !(world->flags[slot] & BODY_PARTICLE));
}

/// No contacts are in hand yet, so their room serves to sort pairs in.
enum { KEYS_IN_A_CONTACT = sizeof(orr_contact) / sizeof(uint64_t) };

/// Looking one body up costs about as much as passing over this many that stand still.
enum { SLOTS_FOR_A_LOOKUP = 512 };

static uint64_t *spare_keys(const orr_world *world) {
    return (uint64_t *)world->contacts.at;
}

static uint32_t spare_room(const orr_world *world) {
    return world->contacts.room * KEYS_IN_A_CONTACT;
}

static orr_box roomy_box(const orr_world *world, uint32_t slot) {
    const orr_reach *reach = &world->reach[slot];
    return box_swept(box_grown(world->box[slot], 0.3f * reach->tolerance), vec_scale(reach->move, 0.5f));
}

static void rebox_some(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    (void)part;
    FOR_SOME_MOVERS(slot, first, last) {
        const uint32_t place = world->tree.place_of[slot];
        orr_node_set(&world->tree.nodes[place / 8], place % 8, world->listed[slot] = roomy_box(world, slot));
    }
}

/// @return The girth of the leaves for each mover.
static float rebox_movers(orr_world *world) {
    orr_tree *tree = &world->tree;
    orr_ready_tree(world);
    orr_share(world, rebox_some, NULL, world->roster.mover_count, ORR_BODY_GRAIN);
    if (world->neighbours.stale || world->neighbours.masks_stale) {
        world->neighbours.masks_stale = false;
        memset(tree->awake, 0, 8 * (size_t)(tree->count / 64 + 1));
        memset(tree->seekers, 0, 8 * (size_t)(tree->count / 64 + 1));
        FOR_MOVERS(slot) {
            const uint32_t place = tree->place_of[slot];
            tree->awake[place / 8] = true;
            tree->seekers[place / 8] |= (uint8_t)(is_seeker(world, slot) << place % 8);
        }
    }
    return orr_tree_refit(tree) / (float)maxu(world->roster.mover_count, 1);
}

static void refit_tree(orr_world *world) {
    orr_tree *tree = &world->tree;
    float girth = rebox_movers(world);
    // Disorder shows as leaves that grow. When few bodies move, a sort of them all would cost more than it saves.
    const bool many_move = world->roster.mover_count > tree->count / 8;
    if (many_move && tree->sorted_girth > 0.0f && girth > 1.2f * tree->sorted_girth) {
        tree->stale = true;
        girth = rebox_movers(world);
    }
    if (many_move && (tree->sorted_girth == 0.0f || girth < tree->sorted_girth)) tree->sorted_girth = girth;
}

static uint32_t most_pairs(const orr_world *world) {
    return 32 * world->slot_count + 1024;
}

/// Each part of the search has a share of the spare keys.
static uint32_t share_of_room(const orr_world *world) {
    return spare_room(world) / maxu(world->workers.count, 1);
}

static void find_pairs(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    const uint32_t room = share_of_room(world);
    world->tallies[part] = world->kernel->find_pairs(&world->tree, first, last, spare_keys(world) + (size_t)part * room,
                                                     room, most_pairs(world));
}

/// Leaves the list stale if bodies are so heaped that it would be too long to keep.
static bool list_by_tree(orr_world *world) {
    orr_neighbours *list = &world->neighbours;
    refit_tree(world);
    list->stale = true;
    list->pairs.count = 0;
    orr_runs found = {spare_keys(world), share_of_room(world), .lengths = world->tallies};
    found.count = orr_share(world, find_pairs, NULL, (world->tree.count + 63) / 64, ORR_BODY_GRAIN / 256);
    uint64_t count = 0;
    uint32_t longest = 0;
    for (uint32_t part = 0; part < found.count; part++) {
        count += world->tallies[part];
        longest = maxu(longest, world->tallies[part]);
    }
    if (count > most_pairs(world)) return true;
    if (!(ORR_FITS(world, list->pairs, count + 8) &
          ORR_FITS(world, world->contacts, (uint64_t)longest * maxu(world->workers.count, 1) / KEYS_IN_A_CONTACT + 1)))
        return false;
    list->count_when_fresh = list->pairs.count = (uint32_t)count;
    orr_order_pairs(world, &found);
    list->stale = false;
    return true;
}

typedef struct lookup {
    orr_world *world;
    uint32_t slot, count, room;
} lookup;

static void note_pair(void *context, uint32_t other) {
    lookup *self = context;
    if (other == self->slot || self->count++ >= self->room) return;
    spare_keys(self->world)[self->count - 1] = orr_pair_key(minu(self->slot, other), maxu(self->slot, other));
}

/// Adds sorted pairs to the list, but not those that it has. `more` is overwritten.
static void merge_pairs(orr_neighbours *list, uint64_t *more, uint32_t count) {
    uint64_t *pairs = list->pairs.at;
    uint32_t fresh = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = orr_search_ids(pairs, sizeof *pairs, list->pairs.count, more[i]);
        if (place == list->pairs.count || pairs[place] != more[i]) more[fresh++] = more[i];
    }
    uint32_t end = list->pairs.count;
    list->pairs.count += fresh;
    for (; fresh > 0; fresh--) {
        const uint32_t place = orr_search_ids(pairs, sizeof *pairs, end, more[fresh - 1]);
        memmove(pairs + place + fresh, pairs + place, (end - place) * sizeof *pairs);
        pairs[place + fresh - 1] = more[fresh - 1];
        end = place;
    }
}

/// Gives new boxes to the bodies listed in `scratch`, and adds their pairs. @return False if they do not fit.
static bool mend_list(orr_world *world, uint32_t escaped) {
    orr_neighbours *list = &world->neighbours;
    for (uint32_t i = 0; i < escaped; i++) {
        const uint32_t slot = world->scratch[i];
        orr_tree_put(&world->tree, slot, world->listed[slot] = roomy_box(world, slot));
    }
    lookup found = {.world = world, .room = spare_room(world) / 2};
    for (uint32_t i = 0; i < escaped && found.count <= found.room; i++) {
        found.slot = world->scratch[i];
        if (is_seeker(world, found.slot)) {
            orr_tree_visit(&world->tree, world->listed[found.slot], note_pair, &found);
        }
    }
    if (found.count > found.room || list->pairs.count + found.count + 8 > list->pairs.room) return false;
    if (found.count == 0) return true;
    orr_sort_pairs(spare_keys(world), spare_keys(world) + found.room, found.count, world->slot_count);
    merge_pairs(list, spare_keys(world), orr_drop_repeats(spare_keys(world), found.count));
    return true;
}

/// Looks each mover up by itself, at a cost that does not depend on how many bodies stand still.
static bool list_by_movers(orr_world *world) {
    orr_neighbours *list = &world->neighbours;
    orr_ready_tree(world);
    list->masks_stale = list->stale = true;
    list->pairs.count = 0;
    FOR_MOVERS(slot) orr_tree_refit_one(&world->tree, slot, world->listed[slot] = roomy_box(world, slot));
    lookup found = {.world = world, .room = spare_room(world) / 2};
    FOR_MOVERS(slot) {
        found.slot = slot;
        if (is_seeker(world, slot)) orr_tree_visit(&world->tree, world->listed[slot], note_pair, &found);
        if (found.count > most_pairs(world)) return list_by_tree(world);
    }
    if (!(ORR_FITS(world, list->pairs, found.count + 8) &
          ORR_FITS(world, world->contacts, 2 * (uint64_t)found.count / KEYS_IN_A_CONTACT + 1)))
        return false;
    orr_sort_pairs(spare_keys(world), list->pairs.at, found.count, world->slot_count);
    list->count_when_fresh = list->pairs.count = orr_drop_repeats(spare_keys(world), found.count);
    memcpy(list->pairs.at, spare_keys(world), list->pairs.count * sizeof *list->pairs.at);
    list->stale = false;
    return true;
}

static bool list_anew(orr_world *world) {
    const bool few_move = world->roster.mover_count < world->slot_count / SLOTS_FOR_A_LOOKUP;
    return few_move ? list_by_movers(world) : list_by_tree(world);
}

bool orr_list_neighbours(orr_world *world, uint32_t escaped) {
    const orr_neighbours *list = &world->neighbours;
    if (orr_is_thinned(world)) return true;
    const bool cluttered = list->pairs.count > list->count_when_fresh + list->count_when_fresh / 8 + 16;
    if (list->stale || world->tree.stale || cluttered || escaped > world->roster.mover_count / 32)
        return list_anew(world);
    return escaped == 0 || mend_list(world, escaped) || list_anew(world);
}
