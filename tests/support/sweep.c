#include "sweep.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../engine/src/step/validate.h"

enum { FAILURES_SHOWN = 6 };

/// The case that is being tried.
static struct {
    rng source;
    char drawn[2048], fault[512];
    orr_pos origin;
    double tilt;
    uint64_t tick;
    orr_world *worlds[4];
    size_t world_count;
    void *blocks[128];
    size_t block_count;
} trial;

static jmp_buf end_of_case;
static bool tracing;

/// How often a choice was drawn in this sweep, and how often the case then failed.
typedef struct tally {
    const char *name, *choice;
    int tried, failed;
    bool in_this_case;
} tally;

static tally tallies[128];
static size_t tally_count;

#define END_CASE(...) (snprintf(trial.fault, sizeof trial.fault, __VA_ARGS__), longjmp(end_of_case, 1))

void require_range(const char *what, double actual, double low, double high, int line) {
    if (actual >= low && actual <= high) return;
    END_CASE("line %d, tick %llu: %s is %.6g, not from %.6g to %.6g", line, (unsigned long long)trial.tick, what,
             actual, low, high);
}

static double note_number(const char *name, double value) {
    const size_t used = strlen(trial.drawn);
    snprintf(trial.drawn + used, sizeof trial.drawn - used, " %s=%.5g", name, value);
    return value;
}

static void note_choice(const char *name, const char *choice) {
    const size_t used = strlen(trial.drawn);
    snprintf(trial.drawn + used, sizeof trial.drawn - used, " %s=%s", name, choice);
    size_t i = 0;
    while (i < tally_count && (strcmp(tallies[i].name, name) != 0 || strcmp(tallies[i].choice, choice) != 0)) i++;
    assert_true(i < COUNT(tallies));
    if (i == tally_count) tallies[tally_count++] = (tally){.name = name, .choice = choice};
    tallies[i].in_this_case = true;
}

static double or_an_end(double value, double low, double high) {
    const uint32_t lot = random_below(&trial.source, 10);
    return lot == 0 ? low : lot == 1 ? high : value;
}

double draw_in(const char *name, double low, double high) {
    return note_number(name, or_an_end(random_in(&trial.source, low, high), low, high));
}

double draw_scale(const char *name, double low, double high) {
    assert_true(low > 0 && low <= high);
    return note_number(name, or_an_end(random_scale(&trial.source, low, high), low, high));
}

double draw_or_zero(const char *name, double low, double high) {
    return random_below(&trial.source, 2) ? draw_in(name, low, high) : note_number(name, 0);
}

int draw_count(const char *name, int low, int high) {
    return (int)note_number(name, low + (int)random_below(&trial.source, (uint32_t)(high - low + 1)));
}

int draw_choice(const char *name, const char *const *choices, uint32_t allowed) {
    assert_true(allowed != 0);
    uint32_t index = random_below(&trial.source, 32);
    while (!(allowed >> index & 1)) index = random_below(&trial.source, 32);
    note_choice(name, choices[index]);
    return (int)index;
}

bool draw_flag(const char *name) {
    static const char *const answers[] = {"no", "yes"};
    return draw_choice(name, answers, 3);
}

double draw_sign(const char *name) {
    return note_number(name, random_below(&trial.source, 2) ? 1 : -1);
}

const int *draw_order(const char *name, int count) {
    enum { RISING, FALLING, SHUFFLED };
    static const char *const orders[] = {"rising", "falling", "shuffled"};
    const int kind = draw_choice(name, orders, 7);
    int *order = case_memory(count, sizeof *order);
    for (int i = 0; i < count; i++) {
        const int other = kind == SHUFFLED ? (int)random_below(&trial.source, i + 1) : i;
        order[i] = order[other];
        order[other] = kind == FALLING ? count - 1 - i : i;
    }
    return order;
}

// The tilt is rounded as a body's angle is, so that faces which are parallel in the frame are parallel in the world.
void draw_frame(double tilt) {
    trial.tilt = (float)tilt;
    if (draw_flag("far")) trial.origin = (orr_pos){40000.3, -29999.6};
}

double frame_tilt(void) {
    return trial.tilt;
}

orr_pos frame_origin(void) {
    return trial.origin;
}

orr_pos turned(orr_pos vector, double angle) {
    return (orr_pos){vector.x * cos(angle) - vector.y * sin(angle), vector.x * sin(angle) + vector.y * cos(angle)};
}

orr_pos frame_gravity(void) {
    return turned((orr_pos){0, -G}, -trial.tilt);
}

orr_vec2 to_world(double x, double y) {
    const orr_pos vector = turned((orr_pos){x, y}, trial.tilt);
    return (orr_vec2){(float)vector.x, (float)vector.y};
}

orr_world *case_world(bool gravity) {
    orr_world_def def = orr_world_def_default();
    if (!gravity) def.settings.gravity.y = 0;
    assert_true(trial.world_count < COUNT(trial.worlds));
    assert_int_equal(orr_world_create(&def, &trial.worlds[trial.world_count]), ORR_OK);
    if (tracing) printf("world %zu\n", trial.world_count);
    return trial.worlds[trial.world_count++];
}

void *case_memory(size_t count, size_t size) {
    assert_true(trial.block_count < COUNT(trial.blocks));
    void *block = calloc(count, size);
    assert_non_null(block);
    return trial.blocks[trial.block_count++] = block;
}

pose pose_of(const orr_world *world, orr_body_id id) {
    orr_body_def def;
    if (orr_body_get(world, id, &def, NULL) != ORR_OK) END_CASE("body %llu is gone", (unsigned long long)id);
    const orr_pos pos = turned((orr_pos){def.pos.x - trial.origin.x, def.pos.y - trial.origin.y}, -trial.tilt);
    const orr_pos vel = turned((orr_pos){def.vel.x, def.vel.y}, -trial.tilt);
    return (pose){pos.x, pos.y, remainder(def.angle - trial.tilt, 2 * PI), vel.x, vel.y, def.spin};
}

static void print_pose(const orr_world *world, orr_body_id id) {
    const pose now = pose_of(world, id);
    printf(" body %llu pos %.6f %.6f angle %.6f vel %.5f %.5f spin %.5f\n", (unsigned long long)id, now.x, now.y,
           now.angle, now.vx, now.vy, now.spin);
}

static void print_moving_bodies(const orr_world *world) {
    size_t index = 0;
    while (trial.worlds[index] != world) index++;
    for (orr_body_id id = 1; id <= orr_world_progress(world).last_body; id++) {
        orr_body_def def;
        if (orr_body_get(world, id, &def, NULL) != ORR_OK || def.type == ORR_STATIC) continue;
        printf("world %zu tick %llu", index, (unsigned long long)trial.tick);
        print_pose(world, id);
    }
}

orr_body_id place(orr_world *world, orr_body_def def) {
    const orr_pos offset = turned(def.pos, trial.tilt);
    def.pos = (orr_pos){trial.origin.x + offset.x, trial.origin.y + offset.y};
    def.vel = to_world(def.vel.x, def.vel.y);
    def.angle = (float)(def.angle + trial.tilt);
    orr_body_id id = 0;
    orr_status status;
    ORR_WITH_ROOM(status, world, orr_body_add(world, &def, &id));
    if (status == ORR_BAD_VALUE)
        END_CASE("a body is refused: %s %s", orr_world_refusal(world).field, orr_world_refusal(world).reason);
    assert_int_equal(status, ORR_OK);
    if (tracing) {
        printf("add shape %d type %d", def.shape, def.type);
        print_pose(world, id);
    }
    return id;
}

void place_all(orr_world *world, const orr_body_def *defs, int count, orr_body_id *ids) {
    const int *order = draw_order("ids", count);
    for (int i = 0; i < count; i++) ids[order[i]] = place(world, defs[order[i]]);
}

void set_velocity(orr_world *world, orr_body_id id, double vx, double vy) {
    EDIT(world, id, def.vel = to_world(vx, vy));
}

void advance(orr_world *world, int ticks) {
    for (int i = 0; i < ticks; i++) {
        must(world, orr_world_step(world, DT));
        trial.tick = orr_world_progress(world).tick;
        if (tracing) print_moving_bodies(world);
    }
}

void advance_to_sleep(orr_world *world, double seconds) {
    for (int tick = 0; tick * DT < seconds && !orr_world_asleep(world); tick++) advance(world, 1);
}

static void try_and_validate(const law *swept) {
    if (setjmp(end_of_case)) return;
    swept->try_case();
    for (size_t i = 0; i < trial.world_count; i++) {
        const char *problem = orr_validate_world(trial.worlds[i]);
        if (problem) END_CASE("at the end, %s", problem);
    }
}

/// A case depends only on its number and the name of its law.
static bool case_fails(const law *swept, int number) {
    memset(&trial, 0, sizeof trial);
    for (const char *letter = swept->name; *letter; letter++) trial.source.state = 31 * trial.source.state + *letter;
    trial.source.state += 0x9E3779B97F4A7C15u * (uint64_t)number;
    try_and_validate(swept);
    while (trial.world_count > 0) orr_world_destroy(trial.worlds[--trial.world_count]);
    while (trial.block_count > 0) free(trial.blocks[--trial.block_count]);
    const bool failed = trial.fault[0] != 0;
    for (tally *entry = tallies; entry < tallies + tally_count; entry++) {
        entry->tried += entry->in_this_case;
        entry->failed += entry->in_this_case && failed;
        entry->in_this_case = false;
    }
    return failed;
}

static int by_name_and_choice(const void *left, const void *right) {
    const tally *a = left;
    const tally *b = right;
    const int order = strcmp(a->name, b->name);
    return order != 0 ? order : strcmp(a->choice, b->choice);
}

static void print_tallies(void) {
    qsort(tallies, tally_count, sizeof *tallies, by_name_and_choice);
    printf("failures by choice:");
    for (size_t i = 0; i < tally_count; i++) {
        if (i == 0 || strcmp(tallies[i].name, tallies[i - 1].name) != 0) printf(" [%s]", tallies[i].name);
        printf(" %s %d/%d", tallies[i].choice, tallies[i].failed, tallies[i].tried);
    }
    printf("\n");
}

static int number_from(const char *variable, int otherwise) {
    const char *given = getenv(variable);
    return given ? (int)strtol(given, NULL, 10) : otherwise;
}

/// The optimised build tries all the cases. A law that may miss a share of them needs them all under ASan too.
static int cases_to_try(const law *swept) {
#ifdef ORR_UNDER_ASAN
    if (swept->share_missed == 0) return (swept->cases + 2) / 3;
#endif
    return swept->cases;
}

static void sweep(void **state) {
    const law *swept = *state;
    tracing = getenv("ORRERY_CASE") != NULL;
    const int first = number_from("ORRERY_CASE", 0);
    const int count = tracing ? 1 : number_from("ORRERY_SEEDS", cases_to_try(swept));
    int failures = 0;
    tally_count = 0;
    for (int number = first; number < first + count; number++) {
        const bool failed = case_fails(swept, number);
        failures += failed;
        if (tracing || (failed && failures <= FAILURES_SHOWN))
            printf("case %d: %s |%s\n", number, failed ? trial.fault : "holds", trial.drawn);
    }
    if (failures == 0) return;
    print_tallies();
    printf("%s: %d of %d cases fail\n", swept->name, failures, count);
    fflush(stdout);
    if (failures > swept->share_missed * count) fail();
}

int sweep_laws(const law *laws, size_t count) {
    struct CMUnitTest tests[32];
    if (count > COUNT(tests)) return 1;
    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){.name = laws[i].name, .test_func = sweep, .initial_state = (void *)&laws[i]};
    cmocka_set_test_filter(getenv("ORRERY_TEST"));
    return _cmocka_run_group_tests("laws", tests, count, NULL, NULL) != 0;
}
