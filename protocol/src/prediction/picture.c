#include "prediction/picture.h"

#include "simulation/fields/entities.h"

#include <math.h>
#include <stdlib.h>

#define TURN 6.283185307179586
#define GLIDE_SECONDS 0.08 // An offset falls to a third in this time.
#define GLIDE_METRES_MAX 3.0
#define OFFSET_MIN 1e-5
enum { PAIRS_MAX = 1 << 16 };

static placement difference(placement to, placement from) {
    return (placement){to.x - from.x, to.y - from.y, remainder(to.angle - from.angle, TURN)};
}

static double length_of(placement offset) {
    return sqrt(offset.x * offset.x + offset.y * offset.y);
}

static uint64_t likeness_of(const sim_world *world, orr_body_id id) {
    const sim_body_spec spec = sim_body_spec_of(world, id);
    return sim_hash_text(sim_hash_text(spec.def.shape, spec.metadata.name), spec.metadata.data) | 1;
}

void proto_picture_prepare_rollback(picture *self, const sim_world *world, orr_body_id floor) {
    for (size_t i = self->figures.count; i-- > 0 && self->figures.items[i].id > floor;) {
        figure *each = &self->figures.items[i];
        if (sim_has(world, BODY, each->id)) each->likeness = likeness_of(world, each->id);
    }
}

// ---- Following the bodies

// A body that goes much further than its velocity says was put there, and is not drawn on the way.
static void follow(picture *self, figure *fresh, const figure *old, picture_cause cause, double dt) {
    const placement moved = difference(fresh->now, old->now);
    fresh->key = old->key;
    fresh->offset = old->offset;
    if (cause == AFTER_TICK) {
        const double fastest = fmax(length_of((placement){old->motion.vel.x, old->motion.vel.y, 0}),
                                    length_of((placement){fresh->motion.vel.x, fresh->motion.vel.y, 0}));
        if (length_of(moved) <= 2 * fastest * dt + 0.5) fresh->step = moved;
    } else if (cause == AFTER_EDIT) {
        if (length_of(moved) == 0) fresh->step = old->step;
    } else if (length_of(moved) <= GLIDE_METRES_MAX) {
        fresh->step = old->step;
        fresh->offset = difference(old->offset, moved);
        self->is_gliding |= length_of(moved) > 0 || moved.angle != 0;
    }
}

// A predicted body is the nearest of those before the rollback that is like it, and that no other has been found to be.
static void follow_predicted(picture *self, const sim_world *world, figure *fresh, figure *olds, size_t count) {
    const uint64_t likeness = likeness_of(world, fresh->id);
    figure *nearest = NULL;
    double least = GLIDE_METRES_MAX;
    for (figure *old = olds; old < olds + count; old++) {
        if (old->likeness != likeness) continue;
        const double distance = length_of(difference(fresh->now, old->now));
        if (distance >= least) continue;
        nearest = old;
        least = distance;
    }
    if (!nearest) return;
    nearest->likeness = 0;
    follow(self, fresh, nearest, AFTER_ROLLBACK, 0);
}

static bool list_bodies(figure_array *figures, orr_world *engine) {
    orr_view view = {0};
    orr_view_acquire(engine, &view);
    figures->count = 0;
    const bool has_room = ARRAY_RESERVE(figures, view.count);
    for (uint32_t i = 0; has_room && i < view.count; i++) {
        if (view.flags[i] & (ORR_BODY_GONE | ORR_BODY_STATIC)) continue;
        const placement now = {view.pos[i].x, view.pos[i].y, view.motion[i].angle};
        figures->items[figures->count++] = (figure){view.id[i], .now = now, .motion = view.motion[i]};
    }
    orr_view_release(engine, &view);
    return has_room;
}

void proto_picture_take(picture *self, const sim_world *world, picture_cause cause, orr_body_id floor) {
    figure_array old = self->figures;
    self->figures = self->spare;
    self->failed |= !list_bodies(&self->figures, world->state.engine);
    const double dt = 1 / orr_world_settings(world->state.engine).rate;
    const uint64_t predicted = sim_last_id(world, BODY) > floor ? sim_last_id(world, BODY) - floor : 0;
    size_t next = 0;
    for (size_t i = 0; i < self->figures.count; i++) {
        figure *each = &self->figures.items[i];
        const bool may_differ = cause == AFTER_ROLLBACK && each->id > floor && predicted * predicted <= PAIRS_MAX;
        while (next < old.count && old.items[next].id < (may_differ ? floor + 1 : each->id)) next++;
        if (may_differ && next < old.count) {
            follow_predicted(self, world, each, old.items + next, old.count - next);
        } else if (next < old.count && old.items[next].id == each->id) {
            follow(self, each, &old.items[next], cause, dt);
        }
        if (each->key == 0) each->key = ++self->last_key;
    }
    self->spare = old;
}

// ---- Drawing

void proto_picture_glide(picture *self, double seconds) {
    if (!self->is_gliding) return;
    const double kept = 1 / (1 + seconds / GLIDE_SECONDS * (1 + seconds / GLIDE_SECONDS / 2));
    self->is_gliding = false;
    for (size_t i = 0; i < self->figures.count; i++) {
        placement *offset = &self->figures.items[i].offset;
        const bool is_left = kept * (fabs(offset->x) + fabs(offset->y) + fabs(offset->angle)) > OFFSET_MIN;
        *offset = is_left ? (placement){kept * offset->x, kept * offset->y, kept * offset->angle} : (placement){0};
        self->is_gliding |= is_left;
    }
}

proto_poses proto_picture_poses(picture *self, double behind) {
    if (!ARRAY_RESERVE(&self->poses, self->figures.count)) {
        self->failed = true;
        return (proto_poses){0};
    }
    for (size_t i = 0; i < self->figures.count; i++) {
        const figure *each = &self->figures.items[i];
        self->poses.items[i] = (proto_pose){
            .id = (double)each->id,
            .key = (double)each->key,
            .x = each->now.x + each->offset.x - behind * each->step.x,
            .y = each->now.y + each->offset.y - behind * each->step.y,
            .angle = each->now.angle + each->offset.angle - behind * each->step.angle,
            .vx = each->motion.vel.x,
            .vy = each->motion.vel.y,
            .spin = each->motion.spin,
            .correction = length_of(each->offset),
        };
    }
    return (proto_poses){self->poses.items, .count = self->figures.count};
}

void proto_picture_free(picture *self) {
    free(self->figures.items);
    free(self->spare.items);
    free(self->poses.items);
}
