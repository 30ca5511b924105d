#include "scene/bodies.h"

#include "formats/document.h"
#include "scene/fields.h"
#include "scene/scene.h"
#include "simulation/base/text.h"
#include "simulation/fields/shapes.h"
#include "simulation/simulation.h"

#include <stdio.h>
#include <stdlib.h>

static const char opening[] = "{\"format\":\"" SCENE_FORMAT "\",\"version\":1,\"bodies\":[";

static void append(proto_json *out, const char *text) {
    proto_json_append(out, text, strlen(text));
}

transform level_layer_transform(const level_scene *scene, const level_layer *layer) {
    const double height = (double)(scene->map->height * scene->map->tile_height);
    const double metres = 1 / scene->pixels_per_metre;
    return then(translation(layer->offset.x, layer->offset.y - height), scaling(metres, -metres));
}

// ---- Names

typedef struct taken_name {
    const char *name;
    size_t uses;
} taken_name;

static taken_name *find_name(const level_scene *scene, const char *name) {
    return sim_map_find(&scene->names, sim_map_key_of(name), level_has_name, name);
}

// The second "crate" becomes "crate#2". @return NULL if memory ran out.
static const char *take_name(level_scene *scene, const char *wanted) {
    const size_t size = strlen(wanted) + sizeof "#18446744073709551615";
    taken_name *taken = level_allocate(scene->job, 1, sizeof *taken + size);
    if (!taken) return NULL;
    char *name = (char *)(taken + 1);
    snprintf(name, size, "%s", wanted);
    taken_name *first = find_name(scene, name);
    while (first && find_name(scene, name)) snprintf(name, size, "%s#%zu", wanted, ++first->uses);
    *taken = (taken_name){name, 1};
    return level_remember(scene->job, &scene->names, sim_map_key_of(name), taken) ? name : NULL;
}

// ---- Writing

static void write_points(proto_json *out, const char *key, orr_hole ring) {
    proto_json_begin_list(out, key);
    for (uint32_t i = 0; i < ring.point_count; i++) proto_json_vec2(out, NULL, ring.points[i]);
    proto_json_end_list(out);
}

// Writes what was drawn, where `fields` does not replace it, and then those. They may be NULL.
static void write_shape(proto_json *out, const level_shape *shape, const cJSON *fields) {
    const orr_shape_def *def = &shape->def;
    const orr_pos pos = {tidy(shape->pos.x), tidy(shape->pos.y)};
    const double angle = round(remainder(shape->angle, 2 * HALF_TURN) * 1e9) / 1e9;
    if (!level_member(fields, "shape")) proto_json_text(out, "shape", sim_shape_names[def->shape]);
    if (!level_member(fields, "pos")) proto_json_pos(out, "pos", pos);
    if (!level_member(fields, "angle") && angle != 0) proto_json_float(out, "angle", (float)angle);
    if (!level_member(fields, "radius") && def->radius != ORR_UNSET) proto_json_float(out, "radius", def->radius);
    if (!level_member(fields, "size") && def->shape == ORR_BOX) proto_json_vec2(out, "size", def->size);
    if (!level_member(fields, "length") && def->shape == ORR_CAPSULE) proto_json_float(out, "length", def->length);
    if (!level_member(fields, "loop") && def->loop) proto_json_bool(out, "loop", true);
    if (!level_member(fields, "points") && def->points)
        write_points(out, "points", (orr_hole){def->points, def->point_count});
    if (!level_member(fields, "holes") && def->holes) {
        proto_json_begin_list(out, "holes");
        for (uint32_t i = 0; i < def->hole_count; i++) write_points(out, NULL, def->holes[i]);
        proto_json_end_list(out);
    }
    for (const cJSON *field = fields ? fields->child : NULL; field; field = field->next)
        proto_json_tree(out, field->string, field);
}

static void write_shapes(level_job *job, proto_json *out, const level_shape *shapes, size_t count) {
    proto_json_begin_list(out, "shapes");
    for (const level_shape *shape = shapes; shape < shapes + count && !job->failed; shape++) {
        const level_properties own = shape->properties;
        cJSON *fields = own.count > 0 ? level_fields_of(job, own, sim_shape_fields, shape->def.shape) : NULL;
        proto_json_begin_object(out, NULL);
        write_shape(out, shape, fields);
        proto_json_end_object(out);
        cJSON_Delete(fields);
    }
    proto_json_end_list(out);
}

/// An entry is a body as it will be written.
typedef struct entry {
    const char *name, *type;
    level_shape shape; ///< It is the body's one shape in the world's frame, or a compound.
    const cJSON *fields;
    const level_shape *shapes;
    size_t shape_count;
} entry;

static proto_json write_entry(level_job *job, entry body) {
    proto_json out = {0};
    proto_json_begin_object(&out, NULL);
    if (*body.name) proto_json_text(&out, "name", body.name);
    if (!level_member(body.fields, "type")) proto_json_text(&out, "type", body.type);
    write_shape(&out, &body.shape, body.fields);
    if (body.shape_count > 1 && !level_member(body.fields, "shapes"))
        write_shapes(job, &out, body.shapes, body.shape_count);
    proto_json_end_object(&out);
    if (out.failed) (void)LEVEL_FAIL_FOR_MEMORY(job);
    return out;
}

// ---- Checking

static bool can_load(const cJSON *scene, sim_error *error) {
    sim_budget memory = {.limit = UINT64_MAX / 2};
    const sim_config config = {.memory = &memory, .bodies = 1};
    sim_world world;
    if (!sim_init(&world, &config, "")) return FAIL_FOR_MEMORY(error);
    const bool loaded = proto_scene_read(&world, scene, WITHOUT_OWNERS, error);
    sim_free(&world);
    return loaded;
}

static void check(level_job *job, const proto_json *body) {
    static const char place[] = "bodies[0]: ";
    if (job->failed) return;
    proto_json text = {0};
    append(&text, opening);
    proto_json_append(&text, body->bytes, body->size);
    append(&text, "]}");
    sim_error error;
    sim_error_set_for_memory(&error);
    cJSON *scene = text.failed ? NULL : level_json_parse(text.bytes, text.size, &error);
    if (!scene || !can_load(scene, &error))
        level_set_failure(job, "%s",
                          error.message + (strstr(error.message, place) == error.message ? strlen(place) : 0));
    cJSON_Delete(scene);
    free(text.bytes);
}

static void add_entry(level_scene *scene, entry body, bool shapes_are_checked) {
    const bool needs_all = !shapes_are_checked || !sim_text_same_name(body.type, "static") || body.shape_count <= 2;
    if (!needs_all) {
        entry sample = body;
        sample.shape_count = 2;
        const proto_json text = write_entry(scene->job, sample);
        check(scene->job, &text);
        free(text.bytes);
    }
    const proto_json text = write_entry(scene->job, body);
    if (needs_all) check(scene->job, &text);
    if (!scene->job->failed) {
        append(&scene->text, scene->body_count++ == 0 ? opening : ",");
        append(&scene->text, "\n  ");
        proto_json_append(&scene->text, text.bytes, text.size);
    }
    free(text.bytes);
}

bool level_scene_add(level_scene *scene, const level_body *body) {
    level_shape shape = body->shape_count == 1 ? body->shapes[0] : level_shape_blank(ORR_COMPOUND);
    shape.pos = transform_point(then(rotation(body->angle), translation(body->pos.x, body->pos.y)), shape.pos);
    shape.angle += body->angle;
    const level_properties properties = level_properties_over(scene->job, shape.properties, body->properties);
    cJSON *fields = level_fields_of(scene->job, properties, sim_body_fields, shape.def.shape);
    if (!fields) return false;

    const char *name = level_member(fields, "name") ? level_text(fields, "name") : body->name;
    if (*name) name = take_name(scene, name);
    cJSON_DeleteItemFromObjectCaseSensitive(fields, "name");
    const cJSON *character = level_member(fields, "character");
    const char *type = level_text(fields, "type");
    if (!*type) type = character && !cJSON_IsFalse(character) ? "dynamic" : "static";
    if (name)
        add_entry(scene, (entry){name, type, shape, fields, body->shapes, body->shape_count}, body->shapes_are_checked);
    cJSON_Delete(fields);
    return !scene->job->failed;
}

char *level_scene_finish(level_scene *scene) {
    proto_json_append(&scene->text, "\n]}\n", sizeof "\n]}\n");
    if (scene->text.failed) (void)LEVEL_FAIL_FOR_MEMORY(scene->job);
    sim_map_free(&scene->names);
    if (!scene->job->failed) return scene->text.bytes;
    free(scene->text.bytes);
    return NULL;
}
