#include "replication/event_json.h"

#include "schema/schema.h"
#include "values/values.h"

proto_json proto_event_begin(const sim_world *world, const char *name) {
    proto_json out = {0};
    proto_message_begin(&out);
    proto_json_text(&out, "event", name);
    proto_json_text(&out, "world", world->name);
    proto_json_integer(&out, "tick", sim_tick(world));
    return out;
}

void proto_event_write_centre(proto_json *out, const sim_world *world, orr_body_id id, bool *begun) {
    orr_vec2 local = {0};
    orr_body_center_of_mass(world->state.engine, id, &local);
    if ((local.x == 0 && local.y == 0) || sim_body_spec_of(world, id).def.type != ORR_DYNAMIC) return;
    if (!*begun) proto_json_begin_list(out, "centers_of_mass");
    *begun = true;
    proto_json_begin_object(out, NULL);
    proto_json_integer(out, "body", id);
    proto_json_vec2(out, "local", local);
    proto_json_end_object(out);
}

static void write_all_centres(proto_json *out, const sim_world *world) {
    bool begun = false;
    orr_view view = {0};
    orr_view_acquire(world->state.engine, &view);
    for (uint32_t i = 0; i < view.count && !out->failed; i++) {
        if (!(view.flags[i] & ORR_BODY_GONE)) proto_event_write_centre(out, world, view.id[i], &begun);
    }
    orr_view_release(world->state.engine, &view);
    if (begun) proto_json_end_list(out);
}

static void write_changed_centres(proto_json *out, const proto_publisher *publisher) {
    bool begun = false;
    const entity_change *changes = publisher->changes.items;
    for (size_t i = 0; i < publisher->changes.count && changes[i].kind == BODY; i++)
        proto_event_write_centre(out, publisher->world, changes[i].id, &begun);
    if (begun) proto_json_end_list(out);
}

proto_json proto_event_begin_world(const sim_world *world) {
    proto_json out = proto_event_begin(world, "world");
    proto_json_integer(&out, "epoch", world->epoch);
    proto_json_double(&out, "time", orr_world_progress(world->state.engine).time);
    proto_json_bool(&out, "asleep", orr_world_asleep(world->state.engine));
    proto_settings_write(&out, world);
    return out;
}

proto_message *proto_event_world(const sim_world *world) {
    proto_json out = proto_event_begin_world(world);
    proto_players_write(&out, world);
    proto_entities_write(&out, world);
    write_all_centres(&out, world);
    return proto_message_end(&out, MESSAGE_PLAIN);
}

// Writes a list for each kind of entity: those that exist, whole, or the ids of those that do not.
static void write_changes(proto_json *out, const proto_publisher *publisher, bool existing) {
    const sim_world *world = publisher->world;
    const entity_change *each = publisher->changes.items;
    size_t left = publisher->changes.count;
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        proto_json_begin_list(out, sim_entity_plurals[kind]);
        for (; left > 0 && each->kind == kind; each++, left--) {
            if (sim_has(world, kind, each->id) != existing) continue;
            if (existing) {
                proto_entity_write(out, NULL, world, kind, each->id);
            } else {
                proto_json_integer(out, NULL, each->id);
            }
        }
        proto_json_end_list(out);
    }
}

proto_message *proto_event_change(const proto_publisher *publisher) {
    const sim_world *world = publisher->world;
    proto_json out = proto_event_begin(world, "change");
    if (publisher->settings_changed) proto_settings_write(&out, world);
    write_changes(&out, publisher, true);
    write_changed_centres(&out, publisher);
    proto_json_begin_object(&out, "removed");
    write_changes(&out, publisher, false);
    proto_json_end_object(&out);
    return proto_message_end(&out, MESSAGE_PLAIN);
}

static proto_message *event_contact(const sim_world *world, const orr_event *event) {
    proto_json out = proto_event_begin(world, event->kind == ORR_EVENT_COLLIDE ? "collide" : "separate");
    proto_json_integer(&out, "a", event->a);
    proto_json_integer(&out, "b", event->b);
    proto_json_shape_index(&out, "shape_a", event->shape_a);
    proto_json_shape_index(&out, "shape_b", event->shape_b);
    if (event->kind == ORR_EVENT_COLLIDE) {
        proto_json_float(&out, "speed", event->speed);
        proto_json_float(&out, "impulse", event->impulse);
        proto_json_pos(&out, "point", event->point);
        proto_json_vec2(&out, "normal", event->normal);
    }
    return proto_message_end(&out, MESSAGE_PLAIN);
}

static proto_message *event_sensor(const sim_world *world, const orr_event *event) {
    proto_json out = proto_event_begin(world, "sensor");
    proto_json_integer(&out, "sensor", event->a);
    proto_json_shape_index(&out, "shape", event->shape_a);
    proto_json_integer(&out, "body", event->b);
    proto_json_text(&out, "state", event->kind == ORR_EVENT_ENTER ? "enter" : "leave");
    return proto_message_end(&out, MESSAGE_PLAIN);
}

static proto_message *event_break(const sim_world *world, const orr_event *event) {
    proto_json out = proto_event_begin(world, "break");
    proto_json_integer(&out, "link", event->id);
    proto_json_integer(&out, "a", event->a);
    proto_json_integer(&out, "b", event->b);
    proto_json_float(&out, "force", event->force);
    return proto_message_end(&out, MESSAGE_PLAIN);
}

proto_message *proto_event_of_engine(const sim_world *world, const orr_event *event) {
    switch (event->kind) {
    case ORR_EVENT_ENTER:
    case ORR_EVENT_LEAVE: return event_sensor(world, event);
    case ORR_EVENT_BREAK: return event_break(world, event);
    default: return event_contact(world, event);
    }
}

proto_message *proto_event_sleep(const sim_world *world, bool asleep) {
    proto_json out = proto_event_begin(world, "sleep");
    proto_json_bool(&out, "asleep", asleep);
    return proto_message_end(&out, MESSAGE_PLAIN);
}

proto_message *proto_event_state(const sim_world *world, bool has_new_rules) {
    proto_json out = proto_event_begin(world, "state");
    proto_state_write(&out, world);
    if (has_new_rules) proto_json_bool(&out, "new_rules", true);
    return proto_message_end(&out, MESSAGE_PLAIN);
}

proto_message *proto_event_destroyed(const sim_world *world) {
    proto_json out = proto_event_begin(world, "destroyed");
    return proto_message_end(&out, MESSAGE_PLAIN);
}

proto_message *proto_event_presence(const sim_world *world, const char *name, const proto_subscriber *who) {
    proto_json out = proto_event_begin(world, name);
    proto_json_actor(&out, who->actor, who->player_name);
    return proto_message_end(&out, MESSAGE_PLAIN);
}

proto_message *proto_event_player(const sim_world *world, const sim_player *player, bool joined) {
    proto_json out = proto_event_begin(world, joined ? "player_join" : "player_leave");
    if (player->number != 0) proto_json_integer(&out, "player", player->number);
    proto_json_text(&out, "player_name", player->name);
    return proto_message_end(&out, MESSAGE_PLAIN);
}

proto_message *proto_event_failed(const sim_world *world, const char *id, const sim_error *error) {
    proto_json out = proto_event_begin(world, "failed");
    if (id) proto_json_raw(&out, "id", id);
    proto_json_error(&out, error);
    return proto_message_end(&out, MESSAGE_ERROR);
}
