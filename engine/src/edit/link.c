#include <assert.h>

#include "core/sort.h"
#include "edit/edit.h"
#include "islands/islands.h"
#include "world/input_checks.h"

orr_link_def orr_link_def_default(void) {
    return (orr_link_def){.length = ORR_UNSET,
                          .frequency = 2.0f,
                          .damping = 0.5f,
                          .break_force = ORR_UNSET,
                          .axis = {1.0f, 0.0f},
                          .ratio = 1.0f};
}

static uint32_t link_index(const orr_world *world, orr_link_id id) {
    return orr_search_ids(world->state.links.at, sizeof(orr_link), world->state.links.count, id);
}

static orr_link *find_link(const orr_world *world, orr_link_id id) {
    const uint32_t index = link_index(world, id);
    if (index == world->state.links.count) return NULL;
    orr_link *link = &world->state.links.at[index];
    return link->id == id && !link->gone ? link : NULL;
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

static void settle_length(const orr_world *world, orr_link_def *def) {
    if (def->length == ORR_UNSET) def->length = (float)mind(pos_length(span_of(world, def)), 3e5);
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

/// Springs and joints read their defs in each tick, so a motor can be driven without rebuilding the link cache.
static bool alters_lists(const orr_link_def *old, const orr_link_def *def) {
    return def->kind <= ORR_ROPE || def->collide != old->collide || def->break_force != old->break_force ||
           def->area != old->area;
}

orr_status orr_link_set(orr_world *world, orr_link_id id, const orr_link_def *def) {
    ORR_TRY(orr_begin_change(world));
    orr_link *link = find_link(world, id);
    if (!link) return ORR_NOT_FOUND;
    ORR_TRY(orr_check_link(world, def));
    orr_link_def clean = orr_tidy_link(def);
    if (clean.kind != link->def.kind) return orr_refuse(world, "kind", "cannot change: add a new link");
    if (clean.a != link->def.a || clean.b != link->def.b)
        return orr_refuse(world, clean.a != link->def.a ? "a" : "b", "cannot change: add a new link");
    if (!orr_journal_fits(world, 3)) return ORR_NEEDS_ROOM;
    if (orr_is_dynamic(world, link->a)) orr_prepare_body_edit(world, link->a);
    if (orr_is_dynamic(world, link->b)) orr_prepare_body_edit(world, link->b);
    orr_journal_link(world, link);
    settle_length(world, &clean);
    if (alters_lists(&link->def, &clean)) orr_note_links_changed(world);
    link->def = clean;
    world->awake_set.stale = true;
    return orr_end_change(world);
}

orr_status orr_link_add(orr_world *world, const orr_link_def *def, orr_link_id *id) {
    ORR_TRY(orr_begin_change(world));
    ORR_TRY(orr_check_link(world, def));
    orr_link link = {.def = orr_tidy_link(def)};
    ORR_TRY(orr_check_new_id(world, id, world->state.progress.last_link));
    link.a = orr_slot_of(world, def->a);
    link.b = orr_slot_of(world, def->b);
    if (link.a == 0 || (link.b == 0 && def->b != 0)) return ORR_NOT_FOUND;
    if (!ORR_FITS(&world->memory, world->state.links, world->state.links.count + 1)) return ORR_NEEDS_ROOM;

    settle_length(world, &link.def);
    const orr_pos span = span_of(world, &link.def);
    if (pos_length(span) > 0.0) link.heading = vec_of(pos_scale(span, 1.0 / pos_length(span)));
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
    const orr_link *link = find_link(world, id);
    if (!link) return ORR_NOT_FOUND;
    *def = link->def;
    if (force) *force = fabsf(orr_link_now(world, link).force); // orr_clamp_force stores NaN as a negative force.
    if (asleep) *asleep = !orr_is_awake(world, link->a) && !orr_is_awake(world, link->b);
    return ORR_OK;
}

void orr_drop_link(orr_world *world, orr_link *link) {
    assert(!link->gone);
    orr_journal_link(world, link);
    wake_ends(world, link);
    link->gone = true;
    world->state.counts.links--;
}

orr_status orr_link_remove(orr_world *world, orr_link_id id) {
    ORR_TRY(orr_begin_change(world));
    orr_link *link = find_link(world, id);
    if (!link) return ORR_NOT_FOUND;
    if (!orr_journal_fits(world, 1)) return ORR_NEEDS_ROOM;
    orr_drop_link(world, link);
    return orr_end_change(world);
}

orr_link_id orr_link_next(const orr_world *world, orr_link_id after) {
    if (!world || after == UINT64_MAX) return 0;
    for (uint32_t i = link_index(world, after + 1); i < world->state.links.count; i++) {
        if (!world->state.links.at[i].gone) return world->state.links.at[i].id;
    }
    return 0;
}
