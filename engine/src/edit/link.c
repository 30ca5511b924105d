#include <assert.h>
#include <string.h>

#include "edit/edit.h"
#include "islands/islands.h"
#include "joints/travel.h"
#include "world/attachments.h"
#include "world/input_checks.h"

orr_link_def orr_link_def_default(void) {
    return (orr_link_def){.length = ORR_UNSET,
                          .frequency = 2.0f,
                          .damping = 0.5f,
                          .break_force = ORR_UNSET,
                          .axis = {1.0f, 0.0f},
                          .ratio = 1.0f};
}

static void wake_ends(orr_world *world, const orr_link *link) {
    orr_wake_island(world, link->a, 0.0f);
    orr_wake_island(world, link->b, 0.0f);
    orr_note_links_changed(world);
}

/// Returns the vector from the point on a to the point on b. Both bodies must exist.
static orr_pos span_of(const orr_world *world, const orr_link_def *def) {
    orr_pos from = {0};
    orr_pos to = def->anchor;
    orr_body_to_world(world, def->a, def->at_a, &from);
    if (def->b != 0) orr_body_to_world(world, def->b, def->at_b, &to);
    return pos_sub(to, from);
}

static double pulley_length(const orr_world *world, const orr_link_def *def) {
    orr_pos a = {0};
    orr_pos b = {0};
    orr_body_to_world(world, def->a, def->at_a, &a);
    orr_body_to_world(world, def->b, def->at_b, &b);
    return pos_length(pos_sub(a, def->over_a)) + (double)def->ratio * pos_length(pos_sub(b, def->over_b));
}

static orr_status settle_length(orr_world *world, orr_link_def *def) {
    if (def->length != ORR_UNSET) return ORR_OK;
    const double length = def->kind == ORR_PULLEY ? pulley_length(world, def)
                          : def->kind == ORR_GEAR ? 0.0
                                                  : pos_length(span_of(world, def));
    if (def->kind == ORR_PULLEY && length > ORR_REACH_MAX)
        return orr_refuse(world, "ratio", "must give a length of at most 300 km");
    def->length = (float)mind(length, ORR_REACH_MAX);
    return ORR_OK;
}

/// Gives a gear the body that each of its links moves. If that is the same one, the gear has no `b`.
static orr_status find_geared_bodies(orr_world *world, orr_link_def *def) {
    orr_body_id moved[2];
    for (int side = 0; side < 2; side++) {
        const orr_link *geared = orr_find_link(world, side == 0 ? def->link_a : def->link_b);
        if (!geared) return ORR_NOT_FOUND;
        if (geared->def.kind != ORR_HINGE && geared->def.kind != ORR_SLIDER)
            return orr_refuse(world, side == 0 ? "link_a" : "link_b", "must be a hinge or a slider");
        const bool moves_a = geared->b == 0 || (orr_is_dynamic(world, geared->a) && !orr_is_dynamic(world, geared->b));
        moved[side] = moves_a ? geared->def.a : geared->def.b;
    }
    def->a = moved[0];
    def->b = moved[1] != moved[0] ? moved[1] : 0;
    return ORR_OK;
}

orr_status orr_link_pin(const orr_world *world, orr_link_def *def, orr_pos at) {
    if (!world || !def) return ORR_BAD_VALUE;
    orr_link_def pinned = *def;
    ORR_TRY(orr_body_to_local(world, def->a, at, &pinned.at_a));
    if (def->b != 0) ORR_TRY(orr_body_to_local(world, def->b, at, &pinned.at_b));
    const float angle_a = world->state.motion[orr_slot_of(world, def->a)].angle;
    pinned.angle = def->b != 0 ? world->state.motion[orr_slot_of(world, def->b)].angle - angle_a : angle_a;
    if (def->b == 0) pinned.anchor = at;
    *def = pinned;
    return ORR_OK;
}

/// Returns whether a change alters more than the settings of a spring or of a joint's rows. Short of that, a motor can
/// be driven in every tick without rebuilding the link cache.
static bool alters_lists(const orr_world *world, const orr_link *old, const orr_link *link) {
    const orr_link_def *def = &link->def;
    if (def->kind <= ORR_ROPE || def->kind == ORR_GEAR || def->kind == ORR_PULLEY || def->collide != old->def.collide ||
        def->break_force != old->def.break_force || def->area != old->def.area ||
        (def->stiffness > 0.0f) != (old->def.stiffness > 0.0f))
        return true;
    const bool has_moved =
        !vec_is_zero(vec_sub(def->at_a, old->def.at_a)) || !vec_is_zero(vec_sub(def->at_b, old->def.at_b));
    if (has_moved && world->link_cache->joints.has_parts) return true; // Chains follow straight lines.
    orr_member before[2];
    orr_member after[2];
    orr_members_of(world, old, before);
    orr_members_of(world, link, after);
    return def->along_axis != old->def.along_axis || memcmp(before->roles, after->roles, sizeof after->roles) != 0;
}

static bool alters_turns(const orr_link_def *old, const orr_link_def *def) {
    return def->kind == ORR_HINGE && (def->angle != old->angle || def->limited != old->limited ||
                                      def->lower != old->lower || def->upper != old->upper);
}

/// A hinge keeps the turns that it has counted, and its gears keep their bodies as they stand.
static void recount_turns(orr_world *world, orr_link *link, double travel) {
    orr_set_turns(link, travel);
    const double lost = travel - orr_travel_of(world, link);
    if (!link->is_geared || fabs(lost) < ORR_PI) return;
    for (int side = 0; side < (link->b != 0 ? 2 : 1); side++) {
        FOR_LINKS_OF(gear, side == 0 ? link->a : link->b) {
            if (!orr_is_gear_on(gear, link)) continue;
            orr_journal_link(world, gear);
            gear->kept_travel = orr_gear_travel(world, gear);
        }
    }
}

static uint32_t count_gears_on(orr_world *world, const orr_link *link) {
    uint32_t count = 0;
    for (int side = 0; link->is_geared && side < (link->b != 0 ? 2 : 1); side++)
        FOR_LINKS_OF(gear, side == 0 ? link->a : link->b) count += orr_is_gear_on(gear, link);
    return count;
}

static void change_link(orr_world *world, orr_link *link, const orr_link_def *def) {
    const orr_link old = *link;
    const double travel = alters_turns(&old.def, def) ? orr_travel_of(world, link) : 0.0;
    link->def = *def;
    if (alters_turns(&old.def, def) || alters_lists(world, &old, link)) {
        orr_recall_link(world, link);
        orr_note_links_changed(world);
    }
    if (alters_turns(&old.def, def)) recount_turns(world, link, travel + (double)old.def.angle - (double)def->angle);
    if (def->kind == ORR_GEAR && def->ratio != old.def.ratio) link->kept_travel = orr_gear_travel(world, link);
    if (link->joint_place == 0 || world->awake_set.links_stale) return;
    orr_reload_joint(world, world->link_cache, link);
    orr_assembly *assembly = orr_assembly_of_link(world->link_cache, link);
    if (!assembly) return;
    assembly->presses += orr_link_presses(world, link, assembly->lightest);
    assembly->presses -= orr_link_presses(world, &old, assembly->lightest);
}

static orr_status check_same_ends(orr_world *world, const orr_link_def *old, const orr_link_def *def) {
    const char *field = def->kind != old->kind       ? "kind"
                        : def->a != old->a           ? "a"
                        : def->b != old->b           ? "b"
                        : def->link_a != old->link_a ? "link_a"
                        : def->link_b != old->link_b ? "link_b"
                                                     : NULL;
    return field ? orr_refuse(world, field, "cannot change: add a new link") : ORR_OK;
}

/// The journal must get the link's memory as it is now.
static void journal_link(orr_world *world, orr_link *link) {
    link->memory = orr_memory_of(world, link);
    orr_journal_link(world, link);
}

orr_status orr_link_set(orr_world *world, orr_link_id id, const orr_link_def *def) {
    ORR_TRY(orr_begin_change(world));
    orr_link *link = orr_find_link(world, id);
    if (!link) return ORR_NOT_FOUND;
    ORR_TRY(orr_check_link(world, def));
    orr_link_def clean = orr_tidy_link(def);
    if (clean.kind == ORR_GEAR) {
        clean.a = link->def.a;
        clean.b = link->def.b;
    }
    ORR_TRY(check_same_ends(world, &link->def, &clean));
    ORR_TRY(settle_length(world, &clean));
    if (!orr_journal_fits(world, 3 + count_gears_on(world, link))) return ORR_NEEDS_ROOM;
    if (orr_is_dynamic(world, link->a)) orr_prepare_body_edit(world, link->a);
    if (orr_is_dynamic(world, link->b)) orr_prepare_body_edit(world, link->b);
    journal_link(world, link);
    change_link(world, link, &clean);
    world->awake_set.stale = true;
    return orr_end_change(world);
}

orr_status orr_link_add(orr_world *world, const orr_link_def *def, orr_link_id *id) {
    ORR_TRY(orr_begin_change(world));
    ORR_TRY(orr_check_link(world, def));
    orr_link link = {.def = orr_tidy_link(def)};
    ORR_TRY(orr_check_new_id(world, id, world->state.progress.last_link));
    if (def->kind == ORR_GEAR) ORR_TRY(find_geared_bodies(world, &link.def));
    link.a = orr_slot_of(world, link.def.a);
    link.b = orr_slot_of(world, link.def.b);
    if (link.a == 0 || (link.b == 0 && link.def.b != 0)) return ORR_NOT_FOUND;
    ORR_TRY(settle_length(world, &link.def));
    if (!ORR_FITS(&world->memory, world->state.links, world->state.links.count + 1)) return ORR_NEEDS_ROOM;

    const orr_pos span = span_of(world, &link.def);
    if (pos_length(span) > 0.0) link.heading = vec_of(pos_scale(span, 1.0 / pos_length(span)));
    if (def->kind == ORR_HINGE) orr_choose_turns(world, &link, def->travel);
    if (def->kind == ORR_GEAR) {
        link.kept_travel = orr_gear_travel(world, &link);
        orr_find_link(world, def->link_a)->is_geared = orr_find_link(world, def->link_b)->is_geared = true;
    }
    *id = link.id = ++world->state.progress.last_link;
    world->state.links.at[world->state.links.count++] = link;
    world->state.counts.links++;
    world->state.flags[link.a] |= BODY_LINKED;
    world->state.flags[link.b] |= BODY_LINKED;
    wake_ends(world, &link);
    return orr_end_change(world);
}

orr_status orr_link_get(const orr_world *world, orr_link_id id, orr_link_def *def, float *force, bool *asleep) {
    if (!world || !def) return ORR_BAD_VALUE;
    const orr_link *link = orr_find_link(world, id);
    if (!link) return ORR_NOT_FOUND;
    *def = link->def;
    if (force) *force = fabsf(orr_memory_of(world, link).force); // orr_clamp_force stores NaN as a negative force.
    if (asleep) *asleep = !orr_is_awake(world, link->a) && !orr_is_awake(world, link->b);
    return ORR_OK;
}

void orr_drop_link(orr_world *world, orr_link *link) {
    assert(!link->gone);
    journal_link(world, link);
    wake_ends(world, link);
    link->gone = true;
    world->state.counts.links--;
    for (int side = 0; link->is_geared && side < (link->b != 0 ? 2 : 1); side++) {
        FOR_LINKS_OF(gear, side == 0 ? link->a : link->b) {
            if (orr_is_gear_on(gear, link)) orr_drop_link(world, gear);
        }
    }
}

orr_status orr_link_remove(orr_world *world, orr_link_id id) {
    ORR_TRY(orr_begin_change(world));
    orr_link *link = orr_find_link(world, id);
    if (!link) return ORR_NOT_FOUND;
    if (!orr_emit_gears_removed(world, link, 0) || !orr_journal_fits(world, 1 + world->events.count))
        return ORR_NEEDS_ROOM;
    orr_drop_link(world, link);
    return orr_end_change(world);
}

orr_link_id orr_link_next(const orr_world *world, orr_link_id after) {
    if (!world || after == UINT64_MAX) return 0;
    for (uint32_t i = orr_link_index(world, after + 1); i < world->state.links.count; i++) {
        if (!world->state.links.at[i].gone) return world->state.links.at[i].id;
    }
    return 0;
}
