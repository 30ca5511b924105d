// These tests cover what a scene that cannot go on bit for bit keeps, and how it says so.
#include "client.h"

#include "hub/world.h"
#include "scene/scene.h"

/// Saves a ball asleep in a sensor, and another apart from it. The numbers are short, since cJSON's printer changes
/// others.
static cJSON *save_two_sleepers(client *me) {
    must(me, "{'cmd':'configure','gravity':[0,0]}");
    must(me, "{'cmd':'add','bodies':[{'shape':'box','type':'static','sensor':true,'pos':[0,3]},"
             "{'name':'in','pos':[0,3]},{'name':'out','pos':[4,3]}]}");
    must(me, "{'cmd':'step','ticks':120}");
    return (cJSON *)at(must(me, "{'cmd':'save'}"), "scene");
}

static void replace(cJSON *scene, const char *path, const char *name, const char *value) {
    cJSON *object = (cJSON *)at(scene, path);
    cJSON_DeleteItemFromObject(object, name);
    if (value) cJSON_AddItemToObject(object, name, cJSON_Parse(value));
}

typedef struct outcome {
    const char *cause; ///< A word of `inexact`, or NULL if the world is exact.
    uint32_t awake, events;
} outcome;

static void check_reads_as(client *me, const cJSON *scene, outcome expected) {
    proto_world *loaded = proto_world_create(me->hub, "loaded");
    sim_error error;
    if (!proto_scene_read(&loaded->sim, scene, WITHOUT_OWNERS, &error)) fail_msg("%s", error.message);
    if (expected.cause) {
        assert_non_null(loaded->sim.inexact);
        if (!strstr(loaded->sim.inexact, expected.cause))
            fail_msg("\"%s\" lacks \"%s\"", loaded->sim.inexact, expected.cause);
    } else {
        assert_null(loaded->sim.inexact);
    }
    orr_world *engine = loaded->sim.state.engine;
    assert_int_equal(orr_world_counts(engine).awake, expected.awake);
    orr_status status;
    ORR_WITH_ROOM(status, engine, orr_world_wake(engine));
    ORR_WITH_ROOM(status, engine, orr_world_step(engine, 1.0 / 60));
    assert_int_equal(status, ORR_OK);
    uint32_t events;
    orr_world_events(engine, &events);
    assert_int_equal(events, expected.events);
    proto_world_free(loaded);
}

static void each_cause_is_named_and_keeps_what_it_can(void **state) {
    static const struct {
        const char *path, *name, *value;
        outcome outcome;
    } edits[] = {
        {"bodies.1", "name", "\"renamed\"", {NULL, 0, 0}},
        {"solver", "checksum", NULL, {NULL, 0, 0}},
        {"solver", "physics", "999", {"other physics", 0, 0}},
        {"", "solver", NULL, {"no solver section", 2, 1}},
        {"", "solver", "7", {"damaged", 2, 1}},
        {"solver", "state", "\"!\"", {"damaged", 2, 1}},
        {"solver", "state", "\"AAAA\"", {"damaged", 2, 1}},
        {"", "solver", "{\"physics\":1,\"state\":\"\",\"checksum\":0}", {"later release", 2, 1}},
        {"", "tick", "7", {"edited", 0, 0}},
        {"bodies.2", "pos", "[5,3]", {"edited", 1, 0}},
        {"bodies.2", "asleep", NULL, {"edited", 1, 0}},
        {"bodies.1", "pos", "[-4,3]", {"edited", 1, 1}},
        {"settings", "air_drag", "1", {"edited", 2, 0}},
    };
    for (size_t i = 0; i < COUNT(edits); i++) {
        client *me = start_paused();
        cJSON *scene = save_two_sleepers(me);
        replace(scene, edits[i].path, edits[i].name, edits[i].value);
        check_reads_as(me, scene, edits[i].outcome);
    }
}

static void damage_to_any_part_of_the_state_is_noticed(void **state) {
    client *me = start_paused();
    const cJSON *scene = save_two_sleepers(me);
    char *text = cJSON_GetStringValue(at(scene, "solver.state"));
    for (size_t i = 0; i + 4 < strlen(text); i++) {
        const char letter = text[i];
        text[i] = letter == 'A' ? 'B' : 'A';
        check_reads_as(me, scene, (outcome){"damaged", 2, 1});
        text[i] = letter;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_cause_is_named_and_keeps_what_it_can),
        TEST(damage_to_any_part_of_the_state_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
