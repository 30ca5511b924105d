#include "store/log_sink.h"

#include "store/recovery.h"

#include <protocol/log.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

enum { SYNC_MS = 1000, RECORD_MS = 250, RECORD_SLICE_NS = 2 * 1000 * 1000 };

typedef struct world_log {
    list link;
    stored_world *stored;
    recording recording;
} world_log;

static void free_log(archive *self, world_log *log) {
    if (self->records) recorder_flush(&self->recorder, &log->recording);
    list_remove(&log->link);
    free(log);
}

static const char *append(void *context, void **slot, const char *world, const char *bytes, size_t size) {
    archive *self = context;
    world_log *log = *slot;
    if (!log) {
        log = calloc(1, sizeof *log);
        if (!log) return "out of memory";
        list_append(&self->logs, &log->link);
    }
    const span record = {bytes, size};
    const char *refusal = self->stores ? store_append(&self->store, &log->stored, world, record) : NULL;
    if (!refusal && self->records) recorder_append(&self->recorder, &log->recording, world, record);
    if (refusal && !log->stored) {
        free_log(self, log);
    } else {
        *slot = log;
    }
    return refusal;
}

static const char *end(void *context, void *slot) {
    archive *self = context;
    world_log *log = slot;
    const char *refusal = log->stored ? store_end(&self->store, log->stored) : NULL;
    if (!refusal) free_log(self, log);
    return refusal;
}

static void take_checkpoint(void *context, void *slot, proto_checkpoint *checkpoint) {
    compaction_take(&((archive *)context)->compaction, ((world_log *)slot)->stored, checkpoint);
}

static void recover(void *context, const char *world) {
    archive *self = context;
    recovery_read_world(&self->store, self->hub, world);
    if (self->pauses_main && strcmp(world, "main") == 0) proto_hub_pause(self->hub, world);
}

bool archive_open(archive *self, proto_hub *hub, const char *data, const char *record) {
    *self = (archive){.hub = hub, .syncer.store = &self->store, .compaction = {.store = &self->store, .hub = hub}};
    list_init(&self->logs);
    list_init(&self->compaction.queued);
    list_init(&self->compaction.running);
    signal(SIGXFSZ, SIG_IGN); // Past `ulimit -f`, a write then fails as it does on a full disk.
    self->stores = data && store_open(&self->store, data);
    self->records = record && recorder_open(&self->recorder, record);
    if ((record && !self->records) || (data && !(self->stores && recovery_find_worlds(&self->store, hub)))) {
        archive_close(self);
        return false;
    }
    const proto_log_sink scribe = {append, end, take_checkpoint, recover, self, .durable = self->stores};
    if (self->stores || self->records) proto_hub_start_logs(hub, scribe);
    return true;
}

static void on_store_timer(uv_timer_t *timer) {
    archive *self = OWNER_OF(timer, archive, store_timer);
    syncer_start_round(&self->syncer, timer->loop);
    compaction_poll(&self->compaction);
}

static void on_record_timer(uv_timer_t *timer) {
    const bool done =
        recorder_flush_all(&OWNER_OF(timer, archive, record_timer)->recorder, uv_hrtime() + RECORD_SLICE_NS);
    if (done) return;
    uv_update_time(timer->loop);
    uv_timer_start(timer, on_record_timer, 1, RECORD_MS);
}

static void repeat(uv_loop_t *loop, uv_timer_t *timer, bool wanted, uv_timer_cb callback, uint64_t ms) {
    uv_timer_init(loop, timer);
    if (wanted) uv_timer_start(timer, callback, ms, ms);
}

void archive_start(archive *self, uv_loop_t *loop, loop_lock *lock) {
    self->store.lock = self->recorder.lock = lock;
    self->compaction.loop = loop;
    repeat(loop, &self->store_timer, self->stores, on_store_timer, SYNC_MS);
    repeat(loop, &self->record_timer, self->records, on_record_timer, RECORD_MS);
}

bool archive_wind_down(archive *self) {
    if (!self->compaction.stopping) proto_hub_flush_logs(self->hub);
    self->compaction.stopping = true;
    return !self->stores || (!compaction_poll(&self->compaction) && !self->syncer.entries);
}

bool archive_flush(archive *self, uint64_t until_ns) {
    if (self->records) recorder_flush_all(&self->recorder, UINT64_MAX);
    return !self->stores || (syncer_finish(&self->syncer, until_ns) && !self->compaction.failed);
}

void archive_stop(archive *self) {
    self->store.lock = self->recorder.lock = NULL;
    uv_close((uv_handle_t *)&self->store_timer, NULL);
    uv_close((uv_handle_t *)&self->record_timer, NULL);
}

void archive_close(archive *self) {
    for (list *link = self->logs.next, *next; link != &self->logs; link = next) {
        next = link->next;
        free_log(self, OWNER_OF(link, world_log, link));
    }
    if (self->stores) store_close(&self->store);
    if (self->records) recorder_close(&self->recorder);
}
