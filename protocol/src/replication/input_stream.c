#include "replication/input_stream.h"

#include "replication/event_json.h"
#include "scene/scene.h"
#include "simulation/simulation.h"

#include <stdlib.h>

// A running world's edits wait a little for others to share their event, and its ticks are told even with none.
#define EDITS_SECONDS 0.03
#define TICKS_SECONDS 0.095
enum { TICKS_PER_HASH = 60 };

static proto_publisher *publisher_of(sim_observer *observer) {
    return CONTAINER_OF(observer, proto_publisher, stream.observer);
}

static double time_of(const sim_world *world) {
    return orr_world_progress(world->state.engine).time;
}

// ---- Noting

static void end_ticks(proto_input_stream *self) {
    if (self->ticks > 0) proto_json_integer(&self->entries, NULL, self->ticks);
    self->ticks = 0;
}

static void write_input(proto_json *out, const sim_world *world, const sim_input_args *args) {
    const sim_players *players = &world->state.players;
    const uint64_t now = sim_tick(world);
    proto_json_begin_list(out, NULL);
    proto_json_integer(out, NULL, (uint64_t)(sim_players_find(players, args->player) - players->list.items));
    proto_json_double(out, NULL, args->at_tick > 0 ? (double)args->at_tick - (double)now : 0);
    proto_json_raw(out, NULL, args->data);
    proto_json_append(out, "]", sizeof "]");
}

static bool on_edited(sim_observer *observer, sim_world *world, const sim_edit *edit, sim_error *error) {
    (void)error;
    proto_input_stream *self = &publisher_of(observer)->stream;
    if (self->is_open && edit->type == &sim_input) {
        write_input(&self->input, world, edit->values.data);
    } else if (self->is_open) {
        proto_edit_record_take(&self->record, world, edit);
    }
    return true;
}

static void on_ended(sim_observer *observer, sim_world *world, bool changed) {
    proto_input_stream *self = &publisher_of(observer)->stream;
    if (!self->is_open || world->transaction.origin.by_rules) return;
    self->is_lost |= self->input.failed;
    if (changed && !self->is_lost) {
        end_ticks(self);
        self->has_edits = true;
        if (self->input.size > 0) {
            proto_json_raw(&self->entries, NULL, self->input.bytes);
        } else {
            proto_json_begin_object(&self->entries, NULL);
            proto_edit_record_write(&self->entries, &self->record, &world->transaction.origin);
            proto_json_end_object(&self->entries);
        }
    }
    self->input.size = 0;
    proto_edit_record_clear(&self->record);
}

static void on_after_ticks(sim_observer *observer, sim_world *world, const sim_tick_report *report) {
    (void)world;
    proto_input_stream *self = &publisher_of(observer)->stream;
    if (!self->is_open) return;
    if (report->dt != self->dt) {
        end_ticks(self);
        proto_json_begin_object(&self->entries, NULL);
        proto_json_double(&self->entries, "dt", self->dt = report->dt);
        proto_json_end_object(&self->entries);
    }
    self->ticks += report->ticks;
    self->moved |= !report->idle;
}

static void on_diverged(sim_observer *observer, sim_world *world) {
    (void)world;
    publisher_of(observer)->stream.is_lost = true;
}

void proto_input_stream_attach(proto_publisher *publisher) {
    static const sim_hooks hooks = {
        .edited = on_edited, .ended = on_ended, .after_ticks = on_after_ticks, .diverged = on_diverged};
    sim_observe(publisher->world, &publisher->stream.observer, &hooks);
}

// ---- Sending

static size_t count_subscribers(const proto_publisher *publisher, bool needs_sync) {
    size_t count = 0;
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        const subscription *each = proto_subscription_at(publisher, i);
        count += each->options.format == FORMAT_INPUTS && each->needs_world_event == needs_sync && !each->is_refused;
    }
    return count;
}

// It gives up the caller's reference.
static void send(proto_publisher *publisher, bool needs_sync, proto_message *event) {
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        subscription *each = proto_subscription_at(publisher, i);
        if (each->options.format != FORMAT_INPUTS || each->needs_world_event != needs_sync || each->is_refused)
            continue;
        proto_subscription_send(each, event);
        each->needs_world_event = false;
    }
    proto_message_release(event);
}

static proto_json begin_event(proto_publisher *publisher, const char *name) {
    proto_input_stream *self = &publisher->stream;
    proto_json out = proto_event_begin(publisher->world, name);
    self->paused = !proto_runtime_runs(publisher->runtime, publisher->world);
    self->time = time_of(publisher->world);
    self->has_edits = self->moved = false;
    if (self->paused) proto_json_bool(&out, "paused", true);
    return out;
}

static proto_message *event_inputs(proto_publisher *publisher) {
    proto_input_stream *self = &publisher->stream;
    const sim_world *world = publisher->world;
    end_ticks(self);
    if (sim_tick(world) - self->hashed_tick >= TICKS_PER_HASH) {
        proto_json_hash(&self->entries, NULL, sim_hash(world));
        self->hashed_tick = sim_tick(world);
    }
    proto_json out = begin_event(publisher, "inputs");
    proto_json_begin_list(&out, "edits");
    out.failed |= self->entries.failed;
    if (self->entries.size > 0) proto_json_append(&out, self->entries.bytes, self->entries.size);
    proto_json_end_list(&out);
    free(self->entries.bytes);
    self->entries = (proto_json){0};
    return proto_message_end(&out, MESSAGE_PLAIN);
}

static proto_message *event_sync(proto_publisher *publisher) {
    const sim_world *world = publisher->world;
    proto_json out = begin_event(publisher, "sync");
    proto_json_integer(&out, "physics", ORR_PHYSICS);
    proto_json_integer(&out, "epoch", world->epoch);
    proto_json_double(&out, "dt", publisher->stream.dt);
    proto_json_hash(&out, "hash", sim_hash(world));
    proto_scene_write(&out, "scene", world, WITH_OWNERS);
    return proto_message_end(&out, MESSAGE_PLAIN);
}

static void make_and_send(proto_publisher *publisher, bool needs_sync) {
    proto_unlock(publisher->runtime);
    proto_message *event = (needs_sync ? event_sync : event_inputs)(publisher);
    proto_lock(publisher->runtime);
    send(publisher, needs_sync, event);
}

static bool is_due(const proto_publisher *publisher) {
    const proto_input_stream *self = &publisher->stream;
    const bool paused = !proto_runtime_runs(publisher->runtime, publisher->world);
    if (paused != self->paused || (paused && self->ticks > 0)) return true;
    if (paused || sim_is_idle(publisher->world)) return self->has_edits || self->moved;
    return time_of(publisher->world) - self->time >= (self->has_edits ? EDITS_SECONDS : TICKS_SECONDS);
}

bool proto_input_stream_is_allowed(const sim_world *world, sim_error *error) {
    return world->options.prediction ||
           FAIL(error, FORBIDDEN, "format", "world \"%s\" has the setting \"prediction\":false; subscribe to snapshots",
                world->name);
}

// Those who subscribed before the setting forbade it are told so, and are sent no more of the world.
static void refuse_subscribers(proto_publisher *publisher) {
    sim_error error;
    (void)proto_input_stream_is_allowed(publisher->world, &error);
    proto_json out = proto_event_begin(publisher->world, "inputs");
    proto_json_error(&out, &error);
    proto_message *event = proto_message_end(&out, MESSAGE_ERROR);
    for (size_t i = 0; i < publisher->subscriptions.count; i++) {
        subscription *each = proto_subscription_at(publisher, i);
        if (each->options.format != FORMAT_INPUTS || each->is_refused) continue;
        proto_subscription_send(each, event);
        each->is_refused = true;
    }
    proto_message_release(event);
}

void proto_input_stream_tell(proto_publisher *publisher) {
    proto_input_stream *self = &publisher->stream;
    for (size_t i = 0; self->is_lost && i < publisher->subscriptions.count; i++) {
        subscription *each = proto_subscription_at(publisher, i);
        each->needs_world_event |= each->options.format == FORMAT_INPUTS && !each->is_refused;
    }
    const size_t newcomers = count_subscribers(publisher, true);
    const size_t others = count_subscribers(publisher, false);
    const bool is_allowed = publisher->world->options.prediction;
    if ((self->is_open || self->is_lost) && (others == 0 || !is_allowed)) proto_input_stream_free(self);
    if (!is_allowed) {
        if (newcomers + others > 0) refuse_subscribers(publisher);
        return;
    }
    if (others > 0 && (newcomers > 0 || is_due(publisher))) make_and_send(publisher, false);
    if (newcomers == 0) return;
    if (!self->is_open) {
        self->dt = 1 / orr_world_settings(publisher->world->state.engine).rate;
        self->hashed_tick = sim_tick(publisher->world);
    }
    self->is_open = true;
    make_and_send(publisher, true);
}

void proto_input_stream_free(proto_input_stream *self) {
    free(self->entries.bytes);
    free(self->input.bytes);
    proto_edit_record_clear(&self->record);
    *self = (proto_input_stream){.observer = self->observer};
}
