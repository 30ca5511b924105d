// The shape-shape pairs that get more than a manifold for the whole tick. Outside a crowd, and wherever bounces are
// lively, a pair is exact: its manifold is measured again as its bodies turn, and its impacts are left to CCD. In a
// crowd each impact would set off many more, and the solver does better.
#define ORR_WIDE_SCALAR
#include "kernel/contact_rules.h"
#include "narrow_phase/collide.h"
#include "narrow_phase/narrow_phase.h"
#include "solver/solver.h"

#define TURN_MAX 0.01f ///< rad. A manifold is measured again once a body has turned this far in the tick.

/// What does not fit is counted too, so that the tick is run again once, and not each time that a list doubles.
static void list(orr_indices *indices, uint32_t index) {
    if (indices->count++ < indices->capacity) indices->at[indices->count - 1] = index;
}

static void list_exact_contact(orr_step *step, orr_constraint_graph *graph, uint32_t index, uint32_t *contact) {
    const orr_piece_pair *pair = &step->piece_pairs.at[index];
    const orr_contact wanted = {.pair = pair->pair, pair->feature};
    const orr_contacts later = {.at = step->contacts.at + *contact, .count = step->contacts.count - *contact};
    const orr_contact *found = orr_contact_before(later.at, &wanted) ? orr_search_contacts(&later, &wanted) : later.at;
    *contact = (uint32_t)(found - step->contacts.at) + 1;
    if (graph->exact_contacts.count++ >= graph->exact_contacts.capacity) return;
    orr_manifold_pack *pack = orr_manifold_pack_of(step, found);
    const uint32_t lane = found->lane % 8;
    graph->exact_contacts.at[graph->exact_contacts.count - 1] =
        (orr_exact_contact){found->lane,
                            index,
                            step->solver.bouncing ? pack->restitution[lane] : 0.0f,
                            {pair->separation[0], pair->separation[1]}};
    pack->restitution[lane] = 0.0f;
}

orr_pass_result orr_list_exact_pairs(orr_step *step, orr_constraint_graph *graph) {
    const orr_world *world = step->world;
    graph->supported_pairs.count = graph->exact_pairs.count = graph->exact_contacts.count = 0;
    if (!(step->paired_flags & BODY_NON_CIRCULAR)) return ORR_PASS_OK;
    for (uint32_t index = 0, contact = 0; index < step->ordered_pairs; index++) {
        const orr_piece_pair *pair = &step->piece_pairs.at[index];
        const uint32_t either = world->state.flags[pair->a] | world->state.flags[pair->b];
        const bool in_crowd = orr_in_crowd(step, pair->a, pair->b);
        if ((in_crowd && !(either & (BODY_NON_DYNAMIC | BODY_LIVELY))) || pair->kind != ORR_SHAPE_SHAPE) continue;
        if (either & BODY_NON_DYNAMIC) list(&graph->supported_pairs, index);
        if (in_crowd &&
            (!orr_may_be_lively(step, pair->a, pair->b) ||
             orr_mix_materials(world, pair->a, pair->b, pair->feature).restitution < ORR_LIVELY_RESTITUTION))
            continue;
        list(&graph->exact_pairs, index);
        if (orr_is_contact(pair)) list_exact_contact(step, graph, index, &contact);
    }
    (void)ORR_FITS_SO_FAR(step->memory, graph->supported_pairs, graph->supported_pairs.count);
    (void)ORR_FITS_SO_FAR(step->memory, graph->exact_pairs, graph->exact_pairs.count);
    (void)ORR_FITS_SO_FAR(step->memory, graph->exact_contacts, graph->exact_contacts.count);
    if (!step->memory->has_requests) return ORR_PASS_OK;
    graph->supported_pairs.count = graph->exact_pairs.count = graph->exact_contacts.count = 0;
    return ORR_PASS_NEEDS_ROOM;
}

/// A lane of a manifold pack, with its bodies.
typedef struct lane_view {
    orr_manifold_pack *pack;
    uint32_t lane, a, b;
} lane_view;

#define AT(field) view.pack->field[view.lane]

static wide_ends parting_of(lane_view view, orr_vec2 linear, float angular_a, float angular_b) {
    return (wide_ends){linear.x * AT(normal_x) + linear.y * AT(normal_y) +
                           (angular_b * AT(lever_b) - angular_a * AT(lever_a)),
                       AT(half_width) * (angular_b - angular_a)};
}

/// Returns how far the ends have parted since the tick began, which the kernel adds to their base separations.
static wide_ends parted(const orr_step *step, lane_view view) {
    return parting_of(view, vec_sub(step->delta[view.b].delta_pos, step->delta[view.a].delta_pos),
                      step->velocity[view.a].delta_angle, step->velocity[view.b].delta_angle);
}

static bool has_turned(const orr_step *step, uint32_t slot) {
    return fabsf(step->velocity[slot].delta_angle) > TURN_MAX &&
           step->world->derived.extent[slot].turning_radius > 0.0f;
}

/// A body that slides off the piece that bears it keeps the whole of that contact, since the next piece may have none
/// yet.
static void measure_again(const orr_step *step, lane_view view, orr_exact_contact *contact) {
    orr_piece_pair pair = step->piece_pairs.at[contact->piece_pair];
    orr_collide_pieces(step, &pair, step->solver.h, NULL);
    if (pair.separation[0] >= ORR_IDLE_SEPARATION) {
        if (AT(normal_impulse) == 0.0f) contact->base_separation[0] = contact->base_separation[1] = ORR_IDLE_SEPARATION;
        return;
    }
    const bool has_only_slid = !has_turned(step, view.a) && !has_turned(step, view.b) &&
                               pair.normal.x == AT(normal_x) && pair.normal.y == AT(normal_y);
    if (has_only_slid && AT(normal_impulse) > 0.0f) return;
    AT(normal_x) = pair.normal.x;
    AT(normal_y) = pair.normal.y;
    AT(lever_a) = pair.lever_a;
    AT(lever_b) = pair.lever_b;
    AT(arm_a) = pair.arm_a;
    AT(arm_b) = pair.arm_b;
    AT(half_width) = pair.half_width;
    AT(lean) = settled_lean(AT(lean), AT(normal_impulse), pair.separation[0], pair.separation[1]);
    const wide_ends since = parted(step, view);
    contact->base_separation[0] = pair.separation[0] - (since.sum + since.lean);
    contact->base_separation[1] = pair.separation[1] - (since.sum - since.lean);
}

/// One end of a manifold as the substep begins.
typedef struct end_view {
    float separation, approach;
} end_view;

static void look_at_ends(const orr_step *step, lane_view view, const orr_exact_contact *contact, end_view *ends) {
    const orr_velocity *a = &step->velocity[view.a];
    const orr_velocity *b = &step->velocity[view.b];
    const wide_ends speed = parting_of(view, vec_sub(b->vel, a->vel), a->spin, b->spin);
    const wide_ends since = parted(step, view);
    ends[0] = (end_view){contact->base_separation[0] + (since.sum + since.lean), -(speed.sum + speed.lean)};
    ends[1] = (end_view){contact->base_separation[1] + (since.sum - since.lean), -(speed.sum - speed.lean)};
}

static float firm_speed_of(const orr_step *step, lane_view view) {
    return orr_in_crowd(step, view.a, view.b) ? ORR_NEVER : 1.25f * ORR_FIRM_MOVE * step->solver.inv_h;
}

/// An end that is in overlap bounces only if it comes in faster than the solver would push it out.
static float bounce_speed_at(const orr_step *step, const orr_exact_contact *contact, end_view end) {
    return maxf(bounce_speed_of(contact->restitution, step->solver.bounce_threshold),
                -end.separation * step->solver.shape_softness.bias_rate);
}

/// An end that comes in firmly is an impact if it is apart or has only just arrived, and so is one that bounces. `load`
/// is that of the two bodies on each other.
static bool foresees_impact(const orr_step *step, lane_view view, const orr_exact_contact *contact, float load) {
    const float firm_speed = firm_speed_of(step, view);
    const bool arrives = load == 0.0f && step->fast_index[view.a] == 0 && step->fast_index[view.b] == 0;
    end_view ends[2];
    look_at_ends(step, view, contact, ends);
    for (int i = 0; i < 2; i++) {
        if (!may_close(ends[i].separation, ends[i].approach, step->solver.h)) continue;
        const float shift = i == 0 ? AT(half_width) : -AT(half_width);
        const float lever_a = AT(lever_a) + shift;
        const float lever_b = AT(lever_b) + shift;
        const float mass = 1.0f / (AT(inv_mass_a) + AT(inv_mass_b) + AT(inv_inertia_a) * lever_a * lever_a +
                                   AT(inv_inertia_b) * lever_b * lever_b);
        const float threshold = minf(bounce_speed_at(step, contact, ends[i]),
                                     arrives || ends[i].separation > ORR_TOUCHING ? firm_speed : ORR_NEVER);
        if (bounces(ends[i].approach, threshold, mass, load)) return true;
    }
    return false;
}

/// Puts every end out of the solver's reach, but for one that the body pivots on.
static void leave_to_ccd(const orr_step *step, lane_view view, const orr_exact_contact *contact) {
    end_view ends[2];
    look_at_ends(step, view, contact, ends);
    bool kept[2];
    for (int i = 0; i < 2; i++)
        kept[i] = ends[i].separation <= ORR_TOUCHING &&
                  ends[i].approach <= minf(bounce_speed_at(step, contact, ends[i]), firm_speed_of(step, view));
    if (!kept[0] && !kept[1]) {
        AT(base_separation[0]) = AT(base_separation[1]) = ORR_IDLE_SEPARATION;
        AT(normal_impulse) = AT(lean) = AT(tangent_impulse) = AT(rolling_impulse) = 0.0f;
    } else if (kept[0] != kept[1]) {
        // The two ends are solved as a sum and a difference, so ORR_IDLE_SEPARATION at one would drown the other.
        const int left = kept[0];
        AT(base_separation[left]) += ORR_SPECULATIVE_MARGIN + 4.0f * fabsf(ends[left].approach) * step->solver.h;
        AT(lean) = kept[0] ? AT(normal_impulse) : -AT(normal_impulse);
    }
}

/// The solver bounces the pairs whose impacts it takes.
static void leave_to_solver(lane_view view, const orr_exact_contact *contact) {
    AT(restitution) = contact->restitution;
}

static lane_view view_of(const orr_step *step, const orr_exact_contact *contact) {
    lane_view view = {&step->solver.manifold_packs[contact->lane / 8], contact->lane % 8, 0, 0};
    view.a = orr_slot_in(AT(a));
    view.b = orr_slot_in(AT(b));
    return view;
}

/// Measures a contact again if it may be stale. @return Its load.
static float refresh(const orr_step *step, orr_exact_contact *contact) {
    const lane_view view = view_of(step, contact);
    const bool began_idle = step->piece_pairs.at[contact->piece_pair].separation[0] == ORR_IDLE_SEPARATION;
    const bool is_stale = (began_idle && step->substep > 0) || step->fast_index[view.a] != 0 ||
                          step->fast_index[view.b] != 0 || has_turned(step, view.a) || has_turned(step, view.b);
    if (is_stale && !orr_in_crowd(step, view.a, view.b)) measure_again(step, view, contact);
    for (int end = 0; end < 2; end++) AT(base_separation[end]) = contact->base_separation[end];
    return AT(normal_impulse);
}

// The contacts of two bodies are left to CCD together, so that it does not matter how the bodies are cut into pieces.
void orr_update_exact_contacts(orr_step *step, orr_constraint_graph *graph) {
    const orr_piece_pair *pairs = step->piece_pairs.at;
    orr_exact_contact *contacts = graph->exact_contacts.at;
    const uint32_t count = graph->exact_contacts.count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const uint64_t bodies = pairs[contacts[first].piece_pair].pair;
        float load = 0.0f;
        while (end < count && pairs[contacts[end].piece_pair].pair == bodies) load += refresh(step, &contacts[end++]);
        if (orr_solver_takes_impacts(step, (uint32_t)(bodies >> 32), (uint32_t)bodies)) {
            for (uint32_t i = first; i < end; i++) leave_to_solver(view_of(step, &contacts[i]), &contacts[i]);
            continue;
        }
        bool has_impact = false;
        for (uint32_t i = first; i < end && !has_impact; i++)
            has_impact = foresees_impact(step, view_of(step, &contacts[i]), &contacts[i], load);
        for (uint32_t i = first; i < end && has_impact; i++)
            leave_to_ccd(step, view_of(step, &contacts[i]), &contacts[i]);
    }
}
