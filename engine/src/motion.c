// What happens to each body by itself: semi-implicit Euler, with drag, attraction and travel to a goal.
#include "edit.h"
#include "step.h"

/// The velocity that takes a kinematic body to its goal in the ticks that it has left, if no speed limit held.
static orr_vec2 vel_to_goal(const orr_world *world, uint32_t slot) {
    const orr_body_def *def = &world->body[slot].def;
    return vec_of(pos_scale(pos_sub(def->goal, world->pos[slot]), 1.0 / ((double)world->dt * def->goal_ticks)));
}

static void predict_kinematic(orr_world *world, uint32_t slot) {
    orr_velocity *velocity = &world->velocity[slot];
    if (world->body[slot].def.goal_ticks > 0) velocity->vel = vec_limit(vel_to_goal(world, slot), ORR_SPEED_MAX);
    const orr_figure figure = orr_figure_of(world, slot);
    orr_reach *reach = &world->reach[slot];
    const orr_box box = velocity->spin == 0.0f ? orr_figure_box(&figure)
                                               : box_around(figure.pos, figure.outline->extent + figure.radius);
    reach->move = vec_scale(velocity->vel, world->dt);
    world->box[slot] = box_padded(box_swept(box_grown(box, reach->tolerance), reach->move));
}

void orr_predict_motion(orr_world *world) {
    const float dt = world->dt;
    FOR_MOVERS(slot) {
        const orr_motion motion = world->motion[slot];
        world->velocity[slot].all = (orr_quad){motion.vel.x, motion.vel.y, motion.spin, 0.0f};
        world->shift[slot].all = (orr_quad){0};
        if (world->flags[slot] & ORR_BODY_KINEMATIC) {
            predict_kinematic(world, slot);
            continue;
        }
        // A body that will go farther than this has no use for contacts: it sweeps its own path.
        orr_reach *reach = &world->reach[slot];
        const orr_vec2 move = vec_scale(vec_add(motion.vel, vec_scale(world->drive[slot].accel, dt)), dt);
        reach->move = vec_limit(move, maxf(2.0f * reach->range, world->flags[slot] & BODY_PARTICLE ? 0.5f : 0.0f));
        world->box[slot] = box_swept(box_around(world->pos[slot], reach->range), reach->move);
    }
}

/// Gives each dynamic body `time` worth of attraction, or `free_time` worth if nothing else holds it. Half a kick at
/// each end of the tick makes a free orbit a leapfrog, which keeps a circle round.
static void attract(orr_world *world, float time, float free_time) {
    for (uint32_t i = 0; i < world->roster.attractors.count; i++) {
        const uint32_t source = world->roster.attractors.at[i];
        const orr_pos centre = orr_pos_at(world, source, 0.0f);
        const double strength = (double)world->body[source].def.attraction;
        const double core = (double)orr_attraction_core(world, source);
        FOR_MOVERS(slot) {
            if (slot == source || !orr_is_dynamic(world, slot)) continue;
            const bool free = world->colours[slot] == 0 && !(world->flags[slot] & BODY_LINKED);
            const orr_pos toward = pos_sub(centre, orr_pos_at(world, slot, 0.0f));
            const double distance = maxd(pos_length(toward), core);
            const double gain = strength * (double)(free ? free_time : time) / (distance * distance * distance);
            const orr_vec2 kick = vec_limit(vec_of(pos_scale(toward, gain)), 2.0f * ORR_SPEED_MAX);
            world->velocity[slot].vel = vec_add(world->velocity[slot].vel, kick);
        }
    }
}

void orr_finish_orbits(orr_world *world) {
    attract(world, 0.0f, world->solver.h / 2);
}

static float slowed(float speed, float by) {
    return speed > by ? (speed - by) / speed : 0.0f;
}

static void damp(orr_world *world, uint32_t slot, float air_decay) {
    const orr_body_def *def = &world->body[slot].def;
    const float h = world->solver.h;
    orr_velocity *velocity = &world->velocity[slot];
    float keep = def->drag == ORR_UNSET ? air_decay : (float)orr_decay((double)(def->drag * h));
    float keep_spin = def->spin_drag == ORR_UNSET ? air_decay : (float)orr_decay((double)(def->spin_drag * h));
    if (def->ground_friction > 0.0f) {
        keep *= slowed(vec_length(velocity->vel) * keep, def->ground_friction * h);
        keep_spin *= slowed(fabsf(velocity->spin) * keep_spin * def->radius, def->ground_friction * h);
    }
    velocity->all *= (orr_quad){keep, keep, keep_spin, 1.0f};
}

void orr_integrate_velocities(orr_world *world) {
    const float h = world->solver.h;
    const float air_decay = (float)orr_decay((double)(world->tally.settings.air_drag * h));
    FOR_MOVERS(slot) {
        world->shift[slot].settled = world->velocity[slot].vel;
        world->velocity[slot].all += world->drive[slot].all * (orr_quad){h, h, h, 0.0f};
        if (world->flags[slot] & BODY_DAMPED) damp(world, slot, air_decay);
    }
    attract(world, h, world->substep == 0 ? h / 2 : h);
}

void orr_integrate_positions(orr_world *world) {
    const float h = world->solver.h;
    FOR_MOVERS(slot) {
        const orr_quad travel = world->velocity[slot].all * h;
        world->shift[slot].all += (orr_quad){travel[0], travel[1], 0.0f, 0.0f};
        world->velocity[slot].all += (orr_quad){0.0f, 0.0f, 0.0f, travel[2]};
    }
}

/// Counts a tick of travel, and stops the body exactly at its goal after the last.
static void travel(orr_world *world, uint32_t slot) {
    orr_body_def *def = &world->body[slot].def;
    const bool held_back = pos_length(pos_sub(def->goal, world->pos[slot])) > 1e-3;
    if (def->goal_ticks == 0 || (def->goal_ticks == 1 && held_back) || --def->goal_ticks > 0) return;
    world->pos[slot] = def->goal;
    world->motion[slot].vel = (orr_vec2){0};
    def->goal = (orr_pos){0};
}

/// Sweeps keep a body out of the walls. This holds even when it is squeezed against one with no way out.
static void keep_inside(orr_world *world, uint32_t slot) {
    const float radius = world->bulk[slot].radius;
    const orr_pos inside =
        orr_inside_walls(&world->tally.settings.bounds, world->pos[slot], radius - 1.25f * orr_core_depth(radius));
    if (inside.x == world->pos[slot].x && inside.y == world->pos[slot].y) return;
    world->pos[slot] = inside;
    orr_refresh_body(world, slot);
}

void orr_commit_motion(orr_world *world) {
    const orr_box safe = box_grown(orr_room_within_walls(&world->tally.settings.bounds), -ORR_SLACK_MAX);
    FOR_MOVERS(slot) {
        // Adding and taking away a tiny number turns -0 and what would soon be denormal into 0.
        const orr_velocity end = {.all = (world->velocity[slot].all + 1e-12f) - 1e-12f};
        orr_motion *motion = &world->motion[slot];
        const float angle = motion->angle + end.turned;
        motion->angle = fabsf(angle) < 3.14f ? angle : orr_wrap_angle((double)motion->angle + (double)end.turned);
        motion->vel = vec_limit(end.vel, world->drive[slot].max_speed);
        motion->spin = clampf(end.spin, -ORR_SPIN_MAX, ORR_SPIN_MAX);
        world->pos[slot] = pos_add(world->pos[slot], pos_of(world->shift[slot].moved));
        if (!(world->flags[slot] & ORR_BODY_KINEMATIC)) {
            if (!box_holds(safe, world->box[slot])) keep_inside(world, slot);
            continue;
        }
        travel(world, slot);
        if (orr_is_awake(world, slot)) continue;
        world->tally.awake--;
        world->roster.stale = true;
        orr_refresh_body(world, slot);
    }
}
