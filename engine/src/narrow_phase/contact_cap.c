// Where bodies are heaped on one spot, their pairs grow with the square of their number. So each pair of dynamic
// bodies has an owner, the smaller one, and an owner keeps only its deepest contacts. The rest wait for a later tick.
#define ORR_WIDE_SCALAR
#include "core/sort.h"
#include "kernel/collide_circles.h"
#include "step/step.h"

static bool owns(const orr_world *world, uint32_t slot, uint32_t other) {
    const float radius = orr_outer_radius(world, slot);
    const float other_radius = orr_outer_radius(world, other);
    return radius != other_radius ? radius < other_radius : slot < other;
}

static uint32_t count_bits(uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555u;
    bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/// Sets `scratch` to 1 for each body that has taken more colours than it may keep contacts, and to 0 for the rest.
static void mark_busy(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    uint32_t busy = 0;
    FOR_SOME_MOVERS(slot, first, last) {
        const uint32_t *in = world->taken[slot].in;
        const uint64_t others = orr_pair_key(in[3], in[2]);
        const uint32_t colours = count_bits(orr_pair_key(in[1], in[0])) + (others != 0 ? count_bits(others) : 0);
        busy |= world->scratch[slot] = colours > ORR_CONTACTS_KEPT || (in[0] | in[1] | in[2] | in[3]) >> ORR_NO_COLOUR;
    }
    world->tallies[part] = busy;
}

static bool is_any_busy(orr_world *world) {
    uint32_t colours = 0;
    for (uint32_t i = 0; i < ORR_KINDS + world->slab_count; i++) colours += count_bits(world->palettes[i].in_use);
    if (colours <= ORR_CONTACTS_KEPT) return false;
    bool any = false;
    for (uint32_t part = orr_share(world, mark_busy, NULL, world->roster.mover_count, ORR_BODY_GRAIN); part-- > 0;)
        any |= world->tallies[part];
    return any;
}

bool orr_is_crowded(orr_world *world) {
    if (!is_any_busy(world)) return false;
    uint32_t *owned = world->scratch; // Plus one.
    for (const orr_contact *contact = world->contacts.at, *end = contact + world->contacts.count; contact < end;
         contact++) {
        if ((world->flags[contact->a] | world->flags[contact->b]) & BODY_FIXED) continue;
        if ((owned[contact->a] | owned[contact->b]) == 0 || (contact + 1 < end && contact[1].pair == contact->pair))
            continue;
        const uint32_t owner = owns(world, contact->a, contact->b) ? contact->a : contact->b;
        if (owned[owner] != 0 && owned[owner]++ > ORR_CONTACTS_KEPT) return true;
    }
    return false;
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
