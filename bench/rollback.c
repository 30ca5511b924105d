// Prints what a rollback of 8 ticks costs against a plain tick, in microseconds of CPU time, as JSON. The world has the
// rules on stdin, which must take the arena's input, and four players who each change that ten times a second.
#include "commands/commands.h"
#include "prediction/guesses.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define DT (1.0 / 60)
enum { DEPTH = 8, PLAYERS = 4, TICKS_PER_INPUT = 6 };
// A round is long enough for the clock, and short enough that both of its halves meet the same machine.
enum { TICKS_PER_ROUND = 60, TICKS_PER_ROLLBACK = 4, WARM_UP_ROUNDS = 20, ROUNDS = 61 };

static const char *const names[PLAYERS] = {"ann", "bob", "cy", "di"};

typedef struct game {
    proto_world *world;
    uint32_t random;
} game;

static void require(bool holds, const char *what) {
    if (holds) return;
    (void)fprintf(stderr, "could not run: %s\n", what);
    exit(EXIT_FAILURE);
}

static double cpu_microseconds(void) {
    return (double)clock() * 1e6 / CLOCKS_PER_SEC;
}

static void run(proto_world *world, const char *name, const char *field, const char *value) {
    cJSON *command = cJSON_CreateObject();
    cJSON_AddStringToObject(command, "cmd", name);
    cJSON_AddStringToObject(command, field, value);
    sim_error error;
    require(proto_command_redo(world, (sim_actor){0}, command, NOWHERE, NULL, &error), error.message);
    cJSON_Delete(command);
}

static game start_game(proto_hub *hub, const char *source) {
    proto_world *world = proto_world_create(hub, "game");
    require(world != NULL, "a world");
    run(world, "rules", "source", source);
    for (int i = 0; i < PLAYERS; i++) run(world, "join", "player", names[i]);
    return (game){world, .random = 1};
}

static int draw(game *self, uint32_t count) {
    self->random = self->random * 1664525 + 1013904223;
    return (int)((self->random >> 16) % count);
}

// @return The time that the tick took, without the input before it.
static double play_tick(game *self) {
    static const char *const actions[] = {"jump", "fire", "fire", "drop", "bomb"};
    sim_world *sim = &self->world->sim;
    const uint64_t turn = sim_tick(sim) % TICKS_PER_INPUT;
    if (turn < PLAYERS) {
        char data[64];
        const int x = draw(self, 3) - 1;
        (void)snprintf(data, sizeof data, "{\"x\":%d,\"%s\":true}", x, actions[draw(self, COUNT_OF(actions))]);
        sim_error error;
        require(proto_apply_input(sim, &(sim_input_args){names[turn], .data = data}, &error), error.message);
    }
    const double start = cpu_microseconds();
    require(sim_advance(sim, DT), "a tick");
    return cpu_microseconds() - start;
}

static double mean_tick(game *plain) {
    double sum = 0;
    for (int i = 0; i < TICKS_PER_ROUND; i++) sum += play_tick(plain);
    return sum / TICKS_PER_ROUND;
}

// The predicted world is given the inputs that are to come, so its ticks have as much to do as the plain ones.
static double mean_rollback(game *confirmed, game *predicted, sim_scratch *scratch) {
    double sum = 0;
    for (int i = 0; i < TICKS_PER_ROUND; i += TICKS_PER_ROLLBACK) {
        for (int tick = 0; tick < TICKS_PER_ROLLBACK; tick++) play_tick(confirmed);
        const double start = cpu_microseconds();
        require(sim_copy(&predicted->world->sim, &confirmed->world->sim, scratch), "a copy");
        sum += cpu_microseconds() - start;
        predicted->random = confirmed->random;
        for (int tick = 0; tick < DEPTH; tick++) sum += play_tick(predicted);
    }
    return sum * TICKS_PER_ROLLBACK / TICKS_PER_ROUND;
}

static int compare_numbers(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

static double median(double values[ROUNDS]) {
    qsort(values, ROUNDS, sizeof *values, compare_numbers);
    return values[ROUNDS / 2];
}

// The plain ticks are those of a world of its own that plays the same game, so no rollback cools their caches.
int main(void) {
    static char source[SOURCE_BYTES_MAX + 1];
    require(fread(source, 1, SOURCE_BYTES_MAX, stdin) > 0, "there are no rules on stdin");
    proto_hub_def def = proto_hub_def_default();
    def.clockless = true;
    proto_failure failure;
    proto_hub *hub = proto_hub_create(&def, &failure);
    require(hub != NULL, failure.message);
    game games[] = {start_game(hub, source), start_game(hub, source), start_game(hub, source)};
    sim_scratch scratch = {0};

    double ticks[ROUNDS];
    double rollbacks[ROUNDS];
    double ratios[ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
        const int at = round < 0 ? 0 : round;
        ticks[at] = mean_tick(&games[0]);
        rollbacks[at] = mean_rollback(&games[1], &games[2], &scratch);
        ratios[at] = rollbacks[at] / ticks[at];
    }
    require(sim_hash(&games[0].world->sim) == sim_hash(&games[1].world->sim), "the same game twice");
    require(median(ticks) > 0, "a clock");
    printf("{\"tick\":%.1f,\"rollback\":%.1f,\"ratio\":%.2f}\n", median(ticks), median(rollbacks), median(ratios));

    free(scratch.items);
    for (size_t i = 0; i < COUNT_OF(games); i++) proto_world_free(games[i].world);
    proto_hub_destroy(hub);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
