#include "simulation/history.h"

#include "commands/commands.h"
#include "hub/hub.h"
#include "hub/step_job.h"
#include "simulation/base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    SPAN_STEPS = 60,  // So a rewind costs this many ticks at most.
    MEMORY_SHARE = 8, // One world's history may take this part of the memory of all.
};

#define TIME_SLACK 1e-7 // s. Sums of ticks are rounded.

/// An edit if it has a `command`, and otherwise a run of ticks.
typedef struct deed {
    char *command;
    sender who;
    uint64_t ticks;
    double dt;
} deed;

typedef struct span {
    image *start;
    uint64_t tick;
    double time;
    LIST_OF(deed) deeds;
    size_t steps;
} span;

static span *span_at(const history *self, size_t index) {
    return self->spans.items[index];
}

static span *latest(const history *self) {
    return self->spans.count > 0 ? span_at(self, self->spans.count - 1) : NULL;
}

static size_t bytes_of(const deed *self) {
    return sizeof *self + (self->command ? strlen(self->command) + 1 : 0);
}

// ---- Forgetting

static void drop_last_deed(world *home, span *from) {
    const deed *last = &from->deeds.items[--from->deeds.count];
    home->history.bytes -= bytes_of(last);
    budget_refund(&home->hub->memory, bytes_of(last));
    free(last->command);
}

static void drop_span(world *home, span *dropped) {
    hub_unlock(home->hub);
    list_remove(&home->history.spans, dropped);
    while (dropped->deeds.count > 0) drop_last_deed(home, dropped);
    home->history.bytes -= image_bytes(dropped->start);
    image_release(dropped->start, &home->hub->memory);
    free(dropped->deeds.items);
    free(dropped);
    hub_lock(home->hub);
}

void history_clear(world *home) {
    history *self = &home->history;
    while (latest(self)) drop_span(home, latest(self));
    free(self->spans.items);
    self->spans = (pointer_list){0};
}

static double horizon(const world *home) {
    return orr_world_progress(home->state.engine).time - home->history.seconds - TIME_SLACK;
}

static void forget_oldest(world *home) {
    const history *self = &home->history;
    const uint64_t bytes_max = home->hub->limits.memory_bytes / MEMORY_SHARE;
    while (self->spans.count > 0) {
        const bool outlived = self->spans.count > 1 && span_at(self, 1)->time <= horizon(home);
        if (!outlived && self->bytes <= bytes_max) return;
        drop_span(home, span_at(self, 0));
    }
}

// ---- Keeping

static void begin_span(world *home) {
    history *self = &home->history;
    span *begun = LIST_RESERVE(&self->spans, 1) ? malloc(sizeof *begun) : NULL;
    hub_unlock(home->hub);
    image *start = begun ? image_take(&home->state, &home->hub->memory) : NULL;
    hub_lock(home->hub);
    if (!start) {
        free(begun);
        history_clear(home);
        return;
    }
    const orr_progress now = orr_world_progress(home->state.engine);
    *begun = (span){.start = start, .tick = now.tick, .time = now.time};
    self->spans.items[self->spans.count++] = begun;
    self->bytes += image_bytes(start);
}

// Takes over the deed's command.
static void add_deed(world *home, deed added) {
    span *last = latest(&home->history);
    if (LIST_RESERVE(&last->deeds, 1) && budget_claim(&home->hub->memory, bytes_of(&added))) {
        last->deeds.items[last->deeds.count++] = added;
        home->history.bytes += bytes_of(&added);
    } else {
        free(added.command);
        history_clear(home);
    }
}

void history_before_ticks(world *home) {
    if (home->listed && home->history.seconds > 0 && !latest(&home->history)) begin_span(home);
}

void history_after_ticks(world *home, double dt, uint64_t ticks) {
    span *last = latest(&home->history);
    if (!last) return;
    const bool is_full = ++last->steps >= SPAN_STEPS;
    deed *run = last->deeds.count > 0 ? &last->deeds.items[last->deeds.count - 1] : NULL;
    if (run && !run->command && run->dt == dt) {
        run->ticks += ticks;
    } else {
        add_deed(home, (deed){.ticks = ticks, .dt = dt});
    }
    if (is_full) begin_span(home);
    forget_oldest(home);
}

void history_note_edit(world *home, sender who, const char *text) {
    if (!latest(&home->history)) return;
    char *copy = home->history.seconds > 0 ? text_copy(text) : NULL;
    if (copy) {
        add_deed(home, (deed){.command = copy, .who = who});
        forget_oldest(home);
    } else {
        history_clear(home);
    }
}

// The rewind may have ended grabs, which no deed tells of, so what follows starts from a new image.
void history_cut(world *home) {
    const uint64_t now = world_tick(home);
    history *self = &home->history;
    while (latest(self) && latest(self)->tick >= now) drop_span(home, latest(self));
    span *last = latest(self);
    if (!last) return;
    size_t kept = 0;
    for (uint64_t left = now - last->tick; left > 0; kept++) {
        deed *each = &last->deeds.items[kept];
        if (each->ticks > left) each->ticks = left;
        left -= each->ticks;
    }
    while (last->deeds.count > kept) drop_last_deed(home, last);
    begin_span(home);
}

// ---- Recalling

// The first tick that is kept and no older than the setting allows.
static uint64_t earliest_tick(const world *home) {
    for (size_t i = 0; i < home->history.spans.count; i++) {
        const span *each = span_at(&home->history, i);
        uint64_t tick = each->tick;
        double time = each->time;
        for (size_t d = 0; d < each->deeds.count; d++) {
            const deed *run = &each->deeds.items[d];
            if (run->command) continue;
            const double too_old = fmax(0, ceil((horizon(home) - time) / run->dt));
            if (too_old <= (double)run->ticks) return tick + (uint64_t)too_old;
            tick += run->ticks;
            time += (double)run->ticks * run->dt;
        }
    }
    return world_tick(home);
}

static bool redo(const deed *self, uint64_t until, world *past, fault *why) {
    if (!self->command) {
        const uint64_t left = until - world_tick(past);
        const step_plan plan = {.ticks = self->ticks < left ? self->ticks : left, .dt = self->dt};
        return step_run_whole(past, &plan) || FAIL_FOR_MEMORY(why);
    }
    cJSON *json = cJSON_Parse(self->command);
    const bool ok = json ? command_redo(past, self->who, json, NULL, why) : FAIL_FOR_MEMORY(why);
    cJSON_Delete(json);
    return ok;
}

static bool check_within(const world *home, uint64_t tick, fault *why) {
    if (home->history.seconds == 0) {
        return FAIL(why, BAD_VALUE, "tick", "world \"%s\" keeps no history; configure its history, in seconds, first",
                    home->name);
    }
    const uint64_t earliest = earliest_tick(home);
    return (tick >= earliest && tick <= world_tick(home)) ||
           FAIL(why, BAD_VALUE, "tick", "tick must be within the history, which is from %" PRIu64 " to %" PRIu64,
                earliest, world_tick(home));
}

bool history_recall(const world *home, uint64_t tick, world *past, fault *why) {
    if (!check_within(home, tick, why)) return false;
    size_t count = home->history.spans.count;
    if (count == 0) return world_copy_state(past, home) || FAIL_FOR_MEMORY(why);
    while (span_at(&home->history, count - 1)->tick > tick) count--;
    const span *from = span_at(&home->history, count - 1);
    if (!world_restore(past, from->start)) return FAIL_FOR_MEMORY(why);
    for (size_t i = 0; world_tick(past) < tick; i++) {
        if (!redo(&from->deeds.items[i], tick, past, why)) return false;
    }
    return true;
}
