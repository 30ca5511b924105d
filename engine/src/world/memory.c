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
    WORKING(touch_points),
    WORKING(packs),
    WORKING(makeups),
    WORKING(suspects),
    WORKING(verdicts),
    WORKING(others),
    WORKING(levered),
    WORKING(footings),
    WORKING(bouncy),
    WORKING(impacts.queue),
    WORKING(impacts.actors),
    WORKING(impacts.hits),
    WORKING(impacts.bends),
    WORKING(next_overlaps),
    WORKING(order),
    WORKING(events),
    WORKING(rods.ends),
    WORKING(journal.entries),
    LASTING(links),
    LASTING(grabs),
    LASTING(live),
    LASTING(dormant),
    LASTING(overlaps),
    LASTING(roster.attractors),
    LASTING(roster.sensors),
    LASTING(roster.joined),
    LASTING(neighbours.pairs),
    LASTING(rods.path_links),
    LASTING(rods.paths),
    LASTING(rods.bundles),
    LASTING(rods.rows),
    LASTING(rods.factors),
    LASTING(rods.knots),
    LASTING(rods.nets),
    LASTING(springs),
    LASTING(joints),
    LASTING(skins),
    LASTING(skin_bodies),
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

bool orr_want(orr_world *world, orr_array *array, uint64_t count, uint64_t ample) {
    const uint32_t most = ample > UINT32_MAX ? UINT32_MAX : (uint32_t)ample;
    if (count <= array->room) {
        array->peak = minu(most, array->room);
        return true;
    }
    array->wanted = maxu(array->wanted, most);
    world->room.wanting = true;
    return false;
}

bool orr_fits_slots(orr_world *world, uint32_t count) {
    world->room.slots_peak = maxu(world->room.slots_peak, count);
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
    FOR_ARRAY_ROWS(row) orr_array_at(world, row)->wanted = 0;
    world->room.slots_wanted = 0;
    world->room.outline_wanted = 0;
    world->room.wanting = false;
}

bool orr_resize_array(orr_world *world, const orr_array_row *row, uint32_t room) {
    orr_array *array = orr_array_at(world, row);
    void *at = room == 0 ? (void *)nothing : room < 1u << 30 ? take(&world->room, room * row->element) : NULL;
    if (!at) return false;
    if (array->count > 0) memcpy(at, array->at, array->count * row->element);
    give_back(&world->room, array->at, array->room * row->element);
    array->at = at;
    array->room = room;
    array->peak = minu(array->peak, room);
    return true;
}

static bool grow_array(orr_world *world, const orr_array_row *row, uint32_t room) {
    return room <= orr_array_at(world, row)->room || orr_resize_array(world, row, room);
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

bool orr_resize_columns(orr_world *world, uint32_t slots) {
    orr_room *room = &world->room;
    char *block = slots <= ORR_SLOTS_MAX ? take(room, lay_out_columns(world, NULL, slots)) : NULL;
    if (!block) return false;
    lay_out_columns(world, block, slots);
    give_back(room, room->columns, lay_out_columns(world, NULL, room->slots));
    world->roster.stale = true;
    room->columns = block;
    room->slots = slots;
    return true;
}

static bool grow_columns(orr_world *world, uint32_t slots) {
    return slots <= world->room.slots || orr_resize_columns(world, slots);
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
    // Compaction that freed only a few slots would be needed again after as few additions.
    if (room->slots_wanted > 0 && slots_before - world->slot_count <= slots_before / 16) {
        const uint32_t slots = minu(with_headroom(room->slots_wanted) + 3, ORR_SLOTS_MAX);
        granted = granted && (grow_columns(world, maxu(slots, room->slots_wanted)) || world->slot_count < slots_before);
    }
    FOR_ARRAY_ROWS(row) {
        const uint32_t wanted = orr_array_at(world, row)->wanted;
        if (wanted > 0) granted = granted && grow_array(world, row, with_headroom(wanted));
    }
    orr_forget_wants(world);
    return granted ? ORR_OK : ORR_NO_MEMORY;
}

uint32_t orr_reserved_room(const orr_world *world, const orr_array *array) {
    const uint32_t contacts = world->room.reserved.contacts;
    if (array == &world->links.raw) return world->room.reserved.links;
    if (array == &world->live.raw || array == &world->contacts.raw || array == &world->others.raw) return contacts;
    if (array == &world->neighbours.pairs.raw) return 2 * contacts;
    if (array == &world->packs.raw || array == &world->makeups.raw) return contacts > 0 ? contacts / 8 + 16 : 0;
    return 0;
}

orr_status orr_world_reserve(orr_world *world, orr_capacity capacity) {
    if (!world) return ORR_BAD_VALUE;
    if (world->views_held > 0) return ORR_VIEW_HELD;
    if (capacity.bodies >= ORR_SLOTS_MAX) return orr_refuse(world, "bodies", "must be below 16,777,216");
    if (capacity.links > 1u << 26) return orr_refuse(world, "links", "must be at most 67,108,864");
    if (capacity.contacts > 1u << 26) return orr_refuse(world, "contacts", "must be at most 67,108,864");
    const orr_capacity before = world->room.reserved;
    world->room.reserved = capacity;
    bool granted = grow_columns(world, capacity.bodies + 1);
    FOR_ARRAY_ROWS(row) granted = granted && grow_array(world, row, orr_reserved_room(world, orr_array_at(world, row)));
    if (!granted) world->room.reserved = before;
    return granted ? ORR_OK : ORR_NO_MEMORY;
}

void orr_release_all(orr_world *world) {
    orr_room *room = &world->room;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) orr_release_outline(world, world->outline[slot]);
    FOR_ARRAY_ROWS(row) give_back(room, orr_array_at(world, row)->at, orr_array_at(world, row)->room * row->element);
    give_back(room, room->columns, lay_out_columns(world, NULL, room->slots));
    give_back(room, room->outline, room->outline_bytes);
}
