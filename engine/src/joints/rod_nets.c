// Chooses the sets of rods that are solved as nets in this tick, and lays out the matrix of each. Beads are numbered
// along their chains, so only the end of a branch, the area and a body that rests on the beads have long rows.
#include <string.h>

#include "joints/joints.h"
#include "narrow_phase/circle_pair.h"
#include "narrow_phase/narrow_phase.h"
#include "world/attachments.h"

enum {
    RODS_MIN = 3,   ///< Fewer are a pendulum or a strut, and have no beads between their ends.
    CHAINS_MAX = 8, ///< More are a cloth, whose matrix would be too wide.
    LOADS_MAX = 8,  ///< The most bodies that a net takes besides its own, and contacts with its own loads, together.
};

#define LOAD_RATIO 4.0f ///< A body is a load if it is more than this many times as heavy as the bead that it rests on.
#define SPREAD_MAX 1e6  ///< A net's mass counts up to this many times its lightest body's, which doubles can resolve.

/// Each of these is by slot. Only the entries of awake bodies mean anything.
typedef struct marks {
    uint32_t *component; ///< The body's set of rods, or ORR_NO_INDEX.
    uint64_t *body;      ///< One more than its index in the bodies of the nets, or 0.
} marks;

static uint32_t component_of(const orr_world *world, marks known, uint32_t slot) {
    return orr_is_dynamic(world, slot) ? known.component[slot] : ORR_NO_INDEX;
}

static bool is_slender(const orr_rod_component *component) {
    return component->rod_count >= RODS_MIN && component->chain_count <= CHAINS_MAX;
}

/// Returns whether `bead` is a round body of a set of rods, and `other` is too heavy for it to push aside. That may be
/// the rope's own load, but no body of another set.
static bool bears_on(const orr_world *world, marks known, uint32_t bead, uint32_t other) {
    const uint32_t own = component_of(world, known, bead);
    const uint32_t others = component_of(world, known, other);
    return !(world->state.flags[bead] & BODY_NON_CIRCULAR) && own != ORR_NO_INDEX &&
           (others == ORR_NO_INDEX || others == own) &&
           world->derived.solver_mass[other].mass > LOAD_RATIO * world->derived.solver_mass[bead].mass;
}

static void mark_components(const orr_world *world, orr_rods *rods, marks known) {
    FOR_AWAKE(slot) {
        known.component[slot] = ORR_NO_INDEX;
        known.body[slot] = 0;
    }
    for (const orr_rod_node *node = rods->nodes.at; node < rods->nodes.at + rods->nodes.count; node++) {
        if (is_slender(&rods->components.at[node->component])) known.component[node->slot] = node->component;
    }
    for (uint32_t i = 0; i < rods->components.count; i++)
        rods->components.at[i].first_bearing = rods->components.at[i].ring = ORR_NO_INDEX;
}

static bool list_bearings(orr_step *step, orr_link_cache *link_cache, marks known) {
    const orr_world *world = step->world;
    orr_rod_nets *nets = &link_cache->nets;
    for (uint32_t i = step->contacts.count; i-- > 0;) {
        const orr_contact *contact = &step->contacts.at[i];
        if (!((world->state.flags[contact->a] | world->state.flags[contact->b]) & BODY_LINKED)) continue;
        const bool a_bears = bears_on(world, known, contact->a, contact->b);
        if (!a_bears && !bears_on(world, known, contact->b, contact->a)) continue;
        if (!ORR_FITS_ANOTHER(step->memory, nets->bearings)) return false;
        orr_rod_component *component =
            &link_cache->rods.components.at[known.component[a_bears ? contact->a : contact->b]];
        nets->bearings.at[nets->bearings.count] = (orr_bearing){i, component->first_bearing};
        component->first_bearing = nets->bearings.count++;
    }
    return true;
}

/// Gives each set of rods the first ring whose dynamic bodies are all its own.
static void assign_rings(const orr_world *world, orr_link_cache *link_cache, marks known) {
    for (uint32_t i = 0; i < link_cache->area_constraints.count; i++) {
        const orr_area_constraint *ring = &link_cache->area_constraints.at[i];
        uint32_t low = ORR_NO_INDEX;
        uint32_t high = 0;
        for (uint32_t k = ring->first; k < ring->first + ring->count; k++) {
            const uint32_t slot = link_cache->ring_bodies.at[k];
            if (!orr_is_dynamic(world, slot)) continue;
            low = minu(low, known.component[slot]);
            high = maxu(high, known.component[slot]);
        }
        if (low == high && low != ORR_NO_INDEX && link_cache->rods.components.at[low].ring == ORR_NO_INDEX)
            link_cache->rods.components.at[low].ring = i;
    }
}

/// The net that is being built, at the end of each list.
typedef struct builder {
    orr_world *world;
    orr_step *step;
    orr_link_cache *link_cache;
    orr_rod_nets *nets;
    marks known;
    orr_rod_net net;
} builder;

static orr_skyline_row *columns_of(const builder *self) {
    return self->nets->columns.at + self->net.first_column;
}

static bool is_member(const builder *self, uint32_t slot) {
    return !orr_is_dynamic(self->world, slot) || self->known.body[slot] > self->net.first_body;
}

static void add_body(builder *self, uint32_t slot) {
    if (is_member(self, slot)) return;
    orr_rod_net *net = &self->net;
    const orr_net_body body = {slot, net->column_count, self->world->derived.solver_mass[slot].inv_inertia > 0.0f};
    self->nets->bodies.at[net->first_body + net->body_count++] = body;
    self->known.body[slot] = net->first_body + net->body_count;
    for (int i = 0; i < 2 + body.turns; i++) columns_of(self)[net->column_count++].first = body.column;
}

static orr_net_edge *add_edge(builder *self, orr_net_edge_kind kind, uint32_t index, uint32_t a, uint32_t b) {
    const orr_world *world = self->world;
    orr_net_edge *edge = &self->nets->edges.at[self->net.first_edge + self->net.edge_count++];
    *edge = (orr_net_edge){kind, index, {a, b}, .column = {ORR_NO_INDEX, ORR_NO_INDEX}};
    for (int side = 0; side < 2; side++) {
        if (!orr_is_dynamic(world, edge->slot[side])) continue;
        const orr_net_body *body = &self->nets->bodies.at[self->known.body[edge->slot[side]] - 1];
        edge->column[side] = body->column;
        edge->width[side] = 2 + (body->turns && kind > ORR_NET_ROPE);
        edge->inv_mass += (double)world->derived.solver_mass[body->slot].inv_mass;
    }
    const int later = edge->column[1] > edge->column[0];
    for (uint32_t i = 0; i < edge->width[later]; i++) {
        orr_skyline_row *row = &columns_of(self)[edge->column[later] + i];
        row->first = minu(row->first, edge->column[!later]);
    }
    return edge;
}

static void add_chain(builder *self, const orr_rod_chain *chain) {
    orr_rods *rods = &self->link_cache->rods;
    rods->chain_packs.at[chain->place / 8].left_out[chain->place % 8] = 1.0f;
    add_body(self, chain->start);
    for (const uint32_t *index = rods->chain_links.at + chain->first, *end = index + chain->count; index < end;
         index++) {
        const orr_link *link = &self->world->state.links.at[*index];
        add_body(self, link->a);
        add_body(self, link->b);
        add_edge(self, link->def.kind == ORR_ROPE ? ORR_NET_ROPE : ORR_NET_ROD, *index, link->a, link->b);
    }
}

/// Without its hinge, a pulley's wheel would seem to give way to the rope.
static void add_axle(builder *self, uint32_t slot) {
    orr_world *world = self->world;
    const orr_link *axle = NULL;
    FOR_LINKS_OF(link, slot) {
        const bool is_grounded = !orr_is_dynamic(world, link->a) || !orr_is_dynamic(world, link->b);
        if (link->def.kind == ORR_HINGE && is_grounded && (!axle || link < axle)) axle = link;
    }
    if (axle) add_edge(self, ORR_NET_AXLE, (uint32_t)(axle - world->state.links.at), axle->a, axle->b);
}

static void add_bearings(builder *self, uint32_t first) {
    const orr_world *world = self->world;
    uint32_t long_rows = 0;
    for (uint32_t i = first; i != ORR_NO_INDEX; i = self->nets->bearings.at[i].next) {
        const orr_contact *contact = &self->step->contacts.at[self->nets->bearings.at[i].contact];
        const uint32_t support = bears_on(world, self->known, contact->a, contact->b) ? contact->b : contact->a;
        const bool is_own = component_of(world, self->known, support) != ORR_NO_INDEX;
        const bool is_new = !is_member(self, support);
        if ((is_own || is_new) && long_rows++ >= LOADS_MAX) continue;
        add_body(self, support);
        if (is_new) add_axle(self, support);
        const orr_net_edge_kind kind =
            orr_is_circle_pair(self->step, contact->a, contact->b) ? ORR_NET_CIRCLES : ORR_NET_MANIFOLD;
        orr_net_edge *edge = add_edge(self, kind, contact->lane, contact->a, contact->b);
        edge->support = support;
        if (self->net.ring != ORR_NO_INDEX)
            edge->rolling_resistance =
                orr_mix_materials(world, contact->a, contact->b, contact->feature).rolling_resistance;
    }
}

static void add_ring(builder *self) {
    orr_area_constraint *ring = &self->link_cache->area_constraints.at[self->net.ring];
    ring->net = self->nets->nets.count;
    columns_of(self)[self->net.column_count++].first = 0;
    for (uint32_t i = ring->first; i < ring->first + ring->count; i++) {
        const uint32_t slot = self->link_cache->ring_bodies.at[i];
        self->nets->ring_columns.at[i] =
            orr_is_dynamic(self->world, slot) ? self->nets->bodies.at[self->known.body[slot] - 1].column : ORR_NO_INDEX;
    }
}

static void weigh(builder *self) {
    double lightest = (double)ORR_MASS_MAX;
    for (uint32_t i = 0; i < self->net.body_count; i++) {
        const uint32_t slot = self->nets->bodies.at[self->net.first_body + i].slot;
        self->net.mass += (double)self->world->derived.solver_mass[slot].mass;
        lightest = mind(lightest, (double)self->world->derived.solver_mass[slot].mass);
    }
    self->net.mass = mind(self->net.mass, SPREAD_MAX * lightest);
}

static bool add_net(orr_world *world, orr_step *step, orr_link_cache *link_cache, marks known,
                    const orr_rod_component *component) {
    orr_rod_nets *nets = &link_cache->nets;
    const uint32_t most_bodies = component->rod_count + 1 + LOADS_MAX;
    uint32_t most_edges = component->rod_count + LOADS_MAX;
    for (uint32_t i = component->first_bearing; i != ORR_NO_INDEX; i = nets->bearings.at[i].next) most_edges++;
    if (!(ORR_FITS_ANOTHER(step->memory, nets->nets) &&
          ORR_FITS_SO_FAR(step->memory, nets->bodies, nets->bodies.count + most_bodies) &&
          ORR_FITS_SO_FAR(step->memory, nets->edges, nets->edges.count + most_edges) &&
          ORR_FITS_SO_FAR(step->memory, nets->columns, nets->columns.count + 3 * most_bodies + 1)))
        return false;

    builder self = {world,
                    step,
                    link_cache,
                    nets,
                    known,
                    .net = {.first_body = nets->bodies.count,
                            .first_edge = nets->edges.count,
                            .first_column = nets->columns.count,
                            .ring = component->ring}};
    for (uint32_t i = component->first_chain; i != ORR_NO_INDEX; i = link_cache->rods.chains.at[i].next)
        add_chain(&self, &link_cache->rods.chains.at[i]);
    add_bearings(&self, component->first_bearing);
    if (component->ring != ORR_NO_INDEX) add_ring(&self);
    weigh(&self);

    uint64_t entries = 0;
    for (uint32_t i = 0; i < self.net.column_count; i++) {
        entries += i - columns_of(&self)[i].first + 1;
        columns_of(&self)[i].diagonal = (uint32_t)entries - 1;
    }
    if (!ORR_FITS_SO_FAR(step->memory, nets->numbers, entries + self.net.column_count)) return false;
    self.net.entry_count = (uint32_t)entries;
    nets->bodies.count += self.net.body_count;
    nets->edges.count += self.net.edge_count;
    nets->columns.count += self.net.column_count;
    nets->nets.at[nets->nets.count++] = self.net;
    return true;
}

/// A net is shared if its bodies are at more ends of contacts than its own contacts account for.
static void find_shared_nets(const orr_step *step, orr_rod_nets *nets, uint32_t *ends) {
    const orr_world *world = step->world;
    FOR_AWAKE(slot) ends[slot] = 0;
    for (const orr_contact *contact = step->contacts.at, *end = contact + step->contacts.count; contact < end;
         contact++) {
        if (orr_is_dynamic(world, contact->a)) ends[contact->a]++;
        if (orr_is_dynamic(world, contact->b)) ends[contact->b]++;
    }
    for (orr_rod_net *net = nets->nets.at; net < nets->nets.at + nets->nets.count; net++) {
        uint32_t others = 0;
        for (uint32_t i = 0; i < net->body_count; i++) others += ends[nets->bodies.at[net->first_body + i].slot];
        for (const orr_net_edge *edge = nets->edges.at + net->first_edge, *end = edge + net->edge_count; edge < end;
             edge++) {
            if (orr_is_bearing(edge)) others -= (edge->width[0] > 0) + (edge->width[1] > 0);
        }
        net->is_shared = others > 0;
    }
}

/// The direct solver would take a net's beads to be free, and undo what the net has found.
static void drop_contact_groups(orr_direct_solver *direct, marks known) {
    uint32_t kept = 0;
    for (const orr_contact_group *group = direct->groups.at, *end = group + direct->groups.count; group < end;
         group++) {
        bool has_bead = false;
        for (uint32_t i = group->first_body; i < group->first_body + group->body_count; i++)
            has_bead |= known.body[direct->bodies.at[i]] != 0 && known.component[direct->bodies.at[i]] != ORR_NO_INDEX;
        if (!has_bead) direct->groups.at[kept++] = *group;
    }
    direct->groups.count = kept;
}

/// Gives the rods and rings of the last attempt's nets back to their own solvers.
static void clear_nets(orr_link_cache *link_cache) {
    orr_rod_nets *nets = &link_cache->nets;
    orr_rods *rods = &link_cache->rods;
    nets->nets.count = nets->bearings.count = nets->bodies.count = nets->edges.count = nets->columns.count = 0;
    for (orr_chain_pack *pack = rods->chain_packs.at; pack < rods->chain_packs.at + rods->chain_packs.count; pack++)
        memset(pack->left_out, 0, sizeof pack->left_out);
    for (uint32_t i = 0; i < link_cache->area_constraints.count; i++)
        link_cache->area_constraints.at[i].net = ORR_NO_INDEX;
}

orr_pass_result orr_find_rod_nets(orr_world *world, orr_step *step, orr_link_cache *link_cache,
                                  orr_direct_solver *direct) {
    orr_rods *rods = &link_cache->rods;
    clear_nets(link_cache);
    bool any_slender = false;
    for (uint32_t i = 0; i < rods->components.count; i++) any_slender |= is_slender(&rods->components.at[i]);
    if (!any_slender || step->contacts.count + link_cache->area_constraints.count == 0) return ORR_PASS_OK;

    const marks known = {step->scratch->ints, step->scratch->longs};
    mark_components(step->world, rods, known);
    assign_rings(step->world, link_cache, known);
    if (!ORR_FITS(step->memory, link_cache->nets.ring_columns, link_cache->ring_bodies.count) ||
        !list_bearings(step, link_cache, known))
        return ORR_PASS_NEEDS_ROOM;
    for (uint32_t i = 0; i < rods->components.count; i++) {
        const orr_rod_component *component = &rods->components.at[i];
        if (component->first_bearing == ORR_NO_INDEX && component->ring == ORR_NO_INDEX) continue;
        if (!add_net(world, step, link_cache, known, component)) return ORR_PASS_NEEDS_ROOM;
    }
    if (link_cache->nets.nets.count == 0) return ORR_PASS_OK;
    drop_contact_groups(direct, known);
    find_shared_nets(step, &link_cache->nets, step->scratch->ints);
    return ORR_PASS_OK;
}
