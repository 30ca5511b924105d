// Gives memory back. Each array notes the peak of its need over a window of ticks, and when the window ends, one that
// is far larger than its peak is cut down. A world that has lost most of its bodies, or has come to rest, may never see
// another tick, so it is trimmed early, to what is usual for its size. Early trims stop for a while if growth keeps
// undoing them.
#include "storage/storage.h"

enum {
    WINDOW_TICKS = 256,
    REGROWTHS_MAX = 4,  ///< Early trims stop after this many were undone by growth. Each window forgives one.
    USUAL_BYTES = 256,  ///< No array of an ordinary world needs more for each body, link and grab.
    SPARE_BYTES = 4096, ///< An array may hold this many bytes more than twice its need.
    SPARE_SLOTS = 64,   ///< The columns may hold this many slots more than twice their need.
    PADDING = 8,        ///< The list of pairs is padded past its count.
};

static uint32_t size_of(const orr_world *world) {
    return world->state.counts.bodies + world->state.counts.links + world->state.counts.grabs;
}

static void trim_array(orr_world *world, const orr_array_row *row, uint32_t peak) {
    orr_array *array = orr_array_at(world, row);
    const uint32_t need = maxu(peak, array->count);
    const uint32_t capacity = maxu(need > 0 ? need + need / 4 + PADDING : 0, orr_reserved_capacity(world, array));
    const bool oversized = array->capacity > 2 * (uint64_t)need + SPARE_BYTES / row->element;
    if (oversized && capacity < array->capacity) orr_resize_array(world, row, capacity);
}

static void trim_columns(orr_world *world, uint32_t peak) {
    const uint32_t need = maxu(peak, world->state.slot_count);
    const uint32_t slots = maxu(need + need / 4 + PADDING, world->memory.reserved.bodies + 1);
    if (world->memory.slots > 2 * need + SPARE_SLOTS && slots < world->memory.slots) orr_resize_columns(world, slots);
}

/// Drops all that no later call will read.
static void drop_leftovers(orr_world *world) {
    orr_release_spares(world);
    orr_compact(world);
    if (world->awake_set.links_stale) { // The next tick lists these anew.
        orr_recall_links(world);
        world->link_cache->next_force.count = world->link_cache->springs.count = world->awake_set.excluded_pairs.count =
            0;
    }
    FOR_ARRAY_ROWS(row) {
        if (!row->lasts) orr_array_at(world, row)->count = 0;
    }
}

static void end_window(orr_world *world) {
    orr_memory *memory = &world->memory;
    drop_leftovers(world);
    FOR_ARRAY_ROWS(row) {
        trim_array(world, row, orr_array_at(world, row)->peak);
        orr_array_at(world, row)->peak = 0;
    }
    trim_columns(world, memory->slots_peak);
    memory->slots_peak = world->state.slot_count;

    const uint64_t windows = (world->state.progress.tick - memory->trim.window_start) / WINDOW_TICKS;
    memory->trim.regrowths -= windows < memory->trim.regrowths ? (uint32_t)windows : memory->trim.regrowths;
    memory->trim.window_start = world->state.progress.tick;
}

static void trim_early(orr_world *world) {
    orr_memory *memory = &world->memory;
    const size_t bytes_before = memory->bytes;
    const bool has_regrown = bytes_before > memory->trim.bytes_left + memory->trim.bytes_left / 4;
    drop_leftovers(world);
    if (orr_is_at_rest(world)) { // The pairs would be listed anew before their next use.
        world->pair_cache->pairs.count = 0;
        world->pair_cache->stale = true;
    }
    FOR_ARRAY_ROWS(row) {
        const uint64_t usual = (uint64_t)size_of(world) * USUAL_BYTES / row->element;
        const uint32_t peak = orr_array_at(world, row)->peak;
        trim_array(world, row, usual < peak ? (uint32_t)usual : peak);
    }
    trim_columns(world, 0);
    memory->trim.peak_size = size_of(world);
    memory->trim.stepped = false;
    if (memory->bytes == bytes_before) return;
    memory->trim.regrowths += has_regrown;
    memory->trim.bytes_left = memory->bytes;
}

orr_status orr_world_trim(orr_world *world) {
    if (!world) return ORR_BAD_VALUE;
    if (world->views_held > 0) return ORR_VIEW_HELD;
    if (world->journal.open) return ORR_CONFLICT;
    if (world->memory.has_requests) return ORR_OK;
    orr_trim_state *trim = &world->memory.trim;
    if (world->state.progress.tick - trim->window_start >= WINDOW_TICKS) end_window(world);
    trim->peak_size = maxu(trim->peak_size, size_of(world));
    const bool may_be_last = size_of(world) < trim->peak_size / 4 || (trim->stepped && orr_is_at_rest(world));
    if (may_be_last && trim->regrowths < REGROWTHS_MAX) trim_early(world);
    return ORR_OK;
}
