#include "cart_pole.h"

#include <math.h>

#include "builder.h"

enum { TRACK_PITCH = 10 };

orr_status build_cart_poles(orr_world *world, uint32_t size) {
    orr_settings settings = orr_world_def_default().settings;
    settings.sleep = false;
    builder scene = start_building(world, &settings, 0, 0);
    for (uint32_t i = 0; i < size; i++) {
        const orr_pos foot = {(double)(i % 1000 * TRACK_PITCH), (double)(i - i % 1000) / 1000 * TRACK_PITCH};
        orr_body_def body = orr_body_def_default();
        body.shape = ORR_BOX;
        body.pos = foot;
        body.size = (orr_vec2){0.5f, 0.3f};
        body.mass = 1.0f;
        orr_link_def track = orr_link_def_default();
        track.kind = ORR_SLIDER;
        track.a = build_body(&scene, &body);
        track.anchor = foot;
        build_link(&scene, &track);

        body.angle = 0.1f;
        body.pos = (orr_pos){foot.x - 0.5 * sin(0.1), foot.y + 0.5 * cos(0.1)};
        body.size = (orr_vec2){0.05f, 1.0f};
        body.mass = 0.1f;
        orr_link_def hinge = orr_link_def_default();
        hinge.kind = ORR_HINGE;
        hinge.a = track.a;
        hinge.b = build_body(&scene, &body);
        hinge.at_b.y = -0.5f;
        build_link(&scene, &hinge);
    }
    return scene.status;
}

orr_status measure_cart_poles(orr_world *world, uint32_t size, quality *result) {
    (void)size;
    orr_pos on_cart = {0};
    orr_pos on_pole = {0};
    orr_body_to_world(world, 1, (orr_vec2){0}, &on_cart);
    const orr_status status = orr_body_to_world(world, 2, (orr_vec2){0, -0.5f}, &on_pole);
    result->figures[0] = fmax(result->figures[0], 1e3 * hypot(on_pole.x - on_cart.x, on_pole.y - on_cart.y));
    return status;
}
