// The contact cap. Where many bodies overlap on one spot, their pairs grow with the square of their number. So each
// pair of dynamic bodies has an owner, the smaller one, and an owner keeps only its deepest contacts. The rest wait
// for a later tick.
#define ORR_WIDE_SCALAR
#include "core/sort.h"
#include "kernel/collide_circles.h"

#include "narrow_phase/narrow_phase.h"
#include "world/parallel_for.h"

static bool owns(const orr_world *world, uint32_t slot, uint32_t other) {
    const float radius = orr_outer_radius(world, slot);
    const float other_radius = orr_outer_radius(world, other);
    return radius != other_radius ? radius < other_radius : slot < other;
}

/// Sets a body's scratch integer to 1 if it has taken more colours than it may keep contacts, and otherwise to 0.
static void mark_busy(orr_step *step, void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    const orr_world *world = step->world;
    uint32_t busy = 0;
    FOR_SOME_AWAKE(slot, first, last) {
        const uint32_t *in = step->colour_masks[slot].in;
        const uint64_t rest_of_masks = orr_pair_key(in[3], in[2]);
        const uint32_t colours =
            count_bits(orr_pair_key(in[1], in[0])) + (rest_of_masks != 0 ? count_bits(rest_of_masks) : 0);
        busy |= step->scratch->ints[slot] =
            colours > ORR_CONTACT_CAP || (in[0] | in[1] | in[2] | in[3]) >> ORR_OVERFLOW_COLOUR;
    }
    step->worker_counts[part] = busy;
}

static bool is_any_busy(orr_step *step) {
    bool any = false;
    for (uint32_t part = orr_parallel_for(step, mark_busy, NULL, step->world->awake_set.count, ORR_BODY_GRAIN);
         part-- > 0;)
        any |= step->worker_counts[part];
    return any;
}

bool orr_exceeds_contact_cap(orr_step *step, uint32_t colours_in_use) {
    const orr_world *world = step->world;
    if (colours_in_use <= ORR_CONTACT_CAP || !is_any_busy(step)) return false;
    uint32_t *owned = step->scratch->ints; // Each busy body's count starts at 1.
    for (const orr_contact *contact = step->contacts.at, *end = contact + step->contacts.count; contact < end;
         contact++) {
        if ((world->state.flags[contact->a] | world->state.flags[contact->b]) & BODY_NON_DYNAMIC) continue;
        if ((owned[contact->a] | owned[contact->b]) == 0 || (contact + 1 < end && contact[1].pair == contact->pair))
            continue;
        const bool has_shape = (world->state.flags[contact->a] | world->state.flags[contact->b]) & BODY_NON_CIRCULAR;
        if (has_shape &&
            step->piece_pairs.at[step->piece_pair_of.at[contact - step->contacts.at]].clearance > -ORR_SLOP)
            continue;
        const uint32_t owner = owns(world, contact->a, contact->b) ? contact->a : contact->b;
        if (owned[owner] != 0 && owned[owner]++ > ORR_CONTACT_CAP) return true;
    }
    return false;
}

typedef struct candidate {
    float separation;
    uint32_t slot;
} candidate;

typedef struct selection {
    orr_world *world;
    orr_step *step;
    orr_pair_cache *pair_cache;
    uint32_t slot, kept, pair_count;
    candidate deepest[ORR_CONTACT_CAP + 1];
} selection;

static void add_pair(selection *self, uint32_t other) {
    orr_pair_cache *pair_cache = self->pair_cache;
    if (self->pair_count < pair_cache->pairs.capacity) {
        pair_cache->pairs.at[self->pair_count] = orr_pair_key(minu(self->slot, other), maxu(self->slot, other));
    }
    self->pair_count++;
}

static bool is_deeper(candidate x, candidate y) {
    return x.separation != y.separation ? x.separation < y.separation : x.slot < y.slot;
}

static void skip(selection *self, uint32_t other) {
    self->world->state.flags[self->slot] |= BODY_CAPPED;
    self->world->state.flags[other] |= BODY_CAPPED;
    self->world->contacts_skipped++;
}

static void enter(selection *self, candidate added) {
    uint32_t place = self->kept;
    for (; place > 0 && is_deeper(added, self->deepest[place - 1]); place--)
        self->deepest[place] = self->deepest[place - 1];
    self->deepest[place] = added;
    if (self->kept < ORR_CONTACT_CAP) {
        self->kept++;
    } else if (self->deepest[ORR_CONTACT_CAP].separation < 0.0f) {
        skip(self, self->deepest[ORR_CONTACT_CAP].slot);
    }
}

/// Shapes are ranked by their core circles.
static void consider_shapes(selection *self, uint32_t other) {
    const orr_world *world = self->world;
    const float size = minf(orr_inner_radius(world, self->slot), orr_inner_radius(world, other));
    if (aabb_overlaps(world->derived.aabb[self->slot], world->derived.aabb[other]))
        enter(self, (candidate){-orr_core_overlap(world, self->slot, other) * size, other});
}

static void consider(void *context, uint32_t other) {
    selection *self = context;
    orr_world *world = self->world;
    const orr_step *step = self->step;
    const uint32_t slot = self->slot;
    const uint32_t either = world->state.flags[slot] | world->state.flags[other];
    if (either & (BODY_NON_DYNAMIC | ORR_BODY_ASLEEP)) {
        const bool its_turn = orr_is_dynamic(world, slot) || orr_is_asleep(world, other);
        if (its_turn && orr_should_collide(world, slot, other)) add_pair(self, other);
        return;
    }
    if (!owns(world, slot, other) || ((either & BODY_NOT_PLAIN) && !orr_should_collide(world, slot, other))) return;
    if (either & BODY_NON_CIRCULAR) {
        consider_shapes(self, other);
        return;
    }
    const uint32_t refs[] = {orr_ref_of(minu(slot, other)), orr_ref_of(maxu(slot, other))};
    const circle_test found = test_circles(&step->solver, refs, refs + 1);
    if (found.near)
        enter(self, (candidate){found.distance - world->derived.solver_mass[other].radius -
                                    world->derived.solver_mass[slot].radius,
                                other});
}

orr_pass_result orr_cap_contacts(orr_world *world, orr_step *step, orr_pair_cache *pair_cache) {
    pair_cache->stale = true;
    pair_cache->pairs.count = 0;
    world->contacts_skipped = 0;
    const uint32_t usual = minu(ORR_CONTACT_CAP * world->awake_set.count, 1u << 17);
    if (!(ORR_FITS(step->memory, pair_cache->pairs, usual + 8) & ORR_FITS(step->memory, step->scratch->keys, usual)))
        return ORR_PASS_NEEDS_ROOM;
    selection self = {.world = world, .step = step, .pair_cache = pair_cache};
    FOR_AWAKE(slot) {
        if ((world->state.flags[slot] & BODY_PARTICLE) && !world->awake_set.has_non_dynamic) continue;
        self.slot = slot;
        self.kept = 0;
        orr_bvh_query(&world->bvh, world->derived.aabb[slot], consider, &self);
        for (uint32_t i = 0; i < self.kept; i++) add_pair(&self, self.deepest[i].slot);
    }
    if (!(ORR_FITS(step->memory, pair_cache->pairs, self.pair_count + 8) &
          ORR_FITS(step->memory, step->scratch->keys, self.pair_count)))
        return ORR_PASS_NEEDS_ROOM;
    pair_cache->pairs.count = self.pair_count;
    pair_cache->capped_in = world->generation + 1;
    pair_cache->capped_dt = step->dt;
    orr_sort_pairs(pair_cache->pairs.at, step->scratch->keys.at, pair_cache->pairs.count, world->state.slot_count);
    return ORR_PASS_OK;
}

void orr_reset_contact_cap(orr_world *world) {
    if (world->contacts_skipped == 0) return;
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) world->state.flags[slot] &= ~(uint32_t)BODY_CAPPED;
    world->contacts_skipped = 0;
}
