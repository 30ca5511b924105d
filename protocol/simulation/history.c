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
typedef struct history_entry {
    char *command;
    sim_actor actor;
    uint64_t ticks;
    double dt;
} history_entry;

typedef struct history_segment {
    sim_image *start;
    uint64_t tick;
    double time;
    ARRAY_OF(history_entry) entries;
    size_t steps;
} history_segment;

static history_segment *span_at(const sim_history *self, size_t index) {
    return self->segments.items[index];
}

static history_segment *latest(const sim_history *self) {
    return self->segments.count > 0 ? span_at(self, self->segments.count - 1) : NULL;
}

static size_t bytes_of(const history_entry *self) {
    return sizeof *self + (self->command ? strlen(self->command) + 1 : 0);
}

// ---- Forgetting

static void drop_last_deed(proto_world *world, history_segment *from) {
    const history_entry *last = &from->entries.items[--from->entries.count];
    world->history.bytes -= bytes_of(last);
    sim_budget_refund(&world->hub->memory, bytes_of(last));
    free(last->command);
}

static void drop_span(proto_world *world, history_segment *dropped) {
    hub_unlock(world->hub);
    sim_array_remove(&world->history.segments, dropped);
    while (dropped->entries.count > 0) drop_last_deed(world, dropped);
    world->history.bytes -= sim_image_bytes(dropped->start);
    sim_image_release(dropped->start, &world->hub->memory);
    free(dropped->entries.items);
    free(dropped);
    hub_lock(world->hub);
}

void sim_history_clear(proto_world *world) {
    sim_history *self = &world->history;
    while (latest(self)) drop_span(world, latest(self));
    free(self->segments.items);
    self->segments = (sim_pointer_array){0};
}

static double horizon(const proto_world *world) {
    return orr_world_progress(world->state.engine).time - world->history.seconds - TIME_SLACK;
}

static void forget_oldest(proto_world *world) {
    const sim_history *self = &world->history;
    const uint64_t bytes_max = world->hub->limits.memory_bytes / MEMORY_SHARE;
    while (self->segments.count > 0) {
        const bool outlived = self->segments.count > 1 && span_at(self, 1)->time <= horizon(world);
        if (!outlived && self->bytes <= bytes_max) return;
        drop_span(world, span_at(self, 0));
    }
}

// ---- Keeping

static void begin_span(proto_world *world) {
    sim_history *self = &world->history;
    history_segment *begun = ARRAY_RESERVE(&self->segments, 1) ? malloc(sizeof *begun) : NULL;
    hub_unlock(world->hub);
    sim_image *start = begun ? sim_image_take(&world->state, &world->hub->memory) : NULL;
    hub_lock(world->hub);
    if (!start) {
        free(begun);
        sim_history_clear(world);
        return;
    }
    const orr_progress now = orr_world_progress(world->state.engine);
    *begun = (history_segment){.start = start, .tick = now.tick, .time = now.time};
    self->segments.items[self->segments.count++] = begun;
    self->bytes += sim_image_bytes(start);
}

// Takes over the deed's command.
static void add_deed(proto_world *world, history_entry added) {
    history_segment *last = latest(&world->history);
    if (ARRAY_RESERVE(&last->entries, 1) && sim_budget_claim(&world->hub->memory, bytes_of(&added))) {
        last->entries.items[last->entries.count++] = added;
        world->history.bytes += bytes_of(&added);
    } else {
        free(added.command);
        sim_history_clear(world);
    }
}

void sim_history_before_ticks(proto_world *world) {
    if (world->registered && world->history.seconds > 0 && !latest(&world->history)) begin_span(world);
}

void sim_history_after_ticks(proto_world *world, double dt, uint64_t ticks) {
    history_segment *last = latest(&world->history);
    if (!last) return;
    const bool is_full = ++last->steps >= SPAN_STEPS;
    history_entry *run = last->entries.count > 0 ? &last->entries.items[last->entries.count - 1] : NULL;
    if (run && !run->command && run->dt == dt) {
        run->ticks += ticks;
    } else {
        add_deed(world, (history_entry){.ticks = ticks, .dt = dt});
    }
    if (is_full) begin_span(world);
    forget_oldest(world);
}

void sim_history_note_edit(proto_world *world, sim_actor actor, const char *text) {
    if (!latest(&world->history)) return;
    char *copy = world->history.seconds > 0 ? sim_text_copy(text) : NULL;
    if (copy) {
        add_deed(world, (history_entry){.command = copy, .actor = actor});
        forget_oldest(world);
    } else {
        sim_history_clear(world);
    }
}

// The rewind may have ended grabs, which no deed tells of, so what follows starts from a new image.
void sim_history_cut(proto_world *world) {
    const uint64_t now = proto_world_tick(world);
    sim_history *self = &world->history;
    while (latest(self) && latest(self)->tick >= now) drop_span(world, latest(self));
    history_segment *last = latest(self);
    if (!last) return;
    size_t kept = 0;
    for (uint64_t left = now - last->tick; left > 0; kept++) {
        history_entry *each = &last->entries.items[kept];
        if (each->ticks > left) each->ticks = left;
        left -= each->ticks;
    }
    while (last->entries.count > kept) drop_last_deed(world, last);
    begin_span(world);
}

// ---- Recalling

// The first tick that is kept and no older than the setting allows.
static uint64_t earliest_tick(const proto_world *world) {
    for (size_t i = 0; i < world->history.segments.count; i++) {
        const history_segment *each = span_at(&world->history, i);
        uint64_t tick = each->tick;
        double time = each->time;
        for (size_t d = 0; d < each->entries.count; d++) {
            const history_entry *run = &each->entries.items[d];
            if (run->command) continue;
            const double too_old = fmax(0, ceil((horizon(world) - time) / run->dt));
            if (too_old <= (double)run->ticks) return tick + (uint64_t)too_old;
            tick += run->ticks;
            time += (double)run->ticks * run->dt;
        }
    }
    return proto_world_tick(world);
}

static bool redo(const history_entry *self, uint64_t until, proto_world *past, sim_error *error) {
    if (!self->command) {
        const uint64_t left = until - proto_world_tick(past);
        const step_plan plan = {.ticks = self->ticks < left ? self->ticks : left, .dt = self->dt};
        return proto_step_run_whole(past, &plan) || FAIL_FOR_MEMORY(error);
    }
    cJSON *json = cJSON_Parse(self->command);
    const bool ok = json ? proto_command_redo(past, self->actor, json, NULL, error) : FAIL_FOR_MEMORY(error);
    cJSON_Delete(json);
    return ok;
}

static bool check_within(const proto_world *world, uint64_t tick, sim_error *error) {
    if (world->history.seconds == 0) {
        return FAIL(error, BAD_VALUE, "tick", "world \"%s\" keeps no history; configure its history, in seconds, first",
                    world->name);
    }
    const uint64_t earliest = earliest_tick(world);
    return (tick >= earliest && tick <= proto_world_tick(world)) ||
           FAIL(error, BAD_VALUE, "tick", "tick must be within the history, which is from %" PRIu64 " to %" PRIu64,
                earliest, proto_world_tick(world));
}

bool sim_history_recall(const proto_world *world, uint64_t tick, proto_world *past, sim_error *error) {
    if (!check_within(world, tick, error)) return false;
    size_t count = world->history.segments.count;
    if (count == 0) return proto_world_copy_state(past, world) || FAIL_FOR_MEMORY(error);
    while (span_at(&world->history, count - 1)->tick > tick) count--;
    const history_segment *from = span_at(&world->history, count - 1);
    if (!proto_world_restore(past, from->start)) return FAIL_FOR_MEMORY(error);
    for (size_t i = 0; proto_world_tick(past) < tick; i++) {
        if (!redo(&from->entries.items[i], tick, past, error)) return false;
    }
    return true;
}
