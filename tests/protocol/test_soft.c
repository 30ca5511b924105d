// These tests cover the commands rope, cloth and blob.
#include "rings.h"

static const cJSON *bodies_of(client *me) {
    return at(must(me, "{'cmd':'snapshot'}"), "bodies");
}

static double sum_of(const cJSON *list, const char *path) {
    double sum = 0;
    for (const cJSON *item = list->child; item; item = item->next) sum += number_at(item, path);
    return sum;
}

static void a_rope_has_a_bead_at_each_free_end(void **state) {
    client *me = start_paused();
    assert_json(must(me, "{'cmd':'rope','from':[0,8],'to':[3,8],'segments':3,'mass':2}"),
                "{'ok':true,'tick':0,'bodies':[1,2,3,4],'links':[1,2,3]}");
    assert_json(at(bodies_of(me), "3.pos"), "[3,8]");
    assert_close(sum_of(bodies_of(me), "mass"), 2, 1e-6);
    assert_json(must(me, "{'cmd':'rope','from':[0,6],'to':[3,6],'segments':3,'pin':['from','to']}"),
                "{'ok':true,'tick':0,'bodies':[5,6],'links':[4,5,6]}");
}

static void a_slack_rope_lets_its_load_down_to_its_length(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'batch','commands':[{'cmd':'add','name':'crate','shape':'box','pos':[0,4.5],'drag':2},"
             "{'cmd':'rope','from':[0,8],'to':[0,5],'pin':['from'],'b':'crate','length':4,'segments':8}]}");
    must(me, "{'cmd':'step','ticks':600}");
    assert_close(number_at(bodies_of(me), "0.pos.1"), 8 - 4 - 0.5, 0.01);
    assert_close(number_at(must(me, "{'cmd':'get','link':1}"), "link.force"), 2 * 9.81, 0.2);
}

static void a_cloth_hangs_from_its_pins_until_it_is_torn(void **state) {
    client *me = start_paused();
    const cJSON *made = must(me, "{'cmd':'cloth','pos':[0,6],'columns':5,'rows':4,'break_force':30}");
    assert_int_equal(count_at(made, "bodies"), 5 * 4);
    assert_int_equal(count_at(made, "links"), 4 * 4 + 5 * 3);
    assert_json(at(bodies_of(me), "0.pos"), "[-1,7]");
    must(me, "{'cmd':'subscribe','events':['break'],'rate':0}");
    must(me, "{'cmd':'step','ticks':120}");
    assert_null(next_event(me, "break"));
    assert_close(number_at(bodies_of(me), "19.pos.1"), 5, 0.01);

    must(me, "{'cmd':'force','body':20,'force':[0,-100]}");
    must(me, "{'cmd':'step','ticks':120}");
    assert_non_null(next_event(me, "break"));
    assert_true(number_at(bodies_of(me), "19.pos.1") < 1);
}

static void a_cloth_is_pinned_as_asked(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'cloth','pos':[-3,6],'columns':4,'rows':3,'pin':'corners'}");
    assert_int_equal(number_at(must(me, "{'cmd':'stats'}"), "awake_count"), 12 - 2);
    must(me, "{'cmd':'cloth','pos':[3,6],'columns':4,'rows':3,'pin':'none','radius':0.1}");
    assert_int_equal(number_at(must(me, "{'cmd':'stats'}"), "awake_count"), 24 - 2);
    assert_json(at(bodies_of(me), "11.shape"), "'particle'");
    assert_json(at(bodies_of(me), "12.shape"), "'circle'");
}

static void a_blob_is_a_closed_ring_that_keeps_its_area_under_a_load(void **state) {
    enum { BEADS = 24 };
    client *me = start_paused();
    must(me, "{'cmd':'configure','bounds':{'min':[-1.5,0],'max':[1.5,9]}}");
    must(me, "{'cmd':'blob','pos':[0,1],'data':{'color':'red'}}");
    const cJSON *made = must(me, "{'cmd':'snapshot'}");
    const double area = sum_of(at(made, "links"), "area");
    assert_close(ring_area(at(made, "bodies"), 0, BEADS), area, 1e-6);
    assert_close(number_at(made, "bodies.0.pos.0") + number_at(made, "bodies.0.radius"), 1, 1e-6);
    assert_true(number_at(made, "links.0.length") < 2 * number_at(made, "bodies.0.radius"));
    assert_json(at(made, "bodies.23.data"), "{'color':'red'}");

    must(me, "{'cmd':'add','shape':'box','pos':[0,2.2],'size':[2.8,0.4],'mass':3,'fixed_rotation':true}");
    must(me, "{'cmd':'step','ticks':300}");
    assert_close(ring_area(bodies_of(me), 0, BEADS), area, 0.02 * area);
    assert_close(number_at(bodies_of(me), "24.pos.1"), 1.6, 0.4); // It is squashed, and bears the box.
}

static void a_soft_body_that_does_not_fit_is_not_begun(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'create','paused':true,'capacity':{'bodies':9,'links':11}}");
    assert_error(ask(me, "{'cmd':'cloth','columns':3,'rows':3}"), "limit", NULL);
    assert_error(ask(me, "{'cmd':'blob','segments':10}"), "limit", NULL);
    assert_int_equal(number_at(must(me, "{'cmd':'blob','segments':9}"), "bodies.0"), 1);
}

static void a_temporary_soft_body_goes_with_its_connection(void **state) {
    client *me = start_paused();
    client *guest = join(NULL);
    must(guest, "{'cmd':'cloth','pos':[0,5],'temporary':true}");
    leave(guest);
    const cJSON *stats = must(me, "{'cmd':'stats'}");
    assert_int_equal(number_at(stats, "body_count") + number_at(stats, "link_count"), 0);
}

static void false_clears_what_it_clears_for_add(void **state) {
    static const char *const makers[] = {"'rope','from':[0,8],'to':[3,8]", "'cloth'", "'blob'"};
    client *me = start_paused();
    for (size_t i = 0; i < COUNT(makers); i++) {
        const cJSON *made = must(me, "{'cmd':%s,'data':false,'drag':false,'friction':false}", makers[i]);
        const cJSON *bead = must(me, "{'cmd':'get','body':%g}", number_at(made, "bodies.0"));
        assert_null(at(bead, "body.data"));
        assert_null(at(bead, "body.drag"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_rope_has_a_bead_at_each_free_end),
        TEST(a_slack_rope_lets_its_load_down_to_its_length),
        TEST(a_cloth_hangs_from_its_pins_until_it_is_torn),
        TEST(a_cloth_is_pinned_as_asked),
        TEST(a_blob_is_a_closed_ring_that_keeps_its_area_under_a_load),
        TEST(a_soft_body_that_does_not_fit_is_not_begun),
        TEST(a_temporary_soft_body_goes_with_its_connection),
        TEST(false_clears_what_it_clears_for_add),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
