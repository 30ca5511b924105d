#include "core/sort.h"
#include "edit/edit.h"
#include "islands/islands.h"
#include "world/attachments.h"
#include "world/input_checks.h"

orr_grab_def orr_grab_def_default(void) {
    return (orr_grab_def){.frequency = 8.0f, .max_force = ORR_UNSET};
}

static uint32_t grab_index(const orr_world *world, orr_grab_id id) {
    return orr_search_ids(world->state.grabs.at, sizeof(orr_grab), world->state.grabs.count, id);
}

static orr_grab *find_grab(const orr_world *world, orr_grab_id id) {
    const uint32_t index = grab_index(world, id);
    if (index == world->state.grabs.count) return NULL;
    orr_grab *grab = &world->state.grabs.at[index];
    return grab->id == id && !grab->gone ? grab : NULL;
}

orr_status orr_grab_add(orr_world *world, const orr_grab_def *def, orr_grab_id *id) {
    ORR_TRY(orr_begin_change(world));
    ORR_TRY(orr_check_grab(world, def));
    ORR_TRY(orr_check_new_id(world, id, world->state.progress.last_grab));
    orr_grab grab = {.def = *def, .slot = orr_slot_of(world, def->body)};
    if (grab.slot == 0) return ORR_NOT_FOUND;
    if (!orr_is_dynamic(world, grab.slot)) return orr_refuse(world, "body", "must be dynamic to be grabbed");
    if (!ORR_FITS(&world->memory, world->state.grabs, world->state.grabs.count + 1) || !orr_journal_fits(world, 1))
        return ORR_NEEDS_ROOM;

    orr_prepare_body_edit(world, grab.slot);
    grab.def.local = vec_add(def->local, (orr_vec2){0});
    grab.def.to = pos_add(def->to, (orr_pos){0});
    grab.def.max_force += 0.0f;
    *id = grab.id = ++world->state.progress.last_grab;
    world->state.grabs.at[world->state.grabs.count++] = grab;
    world->state.counts.grabs++;
    return orr_end_change(world);
}

orr_status orr_grab_get(const orr_world *world, orr_grab_id id, orr_grab_def *def) {
    if (!world || !def) return ORR_BAD_VALUE;
    const orr_grab *grab = find_grab(world, id);
    if (!grab) return ORR_NOT_FOUND;
    *def = grab->def;
    return ORR_OK;
}

orr_status orr_grab_move(orr_world *world, orr_grab_id id, orr_pos to) {
    ORR_TRY(orr_begin_change(world));
    orr_grab *grab = find_grab(world, id);
    if (!grab) return ORR_NOT_FOUND;
    ORR_TRY(orr_check_pos(world, "to", to));
    if (!orr_journal_fits(world, 2)) return ORR_NEEDS_ROOM;
    orr_prepare_body_edit(world, grab->slot);
    orr_journal_grab(world, grab);
    grab->def.to = pos_add(to, (orr_pos){0});
    return orr_end_change(world);
}

static void drop_grab(orr_world *world, orr_grab *grab) {
    orr_journal_grab(world, grab);
    grab->gone = true;
    world->state.counts.grabs--;
}

orr_status orr_grab_release(orr_world *world, orr_grab_id id, const orr_vec2 *vel) {
    ORR_TRY(orr_begin_change(world));
    orr_grab *grab = find_grab(world, id);
    if (!grab) return ORR_NOT_FOUND;
    if (vel) ORR_TRY(orr_check_vel(world, "vel", *vel));
    if (!orr_journal_fits(world, 2)) return ORR_NEEDS_ROOM;
    orr_prepare_body_edit(world, grab->slot);
    if (vel) world->state.motion[grab->slot].vel = vec_add(*vel, (orr_vec2){0});
    drop_grab(world, grab);
    return orr_end_change(world);
}

orr_grab_id orr_grab_next(const orr_world *world, orr_grab_id after) {
    if (!world || after == UINT64_MAX) return 0;
    for (uint32_t i = grab_index(world, after + 1); i < world->state.grabs.count; i++) {
        if (!world->state.grabs.at[i].gone) return world->state.grabs.at[i].id;
    }
    return 0;
}

void orr_drop_grabs(orr_world *world, uint32_t slot) {
    FOR_GRABS_OF(grab, slot) drop_grab(world, grab);
}
