// Prints what commands cost, from their text to their reply, in a small pile and in one a hundred times as large.
// Nothing that a command does may depend on the size of the world, so the two columns should agree.
#include <protocol/protocol.h>

#include "generated.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SMALL = 1000, LARGE = 100000, REPEATS = 5000, ROUNDS = 5 };

typedef struct trial {
    const char *title;
    const char *command;
    bool fails;
} trial;

static const trial trials[] = {
    {"batch of two",
     "{\"cmd\":\"batch\",\"commands\":[{\"cmd\":\"push\",\"body\":7,\"impulse\":[0,0.0001]},"
     "{\"cmd\":\"set\",\"body\":8,\"friction\":0.5,\"name\":\"eight\"}]}",
     false},
    {"batch of two, undone",
     "{\"cmd\":\"batch\",\"commands\":[{\"cmd\":\"remove\",\"body\":7},{\"cmd\":\"remove\",\"body\":7}]}", true},
};

static void require(bool holds, const char *what) {
    if (holds) return;
    (void)fprintf(stderr, "could not %s\n", what);
    exit(EXIT_FAILURE);
}

// Returns whether the command failed.
static bool run(proto_hub *hub, proto_session *session, const char *command) {
    const proto_limits limits = proto_limits_default();
    proto_session_submit(session, proto_parse(&limits, &(proto_text){.bytes = command, .size = strlen(command)}));
    while (proto_hub_busy(hub)) proto_hub_work(hub);
    proto_message *reply = proto_session_take(session);
    const bool failed = proto_message_is_error(reply);
    proto_message_release(reply);
    return failed;
}

static double best_microseconds(proto_hub *hub, proto_session *session, const trial *what) {
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const clock_t start = clock();
        for (int i = 0; i < REPEATS; i++) require(run(hub, session, what->command) == what->fails, "run the batch");
        const double each = (double)(clock() - start) * 1e6 / CLOCKS_PER_SEC / REPEATS;
        if (round == 0 || each < best) best = each;
    }
    return best;
}

static double measure(uint32_t balls, const trial *what) {
    const proto_hub_def def = proto_hub_def_default();
    proto_failure failure;
    proto_hub *hub = proto_hub_create(&def, &failure);
    require(hub != NULL, "make a hub");
    proto_session *session = proto_session_open(hub, &(proto_session_def){0});
    require(session != NULL, "open a session");

    // No command makes a pile of a chosen size, so it is built behind the hub's back, while nobody is watching.
    const generated_scene *pile = generated_scenes;
    while (strcmp(pile->name, "pile") != 0) pile++;
    require(pile->build(proto_hub_engine(hub, "main"), balls) == ORR_OK, "build the pile");
    require(!run(hub, session, "{\"cmd\":\"step\",\"ticks\":20}"), "step");

    const double cost = best_microseconds(hub, session, what);
    proto_session_close(session);
    proto_hub_destroy(hub);
    return cost;
}

int main(void) {
    printf("%-22s %12s %14s %7s\n", "CPU time, us", "pile 1,000", "pile 100,000", "ratio");
    for (size_t i = 0; i < sizeof trials / sizeof *trials; i++) {
        const double small = measure(SMALL, &trials[i]);
        const double large = measure(LARGE, &trials[i]);
        printf("%-22s %12.2f %14.2f %7.2f\n", trials[i].title, small, large, large / small);
    }
    return EXIT_SUCCESS;
}
