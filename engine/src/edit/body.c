#include "edit/edit.h"
#include "step/step.h"

orr_body_def orr_body_def_default(void) {
    return (orr_body_def){.radius = ORR_UNSET,
                          .size = {1.0f, 1.0f},
                          .length = 1.0f,
                          .density = 1.0f,
                          .restitution = ORR_UNSET,
                          .friction = ORR_UNSET,
                          .rolling_resistance = ORR_UNSET,
                          .gravity_scale = 1.0f,
                          .max_speed = ORR_UNSET,
                          .drag = ORR_UNSET,
                          .spin_drag = ORR_UNSET,
                          .category = 1,
                          .mask = UINT32_MAX};
}

uint32_t orr_search_ids(const void *records, size_t size, uint32_t count, uint64_t id) {
    // Ids rise by at least one, so they bound the place from both ends: with no removals there is nothing to search.
    if (count == 0) return 0;
    const uint64_t first = *(const uint64_t *)records;
    const uint64_t last = *(const uint64_t *)((const char *)records + (count - 1) * size);
    if (id <= first || id > last) return id <= first ? 0 : count;
    uint32_t low = last - id < count ? count - 1 - (uint32_t)(last - id) : 0;
    uint32_t high = id - first < count ? (uint32_t)(id - first) : count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (*(const uint64_t *)((const char *)records + middle * size) < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t orr_slot_of(const orr_world *world, orr_body_id id) {
    const uint32_t slot = orr_search_ids(world->id, sizeof id, world->slot_count, id);
    return slot < world->slot_count && world->id[slot] == id && !orr_is_gone(world, slot) ? slot : 0;
}

uint32_t orr_append_slot(orr_world *world, orr_body_id id) {
    const uint32_t slot = world->slot_count++;
    world->id[slot] = id;
    world->flags[slot] = 0;
    world->pos[slot] = (orr_pos){0};
    world->motion[slot] = (orr_motion){0};
    const orr_body_def blank = orr_body_def_default();
    world->traits[slot] = orr_traits_of(&blank);
    world->outline[slot] = &orr_point_outline;
    world->rest[slot] = (orr_rest){0};
    world->velocity[slot].all = world->shift[slot].all = (orr_quad){0};
    world->actor_of[slot] = 0;
    world->attached[slot] = (orr_attached){0};
    world->roster.stale = true;
    return slot;
}

/// The mass that a def gives, before it is held to the range.
static double mass_of(const orr_body_def *def) {
    if (def->mass > 0.0f) return (double)def->mass;
    if (def->shape == ORR_PARTICLE || def->shape == ORR_SEGMENT || def->shape == ORR_CHAIN) return 1.0;
    return (double)def->density * orr_area_of(def);
}

/// Checks a def, and that there is room for its outline unless `old` will do.
static orr_status accept_def(orr_world *world, const orr_body_def *def, const orr_outline *old, orr_body_def *clean) {
    ORR_TRY(orr_check_body(world, def, clean));
    const bool known = old && orr_outline_matches(old, clean);
    const char *fault = known ? NULL : orr_outline_fault(clean);
    if (fault) return orr_refuse(world, "points", fault);
    const float mass = (float)mass_of(clean);
    if (clean->type == ORR_DYNAMIC && (mass < ORR_MASS_MIN || mass > ORR_MASS_MAX)) {
        return orr_refuse(world, "density", "must give a mass from 1e-6 to 1e9 kg at this size");
    }
    return known || orr_fits_outline(world, clean) ? ORR_OK : ORR_NEEDS_ROOM;
}

static void write_def(orr_world *world, uint32_t slot, const orr_body_def *def) {
    world->traits[slot] = orr_traits_of(def);
    world->traits[slot].mass = (float)clampd(mass_of(def), (double)ORR_MASS_MIN, (double)ORR_MASS_MAX);

    world->traits[slot].point_count = world->outline[slot]->point_count;

    const bool dynamic = def->type == ORR_DYNAMIC;
    const bool turns = !dynamic || (def->shape != ORR_PARTICLE && !def->fixed_rotation);
    world->motion[slot] = (orr_motion){.angle = orr_wrap_angle((double)def->angle)};
    const orr_figure figure = {world->outline[slot], def->radius, pos_add(def->pos, (orr_pos){0}),
                               orr_turn_by((double)world->motion[slot].angle)};
    world->pos[slot] = dynamic ? orr_inside_walls(&world->tally.settings.bounds, &figure) : figure.pos;
    if (def->type != ORR_STATIC) {
        world->motion[slot].vel = vec_add(def->vel, (orr_vec2){0});
        world->motion[slot].spin = turns ? def->spin + 0.0f : 0.0f;
    }
    orr_refresh_body(world, slot);
    world->tally.awake += orr_is_awake(world, slot);
    world->tally.unsettled = true;
    if (def->attraction != 0.0f) orr_wake_all(world);
    orr_wake_around(world, slot);
}

orr_status orr_body_add(orr_world *world, const orr_body_def *def, orr_body_id *id) {
    ORR_TRY(orr_begin_change(world));
    ORR_TRY(orr_check_new_id(world, id, world->tally.progress.last_body));
    orr_body_def clean;
    ORR_TRY(accept_def(world, def, NULL, &clean));
    if (!orr_fits_slots(world, world->slot_count + 1)) return ORR_NEEDS_ROOM;

    *id = ++world->tally.progress.last_body;
    const uint32_t slot = orr_append_slot(world, *id);
    world->outline[slot] = orr_take_outline(world, &clean);
    world->tally.bodies++;
    write_def(world, slot, &clean);
    return orr_end_change(world);
}

orr_status orr_body_get(const orr_world *world, orr_body_id id, orr_body_def *def, bool *asleep) {
    if (!world || !def) return ORR_BAD_VALUE;
    const uint32_t slot = orr_slot_of(world, id);
    if (slot == 0) return ORR_NOT_FOUND;
    *def = orr_def_from(world->traits[slot]);
    def->points = world->outline[slot]->points;
    def->pos = world->pos[slot];
    def->vel = world->motion[slot].vel;
    def->spin = world->motion[slot].spin;
    def->angle = world->motion[slot].angle;
    if (asleep) *asleep = orr_is_asleep(world, slot);
    return ORR_OK;
}

/// What an edit may change that the remembered impulses and the roster depend on.
typedef struct body_signature {
    uint32_t flags;
    bool awake;
    orr_bulk bulk;
    orr_surface surface;
    orr_pos pos;
    float angle;
} body_signature;

static body_signature signature_of(const orr_world *world, uint32_t slot) {
    const uint32_t passing = BODY_BOUNCY | BODY_EDITED | BODY_CROWDED | BODY_BURDENED;
    return (body_signature){world->flags[slot] & ~passing, orr_is_awake(world, slot), world->bulk[slot],
                            world->surface[slot],          world->pos[slot],          world->motion[slot].angle};
}

static void note_edit(orr_world *world, uint32_t slot, const body_signature *before, bool reshaped) {
    const body_signature now = signature_of(world, slot);
    const bool remade = reshaped || now.flags != before->flags || now.bulk.mass != before->bulk.mass ||
                        now.bulk.radius != before->bulk.radius || now.bulk.inv_inertia != before->bulk.inv_inertia;
    const bool moved = now.pos.x != before->pos.x || now.pos.y != before->pos.y || now.angle != before->angle;
    orr_list_changed(world, slot);
    if (remade) orr_note_body_changed(world, slot);
    if (!now.awake || !before->awake) world->roster.stale = true;
    if (!orr_same_quads(&now.surface, &before->surface)) world->roster.balls_alike = false;
    if (remade || moved) {
        world->flags[slot] = (world->flags[slot] | BODY_EDITED) & ~(uint32_t)BODY_HEAPED;
        world->any_edited = true;
    }
}

orr_status orr_body_set(orr_world *world, orr_body_id id, const orr_body_def *def) {
    ORR_TRY(orr_begin_change(world));
    const uint32_t slot = orr_slot_of(world, id);
    if (slot == 0) return ORR_NOT_FOUND;

    if (def && def->shape != world->traits[slot].shape)
        return orr_refuse(world, "shape", "cannot change: add a new body");
    orr_body_def clean;
    ORR_TRY(accept_def(world, def, world->outline[slot], &clean));
    if (clean.type != ORR_DYNAMIC && !orr_tell_grabs_removed(world, slot)) return ORR_NEEDS_ROOM;
    if (!orr_journal_fits(world, 1 + world->events.count)) return ORR_NEEDS_ROOM;

    if (world->traits[slot].attraction != 0.0f) orr_wake_all(world);
    orr_disturb(world, slot);
    const body_signature before = signature_of(world, slot);
    const orr_outline *old = world->outline[slot];
    const bool reshaped = !orr_outline_matches(old, &clean);
    if (reshaped) {
        world->outline[slot] = orr_take_outline(world, &clean);
        orr_retire_outline(world, old);
    }
    if (clean.type != ORR_DYNAMIC) orr_drop_grabs(world, slot);
    world->tally.awake -= before.awake;
    write_def(world, slot, &clean);
    note_edit(world, slot, &before, reshaped);
    return orr_end_change(world);
}

void orr_drop_body(orr_world *world, uint32_t slot) {
    if (world->flags[slot] & BODY_ATTRACTS) orr_wake_all(world);
    orr_disturb(world, slot);
    FOR_LINKS_OF(link, slot) orr_drop_link(world, link);
    orr_drop_grabs(world, slot);
    world->tally.awake -= orr_is_awake(world, slot);
    world->tally.bodies--;
    world->tally.unsettled = true;
    orr_note_body_changed(world, slot);
    world->flags[slot] = ORR_BODY_GONE | ORR_BODY_STATIC;
    orr_refresh_body(world, slot);
}

orr_status orr_body_remove(orr_world *world, orr_body_id id) {
    ORR_TRY(orr_begin_change(world));
    const uint32_t slot = orr_slot_of(world, id);
    if (slot == 0) return ORR_NOT_FOUND;
    const bool told = orr_tell_links_removed(world, slot) && orr_tell_grabs_removed(world, slot) &&
                      orr_emit(world, (orr_event){.kind = ORR_EVENT_BODY_REMOVED, .id = id});
    if (!told || !orr_journal_fits(world, world->events.count)) return ORR_NEEDS_ROOM;
    orr_drop_body(world, slot);
    return orr_end_change(world);
}

orr_status orr_body_push(orr_world *world, orr_body_id id, orr_vec2 impulse, const orr_pos *at, float angular) {
    ORR_TRY(orr_begin_change(world));
    const uint32_t slot = orr_slot_of(world, id);
    if (slot == 0) return ORR_NOT_FOUND;
    if (!orr_is_dynamic(world, slot)) return orr_refuse(world, "body", "must be dynamic to be pushed");
    if (at) ORR_TRY(orr_check_pos(world, "at", *at));
    if (!(fabsf(angular) <= ORR_FORCE_MAX)) return orr_refuse(world, "angular", "must be within 1e15 N m s");

    const orr_bulk *bulk = &world->bulk[slot];
    orr_motion motion = world->motion[slot];
    motion.vel = vec_add(motion.vel, (orr_vec2){impulse.x / bulk->mass, impulse.y / bulk->mass});
    ORR_TRY(orr_check_vel(world, "impulse", motion.vel));
    const float twist = at ? (float)pos_cross(pos_sub(*at, orr_centre_of(world, slot)), pos_of(impulse)) : 0.0f;
    motion.spin += (angular + twist) * bulk->inv_inertia;
    if (!(fabsf(motion.spin) <= ORR_SPIN_MAX)) {
        return orr_refuse(world, angular != 0.0f ? "angular" : "impulse", "must not give a spin above 10,000 rad/s");
    }
    if (!orr_journal_fits(world, 1)) return ORR_NEEDS_ROOM;
    orr_disturb(world, slot);
    world->motion[slot] = motion;
    return orr_end_change(world);
}

/// A body's frame, whatever its shape.
static orr_status frame_of(const orr_world *world, orr_body_id id, orr_figure *frame) {
    const uint32_t slot = orr_slot_of(world, id);
    *frame = (orr_figure){.pos = world->pos[slot], .turn = orr_turn_by((double)world->motion[slot].angle)};
    return slot == 0 ? ORR_NOT_FOUND : ORR_OK;
}

orr_status orr_body_to_local(const orr_world *world, orr_body_id id, orr_pos point, orr_vec2 *local) {
    if (!world || !local || !(fabs(point.x) + fabs(point.y) <= 1e30)) return ORR_BAD_VALUE;
    orr_figure frame;
    ORR_TRY(frame_of(world, id, &frame));
    *local = vec_of(orr_to_local(&frame, point));
    return ORR_OK;
}

orr_status orr_body_to_world(const orr_world *world, orr_body_id id, orr_vec2 local, orr_pos *point) {
    if (!world || !point || !(fabsf(local.x) + fabsf(local.y) <= 1e30f)) return ORR_BAD_VALUE;
    orr_figure frame;
    ORR_TRY(frame_of(world, id, &frame));
    *point = orr_to_world(&frame, pos_of(local));
    return ORR_OK;
}
