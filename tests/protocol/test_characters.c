// These tests cover the field character and the command drive.
#include "client.h"

#define HALF_TURN 3.14159265358979323846

/// Starts a world in which the character "ann" stands on the body "floor", asleep.
static client *start_level(void) {
    client *me = start_paused();
    must(me, "{'cmd':'configure','bounds':false,'history':10}");
    must(me, "{'cmd':'add','name':'floor','shape':'box','type':'static','size':[60,1],'pos':[0,-0.5]}");
    must(me, "{'cmd':'add','name':'ann','shape':'capsule','character':true,'pos':[0,1]}");
    must(me, "{'cmd':'step','ticks':90}");
    return me;
}

static const cJSON *ann(client *me) {
    return at(must(me, "{'cmd':'get','body':'ann'}"), "body");
}

static void a_character_takes_its_defaults_and_reports_its_ground(void **state) {
    client *me = start_level();
    assert_json(at(ann(me), "character"), "{'max_slope':0.8,'step':0.3,'accel':60,'air_accel':20}");
    assert_json(at(ann(me), "grounded"), "true");
    assert_json(at(ann(me), "ground"), "1");
    assert_json(at(ann(me), "ground_normal"), "[0,1]");
    assert_null(at(must(me, "{'cmd':'get','body':'floor'}"), "body.grounded"));

    must(me, "{'cmd':'set','body':'ann','character':{'step':0.5},'pos':[0,3]}");
    assert_json(at(ann(me), "character"), "{'max_slope':0.8,'step':0.5,'accel':60,'air_accel':20}");
    assert_json(at(ann(me), "grounded"), "false");
    assert_null(at(ann(me), "ground"));
    must(me, "{'cmd':'set','body':'ann','character':false}");
    assert_true(!at(ann(me), "character") && !at(ann(me), "grounded"));
}

static double angle_of_new(client *me, const char *fields) {
    const int id = (int)number_at(must(me, "{'cmd':'add',%s}", fields), "body");
    return number_at(must(me, "{'cmd':'get','body':%d}", id), "body.angle");
}

static void a_new_character_stands_upright_unless_it_is_given_an_angle(void **state) {
    client *me = start_paused();
    assert_close(angle_of_new(me, "'shape':'capsule','character':true"), HALF_TURN / 2, 1e-6);
    assert_close(angle_of_new(me, "'shape':'capsule','character':true,'angle':0"), 0, 0);
    assert_close(angle_of_new(me, "'shape':'box','character':true"), 0, 0);
    assert_close(angle_of_new(me, "'shape':'capsule','name':'ann'"), 0, 0);
    must(me, "{'cmd':'set','body':'ann','character':true}");
    assert_close(number_at(ann(me), "angle"), HALF_TURN / 2, 1e-6);
    must(me, "{'cmd':'configure','gravity':[5,-5]}");
    assert_close(angle_of_new(me, "'shape':'box','character':true"), HALF_TURN / 4, 1e-6);
}

static void what_get_gives_of_a_character_can_be_added_again(void **state) {
    client *me = start_level();
    must(me, "{'cmd':'set','body':'ann','name':false}");
    const cJSON *before = at(must(me, "{'cmd':'get','body':2}"), "body");
    char *text = cJSON_PrintUnformatted(before);
    must(me, "{'cmd':'add','bodies':[%s]}", text);
    free(text);
    const cJSON *after = at(must(me, "{'cmd':'get','body':3}"), "body");
    assert_same(at(after, "character"), at(before, "character"));
    assert_same(at(after, "angle"), at(before, "angle"));
    assert_json(at(after, "grounded"), "false");
}

static void drive_holds_its_speed_and_jumps_once(void **state) {
    client *me = start_level();
    assert_json(must(me, "{'cmd':'drive','body':'ann','speed':6}"), "{'ok':true,'tick':90,'jumped':false}");
    must(me, "{'cmd':'step','ticks':20}");
    must(me, "{'cmd':'set','body':'ann','character':{'air_accel':5}}");
    const cJSON *results = at(must(me, "{'cmd':'batch','commands':[{'cmd':'drive','body':'ann','jump':9},"
                                       "{'cmd':'drive','body':'ann','jump':12}]}"),
                              "results");
    assert_json(at(results, "0.jumped"), "true");
    assert_json(at(results, "1.jumped"), "false");
    assert_close(number_at(ann(me), "vel.1"), 9, 1e-4);
    must(me, "{'cmd':'step','ticks':20}");
    assert_close(number_at(ann(me), "vel.0"), 6, 1e-4);
}

static void a_drive_that_changes_nothing_wakes_and_sends_nothing(void **state) {
    client *me = start_level();
    client *watcher = join(NULL);
    must(watcher, "{'cmd':'subscribe'}");
    const char *hash = hash_of(me);
    skip_messages(watcher);
    must(me, "{'cmd':'drive','body':'ann','speed':0,'jump':0,'drop':true}");
    must(me, "{'cmd':'drive','body':'ann'}");
    assert_json(at(ann(me), "asleep"), "true");
    assert_string_equal(hash_of(me), hash);
    read_all(watcher);
    assert_order(watcher, "");
}

static void a_drive_is_undone_scheduled_rewound_and_saved_exactly(void **state) {
    client *me = start_level();
    const char *standing = hash_of(me);
    assert_error(ask(me, "{'cmd':'batch','commands':[{'cmd':'drive','body':'ann','speed':3,'jump':5},"
                         "{'cmd':'remove','body':99}]}"),
                 "not_found", NULL);
    assert_string_equal(hash_of(me), standing);

    must(me, "{'cmd':'fork','as':'twin'}");
    must(me, "{'cmd':'drive','world':'main','body':'ann','speed':3,'jump':5,'at_tick':95}");
    must(me, "{'cmd':'step','world':'twin','ticks':5}");
    must(me, "{'cmd':'drive','world':'twin','body':'ann','speed':3,'jump':5}");
    const char *hash = text_at(must(me, "{'cmd':'step','world':'twin','ticks':75}"), "hash");
    must(me, "{'cmd':'use','world':'main'}");
    assert_string_equal(text_at(must(me, "{'cmd':'step','ticks':80}"), "hash"), hash);
    must(me, "{'cmd':'rewind','tick':100}");
    assert_string_equal(text_at(must(me, "{'cmd':'step','ticks':70}"), "hash"), hash);

    cJSON *scene = (cJSON *)at(must(me, "{'cmd':'save'}"), "scene");
    for (int has_solver = 1; has_solver >= 0; has_solver--) {
        char *text = cJSON_PrintUnformatted(scene);
        must(me, "{'cmd':'load','scene':%s}", text);
        free(text);
        if (has_solver) assert_string_equal(hash_of(me), hash);
        must(me, "{'cmd':'step','ticks':20}");
        assert_close(number_at(ann(me), "vel.0"), 3, 1e-4);
        cJSON_DeleteItemFromObject(scene, "solver");
    }
}

static void a_character_that_lies_down_is_loaded_lying_down(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','name':'ann','shape':'capsule','character':true,'angle':0}");
    cJSON *scene = (cJSON *)at(must(me, "{'cmd':'save'}"), "scene");
    cJSON_DeleteItemFromObject(scene, "solver");
    char *text = cJSON_PrintUnformatted(scene);
    must(me, "{'cmd':'load','scene':%s}", text);
    free(text);
    assert_close(number_at(ann(me), "angle"), 0, 0);
}

static void each_refusal_names_its_field_and_changes_nothing(void **state) {
    static const char *const refused[][2] = {
        {"character", "'add','character':true"},
        {"character", "'add','shape':'box','type':'static','character':true"},
        {"character", "'add','shapes':[{'shape':'box'}],'character':true"},
        {"character", "'add','shape':'box','character':1"},
        {"character", "'add','shape':'box','character':{'max_slope':45}"},
        {"character", "'set','body':'ann','character':{'step':-1}"},
        {"character", "'set','body':'ann','type':'kinematic'"},
        {"character", "'set','body':'ann','mass':0"},
        {"character", "'set','body':'ann','shapes':[{}]"},
        {"body", "'drive','body':'floor','speed':1"},
        {"vel", "'drive','body':'ann','speed':1,'vel':[1,0]"},
        {"vel", "'drive','body':'ann','vel':[1,0],'jump':3"},
        {"speed", "'drive','body':'ghost','speed':1"},
        {"speed", "'drive','body':'ann','speed':1e5"},
        {"jump", "'drive','body':'ann','speed':1,'jump':-1"},
        {"jump", "'drive','body':'ann','jump':true"},
    };
    client *me = start_level();
    must(me, "{'cmd':'add','name':'ghost','shape':'box','character':true,'gravity_scale':0,'pos':[5,5]}");
    const char *hash = hash_of(me);
    for (size_t i = 0; i < COUNT(refused); i++) {
        assert_error(ask(me, "{'cmd':%s}", refused[i][1]), "bad_value", refused[i][0]);
        assert_string_equal(hash_of(me), hash);
    }
    assert_error(ask(me, "{'cmd':'drive','speed':1}"), "missing_field", "body");
    assert_error(ask(me, "{'cmd':'add','shape':'box','character':{'speed':1}}"), "unknown_field", "speed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_character_takes_its_defaults_and_reports_its_ground),
        TEST(a_new_character_stands_upright_unless_it_is_given_an_angle),
        TEST(what_get_gives_of_a_character_can_be_added_again),
        TEST(drive_holds_its_speed_and_jumps_once),
        TEST(a_drive_that_changes_nothing_wakes_and_sends_nothing),
        TEST(a_drive_is_undone_scheduled_rewound_and_saved_exactly),
        TEST(a_character_that_lies_down_is_loaded_lying_down),
        TEST(each_refusal_names_its_field_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
