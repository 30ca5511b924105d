// Runs the harness for an engine in another process, over stdin and stdout.
//
// It first prints the scene as one line of JSON. For each measured tick, it then reads the bodies' states as the
// doubles of body_state. Finally it reads one more double, the CPU seconds that the steps took, and prints the outcome
// as one line of JSON.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

static const char *json_bool(bool value) {
    return value ? "true" : "false";
}

static void print_body(const orr_body_def *body) {
    const char *shape = body->shape == ORR_CIRCLE ? "circle" : body->shape == ORR_BOX ? "box" : "particle";
    printf("{\"shape\":\"%s\",\"isStatic\":%s,\"turns\":%s,", shape, json_bool(body->type == ORR_STATIC),
           json_bool(body->shape != ORR_PARTICLE && !body->fixed_rotation));
    printf("\"x\":%.17g,\"y\":%.17g,\"angle\":%.9g,\"vx\":%.9g,\"vy\":%.9g,\"spin\":%.9g,", body->pos.x, body->pos.y,
           body->angle, body->vel.x, body->vel.y, body->spin);
    printf("\"radius\":%.9g,\"width\":%.9g,\"height\":%.9g,\"mass\":%.9g,\"friction\":%.9g,\"restitution\":%.9g}",
           body->radius, body->size.x, body->size.y, body->mass, body->friction, body->restitution);
}

static void print_scene(const harness *run) {
    printf("{\"dt\":%.17g,\"gravity\":{\"x\":%.9g,\"y\":%.9g},", SCENARIO_DT, run->gravity.x, run->gravity.y);
    printf("\"measuredCount\":%" PRIu32 ",\"measuredEveryTick\":%s,\"bodies\":[", run->measured_count,
           json_bool(run->scenario->sample_ticks == 1));
    for (uint32_t i = 0; i < run->body_count; i++) {
        if (i > 0) putchar(',');
        print_body(&run->bodies[i]);
    }
    printf("],\"rods\":[");
    for (uint32_t i = 0; i < run->link_count; i++) {
        const orr_link_def *rod = &run->links[i];
        printf("%s{\"a\":%" PRIu64 ",\"b\":%" PRIu64 ",\"length\":%.9g}", i > 0 ? "," : "", rod->a - 1, rod->b - 1,
               rod->length);
    }
    puts("]}");
    fflush(stdout);
}

static void read_exactly(void *into, size_t size) {
    require(fread(into, size, 1, stdin) == 1, "the engine stopped before its last tick");
}

int main(int argc, char **argv) {
    harness run = harness_open(argc, argv);
    harness_require_plain(&run);
    print_scene(&run);
    for (long tick = 1; tick <= run.ticks; tick++) {
        if (!harness_measures_tick(&run, tick)) continue;
        read_exactly(run.states, run.measured_count * sizeof *run.states);
        harness_measure(&run);
    }
    double seconds = 0.0;
    read_exactly(&seconds, sizeof seconds);
    run.ms_a_tick = 1e3 * seconds / (double)run.ticks;
    harness_close(&run);
    return EXIT_SUCCESS;
}
