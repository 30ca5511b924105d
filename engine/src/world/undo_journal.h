/// Records what edits change between orr_world_begin and its end, so that edit/undo.c can take them back. Outside such
/// a group these functions do nothing.
#ifndef ORRERY_WORLD_UNDO_JOURNAL_H
#define ORRERY_WORLD_UNDO_JOURNAL_H

#include "world/state.h"

/// A copy of one body, link, grab or contact from before it was changed.
typedef struct orr_undo {
    enum { UNDO_BODY, UNDO_LINK, UNDO_GRAB, UNDO_CONTACT, UNDO_SLEEPING_CONTACT } kind;
    uint32_t index;
    union {
        struct {
            orr_body_props props;
            const orr_geometry *geometry;
            uint32_t flags;
            orr_pos pos;
            orr_motion motion;
            orr_sleep_state sleep;
            orr_character character; ///< It is valid if `flags` has BODY_CHARACTER.
            bool geometry_replaced;
        };
        orr_link link;
        orr_grab grab;
        orr_contact contact;
    };
} orr_undo;

typedef struct orr_journal {
    bool open;
    // These are copied from the state when the group begins.
    orr_settings settings;
    orr_progress progress;
    orr_timing timing;
    orr_state_counts counts;
    uint32_t slot_count, link_count, grab_count;

    uint32_t woken_count;
    uint32_t *woken; ///< One slot from each island that the group has woken. It has the capacity of a column.
    ORR_ARRAY(orr_undo) entries;
} orr_journal;

/// Returns whether there is capacity for that many more entries, and requests it if not.
bool orr_journal_fits(orr_world *world, uint32_t entries);

/// Each of these records one entry, for which there must be capacity.
void orr_journal_body(orr_world *world, uint32_t slot);
void orr_journal_link(orr_world *world, const orr_link *link);
void orr_journal_grab(orr_world *world, const orr_grab *grab);
void orr_journal_contact(orr_world *world, bool sleeping, uint32_t index);

/// Releases the old geometry of the body that was recorded last, as soon as no undo can bring it back.
void orr_retire_geometry(orr_world *world, const orr_geometry *geometry);

#endif
