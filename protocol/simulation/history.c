#include "simulation/history.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    SEGMENT_STEPS = 60, // A rewind runs this many ticks at most.
    MEMORY_SHARE = 8,   // One world's history may take this part of the memory of all.
};

#define TIME_SLACK 1e-7 // This allows, in seconds, for the rounding in sums of ticks.

/// An entry is a run of ticks or, if it has none, a transaction.
typedef struct entry {
    uint64_t ticks;
    double dt;
    sim_edit_list edits;
    sim_actor actor;
} entry;

typedef struct segment {
    sim_image *start;
    uint64_t tick;
    double time;
    ARRAY_OF(entry) entries;
    size_t steps;
} segment;

static segment *segment_at(const sim_history *self, size_t index) {
    return self->segments.items[index];
}

static segment *latest(const sim_history *self) {
    return self->segments.count > 0 ? segment_at(self, self->segments.count - 1) : NULL;
}

static sim_budget *memory_of(const sim_history *self) {
    return self->world->config->memory;
}

static size_t bytes_of(const entry *kept) {
    return sizeof *kept + kept->edits.capacity;
}

// ---- Forgetting

static void drop_last_entry(sim_history *self, segment *from) {
    const entry *last = &from->entries.items[--from->entries.count];
    self->bytes -= bytes_of(last);
    sim_budget_refund(memory_of(self), bytes_of(last));
    free(last->edits.items);
}

static void drop_segment(sim_history *self, segment *dropped) {
    sim_array_remove(&self->segments, dropped);
    while (dropped->entries.count > 0) drop_last_entry(self, dropped);
    self->bytes -= sim_image_bytes(dropped->start);
    sim_image_release(dropped->start, memory_of(self));
    free(dropped->entries.items);
    free(dropped);
}

void sim_history_clear(sim_history *self) {
    while (latest(self)) drop_segment(self, latest(self));
    free(self->segments.items);
    self->segments = (sim_pointer_array){0};
}

static double horizon(const sim_world *world) {
    return orr_world_progress(world->state.engine).time - world->options.history - TIME_SLACK;
}

static void forget_oldest(sim_history *self) {
    const uint64_t bytes_max = memory_of(self)->limit / MEMORY_SHARE;
    while (self->segments.count > 0) {
        const bool outlived = self->segments.count > 1 && segment_at(self, 1)->time <= horizon(self->world);
        if (!outlived && self->bytes <= bytes_max) return;
        drop_segment(self, segment_at(self, 0));
    }
}

// ---- Keeping

static void begin_segment(sim_history *self) {
    segment *begun = ARRAY_RESERVE(&self->segments, 1) ? malloc(sizeof *begun) : NULL;
    sim_image *start = begun ? sim_image_take(self->world) : NULL;
    if (!start) {
        free(begun);
        sim_history_clear(self);
        return;
    }
    const orr_progress now = orr_world_progress(self->world->state.engine);
    *begun = (segment){.start = start, .tick = now.tick, .time = now.time};
    self->segments.items[self->segments.count++] = begun;
    self->bytes += sim_image_bytes(start);
}

// Takes over the entry's edits.
static void add_entry(sim_history *self, entry added) {
    segment *last = latest(self);
    if (ARRAY_RESERVE(&last->entries, 1) && sim_budget_claim(memory_of(self), bytes_of(&added))) {
        last->entries.items[last->entries.count++] = added;
        self->bytes += bytes_of(&added);
    } else {
        free(added.edits.items);
        sim_history_clear(self);
    }
}

// A rewind may end grabs, which no entry records, so what follows it starts from a new image.
static void forget_future(sim_history *self) {
    const uint64_t now = sim_tick(self->world);
    while (latest(self) && latest(self)->tick >= now) drop_segment(self, latest(self));
    segment *last = latest(self);
    if (!last) return;
    size_t kept = 0;
    for (uint64_t left = now - last->tick; left > 0; kept++) {
        entry *each = &last->entries.items[kept];
        if (each->ticks > left) each->ticks = left;
        left -= each->ticks;
    }
    while (last->entries.count > kept) drop_last_entry(self, last);
    begin_segment(self);
}

// ---- Observing

static sim_history *history_of(sim_observer *observer) {
    return CONTAINER_OF(observer, sim_history, observer);
}

static bool on_edited(sim_observer *observer, sim_world *world, const sim_edit *edit, sim_error *error) {
    (void)world, (void)error;
    sim_history *self = history_of(observer);
    if (latest(self) && !self->pending_lost) self->pending_lost = !sim_edit_list_append(&self->pending, edit);
    return true;
}

static void on_ended(sim_observer *observer, sim_world *world, bool changed) {
    sim_history *self = history_of(observer);
    if (!latest(self) || world->transaction.origin.by_rules) return;
    if (changed && !self->pending_lost && world->options.history > 0) {
        sim_edit_list_shrink(&self->pending);
        add_entry(self, (entry){.edits = self->pending, .actor = world->transaction.origin.actor});
        forget_oldest(self);
    } else {
        free(self->pending.items);
        if (changed) sim_history_clear(self);
    }
    self->pending = (sim_edit_list){0};
    self->pending_lost = false;
}

static void on_before_ticks(sim_observer *observer, sim_world *world, double dt) {
    (void)dt;
    if (world->options.history > 0 && !latest(history_of(observer))) begin_segment(history_of(observer));
}

static void on_after_ticks(sim_observer *observer, sim_world *world, const sim_tick_report *report) {
    (void)world;
    sim_history *self = history_of(observer);
    segment *last = latest(self);
    if (!last) return;
    const bool is_full = ++last->steps >= SEGMENT_STEPS;
    entry *run = last->entries.count > 0 ? &last->entries.items[last->entries.count - 1] : NULL;
    if (run && run->ticks > 0 && run->dt == report->dt) {
        run->ticks += report->ticks;
    } else {
        add_entry(self, (entry){.ticks = report->ticks, .dt = report->dt});
    }
    if (is_full) begin_segment(self);
    forget_oldest(self);
}

static void on_epoch_begun(sim_observer *observer, sim_world *world, bool rewound) {
    (void)world;
    (rewound ? forget_future : sim_history_clear)(history_of(observer));
}

static void on_diverged(sim_observer *observer, sim_world *world) {
    (void)world;
    sim_history_clear(history_of(observer));
}

void sim_history_attach(sim_history *self, sim_world *world) {
    static const sim_hooks hooks = {.edited = on_edited,
                                    .ended = on_ended,
                                    .before_ticks = on_before_ticks,
                                    .after_ticks = on_after_ticks,
                                    .diverged = on_diverged,
                                    .epoch_begun = on_epoch_begun};
    self->world = world;
    sim_observe(world, &self->observer, &hooks);
}

// ---- Recalling

// Gives the first tick that is kept and is no older than the setting allows.
static uint64_t earliest_tick(const sim_history *self) {
    for (size_t i = 0; i < self->segments.count; i++) {
        const segment *each = segment_at(self, i);
        uint64_t tick = each->tick;
        double time = each->time;
        for (size_t e = 0; e < each->entries.count; e++) {
            const entry *run = &each->entries.items[e];
            if (run->ticks == 0) continue;
            const double too_old = fmax(0, ceil((horizon(self->world) - time) / run->dt));
            if (too_old <= (double)run->ticks) return tick + (uint64_t)too_old;
            tick += run->ticks;
            time += (double)run->ticks * run->dt;
        }
    }
    return sim_tick(self->world);
}

static bool check_within(const sim_history *self, uint64_t tick, sim_error *error) {
    const sim_world *world = self->world;
    if (world->options.history == 0) {
        return FAIL(error, BAD_VALUE, "tick", "world \"%s\" keeps no history; configure its history, in seconds, first",
                    world->name);
    }
    const uint64_t earliest = earliest_tick(self);
    return (tick >= earliest && tick <= sim_tick(world)) ||
           FAIL(error, BAD_VALUE, "tick", "tick must be within the history, which is from %" PRIu64 " to %" PRIu64,
                earliest, sim_tick(world));
}

static bool redo(const entry *kept, uint64_t until, sim_world *past, sim_error *error) {
    if (kept->ticks == 0)
        return sim_apply_list(past, &(sim_origin){kept->actor, .replayed = true}, &kept->edits, error);
    const uint64_t left = until - sim_tick(past);
    return sim_run(past, kept->dt, kept->ticks < left ? kept->ticks : left) || FAIL_FOR_MEMORY(error);
}

static bool rebuild(const sim_history *self, uint64_t tick, sim_world *past, sim_error *error) {
    size_t count = self->segments.count;
    if (count == 0) {
        sim_image *present = sim_image_take(self->world);
        const bool copied = present && sim_restore(past, present);
        sim_image_release(present, memory_of(self));
        return copied || FAIL_FOR_MEMORY(error);
    }
    while (segment_at(self, count - 1)->tick > tick) count--;
    const segment *from = segment_at(self, count - 1);
    if (!sim_restore(past, from->start)) return FAIL_FOR_MEMORY(error);
    for (size_t i = 0; sim_tick(past) < tick; i++) {
        if (!redo(&from->entries.items[i], tick, past, error)) return false;
    }
    return true;
}

bool sim_history_recall(const sim_history *self, uint64_t tick, sim_world *past, sim_error *error) {
    past->options = self->world->options;
    if (!check_within(self, tick, error) || !rebuild(self, tick, past, error)) return false;
    past->options = self->world->options; // The edits that were made again may have changed them.
    past->mark = sim_image_share(self->world->mark);
    return sim_release_owned_grabs(&past->state, memory_of(self)) || FAIL_FOR_MEMORY(error);
}
