// Colours the contacts so that no two of a colour share a dynamic body, and deals each colour out eight to a pack.
#include <string.h>

#include "pairing.h"

/// Round and levered contacts are solved apart, so each kind has its own colours: half of a body's 64 bits. The last
/// colour of a kind is for those that find no other, and they get a pack each.
enum { KIND_COLOURS = 32, COLOURS = 2 * KIND_COLOURS };

typedef struct palette {
    uint32_t count[COLOURS];
} palette;

static bool is_overflow(uint32_t colour) {
    return colour % KIND_COLOURS == KIND_COLOURS - 1;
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
    for (uint32_t i = 0, count = world->contacts.count; i < count; i++) {
        orr_contact *contact = &world->contacts.at[i];
        uint32_t colour;
        if (contact->levered) {
            colour = colour_levered(world, contact);
        } else {
            colour = (uint32_t)__builtin_ctzll(~(colours[contact->a] | colours[contact->b]) | 1u << (KIND_COLOURS - 1));
            colours[contact->a] |= (uint64_t)1 << colour;
            colours[contact->b] |= (uint64_t)1 << colour;
        }
        contact->lane = colour & 63;
        used->count[colour]++;
    }
}

static uint32_t colours_in_use(const palette *used) {
    uint32_t count = 0;
    for (uint32_t colour = 0; colour < COLOURS; colour++) count += used->count[colour] > 0;
    return count;
}

/// Turns each colour's count into the place of its first lane. @return The number of packs.
static uint32_t lay_out_colours(orr_world *world, const palette *used, palette *next) {
    uint32_t packs = 0;
    for (uint32_t colour = 0; colour < COLOURS; colour++) {
        if (colour == KIND_COLOURS) world->round_packs = packs;
        next->count[colour] = 8 * packs;
        packs += is_overflow(colour) ? used->count[colour] : (used->count[colour] + 7) / 8;
    }
    return packs;
}

/// Clears the packs that will have unused lanes.
static void clear_padding(orr_world *world, const palette *used, const palette *next) {
    for (uint32_t colour = 0; colour < COLOURS; colour++) {
        const uint32_t count = used->count[colour];
        if (count == 0) continue;
        orr_pack *first = &world->packs.at[next->count[colour] / 8];
        if (is_overflow(colour) || colour >= KIND_COLOURS) {
            memset(first, 0, (is_overflow(colour) ? count : (count + 7) / 8) * sizeof *first);
        } else if (count % 8 != 0) {
            memset(first + count / 8, 0, sizeof *first);
        }
    }
}

static void prepare_levered(orr_world *world, const orr_contact *contact, orr_pack *pack, uint32_t lane) {
    const orr_pairing pair = orr_pair_up(world, contact->a, contact->b);
    const orr_surface surface = orr_mix_surfaces(world, &pair);
    pack->inv_mass_a[lane] = world->bulk[contact->a].inv_mass;
    pack->inv_mass_b[lane] = world->bulk[contact->b].inv_mass;
    pack->inv_inertia_a[lane] = world->bulk[contact->a].inv_inertia;
    pack->inv_inertia_b[lane] = world->bulk[contact->b].inv_inertia;
    pack->friction[lane] = surface.friction;
    pack->bounce_speed[lane] = surface.restitution > 0.0f ? world->solver.bounce_threshold : ORR_NEVER;
    pack->roll_arm[lane] = surface.rolling_resistance * pair.size;
    pack->belt[lane] = surface.speed;
    pack->rolls |= pack->roll_arm[lane] > 0.0f;
}

/// Puts each contact in its lane, with the impulses that it had in the last tick. Both lists are in the same order.
static void deal_contacts(orr_world *world, palette *next) {
    static const orr_contact none = {.a = UINT32_MAX};
    const orr_contact *old = world->live.at;
    uint32_t seen = 0;
    const uint32_t old_count = world->live.count;
    for (uint32_t i = 0, count = world->contacts.count; i < count; i++) {
        orr_contact *contact = &world->contacts.at[i];
        while (seen < old_count && orr_contact_before(&old[seen], contact)) seen++;
        const orr_contact *last = seen < old_count ? &old[seen] : &none;
        const bool known = (last->a == contact->a) & (last->b == contact->b) & (last->feature == contact->feature);
        last = known ? last : &none;
        seen += known;

        const uint32_t colour = contact->lane;
        const uint32_t place = next->count[colour];
        next->count[colour] += is_overflow(colour) ? 8 : 1;
        contact->lane = place & 0x3FFFFFFF;
        contact->touching = last->touching;
        orr_pack *pack = &world->packs.at[place / 8];
        const uint32_t lane = place % 8;
        pack->a[lane] = contact->a;
        pack->b[lane] = contact->b;
        pack->offset_x[lane] = contact->offset.x;
        pack->offset_y[lane] = contact->offset.y;
        pack->push[lane] = last->push;
        pack->drag[lane] = last->drag;
        pack->roll[lane] = last->roll;
        pack->sag[lane] = last->sag;
        if (!contact->levered) continue;
        world->levered.at[world->levered.count++] = i;
        prepare_levered(world, contact, pack, lane);
    }
}

bool orr_pack_contacts(orr_world *world) {
    palette used;
    colour_contacts(world, &used);
    // A body with too many contacts needs that many colours, so in most ticks there is nothing to count.
    if (colours_in_use(&used) > ORR_CONTACTS_KEPT && !world->neighbours.stale && orr_is_crowded(world)) {
        if (!orr_thin_crowds(world) || !orr_test_neighbours(world)) return false;
        colour_contacts(world, &used);
    }
    palette next;
    const uint32_t packs = lay_out_colours(world, &used, &next);
    uint32_t levered = 0;
    for (uint32_t colour = KIND_COLOURS; colour < COLOURS; colour++) levered += used.count[colour];
    world->packs.count = world->levered.count = 0;
    if (!(ORR_FITS(world, world->packs, packs) & ORR_FITS(world, world->levered, levered))) return false;
    world->packs.count = packs;

    clear_padding(world, &used, &next);
    deal_contacts(world, &next);
    if (packs > 0) world->kernel->prepare(&world->solver, world->packs.at, world->round_packs);
    return true;
}
