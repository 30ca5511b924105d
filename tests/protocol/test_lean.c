// What lean subscriptions cost the server. tests/js/lean.test.js checks what they say.
#include "client.h"
#include "hub/hub.h"

#define REGION "'region':{'min':[-1,0],'max':[1,9]}"

static client *lean_subscriber(const char *fields) {
    client *self = join(NULL);
    must(self, "{'cmd':'subscribe','lean':true,%s}", fields);
    return self;
}

static void subscribers_that_are_owed_the_same_bytes_share_one_change(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','pos':[0,5]}");
    client *const pairs[][2] = {
        {lean_subscriber("'rate':20"), lean_subscriber("'format':'binary','precision':0.5")},
        {lean_subscriber("'rate':0"), lean_subscriber("'rate':0,'delta':true")},
        {lean_subscriber(REGION ",'precision':0.1"), lean_subscriber(REGION ",'precision':1")},
    };
    must(me, "{'cmd':'set','body':1,'friction':1}");
    for (size_t i = 0; i < COUNT(pairs); i++) {
        proto_message *first = proto_session_take(pairs[i][0]->session);
        proto_message *second = proto_session_take(pairs[i][1]->session);
        assert_non_null(strstr(proto_message_text(first, &(size_t){0}), "\"bodies\":[{\"id\":1,\"friction\":1}]"));
        assert_ptr_equal(first, second);
        proto_message_release(first);
        proto_message_release(second);
    }
}

// The body falls asleep between the two subscriptions, which no event tells.
static void a_latecomer_is_corrected_in_a_field_that_is_back_as_the_others_hold_it(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','pos':[0,0.5]}");
    lean_subscriber("'rate':1");
    must(me, "{'cmd':'step','until':'asleep'}");
    client *late = lean_subscriber("'rate':1");
    assert_json(at(next_event(late, "world"), "bodies.0.asleep"), "true");
    must(me, "{'cmd':'set','body':1,'friction':1}");
    read_all(late);
    assert_json(at(next_event(late, "change"), "bodies"), "[{'id':1,'friction':1,'asleep':false}]");
}

static void one_baseline_serves_all_and_goes_with_the_last(void **state) {
    enum { BODIES = 1000 };
    client *me = start_paused();
    must(me, "{'cmd':'create','world':'main','if_exists':'replace','scene':'swarm','paused':true}");
    const sim_budget *memory = &me->hub->runtime.memory;
    const uint64_t without = memory->used;
    client *first = lean_subscriber("'rate':0");
    const uint64_t with = memory->used;
    assert_in_range(with - without, 100 * BODIES, 250 * BODIES);

    client *second = lean_subscriber("'rate':0," REGION);
    assert_true(memory->used > with);
    must(second, "{'cmd':'subscribe','lean':true,'rate':0}");
    must(first, "{'cmd':'unsubscribe'}");
    assert_int_equal(memory->used, with);
    must(second, "{'cmd':'subscribe','rate':0}");
    assert_int_equal(memory->used, without);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(subscribers_that_are_owed_the_same_bytes_share_one_change),
        TEST(a_latecomer_is_corrected_in_a_field_that_is_back_as_the_others_hold_it),
        TEST(one_baseline_serves_all_and_goes_with_the_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
