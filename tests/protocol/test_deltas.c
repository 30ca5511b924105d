// These tests cover deltas, regions and binary snapshots: who is sent what, and that every client ends with the right
// world.
#include "mirror.h"
#include "random_script.h"

#define REGION "'region':{'min':[-2,0.6],'max':[1.5,4]}"

static const char one_moving_one_resting[] =
    "{'cmd':'add','bodies':[{'pos':[-3,2],'vel':[1,0],'gravity_scale':0},{'pos':[0,7],'gravity_scale':0}]}";

static void a_delta_lists_only_what_changed(void **state) {
    client *me = start_paused();
    must(me, "%s", one_moving_one_resting);
    must(me, "{'cmd':'subscribe','delta':true}");
    must(me, "{'cmd':'step','ticks':2,'dt':0.5}");
    const cJSON *first = next_event(me, "snapshot");
    assert_true(cJSON_IsTrue(at(first, "full")));
    assert_int_equal(count_at(first, "bodies"), 2);
    assert_json(next_event(me, "snapshot"), "{'event':'snapshot','world':'main','tick':2,'time':1,'bodies':"
                                            "[{'id':1,'pos':[-2,2],'vel':[1,0],'angle':0,'spin':0}]}");
    must(me, "{'cmd':'set','body':2,'pos':[0,7]}");
    assert_json(at(next_event(me, "snapshot"), "bodies"),
                "[{'id':2,'pos':[0,7],'vel':[0,0],'angle':0,'spin':0,'jump':true}]");
}

static void a_region_tells_what_enters_and_leaves(void **state) {
    static const struct {
        int bodies;
        const char *entered, *left;
    } seconds[] = {{0, "[]", "[]"}, {1, "[1]", "[]"}, {1, "[]", "[]"}, {0, "[]", "[1]"}};
    client *me = start_paused();
    must(me, "%s", one_moving_one_resting);
    must(me, "{'cmd':'subscribe','region':{'min':[-1.5,0],'max':[0.5,3]}}");
    for (size_t i = 0; i < COUNT(seconds); i++) {
        must(me, "{'cmd':'step','dt':1}");
        const cJSON *snapshot = next_event(me, "snapshot");
        assert_int_equal(count_at(snapshot, "bodies"), seconds[i].bodies);
        assert_json(at(snapshot, "entered"), seconds[i].entered);
        assert_json(at(snapshot, "left"), seconds[i].left);
    }
    assert_error(ask(me, "{'cmd':'subscribe','region':{'min':[1,0],'max':[0,3]}}"), "bad_value", "region");
}

static void numbers_are_the_nearest_multiple_of_the_precision(void **state) {
    static const char *const cases[][2] = {
        {"0.25", "[-1.5,0],\"vel\":[100,0]"},
        {"0.01", "[-1.38,-0.1],\"vel\":[100,0]"},
        {"30", "[0,0],\"vel\":[90,0]"},
        {"0.000000001", "[-1.38,-0.1],\"vel\":[100,0.00000005]"},
        {"0.007", "[-1.379,-0.098],\"vel\":[100.002,0]"},
    };
    client *me = start_paused();
    must(me, "{'cmd':'create','paused':true}");
    must(me, "{'cmd':'add','pos':[-1.38,-0.1],'vel':[100,5e-8]}");
    for (size_t i = 0; i < COUNT(cases); i++) {
        must(me, "{'cmd':'subscribe','precision':%s}", cases[i][0]);
        submit(me, "{'cmd':'push','body':1,'impulse':[0,0]}");
        proto_message_release(proto_session_take(me->session));
        proto_message *snapshot = proto_session_take(me->session);
        size_t size;
        const char *text = proto_message_text(snapshot, &size);
        if (!strstr(text, cases[i][1])) fail_msg("no %s in %s", cases[i][1], text);
        proto_message_release(snapshot);
    }
}

/// Steps once. @return Whether both clients were sent the very same message.
static bool share_next_snapshot(client *me, client *a, client *b) {
    must(me, "{'cmd':'step'}");
    proto_message *for_a = proto_session_take(a->session);
    proto_message *for_b = proto_session_take(b->session);
    assert_true(for_a && for_b);
    const bool shared = for_a == for_b;
    proto_message_release(for_a);
    proto_message_release(for_b);
    return shared;
}

static void one_that_joins_late_or_skips_shares_the_delta_after_its_full_snapshot(void **state) {
    static const char subscribe[] = "{'cmd':'subscribe','delta':true,'format':'binary'}";
    client *me = start_paused();
    client *early = join(NULL);
    client *other = join(NULL);
    client *late = join(NULL);
    must(me, "%s", one_moving_one_resting);
    must(early, "%s", subscribe);
    must(other, "{'cmd':'subscribe','precision':0.5}");
    assert_false(share_next_snapshot(me, early, other));
    must(late, "%s", subscribe);
    assert_false(share_next_snapshot(me, early, late));
    assert_true(share_next_snapshot(me, early, late));

    proto_session_set_congested(late->session, true);
    assert_false(share_next_snapshot(me, early, other));
    proto_session_set_congested(late->session, false);
    proto_message_release(proto_session_take(late->session));
    assert_false(share_next_snapshot(me, early, late)); // Its full snapshot was taken at a moment of its own.
    assert_true(share_next_snapshot(me, early, late));
}

static void frames_count_against_the_memory_limit(void **state) {
    proto_hub_def def = proto_hub_def_default();
    def.scene = "swarm";
    def.paused = true;
    def.limits.memory_bytes = 8 << 20;
    client *me = start(&def);
    proto_session *watchers[200];
    for (size_t i = 0; i < COUNT(watchers); i++) {
        client watcher = *me;
        watcher.session = watchers[i] = proto_session_open(me->hub, &(proto_session_def){0});
        submit(&watcher, "{'cmd':'subscribe','format':'binary','delta':true,'precision':%zue-4}", i + 1);
    }
    must(me, "{'cmd':'step'}");
    assert_int_equal(proto_session_state(watchers[0]), PROTO_SESSION_OPEN);
    assert_int_equal(proto_session_state(watchers[COUNT(watchers) - 1]), PROTO_SESSION_DROPPED);
    for (size_t i = 0; i < COUNT(watchers); i++) proto_session_close(watchers[i]);
    must(me, "{'cmd':'create','scene':'swarm'}");
}

// ---- Every way of watching, against the exact state

typedef struct way {
    const char *fields;
    double precision;
    bool in_region;
} way;

static const way ways[] = {
    {"'delta':true", 1e-4, false},
    {"'delta':true,'rate':7,'precision':0.05", 0.05, false},
    {"'delta':true," REGION, 1e-4, true},
    {"'rate':20," REGION, 1e-4, true},
    {"'format':'binary'", 1e-3, false},
    {"'format':'binary','delta':true", 1e-3, false},
    {"'format':'binary','delta':true,'rate':20", 1e-3, false},
    {"'format':'binary','delta':true,'precision':1e-9", 1e-9, false},
    {"'format':'binary','delta':true,'precision':0.3," REGION, 0.3, true},
};

static void assert_mirrors(const mirror *copy, const way *how, const cJSON *exact) {
    int expected = 0;
    const cJSON *body;
    cJSON_ArrayForEach(body, at(exact, "bodies")) {
        const mirrored_body truth = mirror_body_of(body);
        const double x = truth.value[ORR_BINARY_X];
        const double y = truth.value[ORR_BINARY_Y];
        if (strcmp(text_at(body, "type"), "static") == 0) continue;
        if (how->in_region && !(x >= -2 && x <= 1.5 && y >= 0.6 && y <= 4)) continue;
        const mirrored_body *seen = &copy->bodies[(int)number_at(body, "id")];
        assert_true(seen->shown);
        for (int i = 0; i < ORR_BINARY_VALUES; i++) {
            // An angle is not rounded up past pi, and the exact text of a float is only the shortest that fits it.
            const double rounding = i == ORR_BINARY_ANGLE ? how->precision : how->precision / 2;
            assert_close(seen->value[i], truth.value[i], rounding + 1e-7 * fabs(truth.value[i]));
        }
        expected++;
    }
    for (int id = 0; id < MIRROR_IDS; id++) expected -= copy->bodies[id].shown;
    assert_int_equal(expected, 0);
}

typedef struct watcher {
    mirror copy;
    const way *how;
    bool congested;
} watcher;

static void have_a_random_turn(watcher *self, uint32_t *seed) {
    const uint32_t choice = draw(seed, 40);
    if (choice == 0 && !self->congested) {
        self->how = &ways[draw(seed, COUNT(ways))];
        mirror_subscribe(&self->copy, self->how->fields);
    } else if (choice < (self->congested ? 12 : 3)) {
        self->congested = !self->congested;
        proto_session_set_congested(self->copy.client->session, self->congested);
    }
}

static void every_client_ends_with_the_right_world(void **state) {
    static watcher watchers[COUNT(ways)];
    for (uint32_t trial = 1; trial <= 8; trial++) {
        uint32_t seed = trial;
        client *me = start_paused();
        populate(me, &seed);
        for (size_t i = 0; i < COUNT(watchers); i++) {
            watchers[i] = (watcher){.copy.client = join(NULL), .how = &ways[i]};
            mirror_subscribe(&watchers[i].copy, ways[i].fields);
        }
        for (int round = 0; round < 200; round++) {
            send_random_command(me, &seed);
            const cJSON *exact = must(me, "{'cmd':'snapshot'}");
            for (watcher *each = watchers; each < watchers + COUNT(watchers); each++) {
                have_a_random_turn(each, &seed);
                if (each->congested) continue;
                mirror_read(&each->copy);
                if (each->copy.has_snapshot) assert_mirrors(&each->copy, each->how, exact);
            }
        }
        for (size_t i = 0; i < COUNT(watchers); i++) {
            assert_true(watchers[i].copy.snapshots > 50);
            mirror_free(&watchers[i].copy);
        }
    }
}

// ---- Size

static void a_moving_body_costs_under_three_bytes_and_a_resting_one_nothing(void **state) {
    enum { BODIES = 1000, TICKS = 120 };
    static mirror copy;
    client *me = start_paused();
    must(me, "{'cmd':'create','world':'w','scene':'swarm','paused':true}");
    copy = (mirror){.client = join("w")};
    mirror_subscribe(&copy, "'format':'binary','delta':true");
    size_t bytes = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        must(me, "{'cmd':'step'}");
        mirror_read(&copy);
        bytes += copy.last_size;
    }
    assert_int_equal(copy.view.count, BODIES);
    assert_int_equal(copy.full_snapshots, 1);
    assert_true(bytes < 3 * BODIES * TICKS);

    must(me, "{'cmd':'push','body':1,'impulse':[0,0]}");
    mirror_read(&copy);
    assert_int_equal(copy.last_size, ORR_BINARY_PREFIX_SIZE + 13); // That is the head alone.
    mirror_free(&copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_delta_lists_only_what_changed),
        TEST(a_region_tells_what_enters_and_leaves),
        TEST(numbers_are_the_nearest_multiple_of_the_precision),
        TEST(one_that_joins_late_or_skips_shares_the_delta_after_its_full_snapshot),
        TEST(frames_count_against_the_memory_limit),
        TEST(every_client_ends_with_the_right_world),
        TEST(a_moving_body_costs_under_three_bytes_and_a_resting_one_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
