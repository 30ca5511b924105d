#include "wal/wal.h"

#include "hub/hub.h"
#include "wal/checkpoint.h"
#include "wal/log_notes.h"
#include "wal/log_record.h"

#include <stdlib.h>

enum { STEPS_PER_HASH = 60, IDLE_RECORD_ROOM_MAX = 64 << 10 };

bool chronicle_is_kept(const world *home) {
    return home->listed && !home->temporary && !home->chronicle.ended && home->hub->scribe.append;
}

static bool can_note(const world *home) {
    return chronicle_is_kept(home) && home->chronicle.in_step;
}

static bool scribe_agreed(const world *home, const char *refusal, fault *why) {
    return !refusal ||
           FAIL(why, IO, NULL, "world \"%s\" cannot be stored, so it takes no changes: %s", home->name, refusal);
}

static bool append(world *home, const char *record, size_t size, fault *why) {
    const proto_scribe *scribe = &home->hub->scribe;
    const char *refusal = scribe->append(scribe->context, &home->chronicle.log, home->name, record, size);
    if (!refusal) home->chronicle.seq++;
    return scribe_agreed(home, refusal, why);
}

// ---- Checkpoints

static void start_from(chronicle *self, uint64_t tick) {
    self->tick = self->hashed_tick = tick;
    self->steps = 0;
}

bool chronicle_state(world *home, world *next, fault *why) {
    if (!home->hub->scribe.append) return true;
    if (next->temporary) return chronicle_end(home, why);
    chronicle_hash(home);
    proto_checkpoint *checkpoint = checkpoint_of(next, home->chronicle.seq + 1);
    size_t size = 0;
    hub_unlock(home->hub);
    char *record = checkpoint ? proto_checkpoint_encode(checkpoint, &size) : NULL;
    proto_checkpoint_release(checkpoint);
    hub_lock(home->hub);
    const bool ok = record ? append(home, record, size, why) : FAIL_FOR_MEMORY(why);
    hub_unlock(home->hub);
    free(record);
    hub_lock(home->hub);
    if (!ok) return false;
    home->chronicle.in_step = true;
    home->chronicle.ended = false;
    start_from(&home->chronicle, world_tick(next));
    return true;
}

bool chronicle_prepare(world *home, fault *why) {
    return !chronicle_is_kept(home) || home->chronicle.in_step || chronicle_state(home, home, why);
}

bool chronicle_end(world *home, fault *why) {
    const proto_scribe *scribe = &home->hub->scribe;
    if (!home->chronicle.log) return true;
    chronicle_hash(home);
    if (!scribe_agreed(home, scribe->end(scribe->context, home->chronicle.log), why)) return false;
    home->chronicle = (chronicle){.ended = true};
    return true;
}

void chronicle_restart(world *home) {
    start_from(&home->chronicle, world_tick(home));
}

// ---- Other records

// The hub is unlocked from here until end_record, so the record is written in a buffer of its own.
static json_out begin_record(world *home) {
    json_out out = home->hub->record;
    home->hub->record = (json_out){0};
    hub_unlock(home->hub);
    record_begin(&out);
    json_integer(&out, "seq", home->chronicle.seq + 1);
    json_integer(&out, "tick", world_tick(home));
    if (world_tick(home) != home->chronicle.tick) json_raw(&out, "dt", home->chronicle.dt_text);
    return out;
}

static bool end_record(world *home, json_out *out, fault *why) {
    proto_hub *hub = home->hub;
    const bool whole = record_end(out);
    hub_lock(hub);
    const bool ok = whole ? append(home, out->bytes, out->size, why) : FAIL_FOR_MEMORY(why);
    if (ok) home->chronicle.tick = world_tick(home);
    if (out->room > IDLE_RECORD_ROOM_MAX || hub->record.bytes) {
        free(out->bytes);
    } else {
        hub->record = *out;
    }
    return ok;
}

bool chronicle_command(world *home, sender who, const char *command, const resolution *resolved, fault *why) {
    if (!chronicle_is_kept(home)) return true;
    if (!chronicle_prepare(home, why)) return false;
    json_out out = begin_record(home);
    sender_write(&out, who);
    record_write_command(&out, "command", command);
    if (resolved) resolution_write(&out, resolved);
    return end_record(home, &out, why);
}

bool chronicle_paused(world *home, bool paused, fault *why) {
    if (!chronicle_is_kept(home)) return true;
    if (!chronicle_prepare(home, why)) return false;
    json_out out = begin_record(home);
    json_bool(&out, "paused", paused);
    return end_record(home, &out, why);
}

// Written even if the world is paused already, it finds a full disk before the first tick, and keeps the last.
bool chronicle_step(world *home, fault *why) {
    return (home->paused && !home->hub->scribe.durable) || chronicle_paused(home, true, why);
}

void chronicle_note_command(world *home, const char *command) {
    fault why;
    if (can_note(home)) home->chronicle.in_step = chronicle_command(home, (sender){0}, command, NULL, &why);
}

void chronicle_note_due(world *home, uint64_t ticket, const resolution *resolved) {
    fault why;
    if (!can_note(home)) return;
    json_out out = begin_record(home);
    json_integer(&out, resolved ? "ran" : "failed", ticket);
    if (resolved) resolution_write(&out, resolved);
    home->chronicle.in_step = end_record(home, &out, &why);
}

// ---- Ticks

// If it cannot be written nothing is lost: the next record tells of the same ticks.
static bool write_hash(world *home) {
    fault why;
    home->chronicle.steps = 0;
    json_out out = begin_record(home);
    json_hash(&out, "hash", orr_world_hash(home->state.engine));
    if (!end_record(home, &out, &why)) return false;
    home->chronicle.hashed_tick = world_tick(home);
    return true;
}

void chronicle_hash(world *home) {
    if (can_note(home) && home->chronicle.hashed_tick != world_tick(home)) write_hash(home);
}

void chronicle_before_ticks(world *home, double dt) {
    chronicle *self = &home->chronicle;
    if (dt == self->dt) return;
    if (can_note(home) && self->tick != world_tick(home)) self->in_step = write_hash(home);
    self->dt = dt;
    *number_write_double(self->dt_text, dt) = '\0';
}

void chronicle_after_ticks(world *home) {
    if (can_note(home) && ++home->chronicle.steps >= STEPS_PER_HASH) write_hash(home);
}

// ---- What the host asks for

void chronicle_meet_requests(world *home) {
    chronicle *self = &home->chronicle;
    const bool flushes = self->wants_flush;
    const bool takes_checkpoint = self->wants_checkpoint;
    if (!flushes && !takes_checkpoint) return;
    self->wants_flush = self->wants_checkpoint = false;

    fault why;
    pace_catch_up(home);
    if (flushes && chronicle_prepare(home, &why)) chronicle_hash(home);
    const proto_scribe *scribe = &home->hub->scribe;
    if (takes_checkpoint && self->log) scribe->checkpoint(scribe->context, self->log, checkpoint_of(home, self->seq));
}

void proto_hub_request_checkpoint(proto_hub *hub, const char *name) {
    world *home = hub_find_world(hub, name);
    if (!home) return;
    home->chronicle.wants_checkpoint = true;
    world_settle_soon(home);
}

void proto_hub_start_logs(proto_hub *hub, proto_scribe scribe) {
    hub->scribe = scribe;
    proto_hub_flush_logs(hub);
}

void proto_hub_flush_logs(proto_hub *hub) {
    size_t cursor = 0;
    for (world *each; hub->scribe.append && (each = table_next(&hub->worlds, &cursor));) {
        if (!each->listed || each->temporary) continue;
        each->chronicle.wants_flush = true;
        world_settle_soon(each);
    }
}
