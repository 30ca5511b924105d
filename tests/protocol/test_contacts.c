// These tests cover the command contacts, and the shapes that collide and separate name.
#include "client.h"

#define TABLE "'mass':6,'shapes':[{'shape':'box','size':[3,0.2],'pos':[0,0.5]},{'pos':[-1,0]},{'pos':[1,0]}]"
#define TILES "'type':'static','shapes':[{'shape':'box','pos':[1,-0.5]},{'shape':'box','pos':[-1,-0.5]}]"

static const cJSON *contacts_of(client *me, int id) {
    return at(must(me, "{'cmd':'contacts','body':%d}", id), "contacts");
}

static void a_sleeping_ball_still_bears_on_the_floor(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','bodies':[{'pos':[2,0.5],'mass':3},{'pos':[-2,5],'gravity_scale':0}]}");
    assert_true(cJSON_IsTrue(at(must(me, "{'cmd':'step','ticks':300}"), "asleep")));
    const char *hash = hash_of(me);
    const cJSON *contacts = contacts_of(me, 1);
    assert_int_equal(cJSON_GetArraySize(contacts), 1);
    assert_int_equal(cJSON_GetArraySize(contacts->child), 4); // Neither body has a shape to name.
    assert_json(at(contacts, "0.body"), "0");
    assert_json(at(contacts, "0.normal"), "[0,1]");
    assert_close(number_at(contacts, "0.point.0"), 2, 1e-4);
    assert_close(number_at(contacts, "0.point.1"), 0, 1e-3);
    assert_close(number_at(contacts, "0.impulse"), 3 * 9.81 / 60, 0.005);
    assert_json(contacts_of(me, 2), "[]");
    assert_same(at(must(me, "{'cmd':'batch','commands':[{'cmd':'contacts','body':1}]}"), "results.0.contacts"),
                contacts);
    assert_string_equal(hash_of(me), hash);
    assert_error(ask(me, "{'cmd':'contacts','body':3}"), "not_found", "body");
    assert_error(ask(me, "{'cmd':'contacts'}"), "missing_field", "body");
}

// By the lever rule, a centre of mass at x puts the share 1/2 + x of a unit box's weight on its right corner.
static void the_ends_of_a_flat_contact_share_the_weight(void **state) {
    static const struct {
        const char *fields;
        double right;
    } cases[] = {
        {"'mass':6", 0.5}, {"'mass':6,'center_of_mass':[0.25,0]", 0.75}, {"'mass':6,'fixed_rotation':true", 0.5}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        client *me = start_paused();
        must(me, "{'cmd':'add','shape':'box','pos':[0,0.6],%s}", cases[i].fields);
        must(me, "{'cmd':'step','ticks':120}");
        const cJSON *contacts = contacts_of(me, 1);
        assert_int_equal(cJSON_GetArraySize(contacts), 2);
        for (const cJSON *each = contacts->child; each; each = each->next) {
            const double share = number_at(each, "point.0") > 0 ? cases[i].right : 1 - cases[i].right;
            assert_close(number_at(each, "impulse"), share * 6 * 9.81 / 60, 0.01);
        }
    }
}

static client *start_with_table(void) {
    client *me = start_paused();
    must(me, "{'cmd':'configure','bounds':false}");
    must(me, "{'cmd':'add','bodies':[{" TILES "},{'pos':[0,0.6]," TABLE "}]}");
    return me;
}

static void a_contact_between_compounds_names_both_shapes(void **state) {
    client *me = start_with_table();
    must(me, "{'cmd':'step','ticks':300}");
    for (int id = 1; id <= 2; id++) {
        const cJSON *contacts = contacts_of(me, id);
        assert_int_equal(cJSON_GetArraySize(contacts), 2);
        for (const cJSON *each = contacts->child; each; each = each->next) {
            const bool is_left = number_at(each, "point.0") < 0;
            assert_int_equal(number_at(each, "body"), 3 - id);
            assert_int_equal(number_at(each, id == 1 ? "shape" : "other_shape"), is_left ? 1 : 0);
            assert_int_equal(number_at(each, id == 2 ? "shape" : "other_shape"), is_left ? 1 : 2);
            assert_close(number_at(each, "normal.1"), id == 2 ? 1 : -1, 1e-4);
            assert_close(number_at(each, "impulse"), 3 * 9.81 / 60, 0.02);
        }
    }
}

static void every_contact_is_given_however_many(void **state) {
    enum { BALLS = 100 };
    client *me = start_paused();
    must(me, "{'cmd':'configure','bounds':false}");
    must(me, "{'cmd':'add','shape':'box','type':'static','size':[500,1]}");
    for (int i = 0; i < BALLS; i++) must(me, "{'cmd':'add','pos':[%d,1]}", 2 * i);
    must(me, "{'cmd':'step','ticks':5}");
    assert_int_equal(cJSON_GetArraySize(contacts_of(me, 1)), BALLS);
}

// The left leg is shape 1 and stands on tile 1, and the right leg is shape 2 and stands on tile 0.
static void assert_both_legs(client *me, const char *name) {
    int legs = 0;
    for (const cJSON *event; (event = next_event(me, name));) {
        assert_int_equal(number_at(event, "shape_a") + number_at(event, "shape_b"), 2);
        legs = 10 * legs + (int)number_at(event, "shape_b");
    }
    assert_true(legs == 12 || legs == 21);
}

static void each_pair_of_shapes_collides_and_separates(void **state) {
    static const char *const endings[] = {"'set','body':2,'pos':[0,9]", "'remove','body':1", "'reset'",
                                          "'set','body':2,'shapes':[{'pos':[0,3]}]",
                                          "'set','body':1,'shapes':[{'pos':[0,-3]}]"};
    for (size_t i = 0; i < COUNT(endings); i++) {
        client *me = start_with_table();
        must(me, "{'cmd':'subscribe','rate':0,'events':['collide','separate']}");
        must(me, "{'cmd':'step','ticks':30}");
        assert_both_legs(me, "collide");
        must(me, "{'cmd':%s}", endings[i]);
        must(me, "{'cmd':'step'}");
        assert_both_legs(me, "separate");
    }
}

// The legs are 1 m to the left of the centre of mass and 3 m to its right, so the left one takes three quarters.
static void shapes_that_land_together_each_have_their_point_and_their_share(void **state) {
    static const char *const floors[] = {"{'type':'static','shape':'box','size':[9,1],'pos':[0,-0.5]}",
                                         "{'type':'static','shape':'box','pos':[3,-0.5]},"
                                         "{'type':'static','shape':'box','pos':[-1,-0.5]}"};
    for (int i = 0; i < 8; i++) {
        const double restitution = i & 2 ? 0.5 : 0;
        const double height = i & 4 ? 0.5 : 0.61; // The solver takes a landing that is at no distance.
        client *me = start_paused();
        must(me, "{'cmd':'configure','bounds':false,'gravity':[0,0]}");
        must(me,
             "{'cmd':'add','bodies':[{'pos':[0,%g],'vel':[0,-4],'mass':2,'restitution':%g,"
             "'shapes':[{'pos':[-1,0],'density':3},{'pos':[3,0],'density':1}]},%s]}",
             height, restitution, floors[i % 2]);
        must(me, "{'cmd':'subscribe','rate':0,'events':['collide']}");
        must(me, "{'cmd':'step','ticks':5}");
        int legs = 0;
        for (const cJSON *event; (event = next_event(me, "collide"));) {
            const bool is_left = number_at(event, "shape_a") == 0;
            legs += is_left ? 10 : 1;
            assert_close(number_at(event, "point.0"), is_left ? -1 : 3, 1e-3);
            assert_close(number_at(event, "point.1"), 0, 1e-3);
            assert_close(number_at(event, "normal.1"), -1, 1e-4);
            assert_close(number_at(event, "speed"), 4, 1e-3);
            assert_close(number_at(event, "impulse"), (is_left ? 6 : 2) * (1 + restitution), 0.01);
        }
        assert_int_equal(legs, 11);
    }
}

static void only_a_compound_has_a_shape_in_an_event(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','bodies':[{'pos':[0,0.5],'shapes':[{'pos':[0,1]},{}]},{'pos':[0,3]}]}");
    must(me, "{'cmd':'subscribe','rate':0,'events':['collide']}");
    must(me, "{'cmd':'step','ticks':40}");
    for (int other = 0; other <= 2; other += 2) {
        const cJSON *event = next_event(me, "collide");
        assert_int_equal(number_at(event, "b"), other);
        assert_int_equal(number_at(event, "shape_a"), other == 0 ? 1 : 0);
        assert_null(at(event, "shape_b"));
    }
}

static void a_plain_body_can_be_given_shapes(void **state) {
    static const char *const bodies[] = {"'radius':0.5", "'shape':'box'", "'shape':'capsule'", "'shape':'particle'",
                                         "'shape':'polygon','points':[[-1,-0.5],[1,-0.5],[0,1]]"};
    for (size_t i = 0; i < COUNT(bodies); i++) {
        client *me = start_paused();
        must(me, "{'cmd':'add','pos':[0,0.5],'mass':6,%s}", bodies[i]);
        must(me, "{'cmd':'step','ticks':30}");
        must(me, "{'cmd':'set','body':1,'pos':[0,0.5],'shapes':[{'pos':[-1,0]},{'pos':[1,0]}]}");
        assert_json(at(must(me, "{'cmd':'get','body':1}"), "body.shape"), "'compound'");
        must(me, "{'cmd':'step','ticks':60}");
        const cJSON *contacts = contacts_of(me, 1);
        assert_int_equal(cJSON_GetArraySize(contacts), 2);
        assert_json(at(contacts, "1.shape"), "1");
        assert_close(number_at(contacts, "1.impulse"), 3 * 9.81 / 60, 0.02);
    }
}

static void contacts_are_the_same_after_a_fork_a_reset_and_a_rewind(void **state) {
    for (int ticks = 20; ticks <= 300; ticks += 280) {
        client *me = start_with_table();
        must(me, "{'cmd':'configure','history':10}");
        must(me, "{'cmd':'step','ticks':%d}", ticks);
        const cJSON *contacts = contacts_of(me, 2);
        assert_true(number_at(contacts, "0.impulse") > 0.1);
        must(me, "{'cmd':'mark'}");
        must(me, "{'cmd':'fork','as':'copy'}");
        assert_same(at(must(me, "{'cmd':'contacts','world':'copy','body':2}"), "contacts"), contacts);
        must(me, "{'cmd':'set','body':2,'pos':[0,9]}");
        must(me, "{'cmd':'step','ticks':2}");
        must(me, "{'cmd':'reset'}");
        assert_same(contacts_of(me, 2), contacts);
        must(me, "{'cmd':'step','ticks':2}");
        must(me, "{'cmd':'rewind','tick':%d}", ticks);
        assert_same(contacts_of(me, 2), contacts);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_sleeping_ball_still_bears_on_the_floor),
        TEST(the_ends_of_a_flat_contact_share_the_weight),
        TEST(a_contact_between_compounds_names_both_shapes),
        TEST(every_contact_is_given_however_many),
        TEST(each_pair_of_shapes_collides_and_separates),
        TEST(shapes_that_land_together_each_have_their_point_and_their_share),
        TEST(only_a_compound_has_a_shape_in_an_event),
        TEST(a_plain_body_can_be_given_shapes),
        TEST(contacts_are_the_same_after_a_fork_a_reset_and_a_rewind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
