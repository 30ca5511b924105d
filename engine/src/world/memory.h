/// A world's memory. Code that lacks capacity records a request and backs out, and orr_world_grow then allocates it.
#ifndef ORRERY_WORLD_MEMORY_H
#define ORRERY_WORLD_MEMORY_H

#include <orrery/orrery.h>

#include "core/array.h"
#include "geometry/shape.h"

#define ORR_SLOTS_MAX (1u << 24)
#define ORR_LINKS_MAX (1u << 26)

enum { ORR_CACHE_LINE = 64 };

/// What storage/trim.c remembers between calls.
typedef struct orr_trim_state {
    uint64_t window_start; ///< The tick since which the peaks have been measured.
    uint32_t peak_size;    ///< The most bodies, links and grabs since the last early trim.
    uint32_t regrowths;    ///< How many recent early trims were followed by growth.
    size_t bytes_left;     ///< What the world held after the last early trim.
    bool stepped;          ///< Whether a tick has run since then.
} orr_trim_state;

/// One of the arrays of a world.
typedef struct orr_array_row {
    size_t offset, element;
    bool lasts;            ///< Whether its contents are read after the call that wrote them.
    bool follows_contacts; ///< Whether its need rises and falls with the number of contacts.
} orr_array_row;

/// A block for a geometry to be built in, so that the call that builds it need not allocate.
typedef struct orr_spare_block {
    void *at;
    size_t bytes, wanted;
} orr_spare_block;

enum { ORR_RECENT_GEOMETRIES = 64 };

/// The geometries that were built last, for other bodies to share. These are not counted as references.
typedef struct orr_recent_geometries {
    uint32_t hashes[ORR_RECENT_GEOMETRIES];
    const orr_geometry *at[ORR_RECENT_GEOMETRIES];
    uint32_t next;
} orr_recent_geometries;

typedef struct orr_memory {
    orr_allocator allocator;
    size_t bytes;              ///< All that the world holds.
    const orr_array_row *rows; ///< Every array of the world. The table is in storage/capacity.c.
    uint32_t row_count;
    bool has_requests; ///< Whether some request waits for orr_world_grow.
    void *columns;
    uint32_t slots, slots_wanted, slots_peak;
    orr_spare_block geometry;          ///< The block for the next body that is added or reshaped.
    ORR_ARRAY(orr_spare_block) spares; ///< The blocks for a restore, one for each geometry that it may build.
    orr_capacity reserved;             ///< What the latest orr_world_reserve asked for.
    orr_trim_state trim;
    orr_recent_geometries recent;
} orr_memory;

static inline orr_array *orr_array_at(orr_world *world, const orr_array_row *row) {
    return (orr_array *)((char *)world + row->offset);
}

#define FOR_ARRAY_ROWS(row)                                                                                            \
    for (const orr_array_row *row = world->memory.rows; row < world->memory.rows + world->memory.row_count; row++)

/// Allocates a block that starts on a cache line. @return NULL if the allocator refuses.
void *orr_allocate(orr_memory *memory, size_t size);
void orr_release(orr_memory *memory, void *start, size_t size);

/// Moves an array to a block of another capacity, which must hold its count.
/// @return False, with nothing changed, if the allocator refuses.
bool orr_resize_array(orr_world *world, const orr_array_row *row, uint32_t capacity);

/// Raises an array's peak to `count`, or as near to `ample` as its capacity allows. If the array cannot hold `count`,
/// this requests `ample` instead. @return Whether it can hold `count`.
bool orr_request_capacity(orr_memory *memory, orr_array *array, uint64_t count, uint64_t ample);

/// Tells whether an array can hold `total`, and requests that if not. Join several with `&` to request all at once.
#define ORR_FITS(memory, array, total)                                                                                 \
    (unsigned)((total) <= (array).raw.peak || orr_request_capacity(memory, &(array).raw, total, total))

/// Does the same for an array whose final length is unknown, and so requests twice as much.
#define ORR_FITS_SO_FAR(memory, array, total)                                                                          \
    ((total) <= (array).raw.peak || orr_request_capacity(memory, &(array).raw, total, 2 * (uint64_t)(total) + 2))

#define ORR_FITS_ANOTHER(memory, array) ORR_FITS_SO_FAR(memory, array, (array).count + 1)

bool orr_fits_slots(orr_world *world, uint32_t count);

/// Returns whether a block has just that size, and requests it if not. Any block will do for 0 bytes.
bool orr_block_fits(orr_memory *memory, orr_spare_block *block, size_t bytes);

/// Requests `bytes` for the spare block at `index`, unless it has them. A restore asks for each index in turn, of
/// `most`.
/// @return False if the list of blocks must grow first.
bool orr_request_spare(orr_world *world, uint32_t index, uint32_t most, size_t bytes);

/// Releases the spare blocks that no restore has used.
void orr_release_spares(orr_world *world);

/// Forgets the requests that orr_world_grow has not been called for.
void orr_clear_requests(orr_world *world);

#endif
