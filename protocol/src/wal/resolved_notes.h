/// A note says what an edit took from the state of its world: the ids behind names, the ids that it gave out, and the
/// values that depend on where bodies stood. A log keeps notes so that a command means the same under other physics.
///
/// There is one note for each place in a command that resolved something, in the order in which the command ran.
#ifndef ORRERY_PROTOCOL_WAL_RESOLVED_NOTES_H
#define ORRERY_PROTOCOL_WAL_RESOLVED_NOTES_H

#include "simulation/edits/edits.h"
#include "json/json.h"

/// A note writer collects the notes of one transaction. A zeroed one is empty.
typedef struct proto_note_writer {
    proto_json notes; ///< The notes as JSON objects, of which the last is still open.
    sim_place place;  ///< The place of that last one.
    /// These are the highest ids that the latest command gave out, or zeros. They are noted once all its entries have
    /// been.
    uint64_t last_ids[ENTITY_KINDS];
    size_t last_command;
} proto_note_writer;

/// Takes the notes of an edit that has just been applied.
void proto_notes_take(proto_note_writer *self, const sim_world *world, const sim_edit *edit);

/// Writes the member `resolved`, if there are any notes.
void proto_notes_write(proto_json *out, proto_note_writer *self);

void proto_notes_clear(proto_note_writer *self);

/// A note reader goes through the notes of one record, in order.
typedef struct proto_note_reader {
    const cJSON *next;
} proto_note_reader;

/// Gives the note for a place, or NULL, and passes those that come before it.
const cJSON *proto_notes_find(proto_note_reader *self, sim_place place);

/// Gives an edit the values that its note has, if it has one, and marks them as resolved.
bool proto_notes_recall(proto_note_reader *self, const sim_edit *edit, sim_error *error);

#endif
