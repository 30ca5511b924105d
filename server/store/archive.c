#include "store/archive.h"

#include "store/recovery.h"

#include <protocol/log.h>
#include <signal.h>
#include <stdlib.h>

enum { SYNC_MS = 1000, RECORD_MS = 250 };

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

static void close_directories(archive *self) {
    if (self->stores) store_close(&self->store);
    if (self->records) recorder_close(&self->recorder);
}

bool archive_open(archive *self, proto_hub *hub, const char *data, const char *record) {
    *self = (archive){.hub = hub, .upkeep = {.store = &self->store, .hub = hub}};
    list_init(&self->logs);
    signal(SIGXFSZ, SIG_IGN); // Past `ulimit -f`, a write then fails as it does on a full disk.
    self->stores = data && store_open(&self->store, data);
    self->records = record && recorder_open(&self->recorder, record);
    if ((!record || self->records) && (!data || (self->stores && recover_worlds(&self->store, hub)))) return true;
    close_directories(self);
    return false;
}

static void on_store_timer(uv_timer_t *timer) {
    upkeep_start_round(&OWNER_OF(timer, archive, store_timer)->upkeep, timer->loop);
}

static void on_record_timer(uv_timer_t *timer) {
    recorder_flush_all(&OWNER_OF(timer, archive, record_timer)->recorder);
}

static void repeat(uv_loop_t *loop, uv_timer_t *timer, bool wanted, uv_timer_cb callback, uint64_t ms) {
    uv_timer_init(loop, timer);
    uv_unref((uv_handle_t *)timer);
    if (wanted) uv_timer_start(timer, callback, ms, ms);
}

void archive_start(archive *self, uv_loop_t *loop) {
    if (self->stores || self->records)
        proto_hub_start_logs(self->hub, (proto_scribe){append, end, self, .durable = self->stores});
    self->store.adopting = false;
    repeat(loop, &self->store_timer, self->stores, on_store_timer, SYNC_MS);
    repeat(loop, &self->record_timer, self->records, on_record_timer, RECORD_MS);
}

void archive_stop(archive *self) {
    uv_close((uv_handle_t *)&self->store_timer, NULL);
    uv_close((uv_handle_t *)&self->record_timer, NULL);
}

bool archive_close(archive *self) {
    proto_hub_flush_logs(self->hub);
    const bool stored = !self->stores || upkeep_finish(&self->upkeep);
    for (list *link = self->logs.next, *next; link != &self->logs; link = next) {
        next = link->next;
        free_log(self, OWNER_OF(link, world_log, link));
    }
    close_directories(self);
    return stored;
}
