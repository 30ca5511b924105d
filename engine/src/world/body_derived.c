// Computes what follows from a body's properties and the settings: its flags, and what the solver reads of it.
#include <assert.h>

#include "world/body.h"

static float given_or(float value, float otherwise) {
    return value == ORR_UNSET ? otherwise : value;
}

static uint32_t flags_of(const orr_body_props *def, float air_drag) {
    uint32_t flags = 0;
    if (def->type != ORR_DYNAMIC) flags |= def->type == ORR_STATIC ? ORR_BODY_STATIC : ORR_BODY_KINEMATIC;
    if (def->shape != ORR_CIRCLE) flags |= def->shape == ORR_PARTICLE ? BODY_PARTICLE : BODY_NON_CIRCULAR;
    if (def->type == ORR_DYNAMIC && def->max_speed != ORR_UNSET) flags |= BODY_SPEED_LIMITED;
    if (def->rolling_resistance > 0.0f ||
        (def->type == ORR_DYNAMIC && def->shape == ORR_CIRCLE && def->rolling_resistance != 0.0f))
        flags |= BODY_ROLLING_RESISTANCE;
    if (def->sensor) flags |= BODY_SENSOR;
    if (def->category != 1 || def->mask != UINT32_MAX) flags |= BODY_FILTERED;
    if (!vec_is_zero(def->one_way) || def->surface_speed != 0.0f) flags |= BODY_ONE_WAY_OR_CONVEYOR;
    if (def->attraction != 0.0f) flags |= BODY_ATTRACTS;
    if (def->restitution > 0.0f) flags |= BODY_RESTITUTION;
    if (def->type == ORR_DYNAMIC && def->shape == ORR_BOX && def->radius == 0.0f &&
        maxf(def->size.x, def->size.y) <= 64.0f)
        flags |= BODY_SHARP_BOX;
    const float slowing = given_or(def->drag, air_drag) + given_or(def->spin_drag, air_drag) + def->ground_friction;
    if (def->type == ORR_DYNAMIC && slowing > 0.0f) flags |= BODY_DAMPED;
    return flags;
}

static void update_dynamics(orr_world *world, uint32_t slot, const orr_body_props *def) {
    if (def->type != ORR_DYNAMIC) {
        world->derived.solver_mass[slot] = (orr_solver_mass){0.0f, 0.0f, def->radius, INFINITY};
        world->derived.material[slot] =
            (orr_material){def->restitution, def->friction, def->rolling_resistance, def->surface_speed};
        world->derived.acceleration[slot] = (orr_acceleration){.max_speed = ORR_SPEED_MAX};
        return;
    }
    const bool turns = def->shape != ORR_PARTICLE && !def->fixed_rotation;
    const float unit_inertia =
        def->shape == ORR_CIRCLE ? def->radius * def->radius / 2 : orr_mass_data_of(world, slot)->unit_inertia;
    const orr_solver_mass solver_mass = {1.0f / def->mass, turns ? 1.0f / (def->mass * unit_inertia) : 0.0f,
                                         def->radius, def->mass};
    const orr_vec2 accel = vec_add(vec_scale(world->state.settings.gravity, def->gravity_scale),
                                   vec_scale(def->force, solver_mass.inv_mass));
    const float most = 1e12f; // This reaches any speed in any substep, and leaves squares far from overflow.
    world->derived.solver_mass[slot] = solver_mass;
    world->derived.material[slot] =
        (orr_material){given_or(def->restitution, 0.0f), given_or(def->friction, ORR_FRICTION_DEFAULT),
                       given_or(def->rolling_resistance, ORR_ROLLING_RESISTANCE_DEFAULT), def->surface_speed};
    world->derived.acceleration[slot] =
        (orr_acceleration){.accel = vec_limit(accel, most),
                           .spin_accel = clampf(def->torque * solver_mass.inv_inertia, -most, most),
                           .max_speed = given_or(def->max_speed, ORR_SPEED_MAX)};
}

void orr_update_derived(orr_world *world, uint32_t slot) {
    assert(slot < world->state.slot_count);
    orr_update_removed_bit(world, slot);
    if (orr_is_gone(world, slot)) {
        world->derived.aabb[slot] = ORR_AABB_EMPTY;
        orr_bvh_put(&world->bvh, slot, ORR_AABB_EMPTY);
        return;
    }
    const orr_body_props *def = &world->state.props[slot];
    const uint32_t kept = world->state.flags[slot] & (ORR_BODY_ASLEEP | BODY_LINKED | BODY_EDITED | BODY_DEPENETRATING);
    world->state.flags[slot] = kept | flags_of(def, world->state.settings.air_drag);
    world->derived.fat_aabb[slot] = ORR_AABB_EMPTY;
    world->derived.outer_radius[slot] = def->radius;
    world->derived.obb[slot] = (orr_obb){.half_size = vec_scale(def->size, 0.5f)};
    world->derived.rot[slot] = (orr_rot){1.0, 0.0};
    if (world->state.flags[slot] & BODY_NON_CIRCULAR) {
        const orr_mass_data *mass_data = world->state.geometry[slot]->mass_data;
        orr_compute_mass_data(world->state.geometry[slot], def->radius, def->type == ORR_DYNAMIC);
        if (mass_data->centre.x != 0.0 || mass_data->centre.y != 0.0) world->state.flags[slot] |= BODY_OFF_CENTRE;
        world->derived.outer_radius[slot] = mass_data->outer_radius;
        orr_update_rotation(world, slot);
    }
    update_dynamics(world, slot, def);

    const bool circle = def->shape == ORR_CIRCLE && def->type == ORR_DYNAMIC;
    const float margin = circle ? clampf(0.1f * def->radius, 5e-4f, 0.02f) : 0.01f;
    const bool solid = def->type == ORR_DYNAMIC && def->shape != ORR_PARTICLE;
    const float drift = solid ? orr_drift_of(world, slot) : 0.0f;
    const orr_shape_proxy proxy = orr_proxy_of(world, slot);
    world->derived.prediction[slot] = (orr_prediction){
        .range = !(world->state.flags[slot] & (BODY_NON_DYNAMIC | BODY_NON_CIRCULAR)) ? def->radius + margin : 1e15f,
        .tolerance = margin + drift};
    world->derived.aabb[slot] = aabb_inflated(orr_proxy_aabb(&proxy), margin);
    if (slot > 0) orr_bvh_put(&world->bvh, slot, world->derived.aabb[slot]);
}
