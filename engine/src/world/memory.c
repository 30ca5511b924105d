#ifdef __linux__
#define _DEFAULT_SOURCE
#include <sys/mman.h>
#endif
#include <string.h>

#include "world/world.h"

enum { LINE = 64 };

#define ROW(member, lasts)                                                                                             \
    { offsetof(orr_world, member), sizeof *((orr_world *)NULL)->member.at, lasts }
#define WORKING(member) ROW(member, false)
#define LASTING(member) ROW(member, true)

const orr_array_row orr_array_rows[] = {
    WORKING(contacts),
    WORKING(contact_points),
    WORKING(packs),
    WORKING(pack_constants),
    WORKING(ccd_candidates),
    WORKING(circle_tests),
    WORKING(unpartitioned),
    WORKING(circle_shape_contacts),
    WORKING(static_contacts),
    WORKING(restitution_contacts),
    WORKING(ccd.queue),
    WORKING(ccd.fast_bodies),
    WORKING(ccd.hits),
    WORKING(ccd.waypoints),
    WORKING(next_overlaps),
    WORKING(sort_keys),
    WORKING(events),
    WORKING(rods.ends),
    WORKING(journal.entries),
    LASTING(links),
    LASTING(grabs),
    LASTING(cached_contacts),
    LASTING(sleeping_contacts),
    LASTING(overlaps),
    LASTING(awake_set.attractors),
    LASTING(awake_set.sensors),
    LASTING(awake_set.excluded_pairs),
    LASTING(pair_cache.pairs),
    LASTING(rods.chain_links),
    LASTING(rods.chains),
    LASTING(rods.chain_packs),
    LASTING(rods.rows),
    LASTING(rods.factors),
    LASTING(rods.nodes),
    LASTING(rods.components),
    LASTING(springs),
    LASTING(joints),
    LASTING(area_constraints),
    LASTING(ring_bodies),
};

const size_t orr_array_row_count = sizeof orr_array_rows / sizeof *orr_array_rows;

static const _Alignas(LINE) char nothing[LINE];

void orr_open_arrays(orr_world *world) {
    FOR_ARRAY_ROWS(row) orr_array_at(world, row)->at = (void *)nothing;
}

/// A large world streams through tens of megabytes in each pass, and small pages would cost it a lookup every 4 KiB.
static void prefer_huge_pages(unsigned char *block, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t huge = (size_t)2 << 20;
    const size_t skip = huge - (uintptr_t)block % huge;
    if (size >= skip + huge) (void)madvise(block + skip, (size - skip) / huge * huge, MADV_HUGEPAGE);
#else
    (void)block;
    (void)size;
#endif
}

/// A block that starts on a cache line. The byte before it tells how far back the allocator's own block starts.
static void *allocate(orr_memory *memory, size_t size) {
    unsigned char *block = memory->allocator.allocate(memory->allocator.context, size + LINE);
    if (!block) return NULL;
    prefer_huge_pages(block, size);
    const size_t skip = LINE - (uintptr_t)block % LINE;
    block[skip - 1] = (unsigned char)skip;
    memory->bytes += size + LINE;
    return block + skip;
}

static void release(orr_memory *memory, void *start, size_t size) {
    if (!start || start == nothing) return;
    unsigned char *block = start;
    memory->allocator.release(memory->allocator.context, block - block[-1], size + LINE);
    memory->bytes -= size + LINE;
}

bool orr_request_capacity(orr_world *world, orr_array *array, uint64_t count, uint64_t ample) {
    const uint32_t most = ample > UINT32_MAX ? UINT32_MAX : (uint32_t)ample;
    if (count <= array->capacity) {
        array->peak = minu(most, array->capacity);
        return true;
    }
    array->wanted = maxu(array->wanted, most);
    world->memory.has_requests = true;
    return false;
}

bool orr_fits_slots(orr_world *world, uint32_t count) {
    world->memory.slots_peak = maxu(world->memory.slots_peak, count);
    if (count <= world->memory.slots) return true;
    world->memory.slots_wanted = count;
    world->memory.has_requests = true;
    return false;
}

bool orr_fits_geometry(orr_world *world, const orr_body_def *def) {
    const size_t bytes = orr_geometry_bytes(def);
    if (bytes <= world->memory.geometry_bytes) return true;
    world->memory.geometry_wanted = bytes;
    world->memory.has_requests = true;
    return false;
}

const orr_geometry *orr_new_geometry(orr_world *world, const orr_body_def *def) {
    if (orr_geometry_bytes(def) == 0) return &orr_point_geometry;
    const orr_geometry *geometry = orr_build_geometry(world->memory.geometry, world->memory.geometry_bytes, def);
    world->memory.geometry = NULL;
    world->memory.geometry_bytes = 0;
    return geometry;
}

void orr_release_geometry(orr_world *world, const orr_geometry *geometry) {
    if (geometry != &orr_point_geometry) release(&world->memory, (void *)geometry, geometry->bytes);
}

void orr_clear_requests(orr_world *world) {
    if (!world->memory.has_requests) return;
    FOR_ARRAY_ROWS(row) orr_array_at(world, row)->wanted = 0;
    world->memory.slots_wanted = 0;
    world->memory.geometry_wanted = 0;
    world->memory.has_requests = false;
}

bool orr_resize_array(orr_world *world, const orr_array_row *row, uint32_t capacity) {
    orr_array *array = orr_array_at(world, row);
    void *at = capacity == 0         ? (void *)nothing
               : capacity < 1u << 30 ? allocate(&world->memory, capacity * row->element)
                                     : NULL;
    if (!at) return false;
    if (array->count > 0) memcpy(at, array->at, array->count * row->element);
    release(&world->memory, array->at, array->capacity * row->element);
    array->at = at;
    array->capacity = capacity;
    array->peak = minu(array->peak, capacity);
    return true;
}

static bool grow_array(orr_world *world, const orr_array_row *row, uint32_t capacity) {
    return capacity <= orr_array_at(world, row)->capacity || orr_resize_array(world, row, capacity);
}

/// Gives out the next `size` bytes of a block, with a copy of `kept` bytes at their start. With no block, only counts.
static void *carve(char *block, size_t *used, size_t size, const void *old, size_t kept) {
    char *start = block ? block + *used : NULL;
    *used += (size + LINE - 1) / LINE * LINE;
    if (start && kept > 0) memcpy(start, old, kept);
    return start;
}

/// Lays the arrays by slot out in one block, or with no block only measures it.
static size_t lay_out_columns(orr_world *world, char *block, size_t slots) {
    size_t used = 0;
    void *start;
#define MOVE_COLUMN(type, name)                                                                                        \
    start = carve(block, &used, slots * sizeof(type), world->name, world->slot_count * sizeof(type));                  \
    if (start) world->name = start;
    ORR_BODY_COLUMNS(MOVE_COLUMN)
#undef MOVE_COLUMN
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
    orr_memory *memory = &world->memory;
    char *block = slots <= ORR_SLOTS_MAX ? allocate(memory, lay_out_columns(world, NULL, slots)) : NULL;
    if (!block) return false;
    lay_out_columns(world, block, slots);
    release(memory, memory->columns, lay_out_columns(world, NULL, memory->slots));
    world->awake_set.stale = true;
    memory->columns = block;
    memory->slots = slots;
    return true;
}

static bool grow_columns(orr_world *world, uint32_t slots) {
    return slots <= world->memory.slots || orr_resize_columns(world, slots);
}

static bool resize_geometry(orr_memory *memory, size_t bytes) {
    if (bytes <= memory->geometry_bytes) return true;
    void *block = allocate(memory, bytes);
    if (!block) return false;
    release(memory, memory->geometry, memory->geometry_bytes);
    memory->geometry = block;
    memory->geometry_bytes = bytes;
    return true;
}

/// Enough over what is wanted that growing again and again costs a constant for each element.
static uint32_t with_margin(uint32_t wanted) {
    return wanted > 1u << 30 ? wanted : wanted + wanted / (wanted < 16384 ? 8 : 16);
}

orr_status orr_world_grow(orr_world *world) {
    if (!world) return ORR_BAD_VALUE;
    if (world->views_held > 0) return ORR_VIEW_HELD;
    orr_memory *memory = &world->memory;
    const uint32_t slots_before = world->slot_count;
    if (memory->slots_wanted > 0 || world->links.raw.wanted > 0 || world->grabs.raw.wanted > 0) orr_compact(world);

    bool granted = resize_geometry(memory, memory->geometry_wanted);
    // Compaction that freed only a few slots would be needed again after as few additions.
    if (memory->slots_wanted > 0 && slots_before - world->slot_count <= slots_before / 16) {
        const uint32_t slots = minu(with_margin(memory->slots_wanted) + 3, ORR_SLOTS_MAX);
        granted =
            granted && (grow_columns(world, maxu(slots, memory->slots_wanted)) || world->slot_count < slots_before);
    }
    FOR_ARRAY_ROWS(row) {
        const uint32_t wanted = orr_array_at(world, row)->wanted;
        if (wanted > 0) granted = granted && grow_array(world, row, with_margin(wanted));
    }
    orr_clear_requests(world);
    return granted ? ORR_OK : ORR_NO_MEMORY;
}

uint32_t orr_reserved_capacity(const orr_world *world, const orr_array *array) {
    const uint32_t contacts = world->memory.reserved.contacts;
    if (array == &world->links.raw) return world->memory.reserved.links;
    if (array == &world->cached_contacts.raw || array == &world->contacts.raw || array == &world->unpartitioned.raw)
        return contacts;
    if (array == &world->pair_cache.pairs.raw) return 2 * contacts;
    if (array == &world->packs.raw || array == &world->pack_constants.raw) return contacts > 0 ? contacts / 8 + 16 : 0;
    return 0;
}

orr_status orr_world_reserve(orr_world *world, orr_capacity capacity) {
    if (!world) return ORR_BAD_VALUE;
    if (world->views_held > 0) return ORR_VIEW_HELD;
    if (capacity.bodies >= ORR_SLOTS_MAX) return orr_refuse(world, "bodies", "must be below 16,777,216");
    if (capacity.links > 1u << 26) return orr_refuse(world, "links", "must be at most 67,108,864");
    if (capacity.contacts > 1u << 26) return orr_refuse(world, "contacts", "must be at most 67,108,864");
    const orr_capacity before = world->memory.reserved;
    world->memory.reserved = capacity;
    bool granted = grow_columns(world, capacity.bodies + 1);
    FOR_ARRAY_ROWS(row)
    granted = granted && grow_array(world, row, orr_reserved_capacity(world, orr_array_at(world, row)));
    if (!granted) world->memory.reserved = before;
    return granted ? ORR_OK : ORR_NO_MEMORY;
}

void orr_release_all(orr_world *world) {
    orr_memory *memory = &world->memory;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) orr_release_geometry(world, world->geometry[slot]);
    FOR_ARRAY_ROWS(row)
    release(memory, orr_array_at(world, row)->at, orr_array_at(world, row)->capacity * row->element);
    release(memory, memory->columns, lay_out_columns(world, NULL, memory->slots));
    release(memory, memory->geometry, memory->geometry_bytes);
}
