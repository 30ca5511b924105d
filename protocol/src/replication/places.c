#include "replication/places.h"

#include "simulation/fields/entities.h"

#include <math.h>
#include <stdlib.h>

static const extent nowhere = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
static const extent everywhere = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};

// ---- Extents

static double length_of(orr_vec2 vector) {
    return sqrt((double)vector.x * vector.x + (double)vector.y * vector.y);
}

// Gives a distance from a shape's frame within which all of it lies.
static double reach_of(const orr_shape_def *shape) {
    double reach = shape->shape == ORR_BOX ? length_of(shape->size) / 2 : 0;
    if (shape->shape == ORR_CAPSULE) reach = shape->length / 2;
    for (uint32_t i = 0; i < shape->point_count; i++) reach = fmax(reach, length_of(shape->points[i]));
    return length_of(shape->pos) + reach + shape->radius;
}

// A level's `pos` can be far from the part of it that a subscriber sees, so a static body is placed by its reach.
static extent extent_of_static(const sim_world *world, orr_body_id id) {
    const orr_body_def def = sim_body_spec_of(world, id).def;
    double reach = reach_of(&(orr_shape_def){.shape = def.shape,
                                             .radius = def.radius,
                                             .size = def.size,
                                             .length = def.length,
                                             .points = def.points,
                                             .point_count = def.point_count});
    for (uint32_t i = 0; i < def.shape_count; i++) reach = fmax(reach, reach_of(&def.shapes[i]));
    return (extent){{def.pos.x - reach, def.pos.y - reach}, {def.pos.x + reach, def.pos.y + reach}};
}

static extent extent_round(extent a, extent b) {
    return (extent){{fmin(a.min.x, b.min.x), fmin(a.min.y, b.min.y)}, {fmax(a.max.x, b.max.x), fmax(a.max.y, b.max.y)}};
}

// ---- Updating

static size_t charge_for(const proto_places *self) {
    return (self->bodies.capacity + self->spare.capacity) * sizeof(body_place) +
           self->moves.capacity * sizeof(body_move);
}

/// A walk goes through the engine's bodies, their places and their differences together.
typedef struct place_walk {
    const sim_world *world;
    orr_view view;
    const body_place_array *places;
    const difference *differences;
    size_t difference_count;
    size_t passed_bodies, passed_places, passed_differences;
} place_walk;

static body_move next_move(place_walk *walk) {
    const orr_view *view = &walk->view;
    const orr_body_id seen = walk->passed_bodies < view->count ? view->id[walk->passed_bodies] : UINT64_MAX;
    body_move move = {{seen, nowhere, nowhere}, .before = nowhere};
    if (walk->passed_places < walk->places->count && walk->places->items[walk->passed_places].id <= seen) {
        move.place = walk->places->items[walk->passed_places++];
        move.before = move.place.now;
    }
    for (; walk->passed_differences < walk->difference_count; walk->passed_differences++) {
        const difference *each = &walk->differences[walk->passed_differences];
        if (each->kind != BODY || each->id > move.place.id) break;
        if (each->id == move.place.id) move.difference = each;
    }
    const size_t index = walk->passed_bodies;
    walk->passed_bodies += move.place.id == seen;
    if (move.place.id != seen || (view->flags[index] & ORR_BODY_GONE)) {
        move.place.now = nowhere;
    } else if (!(view->flags[index] & ORR_BODY_STATIC)) {
        move.place.now = (extent){view->pos[index], view->pos[index]};
    } else if (move.difference || move.before.min.x > move.before.max.x) {
        move.place.now = extent_of_static(walk->world, seen);
    }
    return move;
}

static bool walk_places(proto_places *self, place_walk *walk) {
    self->spare.count = self->moves.count = 0;
    if (!ARRAY_RESERVE(&self->spare, walk->view.count)) return false;
    while (walk->passed_bodies < walk->view.count || walk->passed_places < walk->places->count) {
        body_move move = next_move(walk);
        const extent now = move.place.now;
        if (move.difference || now.min.x != move.before.min.x || now.min.y != move.before.min.y) {
            move.place.ever = extent_round(move.place.ever, now);
            if (!ARRAY_APPEND(&self->moves, move)) return false;
        }
        if (now.min.x <= now.max.x) self->spare.items[self->spare.count++] = move.place;
    }
    const body_place_array old = self->bodies;
    self->bodies = self->spare;
    self->spare = old;
    return true;
}

bool proto_places_update(proto_places *self, const sim_world *world, const difference *differences, size_t count) {
    place_walk walk = {world, .places = &self->bodies, .differences = differences, .difference_count = count};
    const size_t charged = charge_for(self);
    orr_view_acquire(world->state.engine, &walk.view);
    self->generation = walk.view.generation;
    const bool walked = walk_places(self, &walk);
    orr_view_release(world->state.engine, &walk.view);
    sim_budget_force(world->config->memory, charge_for(self) - charged);
    return walked;
}

bool proto_places_restart(proto_places *self, const sim_world *world) {
    if (!proto_places_update(self, world, NULL, 0)) return false;
    for (size_t i = 0; i < self->bodies.count; i++) self->bodies.items[i].ever = everywhere;
    return true;
}

bool proto_places_are_behind(const proto_places *self, const sim_world *world) {
    orr_view view = {0};
    orr_view_acquire(world->state.engine, &view);
    const bool is_behind = view.generation != self->generation;
    orr_view_release(world->state.engine, &view);
    return is_behind;
}

void proto_places_free(proto_places *self, const sim_world *world) {
    sim_budget_refund(world->config->memory, charge_for(self));
    free(self->bodies.items);
    free(self->spare.items);
    free(self->moves.items);
    *self = (proto_places){0};
}
