/// What a command took from the state of its world: the ids behind names, the ids that it gave out, and the values that
/// depend on where bodies stood. A log keeps these notes, so that the command means the same under other physics.
///
/// There is one note for each place in a command that resolved something. They are written, and read back, in the order
/// in which the command runs.
#ifndef ORRERY_PROTOCOL_WAL_LOG_NOTES_H
#define ORRERY_PROTOCOL_WAL_LOG_NOTES_H

#include "simulation/fields/fields.h"

#define NOWHERE SIZE_MAX

typedef struct note_place {
    size_t command; ///< The index in a batch, or NOWHERE.
    size_t entry;   ///< The index in a list of bodies or links, or NOWHERE.
} note_place;

typedef struct resolution {
    note_place place;      ///< Where the command has got to.
    const cJSON *recorded; ///< The notes from a log that have yet to be passed, or NULL.
    bool noting;           ///< Whether notes are being taken, for a log.
    proto_json notes;      ///< Their objects. The last is still open.
    note_place noted;      ///< The place of that last one.
} resolution;

resolution proto_notes_for_noting(bool wanted);

/// `notes` is a record's list, or NULL.
resolution proto_notes_from_log(const cJSON *notes);

void proto_notes_free(resolution *self);

/// Writes the member `resolved`, if there are any notes.
void proto_notes_write(proto_json *out, const resolution *self);

// In the rest, `self` may be NULL for a command that neither takes notes nor has any.

void proto_notes_enter_command(resolution *self, size_t index);
void proto_notes_enter_entry(resolution *self, size_t index);

void proto_notes_note_id(resolution *self, const char *key, uint64_t id);
void proto_notes_note(resolution *self, const sim_field *fields, const void *source);

/// @return Whether the log has this id for the present place.
bool proto_notes_recall_id(resolution *self, const char *key, uint64_t *id);

/// Lays the log's values for the present place over those of `target`, which has `size` bytes.
bool proto_notes_recall(field_reader *reader, const sim_field *fields, void *target, size_t size);

#endif
