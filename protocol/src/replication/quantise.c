#include "replication/quantise.h"

#include "simulation/base/array.h"

#include <math.h>
#include <stdlib.h>

#define PI 3.14159265358979323846

int proto_region_compare(const region *a, const region *b) {
    const double differences[] = {a->given - b->given, a->min.x - b->min.x, a->min.y - b->min.y, a->max.x - b->max.x,
                                  a->max.y - b->max.y};
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        if (differences[i] != 0) return differences[i] < 0 ? -1 : 1;
    }
    return 0;
}

int proto_view_filter_compare(const view_filter *a, const view_filter *b) {
    const int order = proto_region_compare(&a->region, &b->region);
    return order != 0 ? order : (a->precision > b->precision) - (a->precision < b->precision);
}

static bool shows(const region *area, const orr_view *view, uint32_t index) {
    if (view->flags[index] & (ORR_BODY_GONE | ORR_BODY_STATIC)) return false;
    const orr_pos pos = view->pos[index];
    return !area->given ||
           (pos.x >= area->min.x && pos.x <= area->max.x && pos.y >= area->min.y && pos.y <= area->max.y);
}

static int64_t nearest_multiple(double value, double per_unit) {
    return (int64_t)(value * per_unit + copysign(0.5, value));
}

static quantised_body round_body(const orr_view *view, uint32_t index, double per_unit) {
    const orr_motion *motion = &view->motion[index];
    const int64_t angle = nearest_multiple(motion->angle, per_unit);
    const int64_t angle_max = (int64_t)(PI * per_unit); // This keeps a rounded angle within (-pi, pi].
    return (quantised_body){
        .id = view->id[index],
        .value[ORR_BINARY_X] = nearest_multiple(view->pos[index].x, per_unit),
        .value[ORR_BINARY_Y] = nearest_multiple(view->pos[index].y, per_unit),
        .value[ORR_BINARY_ANGLE] = llabs(angle) <= angle_max ? angle : (angle < 0 ? -angle_max : angle_max),
        .value[ORR_BINARY_VX] = nearest_multiple(motion->vel.x, per_unit),
        .value[ORR_BINARY_VY] = nearest_multiple(motion->vel.y, per_unit),
        .value[ORR_BINARY_SPIN] = nearest_multiple(motion->spin, per_unit),
    };
}

static size_t size_for(size_t count) {
    return sizeof(quantised_state) + count * sizeof(quantised_body);
}

quantised_state *proto_quantise(orr_world *engine, const view_filter *through) {
    orr_view view = {0};
    orr_view_acquire(engine, &view);
    size_t count = 0;
    for (uint32_t i = 0; i < view.count; i++) count += shows(&through->region, &view, i);

    quantised_state *self = malloc(size_for(count));
    if (self) {
        const number_grid grid = proto_number_grid_of(through->precision);
        *self = (quantised_state){.references = 1, .time = orr_world_progress(engine).time, .grid = grid};
        for (uint32_t i = 0; i < view.count; i++) {
            if (shows(&through->region, &view, i)) self->bodies[self->count++] = round_body(&view, i, grid.per_unit);
        }
    }
    orr_view_release(engine, &view);
    return self;
}

bool proto_quantised_keep(quantised_state *self, sim_budget *account, sim_budget *memory, sim_error *error) {
    if (!self->charged) {
        if (!sim_account_claim(account, memory, size_for(self->count), error)) return false;
        self->charged = memory;
        self->account = account;
    }
    self->references++;
    return true;
}

void proto_quantised_release(quantised_state *self) {
    if (!self || --self->references > 0) return;
    if (self->charged) sim_account_refund(self->account, self->charged, size_for(self->count));
    free(self);
}
