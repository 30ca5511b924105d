// Prints what `fork` and `save` cost on a settled pile of 10,000 balls, against one of its ticks.
#include "piled_hub.h"

#include <stdio.h>
#include <stdlib.h>

enum { BALLS = 10000, SETTLING_TICKS = 600, TICKS = 20, ROUNDS = 21 };

typedef struct benchmark {
    const char *title, *command;
    int repeats; ///< The number of operations that the command performs.
} benchmark;

static const benchmark benchmarks[] = {
    {"tick", "{\"cmd\":\"step\",\"ticks\":20}", TICKS},
    {"fork", "{\"cmd\":\"fork\",\"as\":\"copy\"}", 1},
    {"the fork's first tick", "{\"cmd\":\"step\",\"world\":\"copy\"}", 1},
    {"destroy", "{\"cmd\":\"destroy\",\"world\":\"copy\"}", 1},
    {"save", "{\"cmd\":\"save\"}", 1},
};

enum { BENCHMARKS = sizeof benchmarks / sizeof *benchmarks };

static int compare_times(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

int main(void) {
    const piled_hub pile = piled_hub_open(BALLS, SETTLING_TICKS);
    double ms[BENCHMARKS][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < BENCHMARKS; i++) {
            const double start = cpu_seconds();
            piled_hub_run(&pile, benchmarks[i].command, false);
            ms[i][round] = (cpu_seconds() - start) * 1e3 / benchmarks[i].repeats;
        }
    }
    piled_hub_close(&pile);

    printf("%-22s %10s %8s\n", "median CPU time", "ms", "ticks");
    for (int i = 0; i < BENCHMARKS; i++) {
        qsort(ms[i], ROUNDS, sizeof ms[i][0], compare_times);
        printf("%-22s %10.2f %8.2f\n", benchmarks[i].title, ms[i][ROUNDS / 2], ms[i][ROUNDS / 2] / ms[0][ROUNDS / 2]);
    }
    return EXIT_SUCCESS;
}
