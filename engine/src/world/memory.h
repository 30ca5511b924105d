/// A world's memory. Code that lacks room notes what it wants and backs out; orr_world_grow then allocates it.
#ifndef ORRERY_WORLD_MEMORY_H
#define ORRERY_WORLD_MEMORY_H

#include <orrery/orrery.h>

#include "geometry/shape.h"

#define ORR_SLOTS_MAX (1u << 24)

typedef struct orr_array {
    void *at;
    uint32_t count, capacity, wanted;
    uint32_t peak; ///< The most that it was asked to hold since trim.c last looked. It is never above `room`.
} orr_array;

/// A growable array. Each one in a world must be listed in room.c.
#define ORR_ARRAY(type)                                                                                                \
    union {                                                                                                            \
        struct {                                                                                                       \
            type *at;                                                                                                  \
            uint32_t count, capacity;                                                                                  \
        };                                                                                                             \
        orr_array raw;                                                                                                 \
    }

/// What trim.c remembers between calls.
typedef struct orr_trim_state {
    uint64_t window_start; ///< The tick since which the peaks have been measured.
    uint32_t peak_size;    ///< The most bodies, links and grabs since the last early trim.
    uint32_t regrowths;    ///< How many recent early trims were followed by growth.
    size_t bytes_left;     ///< What the world held after the last early trim.
    bool stepped;          ///< Whether a tick has run since then.
} orr_trim_state;

typedef struct orr_memory {
    orr_allocator allocator;
    size_t bytes;
    bool has_requests;
    void *columns;
    uint32_t slots, slots_wanted, slots_peak;
    void *geometry; ///< A block for the next outline to be built in.
    size_t geometry_bytes, geometry_wanted;
    orr_capacity reserved; ///< What the latest orr_world_reserve asked for.
    orr_trim_state trim;
} orr_memory;

/// One of the arrays of a world.
typedef struct orr_array_row {
    size_t offset, element;
    bool lasts; ///< Whether its contents are read after the call that wrote them.
} orr_array_row;

extern const orr_array_row orr_array_rows[];
extern const size_t orr_array_row_count;

static inline orr_array *orr_array_at(orr_world *world, const orr_array_row *row) {
    return (orr_array *)((char *)world + row->offset);
}

#define FOR_ARRAY_ROWS(row)                                                                                            \
    for (const orr_array_row *row = orr_array_rows; row < orr_array_rows + orr_array_row_count; row++)

/// These move an array, or the arrays by slot, to a block of another size, which must hold what is in use.
/// @return False, with nothing changed, if the allocator refuses.
bool orr_resize_array(orr_world *world, const orr_array_row *row, uint32_t capacity);
bool orr_resize_columns(orr_world *world, uint32_t slots);

/// The room that orr_world_reserve has promised to an array.
uint32_t orr_reserved_capacity(const orr_world *world, const orr_array *array);

/// Raises an array's peak to `count`, or as near to `ample` as its room allows. If it cannot hold `count`, this asks
/// for `ample` instead. @return Whether it can.
bool orr_request_capacity(orr_world *world, orr_array *array, uint64_t count, uint64_t ample);

/// Whether an array can hold `total`; if not, that is asked for. Join several with `&` to ask for all at once.
#define ORR_FITS(world, array, total)                                                                                  \
    (unsigned)((total) <= (array).raw.peak || orr_request_capacity(world, &(array).raw, total, total))

/// Whether an array whose final length is unknown can hold `total`; if not, twice that is asked for.
#define ORR_FITS_SO_FAR(world, array, total)                                                                           \
    ((total) <= (array).raw.peak || orr_request_capacity(world, &(array).raw, total, 2 * (uint64_t)(total) + 2))

#define ORR_FITS_ANOTHER(world, array) ORR_FITS_SO_FAR(world, array, (array).count + 1)

bool orr_fits_slots(orr_world *world, uint32_t count);
bool orr_fits_geometry(orr_world *world, const orr_body_def *def);

/// Builds the outline of `def` in the block that orr_fits_outline saw.
const orr_geometry *orr_new_geometry(orr_world *world, const orr_body_def *def);
void orr_release_geometry(orr_world *world, const orr_geometry *geometry);

/// Asks for all that a tick of a small world reads, at once. Its arrays are too short for the processor to foresee.
void orr_prefetch(const orr_world *world);

/// Points each array at an empty block, since C allows no arithmetic on NULL.
void orr_open_arrays(orr_world *world);

void orr_clear_requests(orr_world *world);
void orr_release_all(orr_world *world);

#endif
