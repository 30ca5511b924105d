// Tells split.js which of the tables' texts only the command `help` reads, so that they can go with its code.
#include "commands/commands.h"

/// Is given the place of each pointer to such a text. That may be a NULL pointer, or be given more than once.
__attribute__((import_module("env"), import_name("foundHelpText"))) void found_help_text(const char *const *member);

static void list_texts_of(const sim_field *fields) {
    for (const sim_field *each = fields; each && each->type != FIELD_END; each++) {
        const bool is_quoted_in_errors = (each->flags & FIELD_REQUIRED) || each->type == FIELD_REFUSED;
        if (!is_quoted_in_errors) found_help_text(&each->doc);
        found_help_text(&each->default_text);
        list_texts_of(each->fields);
    }
}

__attribute__((export_name("listHelpTexts"))) void list_help_texts(void) {
    const proto_command *row;
    for (size_t i = 0; (row = proto_command_at(proto_command_table, i)) != NULL; i++) {
        sim_field buffer[4];
        found_help_text(&row->summary);
        found_help_text(&row->reply);
        found_help_text(&row->reply_type);
        found_help_text(&row->example);
        list_texts_of(proto_command_fields(row, buffer));
    }
}
