// Collide and separate events. They are about pairs of bodies, however many points a pair touches at.
#include "events/events.h"
#include "geometry/walls.h"
#include "narrow_phase/circle_pair.h"

/// A place in each of three lists that are in the same order.
typedef struct cursors {
    uint32_t before, after, hit;
} cursors;

static uint64_t key_at(const orr_contacts *contacts, uint32_t index) {
    return index < contacts->count ? contacts->at[index].pair : UINT64_MAX;
}

static uint64_t hit_key_at(const orr_ccd *ccd, uint32_t index) {
    if (index == ccd->hits.count) return UINT64_MAX;
    return orr_pair_key(orr_hit_in_order(ccd, index)->a, orr_hit_in_order(ccd, index)->b);
}

/// Describes a new contact that the soft solver handled. Its speed is that at the start of the tick, plus what falling
/// across the gap would add.
static orr_toi_hit describe_contact(const orr_step *step, const orr_constraint_graph *graph,
                                    const orr_contact *contact) {
    const orr_world *world = step->world;
    const orr_pack *pack = orr_pack_of(step, contact);
    const orr_pack_constants *constants = orr_constants_of(step, contact);
    const uint32_t lane = contact->lane % 8;
    const uint32_t a = contact->a;
    const uint32_t b = contact->b;
    const orr_vec2 normal = {pack->normal_x[lane], pack->normal_y[lane]};
    const orr_circle_pair pair = orr_make_circle_pair(world, a, b);
    const orr_vec2 side = vec_perp(normal);
    const bool has_levers = contact->lane / 8 >= graph->circle_packs;
    const orr_arms arms = {
        vec_sub(vec_scale(normal, constants->arm_a[lane]), vec_scale(side, has_levers ? pack->lever_a[lane] : 0.0f)),
        vec_sub(vec_scale(normal, -constants->arm_b[lane]), vec_scale(side, has_levers ? pack->lever_b[lane] : 0.0f))};
    const orr_pos point = pos_add(orr_centre_at(step, pair.circle, 0.0f), pos_of(pair.circle == a ? arms.a : arms.b));

    const orr_vec2 spin_vel = vec_perp(
        vec_sub(vec_scale(arms.b, world->state.motion[b].spin), vec_scale(arms.a, world->state.motion[a].spin)));
    const float approach = maxf(
        -vec_dot(vec_add(vec_sub(world->state.motion[b].vel, world->state.motion[a].vel), spin_vel), normal), 0.0f);
    const float gain =
        -vec_dot(vec_sub(world->derived.acceleration[b].accel, world->derived.acceleration[a].accel), normal);
    const float closed = -vec_dot(vec_sub(step->delta[b].delta_pos, step->delta[a].delta_pos), normal);
    const float speed = sqrtf(maxf(approach * approach + 2.0f * gain * maxf(closed, 0.0f), 0.0f));
    const float impulse = pack->total_normal_impulse[lane] > 0.0f
                              ? maxf(pack->total_normal_impulse[lane], speed * constants->normal_mass[lane])
                              : 0.0f;
    return (orr_toi_hit){a, b, contact->feature, false, point, normal, speed, impulse, false};
}

static bool emit_contact_event(orr_step *step, orr_events *events, orr_event_kind kind, uint64_t key,
                               const orr_toi_hit *hit) {
    const uint32_t a = (uint32_t)(key >> 32);
    const uint32_t b = (uint32_t)key;
    orr_event event = {
        .kind = kind, .a = step->world->state.id[a == 0 ? b : a], .b = a == 0 ? 0 : step->world->state.id[b]};
    if (hit) {
        event.point = hit->point;
        event.normal = vec_add(vec_scale(hit->normal, a == 0 ? -1.0f : 1.0f), (orr_vec2){0});
        event.speed = minf(hit->speed, ORR_LINK_FORCE_MAX);
        event.impulse = minf(hit->impulse, ORR_LINK_FORCE_MAX);
    }
    return orr_append_event(events, step->memory, event);
}

/// The walls are one body, but a circle that rolls along one wall and hits another has a new collision to report.
static uint32_t feature_bit(uint64_t key, uint32_t feature) {
    return key >> 32 == 0 ? 1u << feature % ORR_WALL_COUNT : 1;
}

static bool report_pair(orr_step *step, const orr_constraint_graph *graph, const orr_ccd *ccd, orr_events *events,
                        uint64_t key, cursors *at) {
    uint32_t touched = 0;
    for (; key_at(&step->world->state.contacts, at->before) == key; at->before++)
        touched |= feature_bit(key, step->world->state.contacts.at[at->before].feature);

    orr_toi_hit first = {0};
    bool began = false;
    for (; hit_key_at(ccd, at->hit) == key; at->hit++) {
        const orr_toi_hit *hit = orr_hit_in_order(ccd, at->hit);
        if (touched & feature_bit(key, hit->feature)) continue;
        if (began) first.impulse += hit->impulse;
        if (!began) first = *hit;
        began = true;
    }
    float pushed = 0.0f;
    const bool touches = key_at(&step->contacts, at->after) == key;
    for (; key_at(&step->contacts, at->after) == key; at->after++) {
        const orr_contact *contact = &step->contacts.at[at->after];
        if (contact->lane == ORR_NO_LANE || (touched & feature_bit(key, contact->feature))) continue;
        // The solver may have taken some of the speed before an impact took the rest.
        const orr_toi_hit soft = describe_contact(step, graph, contact);
        if (!began) first = soft;
        if (!first.bounced) first.speed = maxf(first.speed, soft.speed);
        pushed += soft.impulse;
        if (!first.bounced) first.impulse = maxf(first.impulse, pushed);
        began = true;
    }
    if (touched && began && !emit_contact_event(step, events, ORR_EVENT_SEPARATE, key, NULL)) return false;
    if (began && !emit_contact_event(step, events, ORR_EVENT_COLLIDE, key, &first)) return false;
    return touches || emit_contact_event(step, events, ORR_EVENT_SEPARATE, key, NULL);
}

orr_pass_result orr_emit_contact_events(orr_step *step, const orr_constraint_graph *graph, const orr_ccd *ccd,
                                        orr_events *events) {
    for (cursors at = {0};;) {
        uint64_t key = key_at(&step->world->state.contacts, at.before);
        const uint64_t after = key_at(&step->contacts, at.after);
        const uint64_t hit = hit_key_at(ccd, at.hit);
        key = after < key ? after : key;
        key = hit < key ? hit : key;
        if (key == UINT64_MAX) return ORR_PASS_OK;
        if (!report_pair(step, graph, ccd, events, key, &at)) return ORR_PASS_NEEDS_ROOM;
    }
}
