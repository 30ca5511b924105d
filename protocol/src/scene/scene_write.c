// Writes a saved scene. A field at the format's default is left out, and so one that was never given stays so.
#include "scene/scene.h"

#include "scene/scene_defaults.h"
#include "scene/scene_solver.h"

static void write_settings(json_out *out, const world *home) {
    const world_settings settings = world_settings_of(home);
    const world_settings unsaid = {.physics = settings.physics, .paused = settings.paused};
    json_begin_object(out, "settings");
    fields_write(out, physics_fields, &settings.physics, 0);
    fields_write_changed(out, creation_fields, &settings, &unsaid, 0);
    json_end_object(out);
}

static void write_body(json_out *out, const world *home, orr_body_id id, ownership owners) {
    body_spec spec = body_spec_of(home, id);
    scene_body_from_engine(&spec.def);
    spec.temporary = false;
    if (owners == WITHOUT_OWNERS) spec.traits.owner = 0;
    json_begin_object(out, NULL);
    fields_write_changed(out, saved_body_fields, &spec, &scene_default_body, spec.def.shape);
    json_end_object(out);
}

static void write_bodies(json_out *out, const world *home, ownership owners) {
    orr_view view = {0};
    orr_view_acquire(home->state.engine, &view);
    json_begin_list(out, "bodies");
    for (uint32_t i = 0; i < view.count && !out->failed; i++) {
        if (!(view.flags[i] & ORR_BODY_GONE)) write_body(out, home, view.id[i], owners);
    }
    json_end_list(out);
    orr_view_release(home->state.engine, &view);
}

static void write_links(json_out *out, const world *home) {
    json_begin_list(out, "links");
    for (orr_link_id id = 0; !out->failed && (id = orr_link_next(home->state.engine, id)) != 0;) {
        link_write(out, NULL, home, id);
    }
    json_end_list(out);
}

static void write_grabs(json_out *out, const world *home, ownership owners) {
    json_begin_list(out, "grabs");
    for (orr_grab_id id = 0; (id = orr_grab_next(home->state.engine, id)) != 0;) {
        grab_spec spec = grab_spec_of(home, id);
        if (owners == WITHOUT_OWNERS) spec.client = 0;
        json_begin_object(out, NULL);
        fields_write_changed(out, grab_fields, &spec, &scene_default_grab, 0);
        json_end_object(out);
    }
    json_end_list(out);
}

void scene_write(json_out *out, const char *key, const world *home, ownership owners) {
    const orr_progress progress = orr_world_progress(home->state.engine);
    json_begin_object(out, key);
    json_text(out, "format", SCENE_FORMAT);
    json_integer(out, "version", SCENE_VERSION);
    json_integer(out, "tick", progress.tick);
    json_double(out, "time", progress.time);
    fields_write(out, last_id_fields, &progress, 0);
    write_settings(out, home);
    write_bodies(out, home, owners);
    write_links(out, home);
    write_grabs(out, home, owners);
    scene_solver_write(out, home->state.engine);
    json_end_object(out);
}
