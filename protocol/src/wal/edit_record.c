#include "wal/edit_record.h"

#include "schema/schema.h"
#include "wal/log_record.h"

#include <stdlib.h>

void proto_edit_record_take(proto_edit_record *self, const sim_world *world, const sim_edit *edit) {
    if (world->transaction.origin.source) {
        proto_notes_take(&self->notes, world, edit);
        return;
    }
    proto_json_begin_object(&self->host_edits, NULL);
    proto_json_text(&self->host_edits, "cmd", edit->type->name);
    sim_fields_visit_marked(edit->type->fields, edit->values, MARK_GIVEN, proto_field_write, &self->host_edits);
    proto_json_end_object(&self->host_edits);
}

// The host's own edits have no text, so they are written as the batch that would make them.
void proto_edit_record_write(proto_json *out, proto_edit_record *self, const sim_origin *origin) {
    proto_json_actor(out, origin->actor, origin->player_name);
    if (origin->source) {
        proto_record_write_command(out, "command", origin->source);
        proto_notes_write(out, &self->notes);
        return;
    }
    proto_json_begin_object(out, "command");
    proto_json_text(out, "cmd", "batch");
    proto_json_begin_list(out, "commands");
    out->failed |= self->host_edits.failed;
    proto_json_append(out, self->host_edits.bytes, self->host_edits.size);
    proto_json_end_list(out);
    proto_json_end_object(out);
}

void proto_edit_record_clear(proto_edit_record *self) {
    proto_notes_clear(&self->notes);
    free(self->host_edits.bytes);
    self->host_edits = (proto_json){0};
}
