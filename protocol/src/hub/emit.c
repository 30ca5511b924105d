#include "hub/emit.h"

#include "hub/hub.h"
#include "hub/session.h"
#include "replication/event_json.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool is_among(const proto_recipients *to, const char *name) {
    return bsearch(&name, to->names, to->count, sizeof name, compare_names) != NULL;
}

// A session is the player that its token names, whether or not it has joined, and each player whose seat it holds.
static bool is_for(const proto_world *world, const proto_recipients *to, const subscription *listener) {
    const proto_session *session = proto_hub_find_session(world->hub, listener->subscriber.actor.client);
    if (!session) return false;
    bool found = session->credentials.name[0] && is_among(to, session->credentials.name);
    const seat_span seats = proto_seats_of(world, session);
    for (size_t i = 0; !found && i < seats.count; i++) found = is_among(to, seats.items[i].name);
    return found;
}

proto_message *proto_emit_event(const proto_world *world, proto_sender from, const proto_recipients *to,
                                const char *data) {
    proto_json out = proto_event_begin(&world->sim, "message");
    proto_json_actor(&out, from.actor, from.player_name);
    if (to) {
        proto_json_begin_list(&out, "to");
        for (size_t i = 0; i < to->count; i++) proto_json_text(&out, NULL, to->names[i]);
        proto_json_end_list(&out);
    }
    proto_json_raw(&out, "data", data);
    return proto_message_end(&out, MESSAGE_PLAIN);
}

bool proto_world_emit(proto_world *world, proto_sender from, const proto_recipients *to, const char *data) {
    proto_publisher *publisher = &world->publisher;
    if (publisher->subscriptions.count == 0 || (to && to->count == 0)) return true;
    proto_message *event = proto_emit_event(world, from, to, data);
    if (!event) return false;
    if (to) qsort(to->names, to->count, sizeof *to->names, compare_names);

    hub_lock(world->hub);
    proto_publisher_tell_changes(publisher);
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        const subscription *each = proto_subscription_at(publisher, i);
        if (from.actor.client == 0 && each->options.format == FORMAT_INPUTS) continue; // It runs the rules too.
        if (!each->needs_world_event && (!to || is_for(world, to, each))) proto_subscription_send(each, event);
    }
    proto_message_release(event);
    hub_unlock(world->hub);
    return true;
}
