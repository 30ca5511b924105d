/// The narrow phase turns the broad phase's pairs into contacts. Contacts are speculative: a pair gets one if it may
/// touch in this tick.
#ifndef ORRERY_NARROW_PHASE_NARROW_PHASE_H
#define ORRERY_NARROW_PHASE_NARROW_PHASE_H

#include "broad_phase/broad_phase.h"
#include "core/sort.h"
#include "narrow_phase/circle_pair.h"

/// Lists the step's contacts: those with the walls, then those of the cached pairs, in order.
/// @return ORR_PASS_HIT_SLEEPER, with the whole list made, if a contact has a sleeping body.
orr_pass_result orr_collide_pairs(orr_step *step, orr_pair_cache *pair_cache);

enum {
    ORR_FEW_BODIES = 8,         ///< A group of more is a crowd.
    ORR_GROUP_BODIES_MAX = 128, ///< A group of more is never small.
};

/// Clears what the last tick has left in the step's `crowded`.
void orr_clear_crowds(orr_step *step);

/// Fills in the step's `group` and `crowded`, and makes the contacts between the circles of a crowd shape-shape.
orr_pass_result orr_find_groups(orr_step *step);

/// Returns the overlap past which two shapes are tangled. No impact would help them, and the solver parts them.
static inline float orr_tangled_depth(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_extent *extent = world->derived.extent;
    return (maxf(extent[a].size, extent[b].size) < ORR_NEVER ? 1.25f : 1.0f) * minf(extent[a].size, extent[b].size);
}

/// Returns whether a and b, with a < b, were tangled as a whole when the tick began. See tangles.c.
static inline bool orr_are_tangled(const orr_step *step, uint32_t a, uint32_t b) {
    const orr_keys *listed = &step->tangled_pairs;
    if (listed->count == 0) return false;
    const uint32_t index = orr_search_ids(listed->at, sizeof *listed->at, listed->count, orr_pair_key(a, b));
    return index < listed->count && listed->at[index] == orr_pair_key(a, b);
}

// ---- The contact cap

/// The most dynamic bodies, of its own size or larger, that one body keeps contacts with.
enum { ORR_CONTACT_CAP = 12 };

/// Clears BODY_CAPPED and the count of skipped contacts, which the last tick may have left.
void orr_reset_contact_cap(orr_world *world);

/// Returns whether some body has more contacts than it may keep. The contacts must have been coloured.
bool orr_exceeds_contact_cap(orr_step *step, uint32_t colours_in_use);

/// Replaces the cached pairs, for this tick only, with the deepest pairs of each body. Sets BODY_CAPPED.
orr_pass_result orr_cap_contacts(orr_world *world, orr_step *step, orr_pair_cache *pair_cache);

/// Returns how far the core circles of two dynamic bodies overlap, as a fraction of the smaller radius.
static inline float orr_core_overlap(const orr_world *world, uint32_t a, uint32_t b) {
    const orr_shape_proxy one = orr_proxy_of(world, a);
    const orr_shape_proxy other = orr_proxy_of(world, b);
    const orr_pos apart = pos_sub(orr_to_world(&one, one.geometry->mass_data->core),
                                  orr_to_world(&other, other.geometry->mass_data->core));
    const float radius_a = orr_inner_radius(world, a);
    const float radius_b = orr_inner_radius(world, b);
    return (radius_a + radius_b - (float)pos_length(apart)) / minf(radius_a, radius_b);
}

// ---- Filters and materials

/// Returns whether two bodies collide, by their types, masks and links.
bool orr_should_collide(const orr_world *world, uint32_t a, uint32_t b);

/// Returns whether two shapes collide, given that their bodies do.
static inline bool orr_shapes_collide(const orr_world *world, uint32_t a, uint32_t shape_a, uint32_t b,
                                      uint32_t shape_b) {
    if (!((world->state.flags[a] | world->state.flags[b]) & BODY_OWN_FILTERS)) return true;
    const orr_filter one = orr_filter_of(world, a, shape_a);
    const orr_filter other = orr_filter_of(world, b, shape_b);
    return !one.sensor && !other.sensor && orr_filters_match(one, other);
}

/// Returns the material of a contact. Its `speed` is the slip that conveyors add.
orr_material orr_mix_materials(const orr_world *world, uint32_t a, uint32_t b, uint32_t feature);

// ---- Where contacts are

/// A point, or a flat stretch along the tangent.
typedef struct orr_contact_site {
    orr_vec2 normal; ///< It points from a to b.
    orr_pos middle;
    float half_width;
} orr_contact_site;

/// Measures a contact where its bodies are at the end of `step`, or between ticks if that is NULL. The BVH must not be
/// stale. @return False if an edit has taken one of its pieces away.
bool orr_measure_contact(const orr_world *world, const orr_step *step, const orr_contact *contact,
                         orr_contact_site *site);

#endif
