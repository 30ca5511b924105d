#include "geometry/distance.h"

orr_meeting orr_nearest(const orr_outline *outline, const orr_part *part, orr_pos point) {
    const orr_corner *corners = outline->corners + part->first;
    orr_meeting edge = {.distance = -INFINITY, .corner = -1};
    double corner_square = INFINITY;
    int corner = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        const orr_pos offset = pos_sub(point, corners[i].at);
        const double height = pos_dot(offset, orr_outward(&corners[i]));
        const double along = pos_dot(offset, corners[i].along);
        if (part->count > 1 && height >= 0.0 && along >= 0.0 && along <= corners[i].length) {
            return (orr_meeting){.distance = height, .normal = orr_outward(&corners[i]), .corner = -1};
        }
        if (height > edge.distance) {
            edge.distance = height;
            edge.normal = orr_outward(&corners[i]);
        }
        if (pos_dot(offset, offset) < corner_square) {
            corner_square = pos_dot(offset, offset);
            corner = (int)i;
        }
    }
    if ((part->count > 2 && edge.distance <= 0.0) || corner_square == 0.0) return edge;
    const double distance = sqrt(corner_square);
    return (orr_meeting){distance, 0.0, pos_scale(pos_sub(point, corners[corner].at), 1.0 / distance), corner};
}

bool orr_cast_round(orr_pos from, orr_pos move, double reach, orr_meeting *meeting) {
    const double outside = pos_dot(from, from) - reach * reach;
    double fraction = 0.0;
    if (outside > 0.0) {
        const double closing = -pos_dot(from, move);
        const double discriminant = closing * closing - pos_dot(move, move) * outside;
        if (closing <= 0.0 || discriminant < 0.0) return false;
        fraction = outside / (closing + sqrt(discriminant));
        if (fraction > 1.0) return false;
    }
    const orr_pos at = pos_step(from, move, fraction);
    const double distance = pos_length(at);
    *meeting = (orr_meeting){distance, fraction, distance > 0.0 ? pos_scale(at, 1.0 / distance) : (orr_pos){0, 1}, 0};
    return true;
}

bool orr_cast(const orr_outline *outline, const orr_part *part, orr_pos from, orr_pos move, double reach,
              orr_meeting *meeting) {
    *meeting = orr_nearest(outline, part, from);
    if (meeting->distance <= reach) return true;
    if (pos_dot(move, meeting->normal) > reach - meeting->distance) return false;

    const double crack = 1e-9; // With no reach, a line through a corner must not slip between its two edges.
    const orr_corner *corners = outline->corners + part->first;
    meeting->fraction = INFINITY;
    for (uint32_t i = 0; i < part->count; i++) {
        const orr_pos offset = pos_sub(from, corners[i].at);
        const double height = pos_dot(offset, orr_outward(&corners[i])) - reach;
        const double fall = -pos_dot(move, orr_outward(&corners[i]));
        if (part->count > 1 && height >= 0.0 && fall > 0.0 && height <= fall) {
            const double along = pos_dot(pos_step(offset, move, height / fall), corners[i].along);
            if (along >= -crack && along <= corners[i].length + crack) {
                *meeting = (orr_meeting){reach, height / fall, orr_outward(&corners[i]), -1};
                return true;
            }
        }
        orr_meeting round;
        if (orr_cast_round(offset, move, reach, &round) && round.fraction < meeting->fraction) {
            *meeting = round;
            meeting->corner = (int)i;
        }
    }
    return meeting->fraction <= 1.0;
}

void orr_smooth_seam(const orr_outline *outline, const orr_part *part, orr_pos move, double reach,
                     orr_meeting *meeting) {
    if (meeting->corner < 0 || part->count < 2) return;
    // A corner that is being left is smoothed only as far as a resting ball sinks, so that a ledge ends where it does.
    const bool arriving = pos_dot(move, meeting->normal) < 0.0;
    const double deepest = mind(arriving ? 1e-3 + 0.005 * reach : 1e-4, 0.1 * reach);
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t edge = ((uint32_t)meeting->corner + side * (part->count - 1)) % part->count;
        const orr_corner *corner = &outline->corners[part->first + edge];
        const double height = meeting->distance * pos_dot(meeting->normal, orr_outward(corner));
        const bool skims = fabs(pos_dot(move, corner->along)) > 4.0 * fabs(pos_dot(move, orr_outward(corner)));
        if (skims && meeting->distance - height < deepest) {
            *meeting = (orr_meeting){height, meeting->fraction, orr_outward(corner), -1};
            return;
        }
    }
}

bool orr_cast_figure(const orr_figure *figure, orr_pos from, orr_pos move, float radius, orr_meeting *meeting) {
    const orr_pos start = orr_to_local(figure, from);
    const orr_pos along = pos_unturn(move, figure->turn);
    const float reach = radius + figure->radius;
    const orr_box box = box_between(start, pos_add(start, along), reach);
    *meeting = (orr_meeting){.fraction = INFINITY};
    const orr_part *part;
    for (uint32_t cursor = 0; (part = orr_next_part(figure->outline, box, &cursor)) != NULL;) {
        orr_meeting found;
        if (orr_cast(figure->outline, part, start, along, (double)reach, &found) &&
            found.fraction < meeting->fraction) {
            *meeting = found;
        }
    }
    meeting->normal = pos_turn(meeting->normal, figure->turn);
    return meeting->fraction <= 1.0;
}

/// Whether a corner of `a`, moving by `move`, meets `b`; or, with `edges`, an edge of `a` does where it stands.
static bool rim_meets(const orr_figure *a, orr_pos move, const orr_figure *b, float within, bool edges) {
    const orr_pos start = orr_to_local(a, b->pos);
    const float reach = a->radius + b->radius + b->outline->extent + within;
    const orr_box box = box_between(start, pos_sub(start, pos_unturn(move, a->turn)), reach);
    const orr_part *part;
    for (uint32_t cursor = 0; (part = orr_next_part(a->outline, box, &cursor)) != NULL;) {
        for (uint32_t i = 0; i < part->count; i++) {
            const orr_corner *corner = &a->outline->corners[part->first + i];
            const orr_pos at = orr_to_world(a, corner->at);
            const orr_pos edge = pos_turn(pos_scale(corner->along, corner->length), a->turn);
            orr_meeting meeting;
            if (orr_cast_figure(b, at, move, a->radius + within, &meeting)) return true;
            if (edges && orr_cast_figure(b, at, edge, a->radius + within, &meeting)) return true;
        }
    }
    return false;
}

bool orr_figures_meet(const orr_figure *a, orr_pos move, const orr_figure *b, float within) {
    const orr_pos back = pos_scale(move, -1.0);
    orr_meeting meeting;
    if (a->outline == &orr_point_outline) return orr_cast_figure(b, a->pos, move, a->radius + within, &meeting);
    if (b->outline == &orr_point_outline) return orr_cast_figure(a, b->pos, back, b->radius + within, &meeting);
    return rim_meets(a, move, b, within, true) || rim_meets(b, back, a, within, false);
}

orr_box orr_figure_box(const orr_figure *figure) {
    if (figure->outline == &orr_point_outline) return box_around(figure->pos, figure->radius);
    const orr_box local = figure->outline->parts[0].box;
    orr_box box = ORR_BOX_EMPTY;
    for (int i = 0; i < 4; i++) {
        const orr_vec2 corner = {i & 1 ? local[0] : -local[2], i & 2 ? local[1] : -local[3]};
        box = box_union(box, box_around(orr_to_world(figure, pos_of(corner)), figure->radius));
    }
    return box;
}
