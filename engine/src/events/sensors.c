// Finds what is in each sensor when the tick ends, and what passed through it on the way.
#include "core/sort.h"
#include "events/events.h"
#include "world/substep.h"

typedef struct sensor_query {
    orr_step *step;
    const orr_ccd *ccd;
    uint32_t sensor;
    orr_shape_proxy region; ///< Where the sensor's body is when the tick ends.
} sensor_query;

/// A piece of a sensor, and a body that may be in it.
typedef struct trial {
    const sensor_query *query;
    const orr_piece *piece;
    orr_filter filter;
    uint32_t slot;
    orr_shape_proxy proxy; ///< Where the body is when the tick ends.
} trial;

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

/// Returns whether the sensor's piece, as it moves by `move` from `region`, meets a solid shape that it may sense.
static bool meets(const trial *self, const orr_shape_proxy *region, orr_pos move, const orr_shape_proxy *proxy) {
    const orr_aabb reach = orr_piece_reach(region, self->piece, move, proxy, 0.0f);
    const orr_piece *piece;
    for (uint32_t cursor = 0; (piece = orr_next_piece(proxy->geometry, reach, &cursor)) != NULL;) {
        const orr_filter filter = orr_filter_of(self->query->step->world, self->slot, piece->shape);
        if (filter.sensor || !orr_filters_match(self->filter, filter)) continue;
        if (orr_pieces_overlap(region, self->piece, move, proxy, piece, 0.0f)) return true;
    }
    return false;
}

/// Returns the point of the sensor whose path, seen from the body, stands for that of the whole piece. It must be near
/// where they could meet, since the body may turn.
static orr_pos anchor_of(const trial *self) {
    const orr_step *step = self->query->step;
    const bool is_smaller = self->piece->outer_radius <= orr_outer_radius(step->world, self->slot);
    return is_smaller ? orr_to_world(&self->query->region, self->piece->centre) : orr_centre_at(step, self->slot, 0.0f);
}

/// Returns whether the two met anywhere along the path of one, the runner, as the other saw it.
static bool crossed(const trial *self, bool sensor_runs) {
    const sensor_query *query = self->query;
    const orr_step *step = query->step;
    const uint32_t runner = sensor_runs ? query->sensor : self->slot;
    const uint32_t reference = sensor_runs ? self->slot : query->sensor;
    const orr_shape_proxy *end = sensor_runs ? &self->proxy : &query->region;
    orr_shape_proxy proxy = sensor_runs ? query->region : self->proxy;
    const orr_pos last = proxy.pos;
    const orr_pos arm = sensor_runs ? pos_sub(anchor_of(self), last) : (orr_pos){0};
    const orr_pos start = pos_add(step->world->state.pos[runner], arm);
    proxy.pos = pos_sub(carried(step, reference, end, start, 0.0f), arm);
    for (uint32_t i = first_waypoint(step, query->ccd, runner);; i++) {
        const orr_waypoint *waypoint = waypoint_at(step, query->ccd, runner, i);
        const orr_pos to =
            waypoint
                ? pos_sub(carried(step, reference, end, pos_add(start, pos_of(waypoint->delta_pos)), waypoint->when),
                          arm)
                : last;
        if (sensor_runs ? meets(self, &proxy, pos_sub(to, proxy.pos), end)
                        : meets(self, end, pos_sub(proxy.pos, to), &proxy))
            return true;
        if (!waypoint) return false;
        proxy.pos = to;
    }
}

static bool passed_through(const trial *self) {
    const orr_step *step = self->query->step;
    const orr_ccd *ccd = self->query->ccd;
    const orr_world *world = step->world;
    const uint32_t sensor = self->query->sensor;
    if (!orr_is_awake(world, sensor) && !orr_is_awake(world, self->slot)) return false;
    const bool sensor_runs = (world->state.flags[self->slot] & BODY_NON_CIRCULAR) ||
                             waypoint_at(step, ccd, sensor, first_waypoint(step, ccd, sensor));
    const uint32_t runner = sensor_runs ? sensor : self->slot;
    const bool tumbles = (world->state.flags[runner] & BODY_NON_CIRCULAR) && step->velocity[runner].delta_angle != 0.0f;
    return !tumbles && crossed(self, sensor_runs);
}

/// Returns the farthest that a body's centre has been in this tick from where it ends.
static float wander_of(const orr_step *step, const orr_ccd *ccd, uint32_t slot) {
    const orr_vec2 end = step->delta[slot].delta_pos;
    float farthest = vec_length(end);
    const orr_waypoint *waypoint;
    for (uint32_t i = first_waypoint(step, ccd, slot); (waypoint = waypoint_at(step, ccd, slot, i)) != NULL; i++)
        farthest = maxf(farthest, vec_length(vec_sub(waypoint->delta_pos, end)));
    return farthest;
}

/// Returns an AABB, in the sensor's frame, that holds a body all through the tick.
static orr_aabb reach_of(const sensor_query *query, uint32_t slot) {
    const orr_step *step = query->step;
    const orr_geometry *geometry = query->region.geometry;
    if (geometry->piece_count == 1) return geometry->nodes->aabb;
    const orr_pos centre = orr_to_local(&query->region, orr_centre_at(step, slot, 0.0f));
    const float radius = orr_outer_radius(step->world, slot) + wander_of(step, query->ccd, slot) +
                         wander_of(step, query->ccd, query->sensor);
    const float lever = (float)pos_length(pos_sub(centre, geometry->mass_data->centre)) + radius;
    return aabb_around(centre, radius + minf(fabsf(step->velocity[query->sensor].delta_angle), 2.0f) * lever);
}

/// Lists each shape of the sensor that the body is in. An entry is twice the key of an overlap with no sensor, plus 1
/// if the body is not inside but has only passed through. A shape of several pieces may be listed several times.
static void sense(void *context, uint32_t slot) {
    const sensor_query *query = context;
    orr_step *step = query->step;
    const orr_world *world = step->world;
    const uint32_t sensor = query->sensor;
    if (slot == sensor || (world->state.flags[slot] & BODY_SENSOR) ||
        (world->state.flags[slot] & world->state.flags[sensor] & ORR_BODY_STATIC))
        return;
    const orr_geometry *geometry = query->region.geometry;
    const orr_aabb reach = reach_of(query, slot);
    trial self = {.query = query, .slot = slot, .proxy = orr_proxy_at(step, slot, 0.0f)};
    uint32_t entered = UINT32_MAX;
    for (uint32_t cursor = 0; (self.piece = orr_next_piece(geometry, reach, &cursor)) != NULL;) {
        self.filter = orr_filter_of(world, sensor, self.piece->shape);
        if (!self.filter.sensor || self.piece->shape == entered) continue;
        const bool inside = meets(&self, &query->region, (orr_pos){0}, &self.proxy);
        if (!inside && !passed_through(&self)) continue;
        if (inside) entered = self.piece->shape;
        if (!ORR_FITS_ANOTHER(step->memory, step->overlaps)) return;
        const int32_t shape = geometry->compound ? (int32_t)self.piece->shape : ORR_NO_SHAPE;
        step->overlaps.at[step->overlaps.count++] = 2 * orr_overlap_key((orr_overlap){0, slot, shape}) + !inside;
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

/// Compares the step's overlaps with the world's.
typedef struct reporter {
    orr_step *step;
    orr_events *events;
    uint32_t old; ///< How many of the world's overlaps have been seen.
} reporter;

static bool emit_overlap(const reporter *self, orr_event_kind kind, uint64_t key) {
    const orr_overlap overlap = orr_overlap_of(key);
    const orr_body_id *id = self->step->world->state.id;
    return orr_append_event(self->events, self->step->memory,
                            (orr_event){.kind = kind,
                                        .a = id[overlap.sensor],
                                        .b = id[overlap.body],
                                        .shape_a = overlap.shape,
                                        .shape_b = ORR_NO_SHAPE});
}

/// Emits a leave event for each of the world's overlaps that comes before `key` and has not been seen.
static bool emit_leaves_before(reporter *self, uint64_t key) {
    const orr_keys *before = &self->step->world->state.overlaps;
    for (; self->old < before->count && before->at[self->old] < key; self->old++) {
        if (!emit_overlap(self, ORR_EVENT_LEAVE, before->at[self->old])) return false;
    }
    return true;
}

/// Emits the events for what `sense` has listed from `first` on, and leaves there the keys of what is inside.
static bool report_sensor(reporter *self, uint32_t sensor, uint32_t first) {
    const orr_keys *before = &self->step->world->state.overlaps;
    orr_keys *found = &self->step->overlaps;
    const uint32_t end = found->count;
    if (end - first > 1) {
        if (!ORR_FITS_SO_FAR(self->step->memory, *found, end + (end - first))) return false;
        const bool compound = self->step->world->state.geometry[sensor]->compound;
        orr_sort(found->at + first, found->at + end, end - first, 0,
                 compound ? 41 : bits_for(2 * self->step->world->state.slot_count));
    }
    found->count = first;
    uint64_t last = 0;
    for (uint32_t i = first; i < end; i++) {
        const uint64_t key = orr_overlap_key((orr_overlap){sensor, 0, ORR_NO_SHAPE}) | found->at[i] / 2;
        const bool inside = found->at[i] % 2 == 0;
        if (key == last) continue;
        last = key;
        if (!emit_leaves_before(self, key)) return false;
        const bool was_inside = self->old < before->count && before->at[self->old] == key;
        self->old += was_inside;
        if (!was_inside && !emit_overlap(self, ORR_EVENT_ENTER, key)) return false;
        if (!inside && !emit_overlap(self, ORR_EVENT_LEAVE, key)) return false;
        if (inside) found->at[found->count++] = key;
    }
    return true;
}

orr_pass_result orr_update_sensors(orr_step *step, const orr_ccd *ccd, orr_events *events) {
    const orr_world *world = step->world;
    step->overlaps.count = 0;
    if (!sort_waypoints(step, ccd)) return ORR_PASS_NEEDS_ROOM;
    reporter report = {step, events, 0};
    for (uint32_t i = 0; i < world->awake_set.sensors.count; i++) {
        const uint32_t sensor = world->awake_set.sensors.at[i];
        const uint32_t first = step->overlaps.count;
        sensor_query query = {step, ccd, sensor, orr_proxy_at(step, sensor, 0.0f)};
        orr_bvh_query(&world->bvh, aabb_inflated(world->derived.aabb[sensor], 2 * world->awake_set.drift), sense,
                      &query);
        if (step->memory->has_requests || !report_sensor(&report, sensor, first)) return ORR_PASS_NEEDS_ROOM;
    }
    return orr_result_if_fits(emit_leaves_before(&report, UINT64_MAX));
}
