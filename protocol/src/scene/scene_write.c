// Writes a saved scene. A field at the format's default is left out, and so one that was never given stays so.
#include "scene/scene.h"

#include "scene/scene_defaults.h"
#include "scene/scene_players.h"
#include "scene/scene_rules.h"
#include "scene/scene_solver.h"

#include <math.h>

static void write_settings(proto_json *out, const sim_world *world) {
    const sim_settings settings = sim_settings_of(world);
    const sim_settings unsaid = {settings.physics,
                                 {.paused = settings.options.paused, .grace = GRACE_DEFAULT, .prediction = true},
                                 proto_scene_default_rules_settings};
    proto_json_begin_object(out, "settings");
    proto_fields_write(out, sim_physics_fields, &settings.physics, NULL, 0);
    proto_fields_write(out, sim_creation_fields, &settings, &unsaid, 0);
    proto_json_end_object(out);
}

static void write_body(proto_json *out, const sim_world *world, orr_body_id id, ownership owners) {
    sim_body_spec spec = sim_body_spec_of(world, id);
    proto_scene_body_from_engine(&spec.def);
    spec.temporary = false;
    if (owners == WITHOUT_OWNERS) spec.metadata.owner = 0;
    proto_json_begin_object(out, NULL);
    proto_fields_write(out, proto_saved_body_fields, &spec, &proto_scene_default_body, spec.def.shape);
    proto_json_end_object(out);
}

static void write_bodies(proto_json *out, const sim_world *world, ownership owners) {
    orr_view view = {0};
    orr_view_acquire(world->state.engine, &view);
    proto_json_begin_list(out, "bodies");
    for (uint32_t i = 0; i < view.count && !out->failed; i++) {
        if (!(view.flags[i] & ORR_BODY_GONE)) write_body(out, world, view.id[i], owners);
    }
    proto_json_end_list(out);
    orr_view_release(world->state.engine, &view);
}

// Travel follows from the bodies, but for a hinge's whole turns. It has none until it is near half a turn.
static void write_link(proto_json *out, const sim_world *world, orr_link_id id) {
    const sim_link_spec spec = sim_link_spec_of(world, id);
    const bool has_turns = spec.def.kind == ORR_HINGE && fabs(spec.def.travel) > 3.14;
    proto_json_begin_object(out, NULL);
    sim_link_visit(spec, has_turns ? SHOWS_TRAVEL : 0, proto_field_write, out);
    proto_json_end_object(out);
}

static void write_links(proto_json *out, const sim_world *world) {
    proto_json_begin_list(out, "links");
    for (orr_link_id id = 0; !out->failed && (id = orr_link_next(world->state.engine, id)) != 0;) {
        write_link(out, world, id);
    }
    proto_json_end_list(out);
}

static void write_grabs(proto_json *out, const sim_world *world, ownership owners) {
    proto_json_begin_list(out, "grabs");
    for (orr_grab_id id = 0; (id = orr_grab_next(world->state.engine, id)) != 0;) {
        sim_grab_spec spec = sim_grab_spec_of(world, id);
        if (owners == WITHOUT_OWNERS) spec.client = 0;
        proto_json_begin_object(out, NULL);
        proto_fields_write(out, sim_grab_fields, &spec, &proto_scene_default_grab, 0);
        proto_json_end_object(out);
    }
    proto_json_end_list(out);
}

void proto_scene_write(proto_json *out, const char *key, const sim_world *world, ownership owners) {
    const orr_progress progress = orr_world_progress(world->state.engine);
    proto_json_begin_object(out, key);
    proto_json_text(out, "format", SCENE_FORMAT);
    proto_json_integer(out, "version", SCENE_VERSION);
    proto_json_integer(out, "tick", progress.tick);
    proto_json_double(out, "time", progress.time);
    proto_fields_write(out, proto_last_id_fields, &progress, NULL, 0);
    write_settings(out, world);
    write_bodies(out, world, owners);
    write_links(out, world);
    write_grabs(out, world, owners);
    proto_scene_players_write(out, &world->state.players);
    proto_scene_rules_write(out, &world->state.rules);
    proto_scene_solver_write(out, world->state.engine);
    proto_json_end_object(out);
}
