// Assigns the contacts of each colour to packs, eight to a pack.
#include <assert.h>

#include "narrow_phase/narrow_phase.h"
#include "solver/solver.h"
#include "world/parallel_for.h"

/// Returns the number of packs that eight lanes of a kind take.
static uint32_t width_of(uint32_t kind) {
    return kind == ORR_SHAPE_SHAPE ? 2 : 1;
}

/// Gives each colour of a set its packs, from `pack` on. @return The pack after the set's last.
static uint32_t lay_out(orr_colour_set *colour_set, uint32_t kind, uint32_t pack) {
    colour_set->first_pack = pack;
    FOR_COLOURS(colour, colour_set) {
        colour_set->start[colour] = pack;
        pack += width_of(kind) *
                (colour == ORR_OVERFLOW_COLOUR ? colour_set->lanes[colour] : (colour_set->lanes[colour] + 7) / 8);
    }
    return colour_set->end_pack = pack;
}

static inline uint32_t place_of(const orr_colour_set *colour_set, uint32_t kind, const orr_contact *contact) {
    const uint32_t colour = contact->colouring % ORR_COLOURS;
    uint32_t rank = contact->colouring / ORR_RANK;
    if (__builtin_expect(colour == ORR_OVERFLOW_COLOUR, 0)) rank *= 8;
    return 8 * colour_set->start[colour] + rank + (kind == ORR_SHAPE_SHAPE ? rank / 8 * 8 : 0);
}

static inline void assign_lane(orr_pack *packs, orr_contact *contacts, uint32_t index, uint32_t place) {
    contacts[index].lane = place;
    packs[place / 8].contact[place % 8] = index * (uint32_t)sizeof *contacts;
}

/// Makes the lanes of a circle-circle pack from `used` on repeat its last contact.
static void pad(orr_pack *pack, uint32_t used) {
    for (uint32_t lane = used; lane < 8; lane++) pack->contact[lane] = pack->contact[used - 1];
}

static void pad_colours(orr_step *step, const orr_colour_set *colour_set) {
    FOR_COLOURS(colour, colour_set) {
        orr_pack *packs = step->solver.packs + colour_set->start[colour];
        const uint32_t count = colour_set->lanes[colour];
        if (colour == ORR_OVERFLOW_COLOUR) {
            for (uint32_t i = 0; i < count; i++) pad(&packs[i], 1);
        } else if (count % 8 != 0) {
            pad(&packs[count / 8], count % 8);
        }
    }
}

static void pack_partitions(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    orr_constraint_graph *graph = context;
    orr_contact *contacts = step->contacts.at;
    orr_pack *packs = step->solver.packs;
    for (orr_colour_set *partition = orr_partition_at(graph, first); partition < orr_partition_at(graph, last);
         partition++) {
        for (uint32_t i = partition->first_contact, end = partition->end_contact; i < end; i++) {
            if (contacts[i].colouring % ORR_RANK < ORR_COLOURS)
                assign_lane(packs, contacts, i, place_of(partition, ORR_CIRCLE_CIRCLE, &contacts[i]));
        }
        pad_colours(step, partition);
        step->world->kernel->passes[ORR_CIRCLE_CIRCLE][ORR_PREPARE](&step->solver, partition->first_pack,
                                                                    partition->end_pack);
    }
}

/// Lists a shape-shape contact for CCD and for restitution, and turns it off if a one-way body lets it through.
static void list_shape_contact(orr_step *step, orr_constraint_graph *graph, uint32_t index) {
    const orr_world *world = step->world;
    const orr_contact *contact = &step->contacts.at[index];
    if ((world->state.flags[contact->a] | world->state.flags[contact->b]) & BODY_NON_DYNAMIC)
        graph->static_contacts.at[graph->static_contacts.count++] = index;
    if (orr_mix_materials(world, contact->a, contact->b).restitution > 0.0f)
        graph->restitution_contacts.at[graph->restitution_contacts.count++] = index;
    orr_contact_point *point = &step->contact_points.at[index];
    if (orr_has_one_way(world, contact->a, contact->b) && orr_is_let_through(step, contact, point))
        point->separation = ORR_NEVER;
}

static void pack_unpartitioned(orr_step *step, orr_constraint_graph *graph) {
    orr_contact *contacts = step->contacts.at;
    orr_pack *packs = step->solver.packs;
    const uint32_t spare = step->contacts.count * (uint32_t)sizeof *contacts;
    for (orr_pack *pack = packs + graph->circle_packs; pack < packs + graph->pack_count; pack++) {
        for (int lane = 0; lane < 8; lane++) pack->contact[lane] = spare;
    }
    uint32_t place = 0;
    for (const uint32_t *index = graph->unpartitioned.at, *end = index + graph->unpartitioned.count; index < end;
         index++) {
        const orr_contact *contact = &contacts[*index];
        const uint32_t kind =
            contact->colouring == ORR_SECOND_POINT ? ORR_SHAPE_SHAPE : contact->colouring % ORR_RANK / ORR_COLOURS - 1;
        place = contact->colouring == ORR_SECOND_POINT ? place + 8 : place_of(&graph->colour_sets[kind], kind, contact);
        assign_lane(packs, contacts, *index, place);
        if (kind == ORR_CIRCLE_SHAPE) graph->circle_shape_contacts.at[graph->circle_shape_contacts.count++] = *index;
        if (kind == ORR_SHAPE_SHAPE && ((step->world->state.flags[contact->a] | step->world->state.flags[contact->b]) &
                                        (BODY_NON_DYNAMIC | BODY_ONE_WAY_OR_CONVEYOR | BODY_RESTITUTION)))
            list_shape_contact(step, graph, *index);
    }
    pad_colours(step, &graph->colour_sets[ORR_CIRCLE_CIRCLE]);
}

static bool fits_packs(orr_step *step, orr_constraint_graph *graph, orr_step_arena *arena, uint32_t packs) {
    orr_solver *solver = &step->solver;
    const orr_colour_set *circle_shape_contacts = &graph->colour_sets[ORR_CIRCLE_SHAPE];
    const orr_colour_set *shape_shape = &graph->colour_sets[ORR_SHAPE_SHAPE];
    const uint32_t pack_constants = packs - solver->last_uniform;
    const uint32_t shape_lanes = 8 * (shape_shape->end_pack - shape_shape->first_pack);
    solver->packs = packs <= ORR_ARENA_PACKS ? arena->packs : graph->packs.at;
    solver->pack_constants = pack_constants <= ORR_ARENA_PACKS ? arena->pack_constants : graph->pack_constants.at;
    return ORR_FITS(step->memory, graph->packs, packs > ORR_ARENA_PACKS ? packs : 0) &
           ORR_FITS(step->memory, graph->pack_constants, pack_constants > ORR_ARENA_PACKS ? pack_constants : 0) &
           ORR_FITS(step->memory, graph->ccd_candidates, packs + 8) &
           ORR_FITS(step->memory, graph->circle_shape_contacts,
                    8 * (circle_shape_contacts->end_pack - circle_shape_contacts->first_pack)) &
           ORR_FITS(step->memory, graph->static_contacts, shape_lanes) &
           ORR_FITS(step->memory, graph->restitution_contacts, shape_lanes);
}

#ifndef NDEBUG
/// The kernel writes all the lanes of a pack at once, so two contacts on one dynamic body would lose an impulse.
static bool are_lanes_independent(const orr_step *step, const orr_constraint_graph *graph) {
    const uint32_t first_shape_pack = graph->colour_sets[ORR_SHAPE_SHAPE].first_pack;
    for (uint32_t i = 0; i < graph->pack_count; i += i < first_shape_pack ? 1 : 2) {
        const orr_pack *pack = &step->solver.packs[i];
        uint32_t seen[16];
        uint32_t count = 0;
        for (unsigned end = 0; end < 16 && !orr_lane_repeats(pack, end / 2); end++) {
            const uint32_t slot = orr_slot_in(end % 2 ? pack->b[end / 2] : pack->a[end / 2]);
            if (!orr_is_dynamic(step->world, slot)) continue;
            for (uint32_t j = 0; j < count; j++) {
                if (seen[j] == slot) return false;
            }
            seen[count++] = slot;
        }
    }
    return true;
}
#endif

orr_pass_result orr_pack_contacts(orr_step *step, orr_constraint_graph *graph, orr_step_arena *arena) {
    uint32_t packs = 0;
    for (uint32_t index = 0; index < graph->partition_count; index++)
        packs = lay_out(orr_partition_at(graph, index), ORR_CIRCLE_CIRCLE, packs);
    for (uint32_t kind = 0; kind < ORR_CONTACT_KINDS; kind++) packs = lay_out(&graph->colour_sets[kind], kind, packs);
    graph->circle_packs = graph->colour_sets[ORR_CIRCLE_CIRCLE].end_pack;
    step->solver.last_uniform = step->world->awake_set.uniform_circles ? maxu(graph->circle_packs, 1) - 1 : 0;
    step->solver.streaming = packs > 1024;
    graph->pack_count = graph->circle_shape_contacts.count = graph->restitution_contacts.count =
        graph->static_contacts.count = 0;
    if (packs == 0) return ORR_PASS_OK;
    if (!fits_packs(step, graph, arena, packs)) return ORR_PASS_NEEDS_ROOM;
    graph->pack_count = packs;
    step->contacts.at[step->contacts.count] = (orr_contact){0};
    step->contact_points.at[step->contact_points.count] = (orr_contact_point){0};
    step->solver.spare_point = step->contact_points.count * (uint32_t)sizeof(orr_contact_point);
    orr_parallel_for_each(step, pack_partitions, graph, graph->partition_count);
    pack_unpartitioned(step, graph);
    orr_run_unpartitioned(step, graph, ORR_PREPARE);
    assert(are_lanes_independent(step, graph));
    return ORR_PASS_OK;
}
