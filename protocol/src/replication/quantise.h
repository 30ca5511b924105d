/// A frame is what a snapshot shows: the bodies that are not static, as whole multiples of a precision. It depends on
/// the world's present state alone, so subscribers who were sent the same frame can share the next delta, however each
/// of them came by it.
#ifndef ORRERY_PROTOCOL_FRAMES_H
#define ORRERY_PROTOCOL_FRAMES_H

#include "auth/accounts.h"
#include "json/number.h"

#include <protocol/binary.h>

typedef struct region {
    bool given;
    orr_pos min, max;
} region;

/// How a subscriber looks at a world. Equal lenses give equal frames.
typedef struct lens {
    double precision;
    region region;
} lens;

/// An order, as for qsort, in which equal lenses are neighbours.
int lens_compare(const lens *a, const lens *b);

typedef struct frame_body {
    orr_body_id id;
    int64_t value[ORR_BINARY_VALUES];
} frame_body;

typedef struct frame {
    size_t references;
    budget *charged, *account; ///< `charged` is NULL until it is kept.
    double time;
    number_grid grid;
    size_t count;
    frame_body bodies[]; ///< In id order.
} frame;

/// @return A frame with one reference, or NULL if memory ran out.
frame *frame_capture(orr_world *engine, const lens *through);

/// Adds a reference that outlasts the tick, and so counts against `memory` and the account of the first to keep it.
bool frame_keep(frame *self, budget *account, budget *memory, fault *why);

/// NULL is allowed.
void frame_release(frame *self);

/// Goes through the bodies of two frames together, in id order. Start it with the frames alone.
typedef struct frame_walk {
    const frame *before, *after; ///< `before` may be NULL, for one with no bodies.
    size_t passed_before, passed_after;
    const frame_body *was, *now; ///< The present body in each, or NULL in the one that lacks it.
} frame_walk;

static inline bool frame_walk_next(frame_walk *self) {
    const bool more_before = self->before && self->passed_before < self->before->count;
    const frame_body *was = more_before ? &self->before->bodies[self->passed_before] : NULL;
    const frame_body *now = self->passed_after < self->after->count ? &self->after->bodies[self->passed_after] : NULL;
    self->was = was && (!now || was->id <= now->id) ? was : NULL;
    self->now = now && (!was || now->id <= was->id) ? now : NULL;
    self->passed_before += self->was != NULL;
    self->passed_after += self->now != NULL;
    return was || now;
}

#endif
