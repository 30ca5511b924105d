// Looks along the paths of bodies for the impacts to come.
#include "ccd/toi_solver.h"
#include "core/wide.h"

static orr_box path_box(const orr_world *world, uint32_t slot, float now) {
    const orr_box end = box_around(orr_centre_at(world, slot, 0.0f), orr_outer_radius(world, slot) + 1e-3f);
    return box_padded(box_swept(end, vec_scale(world->velocity[slot].vel, now)));
}

/// A path that fails this is that of a body that has overflowed, and the tick will be dropped. In the tree, a NaN would
/// hide other bodies, and a box that reaches ORR_BOX_EMPTY would meet lanes that hold no body.
static bool is_in_range(orr_box path) {
    return quad_all(quad_abs(path) < 1e38f);
}

void orr_show_path(orr_world *world, uint32_t slot, float now) {
    const orr_box path = path_box(world, slot, now);
    if (!is_in_range(path)) return;
    const orr_box shown = orr_tree_box(&world->tree, slot);
    world->box[slot] = box_union(world->box[slot], path);
    if (box_holds(shown, path)) return;
    orr_tree_put(&world->tree, slot, box_union(shown, path));
    world->listed[slot] = ORR_BOX_EMPTY;
}

/// Looking changes nothing in the world, so threads can do it at once, each into a stretch of the queue's room.
typedef struct lookout {
    const orr_world *world;
    float now;
    uint32_t first, room;
    uint32_t count; ///< It goes on past the room.
    uint32_t seeker;
    uint32_t seen; ///< An estimate of the bodies that were in the way.
    orr_box region;
} lookout;

static void look_ahead(lookout *self, uint32_t a, uint32_t b, uint32_t feature) {
    const orr_world *world = self->world;
    orr_impact impact;
    if (orr_plainly_miss(world, a, b, self->now) || !orr_sweep(world, a, b, feature, self->now, &impact)) return;
    impact.stamp_a = orr_stamp_of(world, a);
    impact.stamp_b = orr_stamp_of(world, b);
    if (self->count < self->room) world->impacts.queue.at[self->first + self->count] = impact;
    self->count++;
}

static bool are_lost_in_a_crowd(const orr_world *world, uint32_t a, uint32_t b) {
    const uint32_t either = world->flags[a] | world->flags[b];
    return (either & BODY_CROWDED) && !(either & BODY_FIXED);
}

static void look_at(void *context, uint32_t other) {
    lookout *self = context;
    const orr_world *world = self->world;
    const uint32_t slot = self->seeker;
    const bool two_loose_shapes =
        (world->flags[slot] & world->flags[other] & BODY_SHAPED) && orr_is_dynamic(world, other);
    if (other == slot || two_loose_shapes || are_lost_in_a_crowd(world, slot, other)) return;
    if (((world->flags[slot] | world->flags[other]) & BODY_NOT_PLAIN) && !orr_bodies_meet(world, slot, other)) return;
    look_ahead(self, minu(slot, other), maxu(slot, other), ORR_ANY_FEATURE);
}

/// Counting slows a search, so only a sample of them do it.
enum { COUNTED_ONE_IN = 16 };

/// It tests the body's own box, because what else the tree offers is not part of the state.
static void count_and_look_at(void *context, uint32_t other) {
    lookout *self = context;
    if (box_meets(self->world->box[other], self->region)) self->seen += COUNTED_ONE_IN;
    look_at(self, other);
}

static void seek(lookout *self, uint32_t slot) {
    const orr_world *world = self->world;
    const orr_box path = path_box(world, slot, self->now);
    if (!box_holds(world->impacts.room, path)) look_ahead(self, 0, slot, ORR_ANY_FEATURE);
    if ((world->flags[slot] & (BODY_PARTICLE | BODY_CROWDED)) && !world->roster.has_ground) return;
    if (!is_in_range(path)) return;
    self->seeker = slot;
    self->region = box_grown(path, world->roster.slack);
    const bool is_counted = (world->id[slot] + (uint64_t)world->substep) % COUNTED_ONE_IN == 0;
    orr_tree_visit(&world->tree, self->region, is_counted ? count_and_look_at : look_at, self);
}

/// One that writes to the room that the queue has left.
static lookout lookout_at(const orr_world *world, float now) {
    const uint32_t count = world->impacts.queue.count;
    return (lookout){.world = world, .now = now, .first = count, .room = world->impacts.queue.room - count};
}

static void queue_found(orr_world *world, uint32_t first, uint32_t count) {
    for (uint32_t i = first; i < first + count; i++) orr_queue_impact(world, world->impacts.queue.at[i]);
}

static void report(orr_world *world, const lookout *self) {
    if (ORR_FITS_SO_FAR(world, world->impacts.queue, (uint64_t)self->first + self->count))
        queue_found(world, self->first, self->count);
}

void orr_seek(orr_world *world, uint32_t slot, float now) {
    lookout self = lookout_at(world, now);
    seek(&self, slot);
    world->impacts.work += self.seen;
    report(world, &self);
}

static uint32_t share_of_queue(const orr_world *world) {
    return world->impacts.queue.room / maxu(world->workers.count, 1);
}

static void seek_for_actors(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    const uint32_t room = share_of_queue(world);
    lookout self = {.world = world, .now = -world->solver.h, .first = part * room, .room = room};
    for (uint32_t i = first; i < last && self.seen <= ORR_IMPACT_WORK_MAX; i++)
        seek(&self, world->impacts.actors.at[i].slot);
    world->impacts.seen[part] = self.seen;
    world->tallies[part] = self.count;
}

static void queue_for_actors(orr_world *world) {
    orr_impacts *impacts = &world->impacts;
    for (uint32_t i = 0; i < impacts->actors.count; i++) {
        impacts->actors.at[i] = (orr_actor){.slot = impacts->actors.at[i].slot, .jam = i};
        orr_show_path(world, impacts->actors.at[i].slot, -world->solver.h);
    }
    const uint32_t parts = orr_share(world, seek_for_actors, NULL, impacts->actors.count, ORR_SEEKER_GRAIN);
    for (uint32_t part = 0; part < parts; part++) impacts->work += impacts->seen[part];
    for (uint32_t part = 0; part < parts && impacts->work <= ORR_IMPACT_WORK_MAX; part++) {
        const uint64_t wanted = (uint64_t)world->tallies[part] * maxu(world->workers.count, 1);
        if (ORR_FITS_SO_FAR(world, impacts->queue, wanted))
            queue_found(world, part * share_of_queue(world), world->tallies[part]);
    }
}

static void look_at_contact(lookout *self, uint32_t a, uint32_t b, uint32_t feature) {
    const orr_world *world = self->world;
    if (world->actor_of[a] == 0 && world->actor_of[b] == 0 && !are_lost_in_a_crowd(world, a, b))
        look_ahead(self, a, b, feature);
}

/// Whether a ball by a wall is too slow to bounce or to sink to its core, as most are.
static bool is_calm(const orr_world *world, const orr_contact *contact) {
    if (contact->a != 0) return false;
    const orr_vec2 vel = world->velocity[contact->b].vel;
    const float speed = fabsf(vel.x) + fabsf(vel.y);
    const float core = orr_core_depth(world->bulk[contact->b].radius);
    const float gap = orr_pack_of(world, contact)->gap[contact->lane % 8];
    return speed < 0.5f * world->solver.bounce_threshold && speed * world->solver.h < 0.25f * core &&
           gap > -0.7f * core;
}

void orr_queue_first_impacts(orr_world *world) {
    if (world->impacts.actors.count > 0) queue_for_actors(world);
    lookout self = lookout_at(world, -world->solver.h);
    for (uint32_t i = 0; i < world->round_packs; i++) {
        uint64_t eight_packs;
        memcpy(&eight_packs, world->suspects.at + i, sizeof eight_packs);
        if (i + 8 <= world->round_packs && eight_packs == 0) i += 7;
        const orr_pack *pack = &world->solver.packs[i];
        for (unsigned suspects = world->suspects.at[i]; suspects != 0;) {
            const uint32_t lane = take_bit(&suspects);
            if (!orr_lane_repeats(pack, lane))
                look_at_contact(&self, orr_slot_in(pack->a[lane]), orr_slot_in(pack->b[lane]), 0);
        }
    }
    for (uint32_t i = 0; i < world->levered.count; i++) {
        const orr_contact *contact = &world->contacts.at[world->levered.at[i]];
        if (!is_calm(world, contact)) look_at_contact(&self, contact->a, contact->b, contact->feature);
    }
    report(world, &self);
}
