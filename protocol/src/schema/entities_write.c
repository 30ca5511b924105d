#include "simulation/fields/entities.h"

void thing_write(json_out *out, const char *key, const world *home, thing kind, uint64_t id) {
    if (kind == BODY) body_write(out, key, home, id);
    if (kind == LINK) link_write(out, key, home, id);
    if (kind == GRAB) grab_write(out, key, home, id);
}

void things_write_all(json_out *out, const world *home) {
    orr_world *engine = home->state.engine;
    orr_view view = {0};
    orr_view_acquire(engine, &view);
    json_begin_list(out, "bodies");
    for (uint32_t i = 0; i < view.count && !out->failed; i++) {
        if (!(view.flags[i] & ORR_BODY_GONE)) body_write(out, NULL, home, view.id[i]);
    }
    json_end_list(out);
    orr_view_release(engine, &view);

    json_begin_list(out, "links");
    for (orr_link_id id = 0; !out->failed && (id = orr_link_next(engine, id)) != 0;) link_write(out, NULL, home, id);
    json_end_list(out);

    json_begin_list(out, "grabs");
    for (orr_grab_id id = 0; (id = orr_grab_next(engine, id)) != 0;) grab_write(out, NULL, home, id);
    json_end_list(out);
}

void stats_write(json_out *out, world *home) {
    const orr_world *engine = home->state.engine;
    const orr_counts counts = orr_world_counts(engine);
    const world_digest *digest = world_digest_of(home);
    const orr_totals totals = digest->totals;
    json_double(out, "time", orr_world_progress(engine).time);
    json_integer(out, "body_count", counts.bodies);
    json_integer(out, "awake_count", counts.awake);
    json_integer(out, "link_count", counts.links);
    json_integer(out, "contact_count", totals.contacts);
    json_integer(out, "contacts_skipped", counts.contacts_skipped);
    json_double(out, "kinetic", totals.kinetic);
    json_double(out, "potential", totals.potential);
    json_pos(out, "momentum", (orr_pos){totals.momentum_x, totals.momentum_y});
    json_double(out, "angular_momentum", totals.angular_momentum);
    json_bool(out, "asleep", orr_world_asleep(engine));
    json_hash(out, "hash", digest->hash);
    if (world_is_running(home)) json_float(out, "tick_cost", home->pace.idle ? 0 : (float)home->pace.tick_cost);
}
