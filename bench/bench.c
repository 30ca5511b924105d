#include "bench.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "box2d_scenarios.h"

static const char usage[] =
    "usage: orrery bench [SCENE[:SIZE]...] [--ticks N] [--runs N] [--threads N] [--json]\n\n"
    "Times the engine, and judges the result.\n"
    "  SCENE      pile, swarm, mixed (SIZE balls), cloth, pyramid (SIZE bodies a side) or rope (SIZE times\n"
    "             the load); all of these unless a scene is named\n"
    "             tumbler, large_pyramid, many_pyramids, washer, compounds, smash, junkyard, rain, spinner or\n"
    "             joint_grid, which are Box2D's benchmarks and take no SIZE; box2d stands for all ten\n"
    "  --ticks    ticks in a run (600; each of Box2D's scenes has its own number)\n"
    "  --runs     runs to take the best of (3)\n"
    "  --threads  threads for each world; the time is then the wall clock's, not one thread's CPU time\n"
    "  --json     one JSON object a line, in place of the table\n";

typedef struct options {
    const char *kernel;
    long ticks; ///< 0 unless --ticks is given.
    long runs;
    bool json;
    long threads; ///< 0 unless --threads is given.
    orr_workers workers;
} options;

typedef struct outcome {
    double ms_a_tick, bytes_a_body;
    quality quality;
    uint64_t hash;
} outcome;

static double seconds_now(const options *given) {
    struct timespec now;
    if (given->threads == 0 || !timespec_get(&now, TIME_UTC)) return cpu_seconds();
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static long ticks_of(const scenario *scene, const options *given) {
    return given->ticks > 0 ? given->ticks : scene->ticks;
}

static orr_status run_once(const scenario *scene, uint32_t size, const options *given, outcome *result) {
    orr_world_def def = orr_world_def_default();
    def.kernel = given->kernel;
    orr_world *world = NULL;
    orr_status status = orr_world_create(&def, &world);
    if (status == ORR_OK) status = orr_world_set_workers(world, given->workers);
    if (status == ORR_OK) status = scene->build(world, size);
    *result = (outcome){.quality.starting_energy = orr_world_totals(world).kinetic};
    const long ticks = ticks_of(scene, given);
    for (long tick = 1; tick <= ticks && status == ORR_OK; tick++) {
        const double start = seconds_now(given);
        status = scenario_steer(scene, world, tick);
        if (status == ORR_OK) ORR_WITH_ROOM(status, world, orr_world_step(world, SCENARIO_DT));
        result->ms_a_tick += 1e3 * (seconds_now(given) - start) * scenario_tick_weight(scene, tick, ticks);
        if (status == ORR_OK && scenario_measures_tick(scene, tick, ticks)) {
            status = scene->measure(world, size, &result->quality);
        }
    }
    const orr_counts counts = orr_world_counts(world);
    result->bytes_a_body = (double)counts.bytes / counts.bodies;
    result->hash = orr_world_hash(world);
    orr_world_destroy(world);
    return status;
}

static void print_outcome(const scenario *scene, uint32_t size, const options *given, const outcome *result) {
    if (given->json) {
        printf("{\"scene\":\"%s\",\"size\":%" PRIu32
               ",\"ticks\":%ld,\"kernel\":\"%s\",\"ms\":%.5f,\"bytes_a_body\":%.0f,\"hash\":\"%016" PRIx64
               "\",\"quality\":{",
               scene->name, size, ticks_of(scene, given), orr_kernel_name(given->kernel), result->ms_a_tick,
               result->bytes_a_body, result->hash);
    } else {
        printf("%-13s %7" PRIu32 " %6ld %10.4f %12.0f  %016" PRIx64 " ", scene->name, size, ticks_of(scene, given),
               result->ms_a_tick, result->bytes_a_body, result->hash);
    }
    for (int i = 0, printed = 0; i < FIGURES_MAX; i++) {
        if (!scene->figure_names[i]) continue;
        if (printed++ > 0) putchar(given->json ? ',' : ';');
        printf(given->json ? "\"%s\":%.6g" : " %s: %.4g", scene->figure_names[i], result->quality.figures[i]);
    }
    puts(given->json ? "}}" : "");
    fflush(stdout);
}

static bool run_scenario(const char *name, const options *given) {
    uint32_t size = 0;
    const scenario *scene = find_any_scenario(name, &size);
    outcome best = {0};
    for (long run = 0; run < given->runs; run++) {
        outcome result;
        const orr_status status = run_once(scene, size, given, &result);
        if (status != ORR_OK) {
            fprintf(stderr, "orrery bench: %s: %s\n", name, orr_status_text(status));
            return false;
        }
        if (run == 0 || result.ms_a_tick < best.ms_a_tick) best = result;
    }
    print_outcome(scene, size, given, &best);
    return true;
}

static bool run_named(const char *name, const options *given) {
    if (strcmp(name, "box2d") != 0) return run_scenario(name, given);
    for (const scenario *each = box2d_scenarios; each->name; each++) {
        if (!run_scenario(each->name, given)) return false;
    }
    return true;
}

/// Returns where a flag's number goes, or NULL if it takes none.
static long *count_of(const char *flag, options *given) {
    if (strcmp(flag, "--ticks") == 0) return &given->ticks;
    if (strcmp(flag, "--runs") == 0) return &given->runs;
    return strcmp(flag, "--threads") == 0 ? &given->threads : NULL;
}

static bool read_count(const char *text, long most, long *count) {
    char *end = NULL;
    *count = text ? strtol(text, &end, 10) : 0;
    return *count >= 1 && *count <= most && *end == '\0';
}

/// Reads the flags, and moves the names of scenes to the front.
/// @return How many there are, or -1 after printing an error.
static int read_arguments(int argc, char **argv, long threads_max, options *given) {
    int scenes = 0;
    for (int i = 0; i < argc; i++) {
        uint32_t size;
        long *count = count_of(argv[i], given);
        if (strcmp(argv[i], "--json") == 0) {
            given->json = true;
        } else if (count) {
            const long most = count == &given->threads ? threads_max : 10000000;
            if (!read_count(i + 1 < argc ? argv[i + 1] : NULL, most, count)) {
                fprintf(stderr, "orrery bench: %s needs a whole number from 1 to %ld\n", argv[i], most);
                return -1;
            }
            i++;
        } else if (strcmp(argv[i], "box2d") == 0 || find_any_scenario(argv[i], &size)) {
            argv[scenes++] = argv[i];
        } else {
            fprintf(stderr, "orrery bench: \"%s\" is not a flag, or a scene of a size that can be run\n%s", argv[i],
                    usage);
            return -1;
        }
    }
    return scenes;
}

int bench_main(int argc, char **argv, const char *kernel, bench_threads threads) {
    if (argc > 0 && (strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)) return fputs(usage, stdout) < 0;
    options given = {.kernel = kernel, .runs = 3};
    const int named = read_arguments(argc, argv, threads.count_max, &given);
    if (named < 0) return 2;
    if (!given.json) {
        printf("kernel %s; %s time, best of %ld runs\n", orr_kernel_name(kernel), given.threads > 0 ? "wall" : "CPU",
               given.runs);
        printf("%-13s %7s %6s %10s %12s  %-16s  %s\n", "scene", "size", "ticks", "ms a tick", "bytes a body", "hash",
               "quality");
    }
    static const char *const usual[] = {"pile:1000", "pile",   "swarm",    "mixed",    "cloth",
                                        "pyramid",   "rope:1", "rope:100", "rope:1000"};
    const int count = named > 0 ? named : (int)(sizeof usual / sizeof *usual);
    if (given.threads > 1 && !threads.start(&given.workers, (uint32_t)given.threads)) return 1;
    bool ok = true;
    for (int i = 0; ok && i < count; i++) ok = run_named(named > 0 ? argv[i] : usual[i], &given);
    if (given.threads > 1) threads.stop(&given.workers);
    return ok ? 0 : 1;
}
