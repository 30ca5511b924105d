/// A seat ties a session to a player of a world's game. Players are part of the world's state, and seats are not: they
/// outlast an epoch, and say who is connected. The functions here are called with the hub's lock and the world's claim.
#ifndef ORRERY_PROTOCOL_HUB_SEATS_H
#define ORRERY_PROTOCOL_HUB_SEATS_H

#include "simulation/state/state.h"

#include <protocol/protocol.h>

struct proto_world;

typedef struct seat {
    sim_actor actor; ///< The session, as it was when it took the seat.
    char name[PLAYER_NAME_MAX + 1];
} seat;

/// An absence is that of a player who has no seat, and who leaves when the world's `grace` is over.
typedef struct absence {
    uint64_t since_ns;
    char name[PLAYER_NAME_MAX + 1];
} absence;

typedef ARRAY_OF(absence) absence_array;

typedef struct seating {
    ARRAY_OF(seat) seats;   ///< They are in order of client.
    absence_array absences; ///< They are in order of name.
    uint64_t earliest_ns;   ///< When the longest absence began.
    bool stale;             ///< Whether seats or players have come or gone since the last review.
    uint64_t retry_ns;      ///< If memory ran out in a review, the next is not before this time.
} seating;

typedef struct seat_span {
    const seat *items;
    size_t count;
} seat_span;

/// Gives the seats that a session holds under its present token.
seat_span proto_seats_of(const struct proto_world *world, const proto_session *session);

bool proto_seats_include(seat_span seats, const char *name);

/// Makes sure that proto_seats_take cannot fail. @return False if memory ran out.
bool proto_seats_reserve(struct proto_world *world);

/// The session must not hold a seat of this name yet, and must be among the world's owners.
void proto_seats_take(struct proto_world *world, const proto_session *session, const char *name);

/// Takes away all the seats of a player who has left.
void proto_seats_clear(struct proto_world *world, const char *name);

/// Takes away the seats of sessions that have gone, or may no longer hold them.
void proto_seats_drop_lost(struct proto_world *world);

/// Gives the time when a player who has been absent since this one is to leave.
uint64_t proto_seats_end_of_grace(const struct proto_world *world, uint64_t since_ns);

/// Gives the time when a review is next due, or PROTO_NEVER.
uint64_t proto_seats_deadline(const struct proto_world *world);

void proto_seats_free(seating *self);

#endif
