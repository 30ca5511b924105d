/// What the calls that change bodies, links and grabs between ticks have in common.
#ifndef ORRERY_EDIT_EDIT_H
#define ORRERY_EDIT_EDIT_H

#include "world/attachments.h"
#include "world/input_checks.h"
#include "world/link.h"

// body.c and refresh.c

/// The slot of a body, or 0.
uint32_t orr_slot_of(const orr_world *world, orr_body_id id);

/// Works out all that follows from a body's state and the settings, and shows it to queries.
void orr_update_derived(orr_world *world, uint32_t slot);

/// Appends a slot that holds a point.
uint32_t orr_append_slot(orr_world *world, orr_body_id id);

/// Removes a body with its links and grabs. There must be room to journal each, and the caller tells of it.
void orr_drop_body(orr_world *world, uint32_t slot);

// link.c and grab.c.

void orr_drop_link(orr_world *world, orr_link *link);
void orr_drop_grabs(orr_world *world, uint32_t slot);

/// The index of the first record whose id is `id` or more. Each record is `size` bytes and starts with its id.
uint32_t orr_search_ids(const void *records, size_t size, uint32_t count, uint64_t id);

// journal.c. Outside a group these do nothing.

bool orr_journal_fits(orr_world *world, uint32_t entries);
void orr_journal_body(orr_world *world, uint32_t slot);
void orr_journal_link(orr_world *world, const orr_link *link);
void orr_journal_grab(orr_world *world, const orr_grab *grab);

/// Releases the outline of the body that was journalled last, once nothing can bring it back.
void orr_retire_geometry(orr_world *world, const orr_geometry *geometry);

// wake.c

/// Wakes the island of a sleeping body, with its timers at `still`.
void orr_wake_island(orr_world *world, uint32_t slot, float sleep_time);

/// Wakes the sleepers that a box meets.
void orr_wake_within(orr_world *world, orr_aabb aabb, float sleep_time);

/// Readies a body for a change: wakes it, or for one that is not dynamic whatever rests on or hangs from it, and
/// journals it.
void orr_prepare_body_edit(orr_world *world, uint32_t slot);

/// Wakes what a solid body that is not dynamic touches.
void orr_wake_around(orr_world *world, uint32_t slot);
void orr_wake_all(orr_world *world);

// query.c

/// Sorts the tree if queries could not use it, or would be slow.
void orr_rebuild_bvh_if_needed(orr_world *world);

#endif
