// Checks the invariants that hold between public calls.
#include <string.h>

#include "broad_phase/broad_phase.h"
#include "joints/joints.h"
#include "step/validate.h"

#define EXPECT(condition, otherwise)                                                                                   \
    do {                                                                                                               \
        if (!(condition)) return otherwise;                                                                            \
    } while (0)

static const char *validate_memory(orr_world *world) {
    EXPECT(world->state.slot_count >= 1 && world->state.slot_count <= world->memory.slots,
           "the slots exceed their columns");
    FOR_ARRAY_ROWS(row) {
        const orr_array *array = orr_array_at(world, row);
        EXPECT(array->count <= array->capacity && array->peak <= array->capacity, "an array exceeds its capacity");
        EXPECT(array->wanted == 0 || world->memory.has_requests, "a request for capacity would be missed");
    }
    return NULL;
}

static const char *validate_body(const orr_world *world, uint32_t slot) {
    const orr_state *state = &world->state;
    const orr_body_props *props = &state->props[slot];
    const orr_motion *motion = &state->motion[slot];
    const bool dynamic = props->type == ORR_DYNAMIC;
    const bool stationary = vec_is_zero(motion->vel) && motion->spin == 0.0f;
    EXPECT(fabs(state->pos[slot].x) <= ORR_COORD_MAX && fabs(state->pos[slot].y) <= ORR_COORD_MAX,
           "a position is out of range");
    EXPECT(orr_vel_in_range(motion->vel) && fabsf(motion->spin) <= ORR_SPIN_MAX && isfinite(motion->angle),
           "a motion is out of range");
    EXPECT(props->type != ORR_STATIC || stationary, "a static body moves");
    EXPECT(!orr_is_asleep(world, slot) || (dynamic && stationary), "a sleeper moves, or is not dynamic");
    EXPECT(orr_is_dynamic(world, slot) == dynamic, "a body's flags are not those of its type");
    orr_body_def def = orr_def_from_props(*props);
    orr_read_geometry(state->geometry[slot], &def);
    EXPECT(orr_geometry_matches(state->geometry[slot], &def), "a body's geometry is not that of its shape");
    EXPECT(state->geometry[slot] == &orr_point_geometry || state->geometry[slot]->references > 0,
           "a body's geometry has no references");

    const orr_solver_mass *mass = &world->derived.solver_mass[slot];
    EXPECT(mass->inv_mass == (dynamic ? 1.0f / props->mass : 0.0f) &&
               mass->radius == (orr_needs_geometry(&def) ? 0.0f : props->radius),
           "a body's solver mass is out of date");
    const orr_character *character = orr_character_of(world, slot);
    EXPECT(!character || (character < state->characters.at + state->characters.count &&
                          character->id == state->id[slot] && dynamic && motion->spin == 0.0f),
           "a character is not listed, is not dynamic or turns");
    return NULL;
}

static const char *validate_bodies(orr_world *world) {
    const orr_state *state = &world->state;
    EXPECT(state->id[0] == 0 && (state->flags[0] & ORR_BODY_STATIC), "slot 0 is not the walls");
    orr_state_counts counts = {0};
    uint32_t characters = 0;
    for (uint32_t slot = 1; slot < state->slot_count; slot++) {
        EXPECT(state->id[slot] > state->id[slot - 1] && state->id[slot] <= state->progress.last_body,
               "body ids are out of order");
        EXPECT((world->derived.removed_bits[slot / 64] >> slot % 64 & 1) == orr_is_gone(world, slot),
               "the bits of removed slots are out of date");
        EXPECT(world->step->fast_index[slot] == 0, "a fast body has outlived its tick");
        if (orr_is_gone(world, slot)) continue;
        const char *problem = validate_body(world, slot);
        if (problem) return problem;
        counts.bodies++;
        characters += (state->flags[slot] & BODY_CHARACTER) != 0;
        counts.awake += orr_is_awake(world, slot);
        counts.asleep += orr_is_asleep(world, slot);
    }
    EXPECT(counts.bodies == state->counts.bodies && counts.awake == state->counts.awake &&
               counts.asleep == state->counts.asleep && characters == state->characters.count,
           "the bodies are miscounted");
    return NULL;
}

static bool is_body(const orr_world *world, uint32_t slot) {
    return slot < world->state.slot_count && !orr_is_gone(world, slot);
}

static const char *validate_islands(orr_world *world) {
    uint32_t *is_next = memset(world->scratch.ints, 0, world->state.slot_count * sizeof *is_next);
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        if (!orr_is_asleep(world, slot)) continue;
        const uint32_t next = world->state.sleep[slot].next;
        EXPECT(is_body(world, next) && orr_is_asleep(world, next) && is_next[next]++ == 0,
               "an island is not a circular list of sleepers");
    }
    return NULL;
}

static bool is_geared(const orr_world *world, orr_link_id id) {
    const orr_link *link = orr_find_link(world, id);
    return link && link->is_geared;
}

static const char *validate_links(orr_world *world) {
    const orr_state *state = &world->state;
    const orr_rods *rods = &world->link_cache->rods;
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->links.count; i++) {
        const orr_link *link = &state->links.at[i];
        EXPECT(link->id > (i > 0 ? link[-1].id : 0) && link->id <= state->progress.last_link,
               "link ids are out of order");
        if (link->gone) continue;
        count++;
        EXPECT(is_body(world, link->a) && is_body(world, link->b) && state->id[link->a] == link->def.a &&
                   state->id[link->b] == link->def.b,
               "a link has lost a body");
        EXPECT((state->flags[link->a] & BODY_LINKED) && (link->b == 0 || (state->flags[link->b] & BODY_LINKED)),
               "a linked body lacks BODY_LINKED");
        EXPECT(link->def.kind != ORR_GEAR || (is_geared(world, link->def.link_a) && is_geared(world, link->def.link_b)),
               "a gear has lost a link");
        const orr_link_cache *link_cache = world->link_cache;
        EXPECT(link->joint_place <= 8 * link_cache->joints.joints.count && (link->joint_place == 0 || link->place == 0),
               "a joint's lane does not exist");
        EXPECT(link->joint_place == 0 || world->awake_set.links_stale ||
                   orr_lanes_of(link_cache, link)->source[orr_lane_of(link)] == i,
               "a joint's lane is that of another");
        EXPECT(link->place / 8 < rods->rows.count || link->place == 0, "a rod's row does not exist");
        if (link->place == 0 || world->awake_set.links_stale) continue;
        const uint32_t far_end = orr_slot_in(rods->rows.at[link->place / 8].body[link->place % 8]);
        EXPECT(far_end == link->a || far_end == link->b, "a rod's row is that of another");
    }
    EXPECT(count == state->counts.links, "the links are miscounted");
    return NULL;
}

static const char *validate_grabs(orr_world *world) {
    const orr_state *state = &world->state;
    uint32_t count = 0;
    for (uint32_t i = 0; i < state->grabs.count; i++) {
        const orr_grab *grab = &state->grabs.at[i];
        EXPECT(grab->id > (i > 0 ? grab[-1].id : 0) && grab->id <= state->progress.last_grab,
               "grab ids are out of order");
        if (grab->gone) continue;
        count++;
        EXPECT(is_body(world, grab->slot) && state->id[grab->slot] == grab->def.body &&
                   orr_is_dynamic(world, grab->slot),
               "a grab has lost its body");
    }
    EXPECT(count == state->counts.grabs, "the grabs are miscounted");
    return NULL;
}

static const char *validate_attachments(orr_world *world) {
    const orr_attachments *lists = &world->attachments;
    EXPECT(lists->links <= world->state.links.count && lists->grabs <= world->state.grabs.count,
           "more is attached than exists");
    uint32_t link_ends = 0;
    uint32_t grabs = 0;
    for (uint32_t slot = 0; slot < world->state.slot_count; slot++) {
        for (uint32_t entry = lists->heads[slot].link, newer = lists->links + 1; entry != 0; link_ends++) {
            EXPECT(entry < newer, "a body's links are out of order");
            const orr_link *link = &world->state.links.at[entry - 1];
            EXPECT(link->a == slot || link->b == slot, "a body lists the link of another");
            newer = entry;
            entry = link->older[link->b == slot];
        }
        for (uint32_t entry = lists->heads[slot].grab, newer = lists->grabs + 1; entry != 0; grabs++) {
            EXPECT(entry < newer && world->state.grabs.at[entry - 1].slot == slot, "a body's list of grabs is wrong");
            newer = entry;
            entry = world->state.grabs.at[entry - 1].older;
        }
    }
    EXPECT(link_ends == 2 * lists->links && grabs == lists->grabs, "a link or a grab is in no list");
    return NULL;
}

static bool are_pairs_in_order(const orr_world *world, const orr_keys *pairs) {
    for (uint32_t i = 0; i < pairs->count; i++) {
        const uint64_t pair = pairs->at[i];
        if (maxu((uint32_t)(pair >> 32), (uint32_t)pair) >= world->state.slot_count) return false;
        if (i > 0 && pair <= pairs->at[i - 1]) return false;
    }
    return true;
}

static const char *validate_contacts(orr_world *world) {
    for (int sleeping = 0; sleeping < 2; sleeping++) {
        const orr_contacts *list = sleeping ? &world->state.sleeping_contacts : &world->state.contacts;
        for (uint32_t i = 0; i < list->count; i++) {
            const orr_contact *contact = &list->at[i];
            EXPECT(contact->a < contact->b && contact->b < world->state.slot_count, "a contact's slots are wrong");
            EXPECT(i == 0 || orr_contact_before(contact - 1, contact), "the contacts are out of order");
            EXPECT(orr_is_touching(contact) && contact->normal_impulse >= 0.0f && quad_is_finite(contact->impulses),
                   "a contact's impulses are out of range");
            const bool has_sleeper = orr_is_asleep(world, contact->a) || orr_is_asleep(world, contact->b);
            EXPECT(world->awake_set.stale || has_sleeper == sleeping, "a contact is in the wrong list");
        }
    }
    return NULL;
}

static const char *validate_overlaps(orr_world *world) {
    const orr_keys *overlaps = &world->state.overlaps;
    for (uint32_t i = 0; i < overlaps->count; i++) {
        const orr_overlap overlap = orr_overlap_of(overlaps->at[i]);
        EXPECT(maxu(overlap.sensor, overlap.body) < world->state.slot_count, "a sensor overlap's slots are wrong");
        EXPECT(i == 0 || overlaps->at[i - 1] < overlaps->at[i], "the sensor overlaps are out of order");
    }
    return NULL;
}

static const char *validate_bvh(orr_world *world) {
    const orr_bvh *bvh = &world->bvh;
    if (bvh->stale) return NULL;
    EXPECT(bvh->count == world->state.slot_count - 1, "the BVH does not hold every slot");
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        uint32_t index = bvh->place_of[slot];
        EXPECT(index < bvh->count && bvh->slot_at[index] == slot, "the BVH has lost a body");
        if (orr_is_gone(world, slot)) continue;
        const orr_aabb aabb = orr_bvh_aabb(bvh, slot);
        const orr_shape_proxy proxy = orr_proxy_of(world, slot);
        EXPECT(aabb_overlaps(aabb_inflated(aabb, ORR_DRIFT_MAX), orr_proxy_aabb(&proxy)),
               "a body is not where the BVH has it");
        for (uint32_t level = 1; level < bvh->levels; level++) {
            index /= 8;
            EXPECT(aabb_contains(orr_node_aabb(&bvh->nodes[bvh->level_start[level] + index / 8], index % 8), aabb),
                   "a node of the BVH does not hold its children");
        }
    }
    return NULL;
}

/// Consumes the next entry of an ordered list if it is `slot`. @return Whether that agrees with `belongs`.
static bool is_listed_if(bool belongs, uint32_t slot, const uint32_t *list, uint32_t count, uint32_t *next) {
    const bool listed = *next < count && list[*next] == slot;
    *next += listed;
    return listed == belongs;
}

static const char *validate_awake_set(orr_world *world) {
    const orr_awake_set *set = &world->awake_set;
    EXPECT(set->stale || !set->links_stale, "the link cache is stale, and would not be rebuilt");
    if (set->stale) return NULL;
    uint32_t awake = 0;
    uint32_t attractors = 0;
    uint32_t sensors = 0;
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        const uint32_t flags = world->state.flags[slot];
        EXPECT(is_listed_if(orr_is_awake(world, slot), slot, set->slots, set->count, &awake),
               "the awake set is out of date");
        EXPECT(is_listed_if(flags & BODY_ATTRACTS, slot, set->attractors.at, set->attractors.count, &attractors) &&
                   is_listed_if(flags & BODY_HAS_SENSOR, slot, set->sensors.at, set->sensors.count, &sensors),
               "the attractors or the sensors are out of date");
    }
    EXPECT(awake == set->count && attractors == set->attractors.count && sensors == set->sensors.count,
           "the awake set lists too much");
    EXPECT(world->pair_cache->stale || are_pairs_in_order(world, &world->pair_cache->pairs),
           "the cached pairs are out of order");
    return NULL;
}

const char *orr_validate_world(orr_world *world) {
    // Each of these may rely on those before it.
    static const char *(*const checks[])(orr_world *) = {
        validate_memory,      validate_bodies,   validate_islands,  validate_links, validate_grabs,
        validate_attachments, validate_contacts, validate_overlaps, validate_bvh,   validate_awake_set};
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        const char *problem = checks[i](world);
        if (problem) return problem;
    }
    return NULL;
}
