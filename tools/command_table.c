// Prints the command table as JSON, for generate.js to make the reference, the schema and the types from.
#include "commands/commands.h"
#include "simulation/fields/entities.h"

#include <stdio.h>
#include <stdlib.h>

static void write_fields(json_out *out, const char *key, const field *fields);

static void write_text_if_any(json_out *out, const char *key, const char *text) {
    if (text) json_text(out, key, text);
}

static void write_field(json_out *out, const field *self) {
    json_begin_object(out, NULL);
    json_begin_list(out, "help"); // One entry: what the command `help` says of it.
    fields_explain(out, (const field[]){*self, {0}});
    json_end_list(out);
    json_double(out, "min", self->min);
    json_double(out, "max", self->max);
    json_bool(out, "orFalse", self->flags & FIELD_OPTIONAL);
    json_bool(out, "orZero", self->flags & FIELD_OR_ZERO);
    json_bool(out, "orTrue", self->flags & FIELD_OR_TRUE);
    json_bool(out, "unwritten", self->flags & FIELD_UNWRITTEN);
    json_bool(out, "forSomeVariants", self->only != 0);
    if (self->fields) write_fields(out, "fields", self->fields);
    json_end_object(out);
}

static void write_each_field(json_out *out, const field *fields) {
    for (const field *each = fields; each && each->type != FIELD_END; each++) {
        if (each->type == FIELD_GROUP) {
            write_each_field(out, each->fields);
        } else if (each->type != FIELD_REFUSED) {
            write_field(out, each);
        }
    }
}

static void write_fields(json_out *out, const char *key, const field *fields) {
    json_begin_list(out, key);
    write_each_field(out, fields);
    json_end_list(out);
}

static void write_command(json_out *out, const command *row) {
    field room[4];
    json_begin_object(out, NULL);
    json_text(out, "name", row->name);
    json_text(out, "summary", row->summary);
    json_text(out, "example", row->example);
    write_text_if_any(out, "reply", row->reply);
    write_text_if_any(out, "replyType", row->reply_type);
    json_bool(out, "needsWorld", row->flags & NEEDS_WORLD);
    json_bool(out, "inBatch", row->flags & IN_BATCH);
    json_bool(out, "byAxis", row->flags & BY_AXIS);
    write_fields(out, "fields", command_fields(row, room));
    json_end_object(out);
}

int main(void) {
    json_out out = {0};
    json_begin_object(&out, NULL);
    json_begin_list(&out, "commands");
    for (size_t i = 0; command_at(i); i++) write_command(&out, command_at(i));
    json_end_list(&out);
    write_fields(&out, "body", body_entry_fields);
    write_fields(&out, "link", link_entry_fields);
    write_fields(&out, "settings", creation_fields);
    json_end_object(&out);

    const bool written = !out.failed && fwrite(out.bytes, out.size, 1, stdout) == 1;
    free(out.bytes);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
