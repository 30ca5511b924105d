// These tests cover the fields shapes, group, inertia, center_of_mass and holes.
#include "client.h"

#define DUMBBELL "'shapes':[{'shape':'box','pos':[-1,0],'data':'left'},{'shape':'box','pos':[1,0],'density':3}]"
#define FRAME "'shape':'polygon','points':[[-2,-2],[2,-2],[2,2],[-2,2]],'holes':[[[-1,-1],[1,-1],[1,1],[-1,1]]]"

static const cJSON *body(client *me, int id) {
    return at(must(me, "{'cmd':'get','body':%d}", id), "body");
}

static client *start_in_space(void) {
    client *me = start_paused();
    must(me, "{'cmd':'configure','gravity':[0,0],'bounds':false}");
    return me;
}

// The spin that a blow of 1 N s upwards at x gives is (x - the centre of mass) / inertia.
static double spin_from_blow(client *me, int id, double x) {
    must(me, "{'cmd':'set','body':%d,'vel':[0,0],'spin':0}", id);
    must(me, "{'cmd':'push','body':%d,'impulse':[0,1],'at':[%g,0]}", id, x);
    return number_at(body(me, id), "spin");
}

static void get_gives_each_shape_with_only_the_fields_that_are_its_own(void **state) {
    client *me = start_in_space();
    must(me, "{'cmd':'add','friction':0.9,'shapes':[{},{'shape':'capsule','pos':[1,2],'angle':0.5,'friction':false,"
             "'data':{'a':[1,'\\n']}},{'SHAPE':'Box','one_way':false,'group':false,'sensor':false,'restitution':0}]}");
    assert_json(at(body(me, 1), "shape"), "'compound'");
    assert_json(at(body(me, 1), "shapes"),
                "[{'shape':'circle','pos':[0,0],'angle':0,'radius':0.5},"
                "{'shape':'capsule','pos':[1,2],'angle':0.5,'radius':0.5,'length':1,'data':{'a':[1,'\\n']}},"
                "{'shape':'box','pos':[0,0],'angle':0,'radius':0,'size':[1,1],'one_way':[0,0],'group':0,"
                "'sensor':false,'restitution':0}]");
    must(me, "{'cmd':'expect','body':1,'field':'shapes.1.data.a.0','equals':1}");
    must(me, "{'cmd':'expect','body':1,'field':'shapes.1.pos.y','equals':2}");
}

static void each_field_of_a_shape_is_kept_alone(void **state) {
    static const char *const fields[] = {
        "density':2",  "restitution':0.5", "friction':0.25", "rolling_resistance':0.5", "sensor':true",
        "category':6", "mask':9",          "group':-7",      "one_way':[0,1]",          "surface_speed':-1",
    };
    client *me = start_in_space();
    for (size_t i = 0; i < COUNT(fields); i++) {
        char expected[200];
        (void)snprintf(expected, sizeof expected, "{'shape':'circle','pos':[0,0],'angle':0,'radius':0.5,'%s}",
                       fields[i]);
        must(me, "{'cmd':'add','shapes':[{'%s}]}", fields[i]);
        assert_json(at(body(me, (int)i + 1), "shapes.0"), expected);
    }
}

static void a_body_without_the_fields_does_not_show_them(void **state) {
    static const char *const names[] = {"shapes", "holes", "group", "inertia", "center_of_mass", "density"};
    client *me = start_in_space();
    must(me, "{'cmd':'add','shape':'polygon','points':[[0,0],[1,0],[0,1]],'density':2,'group':0,'holes':[]}");
    must(me, "{'cmd':'add','group':4,'inertia':2,'center_of_mass':[0,0]}");
    assert_json(at(body(me, 2), "center_of_mass"), "[0,0]");
    must(me, "{'cmd':'set','body':2,'group':false,'inertia':false,'center_of_mass':false}");
    for (size_t i = 0; i < 2 * COUNT(names); i++) assert_null(at(body(me, 1 + (int)i % 2), names[i / 2]));
}

static void densities_place_the_centre_and_mass_scales_the_whole(void **state) {
    const double inertia = 4.0 / 6 + 1 * 1.5 * 1.5 + 3 * 0.5 * 0.5; // The centre is at x = 0.5.
    client *me = start_in_space();
    must(me, "{'cmd':'add'," DUMBBELL "}");
    assert_close(number_at(body(me, 1), "mass"), 4, 1e-6);
    assert_close(spin_from_blow(me, 1, 2.5), 2 / inertia, 1e-5);
    must(me, "{'cmd':'set','body':1,'mass':8}");
    assert_close(spin_from_blow(me, 1, 2.5), 1 / inertia, 1e-5);
    must(me, "{'cmd':'set','body':1,'density':3}");
    assert_close(number_at(body(me, 1), "mass"), 6, 1e-6);
    assert_close(spin_from_blow(me, 1, 0), 0, 1e-6);
}

static void new_shapes_keep_the_mass_unless_one_has_a_density(void **state) {
    client *me = start_in_space();
    must(me, "{'cmd':'add'," DUMBBELL ",'name':'bell'}");
    must(me, "{'cmd':'set','body':1,'name':'other','pos':[1,null]}");
    assert_json(at(body(me, 1), "shapes.0.data"), "'left'");
    must(me, "{'cmd':'set','body':1,'shapes':[{'shape':'box'}]}");
    assert_close(number_at(body(me, 1), "mass"), 4, 1e-6);
    assert_null(at(body(me, 1), "shapes.0.data"));
    must(me, "{'cmd':'set','body':1,'shapes':[{'shape':'box','density':7}]}");
    assert_close(number_at(body(me, 1), "mass"), 7, 1e-6);
    must(me, "{'cmd':'set','body':1,'mass':2," DUMBBELL "}");
    assert_close(number_at(body(me, 1), "mass"), 2, 0);
}

static void inertia_and_center_of_mass_replace_those_worked_out_until_false(void **state) {
    client *me = start_in_space();
    must(me, "{'cmd':'add','radius':1,'mass':2,'inertia':4,'center_of_mass':[0.5,0]}");
    assert_close(spin_from_blow(me, 1, 1.5), 1.0 / 4, 1e-6);
    must(me, "{'cmd':'set','body':1,'center_of_mass':[-0.5,null]}");
    assert_close(spin_from_blow(me, 1, 1.5), 2.0 / 4, 1e-6);
    must(me, "{'cmd':'expect','body':1,'field':'center_of_mass.x','equals':-0.5}");
    must(me, "{'cmd':'set','body':1,'inertia':false,'center_of_mass':false}");
    assert_close(spin_from_blow(me, 1, 1.5), 1.5, 1e-6); // The inertia is m r^2 / 2 = 1.
    assert_error(ask(me, "{'cmd':'set','body':1,'center_of_mass':{'y':1}}"), "bad_value", "center_of_mass");
}

static void a_group_overrules_the_masks(void **state) {
    static const struct {
        const char *ledge, *ball;
        bool meet;
    } cases[] = {
        {"'group':-2", "'group':-2", false},
        {"'group':-2", "'group':-3", true},
        {"'group':2,'mask':0", "'group':2", true},
        {"'group':2,'mask':0", "'group':3", false},
        {"'group':-2", "'shapes':[{'group':-2}]", false},
        {"'group':-2", "'group':-2,'shapes':[{'group':0}]", true},
    };
    client *me = start_paused();
    for (size_t i = 0; i < COUNT(cases); i++) {
        must(me, "{'cmd':'create','paused':true,'bounds':false}");
        must(me, "{'cmd':'add','bodies':[{'shape':'box','type':'static',%s},{'pos':[0,1],%s}]}", cases[i].ledge,
             cases[i].ball);
        must(me, "{'cmd':'step','ticks':60}");
        assert_int_equal(number_at(body(me, 2), "pos.1") > 0, cases[i].meet);
    }
}

static void a_compound_with_a_line_is_static(void **state) {
    client *me = start_in_space();
    must(me, "{'cmd':'add','shapes':[{},{'shape':'segment','points':[[0,0],[1,0]]}]}");
    assert_json(at(body(me, 1), "type"), "'static'");
    assert_error(ask(me, "{'cmd':'set','body':1,'type':'dynamic'}"), "bad_value", NULL);
}

static void a_hole_is_empty_until_it_is_cleared(void **state) {
    client *me = start_in_space();
    must(me, "{'cmd':'add'," FRAME "}");
    assert_close(number_at(body(me, 1), "mass"), 4 * 4 - 2 * 2, 1e-5);
    assert_json(at(must(me, "{'cmd':'query','point':[0,0]}"), "bodies"), "[]");
    must(me, "{'cmd':'expect','body':1,'field':'holes.0.1','equals':[1,-1]}");
    must(me, "{'cmd':'set','body':1,'holes':false}");
    assert_null(at(body(me, 1), "holes"));
    assert_json(at(must(me, "{'cmd':'query','point':[0,0]}"), "bodies"), "[1]");

    must(me, "{'cmd':'set','body':1,'at_tick':1,'name':'odd','holes':[[[0,0],[1,0],[0,1]],[[-1,-1],[0,-1],[-1,0]]]}");
    must(me, "{'cmd':'step','ticks':2}");
    assert_json(at(body(me, 1), "holes"), "[[[0,0],[1,0],[0,1]],[[-1,-1],[0,-1],[-1,0]]]");
}

static void a_wrong_hole_is_named(void **state) {
    static const char *const cases[][2] = {
        {"7", "holes must be a list of lists of points"},
        {"[[0,0],[1,0],[0,1]]", "holes[0]: holes must be a list of lists of points"},
        {"[[[0,0],[1,0],[0,1]],[[0,0],[1]]]", "holes[1]: points[1]: holes must be points"},
        {"[[]]", "holes "},
        {"[[[5,5],[6,5],[5,6]]]", "holes "},
    };
    client *me = start_in_space();
    must(me, "{'cmd':'add'," FRAME "}");
    for (size_t i = 0; i < COUNT(cases); i++) {
        const cJSON *reply = ask(me, "{'cmd':'set','body':1,'holes':%s}", cases[i][0]);
        assert_error(reply, "bad_value", "holes");
        assert_memory_equal(text_at(reply, "error.message"), cases[i][1], strlen(cases[i][1]));
    }
}

static const char *const kept_bodies[] = {
    FRAME,
    "'shapes':[{'pos':[3,0]},{" FRAME "}]",
    "'shape':'polygon','points':[[0,0],[1,0],[1,0],[1,1],[1,1.0001],[0,1],[0,0]]",
    DUMBBELL,
    DUMBBELL ",'density':5,'group':-2147483648",
    DUMBBELL ",'density':0.5,'mass':9,'inertia':0.75,'center_of_mass':[0.1,-0.2]",
    "'shapes':[{'shape':'polygon','points':[[0,0],[2,0],[1,0.5],[0,2]],'angle':7},{'sensor':true,'data':[0]}]",
    "'shapes':[{'shape':'chain','points':[[0,0],[2,0],[0,2]],'loop':true,'friction':0}],'friction':1",
    "'shape':'box','inertia':3,'center_of_mass':[0,0.25],'group':5",
};

static const cJSON *after_a_throw(client *me) {
    must(me, "{'cmd':'set','body':1,'pos':[0,4],'spin':3}");
    must(me, "{'cmd':'step','ticks':90}");
    return body(me, 1);
}

static void get_and_save_give_what_makes_the_same_body(void **state) {
    client *me = start_paused();
    for (size_t i = 0; i < COUNT(kept_bodies); i++) {
        must(me, "{'cmd':'create','paused':true}");
        must(me, "{'cmd':'add','pos':[0,5],%s}", kept_bodies[i]);
        const cJSON *first = body(me, 1);
        char *entry = cJSON_PrintUnformatted(first);
        cJSON *scene = cJSON_Duplicate(at(must(me, "{'cmd':'save'}"), "scene"), true);
        const cJSON *thrown = after_a_throw(me);

        for (int way = 0; way < 3; way++) {
            if (way == 2) cJSON_DeleteItemFromObject(scene, "solver");
            char *text = cJSON_PrintUnformatted(scene);
            const cJSON *made = must(me, "{'cmd':'create','paused':true,'scene':%s}", way == 0 ? "null" : text);
            free(text);
            if (way == 0) must(me, "{'cmd':'add','bodies':[%s]}", entry);
            assert_int_equal(at(made, "inexact") != NULL, way == 2);
            assert_same(body(me, 1), first);
            assert_same(after_a_throw(me), thrown);
        }
        cJSON_Delete(scene);
        free(entry);
    }
}

static void an_edit_to_a_saved_shape_is_never_ignored(void **state) {
    static const char *const edits[][2] = {
        {"angle", "0.5"}, {"size", "[2,1]"}, {"density", "4"}, {"group", "0"}, {"data", "\"right\""}};
    client *me = start_in_space();
    must(me, "{'cmd':'add'," DUMBBELL "}");
    const cJSON *saved = at(must(me, "{'cmd':'save'}"), "scene");
    for (size_t i = 0; i < COUNT(edits); i++) {
        cJSON *scene = cJSON_Duplicate(saved, true);
        cJSON *shape = (cJSON *)at(scene, "bodies.0.shapes.1");
        cJSON_DeleteItemFromObject(shape, edits[i][0]);
        cJSON_AddItemToObject(shape, edits[i][0], cJSON_Parse(edits[i][1]));
        char *text = cJSON_PrintUnformatted(scene);
        assert_int_equal(!at(must(me, "{'cmd':'load','scene':%s}", text), "inexact"), !strcmp(edits[i][0], "data"));
        assert_same(at(body(me, 1), "shapes.1"), shape);
        free(text);
        cJSON_Delete(scene);
    }
}

// Stored scenes rely on these values, so a change to the defaults of commands must not reach them.
static void what_a_scene_leaves_out_of_a_shape_keeps_its_meaning(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'load','scene':{'format':'orrery-scene','version':1,'bodies':[{'shapes':"
             "[{},{'shape':'box'},{'shape':'capsule'}]}]}}");
    assert_json(at(body(me, 1), "shapes"), "[{'shape':'circle','pos':[0,0],'angle':0,'radius':0.5},"
                                           "{'shape':'box','pos':[0,0],'angle':0,'radius':0,'size':[1,1]},"
                                           "{'shape':'capsule','pos':[0,0],'angle':0,'radius':0.5,'length':1}]");
}

static void shapes_wait_for_their_tick_and_are_rewound_forked_and_undone(void **state) {
    client *me = start_in_space();
    must(me, "{'cmd':'configure','history':5}");
    must(me, "{'cmd':'step'}");
    must(me, "{'cmd':'add'," DUMBBELL "}");
    const cJSON *before = body(me, 1);
    must(me, "{'cmd':'set','body':1,'at_tick':4,'name':'odd','shapes':[{},{'shape':'polygon','data':{'k':1},"
             "'points':[[0,0],[1,0],[0,1]]},{" FRAME "}]}");
    must(me, "{'cmd':'step','ticks':9}");
    const cJSON *after = body(me, 1);
    assert_json(at(after, "shapes.1.data"), "{'k':1}");
    assert_json(at(after, "shapes.2.holes"), "[[[-1,-1],[1,-1],[1,1],[-1,1]]]");

    assert_error(ask(me, "{'cmd':'batch','commands':[{'cmd':'set','body':1," DUMBBELL "},{'cmd':'remove','body':1},"
                         "{'cmd':'get','body':1}]}"),
                 "not_found", "body");
    assert_same(body(me, 1), after);
    must(me, "{'cmd':'fork','as':'copy'}");
    assert_same(at(must(me, "{'cmd':'get','world':'copy','body':1}"), "body"), after);
    must(me, "{'cmd':'rewind','tick':7}");
    assert_same(body(me, 1), after);
    must(me, "{'cmd':'rewind','tick':3}");
    assert_same(body(me, 1), before);
}

static void a_sensor_event_names_the_sensors_own_shape(void **state) {
    client *me = start_in_space();
    must(me, "{'cmd':'add','type':'static','shapes':[{'pos':[0,9]},{'sensor':true},{'pos':[4,0],'sensor':true}]}");
    must(me, "{'cmd':'add','type':'static','pos':[8,0],'sensor':true}");
    must(me, "{'cmd':'add','shapes':[{'pos':[-0.1,0]},{'pos':[0.1,0]}]}");
    must(me, "{'cmd':'mark'}");
    must(me, "{'cmd':'subscribe','rate':0,'events':['sensor']}");
    for (int x = 0; x <= 8; x += 4) {
        must(me, "{'cmd':'set','body':3,'pos':[%d,0]}", 8 - x);
        must(me, "{'cmd':'step'}");
    }
    must(me, "{'cmd':'reset'}");
    int open[3] = {0};
    int events = 0;
    for (const cJSON *event; (event = next_event(me, "sensor")); events++) {
        assert_int_equal(at(event, "shape") != NULL, number_at(event, "sensor") == 1);
        const int shape = at(event, "shape") ? (int)number_at(event, "shape") : 0;
        const bool enters = strcmp(text_at(event, "state"), "enter") == 0;
        if (enters) assert_int_equal(shape, ((const int[]){0, 2, 1})[(int)number_at(event, "tick") - 1]);
        open[shape] += enters ? 1 : -1;
    }
    assert_int_equal(events, 6);
    assert_memory_equal(open, ((int[3]){0}), sizeof open);
}

static void an_error_in_a_shape_names_the_entry(void **state) {
    static const char *const cases[][3] = {
        {"{'radius':-1}", "bad_value", "radius"},
        {"{'radius':0}", "bad_value", "radius"},
        {"{'shape':'box','size':[0,1]}", "bad_value", "size"},
        {"{'size':[1,1]}", "bad_value", "size"},
        {"{'shape':'particle'}", "bad_value", "shape"},
        {"{'shape':'compound'}", "bad_value", "shape"},
        {"{'shape':'polygon'}", "missing_field", "points"},
        {"{'shape':'polygon','points':[[0,0],[1,1]]}", "bad_value", "points"},
        {"{'pos':[1,null]}", "bad_value", "pos"},
        {"{'group':0.5}", "bad_value", "group"},
        {"{'mass':1}", "unknown_field", "mass"},
        {"{'name':'foot'}", "unknown_field", "name"},
        {"{'shapes':[{}]}", "unknown_field", "shapes"},
        {"7", "bad_value", "shapes"},
    };
    client *me = start_in_space();
    must(me, "{'cmd':'add'," DUMBBELL "}");
    const char *hash = hash_of(me);
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        const char *const *each = cases[i / 2];
        const cJSON *reply = ask(me, "{'cmd':%s,'shapes':[{},{},%s]}", i % 2 ? "'add'" : "'set','body':1", each[0]);
        assert_error(reply, each[1], each[2]);
        assert_int_equal(number_at(reply, "error.index"), 2);
        assert_memory_equal(text_at(reply, "error.message"), "shapes[2]: ", strlen("shapes[2]: "));
    }
    assert_string_equal(text_at(ask(me, "{'cmd':'add','bodies':[{},{'shapes':[{'sensor':1}]}]}"), "error.message"),
                        "bodies[1]: shapes[0]: sensor must be true or false");
    assert_string_equal(hash_of(me), hash);
}

static void fields_that_do_not_go_with_shapes_are_refused(void **state) {
    static const char *const cases[][3] = {
        {"'shapes':[]", "bad_value", "shapes"},
        {"'shapes':{}", "bad_value", "shapes"},
        {"'shapes':false", "bad_value", "shapes"},
        {"'shape':'compound'", "missing_field", "shapes"},
        {"'shape':'circle','shapes':[{}]", "bad_value", "shapes"},
        {"'shapes':[{}],'radius':1", "bad_value", "radius"},
        {"'shapes':[{}],'size':[1,1]", "bad_value", "size"},
        {"'holes':[]", "bad_value", "holes"},
        {"'inertia':0", "bad_value", "inertia"},
        {"'center_of_mass':1", "bad_value", "center_of_mass"},
        {"'group':2147483648", "bad_value", "group"},
    };
    client *me = start_in_space();
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_error(ask(me, "{'cmd':'add',%s}", cases[i][0]), cases[i][1], cases[i][2]);
}

// Boxes of 1 kg at -1 and 3 kg at 1 balance at 0.5.
static void events_list_the_centres_of_dynamic_bodies_that_are_not_at_their_pos(void **state) {
    client *me = start_in_space();
    must(me, "{'cmd':'add','bodies':[{},{" DUMBBELL "},{'type':'kinematic'," DUMBBELL "},{" FRAME "},"
             "{'center_of_mass':[0,2]},{" DUMBBELL "}]}");
    must(me, "{'cmd':'remove','body':6}");
    must(me, "{'cmd':'subscribe','rate':0}");
    assert_json(at(next_event(me, "world"), "centers_of_mass"),
                "[{'body':2,'local':[0.5,0]},{'body':5,'local':[0,2]}]");
    must(me, "{'cmd':'batch','commands':[{'cmd':'set','body':3,'type':'dynamic'},{'cmd':'remove','body':2}]}");
    assert_json(at(next_event(me, "change"), "centers_of_mass"), "[{'body':3,'local':[0.5,0]}]");
    must(me, "{'cmd':'set','body':5,'center_of_mass':false}");
    const cJSON *change = next_event(me, "change");
    assert_int_equal(count_at(change, "bodies"), 1);
    assert_null(at(change, "centers_of_mass"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(get_gives_each_shape_with_only_the_fields_that_are_its_own),
        TEST(each_field_of_a_shape_is_kept_alone),
        TEST(a_body_without_the_fields_does_not_show_them),
        TEST(densities_place_the_centre_and_mass_scales_the_whole),
        TEST(new_shapes_keep_the_mass_unless_one_has_a_density),
        TEST(inertia_and_center_of_mass_replace_those_worked_out_until_false),
        TEST(a_group_overrules_the_masks),
        TEST(a_compound_with_a_line_is_static),
        TEST(a_hole_is_empty_until_it_is_cleared),
        TEST(a_wrong_hole_is_named),
        TEST(get_and_save_give_what_makes_the_same_body),
        TEST(an_edit_to_a_saved_shape_is_never_ignored),
        TEST(what_a_scene_leaves_out_of_a_shape_keeps_its_meaning),
        TEST(shapes_wait_for_their_tick_and_are_rewound_forked_and_undone),
        TEST(a_sensor_event_names_the_sensors_own_shape),
        TEST(an_error_in_a_shape_names_the_entry),
        TEST(fields_that_do_not_go_with_shapes_are_refused),
        TEST(events_list_the_centres_of_dynamic_bodies_that_are_not_at_their_pos),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
