#include "wal/wal.h"

#include "hub/hub.h"
#include "wal/checkpoint.h"
#include "wal/log_notes.h"
#include "wal/log_record.h"

#include <stdlib.h>

enum { STEPS_PER_HASH = 60, IDLE_RECORD_CAPACITY_MAX = 64 << 10 };

bool proto_log_is_kept(const proto_world *world) {
    return world->registered && !world->temporary && !world->log.ended && world->hub->sink.append;
}

static bool can_note(const proto_world *world) {
    return proto_log_is_kept(world) && world->log.in_step;
}

static bool scribe_agreed(const proto_world *world, const char *refusal, sim_error *error) {
    return !refusal ||
           FAIL(error, IO, NULL, "world \"%s\" cannot be stored, so it takes no changes: %s", world->name, refusal);
}

static bool append(proto_world *world, const char *record, size_t size, sim_error *error) {
    const proto_log_sink *sink = &world->hub->sink;
    const char *refusal = sink->append(sink->context, &world->log.log, world->name, record, size);
    if (!refusal) world->log.seq++;
    return scribe_agreed(world, refusal, error);
}

// ---- Checkpoints

static void start_from(proto_log_writer *self, uint64_t tick) {
    self->tick = self->hashed_tick = tick;
    self->steps = 0;
}

bool proto_log_state(proto_world *world, proto_world *next, sim_error *error) {
    if (!world->hub->sink.append) return true;
    if (next->temporary) return proto_log_end(world, error);
    proto_log_hash(world);
    proto_checkpoint *checkpoint = proto_checkpoint_of(next, world->log.seq + 1);
    size_t size = 0;
    hub_unlock(world->hub);
    char *record = checkpoint ? proto_checkpoint_encode(checkpoint, &size) : NULL;
    proto_checkpoint_release(checkpoint);
    hub_lock(world->hub);
    const bool ok = record ? append(world, record, size, error) : FAIL_FOR_MEMORY(error);
    hub_unlock(world->hub);
    free(record);
    hub_lock(world->hub);
    if (!ok) return false;
    world->log.in_step = true;
    world->log.ended = false;
    start_from(&world->log, proto_world_tick(next));
    return true;
}

bool proto_log_prepare(proto_world *world, sim_error *error) {
    return !proto_log_is_kept(world) || world->log.in_step || proto_log_state(world, world, error);
}

bool proto_log_end(proto_world *world, sim_error *error) {
    const proto_log_sink *sink = &world->hub->sink;
    if (!world->log.log) return true;
    proto_log_hash(world);
    if (!scribe_agreed(world, sink->end(sink->context, world->log.log), error)) return false;
    world->log = (proto_log_writer){.ended = true};
    return true;
}

void proto_log_restart(proto_world *world) {
    start_from(&world->log, proto_world_tick(world));
}

// ---- Other records

// The hub is unlocked from here until end_record, so the record is written in a buffer of its own.
static proto_json begin_record(proto_world *world) {
    proto_json out = world->hub->record;
    world->hub->record = (proto_json){0};
    hub_unlock(world->hub);
    proto_record_begin(&out);
    proto_json_integer(&out, "seq", world->log.seq + 1);
    proto_json_integer(&out, "tick", proto_world_tick(world));
    if (proto_world_tick(world) != world->log.tick) proto_json_raw(&out, "dt", world->log.dt_text);
    return out;
}

static bool end_record(proto_world *world, proto_json *out, sim_error *error) {
    proto_hub *hub = world->hub;
    const bool whole = proto_record_end(out);
    hub_lock(hub);
    const bool ok = whole ? append(world, out->bytes, out->size, error) : FAIL_FOR_MEMORY(error);
    if (ok) world->log.tick = proto_world_tick(world);
    if (out->capacity > IDLE_RECORD_CAPACITY_MAX || hub->record.bytes) {
        free(out->bytes);
    } else {
        hub->record = *out;
    }
    return ok;
}

bool proto_log_command(proto_world *world, sim_actor actor, const char *command, const resolution *resolved,
                       sim_error *error) {
    if (!proto_log_is_kept(world)) return true;
    if (!proto_log_prepare(world, error)) return false;
    proto_json out = begin_record(world);
    proto_json_actor(&out, actor);
    proto_record_write_command(&out, "command", command);
    if (resolved) proto_notes_write(&out, resolved);
    return end_record(world, &out, error);
}

bool proto_log_paused(proto_world *world, bool paused, sim_error *error) {
    if (!proto_log_is_kept(world)) return true;
    if (!proto_log_prepare(world, error)) return false;
    proto_json out = begin_record(world);
    proto_json_bool(&out, "paused", paused);
    return end_record(world, &out, error);
}

// Written even if the world is paused already, it finds a full disk before the first tick, and keeps the last.
bool proto_log_step(proto_world *world, sim_error *error) {
    return (world->paused && !world->hub->sink.durable) || proto_log_paused(world, true, error);
}

void proto_log_note_command(proto_world *world, const char *command) {
    sim_error error;
    if (can_note(world)) world->log.in_step = proto_log_command(world, (sim_actor){0}, command, NULL, &error);
}

void proto_log_note_due(proto_world *world, uint64_t ticket, const resolution *resolved) {
    sim_error error;
    if (!can_note(world)) return;
    proto_json out = begin_record(world);
    proto_json_integer(&out, resolved ? "ran" : "failed", ticket);
    if (resolved) proto_notes_write(&out, resolved);
    world->log.in_step = end_record(world, &out, &error);
}

// ---- Ticks

// If it cannot be written nothing is lost: the next record tells of the same ticks.
static bool write_hash(proto_world *world) {
    sim_error error;
    world->log.steps = 0;
    proto_json out = begin_record(world);
    proto_json_hash(&out, "hash", orr_world_hash(world->state.engine));
    if (!end_record(world, &out, &error)) return false;
    world->log.hashed_tick = proto_world_tick(world);
    return true;
}

void proto_log_hash(proto_world *world) {
    if (can_note(world) && world->log.hashed_tick != proto_world_tick(world)) write_hash(world);
}

void proto_log_before_ticks(proto_world *world, double dt) {
    proto_log_writer *self = &world->log;
    if (dt == self->dt) return;
    if (can_note(world) && self->tick != proto_world_tick(world)) self->in_step = write_hash(world);
    self->dt = dt;
    *proto_number_write_double(self->dt_text, dt) = '\0';
}

void proto_log_after_ticks(proto_world *world) {
    if (can_note(world) && ++world->log.steps >= STEPS_PER_HASH) write_hash(world);
}

// ---- What the host asks for

void proto_log_meet_requests(proto_world *world) {
    proto_log_writer *self = &world->log;
    const bool flushes = self->wants_flush;
    const bool takes_checkpoint = self->wants_checkpoint;
    if (!flushes && !takes_checkpoint) return;
    self->wants_flush = self->wants_checkpoint = false;

    sim_error error;
    proto_clock_catch_up(world);
    if (flushes && proto_log_prepare(world, &error)) proto_log_hash(world);
    const proto_log_sink *sink = &world->hub->sink;
    if (takes_checkpoint && self->log)
        sink->checkpoint(sink->context, self->log, proto_checkpoint_of(world, self->seq));
}

void proto_hub_request_checkpoint(proto_hub *hub, const char *name) {
    proto_world *world = proto_hub_find_world(hub, name);
    if (!world) return;
    world->log.wants_checkpoint = true;
    proto_world_settle_soon(world);
}

void proto_hub_start_logs(proto_hub *hub, proto_log_sink sink) {
    hub->sink = sink;
    proto_hub_flush_logs(hub);
}

void proto_hub_flush_logs(proto_hub *hub) {
    size_t cursor = 0;
    for (proto_world *each; hub->sink.append && (each = sim_map_next(&hub->worlds, &cursor));) {
        if (!each->registered || each->temporary) continue;
        each->log.wants_flush = true;
        proto_world_settle_soon(each);
    }
}
