/// Islands, sleeping and waking. An island is a set of bodies that touch, nearly touch or are linked. It sleeps and
/// wakes as one. Islands are found anew when some body is ready to sleep, and are kept only while they sleep.
#ifndef ORRERY_ISLANDS_ISLANDS_H
#define ORRERY_ISLANDS_ISLANDS_H

#include "broad_phase/broad_phase.h"
#include "joints/joints.h"

// ---- The awake set

/// Brings the awake set and the link cache up to date, if bodies or links have changed. It wakes the sleepers that a
/// moving attractor or a link pulls on.
orr_pass_result orr_update_awake_set(orr_world *world, orr_step *step, orr_pair_cache *pair_cache,
                                     orr_link_cache *link_cache);

/// Makes the next orr_update_awake_set start from nothing.
void orr_reset_awake_set(orr_world *world);

/// Does the same for the slots from `first` on, after compaction has given them to other bodies.
void orr_reset_awake_set_from(orr_world *world, uint32_t first);

/// Zeroes the stored impulses of the bodies that have BODY_EDITED, and clears that flag.
void orr_clear_edited_impulses(orr_world *world);

/// Moves contacts between the world's two lists, as their bodies have fallen asleep or woken.
/// @return False, having requested capacity, if there is none.
bool orr_move_sleeping_contacts(orr_world *world, orr_step *step);

// ---- Falling asleep

/// Advances each awake body's sleep timers. It must run before orr_commit_motion.
void orr_update_sleep_timers(orr_world *world, const orr_step *step);

void orr_sleep_islands(orr_world *world, const orr_step *step, const orr_constraint_graph *graph);

// ---- Waking. The woken bodies' timers start at `sleep_time`.

/// Wakes the island of a body, if it sleeps.
void orr_wake_island(orr_world *world, uint32_t slot, float sleep_time);

/// Wakes the sleepers whose AABBs overlap `aabb`. The BVH must not be stale.
void orr_wake_within(orr_world *world, orr_aabb aabb, float sleep_time);

/// Wakes the sleepers that are in any of these contacts.
void orr_wake_contacts(orr_world *world, const orr_contacts *contacts);

/// Wakes the sleepers near a body, if it is solid and not dynamic.
void orr_wake_around(orr_world *world, uint32_t slot);
void orr_wake_all(orr_world *world);

/// Wakes a body that is about to be changed, or, if it is not dynamic, whatever rests on it or hangs from it. It then
/// records the body in the journal.
void orr_prepare_body_edit(orr_world *world, uint32_t slot);

#endif
