// These tests cover what must hold over seeded random scripts.
#include "random_script.h"

enum { SEEDS = 12, COMMANDS = 120, IDS_MAX = 128, SHAPES_MAX = 3 };

static bool is_event(const cJSON *event, const char *name) {
    return strcmp(text_at(event, "event"), name) == 0;
}

// ---- Every beginning has its ending

// Gives 0 for a body that is no compound, and otherwise one more than the index.
static int shape_at(const cJSON *event, const char *name) {
    const int shape = at(event, name) ? 1 + (int)number_at(event, name) : 0;
    assert_in_range(shape, 0, SHAPES_MAX);
    return shape;
}

// Checks all that a subscriber was sent, and adds the number of contacts and of overlaps to `seen`.
static void assert_pairs_balance(client *watcher, int seen[2]) {
    static int open[2][IDS_MAX][IDS_MAX][SHAPES_MAX + 1][SHAPES_MAX + 1];
    memset(open, 0, sizeof open);
    int open_count = 0;
    for (const cJSON *event; (event = next_event(watcher, NULL));) {
        const bool sensor = is_event(event, "sensor");
        if (!sensor && !is_event(event, "collide") && !is_event(event, "separate")) continue;
        const bool begins = sensor ? strcmp(text_at(event, "state"), "enter") == 0 : is_event(event, "collide");
        const int a = (int)number_at(event, sensor ? "sensor" : "a");
        const int b = (int)number_at(event, sensor ? "body" : "b");
        assert_true(a < IDS_MAX && b < IDS_MAX && (sensor || b == 0 || a < b));
        int *pair = &open[sensor][a][b][shape_at(event, sensor ? "shape" : "shape_a")][shape_at(event, "shape_b")];
        *pair += begins ? 1 : -1;
        assert_in_range(*pair, 0, b == 0 ? 4 : 1); // There are four walls.
        open_count += begins ? 1 : -1;
        seen[sensor] += begins;
    }
    assert_int_equal(open_count, 0);
}

static void remove_every_body(client *me) {
    for (const cJSON *body = at(must(me, "{'cmd':'snapshot'}"), "bodies.0"); body; body = body->next) {
        must(me, "{'cmd':'remove','body':%d}", (int)number_at(body, "id"));
    }
}

static void every_collide_has_its_separate_and_every_enter_its_leave(void **state) {
    static const char subscribe[] = "{'cmd':'subscribe','rate':0,'events':['collide','separate','sensor']";
    enum { ALL, FAST, FEW, LATE, FICKLE, WATCHERS };
    int seen[WATCHERS][2] = {{0}};
    for (uint32_t round = 1; round <= SEEDS; round++) {
        uint32_t seed = round;
        client *me = start_paused();
        client *watchers[WATCHERS];
        for (int i = 0; i < WATCHERS; i++) watchers[i] = join(NULL);
        populate(me, &seed);
        must(watchers[ALL], "%s}", subscribe);
        must(watchers[FAST], "%s,'min_speed':3}", subscribe);
        must(watchers[FEW], "%s,'bodies':[4,5,6]}", subscribe);
        for (int i = 0; i < COMMANDS; i++) {
            if (i == COMMANDS / 2) must(watchers[LATE], "%s}", subscribe);
            if (i % 10 == 0) must(watchers[FICKLE], "%s,%s}", subscribe, i % 20 ? "'bodies':[]" : "'min_speed':1");
            send_random_command(me, &seed);
        }
        remove_every_body(me);
        must(me, "{'cmd':'step'}");
        for (int i = 0; i < WATCHERS; i++) assert_pairs_balance(watchers[i], seen[i]);
    }
    for (int i = 0; i < WATCHERS; i++) assert_true(seen[i][0] > 50 && seen[i][1] > 10);
    for (int i = FAST; i < WATCHERS; i++) assert_true(seen[i][0] < seen[ALL][0]);
}

// ---- A failed batch

static void append(char *list, size_t room, const char *command) {
    const size_t used = strlen(list);
    (void)snprintf(list + used, room - used, "%s,", command);
}

// Two worlds get the same commands, and one gets failing batches as well. They must never differ.
static void a_batch_that_fails_at_any_index_leaves_no_trace(void **state) {
    int deepest = 0;
    for (uint32_t round = 1; round <= SEEDS; round++) {
        uint32_t seeds[] = {round, round, ~round};
        client *me = start_paused();
        client *twin = join(NULL);
        must(twin, "{'cmd':'create','paused':true}");
        populate(me, &seeds[0]);
        populate(twin, &seeds[1]);
        for (int i = 0; i < COMMANDS / 3; i++) {
            send_random_command(me, &seeds[0]);
            send_random_command(twin, &seeds[1]);
            const cJSON *before = must(me, "{'cmd':'snapshot'}");
            const char *hash = hash_of(twin);
            char list[4096] = "";
            for (int tries = 0, length = 0; tries < 6; tries++) {
                const command_text edit = random_edit(&seeds[2], before);
                const cJSON *reply = ask(me, "{'cmd':'batch','commands':[%s%s,{'cmd':'no'}]}", list, edit.text);
                const int index = (int)number_at(reply, "error.index");
                assert_in_range(index, length, length + 1);
                assert_string_equal(hash_of(me), hash);
                if (index > length) append(list, sizeof list, edit.text);
                length = index;
                if (index > deepest) deepest = index;
            }
            assert_same(must(me, "{'cmd':'snapshot'}"), before);
        }
        static const char take_ids[] = "{'cmd':'batch','commands':[{'cmd':'add','name':'last'},"
                                       "{'cmd':'link','a':'last','anchor':[0,0]},{'cmd':'grab','body':'last'}]}";
        assert_same(must(me, "%s", take_ids), must(twin, "%s", take_ids));
    }
    assert_int_equal(deepest, 6);
}

// ---- A mirror

static const char *const kinds[] = {"bodies", "links", "grabs"};

typedef struct mirror {
    cJSON *things[COUNT(kinds)][IDS_MAX];
    const cJSON *settings;
} mirror;

static void mirror_put(mirror *self, size_t kind, double id, const cJSON *thing) {
    assert_in_range(id, 0, IDS_MAX - 1);
    cJSON_Delete(self->things[kind][(int)id]);
    self->things[kind][(int)id] = cJSON_Duplicate(thing, true);
}

static void mirror_clear(mirror *self) {
    for (size_t i = 0; i < COUNT(kinds) * IDS_MAX; i++)
        mirror_put(self, i % COUNT(kinds), (int)(i / COUNT(kinds)), NULL);
}

static void mirror_move(mirror *self, const cJSON *snapshot) {
    for (const cJSON *body = at(snapshot, "bodies.0"); body; body = body->next) {
        cJSON *known = self->things[0][(int)number_at(body, "id")];
        assert_non_null(known); // A `change` must have told of it.
        for (const cJSON *value = body->child; value; value = value->next) {
            if (at(known, value->string)) cJSON_ReplaceItemInObject(known, value->string, cJSON_Duplicate(value, true));
        }
    }
}

static void mirror_apply(mirror *self, const cJSON *event) {
    if (is_event(event, "snapshot")) mirror_move(self, event);
    if (is_event(event, "world")) mirror_clear(self);
    if (!is_event(event, "world") && !is_event(event, "change")) return;
    if (at(event, "settings")) self->settings = at(event, "settings");
    for (size_t kind = 0; kind < COUNT(kinds); kind++) {
        const cJSON *each = NULL;
        cJSON_ArrayForEach(each, at(event, kinds[kind])) mirror_put(self, kind, number_at(each, "id"), each);
        cJSON_ArrayForEach(each, at(at(event, "removed"), kinds[kind])) {
            assert_non_null(self->things[kind][each->valueint]);
            mirror_put(self, kind, each->valuedouble, NULL);
        }
    }
}

// Motion is rounded. Whether a body sleeps, and a link's force and travel, change from tick to tick and are not
// streamed.
static void assert_mirrors(const cJSON *copy, const cJSON *truth, bool is_link) {
    assert_int_equal(cJSON_GetArraySize(copy), cJSON_GetArraySize(truth));
    for (const cJSON *value = truth->child; value; value = value->next) {
        const char *name = value->string;
        const bool is_reading = is_link && (strcmp(name, "force") == 0 || strstr(name, "travel") == name);
        if (strcmp(name, "asleep") == 0 || is_reading) continue;
        if (strcmp(name, "pos") == 0 || strcmp(name, "vel") == 0) {
            assert_close(number_at(at(copy, name), "0"), number_at(value, "0"), 1e-3);
            assert_close(number_at(at(copy, name), "1"), number_at(value, "1"), 1e-3);
        } else if (strcmp(name, "angle") == 0 || strcmp(name, "spin") == 0) {
            assert_close(number_at(copy, name), value->valuedouble, 1e-3);
        } else {
            assert_same(at(copy, name), value);
        }
    }
}

static void assert_mirror_is_true(mirror *self, client *watcher) {
    for (const cJSON *event; (event = next_event(watcher, NULL));) mirror_apply(self, event);
    const cJSON *truth = must(watcher, "{'cmd':'snapshot'}");
    for (size_t kind = 0; kind < COUNT(kinds); kind++) {
        int count = 0;
        for (int id = 0; id < IDS_MAX; id++) count += self->things[kind][id] != NULL;
        assert_int_equal(count, count_at(truth, kinds[kind]));
        for (const cJSON *each = at(at(truth, kinds[kind]), "0"); each; each = each->next) {
            assert_mirrors(self->things[kind][(int)number_at(each, "id")], each, kind == 1);
        }
    }
    assert_same(self->settings, at(must(watcher, "{'cmd':'configure'}"), "settings"));
}

static void a_mirror_built_from_events_equals_the_snapshot(void **state) {
    static mirror copy;
    for (uint32_t round = 1; round <= SEEDS; round++) {
        uint32_t seed = round;
        uint64_t now_ns = 0;
        client *me = start_paused();
        client *watcher = join(NULL);
        populate(me, &seed);
        must(watcher, "{'cmd':'subscribe','rate':%d}", round % 2 ? 60 : 7);
        for (int i = 0; i < COMMANDS / 4; i++) {
            const bool live = draw(&seed, 2);
            proto_session_set_congested(watcher->session, draw(&seed, 4) == 0);
            for (int burst = 0; burst < 4; burst++) {
                if (live) must(me, "{'cmd':'resume'}");
                send_random_command(me, &seed);
                run_clock(me, now_ns += draw(&seed, 3) * SECOND_NS / 50);
            }
            must(me, "{'cmd':'pause'}");
            proto_session_set_congested(watcher->session, false);
            assert_mirror_is_true(&copy, watcher);
        }
    }
    mirror_clear(&copy);
}

static void watching_changes_no_result(void **state) {
    for (uint32_t round = 1; round <= SEEDS / 3; round++) {
        char hashes[2][17];
        for (int watched = 0; watched < 2; watched++) {
            uint32_t seed = round;
            client *me = start_paused();
            if (watched) must(me, "{'cmd':'subscribe','events':['collide','separate','sensor','break','sleep']}");
            populate(me, &seed);
            for (int i = 0; i < COMMANDS; i++) send_random_command(me, &seed);
            (void)snprintf(hashes[watched], sizeof hashes[watched], "%s", hash_of(me));
        }
        assert_string_equal(hashes[0], hashes[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(every_collide_has_its_separate_and_every_enter_its_leave),
        TEST(a_batch_that_fails_at_any_index_leaves_no_trace),
        TEST(a_mirror_built_from_events_equals_the_snapshot),
        TEST(watching_changes_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
