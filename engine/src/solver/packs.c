// Deals each colour of contacts out eight to a pack.
#include "narrow_phase/circle_pair.h"

/// The packs that eight lanes of a kind take.
static uint32_t width_of(uint32_t kind) {
    return kind == ORR_HULL ? 2 : 1;
}

/// @return The pack after its last.
static uint32_t lay_out(orr_palette *palette, uint32_t kind, uint32_t pack) {
    palette->first_pack = pack;
    FOR_COLOURS(colour, palette) {
        palette->start[colour] = pack;
        pack += width_of(kind) * (colour == ORR_NO_COLOUR ? palette->lanes[colour] : (palette->lanes[colour] + 7) / 8);
    }
    return palette->end_pack = pack;
}

static inline uint32_t place_of(const orr_palette *palette, uint32_t kind, const orr_contact *contact) {
    const uint32_t colour = contact->lane % ORR_COLOURS;
    uint32_t rank = contact->lane / ORR_RANK;
    if (__builtin_expect(colour == ORR_NO_COLOUR, 0)) rank *= 8;
    return 8 * palette->start[colour] + rank + (kind == ORR_HULL ? rank / 8 * 8 : 0);
}

static inline void deal(orr_pack *packs, orr_contact *contacts, uint32_t index, uint32_t place) {
    contacts[index].lane = place;
    packs[place / 8].contact[place % 8] = index * (uint32_t)sizeof *contacts;
}

/// Makes the lanes of a round pack from `used` on repeat its last contact.
static void pad(orr_pack *pack, uint32_t used) {
    for (uint32_t lane = used; lane < 8; lane++) pack->contact[lane] = pack->contact[used - 1];
}

static void pad_colours(orr_world *world, const orr_palette *palette) {
    FOR_COLOURS(colour, palette) {
        orr_pack *packs = world->solver.packs + palette->start[colour];
        const uint32_t count = palette->lanes[colour];
        if (colour == ORR_NO_COLOUR) {
            for (uint32_t i = 0; i < count; i++) pad(&packs[i], 1);
        } else if (count % 8 != 0) {
            pad(&packs[count / 8], count % 8);
        }
    }
}

static void deal_slabs(orr_world *world, const void *unused, uint32_t first, uint32_t last, uint32_t part) {
    (void)unused;
    (void)part;
    orr_contact *contacts = world->contacts.at;
    orr_pack *packs = world->solver.packs;
    for (orr_palette *slab = orr_slab_at(world, first); slab < orr_slab_at(world, last); slab++) {
        for (uint32_t i = slab->first_contact, end = slab->end_contact; i < end; i++) {
            if (contacts[i].lane % ORR_RANK < ORR_COLOURS)
                deal(packs, contacts, i, place_of(slab, ORR_ROUND, &contacts[i]));
        }
        pad_colours(world, slab);
        world->kernel->passes[ORR_ROUND][ORR_LOAD](&world->solver, slab->first_pack, slab->end_pack);
    }
}

/// Lists a hull's contact for the passes that look at only some.
static void file_hull_contact(orr_world *world, uint32_t index) {
    const orr_contact *contact = &world->contacts.at[index];
    if ((world->flags[contact->a] | world->flags[contact->b]) & BODY_FIXED)
        world->footings.at[world->footings.count++] = index;
    if (orr_mix_surfaces(world, contact->a, contact->b).restitution > 0.0f)
        world->bouncy.at[world->bouncy.count++] = index;
    orr_touch_point *point = &world->touch_points.at[index];
    if (orr_has_one_way(world, contact->a, contact->b) && orr_is_let_through(world, contact, point))
        point->gap = ORR_NEVER;
}

static void deal_others(orr_world *world) {
    orr_contact *contacts = world->contacts.at;
    orr_pack *packs = world->solver.packs;
    const uint32_t spare = world->contacts.count * (uint32_t)sizeof *contacts;
    for (orr_pack *pack = packs + world->round_packs; pack < packs + world->pack_count; pack++) {
        for (int lane = 0; lane < 8; lane++) pack->contact[lane] = spare;
    }
    uint32_t place = 0;
    for (const uint32_t *index = world->others.at, *end = index + world->others.count; index < end; index++) {
        const orr_contact *contact = &contacts[*index];
        const uint32_t kind = contact->lane == ORR_TWIN ? ORR_HULL : contact->lane % ORR_RANK / ORR_COLOURS - 1;
        place = contact->lane == ORR_TWIN ? place + 8 : place_of(&world->palettes[kind], kind, contact);
        deal(packs, contacts, *index, place);
        if (kind == ORR_LEVERED) world->levered.at[world->levered.count++] = *index;
        if (kind == ORR_HULL &&
            ((world->flags[contact->a] | world->flags[contact->b]) & (BODY_FIXED | BODY_ODD | BODY_BOUNCY)))
            file_hull_contact(world, *index);
    }
    pad_colours(world, &world->palettes[ORR_ROUND]);
}

static bool make_room(orr_world *world, orr_bench *bench, uint32_t packs) {
    orr_solver *solver = &world->solver;
    const orr_palette *levered = &world->palettes[ORR_LEVERED];
    const orr_palette *hulls = &world->palettes[ORR_HULL];
    const uint32_t makeups = packs - solver->last_alike;
    const uint32_t hull_lanes = 8 * (hulls->end_pack - hulls->first_pack);
    solver->packs = packs <= ORR_FEW_PACKS ? bench->packs : world->packs.at;
    solver->makeups = makeups <= ORR_FEW_PACKS ? bench->makeups : world->makeups.at;
    return ORR_FITS(world, world->packs, packs > ORR_FEW_PACKS ? packs : 0) &
           ORR_FITS(world, world->makeups, makeups > ORR_FEW_PACKS ? makeups : 0) &
           ORR_FITS(world, world->suspects, packs + 8) &
           ORR_FITS(world, world->levered, 8 * (levered->end_pack - levered->first_pack)) &
           ORR_FITS(world, world->footings, hull_lanes) & ORR_FITS(world, world->bouncy, hull_lanes);
}

bool orr_pack_contacts(orr_world *world, orr_bench *bench) {
    uint32_t packs = 0;
    for (uint32_t index = 0; index < world->slab_count; index++)
        packs = lay_out(orr_slab_at(world, index), ORR_ROUND, packs);
    for (uint32_t kind = 0; kind < ORR_KINDS; kind++) packs = lay_out(&world->palettes[kind], kind, packs);
    world->round_packs = world->palettes[ORR_ROUND].end_pack;
    world->solver.last_alike = world->roster.balls_alike ? maxu(world->round_packs, 1) - 1 : 0;
    world->solver.streaming = packs > 1024;
    world->pack_count = world->levered.count = world->bouncy.count = world->footings.count = 0;
    if (packs == 0) return true;
    if (!make_room(world, bench, packs)) return false;
    world->pack_count = packs;
    world->contacts.at[world->contacts.count] = (orr_contact){0};
    world->touch_points.at[world->touch_points.count] = (orr_touch_point){0};
    world->solver.spare_point = world->touch_points.count * (uint32_t)sizeof(orr_touch_point);
    orr_share_each(world, deal_slabs, NULL, world->slab_count);
    deal_others(world);
    orr_run_others(world, ORR_LOAD);
    return true;
}
