#include "replication/event_json.h"

#include "simulation/fields/entities.h"

json_out event_begin(const world *home, const char *name) {
    json_out out = {0};
    message_begin(&out);
    json_text(&out, "event", name);
    json_text(&out, "world", home->name);
    json_integer(&out, "tick", world_tick(home));
    return out;
}

proto_message *event_world(const world *home) {
    json_out out = event_begin(home, "world");
    json_integer(&out, "epoch", home->epoch);
    json_double(&out, "time", orr_world_progress(home->state.engine).time);
    json_bool(&out, "asleep", orr_world_asleep(home->state.engine));
    settings_write(&out, home);
    things_write_all(&out, home);
    return message_end(&out, MESSAGE_PLAIN);
}

// Writes a list for each kind of thing: those that exist, whole, or the ids of those that do not.
static void write_changes(json_out *out, const world *home, bool existing) {
    const change *each = home->audience.changes.items;
    size_t left = home->audience.changes.count;
    for (thing kind = 0; kind < THING_KINDS; kind++) {
        json_begin_list(out, thing_plurals[kind]);
        for (; left > 0 && each->kind == kind; each++, left--) {
            if (world_has(home, kind, each->id) != existing) continue;
            if (existing) {
                thing_write(out, NULL, home, kind, each->id);
            } else {
                json_integer(out, NULL, each->id);
            }
        }
        json_end_list(out);
    }
}

proto_message *event_change(const world *home) {
    json_out out = event_begin(home, "change");
    if (home->audience.settings_changed) settings_write(&out, home);
    write_changes(&out, home, true);
    json_begin_object(&out, "removed");
    write_changes(&out, home, false);
    json_end_object(&out);
    return message_end(&out, MESSAGE_PLAIN);
}

static proto_message *event_contact(const world *home, const orr_event *event) {
    json_out out = event_begin(home, event->kind == ORR_EVENT_COLLIDE ? "collide" : "separate");
    json_integer(&out, "a", event->a);
    json_integer(&out, "b", event->b);
    if (event->kind == ORR_EVENT_COLLIDE) {
        json_float(&out, "speed", event->speed);
        json_float(&out, "impulse", event->impulse);
        json_pos(&out, "point", event->point);
        json_vec2(&out, "normal", event->normal);
    }
    return message_end(&out, MESSAGE_PLAIN);
}

static proto_message *event_sensor(const world *home, const orr_event *event) {
    json_out out = event_begin(home, "sensor");
    json_integer(&out, "sensor", event->a);
    json_integer(&out, "body", event->b);
    json_text(&out, "state", event->kind == ORR_EVENT_ENTER ? "enter" : "leave");
    return message_end(&out, MESSAGE_PLAIN);
}

static proto_message *event_break(const world *home, const orr_event *event) {
    json_out out = event_begin(home, "break");
    json_integer(&out, "link", event->id);
    json_integer(&out, "a", event->a);
    json_integer(&out, "b", event->b);
    json_float(&out, "force", event->force);
    return message_end(&out, MESSAGE_PLAIN);
}

proto_message *event_happening(const world *home, const orr_event *event) {
    switch (event->kind) {
    case ORR_EVENT_ENTER:
    case ORR_EVENT_LEAVE: return event_sensor(home, event);
    case ORR_EVENT_BREAK: return event_break(home, event);
    default: return event_contact(home, event);
    }
}

proto_message *event_sleep(const world *home, bool asleep) {
    json_out out = event_begin(home, "sleep");
    json_bool(&out, "asleep", asleep);
    return message_end(&out, MESSAGE_PLAIN);
}

proto_message *event_destroyed(const world *home) {
    json_out out = event_begin(home, "destroyed");
    return message_end(&out, MESSAGE_PLAIN);
}

proto_message *event_presence(const world *home, const char *name, sender who) {
    json_out out = event_begin(home, name);
    sender_write(&out, who);
    return message_end(&out, MESSAGE_PLAIN);
}

proto_message *event_message(const world *home, sender who, const char *data) {
    json_out out = event_begin(home, "message");
    sender_write(&out, who);
    json_raw(&out, "data", data);
    return message_end(&out, MESSAGE_PLAIN);
}

proto_message *event_failed(const world *home, const cJSON *id, const fault *why) {
    json_out out = event_begin(home, "failed");
    if (id) json_tree(&out, "id", id);
    fault_write(&out, why);
    return message_end(&out, MESSAGE_ERROR);
}
