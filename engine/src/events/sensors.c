// Finds what is in each sensor when the tick ends, and what passed through it on the way.
#include "core/sort.h"
#include "edit/edit.h"
#include "step/step.h"

typedef struct watch {
    orr_world *world;
    uint32_t sensor;
} watch;

/// The index in `order` of a body's first bend, where they are listed by slot and then by time.
static uint32_t first_bend(const orr_world *world, uint32_t slot) {
    return orr_search_ids(world->order.at, sizeof(uint64_t), world->impacts.bends.count, orr_pair_key(slot, 0));
}

static const orr_bend *bend_at(const orr_world *world, uint32_t slot, uint32_t index) {
    const bool exists = index < world->impacts.bends.count && world->order.at[index] >> 32 == slot;
    return exists ? &world->impacts.bends.at[(uint32_t)world->order.at[index]] : NULL;
}

/// Where a point of the world, `when` through the tick, has been carried to by the end if it goes with `frame`.
static orr_pos carried(const orr_world *world, uint32_t frame, const orr_figure *end, orr_pos point, float when) {
    orr_figure then = *end;
    then.pos = pos_step(world->pos[frame], pos_of(world->shift[frame].moved), (double)when);
    if (world->flags[frame] & BODY_SHAPED) {
        then.turn = orr_turn_by((double)world->motion[frame].angle + (double)(world->velocity[frame].turned * when));
        then.pos = pos_add(then.pos, pos_sub(pos_turn(end->outline->frame->centre, end->turn),
                                             pos_turn(end->outline->frame->centre, then.turn)));
    }
    return orr_to_world(end, orr_to_local(&then, point));
}

/// Whether `runner` met `frame` anywhere along its path.
static bool crossed(const orr_world *world, uint32_t runner, uint32_t frame) {
    const orr_figure end = orr_figure_at(world, frame, 0.0f);
    orr_figure figure = orr_figure_at(world, runner, 0.0f);
    const orr_pos last = figure.pos;
    figure.pos = carried(world, frame, &end, world->pos[runner], 0.0f);
    for (uint32_t i = first_bend(world, runner);; i++) {
        const orr_bend *bend = bend_at(world, runner, i);
        const orr_pos to =
            bend ? carried(world, frame, &end, pos_add(world->pos[runner], pos_of(bend->moved)), bend->when) : last;
        if (orr_figures_meet(&figure, pos_sub(to, figure.pos), &end, 0.0f)) return true;
        if (!bend) return false;
        figure.pos = to;
    }
}

static bool passed_through(const orr_world *world, uint32_t sensor, uint32_t slot) {
    if (!orr_is_awake(world, sensor) && !orr_is_awake(world, slot)) return false;
    const bool sensor_runs = (world->flags[slot] & BODY_SHAPED) || bend_at(world, sensor, first_bend(world, sensor));
    const uint32_t runner = sensor_runs ? sensor : slot;
    const bool tumbles = (world->flags[runner] & BODY_SHAPED) && world->velocity[runner].turned != 0.0f;
    return !tumbles && crossed(world, runner, sensor_runs ? slot : sensor);
}

/// Lists the body as `slot * 2`, plus 1 if it is not inside but has only passed through.
static void sense(void *context, uint32_t slot) {
    const watch *self = context;
    orr_world *world = self->world;
    const uint32_t sensor = self->sensor;
    if ((world->flags[slot] & BODY_SENSOR) || (world->flags[slot] & world->flags[sensor] & ORR_BODY_STATIC)) return;
    if (((world->flags[slot] | world->flags[sensor]) & BODY_FILTERED) && !orr_filters_agree(world, sensor, slot))
        return;
    const orr_figure figure = orr_figure_at(world, slot, 0.0f);
    const orr_figure region = orr_figure_at(world, sensor, 0.0f);
    const bool inside = orr_figures_meet(&figure, (orr_pos){0}, &region, 0.0f);
    if (!inside && !passed_through(world, sensor, slot)) return;
    if (ORR_FITS_ANOTHER(world, world->next_overlaps)) {
        world->next_overlaps.at[world->next_overlaps.count++] = orr_pair_key(sensor, 2 * slot + !inside);
    }
}

static bool order_bends(orr_world *world) {
    const uint32_t count = world->impacts.bends.count;
    if (count == 0) return true;
    if (!ORR_FITS(world, world->order, 2 * count)) return false;
    for (uint32_t i = 0; i < count; i++) world->order.at[i] = orr_pair_key(world->impacts.bends.at[i].slot, i);
    orr_sort(world->order.at, world->order.at + count, count, 32, 32 + bits_for(world->slot_count));
    return true;
}

static bool emit_overlap(orr_world *world, orr_event_kind kind, uint64_t key) {
    return orr_emit(world, (orr_event){.kind = kind, .a = world->id[key >> 32], .b = world->id[(uint32_t)key]});
}

/// Tells how what was sensed differs from the last tick, and keeps only those that are inside.
static bool report_overlaps(orr_world *world) {
    const orr_keys *before = &world->overlaps;
    orr_keys *after = &world->next_overlaps;
    uint32_t old = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i <= after->count; i++) {
        const bool more = i < after->count;
        const uint64_t key =
            more ? orr_pair_key((uint32_t)(after->at[i] >> 32), (uint32_t)after->at[i] / 2) : UINT64_MAX;
        for (; old < before->count && before->at[old] < key; old++) {
            if (!emit_overlap(world, ORR_EVENT_LEAVE, before->at[old])) return false;
        }
        if (!more) break;
        const bool was_inside = old < before->count && before->at[old] == key;
        const bool inside = after->at[i] % 2 == 0;
        old += was_inside;
        if (!was_inside && !emit_overlap(world, ORR_EVENT_ENTER, key)) return false;
        if (!inside && !emit_overlap(world, ORR_EVENT_LEAVE, key)) return false;
        if (inside) after->at[kept++] = key;
    }
    after->count = kept;
    return true;
}

bool orr_review_sensors(orr_world *world) {
    orr_keys *found = &world->next_overlaps;
    found->count = 0;
    if (!order_bends(world)) return false;
    for (uint32_t i = 0; i < world->roster.sensors.count; i++) {
        watch self = {world, world->roster.sensors.at[i]};
        const uint32_t first = found->count;
        orr_tree_visit(&world->tree, box_grown(world->box[self.sensor], 2 * world->roster.slack), sense, &self);
        if (world->room.wanting) return false;
        if (found->count > first) {
            orr_sort(found->at + first, world->wide_scratch, found->count - first, 0, bits_for(2 * world->slot_count));
        }
    }
    return report_overlaps(world);
}
