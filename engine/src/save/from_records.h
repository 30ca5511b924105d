/// Fills a new world from records, in the order of these functions, for the reader of each version of the state. The
/// records may come from anywhere, so every value is checked. After a failure the world is fit only to be destroyed.
#ifndef ORRERY_SAVE_FROM_RECORDS_H
#define ORRERY_SAVE_FROM_RECORDS_H

#include "save/records.h"
#include "save/stream.h"
#include "world/world.h"

#define REQUIRE(condition)                                                                                             \
    do {                                                                                                               \
        if (!(condition)) return ORR_BAD_STATE;                                                                        \
    } while (0)

/// How many records of each kind are to follow. They decide what is allocated, so the reader must have seen that its
/// bytes can hold them.
typedef struct orr_record_counts {
    uint32_t bodies, links, grabs, contacts, overlaps;
} orr_record_counts;

orr_status orr_take_world(orr_world *world, const world_record *record, orr_record_counts counts);

/// Reads a properties_record and its points into `def`, which serves until the next call.
orr_status orr_take_properties(orr_world *world, orr_stream *stream, material_record unset, orr_body_def *def);
orr_status orr_take_body(orr_world *world, orr_body_def *def, const body_record *record, const sleep_record *sleep);

/// Follows the last body.
orr_status orr_check_islands(orr_world *world);

/// `loads` are zeros if they are of another solver.
orr_status orr_take_link(orr_world *world, const link_record *record, const loads_record *loads);
orr_status orr_take_grab(orr_world *world, const grab_record *record);
orr_status orr_take_overlap(orr_world *world, const overlap_record *record);

/// `memory` is NULL if it is of another solver. orr_find_features must then follow the last.
orr_status orr_take_touch(orr_world *world, touch_record touch, const contact_record *impulses);

/// Replaces each touch that was taken with no memory by the contacts that this solver has for the pair.
orr_status orr_find_features(orr_world *world);

#endif
