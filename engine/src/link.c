#include "edit.h"

orr_link_def orr_link_def_default(void) {
    return (orr_link_def){.length = ORR_UNSET, .frequency = 2.0f, .damping = 0.5f, .break_force = ORR_UNSET};
}

static uint32_t link_index(const orr_world *world, orr_link_id id) {
    return orr_search_ids(world->links.at, sizeof(orr_link), world->links.count, id);
}

static orr_link *find_link(const orr_world *world, orr_link_id id) {
    const uint32_t index = link_index(world, id);
    if (index == world->links.count) return NULL;
    orr_link *link = &world->links.at[index];
    return link->id == id && !link->gone ? link : NULL;
}

static void wake_ends(orr_world *world, const orr_link *link) {
    orr_wake_island(world, link->a, 0.0f);
    orr_wake_island(world, link->b, 0.0f);
    world->roster.stale = true;
}

orr_status orr_link_add(orr_world *world, const orr_link_def *def, orr_link_id *id) {
    ORR_TRY(orr_begin_change(world));
    ORR_TRY(orr_check_link(world, def));
    if (!id) return orr_refuse(world, "id", "must not be NULL");
    orr_link link = {.def = *def, .a = orr_slot_of(world, def->a), .b = orr_slot_of(world, def->b)};
    if (link.a == 0 || (link.b == 0 && def->b != 0)) return ORR_NOT_FOUND;
    if (!ORR_FITS(world, world->links, world->links.count + 1)) return ORR_NEEDS_ROOM;

    link.def.anchor = link.b == 0 ? pos_add(def->anchor, (orr_pos){0}) : (orr_pos){0};
    const orr_pos span = pos_sub(pos_add(world->pos[link.b], link.def.anchor), world->pos[link.a]);
    const double distance = pos_length(span);
    link.def.length = def->length == ORR_UNSET ? (float)distance : def->length + 0.0f;
    link.def.compliance += 0.0f;
    link.def.damping += 0.0f;
    if (distance > 0.0) link.heading = vec_of(pos_scale(span, 1.0 / distance));
    *id = link.id = ++world->tally.progress.last_link;
    world->links.at[world->links.count++] = link;
    world->tally.links++;
    world->flags[link.a] |= BODY_LINKED;
    world->flags[link.b] |= BODY_LINKED;
    wake_ends(world, &link);
    return orr_end_change(world);
}

orr_status orr_link_get(const orr_world *world, orr_link_id id, orr_link_def *def, float *force, bool *asleep) {
    if (!world || !def) return ORR_BAD_VALUE;
    const orr_link *link = find_link(world, id);
    if (!link) return ORR_NOT_FOUND;
    *def = link->def;
    if (force) *force = link->force;
    if (asleep) *asleep = !orr_is_awake(world, link->a) && !orr_is_awake(world, link->b);
    return ORR_OK;
}

void orr_drop_link(orr_world *world, orr_link *link) {
    orr_journal_link(world, link);
    wake_ends(world, link);
    link->gone = true;
    world->tally.links--;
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
    for (uint32_t i = link_index(world, after + 1); i < world->links.count; i++) {
        if (!world->links.at[i].gone) return world->links.at[i].id;
    }
    return 0;
}

bool orr_tell_links_removed(orr_world *world, uint32_t slot) {
    for (uint32_t i = 0; (world->flags[slot] & BODY_LINKED) && i < world->links.count; i++) {
        const orr_link *link = &world->links.at[i];
        if (link->gone || (link->a != slot && link->b != slot)) continue;
        if (!orr_emit(world, (orr_event){.kind = ORR_EVENT_LINK_REMOVED, .id = link->id})) return false;
    }
    return true;
}
