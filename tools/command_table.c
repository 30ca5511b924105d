// Prints the command table as JSON, for generate.js to make the reference, the schema and the types from.
#include "commands/commands.h"
#include "simulation/fields/shapes.h"

#include <stdio.h>
#include <stdlib.h>

static void write_fields(proto_json *out, const char *key, const sim_field *fields);

static void write_text_if_any(proto_json *out, const char *key, const char *text) {
    if (text) proto_json_text(out, key, text);
}

static void write_field(proto_json *out, const sim_field *self) {
    proto_json_begin_object(out, NULL);
    proto_json_begin_list(out, "help"); // One entry: what the command `help` says of it.
    proto_fields_explain(out, (const sim_field[]){*self, {0}});
    proto_json_end_list(out);
    proto_json_double(out, "min", self->min);
    proto_json_double(out, "max", self->max);
    proto_json_bool(out, "orFalse", self->flags & FIELD_OPTIONAL);
    proto_json_bool(out, "orZero", self->flags & FIELD_OR_ZERO);
    proto_json_bool(out, "orTrue", self->flags & FIELD_OR_TRUE);
    proto_json_bool(out, "unwritten", self->flags & (FIELD_UNWRITTEN | FIELD_SPARSE));
    proto_json_bool(out, "notForRules", self->flags & FIELD_NOT_FOR_RULES);
    proto_json_bool(out, "forSomeVariants", self->only != 0);
    if (self->fields) write_fields(out, "fields", self->fields);
    proto_json_end_object(out);
}

static void write_each_field(proto_json *out, const sim_field *fields) {
    for (const sim_field *each = fields; each && each->type != FIELD_END; each++) {
        if (each->type == FIELD_GROUP) {
            write_each_field(out, each->fields);
        } else if (each->type != FIELD_REFUSED) {
            write_field(out, each);
        }
    }
}

static void write_fields(proto_json *out, const char *key, const sim_field *fields) {
    proto_json_begin_list(out, key);
    write_each_field(out, fields);
    proto_json_end_list(out);
}

static void write_command(proto_json *out, const proto_command *row) {
    sim_field buffer[4];
    proto_json_begin_object(out, NULL);
    proto_json_text(out, "name", row->name);
    proto_json_text(out, "summary", row->summary);
    proto_json_text(out, "example", row->example);
    write_text_if_any(out, "reply", row->reply);
    write_text_if_any(out, "replyType", row->reply_type);
    proto_json_bool(out, "needsWorld", row->flags & NEEDS_WORLD);
    proto_json_bool(out, "inBatch", row->flags & IN_BATCH);
    proto_json_bool(out, "inRules", row->flags & (IN_BATCH | IN_RULES));
    proto_json_bool(out, "waits", row->flags & TAKES_AT_TICK);
    proto_json_bool(out, "byAxis", row->flags & BY_AXIS);
    write_fields(out, "fields", proto_command_fields(row, buffer));
    proto_json_end_object(out);
}

int main(void) {
    proto_json out = {0};
    proto_json_begin_object(&out, NULL);
    proto_json_begin_list(&out, "commands");
    for (size_t i = 0; proto_command_at(proto_command_table, i); i++)
        write_command(&out, proto_command_at(proto_command_table, i));
    proto_json_end_list(&out);
    proto_json_begin_list(&out, "handlers");
    for (sim_handler each = 0; each < HANDLER_COUNT; each++) proto_json_text(&out, NULL, sim_handler_names[each]);
    proto_json_end_list(&out);
    write_fields(&out, "body", sim_body_entry_fields);
    write_fields(&out, "shape", sim_shape_fields);
    write_fields(&out, "link", sim_link_entry_fields);
    write_fields(&out, "settings", sim_creation_fields);
    proto_json_end_object(&out);

    const bool written = !out.failed && fwrite(out.bytes, out.size, 1, stdout) == 1;
    free(out.bytes);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
