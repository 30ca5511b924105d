// Reads a compound's `shapes` into the engine's defs, and their `data` into the one text that metadata keeps.
#include "schema/schema.h"
#include "simulation/fields/shapes.h"

#include <stdlib.h>
#include <string.h>

static bool read_entry(proto_reader *reader, const cJSON *entry, orr_shape_def *def, proto_json *data) {
    sim_shape_spec spec = {.def = orr_shape_def_default()};
    const sim_values values = {&spec, (uint8_t[sizeof spec]){0}};
    if (!proto_fields_read(reader, sim_shape_fields, entry, "a shape", values) ||
        !sim_shape_derive(values, reader->error))
        return false;
    *def = spec.def;
    if (spec.data) proto_json_append(data, spec.data, strlen(spec.data));
    proto_json_append(data, "\n", 1);
    return true;
}

// The list is replaced whole, so a vector in it has no old value to keep an axis of.
static bool read_entries(proto_reader *reader, const cJSON *list, orr_shape_def *defs, proto_json *data) {
    const bool by_axis = reader->by_axis;
    reader->by_axis = false;
    size_t index = 0;
    const cJSON *entry = list->child;
    for (; entry && read_entry(reader, entry, &defs[index], data); entry = entry->next) index++;
    reader->by_axis = by_axis;
    if (entry) sim_error_place(reader->error, "shapes", index);
    return !entry;
}

bool proto_shapes_read(proto_reader *reader, const sim_field *field, const cJSON *value, sim_values member) {
    const int count = cJSON_IsArray(value) ? cJSON_GetArraySize(value) : 0;
    if (count < field->min || count > field->max) {
        return FAIL(reader->error, BAD_VALUE, field->name, "%s must be a list of %.0f to %.0f objects", field->name,
                    field->min, field->max);
    }
    orr_shape_def *defs = proto_reader_allocate(reader, (size_t)count * sizeof *defs);
    proto_json data = {0};
    if (!defs || !read_entries(reader, value, defs, &data)) {
        free(data.bytes);
        return false;
    }
    const char *lines = proto_reader_keep_text(reader, data);
    if (!lines) return false;

    sim_body_spec *body = CONTAINER_OF(member.data, sim_body_spec, def.shapes);
    body->def.shapes = defs;
    body->def.shape_count = (uint32_t)count;
    GIVE(member, body->metadata.shape_data, data.size > (size_t)count ? lines : NULL);
    return true;
}
