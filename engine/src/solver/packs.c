// Assigns the contacts of each colour to packs, eight to a pack.
#define ORR_WIDE_SCALAR
#include <assert.h>

#include "kernel/contact_rules.h"
#include "narrow_phase/narrow_phase.h"
#include "solver/solver.h"
#include "world/parallel_for.h"

/// Gives each colour of a set its packs, from `pack` on. @return The pack after the set's last.
static uint32_t lay_out(orr_colour_set *colour_set, uint32_t pack) {
    colour_set->first_pack = pack;
    FOR_COLOURS(colour, colour_set) {
        colour_set->start[colour] = pack;
        pack += colour == ORR_OVERFLOW_COLOUR ? colour_set->lanes[colour] : (colour_set->lanes[colour] + 7) / 8;
    }
    return colour_set->end_pack = pack;
}

static inline uint32_t place_of(const orr_colour_set *colour_set, const orr_contact *contact) {
    const uint32_t colour = contact->colouring % ORR_COLOURS;
    uint32_t rank = contact->colouring / ORR_RANK;
    if (__builtin_expect(colour == ORR_OVERFLOW_COLOUR, 0)) rank *= 8;
    return 8 * colour_set->start[colour] + rank;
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
                assign_lane(packs, contacts, i, place_of(partition, &contacts[i]));
        }
        pad_colours(step, partition);
        step->world->kernel->passes[ORR_CIRCLE_CIRCLE][ORR_PREPARE](&step->solver, partition->first_pack,
                                                                    partition->end_pack);
    }
}

/// Points every lane of the packs that are not circle-circle at the spare contact and the spare piece pair.
static void clear_lanes(orr_step *step, const orr_constraint_graph *graph) {
    const uint32_t contact = step->contacts.count * (uint32_t)sizeof(orr_contact);
    const uint32_t piece_pair = step->piece_pairs.count * (uint32_t)sizeof(orr_piece_pair);
    for (uint32_t pack = graph->circle_packs; pack < graph->pack_count; pack++) {
        for (int lane = 0; lane < 8; lane++) {
            step->solver.packs[pack].contact[lane] = contact;
            orr_constants_at(&step->solver, pack)->piece_pair[lane] = piece_pair;
        }
    }
    const orr_colour_set *shapes = &graph->colour_sets[ORR_SHAPE_SHAPE];
    FOR_COLOURS(colour, shapes) {
        const uint32_t count = shapes->lanes[colour];
        const bool overflows = colour == ORR_OVERFLOW_COLOUR;
        orr_manifold_pack *packs = graph->manifold_packs.at + shapes->start[colour];
        for (uint32_t pack = overflows ? 0 : count / 8; pack < (overflows ? count : (count + 7) / 8); pack++) {
            for (int lane = 0; lane < 8; lane++) {
                packs[pack].contact[lane] = contact;
                packs[pack].piece_pair[lane] = piece_pair;
            }
        }
    }
}

static void pack_unpartitioned(orr_step *step, orr_constraint_graph *graph) {
    clear_lanes(step, graph);
    orr_contact *contacts = step->contacts.at;
    for (const uint32_t *index = graph->unpartitioned.at, *end = index + graph->unpartitioned.count; index < end;
         index++) {
        orr_contact *contact = &contacts[*index];
        const uint32_t kind = contact->colouring % ORR_RANK / ORR_COLOURS - 1;
        const uint32_t place = place_of(&graph->colour_sets[kind], contact);
        const uint32_t piece_pair =
            kind == ORR_CIRCLE_CIRCLE ? 0 : step->piece_pair_of.at[*index] * (uint32_t)sizeof(orr_piece_pair);
        if (kind == ORR_SHAPE_SHAPE) {
            contact->lane = place;
            graph->manifold_packs.at[place / 8].contact[place % 8] = *index * (uint32_t)sizeof *contacts;
            graph->manifold_packs.at[place / 8].piece_pair[place % 8] = piece_pair;
            continue;
        }
        assign_lane(step->solver.packs, contacts, *index, place);
        if (kind == ORR_CIRCLE_CIRCLE) continue;
        orr_constants_of(step, contact)->piece_pair[place % 8] = piece_pair;
        graph->circle_shape_contacts.at[graph->circle_shape_contacts.count++] = *index;
    }
    pad_colours(step, &graph->colour_sets[ORR_CIRCLE_CIRCLE]);
}

/// The kernel has mixed the materials of the bodies. This puts those of the shapes in their place.
static void use_own_materials(orr_step *step, uint32_t index) {
    const orr_contact *contact = &step->contacts.at[index];
    const orr_piece_pair *pair = orr_piece_pair_of(step, index);
    const orr_material material = orr_mix_materials(step->world, contact->a, contact->b, contact->feature);
    const uint32_t lane = contact->lane % 8;
    if (pair->kind == ORR_SHAPE_SHAPE) {
        orr_manifold_pack *pack = orr_manifold_pack_of(step, contact);
        pack->friction[lane] = material.friction;
        pack->tangent_speed[lane] = material.speed;
        pack->rolling_limit[lane] = material.rolling_resistance * pair->rolling_radius;
        pack->restitution[lane] = material.restitution;
    } else {
        orr_pack_constants *constants = orr_constants_of(step, contact);
        constants->friction[lane] = material.friction;
        constants->tangent_speed[lane] = material.speed;
        constants->rolling_limit[lane] = material.rolling_resistance * pair->rolling_radius;
        constants->bounce_speed[lane] = bounce_speed_of(material.restitution, step->solver.bounce_threshold);
    }
}

static bool fits_packs(orr_step *step, orr_constraint_graph *graph, orr_step_arena *arena, uint32_t packs,
                       uint32_t manifold_packs) {
    orr_solver *solver = &step->solver;
    const uint32_t pack_constants = packs - solver->last_uniform;
    solver->packs = packs <= ORR_ARENA_PACKS ? arena->packs : graph->packs.at;
    solver->pack_constants = pack_constants <= ORR_ARENA_PACKS ? arena->pack_constants : graph->pack_constants.at;
    return ORR_FITS(step->memory, graph->packs, packs > ORR_ARENA_PACKS ? packs : 0) &
           ORR_FITS(step->memory, graph->pack_constants, pack_constants > ORR_ARENA_PACKS ? pack_constants : 0) &
           ORR_FITS(step->memory, graph->ccd_candidates, packs + 8) &
           ORR_FITS(step->memory, graph->circle_shape_contacts, 8 * (packs - graph->circle_packs)) &
           ORR_FITS(step->memory, graph->manifold_packs, manifold_packs);
}

#ifndef NDEBUG
/// The kernel writes all the lanes of a pack at once, so two contacts on one dynamic body would lose an impulse.
static bool share_no_body(const orr_step *step, const uint32_t *a, const uint32_t *b, const uint32_t *contact) {
    uint32_t seen[16];
    uint32_t count = 0;
    for (unsigned end = 0; end < 16 && (end < 2 || contact[end / 2] != contact[end / 2 - 1]); end++) {
        const uint32_t slot = orr_slot_in(end % 2 ? b[end / 2] : a[end / 2]);
        if (!orr_is_dynamic(step->world, slot)) continue;
        for (uint32_t j = 0; j < count; j++) {
            if (seen[j] == slot) return false;
        }
        seen[count++] = slot;
    }
    return true;
}

static bool are_lanes_independent(const orr_step *step, const orr_constraint_graph *graph) {
    for (const orr_pack *pack = step->solver.packs; pack < step->solver.packs + graph->pack_count; pack++) {
        if (!share_no_body(step, pack->a, pack->b, pack->contact)) return false;
    }
    for (uint32_t i = 0; i < graph->manifold_packs.count; i++) {
        const orr_manifold_pack *pack = &graph->manifold_packs.at[i];
        if (!share_no_body(step, pack->a, pack->b, pack->contact)) return false;
    }
    return true;
}
#endif

orr_pass_result orr_pack_contacts(orr_step *step, orr_constraint_graph *graph, orr_step_arena *arena) {
    uint32_t packs = 0;
    for (uint32_t index = 0; index < graph->partition_count; index++)
        packs = lay_out(orr_partition_at(graph, index), packs);
    graph->circle_packs = lay_out(&graph->colour_sets[ORR_CIRCLE_CIRCLE], packs);
    packs = lay_out(&graph->colour_sets[ORR_CIRCLE_SHAPE], graph->circle_packs);
    const uint32_t manifold_packs = lay_out(&graph->colour_sets[ORR_SHAPE_SHAPE], 0);
    step->solver.last_uniform = step->world->awake_set.uniform_circles ? maxu(graph->circle_packs, 1) - 1 : 0;
    step->solver.streaming = packs + manifold_packs > 1024;
    step->solver.bouncing = (step->paired_flags & BODY_RESTITUTION) && step->world->awake_set.has_shapes;
    graph->pack_count = graph->manifold_packs.count = graph->circle_shape_contacts.count = 0;
    if (step->contacts.count == 0) return ORR_PASS_OK;
    if (!fits_packs(step, graph, arena, packs, manifold_packs)) return ORR_PASS_NEEDS_ROOM;

    graph->pack_count = packs;
    graph->manifold_packs.count = manifold_packs;
    step->contacts.at[step->contacts.count] = (orr_contact){0};
    if (step->piece_pairs.count > 0) step->piece_pairs.at[step->piece_pairs.count] = (orr_piece_pair){0};
    orr_parallel_for_each(step, pack_partitions, graph, graph->partition_count);
    pack_unpartitioned(step, graph);
    orr_run_unpartitioned(step, graph, ORR_PREPARE);
    for (uint32_t i = 0; (step->paired_flags & BODY_OWN_MATERIALS) && i < graph->unpartitioned.count; i++) {
        const orr_contact *contact = &step->contacts.at[graph->unpartitioned.at[i]];
        if ((step->world->state.flags[contact->a] | step->world->state.flags[contact->b]) & BODY_OWN_MATERIALS)
            use_own_materials(step, graph->unpartitioned.at[i]);
    }
    assert(are_lanes_independent(step, graph));
    return ORR_PASS_OK;
}
