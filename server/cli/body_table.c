#include "cli/body_table.h"

#include <inttypes.h>
#include <stdio.h>

// A body at rest should not read as moving at -0.0000.
static double tidy(double value) {
    return value > -0.00005 && value <= 0 ? 0 : value;
}

static void print_body(orr_body_id id, const orr_body_def *body) {
    printf("%6" PRIu64 " %11.4f %11.4f %11.4f %11.4f %8g", id, tidy(body->pos.x), tidy(body->pos.y), tidy(body->vel.x),
           tidy(body->vel.y), body->radius);
    const bool has_restitution = body->restitution != ORR_UNSET;
    if (body->type == ORR_DYNAMIC) {
        printf(" %10g %12g\n", body->mass, has_restitution ? body->restitution : 0);
        return;
    }
    printf(" %10s", body->type == ORR_STATIC ? "static" : "kinematic");
    if (has_restitution) {
        printf(" %12g\n", body->restitution);
    } else {
        printf(" %12s\n", "-");
    }
}

void body_table_print(orr_world *world, uint64_t steps, double dt) {
    printf("steps %" PRIu64 ", dt %g s\n", steps, dt);
    printf("%6s %11s %11s %11s %11s %8s %10s %12s\n", "body", "x", "y", "vx", "vy", "radius", "mass", "restitution");
    orr_view view;
    if (orr_view_acquire(world, &view) != ORR_OK) return;
    for (uint32_t i = 0; i < view.count; i++) {
        orr_body_def body;
        if (view.flags[i] & ORR_BODY_GONE) continue;
        if (orr_body_get(world, view.id[i], &body, NULL) == ORR_OK) print_body(view.id[i], &body);
    }
    orr_view_release(world, &view);
}
