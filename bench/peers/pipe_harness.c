// Runs the harness for an engine in another process, over stdin and stdout.
//
// It first prints the scene as one line of JSON, as harness.js describes it. After each tick it reads a double, the CPU
// seconds that the tick took; and after a measured one, also the bodies' states as the doubles of body_state. Finally
// it prints the outcome as one line of JSON.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"
#include "shape_list.h"

static const char *json_bool(bool value) {
    return value ? "true" : "false";
}

static const char *comma(uint64_t index) {
    return index > 0 ? "," : "";
}

static void print_point(const char *before, double x, double y) {
    printf("%s{\"x\":%.17g,\"y\":%.17g}", before, x, y);
}

static void print_shape(const orr_shape_def *shape) {
    static const char *const names[] = {[ORR_CIRCLE] = "circle",   [ORR_BOX] = "box",         [ORR_POLYGON] = "polygon",
                                        [ORR_CAPSULE] = "capsule", [ORR_SEGMENT] = "segment", [ORR_CHAIN] = "loop"};
    require(shape->shape != ORR_CHAIN || shape->loop, "this peer is given only chains that are loops");
    require(!(shape->own & ORR_OWN_DENSITY), "this peer is given only bodies of one density");
    printf("{\"shape\":\"%s\",\"radius\":%.9g,\"angle\":%.9g,\"friction\":%.9g,\"restitution\":%.9g,",
           names[shape->shape], shape->radius, shape->angle, shape->friction, shape->restitution);
    printf("\"category\":%" PRIu32 ",\"mask\":%" PRIu32 ",\"group\":%d", shape->category, shape->mask, shape->group);
    print_point(",\"pos\":", shape->pos.x, shape->pos.y);
    print_point(",\"size\":", shape->size.x, shape->size.y);
    printf(",\"points\":[");
    for (uint32_t i = 0; i < core_count_of(shape); i++) {
        const orr_pos point = core_point_of(shape, i);
        print_point(comma(i), point.x, point.y);
    }
    printf("]}");
}

static void print_body(const orr_body_def *body, bool asleep) {
    const char *type = body->type == ORR_DYNAMIC ? "dynamic" : body->type == ORR_STATIC ? "static" : "kinematic";
    printf("{\"type\":\"%s\",\"turns\":%s,\"asleep\":%s,\"mass\":%.9g,\"drag\":%.9g,", type,
           json_bool(body->shape != ORR_PARTICLE && !body->fixed_rotation), json_bool(asleep), body->mass,
           fmaxf(body->drag, 0.0f));
    printf("\"x\":%.17g,\"y\":%.17g,\"angle\":%.9g,\"vx\":%.9g,\"vy\":%.9g,\"spin\":%.9g,\"shapes\":[", body->pos.x,
           body->pos.y, body->angle, body->vel.x, body->vel.y, body->spin);
    for (uint32_t i = 0; i < shape_count_of(body); i++) {
        const orr_shape_def shape = shape_of(body, i);
        fputs(comma(i), stdout);
        print_shape(&shape);
    }
    printf("]}");
}

static void print_link(const orr_link_def *link) {
    require(link->kind == ORR_ROD || link->kind == ORR_HINGE, "this peer is given only rods and hinges");
    printf("{\"kind\":\"%s\",\"a\":%" PRId64 ",\"b\":%" PRId64 ",\"collide\":%s,\"length\":%.9g,\"angle\":%.9g,",
           link->kind == ORR_ROD ? "rod" : "hinge", (int64_t)link->a - 1, (int64_t)link->b - 1,
           json_bool(link->collide), link->length, link->angle);
    printf("\"limited\":%s,\"lower\":%.9g,\"upper\":%.9g,\"motorSpeed\":%.9g,\"maxMotorForce\":%.9g",
           json_bool(link->limited), link->lower, link->upper, link->motor_speed, link->max_motor_force);
    print_point(",\"atA\":", link->at_a.x, link->at_a.y);
    const orr_pos at_b = link->b == 0 ? link->anchor : (orr_pos){link->at_b.x, link->at_b.y};
    print_point(",\"atB\":", at_b.x, at_b.y);
    putchar('}');
}

static void print_tick(const harness *run, long tick) {
    printf("{\"isMeasured\":%s", json_bool(harness_measures_tick(run, tick)));
    if (run->scenario->path) print_point(",\"goal\":", run->scenario->path(tick).x, run->scenario->path(tick).y);
    putchar('}');
}

static void print_scene(const harness *run) {
    printf("{\"dt\":%.17g,\"sleep\":%s,\"sleepSpeed\":%.9g,\"measuredCount\":%" PRIu32, SCENARIO_DT,
           json_bool(run->sleep), run->scenario->sleep_speed, run->measured_count);
    print_point(",\"gravity\":", run->gravity.x, run->gravity.y);
    printf(",\"bodies\":[");
    for (uint32_t i = 0; i < run->body_count; i++) {
        fputs(comma(i), stdout);
        print_body(&run->bodies[i], run->asleep[i]);
    }
    printf("],\"links\":[");
    for (uint32_t i = 0; i < run->link_count; i++) {
        fputs(comma(i), stdout);
        print_link(&run->links[i]);
    }
    printf("],\"ticks\":[");
    for (long tick = 1; tick <= run->ticks; tick++) {
        fputs(comma(tick - 1), stdout);
        print_tick(run, tick);
    }
    puts("]}");
    fflush(stdout);
}

static void read_exactly(void *into, size_t size) {
    require(fread(into, size, 1, stdin) == 1, "the engine stopped before its last tick");
}

int main(int argc, char **argv) {
    harness run = harness_open(argc, argv);
    print_scene(&run);
    for (long tick = 1; tick <= run.ticks; tick++) {
        double seconds = 0.0;
        read_exactly(&seconds, sizeof seconds);
        harness_time_tick(&run, tick, seconds);
        if (!harness_measures_tick(&run, tick)) continue;
        read_exactly(run.states, run.measured_count * sizeof *run.states);
        harness_measure(&run);
    }
    harness_close(&run);
    return EXIT_SUCCESS;
}
