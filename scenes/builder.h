/// A builder fills one world, and keeps the first failure so that scenes read as plain lists of steps.
#ifndef ORRERY_SCENES_BUILDER_H
#define ORRERY_SCENES_BUILDER_H

#include <orrery/orrery.h>

typedef struct builder {
    orr_world *world;
    orr_status status;
    uint32_t seed;
} builder;

static inline builder start_building(orr_world *world, const orr_settings *settings, uint32_t bodies, uint32_t links) {
    builder scene = {world, orr_world_reserve(world, (orr_capacity){.bodies = bodies, .links = links}), 1};
    if (scene.status == ORR_OK) ORR_WITH_ROOM(scene.status, world, orr_world_configure(world, settings));
    return scene;
}

static inline orr_body_id build_body(builder *scene, const orr_body_def *def) {
    orr_body_id id = 0;
    if (scene->status == ORR_OK) ORR_WITH_ROOM(scene->status, scene->world, orr_body_add(scene->world, def, &id));
    return id;
}

static inline void build_link(builder *scene, const orr_link_def *def) {
    orr_link_id id;
    if (scene->status == ORR_OK) ORR_WITH_ROOM(scene->status, scene->world, orr_link_add(scene->world, def, &id));
}

#endif
