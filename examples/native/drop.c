// The engine embedded in C: drops a ball on the floor, and steps until it has come to rest.
#include <orrery/orrery.h>

#include <stdio.h>
#include <stdlib.h>

static void check(orr_status status) {
    if (status == ORR_OK) return;
    fprintf(stderr, "%s\n", orr_status_text(status));
    exit(EXIT_FAILURE);
}

int main(void) {
    orr_world_def world_def = orr_world_def_default();
    world_def.settings.bounds = (orr_bounds){.enabled = true, .min = {-5, 0}, .max = {5, 10}};
    orr_world *world;
    check(orr_world_create(&world_def, &world));

    orr_body_def ball = orr_body_def_default();
    ball.pos.y = 5;
    ball.radius = 0.25f;
    ball.restitution = 0.5f;
    orr_body_id id;
    orr_status status;
    ORR_WITH_ROOM(status, world, orr_body_add(world, &ball, &id));
    check(status);

    while (!orr_world_asleep(world)) {
        ORR_WITH_ROOM(status, world, orr_world_step(world, 1.0 / 60));
        check(status);
    }

    check(orr_body_get(world, id, &ball, NULL));
    printf("asleep after %.1f s at a height of %.3f m\n", orr_world_progress(world).time, ball.pos.y);
    orr_world_destroy(world);
    return EXIT_SUCCESS;
}
