#include "hub/seat_review.h"

#include "hub/hub.h"

#include <stdlib.h>
#include <string.h>

#define RETRY_NS UINT64_C(1000000000)

// ---- The host's own joins and leaves

static bool apply(proto_world *world, const sim_edit_type *type, sim_actor actor, const char *name) {
    sim_edit_buffer buffer;
    const sim_edit edit = sim_edit_new(type, &buffer);
    GIVE(edit.values, ((sim_player_args *)edit.values.data)->player, name);
    sim_error error;
    proto_clock_catch_up(world);
    hub_unlock(world->hub);
    const bool applied = sim_apply_alone(&world->sim, &(sim_origin){.actor = actor}, &edit, &error);
    hub_lock(world->hub);
    return applied;
}

// Of two seats with one name, a token's comes before an admin's, so that the player is that token's again.
static int compare_seats(const void *left, const void *right) {
    const seat *a = left;
    const seat *b = right;
    const int by_name = strcmp(a->name, b->name);
    const int by_number = sim_compare_ids(&b->actor.player, &a->actor.player);
    return by_name != 0 ? by_name : by_number != 0 ? by_number : sim_compare_ids(&a->actor.client, &b->actor.client);
}

// One who cannot join, as in a full world, loses the seat. @return False if memory ran out for the list.
static bool join_missing(proto_world *world) {
    const seating *self = &world->seating;
    ARRAY_OF(seat) missing = {0};
    bool listed = true;
    for (size_t i = 0; listed && i < self->seats.count; i++) {
        const seat *each = &self->seats.items[i];
        listed = sim_players_find(&world->sim.state.players, each->name) || ARRAY_APPEND(&missing, *each);
    }
    if (missing.count > 1) qsort(missing.items, missing.count, sizeof(seat), compare_seats);
    for (size_t i = 0; listed && i < missing.count; i++) {
        const seat *each = &missing.items[i];
        if (!apply(world, &sim_join, each->actor, each->name)) proto_seats_clear(world, each->name);
    }
    free(missing.items);
    return listed;
}

// ---- Absences

static int compare_with_absence(const void *name, const void *listed) {
    return strcmp(name, ((const absence *)listed)->name);
}

static uint64_t absent_since(const proto_world *world, const char *name) {
    const absence_array *all = &world->seating.absences;
    const absence *found =
        all->count > 0 ? bsearch(name, all->items, all->count, sizeof *found, compare_with_absence) : NULL;
    return found ? found->since_ns : world->hub->now_ns;
}

// A player whom an admin made has no number, and is never absent.
static bool list_absences(proto_world *world) {
    seating *self = &world->seating;
    const sim_players *players = &world->sim.state.players;
    bool is_seated[PLAYERS_MAX] = {0};
    for (size_t i = 0; i < self->seats.count; i++) {
        const sim_player *seated = sim_players_find(players, self->seats.items[i].name);
        if (seated) is_seated[seated - players->list.items] = true;
    }
    absence_array found = {0};
    uint64_t earliest_ns = PROTO_NEVER;
    for (size_t i = 0; i < players->list.count; i++) {
        const sim_player *each = &players->list.items[i];
        if (is_seated[i] || each->number == 0) continue;
        absence noted = {.since_ns = absent_since(world, each->name)};
        memcpy(noted.name, each->name, sizeof noted.name);
        if (noted.since_ns < earliest_ns) earliest_ns = noted.since_ns;
        if (ARRAY_APPEND(&found, noted)) continue;
        free(found.items);
        return false;
    }
    free(self->absences.items);
    self->absences = found;
    self->earliest_ns = earliest_ns;
    return true;
}

static bool remove_absent(proto_world *world) {
    const absence_array *all = &world->seating.absences;
    for (size_t i = 0; i < all->count; i++) {
        const bool is_over = proto_seats_end_of_grace(world, all->items[i].since_ns) <= world->hub->now_ns;
        if (is_over && !apply(world, &sim_leave, (sim_actor){0}, all->items[i].name)) return false;
    }
    return true;
}

void proto_seats_review(proto_world *world) {
    seating *self = &world->seating;
    self->stale = false; // A session that changes while the lock is given up sets it again.
    proto_seats_drop_lost(world);
    const bool done = join_missing(world) && list_absences(world) && remove_absent(world) && list_absences(world);
    self->stale |= !done;
    self->retry_ns = done ? 0 : world->hub->now_ns + RETRY_NS;
}
