#include "schema/schema.h"

void proto_entity_write(proto_json *out, const char *key, const sim_world *world, sim_entity_kind kind, uint64_t id) {
    proto_json_begin_object(out, key);
    sim_entity_visit(world, kind, id, proto_field_write, out);
    proto_json_end_object(out);
}

void proto_entities_write(proto_json *out, const sim_world *world) {
    orr_world *engine = world->state.engine;
    orr_view view = {0};
    orr_view_acquire(engine, &view);
    proto_json_begin_list(out, "bodies");
    for (uint32_t i = 0; i < view.count && !out->failed; i++) {
        if (!(view.flags[i] & ORR_BODY_GONE)) proto_entity_write(out, NULL, world, BODY, view.id[i]);
    }
    proto_json_end_list(out);
    orr_view_release(engine, &view);

    proto_json_begin_list(out, "links");
    for (orr_link_id id = 0; !out->failed && (id = orr_link_next(engine, id)) != 0;)
        proto_entity_write(out, NULL, world, LINK, id);
    proto_json_end_list(out);

    proto_json_begin_list(out, "grabs");
    for (orr_grab_id id = 0; (id = orr_grab_next(engine, id)) != 0;) proto_entity_write(out, NULL, world, GRAB, id);
    proto_json_end_list(out);
}

void proto_players_write(proto_json *out, const sim_world *world) {
    const sim_players *players = &world->state.players;
    if (players->list.count == 0) return;
    proto_json_begin_list(out, "players");
    for (size_t i = 0; i < players->list.count; i++) proto_json_text(out, NULL, players->list.items[i].name);
    proto_json_end_list(out);
}

void proto_settings_write(proto_json *out, const sim_world *world) {
    const sim_settings settings = sim_settings_of(world);
    proto_json_begin_object(out, "settings");
    if (world->calls.running) {
        sim_fields_visit_shown(sim_creation_fields, &settings, NULL, 0, sim_screen_for_rules,
                               &(sim_screen){proto_field_write, out});
    } else {
        proto_fields_write(out, sim_creation_fields, &settings, NULL, 0);
    }
    if (!settings.physics.bounds.enabled) proto_json_bool(out, "bounds", false);
    proto_json_end_object(out);
}
