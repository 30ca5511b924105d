#include "simulation/schedule.h"

#include "simulation/base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool sim_schedule_selects(sim_schedule_filter filter, const sim_scheduled *command) {
    return (filter.ticket == 0 || filter.ticket == command->origin.ticket) &&
           (filter.player == 0 || filter.player == command->origin.actor.player);
}

size_t sim_schedule_count(const sim_world *world, sim_schedule_filter filter) {
    size_t count = 0;
    for (size_t i = 0; i < world->schedule.entries.count; i++)
        count += sim_schedule_selects(filter, &world->schedule.entries.items[i]);
    return count;
}

static void free_command(const sim_world *world, const sim_scheduled *command) {
    free(command->edits.items);
    free((char *)command->origin.source);
    free((char *)command->origin.player_name);
    free((char *)command->tag);
    if (command->bytes > 0) sim_account_refund(command->origin.account, world->config->memory, command->bytes);
}

// ---- Adding

// Each player has the limit to itself, and the admins share one, so that no player can use up another's.
static bool is_within_limit(const sim_world *world, const sim_origin *origin, sim_error *error) {
    const sim_schedule *self = &world->schedule;
    const uint64_t most = world->config->scheduled;
    if (self->entries.count < most || origin->replayed) return true;
    size_t count = 0;
    for (size_t i = 0; i < self->entries.count; i++)
        count += self->entries.items[i].origin.actor.player == origin->actor.player;
    return count < most ||
           FAIL(error, LIMIT, "at_tick",
                "the limit of %" PRIu64 " commands is waiting in this world; let some run, or cancel them", most);
}

// Replaces a text, which may be NULL, by a copy, and adds its size to `bytes`.
static bool own_text(const char **text, size_t *bytes) {
    if (!*text) return true;
    *bytes += strlen(*text) + 1;
    *text = sim_text_copy(*text);
    return *text != NULL;
}

// After this, whatever its result, the command must be freed with free_command.
static bool take_memory(sim_world *world, sim_scheduled *command, sim_error *error) {
    sim_edit_list_shrink(&command->edits);
    size_t bytes = 2 * sizeof *command + command->edits.capacity; // The array of entries may be half empty.
    const bool has_source = own_text(&command->origin.source, &bytes);
    const bool has_name = own_text(&command->origin.player_name, &bytes);
    const bool has_tag = own_text(&command->tag, &bytes);
    command->bytes = 0;
    if (!has_source || !has_name || !has_tag || !ARRAY_RESERVE(&world->schedule.entries, 1))
        return FAIL_FOR_MEMORY(error);
    if (!sim_account_claim(command->origin.account, world->config->memory, bytes, error)) return false;
    command->bytes = bytes;
    return true;
}

bool sim_schedule_add(sim_world *world, sim_scheduled command, sim_error *error) {
    sim_schedule *self = &world->schedule;
    if (!is_within_limit(world, &command.origin, error)) {
        free(command.edits.items);
        return false;
    }
    if (!take_memory(world, &command, error) || !sim_approve(world, SIM_SCHEDULE, &command.origin, error)) {
        free_command(world, &command);
        return false;
    }
    if (command.origin.ticket == 0) command.origin.ticket = self->last_ticket + 1;
    if (command.origin.ticket > self->last_ticket) self->last_ticket = command.origin.ticket;
    if (command.tick < sim_tick(world)) command.tick = sim_tick(world);
    command.origin.replayed = false;

    size_t place = self->entries.count;
    while (place > 0 && self->entries.items[place - 1].tick <= command.tick) place--;
    sim_scheduled *entry = &self->entries.items[place];
    memmove(entry + 1, entry, (self->entries.count++ - place) * sizeof *entry);
    *entry = command;
    return true;
}

// ---- Running

static const sim_scheduled *next_of(const sim_schedule *self) {
    return self->entries.count > 0 ? &self->entries.items[self->entries.count - 1] : NULL;
}

uint64_t sim_schedule_next_tick(const sim_world *world) {
    const sim_scheduled *next = next_of(&world->schedule);
    return next ? next->tick : UINT64_MAX;
}

const sim_scheduled *sim_schedule_due(const sim_world *world) {
    const sim_scheduled *next = next_of(&world->schedule);
    return next && next->tick <= sim_tick(world) ? next : NULL;
}

void sim_schedule_pop(sim_world *world) {
    free_command(world, &world->schedule.entries.items[--world->schedule.entries.count]);
}

void sim_schedule_run_due(sim_world *world) {
    for (const sim_scheduled *due; (due = sim_schedule_due(world)); sim_schedule_pop(world)) {
        sim_error error;
        const bool ran = sim_apply_list(world, &due->origin, &due->edits, &error);
        NOTIFY(scheduled_ended, world, due, true, ran ? NULL : &error);
    }
}

// ---- Cancelling

void sim_schedule_fail(sim_world *world, sim_schedule_filter filter, const char *reason) {
    sim_schedule *self = &world->schedule;
    if (self->entries.count == 0) return;
    sim_error error;
    sim_error_set(&error, CONFLICT, "at_tick", "the command will not run, because %s", reason);
    for (size_t i = self->entries.count; i-- > 0;) {
        if (!sim_schedule_selects(filter, &self->entries.items[i])) continue;
        NOTIFY(scheduled_ended, world, &self->entries.items[i], false, &error);
        free_command(world, &self->entries.items[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < self->entries.count; i++) {
        if (!sim_schedule_selects(filter, &self->entries.items[i]))
            self->entries.items[kept++] = self->entries.items[i];
    }
    self->entries.count = kept;
}

bool sim_schedule_cancel(sim_world *world, const sim_origin *origin, sim_schedule_filter filter, size_t *count,
                         sim_error *error) {
    *count = sim_schedule_count(world, filter);
    if (*count == 0) return true;
    if (!sim_approve(world, SIM_CANCEL, origin, error)) return false;
    sim_schedule_fail(world, filter, "it was cancelled");
    return true;
}
