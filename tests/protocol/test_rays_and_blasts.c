// These tests cover the commands raycast and explode.
#include "client.h"

static client *start_in_space(void) {
    client *me = start_paused();
    must(me, "{'cmd':'configure','gravity':[0,0],'bounds':false}");
    return me;
}

static double speed_of(client *me, int id) {
    return number_at(must(me, "{'cmd':'get','body':%d}", id), "body.vel.0");
}

static void only_a_hit_on_a_compound_names_a_shape(void **state) {
    client *me = start_in_space();
    must(me,
         "{'cmd':'add','bodies':[{'pos':[2,0],'name':'near'},{'shapes':[{'pos':[6,0]},{'pos':[4,0],'category':2}]}]}");
    assert_json(must(me, "{'cmd':'raycast','from':[0,0],'to':[8,0]}"),
                "{'ok':true,'tick':0,'hit':{'body':1,'point':[1.5,0],'normal':[-1,0],'fraction':0.1875}}");
    assert_json(at(must(me, "{'cmd':'raycast','from':[0,0],'to':[8,0],'ignore':['near']}"), "hit"),
                "{'body':2,'shape':1,'point':[3.5,0],'normal':[-1,0],'fraction':0.4375}");
    assert_json(at(must(me, "{'cmd':'raycast','from':[0,0],'to':[8,0],'ignore':[1],'mask':1}"), "hit.shape"), "0");
    assert_json(must(me, "{'cmd':'raycast','from':[0,0],'to':[8,0],'ignore':[2,1],'all':true}"),
                "{'ok':true,'tick':0,'hit':null,'hits':[]}");
    assert_error(ask(me, "{'cmd':'raycast','from':[0,0],'to':[8,0],'ignore':[1,'far']}"), "not_found", "ignore");
}

static void a_swept_circle_meets_what_its_centre_passes(void **state) {
    client *me = start_in_space();
    must(me, "{'cmd':'add','pos':[4,0.6]}");
    assert_true(cJSON_IsNull(at(must(me, "{'cmd':'raycast','from':[0,0],'to':[8,0],'radius':0.09}"), "hit")));
    const cJSON *hit = at(must(me, "{'cmd':'raycast','from':[0,0],'to':[8,0],'radius':0.5}"), "hit");
    assert_close(number_at(hit, "fraction"), (4 - 0.8) / 8, 1e-5); // The centres are then 1 m apart.
    assert_close(number_at(hit, "point.0"), 3.6, 1e-4);
    assert_close(number_at(hit, "normal.1"), -0.6, 1e-4);
    assert_error(ask(me, "{'cmd':'raycast','from':[0,0],'to':[8,0],'radius':-1}"), "bad_value", "radius");
}

static void all_gives_every_hit_nearest_first(void **state) {
    enum { BODIES = 150 };
    client *me = start_in_space();
    for (int i = BODIES; i > 0; i--) must(me, "{'cmd':'add','pos':[%d,0]}", 2 * i);
    const cJSON *reply = must(me, "{'cmd':'raycast','from':[0,0],'to':[400,0],'all':true}");
    assert_same(at(reply, "hit"), at(reply, "hits.0"));
    int expected = BODIES;
    for (const cJSON *hit = at(reply, "hits.0"); hit; hit = hit->next)
        assert_int_equal(number_at(hit, "body"), expected--);
    assert_int_equal(expected, 0);
}

static void a_blast_pushes_the_dynamic_bodies_in_its_range_and_mask(void **state) {
    client *me = start_in_space();
    must(me, "{'cmd':'add','bodies':[{'shape':'box','size':[0.01,0.1],'mass':1,'pos':[-10,0]},{'pos':[41,0]},"
             "{'pos':[3,0],'category':2},{'pos':[6,0],'type':'kinematic'}]}");
    assert_json(must(me, "{'cmd':'explode','pos':[0,0],'radius':40,'impulse':20,'mask':1}"), "{'ok':true,'tick':0}");
    assert_close(speed_of(me, 1), -20 * 0.1 * (1 - 10.0 / 40), 0.005);
    for (int id = 2; id <= 4; id++) assert_close(speed_of(me, id), 0, 0);
    must(me, "{'cmd':'explode','pos':[0,0],'radius':40,'impulse':-20}");
    assert_close(speed_of(me, 1), 0, 1e-6);
    assert_true(speed_of(me, 3) < 0);
    assert_error(ask(me, "{'cmd':'explode','pos':[0,0],'impulse':1}"), "missing_field", "radius");
    assert_error(ask(me, "{'cmd':'explode','pos':[0,0],'radius':0,'impulse':1}"), "bad_value", "radius");
}

static void a_blast_is_undone_scheduled_and_rewound(void **state) {
#define BLAST "'cmd':'explode','pos':[-1,0],'radius':3,'impulse':4"
    client *me = start_paused();
    must(me, "{'cmd':'configure','history':9}");
    must(me, "{'cmd':'add','pos':[0,0.5]}");
    must(me, "{'cmd':'mark'}");
    const char *asleep = text_at(must(me, "{'cmd':'step','ticks':130}"), "hash");
    assert_error(ask(me, "{'cmd':'batch','commands':[{" BLAST "},{'cmd':'get','body':9}]}"), "not_found", "body");
    assert_string_equal(hash_of(me), asleep);
    must(me, "{" BLAST "}");
    const char *hash = text_at(must(me, "{'cmd':'step','ticks':10}"), "hash");
    assert_true(speed_of(me, 1) > 1);

    must(me, "{'cmd':'reset'}");
    must(me, "{" BLAST ",'at_tick':130}");
    must(me, "{'cmd':'step','ticks':150}");
    must(me, "{'cmd':'rewind','tick':140}");
    assert_string_equal(hash_of(me), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(only_a_hit_on_a_compound_names_a_shape),  TEST(a_swept_circle_meets_what_its_centre_passes),
        TEST(all_gives_every_hit_nearest_first),       TEST(a_blast_pushes_the_dynamic_bodies_in_its_range_and_mask),
        TEST(a_blast_is_undone_scheduled_and_rewound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
