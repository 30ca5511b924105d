// Covers the graph of rods and ropes with chains, so that each can be solved directly: a rope is one chain, and cloth
// is its rows and columns. Chains that share no dynamic body are then packed eight at a time.
#include <string.h>

#include "core/sort.h"
#include "core/union_find.h"
#include "joints/joints.h"

enum { COLOURS = 64, CHOICES_MAX = 16, LENGTH_BITS = 26 };

/// The rods at a body are `ends[first]` up to `ends[last]`; those before `first` are known to be in chains.
typedef union rod_span {
    uint64_t stored;
    struct {
        uint32_t first, last;
    };
} rod_span;

static rod_span *span_of(const orr_world *world, uint32_t slot) {
    return (rod_span *)&world->scratch.longs[slot];
}

static bool is_rod(const orr_world *world, const orr_link *link) {
    return link->joint_place == 0 && orr_link_is_active(world, link) && orr_is_chain_link(world, link);
}

static uint32_t far_end(const orr_link *link, uint32_t slot) {
    return link->a == slot ? link->b : link->a;
}

static void index_rods_by_body(orr_world *world, orr_link_cache *link_cache) {
    orr_link *links = world->state.links.at;
    memset(world->scratch.longs, 0, world->state.slot_count * sizeof *world->scratch.longs);
    for (uint32_t i = 0; i < world->state.links.count; i++) {
        links[i].in_chain = !is_rod(world, &links[i]);
        span_of(world, links[i].a)->last += !links[i].in_chain;
        span_of(world, links[i].b)->last += !links[i].in_chain;
    }
    for (uint32_t slot = 0, total = 0; slot < world->state.slot_count; slot++) {
        const uint32_t count = span_of(world, slot)->last;
        *span_of(world, slot) = (rod_span){.first = total, .last = total};
        total += count;
    }
    for (uint32_t i = 0; i < world->state.links.count; i++) {
        if (links[i].in_chain) continue;
        link_cache->rods.ends.at[span_of(world, links[i].a)->last++] = i;
        link_cache->rods.ends.at[span_of(world, links[i].b)->last++] = i;
    }
}

static orr_vec2 heading_from(const orr_link *link, uint32_t slot) {
    return vec_scale(link->heading, link->a == slot ? 1.0f : -1.0f);
}

/// Returns the rod that best continues a chain that came to `slot` by `last`, or NULL. The chain's bodies have `mark`
/// in scratch memory.
static orr_link *next_rod(orr_world *world, const orr_link_cache *link_cache, uint32_t slot, const orr_link *last,
                          uint32_t mark) {
    if (!orr_is_dynamic(world, slot)) return NULL;
    rod_span *span = span_of(world, slot);
    const uint32_t *ends = link_cache->rods.ends.at;
    const bool only_way = span->last - span->first <= 2;
    while (span->last - span->first > CHOICES_MAX && world->state.links.at[ends[span->first]].in_chain) span->first++;
    orr_link *best = NULL;
    float straightest = only_way ? -2.0f : 0.5f;
    for (uint32_t i = span->first; i < minu(span->last, span->first + CHOICES_MAX); i++) {
        orr_link *link = &world->state.links.at[ends[i]];
        const uint32_t next = far_end(link, slot);
        if (link->in_chain || (orr_is_dynamic(world, next) && world->scratch.ints[next] == mark)) continue;
        const float straightness = -vec_dot(heading_from(last, slot), heading_from(link, slot));
        if (straightness > straightest) {
            straightest = straightness;
            best = link;
        }
    }
    return best;
}

/// Appends rods to `chain_links` for as long as the chain goes on from `slot`. @return The body that it ends at.
static uint32_t extend(orr_world *world, orr_link_cache *link_cache, uint32_t slot, const orr_link *last,
                       uint32_t mark) {
    for (orr_link *link; (link = next_rod(world, link_cache, slot, last, mark)) != NULL; last = link) {
        link->in_chain = true;
        link_cache->rods.chain_links.at[link_cache->rods.chain_links.count++] =
            (uint32_t)(link - world->state.links.at);
        slot = far_end(link, slot);
        world->scratch.ints[slot] = mark;
    }
    return slot;
}

static orr_rod_chain trace_chain(orr_world *world, orr_link_cache *link_cache, uint32_t seed, uint32_t mark) {
    orr_link *link = &world->state.links.at[seed];
    uint32_t *chain_links = link_cache->rods.chain_links.at;
    orr_rod_chain chain = {.first = link_cache->rods.chain_links.count};
    link->in_chain = true;
    world->scratch.ints[link->a] = world->scratch.ints[link->b] = mark;
    chain.start = extend(world, link_cache, link->a, link, mark);
    for (uint32_t low = chain.first, high = link_cache->rods.chain_links.count; low + 1 < high; low++, high--) {
        const uint32_t swapped = chain_links[low];
        chain_links[low] = chain_links[high - 1];
        chain_links[high - 1] = swapped;
    }
    chain_links[link_cache->rods.chain_links.count++] = seed;
    extend(world, link_cache, link->b, link, mark);
    chain.count = link_cache->rods.chain_links.count - chain.first;
    return chain;
}

/// Gives a chain a colour that no chain on its bodies has. The last colour is for chains that find no other, and they
/// get a pack each.
static void colour_chain(orr_world *world, const orr_link_cache *link_cache, orr_rod_chain *chain) {
    uint64_t used = 0;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < chain->count; i++) {
            const orr_link *link = &world->state.links.at[link_cache->rods.chain_links.at[chain->first + i]];
            const uint32_t ends[] = {link->a, link->b};
            for (int end = 0; end < 2; end++) {
                if (!orr_is_dynamic(world, ends[end])) continue;
                if (round == 0) used |= world->scratch.longs2[ends[end]];
                if (round == 1) world->scratch.longs2[ends[end]] |= (uint64_t)1 << chain->colour;
            }
        }
        chain->colour = (uint32_t)__builtin_ctzll(~used | (uint64_t)1 << (COLOURS - 1));
    }
}

/// Numbers the sets of dynamic bodies that rods connect, and leaves each body's number in scratch memory for
/// lay_chain.
static bool find_components(orr_world *world, orr_link_cache *link_cache) {
    orr_rods *rods = &link_cache->rods;
    uint32_t *parent = world->scratch.ints;
    uint32_t nodes = 0;
    FOR_AWAKE(slot) {
        parent[slot] = slot;
        nodes += orr_is_dynamic(world, slot) && span_of(world, slot)->last > span_of(world, slot)->first;
    }
    if (!ORR_FITS(&world->memory, rods->nodes, nodes)) return false;
    for (uint32_t i = 0; i < rods->chain_links.count; i++) {
        const orr_link *link = &world->state.links.at[rods->chain_links.at[i]];
        if (orr_is_dynamic(world, link->a) && orr_is_dynamic(world, link->b)) orr_unite(parent, link->a, link->b);
    }
    uint32_t components = 0;
    FOR_AWAKE(slot) { // A parent comes before its children, so it has its number by then.
        if (!orr_is_dynamic(world, slot) || span_of(world, slot)->last == span_of(world, slot)->first) continue;
        parent[slot] = parent[slot] == slot ? components++ : parent[parent[slot]];
        rods->nodes.at[rods->nodes.count++] = (orr_rod_node){.slot = slot, .component = parent[slot]};
    }
    if (!ORR_FITS(&world->memory, rods->components, components)) return false;
    rods->components.count = components;
    for (uint32_t i = 0; i < components; i++) rods->components.at[i] = (orr_rod_component){.first_chain = ORR_NO_INDEX};
    for (uint32_t i = rods->chains.count; i-- > 0;) {
        orr_rod_chain *chain = &rods->chains.at[i];
        const orr_link *link = &world->state.links.at[rods->chain_links.at[chain->first]];
        orr_rod_component *component = &rods->components.at[parent[orr_is_dynamic(world, link->a) ? link->a : link->b]];
        chain->next = component->first_chain;
        component->first_chain = i;
        component->chain_count++;
        const orr_link *last = &world->state.links.at[rods->chain_links.at[chain->first + chain->count - 1]];
        component->is_grounded |= !orr_is_dynamic(world, link->a) || !orr_is_dynamic(world, link->b) ||
                                  !orr_is_dynamic(world, last->a) || !orr_is_dynamic(world, last->b);
        component->rod_count += chain->count;
    }
    return true;
}

static void lay_chain(orr_world *world, orr_link_cache *link_cache, const orr_rod_chain *chain,
                      orr_chain_pack *chain_pack, uint32_t lane) {
    orr_rod_row *row = &link_cache->rods.rows.at[chain_pack->first_row];
    uint32_t slot = chain->start;
    for (uint32_t i = 0;; i++, row++) {
        row->body[lane] = orr_ref_of(slot);
        row->inv_mass[lane] = world->derived.solver_mass[slot].inv_mass;
        if (orr_is_dynamic(world, slot)) chain_pack->component[lane] = world->scratch.ints[slot];
        if (i == chain->count) return;
        orr_link *link = &world->state.links.at[link_cache->rods.chain_links.at[chain->first + i]];
        link->place = 8 * (chain_pack->first_row + i + 1) + lane;
        row[1].tension[lane] = link->memory.tension;
        row[1].force[lane] = link->memory.force;
        row[1].length[lane] = link->def.length;
        row[1].compliance[lane] = link->def.compliance;
        (link->def.kind == ORR_ROPE ? row[1].is_rope : row[1].is_rod)[lane] = 1.0f;
        slot = far_end(link, slot);
    }
}

/// Assigns the sorted chains to packs. With `fill` false, it only counts the packs and their rows.
static void assign_chains(orr_world *world, orr_link_cache *link_cache, bool fill, uint32_t *chain_packs,
                          uint32_t *rows) {
    orr_rods *rods = &link_cache->rods;
    *chain_packs = *rows = 0;
    for (uint32_t i = 0, lane = 8, colour = 0; i < rods->chains.count; i++, lane++) {
        orr_rod_chain *chain = &rods->chains.at[(uint32_t)world->scratch.keys.at[i]];
        if (lane == 8 || chain->colour != colour || colour == COLOURS - 1) {
            if (fill)
                rods->chain_packs.at[*chain_packs] =
                    (orr_chain_pack){.first_row = *rows, .row_count = chain->count + 1};
            *chain_packs += 1;
            *rows += chain->count + 1;
            colour = chain->colour;
            lane = 0;
        }
        chain->place = 8 * (*chain_packs - 1) + lane;
        if (fill) lay_chain(world, link_cache, chain, &rods->chain_packs.at[*chain_packs - 1], lane);
    }
}

static bool pack_chains(orr_world *world, orr_link_cache *link_cache) {
    orr_rods *rods = &link_cache->rods;
    const uint32_t count = rods->chains.count;
    if (!ORR_FITS(&world->memory, world->scratch.keys, 2 * count)) return false;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < count;
         i++) { // The keys sort by colour, then the longest first, so that a pack's chains are of like length.
        const orr_rod_chain *chain = &rods->chains.at[i];
        world->scratch.keys.at[i] =
            orr_pair_key(chain->colour << LENGTH_BITS | ((1u << LENGTH_BITS) - 1 - chain->count), i);
        longest = maxu(longest, chain->count);
    }
    orr_sort(world->scratch.keys.at, world->scratch.keys.at + count, count, 32, 64);

    uint32_t chain_packs;
    uint32_t rows;
    assign_chains(world, link_cache, false, &chain_packs, &rows);
    if (!(ORR_FITS(&world->memory, rods->chain_packs, chain_packs) & ORR_FITS(&world->memory, rods->rows, rows) &
          ORR_FITS(&world->memory, rods->factors, longest + 1))) {
        return false;
    }
    rods->factors.count = longest + 1;
    memset(rods->rows.at, 0, rows * sizeof *rods->rows.at);
    assign_chains(world, link_cache, true, &rods->chain_packs.count, &rods->rows.count);
    return true;
}

bool orr_build_rod_chains(orr_world *world, orr_link_cache *link_cache) {
    orr_rods *rods = &link_cache->rods;
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->state.links.count; i++) count += is_rod(world, &world->state.links.at[i]);
    if (count == 0) return true;
    if (!(ORR_FITS(&world->memory, rods->ends, 2 * count) & ORR_FITS(&world->memory, rods->chain_links, count) &
          ORR_FITS(&world->memory, rods->chains, count))) {
        return false;
    }
    index_rods_by_body(world, link_cache);
    memset(world->scratch.ints, 0, world->state.slot_count * sizeof *world->scratch.ints);
    memset(world->scratch.longs2, 0, world->state.slot_count * sizeof *world->scratch.longs2);
    for (uint32_t i = 0; i < world->state.links.count; i++) {
        if (world->state.links.at[i].in_chain) continue;
        orr_rod_chain *chain = &rods->chains.at[rods->chains.count++];
        *chain = trace_chain(world, link_cache, i, rods->chains.count);
        colour_chain(world, link_cache, chain);
    }
    return find_components(world, link_cache) && pack_chains(world, link_cache);
}
