// Finds the islands of a finished tick by union-find, and puts to sleep those whose bodies are all ready.
#include <assert.h>

#include "core/union_find.h"
#include "islands/islands.h"

/// Jitter comes and goes, but a body that has gained speed in every tick for this long is being accelerated.
static bool is_ready(const orr_world *world, uint32_t slot) {
    return world->state.sleep[slot].sleep_time >= 0.9999f * ORR_TIME_TO_SLEEP &&
           world->state.sleep[slot].speedup_time < ORR_TIME_TO_SLEEP / 2;
}

/// Joins the islands of two awake bodies. Slot 0 is the root of all the bodies that must stay awake.
static void join(orr_world *world, uint32_t a, uint32_t b) {
    const bool dynamic_a = orr_is_dynamic(world, a);
    const bool dynamic_b = orr_is_dynamic(world, b);
    if (dynamic_a && dynamic_b) {
        orr_unite(world->scratch.ints, a, b);
    } else if (dynamic_a != dynamic_b && orr_is_awake(world, dynamic_a ? b : a)) {
        orr_unite(world->scratch.ints, 0, dynamic_a ? a : b);
    }
}

static void join_lanes(orr_world *world, const uint32_t *a, const uint32_t *b) {
    for (uint32_t lane = 0; lane < 8; lane++) join(world, orr_slot_in(a[lane]), orr_slot_in(b[lane]));
}

static void find_islands(orr_world *world, const orr_step *step, const orr_constraint_graph *graph) {
    for (const orr_pack *pack = step->solver.packs; pack < step->solver.packs + graph->pack_count; pack++)
        join_lanes(world, pack->a, pack->b);
    for (uint32_t i = 0; i < graph->manifold_packs.count; i++)
        join_lanes(world, graph->manifold_packs.at[i].a, graph->manifold_packs.at[i].b);
    for (uint32_t i = 0; i < world->state.links.count; i++) {
        const orr_link *link = &world->state.links.at[i];
        if (orr_link_is_active(world, link)) join(world, link->a, link->b);
    }
}

/// Puts a body to sleep at the end of its island's circular list. The island's `first` body must be put to sleep
/// first.
static void put_to_sleep(orr_world *world, uint32_t slot, uint32_t first) {
    assert(orr_is_dynamic(world, slot) && !orr_is_asleep(world, slot) && first <= slot);
    uint64_t *last = &world->scratch.longs[first];
    if (slot != first) world->state.sleep[*last].next = slot;
    *last = slot;
    world->state.sleep[slot] = (orr_sleep_state){.next = first};
    world->state.motion[slot].vel = (orr_vec2){0};
    world->state.motion[slot].spin = 0.0f;
    world->state.flags[slot] |= ORR_BODY_ASLEEP;
    world->state.counts.awake--;
    world->state.counts.asleep++;
    orr_note_body_changed(world, slot);
    orr_update_derived(world, slot);
}

void orr_sleep_islands(orr_world *world, const orr_step *step, const orr_constraint_graph *graph) {
    if (!world->state.settings.sleep || world->state.timing.time_since_wake < 0.9999f * ORR_TIME_TO_SLEEP) return;
    uint32_t *parent = world->scratch.ints;
    uint32_t ready = 0;
    parent[0] = 0;
    FOR_AWAKE(slot) {
        parent[slot] = is_ready(world, slot) ? slot : 0;
        ready += parent[slot] != 0;
    }
    if (ready == 0 || (world->awake_set.attractor_moves && ready < world->awake_set.count)) return;
    find_islands(world, step, graph);
    FOR_AWAKE(slot) {
        const uint32_t first = orr_find_root(parent, slot);
        if (first != 0) put_to_sleep(world, slot, first);
    }
}
