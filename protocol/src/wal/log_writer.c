#include "wal/log_writer.h"

#include "simulation/simulation.h"
#include "wal/checkpoint.h"
#include "wal/log_record.h"

#include <stdlib.h>

enum { STEPS_PER_HASH = 60, IDLE_RECORD_CAPACITY_MAX = 64 << 10 };

static bool is_kept(const proto_log_writer *self) {
    return self->wanted && !self->ended && self->runtime->sink.append;
}

// What cannot be refused is written only while the log is in step. Otherwise the next checkpoint covers it.
static bool can_note(const proto_log_writer *self) {
    return is_kept(self) && self->in_step;
}

static bool sink_agreed(const proto_log_writer *self, const char *refusal, sim_error *error) {
    return !refusal || FAIL(error, IO, NULL, "world \"%s\" cannot be stored, so it takes no changes: %s",
                            self->world->name, refusal);
}

static bool append(proto_log_writer *self, const char *record, size_t size, sim_error *error) {
    const proto_log_sink *sink = &self->runtime->sink;
    const char *refusal = sink->append(sink->context, &self->log, self->world->name, record, size);
    if (!refusal) self->seq++;
    return sink_agreed(self, refusal, error);
}

// ---- Records

// The hub is unlocked from here until end_record, so the record is written in a buffer of its own.
static proto_json begin_record(proto_log_writer *self) {
    proto_json out = self->runtime->record;
    self->runtime->record = (proto_json){0};
    proto_unlock(self->runtime);
    const uint64_t tick = sim_tick(self->world);
    proto_record_begin(&out);
    proto_json_integer(&out, "seq", self->seq + 1);
    proto_json_integer(&out, "tick", tick);
    if (tick != self->tick) proto_json_raw(&out, "dt", self->dt_text);
    return out;
}

static bool end_record(proto_log_writer *self, proto_json *out, sim_error *error) {
    const bool whole = proto_record_end(out);
    proto_lock(self->runtime);
    const bool ok = whole ? append(self, out->bytes, out->size, error) : FAIL_FOR_MEMORY(error);
    if (ok) self->tick = sim_tick(self->world);
    if (out->capacity > IDLE_RECORD_CAPACITY_MAX || self->runtime->record.bytes) {
        free(out->bytes);
    } else {
        self->runtime->record = *out;
    }
    return ok;
}

// If a hash cannot be written nothing is lost, since the next record covers the same ticks.
static bool write_hash(proto_log_writer *self) {
    sim_error error;
    self->steps = 0;
    proto_json out = begin_record(self);
    proto_json_hash(&out, "hash", sim_hash(self->world));
    if (!end_record(self, &out, &error)) return false;
    self->hashed_tick = sim_tick(self->world);
    return true;
}

static void write_hash_once(proto_log_writer *self) {
    if (can_note(self) && self->hashed_tick != sim_tick(self->world)) write_hash(self);
}

static bool write_paused(proto_log_writer *self, bool paused, sim_error *error) {
    proto_json out = begin_record(self);
    proto_json_bool(&out, "paused", paused);
    return end_record(self, &out, error);
}

static bool write_command(proto_log_writer *self, const sim_origin *origin, sim_error *error) {
    proto_json out = begin_record(self);
    proto_edit_record_write(&out, &self->record, origin);
    return end_record(self, &out, error);
}

// ---- Checkpoints

static void start_from(proto_log_writer *self, uint64_t tick) {
    self->tick = self->hashed_tick = tick;
    self->steps = 0;
}

bool proto_log_state(proto_log_writer *self, const sim_world *next, sim_error *error) {
    proto_runtime *runtime = self->runtime;
    if (!runtime->sink.append) return true;
    write_hash_once(self);
    proto_checkpoint *checkpoint = proto_checkpoint_of(runtime, next, self->seq + 1);
    size_t size = 0;
    proto_unlock(runtime);
    char *record = checkpoint ? proto_checkpoint_encode(checkpoint, &size) : NULL;
    proto_checkpoint_release(checkpoint);
    proto_lock(runtime);
    const bool ok = record ? append(self, record, size, error) : FAIL_FOR_MEMORY(error);
    proto_unlock(runtime);
    free(record);
    proto_lock(runtime);
    if (!ok) return false;
    self->in_step = true;
    self->ended = false;
    start_from(self, sim_tick(next));
    return true;
}

static bool bring_in_step(proto_log_writer *self, sim_error *error) {
    return self->in_step || proto_log_state(self, self->world, error);
}

// ---- What the hub asks for

bool proto_log_end(proto_log_writer *self, sim_error *error) {
    const proto_log_sink *sink = &self->runtime->sink;
    if (!self->log) return true;
    write_hash_once(self);
    if (!sink_agreed(self, sink->end(sink->context, self->log), error)) return false;
    *self = (proto_log_writer){self->observer, self->runtime, self->world, self->wanted, .ended = true};
    return true;
}

// A durable log has this record even if the world is paused already. It then finds a full disk before the first tick,
// and keeps the last.
bool proto_log_step(proto_log_writer *self, sim_error *error) {
    if (!is_kept(self) || (self->world->options.paused && !self->runtime->sink.durable)) return true;
    return bring_in_step(self, error) && write_paused(self, true, error);
}

void proto_log_note_pause(proto_log_writer *self) {
    sim_error error;
    if (can_note(self)) self->in_step = write_paused(self, true, &error);
}

void proto_log_meet_requests(proto_log_writer *self) {
    const bool flushes = self->wants_flush && is_kept(self);
    const bool takes_checkpoint = self->wants_checkpoint;
    self->wants_flush = self->wants_checkpoint = false;
    sim_error error;
    if (flushes && bring_in_step(self, &error)) write_hash_once(self);
    const proto_log_sink *sink = &self->runtime->sink;
    if (takes_checkpoint && self->log) {
        sink->checkpoint(sink->context, self->log, proto_checkpoint_of(self->runtime, self->world, self->seq));
    }
}

// ---- Observing

static proto_log_writer *writer_of(sim_observer *observer) {
    return CONTAINER_OF(observer, proto_log_writer, observer);
}

// A scheduled command was written when it was accepted, and the host's edits cannot be refused.
static bool is_written_first(const sim_origin *origin) {
    return origin->source && origin->ticket == 0;
}

// A checkpoint has to come before the transaction changes anything.
static bool on_beginning(sim_observer *observer, sim_world *world, sim_error *error) {
    proto_log_writer *self = writer_of(observer);
    if (!is_kept(self) || self->in_step || !is_written_first(&world->transaction.origin)) return true;
    proto_lock(self->runtime);
    const bool ok = bring_in_step(self, error);
    proto_unlock(self->runtime);
    return ok;
}

static bool on_edited(sim_observer *observer, sim_world *world, const sim_edit *edit, sim_error *error) {
    (void)error;
    proto_log_writer *self = writer_of(observer);
    if (is_kept(self)) proto_edit_record_take(&self->record, world, edit);
    return true;
}

static bool write_change(proto_log_writer *self, sim_change change, const sim_origin *origin, sim_error *error) {
    if (change == SIM_EDIT && !origin->source) {
        if (self->in_step) self->in_step = write_command(self, origin, error);
        return true;
    }
    if (change == SIM_RESET) write_hash_once(self);
    if (!bring_in_step(self, error)) return false;
    if (change == SIM_PAUSE || change == SIM_RESUME) return write_paused(self, change == SIM_PAUSE, error);
    return write_command(self, origin, error);
}

static bool on_approve(sim_observer *observer, sim_world *world, sim_change change, const sim_origin *origin,
                       sim_error *error) {
    (void)world;
    proto_log_writer *self = writer_of(observer);
    if (!is_kept(self) || origin->ticket != 0) return true;
    proto_lock(self->runtime);
    const bool ok = write_change(self, change, origin, error);
    proto_unlock(self->runtime);
    return ok;
}

// The notes of a scheduled command are kept for the record of its outcome.
static void on_ended(sim_observer *observer, sim_world *world, bool changed) {
    (void)changed;
    proto_log_writer *self = writer_of(observer);
    if (!is_kept(self) || world->transaction.origin.ticket != 0) return;
    proto_edit_record_clear(&self->record);
}

static void on_scheduled_ended(sim_observer *observer, sim_world *world, const sim_scheduled *command, bool came_due,
                               const sim_error *failure) {
    (void)world;
    proto_log_writer *self = writer_of(observer);
    if (came_due && can_note(self)) {
        sim_error error;
        proto_lock(self->runtime);
        proto_json out = begin_record(self);
        proto_json_integer(&out, failure ? "failed" : "ran", command->origin.ticket);
        if (!failure) proto_notes_write(&out, &self->record.notes);
        self->in_step = end_record(self, &out, &error);
        proto_unlock(self->runtime);
    }
    proto_edit_record_clear(&self->record);
}

// A record has one length for all the ticks that it covers.
static void on_before_ticks(sim_observer *observer, sim_world *world, double dt) {
    proto_log_writer *self = writer_of(observer);
    if (dt == self->dt) return;
    if (can_note(self) && self->tick != sim_tick(world)) {
        proto_lock(self->runtime);
        self->in_step = write_hash(self);
        proto_unlock(self->runtime);
    }
    self->dt = dt;
    *proto_number_write_double(self->dt_text, dt) = '\0';
}

static void on_after_ticks(sim_observer *observer, sim_world *world, const sim_tick_report *report) {
    (void)world, (void)report;
    proto_log_writer *self = writer_of(observer);
    if (!can_note(self) || ++self->steps < STEPS_PER_HASH) return;
    proto_lock(self->runtime);
    write_hash(self);
    proto_unlock(self->runtime);
}

static void on_epoch_begun(sim_observer *observer, sim_world *world, bool rewound) {
    (void)rewound;
    start_from(writer_of(observer), sim_tick(world));
}

static void on_diverged(sim_observer *observer, sim_world *world) {
    (void)world;
    proto_log_writer *self = writer_of(observer);
    proto_lock(self->runtime);
    self->in_step = false;
    self->wants_flush = true;
    proto_unlock(self->runtime);
}

void proto_log_attach(proto_log_writer *self) {
    static const sim_hooks hooks = {.beginning = on_beginning,
                                    .edited = on_edited,
                                    .approve = on_approve,
                                    .ended = on_ended,
                                    .scheduled_ended = on_scheduled_ended,
                                    .before_ticks = on_before_ticks,
                                    .after_ticks = on_after_ticks,
                                    .diverged = on_diverged,
                                    .epoch_begun = on_epoch_begun};
    sim_observe(self->world, &self->observer, &hooks);
}
