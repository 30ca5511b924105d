// Before a tick, finds what each character stands on, and follows the ground along the way that it is about to walk.
// The steps that it can take there become its treads: their risers let it in, and settle.c lifts it onto them.
#include "broad_phase/broad_phase.h"
#include "characters/characters.h"
#include "characters/terrain.h"

#define SLOP ((double)ORR_SLOP)
#define STRIDE_MAX 0.1     ///< m between the places at which the ground is looked at.
#define LOOK_AHEAD 0.01    ///< m. It looks at least this far, however slowly it walks.
#define SLOPE_MARGIN 1e-5f ///< A slope of just `max_slope` can be stood on, however its points were rounded.

enum { STRIDES_MAX = 16 };

static bool add_tread(orr_walker *walker, uint64_t piece, orr_tread tread) {
    if (orr_tread_of(walker, piece) != ORR_AS_USUAL) return true;
    if (walker->tread_count == ORR_TREADS_MAX) return false;
    walker->tread_pieces[walker->tread_count] = piece;
    walker->treads[walker->tread_count++] = (uint8_t)tread;
    return true;
}

/// Gives a tread to each piece that the character would touch at the same point as this foothold.
static void add_treads_at(const orr_terrain *terrain, orr_walker *walker, const orr_foothold *at, orr_pos shift,
                          orr_tread tread) {
    for (uint32_t index = 0; index < terrain->count; index++) {
        orr_foothold hold;
        if (orr_try_foothold(terrain, index, shift, &hold) && !hold.is_plain &&
            pos_length(pos_sub(hold.point, at->point)) < 2.0 * SLOP)
            add_tread(walker, hold.piece, tread);
    }
}

/// A walk along the ground, one stride at a time.
typedef struct walk {
    const orr_terrain *terrain;
    orr_walker *walker;
    orr_pos move;       ///< The straight move over the ground that the tick would give it.
    orr_vec2 frame_vel; ///< The velocity of the ground's body under its feet.
    double fraction;    ///< How much of the tick has been walked.
    double reach;       ///< How much of the move it may make. It is less than 1 only under a ceiling.
    orr_foothold last;  ///< Where it last stood. The point is relative to where it is now.
} walk;

static orr_pos shift_against(const walk *self, uint32_t slot) {
    const orr_terrain *terrain = self->terrain;
    const orr_pos own = {self->move.x * self->fraction, 0.0};
    if (slot == self->walker->ground) return own;
    const float dt = terrain->step->dt;
    const orr_vec2 vel = vec_sub(orr_starting_vel(terrain->instant.world, slot, dt), self->frame_vel);
    return pos_step(own, pos_inv_rotate(pos_of(vel), terrain->frame), -(double)dt * self->fraction);
}

/// Returns the height up to which a piece is in the way neither of the character's straight move nor of its walk.
static double free_height(const walk *self) {
    return mind(self->last.lift, self->move.y * self->fraction);
}

/// A step is measured from the ground that leads up to it, or from the feet if that falls away.
static bool can_climb(const walk *self, const orr_foothold *hold) {
    if (orr_tread_of(self->walker, hold->piece) != ORR_AS_USUAL)
        return orr_tread_of(self->walker, hold->piece) != ORR_BARS;
    const orr_pos top = hold->is_plain ? hold->point : hold->crest;
    const double slope = self->last.is_plain ? orr_gradient_of(self->last.normal) * (top.x - self->last.point.x) : 0.0;
    const double most = self->last.point.y + maxd(slope, 0.0) + (double)self->walker->character.step + SLOP;
    if (hold->is_plain) return top.y <= most;
    return orr_levels_out(self->terrain, hold, shift_against(self, orr_slot_of_piece(hold->piece)), most);
}

/// A loose body that is lighter than the character is pushed along, however low it is.
static bool is_pushed_aside(const walk *self, const orr_foothold *hold) {
    const orr_world *world = self->terrain->instant.world;
    const uint32_t slot = orr_slot_of_piece(hold->piece);
    if (!orr_is_dynamic(world, slot)) return false;
    const bool is_loose = slot != self->walker->ground && !(world->state.flags[slot] & BODY_LINKED);
    const orr_solver_mass *mass = world->derived.solver_mass;
    return (is_loose && mass[slot].mass < mass[self->walker->slot].mass) || !can_climb(self, hold);
}

/// Finds how the character would stand on a piece at this stride. If the piece is over its head, and cannot be pushed
/// away, that lowers `*ceiling` instead.
static bool find_foothold(const walk *self, uint32_t index, orr_foothold *hold, double *ceiling) {
    const orr_terrain *terrain = self->terrain;
    const uint32_t slot = orr_slot_of_piece(terrain->step->scratch->keys.at[index]);
    const orr_pos shift = shift_against(self, slot);
    if (!orr_try_foothold(terrain, index, shift, hold)) return false;
    const double rise = hold->lift - self->last.lift;
    if (hold->is_one_way && orr_tread_of(self->walker, hold->piece) == ORR_AS_USUAL)
        return hold->is_plain && rise <= ORR_ONE_WAY_REACH;
    if (hold->lift <= free_height(self)) return true;
    const double headroom = orr_headroom_under(terrain, index, shift);
    if (headroom < self->last.lift - SLOP) return !is_pushed_aside(self, hold);
    if (!orr_is_dynamic(terrain->instant.world, slot)) *ceiling = mind(*ceiling, headroom);
    return false;
}

/// Lets the character into the pieces that its straight move would meet at this stride.
static bool pass_risers(const walk *self) {
    const double height = self->move.y * self->fraction + (double)ORR_TOUCHING;
    for (uint32_t index = 0; index < self->terrain->count; index++) {
        orr_foothold hold;
        double ceiling = 0.0;
        if (find_foothold(self, index, &hold, &ceiling) && hold.lift > height &&
            (hold.is_plain || can_climb(self, &hold)) &&
            !add_tread(self->walker, hold.piece, hold.is_plain ? ORR_PASSES_RISER : ORR_PASSES))
            return false;
    }
    return true;
}

/// @return False if the character can go no further than it was.
static bool take_stride(walk *self, double stride) {
    orr_foothold best = {.lift = -INFINITY};
    double ceiling = INFINITY;
    double best_height = -INFINITY;
    self->last.point.x -= stride;
    for (uint32_t index = 0; index < self->terrain->count; index++) {
        orr_foothold hold;
        if (!find_foothold(self, index, &hold, &ceiling)) continue;
        const double height = hold.lift + (hold.is_plain ? (double)ORR_TOUCHING : 0.0);
        if (height > best_height) best = hold;
        best_height = maxd(best_height, height);
    }
    if (best.lift < self->last.lift - (double)self->walker->character.step - SLOP) return true;
    if (best.lift > free_height(self) && !can_climb(self, &best)) {
        const orr_pos shift = shift_against(self, orr_slot_of_piece(best.piece));
        if (best.is_corner) add_treads_at(self->terrain, self->walker, &best, shift, ORR_BARS);
        return false;
    }
    if (best.lift > maxd(self->last.lift + (double)ORR_TOUCHING, ceiling + SLOP)) {
        // A riser stops it by itself, but no contact would on its way up round a corner.
        if (!best.is_plain || self->walker->tread_count > 0) self->reach = self->fraction - stride / self->move.x;
        return false;
    }
    const bool meets_something = best.lift > self->move.y * self->fraction + (double)ORR_TOUCHING;
    if (meets_something && !pass_risers(self)) return false;
    self->last = best;
    return true;
}

/// @return The share of the distance that the character may go.
static double plan_treads(orr_terrain *terrain, orr_walker *walker, const orr_foothold *footing, double distance) {
    if (!footing->is_plain) {
        add_tread(walker, footing->piece, ORR_BEARS);
        add_treads_at(terrain, walker, footing, (orr_pos){0}, ORR_PASSES);
    }
    if (distance == 0.0) return 1.0;
    const orr_pos along = footing->is_plain ? (orr_pos){footing->normal.y, -footing->normal.x} : (orr_pos){1.0, 0.0};
    const orr_vec2 belt = vec_scale(orr_right_of(walker->normal), walker->belt_speed);
    walk self = {terrain,
                 walker,
                 pos_scale(along, copysign(maxd(fabs(distance), LOOK_AHEAD), distance)),
                 vec_sub(walker->ground_vel, belt),
                 .reach = 1.0,
                 .last = *footing};

    // On level ground, most often nothing at all is above the feet.
    const double drift = (double)(vec_length(self.frame_vel) * terrain->step->dt);
    const orr_pos half = terrain->half_size;
    orr_gather_terrain(
        terrain, (orr_pos){-half.x + mind(self.move.x, 0.0) - drift, -half.y + mind(self.move.y, 0.0) + 0.5 * SLOP},
        (orr_pos){half.x + maxd(self.move.x, 0.0) + drift, 0.0});
    if (terrain->count == 0) return 1.0;
    const double across = fabs(self.move.x);
    orr_gather_surroundings(terrain, across + drift,
                            (double)walker->character.step + across * orr_steepest_gradient(walker));
    const int strides = 1 + (int)mind(across / mind(STRIDE_MAX, half.x), STRIDES_MAX - 1);
    for (int stride = 1; stride <= strides; stride++) {
        self.fraction = (double)stride / strides;
        if (!take_stride(&self, self.move.x / strides)) break;
    }
    return self.reach;
}

/// Ground that is not dynamic may change its velocity at once, and takes the character with it.
static void stand_on(const orr_terrain *terrain, orr_walker *walker, const orr_foothold *footing) {
    const orr_world *world = terrain->instant.world;
    const uint32_t ground = orr_slot_of_piece(footing->piece);
    walker->on_ground = true;
    walker->ground = ground;
    walker->gap = (float)-footing->lift;
    walker->normal = orr_ground_normal_of(terrain, footing);
    walker->ground_vel = orr_vel_at_foothold(terrain, footing, orr_starting_vel(world, ground, terrain->step->dt),
                                             world->state.motion[ground].spin, &walker->arm, &walker->belt_speed);
    if (!orr_is_dynamic(world, ground) && world->state.id[ground] == walker->character.ground)
        walker->carry = vec_sub(walker->ground_vel, walker->character.ground_vel);
}

static void plan_under_gravity(orr_step *step, orr_walker *walker) {
    const orr_character *character = &walker->character;
    orr_terrain terrain;
    orr_foothold footing = {0};
    const bool had_footing = character->footing != ORR_AIRBORNE;
    if (had_footing) {
        orr_open_terrain(&terrain, step, walker, false);
        const double heading = (character->speed > 0.0f) - (character->speed < 0.0f);
        if (orr_find_footing(&terrain, ORR_FOOTING_GAP, heading, &footing)) stand_on(&terrain, walker, &footing);
    }
    const orr_vec2 along = orr_right_of(walker->normal);
    const orr_vec2 vel = vec_add(step->world->state.motion[walker->slot].vel, walker->carry);
    const float speed = vec_dot(vec_sub(vel, walker->ground_vel), along);
    const float most = (walker->on_ground ? character->accel : character->air_accel) * step->dt;
    walker->target_speed = character->speed;
    walker->planned_speed = speed + clampf(character->speed - speed, -most, most);
    const float fastest = fabsf(speed) > fabsf(walker->planned_speed) ? speed : walker->planned_speed;
    const float over_body = fastest + walker->belt_speed;
    const double distance = fabsf(over_body) > ORR_SLOP ? (double)(over_body * step->dt) : 0.0;
    const double reach = had_footing && walker->on_ground ? plan_treads(&terrain, walker, &footing, distance) : 1.0;
    if (reach < 1.0) {
        walker->target_speed = walker->planned_speed = (float)reach * over_body - walker->belt_speed;
        walker->carry = vec_add(walker->carry, vec_scale(along, walker->planned_speed - speed));
    }
    const float change = reach < 1.0 ? 0.0f : walker->planned_speed - speed;
    walker->gain = vec_scale(along, change + walker->gravity * step->dt * vec_dot(walker->up, along));
}

static void plan(orr_step *step, orr_walker *walker) {
    const orr_character *character = &walker->character;
    const uint32_t slot = (uint32_t)walker->slot;
    const orr_vec2 gravity = orr_gravity_on(step->world, slot);
    walker->gravity = vec_length(gravity);
    if (walker->gravity == 0.0f) {
        walker->gain =
            vec_limit(vec_sub(character->vel, step->world->state.motion[slot].vel), character->accel * step->dt);
        return;
    }
    const orr_pos down = pos_of(gravity);
    walker->normal = walker->up = vec_of(pos_scale(down, -1.0 / pos_length(down)));
    walker->least_rise = (float)orr_make_rot((double)character->max_slope).cos - SLOPE_MARGIN;
    walker->ground_vel = character->ground_vel;
    plan_under_gravity(step, walker);
}

orr_pass_result orr_plan_characters(orr_world *world, orr_step *step) {
    if (!ORR_FITS(step->memory, step->walkers, world->state.characters.count)) return ORR_PASS_NEEDS_ROOM;
    orr_rebuild_bvh_if_needed(world);
    FOR_AWAKE(slot) {
        if (!(world->state.flags[slot] & BODY_CHARACTER)) continue;
        orr_walker *walker = &step->walkers.at[step->walkers.count++];
        *walker = (orr_walker){.slot = slot, .character = *orr_character_of(world, slot)};
        plan(step, walker);
    }
    return orr_result_if_fits(!step->memory->has_requests);
}
