/// The links and the grabs of each body, as lists from the newest to the oldest. An entry is one more than an index,
/// and 0 ends a list. Removed links and grabs stay in the lists until compaction, so undoing a removal needs no work
/// here. Those that were appended are entered when a list is next read.
#ifndef ORRERY_WORLD_ATTACHMENTS_H
#define ORRERY_WORLD_ATTACHMENTS_H

#include "world/world.h"

/// These return the newest link or grab on a body, or the next older one, that is not removed; or NULL.
orr_link *orr_newest_link(orr_world *world, uint32_t slot);
orr_link *orr_older_link(const orr_world *world, const orr_link *link, uint32_t slot);
orr_grab *orr_newest_grab(orr_world *world, uint32_t slot);
orr_grab *orr_older_grab(const orr_world *world, const orr_grab *grab);

#define FOR_LINKS_OF(link, slot)                                                                                       \
    for (orr_link *link = orr_newest_link(world, slot); link; link = orr_older_link(world, link, slot))
#define FOR_GRABS_OF(grab, slot)                                                                                       \
    for (orr_grab *grab = orr_newest_grab(world, slot); grab; grab = orr_older_grab(world, grab))

/// These take all but the first `kept` out of the lists, before they are dropped or moved.
void orr_detach_links(orr_world *world, uint32_t kept);
void orr_detach_grabs(orr_world *world, uint32_t kept);

/// These emit an event for each link or grab on a body, in order of id. @return False if there is no capacity.
bool orr_emit_links_removed(orr_world *world, uint32_t slot);
bool orr_emit_grabs_removed(orr_world *world, uint32_t slot);

/// Returns whether a link is a gear on another.
static inline bool orr_is_gear_on(const orr_link *gear, const orr_link *link) {
    return gear->def.kind == ORR_GEAR && (gear->def.link_a == link->id || gear->def.link_b == link->id);
}

/// Emits an event for each gear on a link, unless one of the events from `first` on is already about it.
/// @return False if there is no capacity.
bool orr_emit_gears_removed(orr_world *world, const orr_link *link, uint32_t first);

#endif
