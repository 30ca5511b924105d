// These tests cover saving, loading, forking, rewinding and expecting.
#include "random_script.h"

static cJSON *save(client *me) {
    return (cJSON *)at(must(me, "{'cmd':'save'}"), "scene");
}

// The text goes as it is, since it may be long and have quotes of either kind.
static const cJSON *load(client *me, const cJSON *scene) {
    cJSON *command = cJSON_CreateObject();
    cJSON_AddStringToObject(command, "cmd", "load");
    cJSON_AddItemReferenceToObject(command, "scene", (cJSON *)scene);
    char *text = cJSON_PrintUnformatted(command);
    submit_raw(me, text, strlen(text));
    free(text);
    cJSON_Delete(command);
    return read_all(me);
}

static const char *step(client *me, int ticks) {
    return text_at(must(me, "{'cmd':'step','ticks':%d}", ticks), "hash");
}

// Its numbers are all short, because cJSON's printer would change others.
static client *start_with_one_of_each(void) {
    client *me = start_paused();
    must(me, "{'cmd':'configure','gravity':[1,-2],'bounce_threshold':0.5,'history':3}");
    must(me, "{'cmd':'add','bodies':[{},{'name':'ball','pos':[0,5],'data':{'A':[1]},'locked':true,'force':[1,0]},"
             "{'pos':[3,5],'mass':0},{'shape':'chain','points':[[0,1],[1,2],[2,1]],'loop':true,'friction':0},"
             "{'shape':'box','type':'kinematic','pos':[-4,4]},{'pos':[5,5],'temporary':true},{}]}");
    must(me, "{'cmd':'batch','commands':[{'cmd':'remove','body':1},{'cmd':'remove','body':7}]}");
    must(me,
         "{'cmd':'link','links':[{'a':2,'b':6,'name':'spring','damping':1},{'a':2,'anchor':[0,8],'break_force':9}]}");
    must(me, "{'cmd':'move','body':5,'to':[-4,6],'ticks':30}");
    must(me, "{'cmd':'grab','body':6,'to':[5,6],'max_force':3}");
    return me;
}

static void a_scene_without_its_solver_section_loses_nothing(void **state) {
    client *me = start_with_one_of_each();
    cJSON *scene = save(me);
    cJSON_DeleteItemFromObject(scene, "solver");
    must(me, "{'cmd':'create','paused':true}");
    assert_json(load(me, scene), "{'ok':true,'tick':0,'epoch':2,'inexact':'the scene has no solver section'}");
    cJSON *again = save(me);
    cJSON_DeleteItemFromObject(again, "solver");
    assert_same(again, scene);

    assert_close(number_at(must(me, "{'cmd':'add','pos':[7,1]}"), "body"), 8, 0);
    must(me, "{'cmd':'set','body':3,'mass':2}");
    must(me, "{'cmd':'expect','body':3,'field':'type','equals':'dynamic'}");
    must(me, "{'cmd':'set','body':2,'type':'static'}");
    assert_null(at(must(me, "{'cmd':'get','body':2}"), "body.friction"));
    step(me, 40);
    must(me, "{'cmd':'expect','body':5,'field':'pos','equals':[-4,6],'within':0.001}");
}

static void grabs_and_temporary_bodies_of_a_copy_belong_to_nobody(void **state) {
    client *me = start_with_one_of_each();
    client *other = join(NULL);
    const cJSON *scene = save(me);
    must(me, "{'cmd':'fork','as':'copy'}");
    must(me, "{'cmd':'create','world':'loaded','paused':true}");
    load(me, scene);
    leave(me);
    assert_int_equal(count_at(must(other, "{'cmd':'snapshot'}"), "grabs"), 0);
    for (int i = 0; i < 2; i++) {
        must(other, "{'cmd':'use','world':'%s'}", i ? "copy" : "loaded");
        must(other, "{'cmd':'reset'}");
        must(other, "{'cmd':'expect','body':6,'field':'temporary','equals':false}");
        must(other, "{'cmd':'release','grab':1}");
    }
}

static void an_edit_by_hand_is_never_ignored(void **state) {
    static const struct {
        const char *object, *field, *value, *expectation;
    } edits[] = {
        {"bodies.0", "pos", "[1,7]", "'body':2,'field':'pos','equals':[1,7]"},
        {"bodies.0", "friction", "0.9", "'body':2,'field':'friction','equals':0.9"},
        {"bodies.0", "name", "\"moon\"", "'body':'moon','field':'id','equals':2"},
        {"bodies.2", "points", "[[0,1],[1,3],[2,1]]", "'body':4,'field':'points.1.y','equals':3"},
        {"links.0", "length", "2", "'link':1,'field':'length','equals':2"},
        {"links.1", "anchor", "[1,8]", "'link':2,'field':'anchor.x','equals':1"},
        {"settings", "gravity", "[0,0]", "'field':'potential','equals':0"},
        {"", "tick", "77", "'field':'tick','equals':77"},
        {"", "links", "[]", "'field':'link_count','equals':0"},
        {"solver", "state", "\"AAAA\"", "'field':'body_count','equals':5"},
        {"solver", "physics", "0", "'field':'body_count','equals':5"},
    };
    for (size_t i = 0; i < COUNT(edits); i++) {
        client *me = start_with_one_of_each();
        cJSON *scene = save(me);
        cJSON *object = (cJSON *)at(scene, edits[i].object);
        cJSON_DeleteItemFromObject(object, edits[i].field);
        cJSON_AddItemToObject(object, edits[i].field, cJSON_Parse(edits[i].value));
        assert_null(at(load(me, scene), "error"));
        must(me, "{'cmd':'expect',%s}", edits[i].expectation);
    }
}

static void a_scene_that_is_refused_changes_nothing(void **state) {
    static const struct {
        const char *scene, *code, *field;
    } scenes[] = {
        {"7", "bad_value", "scene"},
        {"'nowhere'", "not_found", "scene"},
        {"{'bodies':[]}", "bad_value", "format"},
        {"{'format':'orrery-scene','version':2,'planets':[]}", "bad_value", "version"},
        {"{'format':'orrery-scene','version':1,'bodys':[]}", "unknown_field", "bodys"},
        {"{'format':'orrery-scene','version':1,'bodies':[{'id':2},{'id':2}]}", "bad_value", "id"},
        {"{'format':'orrery-scene','version':1,'bodies':[{'name':'a'},{'name':'a'}]}", "exists", "name"},
        {"{'format':'orrery-scene','version':1,'bodies':[{}],'links':[{'a':1,'b':2}]}", "not_found", "b"},
        {"[{'cmd':'add'},{'cmd':'step','ticks':9999999}]", "bad_value", "cmd"},
        {"[{'cmd':'destroy'}]", "bad_value", "cmd"},
    };
    client *me = start_with_one_of_each();
    const cJSON *before = save(me);
    for (size_t i = 0; i < COUNT(scenes); i++) {
        assert_error(ask(me, "{'cmd':'load','scene':%s}", scenes[i].scene), scenes[i].code, scenes[i].field);
        assert_same(save(me), before);
    }
}

static void load_keeps_paused_and_capacity_and_marks_the_world(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'create','capacity':{'bodies':2},'scene':[{'cmd':'add'}]}");
    must(me, "{'cmd':'subscribe','rate':0}");
    assert_error(ask(me, "{'cmd':'load','scene':'demo'}"), "limit", NULL);
    skip_messages(me);
    must(me, "{'cmd':'load','scene':{'format':'orrery-scene','version':1,'tick':9,'settings':{'paused':true},"
             "'bodies':[{'name':'a'},{'name':'b','pos':[2,0]}],'links':[{'a':'a','b':'b'}]}}");
    assert_json(at(next_event(me, "world"), "settings.paused"), "false");
    step(me, 5);
    assert_json(must(me, "{'cmd':'reset'}"), "{'ok':true,'tick':9,'epoch':3}");
    must(me, "{'cmd':'expect','link':1,'field':'length','equals':2}");
}

static void load_takes_the_deepest_data_that_add_does(void **state) {
    char nest[63] = "";
    memset(nest, '[', 31);
    memset(nest + 31, ']', 31);
    client *me = start_paused();
    assert_error(ask(me, "{'cmd':'add','data':[%s]}", nest), "limit", NULL);
    must(me, "{'cmd':'add','data':%s}", nest);
    assert_null(at(load(me, save(me)), "error"));
}

static void a_fork_is_a_paused_copy_and_the_current_world_stays(void **state) {
    client *me = start(NULL);
    must(me, "{'cmd':'add','pos':[0,5]}");
    run_clock(me, SECOND_NS / 2);
    const char *hash = hash_of(me);
    assert_json(must(me, "{'cmd':'fork'}"), "{'ok':true,'tick':30,'world':'world-1'}");
    assert_error(ask(me, "{'cmd':'fork','as':'world-1'}"), "exists", "as");
    run_clock(me, SECOND_NS);
    assert_close(number_at(must(me, "{'cmd':'ping'}"), "tick"), 60, 0);
    must(me, "{'cmd':'expect','world':'world-1','field':'hash','equals':'%s'}", hash);
}

static void rewind_returns_to_any_tick_as_it_was_reached(void **state) {
    enum { TICKS = 200 };
    for (uint32_t seed = 1; seed <= 6; seed++) {
        uint32_t random = seed;
        client *me = start_paused();
        populate(me, &random);
        must(me, "{'cmd':'configure','history':100}");
        const char *hashes[TICKS + 1] = {hash_of(me)};
        for (int tick = 0, rewinds = 0; tick < TICKS;) {
            const command_text edit = random_edit(&random, must(me, "{'cmd':'snapshot'}"));
            if (tick > 0 && !strstr(edit.text, "grab")) ask(me, "{'at_tick':%d,%s", tick + tick % 3, edit.text + 1);
            if (tick % 10 == 5) must(me, "{'cmd':'add','pos':[0,8],'radius':0.2}");
            const double dt = tick / 25 % 2 ? 0.01 : 0.02;
            hashes[++tick] = text_at(must(me, "{'cmd':'step','dt':%g}", dt), "hash");
            if (tick < TICKS || ++rewinds > 3) continue;
            for (int again = 0; again < 2; again++) {
                tick -= (int)draw(&random, 90);
                must(me, "{'cmd':'rewind','tick':%d}", tick);
                assert_string_equal(hash_of(me), hashes[tick]);
            }
        }
    }
}

static void rewind_reaches_as_far_as_history_says(void **state) {
    client *me = start(NULL);
    assert_error(ask(me, "{'cmd':'rewind','tick':0}"), "bad_value", "tick");
    must(me, "{'cmd':'configure','history':2}");
    must(me, "{'cmd':'add','pos':[0,1]}");
    must(me, "{'cmd':'grab','body':1}");
    run_clock(me, 10 * SECOND_NS);
    assert_error(ask(me, "{'cmd':'rewind','tick':601}"), "bad_value", "tick");
    assert_non_null(strstr(text_at(ask(me, "{'cmd':'rewind','tick':479}"), "error.message"), "from 480 to 600"));
    assert_json(must(me, "{'cmd':'rewind','tick':480}"), "{'ok':true,'tick':480,'epoch':2}");
    assert_int_equal(count_at(must(me, "{'cmd':'snapshot'}"), "grabs"), 0);
    run_clock(me, 11 * SECOND_NS);
    assert_close(number_at(must(me, "{'cmd':'ping'}"), "tick"), 540, 0);
    must(me, "{'cmd':'reset'}");
    assert_error(ask(me, "{'cmd':'rewind','tick':500}"), "bad_value", "tick");
}

static void save_gives_an_earlier_tick_or_the_mark_and_changes_nothing(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'configure','history':10}");
    must(me, "{'cmd':'add','pos':[0,5]}");
    must(me, "{'cmd':'mark'}");
    const cJSON *marked = must(me, "{'cmd':'save'}");
    must(me, "{'cmd':'step','ticks':70}");
    const cJSON *earlier = must(me, "{'cmd':'save'}");
    must(me, "{'cmd':'add','pos':[3,5]}");
    const char *hash = text_at(must(me, "{'cmd':'step','ticks':30}"), "hash");

    assert_same(must(me, "{'cmd':'save','tick':70}"), earlier);
    assert_same(must(me, "{'cmd':'save','mark':true}"), marked);
    assert_error(ask(me, "{'cmd':'save','tick':101}"), "bad_value", "tick");
    assert_error(ask(me, "{'cmd':'save','tick':70,'mark':true}"), "bad_value", NULL);
    assert_string_equal(hash_of(me), hash);

    assert_close(number_at(must(me, "{'cmd':'load','scene':'demo','keep_mark':true}"), "epoch"), 2, 0);
    must(me, "{'cmd':'reset'}");
    assert_same(must(me, "{'cmd':'save'}"), marked);
}

static void a_rewind_for_a_command_happens_only_if_that_is_accepted_there(void **state) {
    static const char *const refused[][2] = {
        {"{'cmd':'remove','body':2}", "not_found"},
        {"{'cmd':'batch','commands':[{'cmd':'add'},{'cmd':'add','name':'ball'}]}", "exists"},
        {"{'cmd':'expect','body':1,'field':'pos.y','above':5}", "failed"},
        {"{'cmd':'step','tikcs':2}", "unknown_field"},
        {"{'cmd':'add','world':'other'}", "bad_value"},
        {"{'cmd':'hello'}", "bad_value"},
        {"{'cmd':'ad'}", "unknown_command"},
        {"7", "bad_value"},
    };
    static const char *const accepted[] = {
        "{'cmd':'remove','body':1}",
        "{'cmd':'blob','temporary':true}",
        "{'cmd':'grab','body':1}",
        "{'cmd':'configure','gravity':[0,1]}",
        "{'cmd':'remove','body':1,'at_tick':50}",
        "{'cmd':'step'}",
        "{'cmd':'resume'}",
        "{'cmd':'mark'}",
    };
    client *me = start_paused();
    must(me, "{'cmd':'configure','history':10}");
    must(me, "{'cmd':'add','name':'ball','pos':[0,5]}");
    must(me, "{'cmd':'step','ticks':20}");
    const cJSON *earlier = must(me, "{'cmd':'save'}");
    must(me, "{'cmd':'add','pos':[3,5]}");
    const char *hash = text_at(must(me, "{'cmd':'step','ticks':20}"), "hash");
    for (size_t i = 0; i < COUNT(refused); i++) {
        assert_error(ask(me, "{'cmd':'rewind','tick':20,'if_accepted':%s}", refused[i][0]), refused[i][1], NULL);
        assert_string_equal(hash_of(me), hash);
    }
    for (size_t i = 0; i < COUNT(accepted); i++) {
        must(me, "{'cmd':'rewind','tick':20,'if_accepted':%s}", accepted[i]);
        assert_same(must(me, "{'cmd':'save'}"), earlier);
        must(me, "{'cmd':'step','ticks':20}");
    }
}

static void step_until_asleep_needs_no_ticks(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','pos':[0,5]}");
    assert_in_range(number_at(must(me, "{'cmd':'step','until':'asleep'}"), "tick"), 110, 200);
}

static void expect_compares_any_field(void **state) {
    static const struct {
        const char *fields, *error;
    } cases[] = {
        {"'field':'POS.Y','equals':5", NULL},
        {"'field':'radius','equals':0.1", NULL},
        {"'field':'pos','equals':{'x':1.1,'y':5},'within':0.2", NULL},
        {"'field':'pos.0','above':0,'below':2", NULL},
        {"'field':'data.Team','equals':'red'", NULL},
        {"'field':'asleep','equals':false", NULL},
        {"'field':'pos','equals':[1.3,5],'within':0.2", "failed"},
        {"'field':'pos','equals':[1]", "failed"},
        {"'field':'pos.y','above':5", "failed"},
        {"'field':'pos.y','below':5", "failed"},
        {"'field':'pos.y','equals':'5'", "failed"},
        {"'field':'asleep','equals':0", "failed"},
        {"'field':'data.team','equals':'red'", "bad_value"},
        {"'field':'pos.y.x','equals':5", "bad_value"},
        {"'field':'pos','above':0", "bad_value"},
        {"'field':'pos'", "missing_field"},
    };
    client *me = start_paused();
    must(me, "{'cmd':'add','pos':[1,5],'radius':0.1,'data':{'Team':'red'}}");
    for (size_t i = 0; i < COUNT(cases); i++) {
        if (cases[i].error) {
            assert_error(ask(me, "{'cmd':'expect','body':1,%s}", cases[i].fields), cases[i].error, NULL);
        } else {
            assert_non_null(at(must(me, "{'cmd':'expect','body':1,%s}", cases[i].fields), "actual"));
        }
    }
    assert_json(at(must(me, "{'cmd':'expect','field':'body_count','above':0}"), "actual"), "1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_scene_without_its_solver_section_loses_nothing),
        TEST(grabs_and_temporary_bodies_of_a_copy_belong_to_nobody),
        TEST(an_edit_by_hand_is_never_ignored),
        TEST(a_scene_that_is_refused_changes_nothing),
        TEST(load_keeps_paused_and_capacity_and_marks_the_world),
        TEST(load_takes_the_deepest_data_that_add_does),
        TEST(a_fork_is_a_paused_copy_and_the_current_world_stays),
        TEST(rewind_returns_to_any_tick_as_it_was_reached),
        TEST(rewind_reaches_as_far_as_history_says),
        TEST(save_gives_an_earlier_tick_or_the_mark_and_changes_nothing),
        TEST(a_rewind_for_a_command_happens_only_if_that_is_accepted_there),
        TEST(step_until_asleep_needs_no_ticks),
        TEST(expect_compares_any_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
