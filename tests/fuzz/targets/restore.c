// The engine's saved state: whatever it accepts can be stepped, and comes back the same from a save of its own.
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

#include "../../../engine/src/save/records.h"
#include "../../../engine/src/step/validate.h"

static span save(const orr_world *world) {
    const size_t size = orr_world_save(world, NULL, 0);
    char *bytes = malloc(size);
    REQUIRE(orr_world_save(world, bytes, size) == size);
    return (span){bytes, size};
}

static orr_world *restore(span state) {
    const orr_world_def def = orr_world_def_default();
    orr_world *world = NULL;
    const orr_status status = orr_world_restore(&def, state.bytes, state.size, &world);
    REQUIRE(status == ORR_OK || status == ORR_BAD_STATE);
    return status == ORR_OK ? world : NULL;
}

static void step(orr_world *world) {
    orr_status status;
    ORR_WITH_ROOM(status, world, orr_world_step(world, 1.0 / 60));
    REQUIRE(status == ORR_OK || orr_world_progress(world).tick == ORR_COUNT_MAX);
    REQUIRE(!orr_validate_world(world));
}

void fuzz_try(span input) {
    orr_world *world = restore(input);
    if (!world) return;
    step(world);
    const span state = save(world);
    orr_world *twin = restore(state);
    REQUIRE(twin);
    step(world);
    step(twin);
    REQUIRE(orr_world_hash(twin) == orr_world_hash(world));

    orr_status status;
    ORR_WITH_ROOM(status, world, orr_world_restore_in_place(world, state.bytes, state.size));
    REQUIRE(status == ORR_OK);
    step(world);
    REQUIRE(orr_world_hash(twin) == orr_world_hash(world));
    orr_world_destroy(twin);
    orr_world_destroy(world);
    free((void *)state.bytes);
}

/// The engine only reads version 1, so this is made by hand: a box that rests on another, and hangs from it.
static void sow_version_1(void) {
#pragma pack(push, 4)
    const struct {
        v1_header header;
        v1_body lower;
        properties_record properties;
        v1_body upper;
        v1_link link;
        v1_contact contact;
        overlap_record overlap;
    } state = {
        .header = {ORR_STATE_MAGIC,
                   1,
                   {.last_body = 2, .last_link = 1, .rate = 60, .substeps = 4, .iterations = 4},
                   .bodies = 2,
                   .links = 1,
                   .contacts = 1,
                   .overlaps = 1},
        .lower = {.body = {.id = 1}, .flags = V1_NEW_PROPERTIES},
        .properties = {.shape = ORR_BOX, .size = {1, 1}, .mass = 1, .category = 1, .mask = 1},
        .upper = {.body = {.id = 2, .pos = {0, 1}}, .sleep = {.next = 2}, .flags = V1_ASLEEP},
        .link = {.link = {.id = 1, .axis = {1, 0}, .frequency = 1, .break_force = 1, .a = 1, .b = 2}},
        .contact = {.a = 1, .b = 2},
        .overlap = {.body = 1, .sensor = 2},
    };
#pragma pack(pop)
    const span bytes = {(const char *)&state, sizeof state};
    orr_world *world = restore(bytes);
    REQUIRE(world);
    orr_world_destroy(world);
    fuzz_seed(bytes);
}

/// A compound stands on a polygon with a hole, and senses it with one of its shapes.
static void sow_compound(void) {
    const orr_world_def world_def = orr_world_def_default();
    orr_world *world;
    REQUIRE(orr_world_create(&world_def, &world) == ORR_OK);
    const orr_vec2 points[] = {{-2, 0}, {0, -2}, {2, 0}, {-0.5f, -0.5f}, {0, -1}, {0.5f, -0.5f}};
    const orr_hole hole = {points + 3, 3};
    const orr_shape_def shapes[] = {
        {.shape = ORR_POLYGON, .pos = {0, 2}, .points = points, .point_count = 3, .holes = &hole, .hole_count = 1},
        {.shape = ORR_CIRCLE, .radius = 0.2f, .own = ORR_OWN_SENSOR | ORR_OWN_GROUP, .sensor = true, .group = 1},
    };
    orr_body_def defs[] = {orr_body_def_default(), orr_body_def_default()};
    defs[0].shape = ORR_POLYGON;
    defs[0].type = ORR_STATIC;
    defs[0].points = points;
    defs[0].point_count = 3;
    defs[0].holes = &hole;
    defs[0].hole_count = 1;
    defs[1].shape = ORR_COMPOUND;
    defs[1].shapes = shapes;
    defs[1].shape_count = 2;
    defs[1].inertia = 1;
    defs[1].has_center_of_mass = true;
    for (int i = 0; i < 2; i++) {
        orr_status status;
        orr_body_id id;
        ORR_WITH_ROOM(status, world, orr_body_add(world, &defs[i], &id));
        REQUIRE(status == ORR_OK);
    }
    step(world);
    const span state = save(world);
    fuzz_seed(state);
    free((void *)state.bytes);
    orr_world_destroy(world);
}

void fuzz_sow(void) {
    sow_version_1();
    sow_compound();
    fuzz_fixture fixture;
    REQUIRE(fixture_open(&fixture, fuzz_busy_script));
    const span state = save(proto_hub_engine(fixture.hub, "main"));
    fuzz_seed(state);
    memcpy((char *)state.bytes + 8, &(uint32_t){ORR_PHYSICS + 1}, sizeof(uint32_t));
    REQUIRE(orr_state_physics(state.bytes, state.size) == ORR_PHYSICS + 1);
    fuzz_seed(state);
    free((void *)state.bytes);

    fixture_run(&fixture, fuzz_busy_edits);
    REQUIRE(fixture_succeeded(&fixture));
    const span edited = save(proto_hub_engine(fixture.hub, "main"));
    fuzz_seed(edited);
    free((void *)edited.bytes);
    fixture_close(&fixture);
}
