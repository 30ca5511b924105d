// Lists a world's arrays, and grows them: orr_world_reserve and orr_world_grow.
#include <assert.h>
#include <string.h>

#include "storage/storage.h"
#include "world/geometry_store.h"

#define ROW(member, lasts, follows_contacts)                                                                           \
    { offsetof(orr_world_block, member), sizeof *((orr_world_block *)NULL)->member.at, lasts, follows_contacts }
#define WORKING(member) ROW(member, false, false)
#define LASTING(member) ROW(member, true, false)
#define WORKING_FOR_CONTACTS(member) ROW(member, false, true)
#define LASTING_FOR_CONTACTS(member) ROW(member, true, true)

#define JOINT_SET(ROW, set)                                                                                            \
    ROW(set.members), ROW(set.order), ROW(set.assemblies), ROW(set.plan_table), ROW(set.plans), ROW(set.nodes),        \
        ROW(set.later), ROW(set.packs), ROW(set.joints), ROW(set.bodies), ROW(set.blocks)

enum { LARGE_BYTES = 32768, CHEAP_BYTES = 8 };
#define RISE_MAX 1.3f

static const orr_array_row array_rows[] = {
    LASTING(world.state.links),
    LASTING(world.state.grabs),
    LASTING(world.state.characters),
    LASTING_FOR_CONTACTS(world.state.contacts),
    LASTING(world.state.sleeping_contacts),
    LASTING(world.state.overlaps),
    LASTING(world.state.endings),
    LASTING(world.awake_set.attractors),
    LASTING(world.awake_set.sensors),
    LASTING(world.awake_set.excluded_pairs),
    LASTING_FOR_CONTACTS(pair_cache.pairs),
    LASTING(link_cache.rods.chain_links),
    LASTING(link_cache.rods.chains),
    LASTING(link_cache.rods.chain_packs),
    LASTING(link_cache.rods.rows),
    LASTING(link_cache.rods.factors),
    LASTING(link_cache.rods.nodes),
    LASTING(link_cache.rods.components),
    LASTING(link_cache.springs),
    JOINT_SET(LASTING, link_cache.joints),
    JOINT_SET(WORKING, link_cache.pressed),
    LASTING(link_cache.assembly_of),
    LASTING(link_cache.gears),
    LASTING(link_cache.idle_hinges),
    LASTING(link_cache.area_constraints),
    LASTING(link_cache.ring_bodies),
    LASTING(link_cache.next_force),
    WORKING(link_cache.rods.ends),
    WORKING(link_cache.nets.nets),
    WORKING(link_cache.nets.bearings),
    WORKING(link_cache.nets.bodies),
    WORKING(link_cache.nets.edges),
    WORKING(link_cache.nets.columns),
    WORKING(link_cache.nets.ring_columns),
    WORKING(link_cache.nets.numbers),
    WORKING(world.scratch.keys),
    WORKING(world.scratch.geometry),
    WORKING(world.events),
    WORKING(world.memory.spares),
    WORKING(world.journal.entries),
    WORKING_FOR_CONTACTS(step.contacts),
    WORKING_FOR_CONTACTS(step.piece_pairs),
    WORKING_FOR_CONTACTS(step.piece_pair_of),
    WORKING_FOR_CONTACTS(step.circle_tests),
    WORKING(step.tangled_pairs),
    WORKING(step.overlaps),
    WORKING(step.walkers),
    WORKING_FOR_CONTACTS(graph.packs),
    WORKING_FOR_CONTACTS(graph.pack_constants),
    WORKING_FOR_CONTACTS(graph.ccd_candidates),
    WORKING_FOR_CONTACTS(graph.unpartitioned),
    WORKING(graph.circle_shape_contacts),
    WORKING_FOR_CONTACTS(graph.manifold_packs),
    WORKING(graph.supported_pairs),
    WORKING(graph.exact_pairs),
    WORKING(graph.exact_contacts),
    WORKING(direct.groups),
    WORKING(direct.bodies),
    WORKING(direct.contacts),
    WORKING(direct.rows),
    WORKING(direct.entries),
    WORKING(ccd.queue),
    WORKING(ccd.fast_bodies),
    WORKING(ccd.hits),
    WORKING(ccd.hit_order),
    WORKING(ccd.waypoints),
};

void orr_init_arrays(orr_world *world) {
    world->memory.rows = array_rows;
    world->memory.row_count = sizeof array_rows / sizeof *array_rows;
    FOR_ARRAY_ROWS(row) orr_resize_array(world, row, 0);
}

static bool grow_array(orr_world *world, const orr_array_row *row, uint32_t capacity) {
    return capacity <= orr_array_at(world, row)->capacity || orr_resize_array(world, row, capacity);
}

/// Gives out the next `size` bytes of a block, with a copy of `kept` bytes at their start. With no block, only counts.
static void *carve(char *block, size_t *used, size_t size, const void *old, size_t kept) {
    char *start = block ? block + *used : NULL;
    *used += (size + ORR_CACHE_LINE - 1) / ORR_CACHE_LINE * ORR_CACHE_LINE;
    if (start && kept > 0) memcpy(start, old, kept);
    return start;
}

/// Lays the columns and the BVH out in one block, or with no block only measures it.
static size_t lay_out_columns(orr_world *world, char *block, size_t slots) {
    size_t used = 0;
    const size_t count = world->state.slot_count;
    void *start;
#define LAY_OUT(column)                                                                                                \
    start = carve(block, &used, slots * sizeof *world->column, world->column, count * sizeof *world->column);          \
    if (start) world->column = start;
    ORR_BODY_COLUMNS(LAY_OUT)
    ORR_WORKING_COLUMNS(LAY_OUT)
#undef LAY_OUT
    start = carve(block, &used, 8 * ((slots + 63) / 64), world->derived.removed_bits, 8 * ((count + 63) / 64));
    if (start) world->derived.removed_bits = start;
    orr_bvh bvh = {.stale = true};
    bvh.nodes = carve(block, &used, orr_bvh_nodes_for((uint32_t)slots) * sizeof *bvh.nodes, NULL, 0);
    bvh.slot_at = carve(block, &used, slots * sizeof *bvh.slot_at, NULL, 0);
    bvh.place_of = carve(block, &used, slots * sizeof *bvh.place_of, NULL, 0);
    bvh.awake = carve(block, &used, slots / 8 + 8, NULL, 0);
    bvh.query_masks = carve(block, &used, slots / 8 + 8, NULL, 0);
    if (block) world->bvh = bvh;
    return used;
}

bool orr_resize_columns(orr_world *world, uint32_t slots) {
    assert(slots >= world->state.slot_count);
    orr_memory *memory = &world->memory;
    char *block = slots <= ORR_SLOTS_MAX ? orr_allocate(memory, lay_out_columns(world, NULL, slots)) : NULL;
    if (!block) return false;
    lay_out_columns(world, block, slots);
    orr_release(memory, memory->columns, lay_out_columns(world, NULL, memory->slots));
    world->awake_set.stale = true;
    memory->columns = block;
    memory->slots = slots;
    return true;
}

static bool grow_columns(orr_world *world, uint32_t slots) {
    return slots <= world->memory.slots || orr_resize_columns(world, slots);
}

static bool grow_block(orr_memory *memory, orr_spare_block *block) {
    if (block->wanted == 0) return true;
    void *at = orr_allocate(memory, block->wanted);
    if (!at) return false;
    orr_release(memory, block->at, block->bytes);
    *block = (orr_spare_block){at, .bytes = block->wanted};
    return true;
}

/// Returns enough more than is wanted that growing again and again costs a constant for each element.
static uint32_t with_margin(uint32_t wanted) {
    return wanted > 1u << 30 ? wanted : wanted + wanted / (wanted < 16384 ? 8 : 16);
}

/// In a large world, running a tick again costs more than a working list that is too long by a few bytes for each body.
static uint32_t capacity_for(const orr_world *world, const orr_array_row *row, uint32_t wanted) {
    const uint32_t cheap = row->lasts ? 0 : (uint32_t)(CHEAP_BYTES * (size_t)world->state.counts.awake / row->element);
    return maxu(with_margin(wanted), wanted < cheap ? minu(maxu(4 * wanted, cheap / 4), cheap) : 0);
}

/// Returns by what factor the contacts of a large world are expected to rise in this tick and the next, or 0 if they
/// have not asked for room.
static float expected_rise(orr_world *world) {
    float rise = 0.0f;
    FOR_ARRAY_ROWS(row) {
        const orr_array *array = orr_array_at(world, row);
        if (!row->follows_contacts || array->wanted == 0 || array->peak * row->element < LARGE_BYTES) continue;
        const float own = (float)array->wanted / (float)array->peak;
        rise = maxf(rise, minf(own * own, RISE_MAX));
    }
    return rise;
}

/// A tick is run again for each request, and a pile that is forming would make one for each of these arrays in turn.
/// So they grow together, and ahead. It does no harm if the allocator refuses.
static void grow_ahead_of_contacts(orr_world *world) {
    const float rise = expected_rise(world);
    FOR_ARRAY_ROWS(row) {
        const orr_array *array = orr_array_at(world, row);
        const uint32_t need = maxu(array->wanted, (uint32_t)((float)array->peak * rise));
        if (row->follows_contacts && rise > 0.0f && need < 1u << 28 && need + need / 32 > array->capacity)
            grow_array(world, row, with_margin(need));
    }
}

orr_status orr_world_grow(orr_world *world) {
    if (!world) return ORR_BAD_VALUE;
    if (world->views_held > 0) return ORR_VIEW_HELD;
    orr_memory *memory = &world->memory;
    const uint32_t slots_before = world->state.slot_count;
    if (memory->slots_wanted > 0 || world->state.links.raw.wanted > 0 || world->state.grabs.raw.wanted > 0)
        orr_compact(world);

    bool granted = grow_block(memory, &memory->geometry);
    for (uint32_t i = 0; granted && i < memory->spares.count; i++) granted = grow_block(memory, &memory->spares.at[i]);
    // Compaction that freed only a few slots would be needed again after as few additions.
    if (memory->slots_wanted > 0 && slots_before - world->state.slot_count <= slots_before / 16) {
        const uint32_t slots = minu(with_margin(memory->slots_wanted) + 3, ORR_SLOTS_MAX);
        granted = granted &&
                  (grow_columns(world, maxu(slots, memory->slots_wanted)) || world->state.slot_count < slots_before);
    }
    if (granted) grow_ahead_of_contacts(world);
    FOR_ARRAY_ROWS(row) {
        const uint32_t wanted = orr_array_at(world, row)->wanted;
        if (wanted > 0) granted = granted && grow_array(world, row, capacity_for(world, row, wanted));
    }
    orr_clear_requests(world);
    return granted ? ORR_OK : ORR_NO_MEMORY;
}

uint32_t orr_reserved_capacity(const orr_world *world, const orr_array *array) {
    const uint32_t contacts = world->memory.reserved.contacts;
    if (array == &world->state.links.raw) return world->memory.reserved.links;
    if (array == &world->state.contacts.raw || array == &world->step->contacts.raw ||
        array == &world->graph->unpartitioned.raw)
        return contacts;
    if (array == &world->pair_cache->pairs.raw) return 2 * contacts;
    if (array == &world->graph->packs.raw || array == &world->graph->pack_constants.raw)
        return contacts > 0 ? contacts / 8 + 16 : 0;
    return 0;
}

orr_status orr_world_reserve(orr_world *world, orr_capacity capacity) {
    if (!world) return ORR_BAD_VALUE;
    if (world->views_held > 0) return ORR_VIEW_HELD;
    if (capacity.bodies >= ORR_SLOTS_MAX) return orr_refuse(world, "bodies", "must be below 16,777,216");
    if (capacity.links > ORR_LINKS_MAX) return orr_refuse(world, "links", "must be at most 67,108,864");
    if (capacity.contacts > 1u << 26) return orr_refuse(world, "contacts", "must be at most 67,108,864");
    const orr_capacity before = world->memory.reserved;
    world->memory.reserved = capacity;
    bool granted = grow_columns(world, capacity.bodies + 1);
    FOR_ARRAY_ROWS(row) {
        granted = granted && grow_array(world, row, orr_reserved_capacity(world, orr_array_at(world, row)));
    }
    if (!granted) world->memory.reserved = before;
    return granted ? ORR_OK : ORR_NO_MEMORY;
}

void orr_release_all(orr_world *world) {
    orr_memory *memory = &world->memory;
    orr_release_spares(world);
    for (uint32_t slot = 0; slot < world->state.slot_count; slot++)
        orr_release_geometry(world, world->state.geometry[slot]);
    FOR_ARRAY_ROWS(row) {
        orr_release(memory, orr_array_at(world, row)->at, orr_array_at(world, row)->capacity * row->element);
    }
    orr_release(memory, memory->columns, lay_out_columns(world, NULL, memory->slots));
    orr_release(memory, memory->geometry.at, memory->geometry.bytes);
}
