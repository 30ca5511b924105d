/// A quantised state is what a snapshot shows: the bodies that are not static, as whole multiples of a precision. It
/// depends on the world's present state alone, so subscribers who were sent the same quantised state can share the next
/// delta, however each of them came by it.
#ifndef ORRERY_PROTOCOL_REPLICATION_QUANTISE_H
#define ORRERY_PROTOCOL_REPLICATION_QUANTISE_H

#include "simulation/base/account.h"
#include "json/number.h"

#include <protocol/binary.h>

typedef struct region {
    bool given;
    orr_pos min, max;
} region;

/// A filter says how a subscriber looks at a world. Equal filters give equal quantised states.
typedef struct view_filter {
    double precision;
    region region;
} view_filter;

/// These give an order, as for qsort, in which equal regions are neighbours, and so are equal filters.
int proto_region_compare(const region *a, const region *b);
int proto_view_filter_compare(const view_filter *a, const view_filter *b);

typedef struct quantised_body {
    orr_body_id id;
    int64_t value[ORR_BINARY_VALUES];
} quantised_body;

typedef struct quantised_state {
    size_t references;
    sim_budget *charged, *account; ///< `charged` is NULL until it is kept.
    double time;
    number_grid grid;
    size_t count;
    quantised_body bodies[]; ///< They are in id order.
} quantised_state;

/// @return A quantised state with one reference, or NULL if memory ran out.
quantised_state *proto_quantise(orr_world *engine, const view_filter *through);

/// Adds a reference that outlasts the tick, and so counts against `memory` and the account of the first to keep it.
bool proto_quantised_keep(quantised_state *self, sim_budget *account, sim_budget *memory, sim_error *error);

/// NULL is allowed.
void proto_quantised_release(quantised_state *self);

/// A walk goes through the bodies of two quantised states together, in id order. Start it with the states alone.
typedef struct quantised_walk {
    const quantised_state *before, *after; ///< `before` may be NULL, for a state with no bodies.
    size_t passed_before, passed_after;
    const quantised_body *was, *now; ///< The present body in each, or NULL in the one that lacks it.
} quantised_walk;

static inline bool quantised_walk_next(quantised_walk *self) {
    const bool more_before = self->before && self->passed_before < self->before->count;
    const quantised_body *was = more_before ? &self->before->bodies[self->passed_before] : NULL;
    const quantised_body *now =
        self->passed_after < self->after->count ? &self->after->bodies[self->passed_after] : NULL;
    self->was = was && (!now || was->id <= now->id) ? was : NULL;
    self->now = now && (!was || now->id <= was->id) ? now : NULL;
    self->passed_before += self->was != NULL;
    self->passed_after += self->now != NULL;
    return was || now;
}

#endif
