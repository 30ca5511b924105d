// Works out what follows from a body's traits and the settings: its flags, and what the solver reads of it.
#include "edit/edit.h"

static float given_or(float value, float otherwise) {
    return value == ORR_UNSET ? otherwise : value;
}

static uint32_t flags_of(const orr_traits *def, float air_drag) {
    uint32_t flags = 0;
    if (def->type != ORR_DYNAMIC) flags |= def->type == ORR_STATIC ? ORR_BODY_STATIC : ORR_BODY_KINEMATIC;
    if (def->shape != ORR_CIRCLE) flags |= def->shape == ORR_PARTICLE ? BODY_PARTICLE : BODY_SHAPED;
    if (def->type == ORR_DYNAMIC && def->max_speed != ORR_UNSET) flags |= BODY_LIMITED;
    if (def->rolling_resistance > 0.0f ||
        (def->type == ORR_DYNAMIC && def->shape == ORR_CIRCLE && def->rolling_resistance != 0.0f))
        flags |= BODY_RESISTS;
    if (def->sensor) flags |= BODY_SENSOR;
    if (def->category != 1 || def->mask != UINT32_MAX) flags |= BODY_FILTERED;
    if (!vec_is_zero(def->one_way) || def->surface_speed != 0.0f) flags |= BODY_ODD;
    if (def->attraction != 0.0f) flags |= BODY_ATTRACTS;
    if (def->restitution > 0.0f) flags |= BODY_BOUNCY;
    if (def->type == ORR_DYNAMIC && def->shape == ORR_BOX && def->radius == 0.0f &&
        maxf(def->size.x, def->size.y) <= 64.0f)
        flags |= BODY_CRATE;
    const float slowing = given_or(def->drag, air_drag) + given_or(def->spin_drag, air_drag) + def->ground_friction;
    if (def->type == ORR_DYNAMIC && slowing > 0.0f) flags |= BODY_DAMPED;
    return flags;
}

static void refresh_dynamics(orr_world *world, uint32_t slot, const orr_traits *def) {
    if (def->type != ORR_DYNAMIC) {
        world->bulk[slot] = (orr_bulk){0.0f, 0.0f, def->radius, INFINITY};
        world->surface[slot] =
            (orr_surface){def->restitution, def->friction, def->rolling_resistance, def->surface_speed};
        world->drive[slot] = (orr_drive){.max_speed = ORR_SPEED_MAX};
        return;
    }
    const bool turns = def->shape != ORR_PARTICLE && !def->fixed_rotation;
    const float gyration =
        def->shape == ORR_CIRCLE ? def->radius * def->radius / 2 : orr_frame_of(world, slot)->gyration;
    const orr_bulk bulk = {1.0f / def->mass, turns ? 1.0f / (def->mass * gyration) : 0.0f, def->radius, def->mass};
    const orr_vec2 accel =
        vec_add(vec_scale(world->tally.settings.gravity, def->gravity_scale), vec_scale(def->force, bulk.inv_mass));
    const float most = 1e12f; // Reaches any speed in any substep, and leaves squares far from overflow.
    world->bulk[slot] = bulk;
    world->surface[slot] =
        (orr_surface){given_or(def->restitution, 0.0f), given_or(def->friction, ORR_FRICTION_DEFAULT),
                      given_or(def->rolling_resistance, ORR_ROLLING_RESISTANCE_DEFAULT), def->surface_speed};
    world->drive[slot] = (orr_drive){.accel = vec_limit(accel, most),
                                     .spin_accel = clampf(def->torque * bulk.inv_inertia, -most, most),
                                     .max_speed = given_or(def->max_speed, ORR_SPEED_MAX)};
}

void orr_refresh_body(orr_world *world, uint32_t slot) {
    if (orr_is_gone(world, slot)) {
        world->box[slot] = ORR_BOX_EMPTY;
        orr_tree_put(&world->tree, slot, ORR_BOX_EMPTY);
        return;
    }
    const orr_traits *def = &world->traits[slot];
    const uint32_t kept = world->flags[slot] & (ORR_BODY_ASLEEP | BODY_LINKED | BODY_EDITED | BODY_HEAPED);
    world->flags[slot] = kept | flags_of(def, world->tally.settings.air_drag);
    world->listed[slot] = ORR_BOX_EMPTY;
    world->outer_radius[slot] = def->radius;
    world->stance[slot] = (orr_stance){.half_size = vec_scale(def->size, 0.5f)};
    world->turn[slot] = (orr_turn){1.0, 0.0};
    if (world->flags[slot] & BODY_SHAPED) {
        const orr_frame *frame = world->outline[slot]->frame;
        orr_measure_frame(world->outline[slot], def->radius, def->type == ORR_DYNAMIC);
        if (frame->centre.x != 0.0 || frame->centre.y != 0.0) world->flags[slot] |= BODY_LOPSIDED;
        world->outer_radius[slot] = frame->outer_radius;
        orr_face(world, slot);
    }
    refresh_dynamics(world, slot, def);

    const bool ball = def->shape == ORR_CIRCLE && def->type == ORR_DYNAMIC;
    const float margin = ball ? clampf(0.1f * def->radius, 5e-4f, 0.02f) : 0.01f;
    const bool solid = def->type == ORR_DYNAMIC && def->shape != ORR_PARTICLE;
    const float slack = solid ? orr_slack_of(world, slot) : 0.0f;
    const orr_figure figure = orr_figure_of(world, slot);
    world->reach[slot] =
        (orr_reach){.range = !(world->flags[slot] & (BODY_FIXED | BODY_SHAPED)) ? def->radius + margin : 1e15f,
                    .tolerance = margin + slack};
    world->box[slot] = box_grown(orr_figure_box(&figure), margin);
    if (slot > 0) orr_tree_put(&world->tree, slot, world->box[slot]);
}
