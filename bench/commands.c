// Prints what commands cost, from their text to their reply, in a small pile and in one a hundred times as large.
// Nothing that a command does may depend on the size of the world, so the two columns should agree.
#include "piled_hub.h"

#include <stdio.h>
#include <stdlib.h>

enum { SMALL = 1000, LARGE = 100000, REPEATS = 5000, ROUNDS = 5 };

typedef struct benchmark {
    const char *title;
    const char *command;
    bool fails;
} benchmark;

static const benchmark benchmarks[] = {
    {"batch of two",
     "{\"cmd\":\"batch\",\"commands\":[{\"cmd\":\"push\",\"body\":7,\"impulse\":[0,0.0001]},"
     "{\"cmd\":\"set\",\"body\":8,\"friction\":0.5,\"name\":\"eight\"}]}",
     false},
    {"batch of two, undone",
     "{\"cmd\":\"batch\",\"commands\":[{\"cmd\":\"remove\",\"body\":7},{\"cmd\":\"remove\",\"body\":7}]}", true},
};

static double measure(uint32_t balls, const benchmark *what) {
    const piled_hub pile = piled_hub_open(balls, 20);
    double best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = cpu_seconds();
        for (int i = 0; i < REPEATS; i++) piled_hub_run(&pile, what->command, what->fails);
        const double seconds = cpu_seconds() - start;
        if (round == 0 || seconds < best) best = seconds;
    }
    piled_hub_close(&pile);
    return best * 1e6 / REPEATS;
}

int main(void) {
    printf("%-22s %12s %14s %7s\n", "CPU time, us", "pile 1,000", "pile 100,000", "ratio");
    for (size_t i = 0; i < sizeof benchmarks / sizeof *benchmarks; i++) {
        const double small = measure(SMALL, &benchmarks[i]);
        const double large = measure(LARGE, &benchmarks[i]);
        printf("%-22s %12.2f %14.2f %7.2f\n", benchmarks[i].title, small, large, large / small);
    }
    return EXIT_SUCCESS;
}
