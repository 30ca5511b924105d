/// An edit record collects what it takes to make a transaction again. The log and the input stream both write one.
#ifndef ORRERY_PROTOCOL_WAL_EDIT_RECORD_H
#define ORRERY_PROTOCOL_WAL_EDIT_RECORD_H

#include "wal/resolved_notes.h"

/// A zeroed record is empty.
typedef struct proto_edit_record {
    proto_note_writer notes;
    proto_json host_edits; ///< The edits as commands, if no client sent them.
} proto_edit_record;

/// Takes an edit that has just been applied.
void proto_edit_record_take(proto_edit_record *self, const sim_world *world, const sim_edit *edit);

/// Writes the actor's members, `command` and `resolved`.
void proto_edit_record_write(proto_json *out, proto_edit_record *self, const sim_origin *origin);

void proto_edit_record_clear(proto_edit_record *self);

#endif
