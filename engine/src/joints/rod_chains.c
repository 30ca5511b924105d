// Covers the graph of rods and ropes with paths, so that each can be solved directly: a rope is one path, and cloth
// is its rows and columns. Paths that share no body are then bundled eight at a time.
#include <string.h>

#include "core/sort.h"
#include "core/union_find.h"
#include "step/step.h"

enum { COLOURS = 64, CHOICES_MAX = 16, LENGTH_BITS = 26 };

/// The rods at a body are `ends[first]` up to `ends[last]`; those before `first` are known to be in paths.
typedef union rod_span {
    uint64_t stored;
    struct {
        uint32_t first, last;
    };
} rod_span;

static rod_span *span_of(const orr_world *world, uint32_t slot) {
    return (rod_span *)&world->wide_scratch[slot];
}

static bool is_rod(const orr_world *world, const orr_link *link) {
    return orr_link_is_active(world, link) && orr_is_path_link(world, link);
}

static uint32_t far_end(const orr_link *link, uint32_t slot) {
    return link->a == slot ? link->b : link->a;
}

static void index_rods_by_body(orr_world *world) {
    orr_link *links = world->links.at;
    memset(world->wide_scratch, 0, world->slot_count * sizeof *world->wide_scratch);
    for (uint32_t i = 0; i < world->links.count; i++) {
        links[i].in_path = !is_rod(world, &links[i]);
        span_of(world, links[i].a)->last += !links[i].in_path;
        span_of(world, links[i].b)->last += !links[i].in_path;
    }
    for (uint32_t slot = 0, total = 0; slot < world->slot_count; slot++) {
        const uint32_t count = span_of(world, slot)->last;
        *span_of(world, slot) = (rod_span){.first = total, .last = total};
        total += count;
    }
    for (uint32_t i = 0; i < world->links.count; i++) {
        if (links[i].in_path) continue;
        world->rods.ends.at[span_of(world, links[i].a)->last++] = i;
        world->rods.ends.at[span_of(world, links[i].b)->last++] = i;
    }
}

static orr_vec2 heading_from(const orr_link *link, uint32_t slot) {
    return vec_scale(link->heading, link->a == slot ? 1.0f : -1.0f);
}

/// The rod that best carries on a path that came to `slot` by `last`, or NULL. `scratch` marks the path's bodies.
static orr_link *next_rod(orr_world *world, uint32_t slot, const orr_link *last, uint32_t mark) {
    if (!orr_is_dynamic(world, slot)) return NULL;
    rod_span *span = span_of(world, slot);
    const uint32_t *ends = world->rods.ends.at;
    const bool only_way = span->last - span->first <= 2;
    while (span->last - span->first > CHOICES_MAX && world->links.at[ends[span->first]].in_path) span->first++;
    orr_link *best = NULL;
    float straightest = only_way ? -2.0f : 0.5f;
    for (uint32_t i = span->first; i < minu(span->last, span->first + CHOICES_MAX); i++) {
        orr_link *link = &world->links.at[ends[i]];
        const uint32_t next = far_end(link, slot);
        if (link->in_path || (orr_is_dynamic(world, next) && world->scratch[next] == mark)) continue;
        const float straightness = -vec_dot(heading_from(last, slot), heading_from(link, slot));
        if (straightness > straightest) {
            straightest = straightness;
            best = link;
        }
    }
    return best;
}

/// Appends rods to `path_links` for as long as the path goes on from `slot`. @return The body that it ends at.
static uint32_t extend(orr_world *world, uint32_t slot, const orr_link *last, uint32_t mark) {
    for (orr_link *link; (link = next_rod(world, slot, last, mark)) != NULL; last = link) {
        link->in_path = true;
        world->rods.path_links.at[world->rods.path_links.count++] = (uint32_t)(link - world->links.at);
        slot = far_end(link, slot);
        world->scratch[slot] = mark;
    }
    return slot;
}

static orr_path trace_path(orr_world *world, uint32_t seed, uint32_t mark) {
    orr_link *link = &world->links.at[seed];
    uint32_t *steps = world->rods.path_links.at;
    orr_path path = {.first = world->rods.path_links.count};
    link->in_path = true;
    world->scratch[link->a] = world->scratch[link->b] = mark;
    path.start = extend(world, link->a, link, mark);
    for (uint32_t low = path.first, high = world->rods.path_links.count; low + 1 < high; low++, high--) {
        const uint32_t step = steps[low];
        steps[low] = steps[high - 1];
        steps[high - 1] = step;
    }
    steps[world->rods.path_links.count++] = seed;
    extend(world, link->b, link, mark);
    path.count = world->rods.path_links.count - path.first;
    return path;
}

/// The last colour is for paths that find no other, and they get a bundle each.
static void colour_path(orr_world *world, orr_path *path) {
    uint64_t taken = 0;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < path->count; i++) {
            const orr_link *link = &world->links.at[world->rods.path_links.at[path->first + i]];
            const uint32_t ends[] = {link->a, link->b};
            for (int end = 0; end < 2; end++) {
                if (!orr_is_dynamic(world, ends[end])) continue;
                if (round == 0) taken |= world->other_scratch[ends[end]];
                if (round == 1) world->other_scratch[ends[end]] |= (uint64_t)1 << path->colour;
            }
        }
        path->colour = (uint32_t)__builtin_ctzll(~taken | (uint64_t)1 << (COLOURS - 1));
    }
}

/// Numbers the sets of dynamic bodies that rods join, and leaves each body's number in `scratch`.
static bool find_nets(orr_world *world) {
    orr_rods *rods = &world->rods;
    uint32_t *parent = world->scratch;
    uint32_t knots = 0;
    FOR_MOVERS(slot) {
        parent[slot] = slot;
        knots += orr_is_dynamic(world, slot) && span_of(world, slot)->last > span_of(world, slot)->first;
    }
    if (!ORR_FITS(world, rods->knots, knots)) return false;
    for (uint32_t i = 0; i < rods->path_links.count; i++) {
        const orr_link *link = &world->links.at[rods->path_links.at[i]];
        if (orr_is_dynamic(world, link->a) && orr_is_dynamic(world, link->b)) orr_unite(parent, link->a, link->b);
    }
    uint32_t nets = 0;
    FOR_MOVERS(slot) { // A parent comes before its children, so it has its number by then.
        if (!orr_is_dynamic(world, slot) || span_of(world, slot)->last == span_of(world, slot)->first) continue;
        parent[slot] = parent[slot] == slot ? nets++ : parent[parent[slot]];
        rods->knots.at[rods->knots.count++] = (orr_knot){.slot = slot, .net = parent[slot]};
    }
    if (!ORR_FITS(world, rods->nets, nets)) return false;
    rods->nets.count = nets;
    return true;
}

static void lay_path(orr_world *world, const orr_path *path, orr_bundle *bundle, uint32_t lane) {
    orr_rod_row *row = &world->rods.rows.at[bundle->first_row];
    uint32_t slot = path->start;
    for (uint32_t i = 0;; i++, row++) {
        row->body[lane] = orr_ref_of(slot);
        row->inv_mass[lane] = world->bulk[slot].inv_mass;
        if (orr_is_dynamic(world, slot)) bundle->net[lane] = world->scratch[slot];
        if (i == path->count) return;
        orr_link *link = &world->links.at[world->rods.path_links.at[path->first + i]];
        link->place = 8 * (bundle->first_row + i + 1) + lane;
        row[1].tension[lane] = link->tension;
        row[1].force[lane] = link->force;
        row[1].length[lane] = link->def.length;
        row[1].compliance[lane] = link->def.compliance;
        (link->def.kind == ORR_ROPE ? row[1].is_rope : row[1].is_rod)[lane] = 1.0f;
        slot = far_end(link, slot);
    }
}

/// Deals the paths in `order` into bundles, or with `fill` false only counts the bundles and their rows.
static void deal_paths(orr_world *world, bool fill, uint32_t *bundles, uint32_t *rows) {
    orr_rods *rods = &world->rods;
    *bundles = *rows = 0;
    for (uint32_t i = 0, lane = 8, colour = 0; i < rods->paths.count; i++, lane++) {
        const orr_path *path = &rods->paths.at[(uint32_t)world->order.at[i]];
        if (lane == 8 || path->colour != colour || colour == COLOURS - 1) {
            if (fill) rods->bundles.at[*bundles] = (orr_bundle){.first_row = *rows, .row_count = path->count + 1};
            *bundles += 1;
            *rows += path->count + 1;
            colour = path->colour;
            lane = 0;
        }
        if (fill) lay_path(world, path, &rods->bundles.at[*bundles - 1], lane);
    }
}

static bool bundle_paths(orr_world *world) {
    orr_rods *rods = &world->rods;
    const uint32_t count = rods->paths.count;
    if (!ORR_FITS(world, world->order, 2 * count)) return false;
    uint32_t longest = 0;
    for (uint32_t i = 0; i < count; i++) { // By colour, and the longest first, so that lanes are of like length.
        const orr_path *path = &rods->paths.at[i];
        world->order.at[i] = orr_pair_key(path->colour << LENGTH_BITS | ((1u << LENGTH_BITS) - 1 - path->count), i);
        longest = maxu(longest, path->count);
    }
    orr_sort(world->order.at, world->order.at + count, count, 32, 64);

    uint32_t bundles;
    uint32_t rows;
    deal_paths(world, false, &bundles, &rows);
    if (!(ORR_FITS(world, rods->bundles, bundles) & ORR_FITS(world, rods->rows, rows) &
          ORR_FITS(world, rods->factors, longest + 1))) {
        return false;
    }
    rods->factors.count = longest + 1;
    memset(rods->rows.at, 0, rows * sizeof *rods->rows.at);
    deal_paths(world, true, &rods->bundles.count, &rods->rows.count);
    return true;
}

void orr_lift_paths(orr_world *world) {
    orr_rods *rods = &world->rods;
    for (orr_link *link = world->links.at; link < world->links.at + world->links.count; link++) {
        if (link->place != 0) *link = orr_link_now(world, link);
    }
    rods->paths.count = rods->path_links.count = rods->bundles.count = rods->rows.count = 0;
    rods->factors.count = rods->knots.count = rods->nets.count = 0;
}

bool orr_lay_paths(orr_world *world) {
    orr_rods *rods = &world->rods;
    orr_lift_paths(world);
    uint32_t count = 0;
    for (uint32_t i = 0; i < world->links.count; i++) count += is_rod(world, &world->links.at[i]);
    if (count == 0) return true;
    if (!(ORR_FITS(world, rods->ends, 2 * count) & ORR_FITS(world, rods->path_links, count) &
          ORR_FITS(world, rods->paths, count))) {
        return false;
    }
    index_rods_by_body(world);
    memset(world->scratch, 0, world->slot_count * sizeof *world->scratch);
    memset(world->other_scratch, 0, world->slot_count * sizeof *world->other_scratch);
    for (uint32_t i = 0; i < world->links.count; i++) {
        if (world->links.at[i].in_path) continue;
        orr_path *path = &rods->paths.at[rods->paths.count++];
        *path = trace_path(world, i, rods->paths.count);
        colour_path(world, path);
    }
    return find_nets(world) && bundle_paths(world);
}
