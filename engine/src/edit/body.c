#include <assert.h>

#include "edit/edit.h"
#include "geometry/mass.h"
#include "geometry/walls.h"
#include "islands/islands.h"
#include "world/attachments.h"
#include "world/geometry_store.h"
#include "world/input_checks.h"
#include "world/reshape.h"

/// Returns the mass that a def gives, before it is clamped to the range.
static double mass_of(const orr_body_def *def) {
    return def->mass > 0.0f ? (double)def->mass : orr_mass_from_density(def);
}

/// Checks a def, and that there is memory for its geometry. `clean` gets a mass.
static orr_status accept_def(orr_world *world, const orr_body_def *def, const orr_geometry *old, orr_body_def *clean,
                             orr_geometry_source *source) {
    ORR_TRY(orr_check_body(world, def, clean));
    ORR_TRY(orr_find_geometry(world, clean, old, source));
    const float mass = (float)mass_of(clean);
    if (clean->type == ORR_DYNAMIC && (mass < ORR_MASS_MIN || mass > ORR_MASS_MAX)) {
        return orr_refuse(world, "density", "must give a mass from 1e-6 to 1e9 kg at this size");
    }
    clean->mass = clampf(mass, ORR_MASS_MIN, ORR_MASS_MAX);
    if (clean->character.enabled && !ORR_FITS_ANOTHER(&world->memory, world->state.characters)) return ORR_NEEDS_ROOM;
    return orr_block_fits(&world->memory, &world->memory.geometry, source->bytes) ? ORR_OK : ORR_NEEDS_ROOM;
}

static void write_def(orr_world *world, uint32_t slot, const orr_body_def *def) {
    const orr_geometry *geometry = world->state.geometry[slot];
    world->state.props[slot] = orr_props_from_def(def);
    world->state.props[slot].point_count = geometry->compound ? 0 : geometry->shapes->point_count;
    orr_write_character(world, slot, &def->character);

    const bool dynamic = def->type == ORR_DYNAMIC;
    const bool turns = !dynamic || (def->shape != ORR_PARTICLE && !def->fixed_rotation && !def->character.enabled);
    world->state.motion[slot] = (orr_motion){.angle = orr_wrap_angle((double)def->angle)};
    const orr_shape_proxy proxy = {geometry, geometry == &orr_point_geometry ? def->radius : 0.0f,
                                   pos_add(def->pos, (orr_pos){0}),
                                   orr_make_rot((double)world->state.motion[slot].angle)};
    world->state.pos[slot] = dynamic ? orr_inside_walls(&world->state.settings.bounds, &proxy) : proxy.pos;
    if (def->type != ORR_STATIC) {
        world->state.motion[slot].vel = vec_add(def->vel, (orr_vec2){0});
        world->state.motion[slot].spin = turns ? def->spin + 0.0f : 0.0f;
    }
    orr_update_derived(world, slot);
    world->state.counts.awake += orr_is_awake(world, slot);
    world->state.timing.needs_step = true;
    if (def->attraction != 0.0f) orr_wake_all(world);
    orr_wake_around(world, slot);
}

orr_status orr_body_add(orr_world *world, const orr_body_def *def, orr_body_id *id) {
    ORR_TRY(orr_begin_change(world));
    ORR_TRY(orr_check_new_id(world, id, world->state.progress.last_body));
    orr_body_def clean;
    orr_geometry_source source;
    ORR_TRY(accept_def(world, def, &orr_point_geometry, &clean, &source));
    if (!orr_fits_slots(world, world->state.slot_count + 1)) return ORR_NEEDS_ROOM;

    *id = ++world->state.progress.last_body;
    const uint32_t slot = orr_append_slot(world, *id);
    world->state.geometry[slot] = orr_take_geometry(world, &clean, &source, &world->memory.geometry);
    world->state.counts.bodies++;
    write_def(world, slot, &clean);
    return orr_end_change(world);
}

orr_status orr_body_get(const orr_world *world, orr_body_id id, orr_body_def *def, bool *asleep) {
    if (!world || !def) return ORR_BAD_VALUE;
    const uint32_t slot = orr_slot_of(world, id);
    if (slot == 0) return ORR_NOT_FOUND;
    *def = orr_def_from_props(world->state.props[slot]);
    orr_read_geometry(world->state.geometry[slot], def);
    def->pos = world->state.pos[slot];
    def->vel = world->state.motion[slot].vel;
    def->spin = world->state.motion[slot].spin;
    def->angle = world->state.motion[slot].angle;
    def->character = orr_character_def_of(orr_character_of(world, slot));
    if (asleep) *asleep = orr_is_asleep(world, slot);
    return ORR_OK;
}

/// The properties of a body that its stored impulses, its footing and the awake set depend on.
typedef struct body_signature {
    uint32_t flags;
    bool awake;
    orr_solver_mass solver_mass;
    orr_material material;
    orr_pos pos;
    float angle, gravity_scale;
    orr_vec2 vel;
} body_signature;

static body_signature signature_of(const orr_world *world, uint32_t slot) {
    const uint32_t transient = BODY_RESTITUTION | BODY_LIVELY | BODY_EDITED | BODY_CAPPED;
    return (body_signature){
        world->state.flags[slot] & ~transient,  orr_is_awake(world, slot),    world->derived.solver_mass[slot],
        world->derived.material[slot],          world->state.pos[slot],       world->state.motion[slot].angle,
        world->state.props[slot].gravity_scale, world->state.motion[slot].vel};
}

static void note_edit(orr_world *world, uint32_t slot, const body_signature *before, bool reshaped) {
    const body_signature now = signature_of(world, slot);
    const bool remade = reshaped || now.flags != before->flags || now.solver_mass.mass != before->solver_mass.mass ||
                        now.solver_mass.radius != before->solver_mass.radius ||
                        now.solver_mass.inv_inertia != before->solver_mass.inv_inertia;
    const bool moved = now.pos.x != before->pos.x || now.pos.y != before->pos.y || now.angle != before->angle;
    orr_list_changed(world, slot);
    if (remade) orr_note_body_changed(world, slot);
    if (!now.awake || !before->awake) world->awake_set.stale = true;
    if (!orr_same_quads(&now.material, &before->material)) world->awake_set.uniform_circles = false;
    orr_character *character = orr_character_of(world, slot);
    if (character && (moved || (now.gravity_scale > 0.0f) != (before->gravity_scale > 0.0f))) {
        orr_leave_ground(character);
        character->ground_vel = (orr_vec2){0};
    }
    orr_note_kick(world, slot, before->vel);
    if (remade || moved || now.gravity_scale != before->gravity_scale) {
        world->state.flags[slot] = (world->state.flags[slot] | BODY_EDITED) & ~(uint32_t)BODY_DEPENETRATING;
        world->awake_set.any_edited = true;
    }
}

static void replace_geometry(orr_world *world, uint32_t slot, const orr_body_def *def,
                             const orr_geometry_source *source) {
    const orr_geometry *old = orr_retain_geometry(world->state.geometry[slot]);
    world->state.geometry[slot] = orr_take_geometry(world, def, source, &world->memory.geometry);
    orr_retire_geometry(world, old);
    if (!orr_features_agree(old, world->state.geometry[slot])) orr_reshape_contacts(world, slot, old);
    orr_release_geometry(world, old);
}

orr_status orr_body_set(orr_world *world, orr_body_id id, const orr_body_def *def) {
    ORR_TRY(orr_begin_change(world));
    const uint32_t slot = orr_slot_of(world, id);
    if (slot == 0) return ORR_NOT_FOUND;

    if (def && def->shape != world->state.props[slot].shape && def->shape != ORR_COMPOUND)
        return orr_refuse(world, "shape", "cannot change, except to a compound: add a new body");
    orr_body_def clean;
    orr_geometry_source source;
    ORR_TRY(accept_def(world, def, world->state.geometry[slot], &clean, &source));
    if (clean.type != ORR_DYNAMIC && !orr_emit_grabs_removed(world, slot)) return ORR_NEEDS_ROOM;
    const bool reshaped = source.existing != world->state.geometry[slot];
    const uint32_t contacts = reshaped && world->journal.open ? orr_count_contacts_of(world, slot) : 0;
    if (!orr_journal_fits(world, 1 + world->events.count + contacts)) return ORR_NEEDS_ROOM;

    if (world->state.props[slot].attraction != 0.0f) orr_wake_all(world);
    orr_prepare_body_edit(world, slot);
    const body_signature before = signature_of(world, slot);
    if (reshaped) replace_geometry(world, slot, &clean, &source);
    if (clean.type != ORR_DYNAMIC) orr_drop_grabs(world, slot);
    world->state.counts.awake -= before.awake;
    write_def(world, slot, &clean);
    note_edit(world, slot, &before, reshaped);
    return orr_end_change(world);
}

void orr_drop_body(orr_world *world, uint32_t slot) {
    assert(slot > 0 && !orr_is_gone(world, slot));
    if (world->state.flags[slot] & BODY_ATTRACTS) orr_wake_all(world);
    orr_prepare_body_edit(world, slot);
    FOR_LINKS_OF(link, slot) orr_drop_link(world, link);
    orr_drop_grabs(world, slot);
    orr_erase_character(world, world->state.id[slot]);
    world->state.counts.awake -= orr_is_awake(world, slot);
    world->state.counts.bodies--;
    world->state.timing.needs_step = true;
    orr_note_body_changed(world, slot);
    world->state.flags[slot] = ORR_BODY_GONE | ORR_BODY_STATIC;
    orr_update_derived(world, slot);
}

orr_status orr_body_remove(orr_world *world, orr_body_id id) {
    ORR_TRY(orr_begin_change(world));
    const uint32_t slot = orr_slot_of(world, id);
    if (slot == 0) return ORR_NOT_FOUND;
    const bool emitted = orr_emit_links_removed(world, slot) && orr_emit_grabs_removed(world, slot) &&
                         orr_emit(world, (orr_event){.kind = ORR_EVENT_BODY_REMOVED, .id = id});
    if (!emitted || !orr_journal_fits(world, world->events.count)) return ORR_NEEDS_ROOM;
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

    const orr_solver_mass *solver_mass = &world->derived.solver_mass[slot];
    orr_motion motion = world->state.motion[slot];
    motion.vel = vec_add(motion.vel, (orr_vec2){impulse.x / solver_mass->mass, impulse.y / solver_mass->mass});
    ORR_TRY(orr_check_vel(world, "impulse", motion.vel));
    const float twist = at ? (float)pos_cross(pos_sub(*at, orr_centre_of(world, slot)), pos_of(impulse)) : 0.0f;
    motion.spin += (angular + twist) * solver_mass->inv_inertia;
    if (!(fabsf(motion.spin) <= ORR_SPIN_MAX)) {
        return orr_refuse(world, angular != 0.0f ? "angular" : "impulse", "must not give a spin above 10,000 rad/s");
    }
    if (!orr_journal_fits(world, 1)) return ORR_NEEDS_ROOM;
    orr_prepare_body_edit(world, slot);
    const orr_vec2 before = world->state.motion[slot].vel;
    world->state.motion[slot] = motion;
    orr_note_kick(world, slot, before);
    return orr_end_change(world);
}

/// Gives a body's position and rotation, which a circle does not keep.
static orr_status transform_of(const orr_world *world, orr_body_id id, orr_shape_proxy *transform) {
    const uint32_t slot = orr_slot_of(world, id);
    *transform =
        (orr_shape_proxy){.pos = world->state.pos[slot], .rot = orr_make_rot((double)world->state.motion[slot].angle)};
    return slot == 0 ? ORR_NOT_FOUND : ORR_OK;
}

orr_status orr_body_to_local(const orr_world *world, orr_body_id id, orr_pos point, orr_vec2 *local) {
    if (!world || !local || !(fabs(point.x) + fabs(point.y) <= 1e30)) return ORR_BAD_VALUE;
    orr_shape_proxy transform;
    ORR_TRY(transform_of(world, id, &transform));
    *local = vec_of(orr_to_local(&transform, point));
    return ORR_OK;
}

orr_status orr_body_to_world(const orr_world *world, orr_body_id id, orr_vec2 local, orr_pos *point) {
    if (!world || !point || !(fabsf(local.x) + fabsf(local.y) <= 1e30f)) return ORR_BAD_VALUE;
    orr_shape_proxy transform;
    ORR_TRY(transform_of(world, id, &transform));
    *point = orr_to_world(&transform, pos_of(local));
    return ORR_OK;
}

orr_status orr_body_center_of_mass(const orr_world *world, orr_body_id id, orr_vec2 *local) {
    if (!world || !local) return ORR_BAD_VALUE;
    const uint32_t slot = orr_slot_of(world, id);
    if (slot == 0) return ORR_NOT_FOUND;
    *local = vec_of(orr_mass_data_of(world, slot)->centre);
    return ORR_OK;
}
