// Tells the client of the predicted world, by the same publisher that would tell it of the server's.
#include "commands/commands.h"
#include "hub/hub.h"
#include "prediction/twins.h"
#include "replication/event_json.h"

#include <stdlib.h>

bool proto_twins_subscribe(twins *self, const cJSON *command, sim_error *error) {
    proto_world *world = self->predicted.world;
    proto_call call = {proto_command_of(self->hub->commands, command, error),
                       command,
                       .hub = self->hub,
                       .world = world,
                       .batch_index = NOWHERE,
                       .error = error};
    const bool read = proto_call_read(&call, false);
    subscription_options *options = call.args;
    if (read) options->events &= WANTS_FROM_TICKS;
    const proto_subscriber client = {self->outbox, &self->subscriptions, .actor = self->actor};
    const bool ok = read && proto_publisher_subscribe(&world->publisher, &client, options, error);
    proto_call_free(&call);
    if (ok) self->ledger.listener = self->subscriptions.items[0];
    return ok;
}

// @return Whether it differs from the one that the client was last told of.
static bool replace_told(twins *self, sim_parcel **told, sim_parcel *present) {
    if (*told == present) return false;
    const bool differs = !sim_parcels_are_equal(*told, present);
    sim_parcel_release(&self->hub->runtime.memory, *told);
    *told = sim_parcel_share(present);
    return differs;
}

static void tell_state(twins *self, bool comes_with_world) {
    proto_world *world = self->predicted.world;
    const bool has_new_state = replace_told(self, &self->told_state, world->sim.state.rules.state);
    const bool has_new_rules = replace_told(self, &self->told_source, world->sim.state.rules.source);
    if (!comes_with_world && (has_new_state || has_new_rules))
        proto_publisher_tell(&world->publisher, WANTS_STATE, proto_event_state(&world->sim, has_new_rules));
}

// The events follow the `world` or `change` that has their bodies.
void proto_twins_show(twins *self) {
    subscription *listener = self->ledger.listener;
    if (!listener) return;
    proto_publisher *publisher = &self->predicted.world->publisher;
    const bool is_new = listener->needs_world_event;
    const uint32_t contacts = listener->options.events & (WANTS_COLLIDE | WANTS_SEPARATE);
    orr_world_report_contacts(self->confirmed.world->sim.state.engine, contacts != 0);
    if (is_new) proto_publisher_tell_news(publisher);
    proto_publisher_tell_changes(publisher);
    tell_state(self, is_new);
    proto_ledger_send(&self->ledger);
    proto_publisher_tell_news(publisher);
}

void proto_twins_unsubscribe(twins *self) {
    if (self->ledger.listener) {
        proto_subscription_leave(self->ledger.listener);
        proto_publisher_sweep(&self->predicted.world->publisher);
    }
    self->ledger.listener = NULL;
    (void)replace_told(self, &self->told_state, NULL);
    (void)replace_told(self, &self->told_source, NULL);
    free(self->subscriptions.items);
    self->subscriptions = (sim_pointer_array){0};
}
