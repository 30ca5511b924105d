#ifdef __linux__
#define _DEFAULT_SOURCE
#include <sys/mman.h>
#endif
#include <string.h>

#include "world.h"

enum { LINE = 64 };

typedef struct array_row {
    size_t offset, element;
} array_row;

#define ROW(member)                                                                                                    \
    { offsetof(orr_world, member), sizeof *((orr_world *)NULL)->member.at }

static const array_row arrays[] = {
    ROW(links),           ROW(grabs),           ROW(live),
    ROW(dormant),         ROW(overlaps),        ROW(roster.attractors),
    ROW(roster.sensors),  ROW(roster.joined),   ROW(neighbours.pairs),
    ROW(rods.ends),       ROW(rods.path_links), ROW(rods.paths),
    ROW(rods.bundles),    ROW(rods.rows),       ROW(rods.factors),
    ROW(rods.knots),      ROW(rods.nets),       ROW(springs),
    ROW(joints),          ROW(skins),           ROW(skin_bodies),
    ROW(touch_points),    ROW(bouncy),          ROW(footings),
    ROW(contacts),        ROW(packs),           ROW(levered),
    ROW(suspects),        ROW(verdicts),        ROW(impacts.queue),
    ROW(impacts.actors),  ROW(impacts.hits),    ROW(impacts.bends),
    ROW(next_overlaps),   ROW(order),           ROW(events),
    ROW(journal.entries), ROW(makeups),         ROW(others),
};

enum { ARRAY_COUNT = sizeof arrays / sizeof *arrays };

static orr_array *array_at(orr_world *world, size_t row) {
    return (orr_array *)((char *)world + arrays[row].offset);
}

static const _Alignas(LINE) char nothing[LINE];

void orr_open_arrays(orr_world *world) {
    for (size_t row = 0; row < ARRAY_COUNT; row++) array_at(world, row)->at = (void *)nothing;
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
static void *take(orr_room *room, size_t size) {
    unsigned char *block = room->allocator.allocate(room->allocator.context, size + LINE);
    if (!block) return NULL;
    prefer_huge_pages(block, size);
    const size_t skip = LINE - (uintptr_t)block % LINE;
    block[skip - 1] = (unsigned char)skip;
    room->bytes += size + LINE;
    return block + skip;
}

static void give_back(orr_room *room, void *start, size_t size) {
    if (!start || start == nothing) return;
    unsigned char *block = start;
    room->allocator.release(room->allocator.context, block - block[-1], size + LINE);
    room->bytes -= size + LINE;
}

bool orr_want(orr_world *world, orr_array *array, uint64_t count) {
    array->wanted = count > UINT32_MAX ? UINT32_MAX : maxu(array->wanted, (uint32_t)count);
    world->room.wanting = true;
    return false;
}

bool orr_fits_slots(orr_world *world, uint32_t count) {
    if (count <= world->room.slots) return true;
    world->room.slots_wanted = count;
    world->room.wanting = true;
    return false;
}

bool orr_fits_outline(orr_world *world, const orr_body_def *def) {
    const size_t bytes = orr_outline_bytes(def);
    if (bytes <= world->room.outline_bytes) return true;
    world->room.outline_wanted = bytes;
    world->room.wanting = true;
    return false;
}

const orr_outline *orr_take_outline(orr_world *world, const orr_body_def *def) {
    if (orr_outline_bytes(def) == 0) return &orr_point_outline;
    const orr_outline *outline = orr_outline_build(world->room.outline, world->room.outline_bytes, def);
    world->room.outline = NULL;
    world->room.outline_bytes = 0;
    return outline;
}

void orr_release_outline(orr_world *world, const orr_outline *outline) {
    if (outline != &orr_point_outline) give_back(&world->room, (void *)outline, outline->bytes);
}

void orr_forget_wants(orr_world *world) {
    if (!world->room.wanting) return;
    for (size_t row = 0; row < ARRAY_COUNT; row++) array_at(world, row)->wanted = 0;
    world->room.slots_wanted = 0;
    world->room.outline_wanted = 0;
    world->room.wanting = false;
}

static bool resize_array(orr_world *world, orr_array *array, size_t element, uint32_t room) {
    if (room <= array->room) return true;
    void *at = room < 1u << 30 ? take(&world->room, room * element) : NULL;
    if (!at) return false;
    if (array->count > 0) memcpy(at, array->at, array->count * element);
    give_back(&world->room, array->at, array->room * element);
    array->at = at;
    array->room = room;
    return true;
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
    orr_tree tree = {.stale = true};
    tree.nodes = carve(block, &used, orr_tree_nodes_for((uint32_t)slots) * sizeof *tree.nodes, NULL, 0);
    tree.slot_at = carve(block, &used, slots * sizeof *tree.slot_at, NULL, 0);
    tree.place_of = carve(block, &used, slots * sizeof *tree.place_of, NULL, 0);
    tree.awake = carve(block, &used, slots / 8 + 8, NULL, 0);
    tree.seekers = carve(block, &used, slots / 8 + 8, NULL, 0);
    if (block) world->tree = tree;
    return used;
}

static bool resize_columns(orr_world *world, uint32_t slots) {
    orr_room *room = &world->room;
    if (slots <= room->slots) return true;
    char *block = slots <= ORR_SLOTS_MAX ? take(room, lay_out_columns(world, NULL, slots)) : NULL;
    if (!block) return false;
    lay_out_columns(world, block, slots);
    give_back(room, room->columns, lay_out_columns(world, NULL, room->slots));
    world->roster.stale = true;
    room->columns = block;
    room->slots = slots;
    return true;
}

static bool resize_outline(orr_room *room, size_t bytes) {
    if (bytes <= room->outline_bytes) return true;
    void *block = take(room, bytes);
    if (!block) return false;
    give_back(room, room->outline, room->outline_bytes);
    room->outline = block;
    room->outline_bytes = bytes;
    return true;
}

/// Enough over what is wanted that growing again and again costs a constant for each element.
static uint32_t with_headroom(uint32_t wanted) {
    return wanted > 1u << 30 ? wanted : wanted + wanted / (wanted < 16384 ? 8 : 16);
}

orr_status orr_world_grow(orr_world *world) {
    if (!world) return ORR_BAD_VALUE;
    if (world->views_held > 0) return ORR_VIEW_HELD;
    orr_room *room = &world->room;
    const uint32_t slots_before = world->slot_count;
    if (room->slots_wanted > 0 || world->links.raw.wanted > 0 || world->grabs.raw.wanted > 0) orr_compact(world);

    bool granted = resize_outline(room, room->outline_wanted);
    if (room->slots_wanted > 0 && world->slot_count == slots_before) {
        const uint32_t slots = minu(with_headroom(room->slots_wanted) + 3, ORR_SLOTS_MAX);
        granted = granted && resize_columns(world, maxu(slots, room->slots_wanted));
    }
    for (size_t row = 0; row < ARRAY_COUNT && granted; row++) {
        orr_array *array = array_at(world, row);
        if (array->wanted > 0) granted = resize_array(world, array, arrays[row].element, with_headroom(array->wanted));
    }
    orr_forget_wants(world);
    return granted ? ORR_OK : ORR_NO_MEMORY;
}

#define RESERVE(array, count) resize_array(world, &(array).raw, sizeof *(array).at, count)

orr_status orr_world_reserve(orr_world *world, orr_capacity capacity) {
    if (!world) return ORR_BAD_VALUE;
    if (world->views_held > 0) return ORR_VIEW_HELD;
    if (capacity.bodies >= ORR_SLOTS_MAX) return orr_refuse(world, "bodies", "must be below 16,777,216");
    if (capacity.links > 1u << 26) return orr_refuse(world, "links", "must be at most 67,108,864");
    if (capacity.contacts > 1u << 26) return orr_refuse(world, "contacts", "must be at most 67,108,864");
    const uint32_t contacts = capacity.contacts;
    const uint32_t packs = contacts > 0 ? contacts / 8 + 16 : 0;
    const bool granted = resize_columns(world, capacity.bodies + 1) && RESERVE(world->links, capacity.links) &&
                         RESERVE(world->live, contacts) && RESERVE(world->contacts, contacts) &&
                         RESERVE(world->neighbours.pairs, 2 * contacts) && RESERVE(world->packs, packs) &&
                         RESERVE(world->makeups, packs) && RESERVE(world->others, contacts);
    return granted ? ORR_OK : ORR_NO_MEMORY;
}

void orr_release_all(orr_world *world) {
    orr_room *room = &world->room;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) orr_release_outline(world, world->outline[slot]);
    for (size_t row = 0; row < ARRAY_COUNT; row++) {
        give_back(room, array_at(world, row)->at, array_at(world, row)->room * arrays[row].element);
    }
    give_back(room, room->columns, lay_out_columns(world, NULL, room->slots));
    give_back(room, room->outline, room->outline_bytes);
}
