#include "hub/seats.h"

#include "hub/hub.h"
#include "hub/session.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

bool proto_seats_reserve(proto_world *world) {
    return ARRAY_RESERVE(&world->seating.seats, 1);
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

void proto_seats_drop_lost(proto_world *world) {
    seating *self = &world->seating;
    size_t kept = 0;
    for (size_t i = 0; i < self->seats.count; i++) {
        if (is_kept(&self->seats.items[i], world)) self->seats.items[kept++] = self->seats.items[i];
    }
    self->seats.count = kept;
}

uint64_t proto_seats_end_of_grace(const proto_world *world, uint64_t since_ns) {
    return since_ns + (uint64_t)(world->sim.options.grace * NS_PER_SECOND);
}

uint64_t proto_seats_deadline(const proto_world *world) {
    const seating *self = &world->seating;
    if (self->stale) return self->retry_ns;
    return self->absences.count > 0 ? proto_seats_end_of_grace(world, self->earliest_ns) : PROTO_NEVER;
}

void proto_seats_free(seating *self) {
    free(self->seats.items);
    free(self->absences.items);
}
