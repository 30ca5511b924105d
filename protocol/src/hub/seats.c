#include "hub/seats.h"

#include "hub/hub.h"
#include "hub/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RETRY_NS UINT64_C(1000000000)

// ---- Taking and losing seats

// Gives the index of the first seat whose client is not below this one.
static size_t place_of(const seating *self, uint64_t client) {
    size_t low = 0;
    for (size_t high = self->seats.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (self->seats.items[middle].actor.client < client) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

// A session loses its seats when it shows the token of another player, or one that may not play here.
static bool is_held_by(const seat *held, const proto_session *session, const proto_world *world) {
    const proto_credentials *shown = &session->credentials;
    return held->actor.client == session->client && held->actor.player == shown->player && shown->role >= ROLE_INPUT &&
           proto_credentials_cover(shown, world->sim.name);
}

// A new seat goes before the session's others, so any that it has lost, and that wait for a review, come last.
seat_span proto_seats_of(const proto_world *world, const proto_session *session) {
    const seating *self = &world->seating;
    const size_t first = place_of(self, session->client);
    size_t end = first;
    while (end < self->seats.count && is_held_by(&self->seats.items[end], session, world)) end++;
    return (seat_span){end > first ? &self->seats.items[first] : NULL, end - first};
}

bool proto_seats_include(seat_span seats, const char *name) {
    for (size_t i = 0; i < seats.count; i++) {
        if (strcmp(seats.items[i].name, name) == 0) return true;
    }
    return false;
}

bool proto_seats_reserve(proto_world *world, const proto_session *session) {
    return ARRAY_RESERVE(&world->seating.seats, 1) && proto_world_register_owner(world, session->client);
}

void proto_seats_take(proto_world *world, const proto_session *session, const char *name) {
    seating *self = &world->seating;
    const size_t index = place_of(self, session->client);
    seat *taken = &self->seats.items[index];
    memmove(taken + 1, taken, (self->seats.count++ - index) * sizeof *taken);
    taken->actor = (sim_actor){session->client, session->credentials.player};
    (void)snprintf(taken->name, sizeof taken->name, "%s", name);
    self->stale = true;
}

void proto_seats_clear(proto_world *world, const char *name) {
    seating *self = &world->seating;
    size_t kept = 0;
    for (size_t i = 0; i < self->seats.count; i++) {
        if (strcmp(self->seats.items[i].name, name) != 0) self->seats.items[kept++] = self->seats.items[i];
    }
    self->seats.count = kept;
    self->stale = true;
}

// In a new epoch, a name may be that of another token's player.
static bool is_kept(const seat *held, const proto_world *world) {
    const proto_session *session = proto_hub_find_session(world->hub, held->actor.client);
    const sim_player *player = sim_players_find(&world->sim.state.players, held->name);
    const uint64_t number = held->actor.player;
    const bool is_anothers = player && player->number != 0 && number != 0 && player->number != number;
    return session && is_held_by(held, session, world) && !is_anothers;
}

static void drop_lost_seats(proto_world *world) {
    seating *self = &world->seating;
    size_t kept = 0;
    for (size_t i = 0; i < self->seats.count; i++) {
        if (is_kept(&self->seats.items[i], world)) self->seats.items[kept++] = self->seats.items[i];
    }
    self->seats.count = kept;
}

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

static uint64_t end_of_grace(const proto_world *world, uint64_t since_ns) {
    return since_ns + (uint64_t)(world->sim.options.grace * NS_PER_SECOND);
}

static bool remove_absent(proto_world *world) {
    const absence_array *all = &world->seating.absences;
    for (size_t i = 0; i < all->count; i++) {
        const bool is_over = end_of_grace(world, all->items[i].since_ns) <= world->hub->now_ns;
        if (is_over && !apply(world, &sim_leave, (sim_actor){0}, all->items[i].name)) return false;
    }
    return true;
}

// ---- Reviews

uint64_t proto_seats_deadline(const proto_world *world) {
    const seating *self = &world->seating;
    if (self->stale) return self->retry_ns;
    return self->absences.count > 0 ? end_of_grace(world, self->earliest_ns) : PROTO_NEVER;
}

void proto_seats_review(proto_world *world) {
    seating *self = &world->seating;
    self->stale = false; // A session that changes while the lock is given up sets it again.
    drop_lost_seats(world);
    const bool done = join_missing(world) && list_absences(world) && remove_absent(world) && list_absences(world);
    self->stale |= !done;
    self->retry_ns = done ? 0 : world->hub->now_ns + RETRY_NS;
}

void proto_seats_free(seating *self) {
    free(self->seats.items);
    free(self->absences.items);
}
