#include "simulation/fields/entities.h"

void proto_entity_write(proto_json *out, const char *key, const proto_world *world, sim_entity_kind kind, uint64_t id) {
    if (kind == BODY) proto_body_write(out, key, world, id);
    if (kind == LINK) proto_link_write(out, key, world, id);
    if (kind == GRAB) proto_grab_write(out, key, world, id);
}

void proto_entities_write(proto_json *out, const proto_world *world) {
    orr_world *engine = world->state.engine;
    orr_view view = {0};
    orr_view_acquire(engine, &view);
    proto_json_begin_list(out, "bodies");
    for (uint32_t i = 0; i < view.count && !out->failed; i++) {
        if (!(view.flags[i] & ORR_BODY_GONE)) proto_body_write(out, NULL, world, view.id[i]);
    }
    proto_json_end_list(out);
    orr_view_release(engine, &view);

    proto_json_begin_list(out, "links");
    for (orr_link_id id = 0; !out->failed && (id = orr_link_next(engine, id)) != 0;)
        proto_link_write(out, NULL, world, id);
    proto_json_end_list(out);

    proto_json_begin_list(out, "grabs");
    for (orr_grab_id id = 0; (id = orr_grab_next(engine, id)) != 0;) proto_grab_write(out, NULL, world, id);
    proto_json_end_list(out);
}

void proto_stats_write(proto_json *out, proto_world *world) {
    const orr_world *engine = world->state.engine;
    const orr_counts counts = orr_world_counts(engine);
    const world_digest *digest = proto_world_digest_of(world);
    const orr_totals totals = digest->totals;
    proto_json_double(out, "time", orr_world_progress(engine).time);
    proto_json_integer(out, "body_count", counts.bodies);
    proto_json_integer(out, "awake_count", counts.awake);
    proto_json_integer(out, "link_count", counts.links);
    proto_json_integer(out, "contact_count", totals.contacts);
    proto_json_integer(out, "contacts_skipped", counts.contacts_skipped);
    proto_json_double(out, "kinetic", totals.kinetic);
    proto_json_double(out, "potential", totals.potential);
    proto_json_pos(out, "momentum", (orr_pos){totals.momentum_x, totals.momentum_y});
    proto_json_double(out, "angular_momentum", totals.angular_momentum);
    proto_json_bool(out, "asleep", orr_world_asleep(engine));
    proto_json_hash(out, "hash", digest->hash);
    if (proto_world_is_running(world))
        proto_json_float(out, "tick_cost", world->clock.idle ? 0 : (float)world->clock.tick_cost);
}
