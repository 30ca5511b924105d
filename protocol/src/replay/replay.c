// Makes a world again from its log.
#include "commands/commands.h"
#include "hub/hub.h"
#include "hub/settle.h"
#include "replay/checkpoint_read.h"
#include "replay/redo.h"
#include "schema/schema.h"
#include "wal/log_record.h"
#include "json/request.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/// An entry is any record but a checkpoint.
typedef struct entry {
    uint64_t seq, tick;
    sim_actor actor;
    double dt;
    const cJSON *command, *resolved;
    uint64_t ran, failed; ///< These are tickets.
    const char *player_name, *hash;
    bool paused;
    bool due; ///< Version 1 has this in place of `ran` and `failed`.
} entry;

static const sim_field entry_fields[] = {
    {MEMBER(entry, seq), .type = FIELD_COUNT},
    {MEMBER(entry, tick), FIELD_COUNT, FIELD_REQUIRED, .doc = "When it happened."},
    {MEMBER(entry, dt), FIELD_DOUBLE, .min = ORR_DT_MIN, .max = ORR_DT_MAX},
    {"client", offsetof(entry, actor.client), .type = FIELD_COUNT},
    {"player", offsetof(entry, actor.player), .type = FIELD_COUNT},
    {MEMBER(entry, player_name), FIELD_TEXT, .max = PLAYER_NAME_MAX},
    {MEMBER(entry, command), .type = FIELD_ANY},
    {MEMBER(entry, resolved), .type = FIELD_LIST},
    {MEMBER(entry, ran), .type = FIELD_COUNT},
    {MEMBER(entry, failed), .type = FIELD_COUNT},
    {MEMBER(entry, hash), FIELD_TEXT, .max = 16},
    {MEMBER(entry, paused), .type = FIELD_BOOL},
    {MEMBER(entry, due), .type = FIELD_BOOL},
    {0},
};

typedef struct replayer {
    proto_hub *hub;
    const char *name;
    const char *bytes;
    size_t offset;      ///< The offset of the next record.
    proto_text text;    ///< The text of the latest record.
    proto_world *world; ///< It is NULL before the first checkpoint.
    redoer redo;
    uint64_t last_same_tick, last_client, last_seq;
    proto_replay *report;
    sim_error error;
} replayer;

// ---- Finding the records

static bool is_checkpoint(const proto_text *text) {
    const size_t size = strlen(CHECKPOINT_START);
    return text->size >= size && memcmp(text->bytes, CHECKPOINT_START, size) == 0;
}

static bool is_all_torn(const char *bytes, size_t size, size_t offset) {
    proto_text text = {0};
    while (offset < size) {
        if (proto_record_read(bytes, size, &offset, &text) != RECORD_TORN) return false;
    }
    return true;
}

static bool follows_in_sequence(replayer *self, const proto_text *text) {
    const uint64_t seq = proto_record_sequence(text);
    const uint64_t expected = self->last_seq + 1;
    self->last_seq = seq;
    if (expected == 1 || seq == expected) return true;
    self->text.line = text->line;
    return FAIL(&self->error, BAD_VALUE, "seq", "record %" PRIu64 " is here in place of %" PRIu64 ", so a line is %s",
                seq, expected, seq > expected ? "missing" : "repeated or out of order");
}

// Checks every checksum and sequence number, and finds where to start. A write that was cut off can only leave a torn
// line at the very end.
static bool scan_records(replayer *self, size_t size, bool from_last_checkpoint) {
    proto_text text = {0};
    size_t valid = 0;
    for (size_t next = 0; valid < size && proto_record_read(self->bytes, size, &next, &text) == RECORD_VALID;
         valid = next) {
        if (!follows_in_sequence(self, &text)) return false;
        if (!from_last_checkpoint || !is_checkpoint(&text)) continue;
        self->offset = valid;
        self->text.line = text.line - 1;
    }
    self->report->valid_bytes = valid;
    if (valid > 0 && is_all_torn(self->bytes, size, valid)) return true;
    self->text.line = text.line;
    return FAIL(&self->error, BAD_VALUE, NULL, "%s",
                valid > 0 ? "this record is damaged: it does not match its checksum"
                          : "this is not a log, or its first record is damaged");
}

// ---- Running them

static void note_difference(replayer *self, const char *message) {
    proto_replay *report = self->report;
    self->redo.diverged = true;
    if (report->difference.line != 0) return;
    report->difference.line = self->text.line;
    report->difference.tick = proto_world_tick(self->world);
    report->difference.last_same_tick = self->last_same_tick;
    (void)snprintf(report->difference.message, sizeof report->difference.message, "%s", message);
}

static void note_client(replayer *self, uint64_t client) {
    if (client > self->last_client) self->last_client = client;
}

static bool run_checkpoint(replayer *self, const cJSON *record) {
    proto_world_free(self->world);
    self->world = proto_world_create(self->hub, self->name);
    if (!self->world) return FAIL_FOR_MEMORY(&self->error);
    checkpoint_head head;
    if (!proto_checkpoint_read(self->world, record, &head, &self->error)) return false;
    self->report->physics = head.physics;
    note_client(self, head.last_client);
    self->last_same_tick = proto_world_tick(self->world);
    return proto_redo_begin(&self->redo, self->world, head.version == 1) || FAIL_FOR_MEMORY(&self->error);
}

static bool run_ticks(replayer *self, const entry *next) {
    const uint64_t now = proto_world_tick(self->world);
    if (next->tick < now || (next->tick > now && next->dt == 0)) {
        return FAIL(&self->error, BAD_VALUE, "tick", "this record does not follow from the one before it");
    }
    const uint64_t ticks = next->tick - now;
    self->report->ticks += ticks;
    self->redo.diverged |= ticks > 0 && (self->report->physics != ORR_PHYSICS || self->world->sim.inexact);
    return sim_run(&self->world->sim, next->dt, ticks) || FAIL_FOR_MEMORY(&self->error);
}

// A command that meets a limit here would be lost though the log is valid, so that ends the replay.
static bool go_on_after(replayer *self, bool ran) {
    if (ran || self->error.code == LIMIT) return ran;
    sim_error failure;
    sim_error_set(&failure, FAILED, NULL, "a command that had succeeded now fails: %s", self->error.message);
    note_difference(self, failure.message);
    self->report->failed_commands++;
    return true;
}

static bool run_command(replayer *self, const cJSON *record, const entry *next) {
    note_client(self, next->actor.client);
    self->report->commands++;
    const proto_command *row = proto_command_of(self->hub->commands, next->command, &self->error);
    if (row && proto_command_waits(row, next->command)) {
        return proto_scheduled_read(self->world, record, &self->error);
    }
    return go_on_after(self, proto_redo_command(&self->redo, next->actor, next->command, next->resolved, &self->error));
}

// A scheduled command is run from its text, as other records are, so that its parts can fail one by one. With no
// `next`, the log does not say whether it succeeded.
static bool redo_due(replayer *self, const sim_scheduled *due, const entry *next) {
    const proto_limits limits = proto_limits_for_files();
    const sim_origin *origin = &due->origin;
    proto_request *parsed =
        proto_parse(&limits, &(proto_text){.bytes = origin->source, .size = strlen(origin->source)});
    bool ran = (parsed && parsed->json) || FAIL_FOR_MEMORY(&self->error);
    if (ran && next) ran = proto_redo_command(&self->redo, origin->actor, parsed->json, next->resolved, &self->error);
    if (ran && !next) ran = proto_redo_unknown_outcome(&self->redo, origin->actor, parsed->json, &self->error);
    proto_request_destroy(parsed);
    return go_on_after(self, ran);
}

static bool run_ticket(replayer *self, const entry *next) {
    const sim_scheduled *due = sim_schedule_due(&self->world->sim);
    if (!due || due->origin.ticket != (next->ran != 0 ? next->ran : next->failed)) {
        return FAIL(&self->error, BAD_VALUE, NULL, "this record tells of a command that is not the next to be due");
    }
    const bool ok = next->ran == 0 || redo_due(self, due, next);
    sim_schedule_pop(&self->world->sim);
    return ok;
}

static bool run_all_due(replayer *self) {
    for (const sim_scheduled *due; (due = sim_schedule_due(&self->world->sim)); sim_schedule_pop(&self->world->sim)) {
        if (!redo_due(self, due, NULL)) return false;
    }
    return true;
}

static void compare_hash(replayer *self, const char *recorded) {
    char hash[HASH_TEXT_SIZE];
    if (strcmp(proto_hash_text(hash, sim_hash(&self->world->sim)), recorded) == 0) {
        self->report->hashes++;
        self->last_same_tick = proto_world_tick(self->world);
        return;
    }
    char message[80];
    (void)snprintf(message, sizeof message, "the hash was %s, and is now %s", recorded, hash);
    note_difference(self, message);
}

static bool run_entry(replayer *self, const cJSON *record) {
    if (!self->world) return FAIL(&self->error, BAD_VALUE, NULL, "a log must begin with a checkpoint");
    entry next = {0};
    proto_reader reader = {.error = &self->error};
    if (!proto_fields_read(&reader, entry_fields, record, "a record", (sim_values){.data = &next}) ||
        !run_ticks(self, &next))
        return false;
    if (proto_json_given(record, "paused")) sim_set_paused(&self->world->sim, next.paused);
    if (next.due && !run_all_due(self)) return false;
    if ((next.ran != 0 || next.failed != 0) && !run_ticket(self, &next)) return false;
    if (next.hash) compare_hash(self, next.hash);
    return !next.command || run_command(self, record, &next);
}

static bool run_next(replayer *self) {
    const proto_limits limits = proto_limits_for_files();
    proto_record_read(self->bytes, self->report->valid_bytes, &self->offset, &self->text);
    proto_request *parsed = proto_parse(&limits, &self->text);
    if (!parsed) return FAIL_FOR_MEMORY(&self->error);
    self->error = parsed->error;
    const bool ok = parsed->json && (is_checkpoint(&self->text) ? run_checkpoint : run_entry)(self, parsed->json);
    proto_request_destroy(parsed);
    return ok;
}

static bool run_log(replayer *self, size_t size, bool recovering) {
    proto_replay *report = self->report;
    *report = (proto_replay){0};
    if (!scan_records(self, size, recovering)) return false;
    do {
        if (!run_next(self)) return false;
    } while (self->offset < report->valid_bytes && (recovering || report->difference.line == 0));
    report->tick = proto_world_tick(self->world);
    report->hash = sim_hash(&self->world->sim);
    return true;
}

// What was logged fitted under the limit on memory, though building it again may take more for a while.
static bool run_unlocked(replayer *self, size_t size, bool recovering) {
    hub_unlock(self->hub);
    self->hub->runtime.memory.overdrafts++;
    const bool ok = run_log(self, size, recovering);
    self->hub->runtime.memory.overdrafts--;
    hub_lock(self->hub);
    return ok;
}

static bool conclude(replayer *self, bool ok, proto_failure *failure) {
    proto_redo_end(&self->redo);
    proto_world_free(self->world);
    *failure = (proto_failure){.line = ok ? 0 : self->text.line};
    if (!ok) (void)snprintf(failure->message, sizeof failure->message, "%s", self->error.message);
    return ok;
}

bool proto_hub_replay(proto_hub *hub, const char *bytes, size_t size, proto_replay *report, proto_failure *failure) {
    replayer self = {.hub = hub, .name = "replay", .bytes = bytes, .report = report};
    return conclude(&self, run_unlocked(&self, size, false), failure);
}

bool proto_hub_recover(proto_hub *hub, const char *name, const char *bytes, size_t size, proto_replay *report,
                       proto_failure *failure) {
    replayer self = {.hub = hub, .name = name, .bytes = bytes, .report = report};
    proto_world *world = proto_hub_find_world(hub, name);
    const bool ok = run_unlocked(&self, size, true);
    if (ok) {
        if (hub->runtime.last_client < self.last_client) hub->runtime.last_client = self.last_client;
        proto_recovery_install(world, self.world);
        world->log.seq = self.last_seq;
    }
    if (ok && !world->claim.held) proto_world_settle_soon(world);
    return conclude(&self, ok, failure);
}
