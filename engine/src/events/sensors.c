// Finds what is in each sensor when the tick ends, and what passed through it on the way.
#include "core/sort.h"
#include "events/events.h"
#include "world/substep.h"

typedef struct sensor_query {
    orr_step *step;
    const orr_ccd *ccd;
    uint32_t sensor;
} sensor_query;

/// Returns the index of a body's first waypoint in the scratch keys, where they are sorted by slot and then by time.
static uint32_t first_waypoint(const orr_step *step, const orr_ccd *ccd, uint32_t slot) {
    return orr_search_ids(step->scratch->keys.at, sizeof(uint64_t), ccd->waypoints.count, orr_pair_key(slot, 0));
}

static const orr_waypoint *waypoint_at(const orr_step *step, const orr_ccd *ccd, uint32_t slot, uint32_t index) {
    const bool exists = index < ccd->waypoints.count && step->scratch->keys.at[index] >> 32 == slot;
    return exists ? &ccd->waypoints.at[(uint32_t)step->scratch->keys.at[index]] : NULL;
}

/// Returns where a world point, at the fraction `when` of the tick, is carried to by the end if it moves with the body
/// `reference`.
static orr_pos carried(const orr_step *step, uint32_t reference, const orr_shape_proxy *end, orr_pos point,
                       float when) {
    const orr_world *world = step->world;
    orr_shape_proxy then = *end;
    then.pos = pos_step(world->state.pos[reference], pos_of(step->delta[reference].delta_pos), (double)when);
    if (world->state.flags[reference] & BODY_NON_CIRCULAR) {
        then.rot = orr_make_rot((double)world->state.motion[reference].angle +
                                (double)(step->velocity[reference].delta_angle * when));
        then.pos = pos_add(then.pos, pos_sub(pos_rotate(end->geometry->mass_data->centre, end->rot),
                                             pos_rotate(end->geometry->mass_data->centre, then.rot)));
    }
    return orr_to_world(end, orr_to_local(&then, point));
}

/// Returns whether `runner` overlapped the body `reference` anywhere along its path.
static bool crossed(const orr_step *step, const orr_ccd *ccd, uint32_t runner, uint32_t reference) {
    const orr_shape_proxy end = orr_proxy_at(step, reference, 0.0f);
    orr_shape_proxy proxy = orr_proxy_at(step, runner, 0.0f);
    const orr_pos last = proxy.pos;
    proxy.pos = carried(step, reference, &end, step->world->state.pos[runner], 0.0f);
    for (uint32_t i = first_waypoint(step, ccd, runner);; i++) {
        const orr_waypoint *waypoint = waypoint_at(step, ccd, runner, i);
        const orr_pos to =
            waypoint ? carried(step, reference, &end,
                               pos_add(step->world->state.pos[runner], pos_of(waypoint->delta_pos)), waypoint->when)
                     : last;
        if (orr_proxies_overlap(&proxy, pos_sub(to, proxy.pos), &end, 0.0f)) return true;
        if (!waypoint) return false;
        proxy.pos = to;
    }
}

static bool passed_through(const orr_step *step, const orr_ccd *ccd, uint32_t sensor, uint32_t slot) {
    const orr_world *world = step->world;
    if (!orr_is_awake(world, sensor) && !orr_is_awake(world, slot)) return false;
    const bool sensor_runs = (world->state.flags[slot] & BODY_NON_CIRCULAR) ||
                             waypoint_at(step, ccd, sensor, first_waypoint(step, ccd, sensor));
    const uint32_t runner = sensor_runs ? sensor : slot;
    const bool tumbles = (world->state.flags[runner] & BODY_NON_CIRCULAR) && step->velocity[runner].delta_angle != 0.0f;
    return !tumbles && crossed(step, ccd, runner, sensor_runs ? slot : sensor);
}

/// Lists the body as `slot * 2`, plus 1 if it is not inside but has only passed through.
static void sense(void *context, uint32_t slot) {
    const sensor_query *self = context;
    orr_step *step = self->step;
    const orr_ccd *ccd = self->ccd;
    const orr_world *world = step->world;
    const uint32_t sensor = self->sensor;
    if ((world->state.flags[slot] & BODY_SENSOR) ||
        (world->state.flags[slot] & world->state.flags[sensor] & ORR_BODY_STATIC))
        return;
    if (((world->state.flags[slot] | world->state.flags[sensor]) & BODY_FILTERED) &&
        !orr_masks_match(world, sensor, slot))
        return;
    const orr_shape_proxy proxy = orr_proxy_at(step, slot, 0.0f);
    const orr_shape_proxy region = orr_proxy_at(step, sensor, 0.0f);
    const bool inside = orr_proxies_overlap(&proxy, (orr_pos){0}, &region, 0.0f);
    if (!inside && !passed_through(step, ccd, sensor, slot)) return;
    if (ORR_FITS_ANOTHER(step->memory, step->overlaps)) {
        step->overlaps.at[step->overlaps.count++] = orr_pair_key(sensor, 2 * slot + !inside);
    }
}

static bool sort_waypoints(orr_step *step, const orr_ccd *ccd) {
    const uint32_t count = ccd->waypoints.count;
    if (count == 0) return true;
    if (!ORR_FITS(step->memory, step->scratch->keys, 2 * count)) return false;
    for (uint32_t i = 0; i < count; i++) step->scratch->keys.at[i] = orr_pair_key(ccd->waypoints.at[i].slot, i);
    orr_sort(step->scratch->keys.at, step->scratch->keys.at + count, count, 32,
             32 + bits_for(step->world->state.slot_count));
    return true;
}

static bool emit_overlap(orr_step *step, orr_events *events, orr_event_kind kind, uint64_t key) {
    return orr_append_event(
        events, step->memory,
        (orr_event){.kind = kind, .a = step->world->state.id[key >> 32], .b = step->world->state.id[(uint32_t)key]});
}

/// Emits the enter and leave events since the last tick, and keeps only the bodies that are inside.
static bool report_overlaps(orr_step *step, orr_events *events) {
    const orr_keys *before = &step->world->state.overlaps;
    orr_keys *after = &step->overlaps;
    uint32_t old = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i <= after->count; i++) {
        const bool more = i < after->count;
        const uint64_t key =
            more ? orr_pair_key((uint32_t)(after->at[i] >> 32), (uint32_t)after->at[i] / 2) : UINT64_MAX;
        for (; old < before->count && before->at[old] < key; old++) {
            if (!emit_overlap(step, events, ORR_EVENT_LEAVE, before->at[old])) return false;
        }
        if (!more) break;
        const bool was_inside = old < before->count && before->at[old] == key;
        const bool inside = after->at[i] % 2 == 0;
        old += was_inside;
        if (!was_inside && !emit_overlap(step, events, ORR_EVENT_ENTER, key)) return false;
        if (!inside && !emit_overlap(step, events, ORR_EVENT_LEAVE, key)) return false;
        if (inside) after->at[kept++] = key;
    }
    after->count = kept;
    return true;
}

orr_pass_result orr_update_sensors(orr_step *step, const orr_ccd *ccd, orr_events *events) {
    const orr_world *world = step->world;
    orr_keys *found = &step->overlaps;
    found->count = 0;
    if (!sort_waypoints(step, ccd)) return ORR_PASS_NEEDS_ROOM;
    for (uint32_t i = 0; i < world->awake_set.sensors.count; i++) {
        sensor_query self = {step, ccd, world->awake_set.sensors.at[i]};
        const uint32_t first = found->count;
        orr_bvh_query(&world->bvh, aabb_inflated(world->derived.aabb[self.sensor], 2 * world->awake_set.drift), sense,
                      &self);
        if (step->memory->has_requests) return ORR_PASS_NEEDS_ROOM;
        if (found->count > first) {
            orr_sort(found->at + first, step->scratch->longs, found->count - first, 0,
                     bits_for(2 * world->state.slot_count));
        }
    }
    return orr_result_if_fits(report_overlaps(step, events));
}
