// These tests cover moving shapes and joints as commands see them. Their mechanics are tested with the engine.
#include "client.h"

static const cJSON *link_of(client *me, int id) {
    return at(must(me, "{'cmd':'get','link':%d}", id), "link");
}

static double body_number(client *me, int id, const char *path) {
    return number_at(at(must(me, "{'cmd':'get','body':%d}", id), "body"), path);
}

static client *start_with_two_bars(void) {
    client *me = start_paused();
    must(me, "{'cmd':'configure','gravity':[0,0]}");
    must(me, "{'cmd':'add','shape':'box','pos':[0,5],'size':[2,0.2]}");
    must(me, "{'cmd':'add','shape':'capsule','pos':[1,6],'radius':0.1,'angle':1.5707964}");
    return me;
}

static void solid_shapes_are_dynamic_and_weigh_their_area(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','shape':'box','pos':[-4,5],'size':[2,3]}");
    must(me, "{'cmd':'add','shape':'polygon','pos':[0,5],'points':[[0,0],[0,2],[1,2],[1,1],[2,1],[2,0]]}");
    must(me, "{'cmd':'add','shape':'capsule','pos':[5,5],'length':2}");
    must(me, "{'cmd':'step','ticks':30}");
    const double areas[] = {6, 3, 2 + acos(-1) / 4};
    for (int i = 0; i < 3; i++) {
        assert_close(body_number(me, i + 1, "mass"), areas[i], 1e-5);
        assert_close(body_number(me, i + 1, "vel.1"), -9.81 / 2, 1e-3);
    }
    must(me, "{'cmd':'set','body':1,'mass':0}");
    assert_json(at(must(me, "{'cmd':'get','body':1}"), "body.type"), "'static'");
    must(me, "{'cmd':'set','body':1,'mass':2}");
    assert_json(at(must(me, "{'cmd':'get','body':1}"), "body.type"), "'dynamic'");
}

static void a_joint_holds_its_bodies_as_they_stand(void **state) {
    client *me = start_with_two_bars();
    must(me, "{'cmd':'link','kind':'weld','a':1,'b':2,'at':[1,5]}");
    assert_json(at(link_of(me, 1), "at_a"), "[1,0]");
    assert_close(number_at(link_of(me, 1), "at_b.0"), -1, 1e-6);
    assert_json(at(link_of(me, 1), "angle"), "1.5707964");

    must(me, "{'cmd':'link','kind':'hinge','a':1,'anchor':[-1,5]}");
    assert_json(at(link_of(me, 2), "at_a"), "[-1,0]");
    assert_null(at(link_of(me, 2), "at_b"));

    must(me, "{'cmd':'link','kind':'wheel','a':1,'b':2}");
    assert_json(at(link_of(me, 3), "at_a"), "[1,1]");
    assert_json(at(link_of(me, 3), "axis"), "[0,1]");

    must(me, "{'cmd':'step','ticks':30}");
    assert_close(number_at(must(me, "{'cmd':'stats'}"), "kinetic"), 0, 1e-9);
}

static const char *const links[] = {
    "'b':2,'at_a':[1,0],'at_b':[0.5,0],'compliance':0.01",
    "'kind':'rope','anchor':[0,8],'at_a':[-1,0]",
    "'kind':'spring','b':2,'area':0.5",
    "'kind':'hinge','anchor':[0,5]",
    "'kind':'hinge','b':2,'at':[1,5],'limits':{'lower':-1,'upper':0.5},'motor_speed':2,'max_motor_force':3",
    "'kind':'weld','b':2,'break_force':900",
    "'kind':'slider','anchor':[0,5],'axis':[1,2],'limits':{'lower':0,'upper':1}",
    "'kind':'wheel','b':2,'frequency':4,'damping':0.7,'collide':true",
    "'b':2,'stiffness':30",
    "'kind':'wheel','b':2,'stiffness':30,'target':0.1",
    "'kind':'hinge','b':2,'frequency':2,'target':9,'limits':{'lower':-20,'upper':20}",
    "'kind':'slider','b':2,'stiffness':5,'damping':0",
    "'kind':'weld','anchor':[0,5],'damping':1",
    "'kind':'pulley','b':2,'over_a':[0,8],'over_b':[1,8],'ratio':2,'at_b':[0.5,0]",
    "'kind':'motor','b':2,'vel':[1,2],'spin':3,'max_force':4,'max_torque':5",
    "'kind':'motor','axis':[1,0],'max_force':4",
};

static void assert_same_link(client *me, int id, const cJSON *expected) {
    cJSON *copy = cJSON_Duplicate(expected, true);
    const cJSON *actual = link_of(me, id);
    cJSON_SetNumberValue(cJSON_GetObjectItem(copy, "id"), id);
    if (at(copy, "travel")) cJSON_SetNumberValue(cJSON_GetObjectItem(copy, "travel"), number_at(actual, "travel"));
    assert_same(actual, copy);
    cJSON_Delete(copy);
}

static void what_get_gives_makes_the_same_link_wherever_its_bodies_are(void **state) {
    for (size_t i = 0; i < COUNT(links); i++) {
        client *me = start_with_two_bars();
        must(me, "{'cmd':'link','a':1,%s}", links[i]);
        const cJSON *link = link_of(me, 1);
        must(me, "{'cmd':'set','body':1,'pos':[-3,2],'angle':1}");
        char *text = cJSON_PrintUnformatted(link);
        must(me, "{'cmd':'link','links':[%s]}", text);
        free(text);
        assert_same_link(me, 2, link);
    }
}

static void every_link_is_exact_in_a_scene_without_its_solver(void **state) {
    client *me = start_with_two_bars();
    for (size_t i = 0; i < COUNT(links); i++) must(me, "{'cmd':'link','a':1,%s}", links[i]);
    must(me, "{'cmd':'set','body':1,'pos':[-3,2],'angle':1}");
    const cJSON *before = at(must(me, "{'cmd':'snapshot'}"), "links");
    cJSON *scene = cJSON_Duplicate(at(must(me, "{'cmd':'save'}"), "scene"), true);
    cJSON_DeleteItemFromObject(scene, "solver");
    char *text = cJSON_PrintUnformatted(scene);
    must(me, "{'cmd':'load','scene':%s}", text);
    free(text);
    cJSON_Delete(scene);
    assert_same(at(must(me, "{'cmd':'snapshot'}"), "links"), before);
}

static void set_starts_a_motor_at_its_tick_and_tells_subscribers(void **state) {
    client *me = start_with_two_bars();
    must(me, "{'cmd':'remove','body':2}");
    must(me, "{'cmd':'link','kind':'hinge','a':1,'anchor':[0,5],'name':'axle','limits':{'lower':0,'upper':0}}");
    must(me, "{'cmd':'subscribe','rate':0}");
    must(me, "{'cmd':'batch','at_tick':10,'commands':[{'cmd':'set','link':'axle','limits':false},"
             "{'cmd':'set','link':'axle','motor_speed':3,'max_motor_force':100}]}");
    must(me, "{'cmd':'step','ticks':10}");
    assert_close(body_number(me, 1, "spin"), 0, 0);
    must(me, "{'cmd':'step','ticks':10}");
    assert_close(body_number(me, 1, "spin"), 3, 0.01);
    const cJSON *told = at(next_event(me, "change"), "links.0");
    assert_json(at(told, "motor_speed"), "3");
    assert_null(at(told, "limits"));
}

static void set_winches_a_sleeping_load_but_a_name_wakes_nothing(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','pos':[0,3]}");
    must(me, "{'cmd':'link','kind':'rope','a':1,'anchor':[0,8]}");
    must(me, "{'cmd':'step','until':'asleep','ticks':600}");
    const char *hash = hash_of(me);
    must(me, "{'cmd':'set','link':1,'name':'winch'}");
    assert_string_equal(hash_of(me), hash);
    must(me, "{'cmd':'set','link':'winch','length':4.5}");
    must(me, "{'cmd':'step','ticks':300}");
    assert_close(body_number(me, 1, "pos.1"), 3.5, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(solid_shapes_are_dynamic_and_weigh_their_area),
        TEST(a_joint_holds_its_bodies_as_they_stand),
        TEST(what_get_gives_makes_the_same_link_wherever_its_bodies_are),
        TEST(every_link_is_exact_in_a_scene_without_its_solver),
        TEST(set_starts_a_motor_at_its_tick_and_tells_subscribers),
        TEST(set_winches_a_sleeping_load_but_a_name_wakes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
