// Chooses the groups that the direct solver is to take, and lays out their matrices.
#include <string.h>

#include "core/sort.h"
#include "narrow_phase/narrow_phase.h"
#include "solver/direct_solver.h"
#include "solver/solver.h"

enum { WIDTH_MAX = 6 }; ///< The most bodies that a row of the matrix may span, on average.

#define HEAVY_RATIO 8.0f    ///< Iteration is too slow between masses that differ by this ratio.
#define LANDING_SPEED 0.05f ///< m/s.
#define BUCKLING_SHARE 0.1f ///< A stack is slender if it bears this share of the load that would buckle soft contacts.

/// The contacts of one group, as the low halves of keys.
typedef struct candidate {
    const uint64_t *keys;
    uint32_t count;
    uint32_t body_count;
    uint32_t bodies[ORR_GROUP_BODIES_MAX];
    float mass;
    orr_aabb aabb; ///< It holds the bodies' centres, relative to that of the first.
} candidate;

static orr_vec2 offset_in(const orr_world *world, const candidate *group, uint32_t slot) {
    return vec_of(pos_sub(orr_centre_of(world, slot), orr_centre_of(world, group->bodies[0])));
}

/// Lists a group's bodies. Each gets its index, plus one, in `index_of`, which must be 0 before.
static void list_bodies(const orr_step *step, candidate *group, uint64_t *index_of) {
    const orr_world *world = step->world;
    group->body_count = 0;
    group->mass = 0.0f;
    group->aabb = (orr_aabb){0};
    for (uint32_t end = 0; end < 2 * group->count; end++) {
        const orr_contact *contact = &step->contacts.at[(uint32_t)group->keys[end / 2]];
        const uint32_t slot = end % 2 ? contact->b : contact->a;
        if (!orr_is_dynamic(world, slot) || index_of[slot] != 0) continue;
        group->bodies[group->body_count] = slot;
        index_of[slot] = ++group->body_count;
        group->mass += world->derived.solver_mass[slot].mass;
        const orr_vec2 offset = offset_in(world, group, slot);
        group->aabb = aabb_union(group->aabb, (orr_aabb){offset.x, offset.y, -offset.x, -offset.y});
    }
}

static bool is_landing(const orr_step *step, const orr_piece_pair *pair) {
    const orr_velocity *a = &step->velocity[pair->a];
    const orr_velocity *b = &step->velocity[pair->b];
    const float approach = vec_dot(vec_sub(a->vel, b->vel), pair->normal) + a->spin * pair->lever_a -
                           b->spin * pair->lever_b + pair->half_width * fabsf(a->spin - b->spin);
    return approach > LANDING_SPEED && pair->clearance < 2.0f * approach * step->dt;
}

/// A corner is borne by as many contacts as there are pieces that share it, and soft contacts would add up.
static bool is_tumbling(const orr_step *step, const orr_piece_pair *pair) {
    const orr_extent *extent = step->world->derived.extent;
    const float spin = fabsf(step->velocity[pair->a].spin - step->velocity[pair->b].spin);
    return pair->kind == ORR_SHAPE_SHAPE &&
           spin * maxf(extent[pair->a].turning_radius, extent[pair->b].turning_radius) > LANDING_SPEED;
}

/// A column of cubes of side s on contacts that ring at omega has a bending stiffness of m s^3 omega^2 / 12, and
/// buckles under 2.5 times that over the square of its height.
static bool is_slender(const orr_step *step, const candidate *group) {
    const orr_world *world = step->world;
    const orr_vec2 accel = world->derived.acceleration[group->bodies[0]].accel;
    const float weight_by_height =
        -(group->aabb[0] + group->aabb[2]) * fabsf(accel.x) - (group->aabb[1] + group->aabb[3]) * fabsf(accel.y);
    const orr_softness *soft = &step->solver.shape_softness;
    const float omega_squared = soft->bias_rate * soft->mass_scale / (soft->impulse_scale * step->solver.h);
    float weakest = INFINITY;
    for (uint32_t i = 0; i < group->body_count; i++) {
        const float side = 2.0f * orr_inner_radius(world, group->bodies[i]);
        weakest = minf(weakest, world->derived.solver_mass[group->bodies[i]].mass * side * side * side);
    }
    return group->mass * weight_by_height * weight_by_height >
           BUCKLING_SHARE * 0.2f * weakest * omega_squared * vec_length(accel);
}

/// A circle that touches only what is not dynamic is left to iteration, as it is in a world that has no other shapes.
static bool has_manifold(const orr_step *step, const candidate *group) {
    for (uint32_t i = 0; i < group->count; i++) {
        if (orr_piece_pair_of(step, (uint32_t)group->keys[i])->kind == ORR_SHAPE_SHAPE) return true;
    }
    return false;
}

static bool needs_direct_solver(const orr_step *step, const candidate *group) {
    bool grounded = false;
    bool moves = false;
    const float fall = vec_length(step->world->derived.acceleration[group->bodies[0]].accel) * step->solver.h;
    const float resting = group->mass * (2.0f * fall + LANDING_SPEED);
    for (uint32_t i = 0; i < group->count; i++) {
        const orr_piece_pair *pair = orr_piece_pair_of(step, (uint32_t)group->keys[i]);
        const float a = step->world->derived.solver_mass[pair->a].inv_mass;
        const float b = step->world->derived.solver_mass[pair->b].inv_mass;
        if (minf(a, b) > 0.0f && maxf(a, b) >= HEAVY_RATIO * minf(a, b)) return true;
        grounded |= minf(a, b) == 0.0f;
        // The impulse of a landing that ended the last tick warm starts this one, and must be taken back exactly.
        const bool has_landed = step->contacts.at[(uint32_t)group->keys[i]].normal_impulse > resting;
        moves |= has_landed || is_landing(step, pair) || is_tumbling(step, pair);
    }
    if (moves && group->body_count <= ORR_FEW_BODIES) return true;
    return grounded && is_slender(step, group);
}

/// Orders the bodies along the group's longer side, which keeps the skyline narrow.
static void order_bodies(const orr_world *world, candidate *group, uint64_t *index_of) {
    const int axis = group->aabb[1] + group->aabb[3] < group->aabb[0] + group->aabb[2];
    uint64_t keys[2 * ORR_GROUP_BODIES_MAX];
    for (uint32_t i = 0; i < group->body_count; i++) {
        const orr_vec2 offset = offset_in(world, group, group->bodies[i]);
        const float place = fabsf((axis ? offset.y : offset.x) - group->aabb[axis]);
        uint32_t bits; // The bits of positive floats are in the order of the floats.
        memcpy(&bits, &place, sizeof bits);
        keys[i] = orr_pair_key(bits, group->bodies[i]);
    }
    orr_sort(keys, keys + group->body_count, group->body_count, 32, 64);
    for (uint32_t i = 0; i < group->body_count; i++) index_of[group->bodies[i] = (uint32_t)keys[i]] = i + 1;
}

static orr_direct_contact direct_contact_of(const orr_step *step, uint32_t index, const uint64_t *index_of) {
    const orr_contact *contact = &step->contacts.at[index];
    orr_direct_contact made = {.lane = contact->lane,
                               .is_manifold = orr_piece_pair_of(step, index)->kind == ORR_SHAPE_SHAPE,
                               .slot = {contact->a, contact->b}};
    for (int side = 0; side < 2; side++)
        made.body[side] =
            orr_is_dynamic(step->world, made.slot[side]) ? (uint8_t)(index_of[made.slot[side]] - 1) : ORR_NOT_DYNAMIC;
    return made;
}

/// Lists a group for the direct solver, unless its skyline is too wide. @return False if there is no capacity.
static bool add_group(orr_step *step, orr_direct_solver *direct, const candidate *group, const uint64_t *index_of) {
    orr_contact_group added = {direct->bodies.count, group->body_count,     direct->contacts.count,
                               group->count,         direct->entries.count, .stiffness = 1e3 * (double)group->mass};
    if (!(ORR_FITS_ANOTHER(step->memory, direct->groups) &&
          ORR_FITS_SO_FAR(step->memory, direct->bodies, added.first_body + added.body_count) &&
          ORR_FITS_SO_FAR(step->memory, direct->rows, 3 * (added.first_body + added.body_count)) &&
          ORR_FITS_SO_FAR(step->memory, direct->contacts, added.first_contact + added.contact_count)))
        return false;
    uint32_t first[ORR_GROUP_BODIES_MAX];
    for (uint32_t i = 0; i < group->body_count; i++) first[i] = i;
    for (uint32_t i = 0; i < group->count; i++) {
        const orr_direct_contact *contact = &direct->contacts.at[added.first_contact + i];
        direct->contacts.at[added.first_contact + i] = direct_contact_of(step, (uint32_t)group->keys[i], index_of);
        const uint32_t later = maxu(contact->body[0], contact->body[1]);
        if (later != ORR_NOT_DYNAMIC) first[later] = minu(first[later], minu(contact->body[0], contact->body[1]));
    }
    for (uint32_t row = 0; row < 3 * group->body_count; row++) {
        added.entry_count += row - 3 * first[row / 3] + 1;
        direct->rows.at[3 * added.first_body + row] = (orr_skyline_row){3 * first[row / 3], added.entry_count - 1};
    }
    if (added.entry_count > 9 * WIDTH_MAX * group->body_count) return true;
    if (!ORR_FITS_SO_FAR(step->memory, direct->entries, (uint64_t)added.first_entry + added.entry_count)) return false;
    memcpy(direct->bodies.at + added.first_body, group->bodies, group->body_count * sizeof *group->bodies);
    direct->bodies.count += added.body_count;
    direct->contacts.count += added.contact_count;
    direct->entries.count += added.entry_count;
    direct->groups.at[direct->groups.count++] = added;
    return true;
}

/// Lists in the scratch keys the contacts of the small groups, in order of root. @return False if there is no capacity.
static bool list_contacts(orr_step *step, const orr_constraint_graph *graph, const uint32_t *root, uint32_t *count) {
    const uint32_t *flags = step->world->state.flags;
    orr_keys *keys = &step->scratch->keys;
    uint32_t found = 0;
    for (const uint32_t *index = graph->unpartitioned.at, *end = index + graph->unpartitioned.count; index < end;
         index++) {
        const orr_contact *contact = &step->contacts.at[*index];
        const uint32_t group = root[flags[contact->b] & BODY_NON_DYNAMIC ? contact->a : contact->b];
        if (group == 0 || !((flags[contact->a] | flags[contact->b]) & (BODY_NON_DYNAMIC | BODY_NON_CIRCULAR))) continue;
        if (found++ < keys->capacity) keys->at[found - 1] = orr_pair_key(group, *index);
    }
    if (!ORR_FITS_SO_FAR(step->memory, *keys, 2 * (uint64_t)found)) return false;
    orr_sort(keys->at, keys->at + found, found, 32, 32 + bits_for(step->world->state.slot_count));
    *count = found;
    return true;
}

orr_pass_result orr_choose_direct_groups(orr_step *step, const orr_constraint_graph *graph, orr_direct_solver *direct) {
    const orr_world *world = step->world;
    direct->groups.count = direct->bodies.count = direct->contacts.count = direct->entries.count = 0;
    if (!step->has_small_groups || graph->manifold_packs.count == 0) return ORR_PASS_OK;
    uint32_t count;
    if (!list_contacts(step, graph, step->group, &count)) return ORR_PASS_NEEDS_ROOM;

    uint64_t *index_of = step->scratch->longs;
    if (count > 0) FOR_AWAKE(slot) index_of[slot] = 0;
    const uint64_t *keys = step->scratch->keys.at;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && keys[end] >> 32 == keys[first] >> 32) end++;
        if (end - first > ORR_GROUP_CONTACTS_MAX) continue;
        candidate group;
        group.keys = keys + first;
        group.count = end - first;
        list_bodies(step, &group, index_of);
        if (group.body_count == 0 || !has_manifold(step, &group) || !needs_direct_solver(step, &group)) continue;
        order_bodies(world, &group, index_of);
        if (!add_group(step, direct, &group, index_of)) return ORR_PASS_NEEDS_ROOM;
    }
    return ORR_PASS_OK;
}
