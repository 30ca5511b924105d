/// A world's memory. Code that lacks room notes what it wants and backs out; orr_world_grow then allocates it.
#ifndef ORRERY_ROOM_H
#define ORRERY_ROOM_H

#include <orrery/orrery.h>

#include "outline.h"

#define ORR_SLOTS_MAX (1u << 24)

typedef struct orr_array {
    void *at;
    uint32_t count, room, wanted;
} orr_array;

/// A growable array. Each one in a world must be listed in room.c.
#define ORR_ARRAY(type)                                                                                                \
    union {                                                                                                            \
        struct {                                                                                                       \
            type *at;                                                                                                  \
            uint32_t count, room;                                                                                      \
        };                                                                                                             \
        orr_array raw;                                                                                                 \
    }

typedef struct orr_room {
    orr_allocator allocator;
    size_t bytes;
    bool wanting;
    void *columns;
    uint32_t slots, slots_wanted;
    void *outline; ///< A block for the next outline to be built in.
    size_t outline_bytes, outline_wanted;
} orr_room;

/// Notes that an array should hold `count`. @return False.
bool orr_want(orr_world *world, orr_array *array, uint64_t count);

/// Whether an array can hold `total`; if not, that is asked for. Join several with `&` to ask for all at once.
#define ORR_FITS(world, array, total) (unsigned)((total) <= (array).room || orr_want(world, &(array).raw, total))

/// Whether an array whose final length is unknown can take one more; if not, twice the room is asked for.
#define ORR_FITS_ANOTHER(world, array)                                                                                 \
    ((array).count < (array).room || orr_want(world, &(array).raw, 2 * (uint64_t)(array).count + 4))

bool orr_fits_slots(orr_world *world, uint32_t count);
bool orr_fits_outline(orr_world *world, const orr_body_def *def);

/// Builds the outline of `def` in the block that orr_fits_outline saw.
const orr_outline *orr_take_outline(orr_world *world, const orr_body_def *def);
void orr_release_outline(orr_world *world, const orr_outline *outline);

/// Asks for all that a tick of a small world reads, at once. Its arrays are too short for the processor to foresee.
void orr_prefetch(const orr_world *world);

/// Points each array at an empty block, since C allows no arithmetic on NULL.
void orr_open_arrays(orr_world *world);

void orr_forget_wants(orr_world *world);
void orr_release_all(orr_world *world);

#endif
