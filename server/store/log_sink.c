#include "store/log_sink.h"

#include "store/recovery.h"

#include <protocol/log.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { SYNC_MS = 1000, RECORD_MS = 250, RECORD_SLICE_NS = 2 * 1000 * 1000 };

/// Where one world's records go.
typedef struct sink_entry {
    list link;
    wal_file *file;
    recording recording;
} sink_entry;

static void free_entry(log_sink *self, sink_entry *entry) {
    if (self->has_recorder) recorder_flush(&self->recorder, &entry->recording);
    list_remove(&entry->link);
    free(entry);
}

static const char *append(void *context, void **slot, const char *world, const char *bytes, size_t size) {
    log_sink *self = context;
    sink_entry *entry = *slot;
    if (!entry) {
        entry = calloc(1, sizeof *entry);
        if (!entry) return "out of memory";
        list_append(&self->entries, &entry->link);
    }
    const span record = {bytes, size};
    const char *error = self->has_wal ? wal_append(&self->wal, &entry->file, world, record) : NULL;
    if (!error && self->has_recorder) recorder_append(&self->recorder, &entry->recording, world, record);
    if (error && !entry->file) {
        free_entry(self, entry);
    } else {
        *slot = entry;
    }
    return error;
}

static const char *end(void *context, void *slot) {
    log_sink *self = context;
    sink_entry *entry = slot;
    const char *error = entry->file ? wal_remove(&self->wal, entry->file) : NULL;
    if (!error) free_entry(self, entry);
    return error;
}

static void take_checkpoint(void *context, void *slot, proto_checkpoint *checkpoint) {
    compaction_enqueue(&((log_sink *)context)->compaction, ((sink_entry *)slot)->file, checkpoint);
}

static void recover(void *context, const char *world) {
    log_sink *self = context;
    recovery_read_world(&self->wal, self->hub, world);
    if (self->pauses_main && strcmp(world, "main") == 0) proto_hub_pause(self->hub, world);
}

bool log_sink_open(log_sink *self, proto_hub *hub, const char *data, const char *record) {
    *self = (log_sink){.hub = hub, .syncer.wal = &self->wal, .compaction = {.wal = &self->wal, .hub = hub}};
    list_init(&self->entries);
    list_init(&self->compaction.queued);
    list_init(&self->compaction.running);
    signal(SIGXFSZ, SIG_IGN); // Past `ulimit -f`, a write then fails as it does on a full disk.
    self->has_wal = data && wal_open(&self->wal, data);
    self->has_recorder = record && recorder_open(&self->recorder, record);
    if ((record && !self->has_recorder) || (data && !(self->has_wal && recovery_find_worlds(&self->wal, hub)))) {
        log_sink_close(self);
        return false;
    }
    const proto_log_sink sink = {append, end, take_checkpoint, recover, self, .durable = self->has_wal};
    if (self->has_wal || self->has_recorder) proto_hub_start_logs(hub, sink);
    return true;
}

static void on_wal_timer(uv_timer_t *timer) {
    log_sink *self = CONTAINER_OF(timer, log_sink, wal_timer);
    syncer_start_batch(&self->syncer, timer->loop);
    compaction_poll(&self->compaction);
}

static void on_record_timer(uv_timer_t *timer) {
    const bool done =
        recorder_flush_all(&CONTAINER_OF(timer, log_sink, record_timer)->recorder, uv_hrtime() + RECORD_SLICE_NS);
    if (done) return;
    uv_update_time(timer->loop);
    uv_timer_start(timer, on_record_timer, 1, RECORD_MS);
}

static void init_periodic_timer(uv_loop_t *loop, uv_timer_t *timer, bool wanted, uv_timer_cb callback, uint64_t ms) {
    uv_timer_init(loop, timer);
    if (wanted) uv_timer_start(timer, callback, ms, ms);
}

void log_sink_start(log_sink *self, uv_loop_t *loop, loop_lock *lock) {
    self->wal.lock = self->recorder.lock = lock;
    self->compaction.loop = loop;
    init_periodic_timer(loop, &self->wal_timer, self->has_wal, on_wal_timer, SYNC_MS);
    init_periodic_timer(loop, &self->record_timer, self->has_recorder, on_record_timer, RECORD_MS);
}

bool log_sink_checkpoint_all(log_sink *self) {
    if (!self->compaction.stopping) proto_hub_flush_logs(self->hub);
    self->compaction.stopping = true;
    return !self->has_wal || (!compaction_poll(&self->compaction) && !self->syncer.entries);
}

bool log_sink_flush(log_sink *self, uint64_t until_ns) {
    if (self->has_recorder) recorder_flush_all(&self->recorder, UINT64_MAX);
    return !self->has_wal || (syncer_finish(&self->syncer, until_ns) && !self->compaction.failed);
}

void log_sink_stop(log_sink *self) {
    self->wal.lock = self->recorder.lock = NULL;
    uv_close((uv_handle_t *)&self->wal_timer, NULL);
    uv_close((uv_handle_t *)&self->record_timer, NULL);
}

void log_sink_close(log_sink *self) {
    for (list *link = self->entries.next, *next; link != &self->entries; link = next) {
        next = link->next;
        free_entry(self, CONTAINER_OF(link, sink_entry, link));
    }
    if (self->has_wal) wal_close(&self->wal);
    if (self->has_recorder) recorder_close(&self->recorder);
}
