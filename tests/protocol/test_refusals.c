// Bad input, limits and lack of memory each give one error that names the cause, and change nothing.
#include "client.h"

typedef struct refusal {
    const char *command, *code, *field;
} refusal;

static const refusal refusals[] = {
    {"{}", "missing_field", "cmd"},
    {"{'cmd':7}", "bad_value", "cmd"},
    {"{'cmd':'fly'}", "unknown_command", "cmd"},
    {"{'cmd':'ping','cmd\\u0000x':1}", "unknown_field", NULL},
    {"{'cmd':'ping','id':[1]}", "bad_value", "id"},
    {"{'cmd':'ping','id':9007199254740993}", "bad_value", "id"},
    {"{'cmd':'ping','world':'elsewhere'}", "not_found", "world"},
    {"{'cmd':'stats','world':'a/b'}", "bad_value", "world"},
    {"{'cmd':'add','radius':1,'RADIUS':2}", "bad_value", "radius"},
    {"{'cmd':'add','radius':'1'}", "bad_value", "radius"},
    {"{'cmd':'add','radius':0}", "bad_value", "radius"},
    {"{'cmd':'add','radius':1e999}", "bad_value", "radius"},
    {"{'cmd':'add','friction':-1}", "bad_value", "friction"},
    {"{'cmd':'add','mass':1e-7}", "bad_value", "mass"},
    {"{'cmd':'add','mass':1,'density':1}", "bad_value", "density"},
    {"{'cmd':'add','mass':0,'type':'dynamic'}", "bad_value", "mass"},
    {"{'cmd':'add','pos':[0,100001]}", "bad_value", "pos"},
    {"{'cmd':'add','pos':[0]}", "bad_value", "pos"},
    {"{'cmd':'add','pos':[0,1,2]}", "bad_value", "pos"},
    {"{'cmd':'add','pos':[0,null]}", "bad_value", "pos"},
    {"{'cmd':'add','pos':{'x':0,'y':1,'X':2}}", "bad_value", "pos"},
    {"{'cmd':'add','vel':[8000,8000]}", "bad_value", "vel"},
    {"{'cmd':'add','mask':4294967296}", "bad_value", "mask"},
    {"{'cmd':'add','size':[1,1]}", "bad_value", "size"},
    {"{'cmd':'add','shape':'chain'}", "missing_field", "points"},
    {"{'cmd':'add','shape':'segment','points':[[0,0],[1,0]],'type':'dynamic'}", "bad_value", "type"},
    {"{'cmd':'add','shape':'polygon','type':'static','points':[[0,0],[1,0]]}", "bad_value", "points"},
    {"{'cmd':'add','shape':'polygon','points':[[0,0],[1,1],[1,0],[0,1]]}", "bad_value", "points"},
    {"{'cmd':'add','shape':'capsule','length':0}", "bad_value", "length"},
    {"{'cmd':'add','name':'ball'}", "exists", "name"},
    {"{'cmd':'add','data':[{'n':-9007199254740993}]}", "bad_value", "data"},
    {"{'cmd':'add','radius':1,'bodies':[{}]}", "bad_value", "radius"},
    {"{'cmd':'add','bodies':[{'name':'twin'},{'name':'twin'}]}", "exists", "name"},
    {"{'cmd':'add','bodies':[{},7]}", "bad_value", "bodies"},
    {"{'cmd':'add','at_tick':3}", "unknown_field", "at_tick"},
    {"{'cmd':'set','radius':1}", "missing_field", "body"},
    {"{'cmd':'set','body':1,'name':'renamed','radius':0}", "bad_value", "radius"},
    {"{'cmd':'set','body':1,'shape':'box'}", "unknown_field", "shape"},
    {"{'cmd':'set','body':1.5}", "bad_value", "body"},
    {"{'cmd':'set','body':1,'restitution':2,'at_tick':9}", "bad_value", "restitution"},
    {"{'cmd':'get','body':3}", "not_found", "body"},
    {"{'cmd':'get','body':'Ball'}", "not_found", "body"},
    {"{'cmd':'remove'}", "missing_field", "body"},
    {"{'cmd':'push','body':1}", "missing_field", "impulse"},
    {"{'cmd':'push','body':1,'impulse':[1e9,0]}", "bad_value", "impulse"},
    {"{'cmd':'link','a':1,'b':'ball'}", "bad_value", "b"},
    {"{'cmd':'link','a':1}", "missing_field", "b"},
    {"{'cmd':'link','a':1,'b':2,'kind':'rod','damping':1}", "bad_value", "damping"},
    {"{'cmd':'link','links':[{'a':1,'b':2},{'a':1,'b':9}]}", "not_found", "b"},
    {"{'cmd':'link','a':1,'b':2,'at':[0,0]}", "bad_value", "at"},
    {"{'cmd':'link','a':1,'anchor':[0,8],'at_b':[1,0]}", "bad_value", "at_b"},
    {"{'cmd':'link','kind':'hinge','a':1,'b':2,'length':1}", "bad_value", "length"},
    {"{'cmd':'link','kind':'hinge','a':1,'b':2,'axis':[0,1]}", "bad_value", "axis"},
    {"{'cmd':'link','kind':'hinge','a':1,'b':2,'at':[0,0],'at_a':[1,0]}", "bad_value", "at"},
    {"{'cmd':'link','kind':'hinge','a':1,'anchor':[0,0],'at':[0,0]}", "bad_value", "at"},
    {"{'cmd':'link','kind':'hinge','a':1,'b':2,'motor_speed':1}", "missing_field", "max_motor_force"},
    {"{'cmd':'link','kind':'hinge','a':1,'b':2,'limits':{'lower':0}}", "missing_field", "upper"},
    {"{'cmd':'link','kind':'hinge','a':1,'b':2,'limits':{'lower':1,'upper':0}}", "bad_value", "lower"},
    {"{'cmd':'link','kind':'weld','a':1,'b':2,'max_motor_force':1}", "bad_value", "max_motor_force"},
    {"{'cmd':'link','kind':'slider','a':1,'b':2,'axis':[0,0]}", "bad_value", "axis"},
    {"{'cmd':'link','kind':'spring','a':1,'b':2,'frequency':false}", "bad_value", "frequency"},
    {"{'cmd':'link','kind':'hinge','a':1,'b':2,'frequency':1,'stiffness':1}", "bad_value", "stiffness"},
    {"{'cmd':'link','kind':'hinge','a':1,'b':2,'target':1}", "missing_field", "frequency"},
    {"{'cmd':'link','kind':'rod','a':1,'b':2,'travel':1}", "bad_value", "travel"},
    {"{'cmd':'link','kind':'gear','link_a':1}", "missing_field", "link_b"},
    {"{'cmd':'link','kind':'gear','link_a':1,'link_b':'nothing'}", "not_found", "link_b"},
    {"{'cmd':'link','kind':'gear','link_a':1,'link_b':1,'anchor':[0,0]}", "bad_value", "anchor"},
    {"{'cmd':'link','a':1,'b':2,'link_a':1}", "bad_value", "link_a"},
    {"{'cmd':'link','kind':'pulley','a':1,'anchor':[0,0]}", "missing_field", "b"},
    {"{'cmd':'link','kind':'pulley','a':1,'b':2,'over_a':[0,8]}", "missing_field", "over_b"},
    {"{'cmd':'link','kind':'pulley','a':1,'b':2,'over_a':[0,8],'over_b':[1,8],'ratio':0}", "bad_value", "ratio"},
    {"{'cmd':'link','kind':'motor','a':1,'vel':[1,0]}", "missing_field", "max_force"},
    {"{'cmd':'link','kind':'motor','a':1,'spin':1,'max_force':1}", "missing_field", "max_torque"},
    {"{'cmd':'link','kind':'motor','a':1,'max_motor_force':1}", "bad_value", "max_motor_force"},
    {"{'cmd':'set','link':1,'vel':[1,0]}", "bad_value", "vel"},
    {"{'cmd':'set','link':1,'travel':1}", "unknown_field", "travel"},
    {"{'cmd':'set','link':1,'link_a':1}", "unknown_field", "link_a"},
    {"{'cmd':'set','body':1,'max_torque':1}", "bad_value", "max_torque"},
    {"{'cmd':'set','body':1,'link':1}", "bad_value", "link"},
    {"{'cmd':'set','body':1,'motor_speed':1}", "bad_value", "motor_speed"},
    {"{'cmd':'set','link':1,'radius':1,'at_tick':9}", "bad_value", "radius"},
    {"{'cmd':'set','link':1,'name':'renamed','angle':1}", "bad_value", "angle"},
    {"{'cmd':'set','link':1,'anchor':[0,0]}", "bad_value", "anchor"},
    {"{'cmd':'set','link':1,'kind':'rope'}", "unknown_field", "kind"},
    {"{'cmd':'rope','from':[0,1],'to':[0,1]}", "bad_value", "to"},
    {"{'cmd':'rope','from':[0,1],'to':[3,1],'a':1,'pin':['from']}", "bad_value", "pin"},
    {"{'cmd':'rope','from':[0,1],'to':[3,1],'mass':1e-6}", "bad_value", "mass"},
    {"{'cmd':'cloth','size':[2,0]}", "bad_value", "size"},
    {"{'cmd':'cloth','pos':[100000,5]}", "bad_value", "pos"},
    {"{'cmd':'cloth','columns':1000,'rows':1000}", "limit", NULL},
    {"{'cmd':'blob','radius':0.01,'segments':500}", "bad_value", "segments"},
    {"{'cmd':'grab','body':2}", "forbidden", "body"},
    {"{'cmd':'grab','at':[7,8]}", "not_found", "at"},
    {"{'cmd':'release'}", "not_found", "grab"},
    {"{'cmd':'move','body':1,'to':[0,0]}", "bad_value", "body"},
    {"{'cmd':'query'}", "missing_field", NULL},
    {"{'cmd':'query','point':[0,0],'touching':1}", "bad_value", "touching"},
    {"{'cmd':'configure','gravity':[0,0],'bounds':{'min':[1,1],'max':[0,2]}}", "bad_value", "bounds"},
    {"{'cmd':'configure','bounds':{'min':[0,0],'max':[1,1],'open':['roof']}}", "bad_value", "bounds"},
    {"{'cmd':'configure','capacity':{'bodies':1}}", "unknown_field", "capacity"},
    {"{'cmd':'step','dt':1.5}", "bad_value", "dt"},
    {"{'cmd':'step','ticks':-1}", "bad_value", "ticks"},
    {"{'cmd':'step','ticks':10000001}", "limit", "ticks"},
    {"{'cmd':'step','observe':[1,9]}", "not_found", "observe"},
    {"{'cmd':'batch','commands':[{'cmd':'add'},{'cmd':'step'}]}", "bad_value", "cmd"},
    {"{'cmd':'batch','commands':[{'cmd':'add','world':'other'}]}", "bad_value", "world"},
    {"{'cmd':'batch','at_tick':9,'commands':[{'cmd':'add'}]}", "bad_value", "cmd"},
    {"{'cmd':'destroy'}", "forbidden", "world"},
};

static client *start_with_two_bodies(void) {
    client *me = start_paused();
    must(me, "{'cmd':'add','bodies':[{'name':'ball','pos':[0,5]},{'pos':[3,5],'locked':true},{}]}");
    must(me, "{'cmd':'remove','body':3}");
    return me;
}

static void bad_input_changes_nothing_and_tells_no_subscriber(void **state) {
    client *me = start_with_two_bodies();
    must(me, "{'cmd':'link','a':1,'b':2}");
    must(me, "{'cmd':'subscribe'}");
    const char *hash = hash_of(me);
    const cJSON *before = must(me, "{'cmd':'snapshot'}");
    for (size_t i = 0; i < COUNT(refusals); i++) {
        skip_messages(me);
        assert_error(ask(me, "%s", refusals[i].command), refusals[i].code, refusals[i].field);
        assert_order(me, "error ");
        assert_string_equal(hash_of(me), hash);
        assert_same(must(me, "{'cmd':'snapshot'}"), before);
    }
    assert_int_equal(number_at(must(me, "{'cmd':'add'}"), "body"), 4);
}

static void a_mistyped_name_gets_a_suggestion(void **state) {
    client *me = start_paused();
    assert_json(ask(me, "{'cmd':'add','id':'r1','raduis':1}"),
                "{'ok':false,'id':'r1','error':{'code':'unknown_field','field':'raduis',"
                "'message':'add has no field \\'raduis\\'; did you mean \\'radius\\'?'}}");
    assert_non_null(strstr(text_at(ask(me, "{'cmd':'add','position':[0,0]}"), "error.message"), "\"pos\"?"));
    assert_non_null(strstr(text_at(ask(me, "{'cmd':'setp'}"), "error.message"), "did you mean"));
    assert_int_equal(number_at(ask(me, "{'cmd':'add','bodies':[{},{},{'x':1}]}"), "error.index"), 2);
}

static void a_long_name_is_cut_between_characters(void **state) {
    client *me = start_paused();
    char name[200] = "x";
    for (size_t i = 1; i < 121; i += 3) memcpy(name + i, "€", sizeof "€");
    const char *field = text_at(ask(me, "{'cmd':'ping','%s':1}", name), "error.field");
    assert_true(strlen(field) > 60 && strlen(field) < strlen(name));
    assert_int_equal(strlen(field) % 3, 1);
}

static void each_limit_allows_its_value_and_no_more(void **state) {
    proto_hub_def def = proto_hub_def_default();
    def.limits.message_bytes = 100;
    def.limits.nesting = 3;
    def.limits.values = 10;
    def.limits.bodies = 2;
    def.limits.links = def.limits.worlds = def.limits.waiting_commands = 1;
    client *me = start(&def);
    must(me, "%-100s", "{'cmd':'ping'}");
    assert_error(ask(me, "%-101s", "{'cmd':'ping'}"), "limit", NULL);
    must(me, "{'cmd':'emit','data':[[]]}");
    assert_error(ask(me, "{'cmd':'emit','data':[[[]]]}"), "limit", NULL);
    must(me, "{'cmd':'emit','data':[1,2,3,4,5,6,7]}");
    assert_error(ask(me, "{'cmd':'emit','data':[1,2,3,4,5,6,7,8]}"), "limit", NULL);
    assert_error(ask(me, "{'cmd':'add','bodies':[{},{},{}]}"), "limit", NULL);
    must(me, "{'cmd':'add','bodies':[{},{}]}");
    must(me, "{'cmd':'link','a':1,'b':2}");
    assert_error(ask(me, "{'cmd':'link','a':1,'b':2}"), "limit", NULL);
    must(me, "{'cmd':'remove','body':1,'at_tick':5}");
    assert_error(ask(me, "{'cmd':'remove','body':2,'at_tick':5}"), "limit", NULL);
    assert_error(ask(me, "{'cmd':'create','scene':'pile'}"), "limit", NULL);
    must(me, "{'cmd':'create','capacity':{'bodies':1}}");
    must(me, "{'cmd':'add'}");
    assert_error(ask(me, "{'cmd':'add'}"), "limit", NULL);
    assert_error(ask(me, "{'cmd':'create'}"), "limit", NULL);
    assert_int_equal(number_at(must(me, "{'cmd':'hello'}"), "limits.values"), 10);
}

static void a_batch_may_give_one_large_result_but_not_many(void **state) {
    proto_hub_def def = proto_hub_def_default();
    def.limits.message_bytes = 100;
    client *me = start(&def);
    must(me, "{'cmd':'add','bodies':[{},{},{},{},{},{}]}");
    must(me, "{'cmd':'batch','commands':[{'cmd':'add'},{'cmd':'snapshot'}]}");
    const char *hash = hash_of(me);
    assert_error(ask(me, "{'cmd':'batch','commands':[{'cmd':'add'},{'cmd':'snapshot'},{'cmd':'snapshot'}]}"), "limit",
                 "cmd");
    assert_string_equal(hash_of(me), hash);
}

static void destroyed_worlds_give_their_memory_back(void **state) {
    proto_hub_def def = proto_hub_def_default();
    def.limits.memory_bytes = 1 << 20;
    client *me = start(&def);
    int fitted[2] = {0, 0};
    for (int round = 0; round < 2; round++) {
        const cJSON *reply;
        while (!at(reply = ask(me, "{'cmd':'create','world':'w%d','scene':'cradle'}", fitted[round]), "error")) {
            fitted[round]++;
        }
        assert_error(reply, "limit", NULL);
        for (int i = 0; i < fitted[round]; i++) must(me, "{'cmd':'destroy','world':'w%d'}", i);
    }
    assert_true(fitted[0] > 1);
    assert_int_equal(fitted[1], fitted[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(bad_input_changes_nothing_and_tells_no_subscriber),
        TEST(a_mistyped_name_gets_a_suggestion),
        TEST(a_long_name_is_cut_between_characters),
        TEST(each_limit_allows_its_value_and_no_more),
        TEST(a_batch_may_give_one_large_result_but_not_many),
        TEST(destroyed_worlds_give_their_memory_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
