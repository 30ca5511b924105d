// The sink that overwrites a world with a saved state that has been checked. It allocates nothing, and cannot fail.
#include <assert.h>
#include <string.h>

#include "islands/islands.h"
#include "joints/travel.h"
#include "save/from_records.h"
#include "storage/storage.h"
#include "world/geometry_store.h"
#include "world/input_checks.h"

/// Empties the world but for its memory. The old geometries wait in scratch memory, to be used again or released.
static void clear_world(orr_restorer *self, uint32_t bodies) {
    orr_world *world = self->world;
    orr_state *state = &world->state;
    _Static_assert(sizeof *state->geometry <= sizeof *world->scratch.longs2, "the column must hold a pointer");
    self->old =
        (orr_old_bodies){memcpy(world->scratch.longs, state->id, state->slot_count * sizeof *state->id),
                         memcpy(world->scratch.longs2, state->geometry, state->slot_count * sizeof *state->geometry),
                         .count = state->slot_count};

    state->slot_count = state->links.count = state->grabs.count = state->characters.count = 0;
    state->contacts.count = state->sleeping_contacts.count = state->overlaps.count = state->endings.count = 0;
    state->counts = (orr_state_counts){0};
    world->attachments.links = world->attachments.grabs = 0;
    world->awake_set.any_edited = false;
    world->contacts_skipped = 0;
    orr_recall_links(world);
    orr_reset_awake_set(world);
    // After a short rollback the BVH's order is still good. It can take more bodies, but not fewer.
    if (bodies < world->bvh.count) world->bvh.stale = true;
}

static orr_status apply_begin(orr_restorer *self, const world_record *record, orr_record_counts counts) {
    orr_world *world = self->world;
    orr_state *state = &world->state;
    clear_world(self, counts.bodies);
    // Trimming measures its window in ticks that this world has run, whichever way the tick jumps.
    if (!self->is_new_world) world->memory.trim.window_start += record->tick - state->progress.tick;

    state->settings = orr_tidy_settings(orr_settings_from_record(record));
    state->progress =
        (orr_progress){record->tick, record->time + 0.0, record->last_body, record->last_link, record->last_grab};
    state->timing = (orr_timing){record->run_start, record->run_dt, record->run_ticks, record->time_since_wake,
                                 record->needs_step != 0};
    orr_add_walls(world);
    return ORR_OK;
}

static const orr_geometry *take_geometry(orr_restorer *self, uint32_t slot, orr_body_id id) {
    orr_world *world = self->world;
    if (!orr_needs_geometry(&self->def)) return &orr_point_geometry;
    if (self->run_has_geometry) return orr_retain_geometry(world->state.geometry[slot - 1]);
    self->run_has_geometry = true;
    const orr_geometry *old = orr_find_old_geometry(self, id);
    orr_geometry_source source;
    const orr_status found = orr_find_geometry(world, &self->def, old, &source);
    assert(found == ORR_OK);
    (void)found;
    if (source.existing == old) return orr_retain_geometry(old);
    return orr_take_geometry(world, &self->def, &source, &world->memory.spares.at[self->spares_used++]);
}

static orr_status apply_body(orr_restorer *self, const body_record *record, const sleep_record *sleep,
                             bool depenetrating) {
    orr_world *world = self->world;
    orr_state *state = &world->state;
    const bool asleep = sleep->next != 0;
    const uint32_t slot = orr_append_slot(world, record->id);
    state->props[slot] = orr_props_from_def(&self->def);
    state->geometry[slot] = take_geometry(self, slot, record->id);
    state->flags[slot] = (asleep ? ORR_BODY_ASLEEP : 0) | (depenetrating ? BODY_DEPENETRATING : 0);
    if (self->character.id != 0) {
        state->flags[slot] |= BODY_CHARACTER;
        orr_put_character(world, &self->character);
    }
    state->pos[slot] = record->pos;
    state->motion[slot] = (orr_motion){record->vel, record->spin, record->angle};
    state->sleep[slot] = (orr_sleep_state){sleep->sleep_time, sleep->speedup_time, sleep->next};
    orr_update_derived(world, slot);
    state->counts.bodies++;
    state->counts.awake += orr_is_awake(world, slot);
    state->counts.asleep += asleep;
    return ORR_OK;
}

static orr_status apply_link(orr_restorer *self, const orr_link_records *records) {
    orr_world *world = self->world;
    orr_state *state = &world->state;
    const link_record *record = &records->link;
    orr_link *link = &state->links.at[state->links.count++];
    *link = (orr_link){
        .id = record->id, .a = record->a, .b = record->b, .heading = record->heading, .memory.force = record->force};
    const orr_link_def def = orr_link_def_from_record(records, state->id[record->a], state->id[record->b]);
    link->def = orr_tidy_link(&def);
    memcpy(link->memory.loads, records->loads.rows, sizeof link->memory.loads);
    if (records->turns.id != 0) {
        link->turns = records->turns.turns;
        link->memory.turn = records->turns.turn;
    } else if (def.kind == ORR_HINGE) {
        orr_choose_turns(world, link, 0.0);
    } else if (def.kind == ORR_GEAR) {
        link->kept_travel = records->joint.kept_travel;
        orr_find_link(world, def.link_a)->is_geared = orr_find_link(world, def.link_b)->is_geared = true;
    }
    state->counts.links++;
    state->flags[link->a] |= BODY_LINKED;
    state->flags[link->b] |= BODY_LINKED;
    return ORR_OK;
}

static orr_status apply_grab(orr_restorer *self, const grab_record *record) {
    orr_state *state = &self->world->state;
    const orr_grab_def def = {state->id[record->body], record->local, record->to, record->frequency, record->max_force};
    state->grabs.at[state->grabs.count++] = (orr_grab){.id = record->id, .def = def, .slot = record->body};
    state->counts.grabs++;
    return ORR_OK;
}

static orr_status apply_touch(orr_restorer *self, touch_record touch, const contact_record *impulses,
                              const orr_shape_indices *shapes, float impulse) {
    orr_contacts *contacts = &self->world->state.contacts;
    orr_contact *contact = &contacts->at[contacts->count];
    orr_decode_contact(contact, touch, impulses, self->same_physics);
    contact->impulse = impulse;
    if (shapes && self->same_physics) {
        const orr_shape_indices now = orr_contact_shapes(self->world, contact);
        if (now.a != shapes->a || now.b != shapes->b) orr_pin_contact(contact, *shapes);
    }
    if (!self->same_physics && contacts->count > 0 && contact[-1].pair == contact->pair) {
        contact[-1].feature |= contact->feature;
    } else {
        contacts->count++;
    }
    return ORR_OK;
}

static orr_status apply_overlap(orr_restorer *self, const overlap_record *record, int32_t shape) {
    orr_keys *overlaps = &self->world->state.overlaps;
    overlaps->at[overlaps->count++] = orr_overlap_key((orr_overlap){record->sensor, record->body, shape});
    return ORR_OK;
}

static orr_status apply_ending(orr_restorer *self, const orr_ending *ending) {
    self->world->state.endings.at[self->world->state.endings.count++] = *ending;
    return ORR_OK;
}

static orr_status apply_end(orr_restorer *self) {
    for (uint32_t slot = 0; slot < self->old.count; slot++) orr_release_geometry(self->world, self->old.geometry[slot]);
    orr_release_spares(self->world);
    return ORR_OK;
}

const orr_record_sink orr_applying_sink = {apply_begin, apply_body,    apply_link,   apply_grab,
                                           apply_touch, apply_overlap, apply_ending, apply_end};
