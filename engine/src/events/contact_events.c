// Collide and separate events. They are about pairs of shapes, however many pieces a pair touches at.
#include "core/sort.h"
#include "events/events.h"
#include "narrow_phase/narrow_phase.h"
#include "world/feature.h"

/// The three lists that events come from. They are in the same order.
enum { BEFORE, HIT, AFTER, LISTS };

typedef struct reporter {
    orr_step *step;
    const orr_ccd *ccd;
    orr_events *events;
    uint32_t a, b;                     ///< The pair of bodies that is being reported.
    uint32_t first[LISTS], end[LISTS]; ///< Its entries in each list.
} reporter;

static const orr_contacts *contacts_of(const reporter *self, int list) {
    return list == BEFORE ? &self->step->world->state.contacts : &self->step->contacts;
}

static uint64_t key_at(const reporter *self, int list, uint32_t index) {
    if (list != HIT)
        return index < contacts_of(self, list)->count ? contacts_of(self, list)->at[index].pair : UINT64_MAX;
    if (index == self->ccd->hits.count) return UINT64_MAX;
    return orr_pair_key(orr_hit_in_order(self->ccd, index)->a, orr_hit_in_order(self->ccd, index)->b);
}

static uint32_t feature_at(const reporter *self, int list, uint32_t index) {
    return list == HIT ? orr_hit_in_order(self->ccd, index)->feature : contacts_of(self, list)->at[index].feature;
}

/// Describes a new contact that the soft solver handled. Its speed is that at the start of the tick, plus what falling
/// across the gap would add.
static orr_toi_hit describe_contact(const orr_step *step, const orr_contact *contact) {
    const orr_world *world = step->world;
    const uint32_t a = contact->a;
    const uint32_t b = contact->b;
    orr_contact_site site = {0};
    orr_measure_contact(world, step, contact, &site);
    const orr_vec2 normal = site.normal;
    const orr_arms arms = {vec_of(pos_sub(site.middle, orr_centre_at(step, a, 0.0f))),
                           vec_of(pos_sub(site.middle, orr_centre_at(step, b, 0.0f)))};
    const orr_vec2 spin_vel = vec_perp(
        vec_sub(vec_scale(arms.b, world->state.motion[b].spin), vec_scale(arms.a, world->state.motion[a].spin)));
    const float approach = maxf(
        -vec_dot(vec_add(vec_sub(world->state.motion[b].vel, world->state.motion[a].vel), spin_vel), normal), 0.0f);
    const float gain =
        -vec_dot(vec_sub(world->derived.acceleration[b].accel, world->derived.acceleration[a].accel), normal);
    const float closed = -vec_dot(vec_sub(step->delta[b].delta_pos, step->delta[a].delta_pos), normal);
    const float speed = sqrtf(maxf(approach * approach + 2.0f * gain * maxf(closed, 0.0f), 0.0f));
    return (orr_toi_hit){a,
                         b,
                         contact->feature,
                         false,
                         site.middle,
                         normal,
                         speed,
                         contact->impulse > 0.0f ? speed * orr_mass_along(world, a, b, arms, normal) : 0.0f,
                         false};
}

/// Returns one more than the index of each body's shape, with that of a in the high half.
static uint32_t shapes_in(const reporter *self, uint32_t feature) {
    const orr_world *world = self->step->world;
    const orr_piece_indices pieces = orr_pieces_in(world, self->a, self->b, feature);
    return (uint32_t)(orr_shape_index(world, self->a, pieces.a) + 1) << 16 |
           (uint32_t)(orr_shape_index(world, self->b, pieces.b) + 1);
}

static bool emit(const reporter *self, orr_event_kind kind, uint32_t shapes, const orr_toi_hit *hit) {
    const orr_body_id *id = self->step->world->state.id;
    const bool with_wall = self->a == 0;
    orr_event event = {.kind = kind};
    event.a = id[with_wall ? self->b : self->a];
    event.b = with_wall ? 0 : id[self->b];
    event.shape_a = (int32_t)(with_wall ? shapes & 0xFFFF : shapes >> 16) - 1;
    event.shape_b = with_wall ? ORR_NO_SHAPE : (int32_t)(shapes & 0xFFFF) - 1;
    if (hit) {
        event.point = hit->point;
        event.normal = vec_add(vec_scale(hit->normal, with_wall ? -1.0f : 1.0f), (orr_vec2){0});
        event.speed = minf(hit->speed, ORR_LINK_FORCE_MAX);
        event.impulse = minf(hit->impulse, ORR_LINK_FORCE_MAX);
    }
    return orr_append_event(self->events, self->step->memory, event);
}

/// An entry names a place in one of the lists, under the shapes that it is about.
static uint64_t entry_of(uint32_t shapes, int list, uint32_t index) {
    return orr_pair_key(shapes, (uint32_t)list << 30 | index);
}

/// Reports one pair of shapes from its entries, which are in the order of the lists.
static bool report_shapes(const reporter *self, const uint64_t *entries, uint32_t count) {
    uint32_t touched = 0;
    bool began = false;
    bool touches = false;
    bool was_hit = false; // A hit has its true share of an impulse, where a contact's is estimated as if it were alone.
    orr_toi_hit first = {0};
    float pushed = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        const int list = (int)((uint32_t)entries[i] >> 30);
        const uint32_t index = (uint32_t)entries[i] & ((1u << 30) - 1);
        // The walls are one body, but a circle that rolls along one wall and hits another has a new collision.
        const uint32_t bit = self->a == 0 ? 1u << feature_at(self, list, index) % ORR_WALL_COUNT : 1;
        touches |= list == AFTER;
        if (list == BEFORE) touched |= bit;
        if (touched & bit) continue;
        if (list == HIT) {
            const orr_toi_hit *hit = orr_hit_in_order(self->ccd, index);
            if (began) first.impulse += hit->impulse;
            if (!began) first = *hit;
            was_hit = true;
        } else if (!first.bounced) { // The solver may have taken some of the speed before an impact took the rest.
            const orr_contact *contact = &self->step->contacts.at[index];
            const orr_toi_hit soft = describe_contact(self->step, contact);
            if (!began) first = soft;
            pushed += contact->impulse;
            first.speed = maxf(first.speed, soft.speed);
            first.impulse = maxf(maxf(first.impulse, was_hit ? 0.0f : soft.impulse), pushed);
        }
        began = true;
    }
    const uint32_t shapes = (uint32_t)(entries[0] >> 32);
    if (touched && began && !emit(self, ORR_EVENT_SEPARATE, shapes, NULL)) return false;
    if (began && !emit(self, ORR_EVENT_COLLIDE, shapes, &first)) return false;
    return touches || emit(self, ORR_EVENT_SEPARATE, shapes, NULL);
}

static bool is_unchanged(const reporter *self) {
    const uint32_t count = self->end[BEFORE] - self->first[BEFORE];
    if (self->end[HIT] > self->first[HIT] || self->end[AFTER] - self->first[AFTER] != count) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (feature_at(self, BEFORE, self->first[BEFORE] + i) != feature_at(self, AFTER, self->first[AFTER] + i))
            return false;
    }
    return true;
}

static bool report_bodies(const reporter *self) {
    uint32_t count = 0;
    for (int list = 0; list < LISTS; list++) count += self->end[list] - self->first[list];
    if (!ORR_FITS_SO_FAR(self->step->memory, self->step->scratch->keys, 2 * (uint64_t)count)) return false;
    uint64_t *entries = self->step->scratch->keys.at;
    uint64_t *next = entries;
    for (int list = 0; list < LISTS; list++) {
        for (uint32_t i = self->first[list]; i < self->end[list]; i++)
            *next++ = entry_of(shapes_in(self, feature_at(self, list, i)), list, i);
    }
    orr_sort(entries, next, count, 32, 64);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && entries[end] >> 32 == entries[first] >> 32) end++;
        if (!report_shapes(self, entries + first, end - first)) return false;
    }
    return true;
}

orr_pass_result orr_emit_contact_events(orr_step *step, const orr_ccd *ccd, orr_events *events) {
    for (reporter self = {.step = step, .ccd = ccd, .events = events};;) {
        uint64_t key = UINT64_MAX;
#pragma GCC unroll 3
        for (int list = 0; list < LISTS; list++) {
            const uint64_t next = key_at(&self, list, self.first[list] = self.end[list]);
            key = next < key ? next : key;
        }
        if (key == UINT64_MAX) return ORR_PASS_OK;
#pragma GCC unroll 3
        for (int list = 0; list < LISTS; list++) {
            while (key_at(&self, list, self.end[list]) == key) self.end[list]++;
        }
        self.a = (uint32_t)(key >> 32);
        self.b = (uint32_t)key;
        if (!is_unchanged(&self) && !report_bodies(&self)) return ORR_PASS_NEEDS_ROOM;
    }
}
