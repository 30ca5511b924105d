// Graph colouring gives each contact a colour, so that no two contacts of a colour share a dynamic body. The same loop
// matches each contact with its warm-start impulses.
//
// A long list is cut into partitions, each with colours of its own. Bodies with near slots tend to be near each other,
// so most of a partition's contacts reach only into the next. Every other partition can then be solved at once, each
// by a thread whose cache holds its bodies. Circle-circle contacts that reach farther, and contacts of other kinds,
// are unpartitioned.
#include <assert.h>
#include <string.h>

#include "solver/solver.h"
#include "solver/warm_start.h"
#include "world/parallel_for.h"

enum { COLOUR_SPREAD_MAX = 6 };

/// Takes the lowest colour that is free in both masks, and not to be passed.
static uint32_t take_colour(uint32_t *one, uint32_t *other, uint32_t passed) {
    const uint32_t free = ~(*one | *other | passed) | 1u << ORR_OVERFLOW_COLOUR;
    *one |= free & -free;
    *other |= free & -free;
    return (uint32_t)__builtin_ctz(free);
}

static void set_lanes(orr_colour_set *colour_set, const uint32_t *lanes) {
    memcpy(colour_set->lanes, lanes, sizeof colour_set->lanes);
    for (uint32_t colour = 0; colour < ORR_COLOURS; colour += 4) {
        orr_quad_mask four;
        memcpy(&four, lanes + colour, sizeof four);
        colour_set->in_use |= quad_bits(four != 0) << colour;
    }
}

/// Returns the first slot that a partition's contacts may not reach.
static uint32_t limit_of(const orr_step *step, const orr_constraint_graph *graph, uint32_t partition) {
    const uint32_t beyond =
        partition + 1 < graph->partition_count ? orr_partition_at(graph, partition + 1)->end_contact : UINT32_MAX;
    return beyond < step->contacts.count ? step->contacts.at[beyond].a : UINT32_MAX;
}

static void colour_partition(orr_step *step, orr_constraint_graph *graph, uint32_t index) {
    assert(step->world->state.contacts.at[step->world->state.contacts.count].pair == UINT64_MAX);
    orr_colour_set *partition = orr_partition_at(graph, index);
    orr_contact *contacts = step->contacts.at;
    const orr_contact *old =
        index > 0 && partition->first_contact < partition->end_contact
            ? orr_search_contacts(&step->world->state.contacts, &contacts[partition->first_contact])
            : step->world->state.contacts.at;

    const uint32_t limit = limit_of(step, graph, index);
    uint32_t *colour_masks = &step->colour_masks->in[index % 2];
    uint32_t *unpartitioned = graph->unpartitioned.at + partition->first_contact;
    uint32_t lanes[ORR_COLOURS] = {0};
    for (orr_contact *contact = contacts + partition->first_contact, *end = contacts + partition->end_contact;
         contact < end; contact++) {
        assert(contact == contacts + partition->first_contact || orr_contact_before(contact - 1, contact));
        if (contact->colouring == orr_colouring_for(ORR_CIRCLE_CIRCLE) && contact->b < limit) {
            old = orr_match_impulses(contact, old, true);
            const uint32_t colour =
                take_colour(colour_masks + 4 * (size_t)contact->a, colour_masks + 4 * (size_t)contact->b, 0);
            contact->colouring = lanes[colour]++ * ORR_RANK + colour;
        } else {
            old = orr_match_impulses(contact, old, false);
            *unpartitioned++ = (uint32_t)(contact - contacts);
        }
    }
    partition->unpartitioned = (uint32_t)(unpartitioned - (graph->unpartitioned.at + partition->first_contact));
    set_lanes(partition, lanes);
}

static void colour_partitions(orr_step *step, void *context, uint32_t first, uint32_t last, uint32_t part) {
    (void)part;
    orr_constraint_graph *graph = context;
    for (uint32_t index = first; index < last; index++) colour_partition(step, graph, index);
}

/// Returns the colours that a shape-shape contact would rather not have. If each box of a wall had its left contact
/// solved before its right, the wall would be set swaying, so each pair begins its search at a colour of its own.
static uint32_t colours_to_pass(const orr_world *world, const orr_contact *contact, uint32_t spread) {
    const uint64_t mixed =
        (world->state.id[contact->a] * 0x9E3779B97F4A7C15u + world->state.id[contact->b]) * 0xD1B54A32D192ED03u;
    return (1u << ((mixed >> 32) * spread >> 32)) - 1;
}

static void colour_unpartitioned(orr_step *step, orr_constraint_graph *graph) {
    const orr_world *world = step->world;
    const uint32_t *flags = world->state.flags;
    orr_contact *contacts = step->contacts.at;
    orr_colour_masks *masks = step->colour_masks;
    const uint32_t spread = minu(1 + graph->unpartitioned.count / 64, COLOUR_SPREAD_MAX);
    uint32_t lanes[ORR_CONTACT_KINDS][ORR_COLOURS] = {0};
    for (const uint32_t *index = graph->unpartitioned.at, *end = index + graph->unpartitioned.count; index < end;
         index++) {
        orr_contact *contact = &contacts[*index];
        const uint32_t kind = contact->colouring / ORR_COLOURS - 1;
        const int mask = kind == ORR_SHAPE_SHAPE ? ORR_MASK_OF_SHAPES : ORR_MASK_OF_UNPARTITIONED;
        uint32_t of_non_dynamic = 0;
        uint32_t *one = flags[contact->a] & BODY_NON_DYNAMIC ? &of_non_dynamic : &masks[contact->a].in[mask];
        uint32_t *other = flags[contact->b] & BODY_NON_DYNAMIC ? &of_non_dynamic : &masks[contact->b].in[mask];
        const uint32_t colour =
            take_colour(one, other, kind == ORR_SHAPE_SHAPE ? colours_to_pass(world, contact, spread) : 0);
        contact->colouring += lanes[kind][colour]++ * ORR_RANK + colour;
    }
    for (uint32_t kind = 0; kind < ORR_CONTACT_KINDS; kind++) set_lanes(&graph->colour_sets[kind], lanes[kind]);
}

/// Cuts the contacts into so few partitions that those of a square pile are at least a dozen rows thick. One body's
/// contacts are never cut apart.
static void cut_partitions(const orr_step *step, orr_constraint_graph *graph) {
    const uint32_t count = step->contacts.count;
    const orr_contact *contacts = step->contacts.at;
    uint32_t partitions = 1;
    for (uint32_t more = 4; more <= ORR_PARTITIONS_MAX && 512 * more * more <= count; more *= 2) partitions = more;
    graph->partition_count = partitions;
    for (uint32_t i = 0; i < ORR_CONTACT_KINDS + partitions; i++)
        memset(&graph->colour_sets[i], 0, offsetof(orr_colour_set, start));
    for (uint32_t index = 0, end = 0; index < partitions; index++) {
        orr_colour_set *partition = orr_partition_at(graph, index);
        partition->first_contact = end;
        end = maxu(end, orr_part_start(count, index + 1, partitions));
        while (end < count && contacts[end].a == contacts[end - 1].a) end++;
        partition->end_contact = end;
    }
}

orr_pass_result orr_colour_contacts(orr_step *step, orr_constraint_graph *graph) {
    orr_indices *unpartitioned = &graph->unpartitioned;
    unpartitioned->count = 0;
    cut_partitions(step, graph);
    if (step->contacts.count == 0) return ORR_PASS_OK;
    if (!ORR_FITS(step->memory, *unpartitioned, step->contacts.count)) return ORR_PASS_NEEDS_ROOM;
    orr_parallel_for_each(step, colour_partitions, graph, graph->partition_count);

    for (uint32_t index = 0; index < graph->partition_count; index++) {
        const orr_colour_set *partition = orr_partition_at(graph, index);
        if (index > 0)
            memmove(unpartitioned->at + unpartitioned->count, unpartitioned->at + partition->first_contact,
                    partition->unpartitioned * sizeof *unpartitioned->at);
        unpartitioned->count += partition->unpartitioned;
    }
    if (unpartitioned->count > 0) colour_unpartitioned(step, graph);
    return ORR_PASS_OK;
}

uint32_t orr_colours_in_use(const orr_constraint_graph *graph) {
    uint32_t colours = 0;
    for (uint32_t i = 0; i < ORR_CONTACT_KINDS + graph->partition_count; i++)
        colours += count_bits(graph->colour_sets[i].in_use);
    return colours;
}

void orr_clear_colours(orr_step *step) {
    const orr_world *world = step->world;
    FOR_AWAKE(slot) step->colour_masks[slot].all = (orr_quad_mask){0};
}
