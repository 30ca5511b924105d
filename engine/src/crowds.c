// Where bodies are heaped on one spot, their pairs grow with the square of their number. So each pair of dynamic
// bodies has an owner, the smaller one, and an owner keeps only its deepest contacts. The rest wait for a later tick.
#define ORR_WIDE_SCALAR
#include "kernel/nearness.h"
#include "sort.h"
#include "step.h"

static bool owns(const orr_world *world, uint32_t slot, uint32_t other) {
    const float radius = orr_outer_radius(world, slot);
    const float other_radius = orr_outer_radius(world, other);
    return radius != other_radius ? radius < other_radius : slot < other;
}

/// Whether some body has too many dynamic partners: of any size, or only of those that it owns.
static bool has_too_many(orr_world *world, bool owned) {
    FOR_MOVERS(slot) world->scratch[slot] = 0;
    uint32_t most = 0;
    for (uint32_t i = 0; i < world->contacts.count; i++) {
        const uint32_t a = world->contacts.at[i].a;
        const uint32_t b = world->contacts.at[i].b;
        if ((world->flags[a] | world->flags[b]) & BODY_FIXED) continue;
        if (i > 0 && orr_contact_pair(&world->contacts.at[i - 1]) == orr_pair_key(a, b)) continue;
        const bool a_owns = owned && owns(world, a, b);
        if (!owned || a_owns) most = maxu(most, ++world->scratch[a]);
        if (!a_owns) most = maxu(most, ++world->scratch[b]);
    }
    return most > ORR_CONTACTS_KEPT;
}

bool orr_is_crowded(orr_world *world) {
    return has_too_many(world, false) && has_too_many(world, true); // The first is much the cheaper.
}

typedef struct rival {
    float gap;
    uint32_t slot;
} rival;

typedef struct contest {
    orr_world *world;
    uint32_t slot, kept, pair_count;
    rival deepest[ORR_CONTACTS_KEPT + 1];
} contest;

static void add_pair(contest *self, uint32_t other) {
    orr_neighbours *list = &self->world->neighbours;
    if (self->pair_count < list->pairs.room) {
        list->pairs.at[self->pair_count] = orr_pair_key(minu(self->slot, other), maxu(self->slot, other));
    }
    self->pair_count++;
}

static bool is_deeper(rival x, rival y) {
    return x.gap != y.gap ? x.gap < y.gap : x.slot < y.slot;
}

static void skip(contest *self, uint32_t other) {
    self->world->flags[self->slot] |= BODY_CROWDED;
    self->world->flags[other] |= BODY_CROWDED;
    self->world->contacts_skipped++;
}

static void enter(contest *self, rival newcomer) {
    uint32_t place = self->kept;
    for (; place > 0 && is_deeper(newcomer, self->deepest[place - 1]); place--)
        self->deepest[place] = self->deepest[place - 1];
    self->deepest[place] = newcomer;
    if (self->kept < ORR_CONTACTS_KEPT) {
        self->kept++;
    } else if (self->deepest[ORR_CONTACTS_KEPT].gap < 0.0f) {
        skip(self, self->deepest[ORR_CONTACTS_KEPT].slot);
    }
}

/// Shapes are ranked by the circles inside them, and only one that might be kept is tested for real.
static void consider_shapes(contest *self, uint32_t other) {
    orr_world *world = self->world;
    const float size = minf(orr_inner_radius(world, self->slot), orr_inner_radius(world, other));
    const rival newcomer = {-orr_core_overlap(world, self->slot, other) * size, other};
    if (!box_meets(world->box[self->slot], world->box[other])) return;
    if (newcomer.gap >= 0.0f) {
        if (self->kept == ORR_CONTACTS_KEPT && !is_deeper(newcomer, self->deepest[self->kept - 1])) return;
        world->contacts.count = world->touch_points.count = 0;
        orr_find_levered_contacts(world, minu(self->slot, other), maxu(self->slot, other));
        const bool touches = world->contacts.count > 0;
        world->contacts.count = world->touch_points.count = 0;
        if (!touches) return;
    }
    enter(self, newcomer);
}

static void consider(void *context, uint32_t other) {
    contest *self = context;
    orr_world *world = self->world;
    const uint32_t slot = self->slot;
    const uint32_t either = world->flags[slot] | world->flags[other];
    if (either & (BODY_FIXED | ORR_BODY_ASLEEP)) {
        const bool its_turn = orr_is_dynamic(world, slot) || orr_is_asleep(world, other);
        if (its_turn && orr_bodies_meet(world, slot, other)) add_pair(self, other);
        return;
    }
    if (!owns(world, slot, other) || ((either & BODY_NOT_PLAIN) && !orr_bodies_meet(world, slot, other))) return;
    if (either & BODY_SHAPED) {
        consider_shapes(self, other);
        return;
    }
    const uint32_t refs[] = {orr_ref_of(minu(slot, other)), orr_ref_of(maxu(slot, other))};
    const nearness found = judge_circles(&world->solver, refs, refs + 1);
    if (found.near) enter(self, (rival){found.distance - world->bulk[other].radius - world->bulk[slot].radius, other});
}

bool orr_thin_crowds(orr_world *world) {
    orr_neighbours *list = &world->neighbours;
    list->stale = true;
    list->pairs.count = 0;
    world->contacts_skipped = 0;
    const uint32_t usual = minu(ORR_CONTACTS_KEPT * world->roster.mover_count, 1u << 17);
    if (!(ORR_FITS(world, list->pairs, usual + 8) & ORR_FITS(world, world->order, usual))) return false;
    contest self = {.world = world};
    FOR_MOVERS(slot) {
        if ((world->flags[slot] & BODY_PARTICLE) && !world->roster.has_ground) continue;
        self.slot = slot;
        self.kept = 0;
        orr_tree_visit(&world->tree, world->box[slot], consider, &self);
        for (uint32_t i = 0; i < self.kept; i++) add_pair(&self, self.deepest[i].slot);
    }
    if (!(ORR_FITS(world, list->pairs, self.pair_count + 8) & ORR_FITS(world, world->order, self.pair_count)))
        return false;
    list->pairs.count = self.pair_count;
    list->thinned_in = world->generation + 1;
    list->thinned_dt = world->dt;
    orr_sort_pairs(list->pairs.at, world->order.at, list->pairs.count, world->slot_count);
    return true;
}
