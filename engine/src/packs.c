// Colours the contacts so that no two of a colour share a dynamic body, and deals each colour out eight to a pack.

#include "pairing.h"

/// Round and levered contacts are solved apart, so each kind has its own colours: half of a body's 64 bits. The last
/// colour of a kind is for those that find no other, and they get a pack each.
enum { COLOURS = 2 * ORR_COLOURS };

typedef struct palette {
    uint32_t count[COLOURS];
    uint64_t in_use; ///< A bit for each colour.
} palette;

#define FOR_COLOURS(colour, used)                                                                                      \
    for (uint64_t left_ = (used)->in_use, colour; left_ != 0 && (colour = (uint64_t)__builtin_ctzll(left_), true);     \
         left_ &= left_ - 1)

static bool is_overflow(uint64_t colour) {
    return colour % ORR_COLOURS == ORR_COLOURS - 1;
}

static uint32_t colour_levered(orr_world *world, const orr_contact *contact) {
    const uint32_t ends[] = {contact->a, contact->b};
    uint64_t taken = UINT32_MAX;
    for (int i = 0; i < 2; i++) taken |= orr_is_dynamic(world, ends[i]) ? world->colours[ends[i]] : 0;
    const uint32_t colour = (uint32_t)__builtin_ctzll(~taken | (uint64_t)1 << (COLOURS - 1));
    for (int i = 0; i < 2; i++) world->colours[ends[i]] |= (uint64_t)1 << colour;
    return colour;
}

static void colour_contacts(orr_world *world, palette *used) {
    *used = (palette){0};
    uint64_t *colours = world->colours;
    FOR_MOVERS(slot) colours[slot] = 0;
    for (orr_contact *contact = world->contacts.at, *end = contact + world->contacts.count; contact < end; contact++) {
        uint32_t colour;
        if (contact->lane != ORR_ROUND) {
            colour = colour_levered(world, contact);
        } else {
            const uint64_t taken_a = colours[contact->a];
            const uint64_t taken_b = colours[contact->b];
            const uint64_t free = ~(taken_a | taken_b) | 1u << (ORR_COLOURS - 1);
            colours[contact->a] = taken_a | (free & -free);
            colours[contact->b] = taken_b | (free & -free);
            colour = (uint32_t)__builtin_ctzll(free);
        }
        contact->lane = colour;
        used->count[colour]++;
    }
    for (uint32_t kind = 0; kind < COLOURS; kind += ORR_COLOURS) { // Each kind's colours are taken in order.
        for (uint32_t colour = kind; colour < kind + ORR_COLOURS && used->count[colour] > 0; colour++)
            used->in_use |= (uint64_t)1 << colour;
    }
}

/// Turns each colour's count into the place of its first lane. @return The number of packs.
static uint32_t lay_out_colours(orr_world *world, const palette *used, palette *next) {
    uint32_t packs = 0;
    world->round_packs = world->shared_colours = 0;
    FOR_COLOURS(colour, used) {
        next->count[colour] = 8 * packs;
        packs += is_overflow(colour) ? used->count[colour] : (used->count[colour] + 7) / 8;
        if (colour < ORR_COLOURS) world->round_packs = packs;
        if (colour < ORR_COLOURS - 1) world->colour_end[world->shared_colours++] = packs;
    }
    return packs;
}

/// Readies the packs that will have unused lanes. The kernel fills in the rest of a round one.
static void clear_padding(orr_world *world, const palette *used, const palette *next) {
    world->contacts.at[world->contacts.count] = (orr_contact){0};
    FOR_COLOURS(colour, used) {
        const uint32_t count = used->count[colour];
        orr_pack *packs = &world->solver.packs[next->count[colour] / 8];
        for (uint32_t i = is_overflow(colour) ? 0 : count / 8; i < (is_overflow(colour) ? count : (count + 7) / 8);
             i++) {
            if (colour >= ORR_COLOURS) packs[i] = (orr_pack){0};
            for (int lane = 0; lane < 8; lane++) packs[i].a[lane] = packs[i].b[lane] = 0;
            for (int lane = 0; lane < 8; lane++)
                packs[i].contact[lane] = world->contacts.count * (uint32_t)sizeof(orr_contact);
        }
    }
}

static bool is_hull_contact(const orr_world *world, const orr_contact *contact) {
    return (world->flags[contact->b] & BODY_SHAPED) && (contact->a == 0 || (world->flags[contact->a] & BODY_SHAPED));
}

static float rolling_radius(const orr_world *world, const orr_contact *contact) {
    const orr_pairing pair = orr_pair_up(world, contact->a, contact->b);
    if (pair.ball == pair.ground) return 0.0f;
    return world->flags[pair.other] & BODY_SHAPED ? pair.radius : pair.size;
}

/// `surface` is that of the contact before, which may be of the same two bodies.
static void prepare_levered(orr_world *world, uint32_t index, uint32_t *points, orr_surface *surface) {
    const orr_contact *contact = &world->contacts.at[index];
    const bool hull = is_hull_contact(world, contact);
    if (index == 0 || orr_contact_pair(contact) != orr_contact_pair(contact - 1)) {
        *surface = orr_mix_surfaces(world, contact->a, contact->b);
        surface->rolling_resistance *= hull ? 0.0f : rolling_radius(world, contact);
    }
    orr_pack *pack = orr_pack_of(world, contact);
    const uint32_t lane = contact->lane % 8;
    pack->friction[lane] = surface->friction;
    pack->bounce_speed[lane] = surface->restitution > 0.0f && !hull ? world->solver.bounce_threshold : ORR_NEVER;
    pack->roll_arm[lane] = surface->rolling_resistance;
    pack->belt[lane] = surface->speed;
    pack->is_hull[lane] = hull;
    if (!hull) {
        world->levered.at[world->levered.count++] = index;
        return;
    }
    if ((world->flags[contact->a] | world->flags[contact->b]) & BODY_FIXED)
        world->footings.at[world->footings.count++] = index;
    if (surface->restitution > 0.0f) world->bouncy.at[world->bouncy.count++] = orr_pair_key(index, *points);
    orr_place_levered(world, contact, &world->touch_points.at[(*points)++]);
}

/// Gives contacts what they had in the last tick. Both lists are in the same order.
static void recall_contacts(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    (void)part;
    static const orr_contact none = {.sag = ORR_APART};
    const orr_contact *old = world->live.at;
    const uint32_t old_count = world->live.count;
    orr_contact *contacts = world->contacts.at;
    uint32_t seen = 0;
    for (uint32_t step = 1u << bits_for(old_count); first > 0 && step > 0; step /= 2) {
        if (seen + step <= old_count && orr_contact_before(&old[seen + step - 1], &contacts[first])) seen += step;
    }
    for (orr_contact *contact = contacts + first; contact < contacts + last; contact++) {
        while (seen < old_count && orr_contact_before(&old[seen], contact)) seen++;
        const orr_contact *choices[] = {&none, seen < old_count ? &old[seen] : &none};
        const bool known = ((orr_contact_pair(choices[1]) ^ orr_contact_pair(contact)) |
                            (choices[1]->feature ^ contact->feature)) == 0;
        contact->memory = choices[known]->memory;
        seen += known;
    }
}

static void deal_contacts(orr_world *world, palette *next) {
    orr_contact *contacts = world->contacts.at;
    orr_pack *packs = world->solver.packs;
    uint32_t points = 0;
    orr_surface surface = {0};
    for (uint32_t i = 0, count = world->contacts.count; i < count; i++) {
        orr_contact *contact = &contacts[i];
        const uint32_t colour = contact->lane;
        const uint32_t place = contact->lane = next->count[colour]++;
        orr_pack *pack = &packs[place / 8];
        if (place % 8 == 0 && place / 8 + 4 < world->pack_count) {
            __builtin_prefetch(pack[4].a, 1);
            __builtin_prefetch(pack[4].contact, 1);
        }
        pack->a[place % 8] = orr_ref_of(contact->a);
        pack->b[place % 8] = orr_ref_of(contact->b);
        pack->contact[place % 8] = i * (uint32_t)sizeof *contact;
        if (colour < ORR_COLOURS - 1) continue;
        if (is_overflow(colour)) next->count[colour] += 7;
        if (colour >= ORR_COLOURS) prepare_levered(world, i, &points, &surface);
    }
}

typedef struct pack_run {
    orr_pack_pass *pass;
    uint32_t start;
} pack_run;

static void run_some_packs(orr_world *world, const void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    const pack_run *run = context;
    run->pass(&world->solver, run->start + first, run->start + last);
}

// Threads can share the packs of one colour: only the last has unused lanes, which all write to slot 0. Levered packs
// go last, since they hold the ground, and what is solved last is solved best.
void orr_run_packs(orr_world *world, int pass) {
    if (world->pack_count == 0) return;
    uint32_t done = 0;
    for (uint32_t colour = 0; world->workers.count > 1 && colour < world->shared_colours; colour++) {
        orr_share(world, run_some_packs, &(pack_run){world->kernel->round[pass], done},
                  world->colour_end[colour] - done, ORR_PACK_GRAIN);
        done = world->colour_end[colour];
    }
    world->kernel->round[pass](&world->solver, done, world->round_packs);
    for (int round = pass == ORR_SOLVE && world->touch_points.count > 0 ? 2 : 1; round > 0; round--) {
        world->kernel->levered[pass](&world->solver, world->round_packs, world->pack_count);
    }
}

bool orr_pack_contacts(orr_world *world, orr_pack *few_packs) {
    palette used;
    colour_contacts(world, &used);
    // A body with too many contacts needs that many colours, so in most ticks there is nothing to count.
    if (__builtin_popcountll(used.in_use) > ORR_CONTACTS_KEPT && !world->neighbours.stale && orr_is_crowded(world)) {
        if (!orr_thin_crowds(world) || !orr_test_neighbours(world)) return false;
        colour_contacts(world, &used);
    }
    palette next;
    const uint32_t packs = lay_out_colours(world, &used, &next);
    uint32_t levered = 0;
    FOR_COLOURS(colour, &used) levered += colour >= ORR_COLOURS ? used.count[colour] : 0;
    world->pack_count = world->levered.count = world->bouncy.count = world->footings.count = 0;
    if (!((packs <= ORR_FEW_PACKS || ORR_FITS(world, world->packs, packs)) &
          ORR_FITS(world, world->suspects, packs + 8) &
          ORR_FITS(world, world->levered, levered - world->touch_points.count) &
          ORR_FITS(world, world->footings, world->touch_points.count) &
          ORR_FITS(world, world->bouncy, world->touch_points.count)))
        return false;
    world->pack_count = packs;
    world->solver.packs = packs <= ORR_FEW_PACKS ? few_packs : world->packs.at;
    world->solver.streaming = packs > 1024;
    if (packs == 0) return true;

    orr_share(world, recall_contacts, NULL, world->contacts.count, ORR_BODY_GRAIN);
    clear_padding(world, &used, &next);
    deal_contacts(world, &next);
    orr_run_packs(world, ORR_LOAD);
    return true;
}
