// Integrates velocities and positions by semi-implicit Euler, with drag and attraction.
#include "solver/solver.h"
#include "world/parallel_for.h"
#include "world/substep.h"

/// Gives each dynamic body `time` worth of attraction, or `free_time` worth if it has no contact or link. Half a kick
/// at each end of the tick makes a free orbit a leapfrog, which keeps a circular orbit round.
static void attract(orr_step *step, float time, float free_time) {
    const orr_world *world = step->world;
    for (uint32_t i = 0; i < world->awake_set.attractors.count; i++) {
        const uint32_t source = world->awake_set.attractors.at[i];
        const orr_pos centre = orr_centre_at(step, source, 0.0f);
        const double strength = (double)world->state.props[source].attraction;
        const double core = (double)orr_attraction_core(world, source);
        FOR_AWAKE(slot) {
            if (slot == source || !orr_is_dynamic(world, slot)) continue;
            const bool free = !orr_is_constrained(step, slot);
            const orr_pos toward = pos_sub(centre, orr_centre_at(step, slot, 0.0f));
            const double distance = maxd(pos_length(toward), core);
            const double gain = strength * (double)(free ? free_time : time) / (distance * distance * distance);
            const orr_vec2 kick = vec_limit(vec_of(pos_scale(toward, gain)), 2.0f * ORR_SPEED_MAX);
            step->velocity[slot].vel = vec_add(step->velocity[slot].vel, kick);
        }
    }
}

void orr_finish_orbits(orr_step *step) {
    attract(step, 0.0f, step->solver.h / 2);
}

static float slowed(float speed, float by) {
    return speed > by ? (speed - by) / speed : 0.0f;
}

/// A drag, and the fraction of a speed that it leaves after a substep.
typedef struct decay {
    float drag, keep;
} decay;

/// Most bodies have the drag of the last, which `latest` remembers.
static float keep_of(float drag, float h, float air_decay, decay *latest) {
    if (drag == ORR_UNSET) return air_decay;
    if (drag != latest->drag) *latest = (decay){drag, (float)orr_exp_neg((double)(drag * h))};
    return latest->keep;
}

static void damp(orr_step *step, uint32_t slot, float air_decay, decay *latest) {
    const orr_world *world = step->world;
    const orr_body_props *def = &world->state.props[slot];
    const float h = step->solver.h;
    orr_velocity *velocity = &step->velocity[slot];
    const float keep = keep_of(def->drag, h, air_decay, &latest[0]);
    const float keep_spin = keep_of(def->spin_drag, h, air_decay, &latest[1]);
    // Drag takes nothing of this substep's forces, or it would bear some of a resting weight.
    const orr_quad gained = world->derived.acceleration[slot].all * (orr_quad){h, h, h, 0.0f};
    velocity->all = (velocity->all - gained) * (orr_quad){keep, keep, keep_spin, 1.0f} + gained;
    if (def->ground_friction == 0.0f) return;
    velocity->vel = vec_scale(velocity->vel, slowed(vec_length(velocity->vel), def->ground_friction * h));
    velocity->spin *= slowed(fabsf(velocity->spin) * orr_outer_radius(world, slot), def->ground_friction * h);
}

enum { PROPS_AHEAD = 64 }; ///< Props are too far apart for the hardware to fetch them ahead.

static void accelerate_some(orr_step *step, void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    const orr_world *world = step->world;
    step->worker_counts[part] = world->kernel->accelerate(&step->solver, first, last, NULL);
    if (!world->awake_set.has_drag) return;
    const float air_decay = (float)orr_exp_neg((double)(world->state.settings.air_drag * step->solver.h));
    decay latest[] = {{0.0f, 1.0f}, {0.0f, 1.0f}};
    FOR_PACKED_BODIES(slot) {
        const uint32_t ahead = minu(slot + PROPS_AHEAD, world->state.slot_count - 1);
        if (world->state.flags[ahead] & BODY_DAMPED) __builtin_prefetch(&world->state.props[ahead].drag);
        if (world->state.flags[slot] & BODY_DAMPED) damp(step, slot, air_decay, latest);
    }
}

void orr_integrate_velocities(orr_step *step) {
    orr_parallel_list(step, accelerate_some, NULL);
    attract(step, step->solver.h, step->substep == 0 ? step->solver.h / 2 : step->solver.h);
}

static void move_some(orr_step *step, void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    const orr_world *world = step->world;
    if (world->awake_set.has_speed_limits || step->may_have_deep_overlaps) {
        FOR_PACKED_BODIES(slot) {
            step->velocity[slot].vel = vec_limit(step->velocity[slot].vel, world->derived.acceleration[slot].max_speed);
        }
    }
    step->worker_counts[part] = world->kernel->move(&step->solver, first, last, step->listed_slots + 8 * (size_t)first);
}

orr_slot_list orr_integrate_positions(orr_step *step) {
    return orr_parallel_list(step, move_some, NULL);
}
