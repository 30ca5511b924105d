// These tests cover what the commands on bodies, links and grabs do.
#include "client.h"

static const cJSON *body(client *me, int id) {
    return at(must(me, "{'cmd':'get','body':%d}", id), "body");
}

static void a_dropped_ball_comes_to_rest_on_the_floor(void **state) {
    client *me = start(NULL);
    assert_json(must(me, "{'CMD':'Add','ID':'r1','Pos':{'X':0,'y':5},'mass':null}"),
                "{'ok':true,'id':'r1','tick':0,'body':1}");
    const cJSON *reply = must(me, "{'cmd':'step','ticks':600,'until':'asleep','observe':true}");
    assert_in_range(number_at(reply, "tick"), 110, 200); // It falls for 0.96 s, and lies still for 1 s.
    assert_close(number_at(reply, "bodies.0.pos.1"), 0.5, 0.001);
    assert_same(at(reply, "bodies.0.pos"), at(body(me, 1), "pos"));
    assert_true(cJSON_IsTrue(at(body(me, 1), "asleep")));
    assert_close(number_at(body(me, 1), "mass"), acos(-1) / 4, 1e-6);
    assert_close(number_at(body(me, 1), "friction"), 0.4, 0);
}

static void what_get_gives_can_be_added_again(void **state) {
    static const char *const bodies[] = {
        ("'pos':[0.1,3],'vel':[1,2],'angle':1,'spin':2,'radius':0.3,'mass':4,'restitution':0.5,'friction':0.1,"
         "'rolling_resistance':0,'gravity_scale':-2,'max_speed':9,'drag':1,'spin_drag':2,'ground_friction':3,"
         "'category':6,'mask':4294967294,'attraction':5,'name':'n','data':{'A':1},'locked':true,'force':[1,0]"),
        "'shape':'particle','pos':[1,1],'temporary':true",
        "'shape':'box','type':'kinematic','size':[2,1],'radius':0.1,'vel':[1,0],'surface_speed':2",
        "'shape':'polygon','type':'static','points':[[0,0],[0,1],[1,0]],'sensor':true",
        "'shape':'capsule','type':'static','length':3,'one_way':[0,1],'friction':0",
        "'shape':'segment','points':[[0,0],[1,1]]",
        "'shape':'chain','points':[[0,0],[1,1],[2,0]],'loop':true",
    };
    client *me = start_paused();
    for (size_t i = 0; i < COUNT(bodies); i++) {
        must(me, "{'cmd':'create'}");
        must(me, "{'cmd':'add',%s}", bodies[i]);
        const cJSON *first = body(me, 1);
        char *text = cJSON_PrintUnformatted(first);
        const cJSON *given = must(me, "{'cmd':'add','data':{%s}}", bodies[i]);
        for (const cJSON *each = at(body(me, (int)number_at(given, "body")), "data")->child; each; each = each->next) {
            assert_same(at(first, each->string), each);
        }
        must(me, "{'cmd':'create'}");
        must(me, "{'cmd':'add','bodies':[%s]}", text);
        free(text);
        assert_same(body(me, 1), first);
    }
}

static void set_changes_only_what_it_is_given(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','pos':[1,2],'vel':[3,4],'mass':2,'max_speed':20,'name':'a'}");
    must(me, "{'cmd':'set','body':'a','vel':[5,null],'pos':{'y':6},'radius':1,'max_speed':false,'name':'b'}");
    assert_json(at(body(me, 1), "vel"), "[5,4]");
    assert_json(at(body(me, 1), "pos"), "[1,6]");
    assert_close(number_at(body(me, 1), "mass"), 2, 0);
    assert_null(at(body(me, 1), "max_speed"));
    assert_error(ask(me, "{'cmd':'get','body':'a'}"), "not_found", "body");
    must(me, "{'cmd':'set','body':'b','density':3}");
    assert_close(number_at(body(me, 1), "mass"), 3 * acos(-1), 1e-5);

    must(me, "{'cmd':'set','body':1,'type':'static'}");
    assert_null(at(body(me, 1), "friction")); // It was never given, so it is still left to the other body.
}

static void a_body_keeps_its_mass_through_a_spell_as_static(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','mass':7}");
    must(me, "{'cmd':'set','body':1,'mass':0}");
    assert_string_equal(text_at(body(me, 1), "type"), "static");
    must(me, "{'cmd':'set','body':1,'type':'dynamic'}");
    assert_close(number_at(body(me, 1), "mass"), 7, 0);

    must(me, "{'cmd':'add','bodies':[{'mass':0},{'type':'static'}]}");
    must(me, "{'cmd':'batch','commands':[{'cmd':'set','body':2,'mass':1},{'cmd':'set','body':3,'mass':1}]}");
    assert_string_equal(text_at(body(me, 2), "type"), "dynamic");
    assert_string_equal(text_at(body(me, 3), "type"), "static");
}

static void names_and_data_are_not_in_the_hash(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add'}");
    const char *hash = text_at(must(me, "{'cmd':'step','ticks':200}"), "hash");
    must(me, "{'cmd':'set','body':1,'name':'n','data':1,'locked':true}");
    must(me, "{'cmd':'configure','paused':false}");
    assert_string_equal(hash_of(me), hash);
}

static void push_and_force_follow_newton(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'create','gravity':[0,0]}");
    must(me, "{'cmd':'add','mass':2,'radius':1}"); // The inertia is I = m r^2 / 2 = 1.
    must(me, "{'cmd':'push','body':1,'impulse':[4,0],'at':[0,1],'angular':1}");
    assert_json(at(body(me, 1), "vel"), "[2,0]");
    assert_close(number_at(body(me, 1), "spin"), -3, 1e-6);
    must(me, "{'cmd':'force','body':1,'force':[0,6]}");
    must(me, "{'cmd':'force','body':1,'torque':3}");
    must(me, "{'cmd':'step','ticks':60}");
    assert_close(number_at(body(me, 1), "vel.1"), 3, 1e-3);
    assert_close(number_at(body(me, 1), "spin"), 0, 1e-3);
}

static void links_take_their_kind_from_their_fields(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','bodies':[{'pos':[0,5],'mass':2},{'pos':[3,1]}]}");
    const cJSON *added =
        must(me, "{'cmd':'link','links':[{'a':1,'anchor':[0,8],'name':'r'},{'a':1,'b':2,'damping':1}]}");
    assert_json(at(added, "links"), "[1,2]");
    assert_json(at(must(me, "{'cmd':'get','link':2}"), "link"),
                "{'id':2,'kind':'spring','a':1,'b':2,'length':5,'frequency':2,'damping':1,'collide':false,"
                "'force':0,'asleep':false}");
    must(me, "{'cmd':'remove','body':2}");
    must(me, "{'cmd':'step','ticks':30}");
    assert_close(number_at(must(me, "{'cmd':'get','link':'r'}"), "link.force"), 2 * 9.81, 0.2);
    assert_error(ask(me, "{'cmd':'get','link':2}"), "not_found", "link");
}

static void a_body_is_grabbed_dragged_and_thrown(void **state) {
    client *me = start_paused();
    client *other = join(NULL);
    must(me, "{'cmd':'add','bodies':[{'pos':[0,2]},{'pos':[5,2]},{'pos':[0,2],'type':'static','sensor':true}]}");
    assert_json(must(me, "{'cmd':'grab','at':[0,2.25]}"), "{'ok':true,'tick':0,'grab':1,'body':1}");
    must(other, "{'cmd':'grab','body':2}");
    must(me, "{'cmd':'move','to':[0,6]}");
    must(me, "{'cmd':'step','ticks':60}");
    assert_close(number_at(body(me, 1), "pos.1"), 5.75, 0.01);
    assert_close(number_at(body(me, 2), "pos.1"), 2, 0.01);
    must(me, "{'cmd':'release','vel':[3,4]}");
    assert_json(at(body(me, 1), "vel"), "[3,4]");
    must(me, "{'cmd':'set','body':2,'locked':true}");
    assert_int_equal(count_at(must(me, "{'cmd':'snapshot'}"), "grabs"), 0);
}

static void a_kinematic_body_travels_to_its_goal_and_stops(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','shape':'box','type':'kinematic'}");
    must(me, "{'cmd':'move','body':1,'to':[3,0],'ticks':30}");
    assert_close(number_at(must(me, "{'cmd':'step','ticks':10,'observe':[1]}"), "bodies.0.pos.0"), 1, 1e-4);
    must(me, "{'cmd':'set','body':1,'friction':1}");
    must(me, "{'cmd':'step','ticks':40}");
    assert_close(number_at(body(me, 1), "pos.0"), 3, 1e-5);
    assert_json(at(body(me, 1), "vel"), "[0,0]");
}

static void queries_see_an_edit_at_once(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','bodies':[{'pos':[0,5]},{'pos':[4,5],'category':2}]}");
    must(me, "{'cmd':'set','body':2,'pos':[1,5]}");
    assert_json(at(must(me, "{'cmd':'query','point':[1.2,5]}"), "bodies"), "[2]");
    assert_json(at(must(me, "{'cmd':'query','touching':1}"), "bodies"), "[2]");
    assert_json(at(must(me, "{'cmd':'query','box':{'min':[0,0],'max':[2,9]},'mask':-3}"), "bodies"), "[1]");
    assert_json(at(must(me, "{'cmd':'raycast','from':[0,5],'to':[2,5]}"), "hit"),
                "{'body':2,'point':[0.5,5],'normal':[-1,0],'fraction':0.25}");
    assert_int_equal(number_at(must(me, "{'cmd':'raycast','from':[5,5],'to':[5,-5]}"), "hit.body"), 0);
    assert_true(cJSON_IsNull(at(must(me, "{'cmd':'raycast','from':[5,5],'to':[5,4]}"), "hit")));
    for (int i = 0; i < 100; i++) must(me, "{'cmd':'add','shape':'particle','pos':[%g,1]}", i / 100.0);
    assert_int_equal(count_at(must(me, "{'cmd':'query','circle':{'pos':[0,1],'radius':2}}"), "bodies"), 100);
}

static void at_tick_gives_what_sending_at_that_tick_would(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','pos':[0,0.5]}");
    must(me, "{'cmd':'mark'}");
    must(me, "{'cmd':'step','ticks':500}");
    must(me, "{'cmd':'set','body':1,'vel':[0,1]}");
    must(me, "{'cmd':'push','body':1,'impulse':[1,2]}");
    const char *hash = text_at(must(me, "{'cmd':'step','ticks':20}"), "hash");

    must(me, "{'cmd':'reset'}");
    assert_json(must(me, "{'cmd':'set','body':1,'vel':[0,1],'at_tick':500}"),
                "{'ok':true,'tick':0,'applies_at':500,'ticket':1}");
    must(me, "{'cmd':'batch','at_tick':500,'commands':[{'cmd':'push','body':1,'impulse':[1,2]}]}");
    assert_json(at(must(me, "{'cmd':'step','ticks':500,'observe':true}"), "bodies.0.vel"), "[0,0]");
    assert_string_equal(text_at(must(me, "{'cmd':'step','ticks':20}"), "hash"), hash);

    assert_int_equal(number_at(must(me, "{'cmd':'remove','body':1,'at_tick':3}"), "applies_at"), 520);
    assert_int_equal(number_at(must(me, "{'cmd':'stats'}"), "body_count"), 0);
}

static void a_command_that_fails_when_due_is_reported_to_its_sender(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'remove','id':'late','body':'nobody','at_tick':2}");
    must(me, "{'cmd':'remove','id':'never','body':'nobody','at_tick':9}");
    must(me, "{'cmd':'step','ticks':3}");
    must(me, "{'cmd':'reset'}");
    assert_order(me, "ok ok failed ok ok failed ");
    const cJSON *failed = next_event(me, "failed");
    assert_error(failed, "not_found", "body");
    assert_string_equal(text_at(failed, "id"), "late");
    assert_int_equal(number_at(failed, "tick"), 2);
    assert_error(next_event(me, "failed"), "conflict", "at_tick");
}

static void every_example_in_help_runs(void **state) {
    client *me = start_paused();
    client *reader = join(NULL);
    const cJSON *commands = at(must(reader, "{'cmd':'help'}"), "commands");
    assert_true(cJSON_GetArraySize(commands) >= 30);
    for (const cJSON *each = commands->child; each; each = each->next) {
        const cJSON *help = must(reader, "{'cmd':'help','command':'%s'}", text_at(each, "name"));
        assert_string_equal(text_at(help, "example.cmd"), text_at(each, "name"));
        for (const cJSON *field = at(help, "fields.0"); field; field = field->next) assert_true(*text_at(field, "doc"));

        if (strcmp(text_at(each, "name"), "issue") == 0) continue; // It needs a server with tokens.
        const bool creates = strcmp(text_at(each, "name"), "create") == 0;
        must(me, "{'cmd':'create','world':'moon','if_exists':'replace','history':1}");
        must(me, "{'cmd':'batch','commands':[{'cmd':'add','name':'ball'},{'cmd':'grab','body':'ball'}]}");
        must(me, "{'cmd':'join','player':'ann'}");
        must(me, "{'cmd':'add','name':'ann','shape':'capsule','character':true}");
        if (creates) must(me, "{'cmd':'destroy'}");
        char *example = cJSON_PrintUnformatted(at(help, "example"));
        must(me, "%s", example);
        free(example);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_dropped_ball_comes_to_rest_on_the_floor),
        TEST(what_get_gives_can_be_added_again),
        TEST(set_changes_only_what_it_is_given),
        TEST(a_body_keeps_its_mass_through_a_spell_as_static),
        TEST(names_and_data_are_not_in_the_hash),
        TEST(push_and_force_follow_newton),
        TEST(links_take_their_kind_from_their_fields),
        TEST(a_body_is_grabbed_dragged_and_thrown),
        TEST(a_kinematic_body_travels_to_its_goal_and_stops),
        TEST(queries_see_an_edit_at_once),
        TEST(at_tick_gives_what_sending_at_that_tick_would),
        TEST(a_command_that_fails_when_due_is_reported_to_its_sender),
        TEST(every_example_in_help_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
