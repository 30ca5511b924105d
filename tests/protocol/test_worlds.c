// These tests cover worlds, connections, long steps and the clock.
#include "client.h"

static const char endless_world[] = "{'cmd':'create','world':'busy','scene':'demo','sleep':false,'paused':true}";

static int world_count(client *me) {
    return count_at(must(me, "{'cmd':'worlds'}"), "worlds");
}

static int tick_of(client *me) {
    return (int)number_at(must(me, "{'cmd':'ping'}"), "tick");
}

static void a_failed_create_or_use_leaves_no_current_world(void **state) {
    static const char *const failures[] = {"{'cmd':'create','world':'main'}", "{'cmd':'create','gravty':[0,0]}",
                                           "{'cmd':'create','scene':'nope'}", "{'cmd':'use','world':'nope'}"};
    client *me = start(NULL);
    for (size_t i = 0; i < COUNT(failures); i++) {
        must(me, "{'cmd':'use','world':'main'}");
        assert_non_null(at(ask(me, "%s", failures[i]), "error"));
        assert_error(ask(me, "{'cmd':'add'}"), "not_found", "world");
        assert_json(must(me, "{'cmd':'ping'}"), "{'ok':true}");
    }
    assert_int_equal(world_count(me), 1);
}

static void create_takes_the_name_that_the_connection_came_with(void **state) {
    start(NULL);
    client *host = join("room");
    client *guest = join("room");
    assert_error(ask(guest, "{'cmd':'add'}"), "not_found", "world");
    assert_json(must(host, "{'cmd':'create'}"), "{'ok':true,'tick':0,'world':'room','created':true}");
    must(guest, "{'cmd':'add'}");
    assert_true(cJSON_IsFalse(at(must(guest, "{'cmd':'create','if_exists':'use'}"), "created")));
    must(guest, "{'cmd':'subscribe'}");
    must(host, "{'cmd':'create','if_exists':'replace','scene':'demo','gravity':[0,-1]}");
    assert_int_equal(count_at(next_event(guest, "world"), "bodies"), 1);
    const cJSON *replaced = next_event(guest, "world");
    assert_int_equal(count_at(replaced, "bodies"), 4);
    assert_json(at(replaced, "settings.gravity"), "[0,-1]");
    must(host, "{'cmd':'destroy'}");
    assert_non_null(next_event(guest, "destroyed"));
    must(host, "{'cmd':'create'}");
    assert_error(ask(guest, "{'cmd':'add'}"), "not_found", "world");
}

static void reset_restores_ticks_ids_and_names_and_ends_grabs(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'add','name':'ball','pos':[0,5]}");
    must(me, "{'cmd':'step','ticks':5}");
    must(me, "{'cmd':'mark'}");
    const char *hash = hash_of(me);
    must(me, "{'cmd':'batch','commands':[{'cmd':'remove','body':1},{'cmd':'add','name':'later'}]}");
    must(me, "{'cmd':'step'}");
    assert_json(must(me, "{'cmd':'reset'}"), "{'ok':true,'tick':5,'epoch':2}");
    assert_string_equal(hash_of(me), hash);
    assert_int_equal(number_at(must(me, "{'cmd':'add','name':'later'}"), "body"), 2);
    must(me, "{'cmd':'grab','body':'ball'}");
    must(me, "{'cmd':'mark'}");
    must(me, "{'cmd':'reset'}");
    assert_int_equal(count_at(must(me, "{'cmd':'snapshot'}"), "grabs"), 0);
}

static void a_connection_takes_its_grabs_and_temporary_things_with_it(void **state) {
    client *stays = start_paused();
    client *goes = join(NULL);
    must(goes, "{'cmd':'add','bodies':[{'temporary':true},{'pos':[3,3]}]}");
    must(goes, "{'cmd':'mark'}");
    must(goes, "{'cmd':'grab','body':2}");
    must(goes, "{'cmd':'create','world':'mine','temporary':true}");
    must(stays, "{'cmd':'subscribe','world':'mine'}");

    proto_session_end_input(goes->session);
    assert_int_equal(proto_session_state(goes->session), PROTO_SESSION_DONE);
    assert_int_equal(count_at(must(stays, "{'cmd':'snapshot'}"), "grabs"), 0);
    assert_int_equal(count_at(must(stays, "{'cmd':'snapshot'}"), "bodies"), 2);
    leave(goes);
    assert_int_equal(count_at(must(stays, "{'cmd':'snapshot'}"), "bodies"), 1);
    must(stays, "{'cmd':'reset'}");
    assert_int_equal(count_at(must(stays, "{'cmd':'snapshot'}"), "bodies"), 1);
    assert_int_equal(world_count(stays), 2);
    must(stays, "{'cmd':'unsubscribe','world':'mine'}");
    assert_int_equal(world_count(stays), 1);
}

static void a_half_closed_subscriber_stays_while_its_world_runs(void **state) {
    client *me = start(NULL);
    must(me, "{'cmd':'subscribe'}");
    proto_session_end_input(me->session);
    assert_int_equal(proto_session_state(me->session), PROTO_SESSION_WATCHING);
    must(join(NULL), "{'cmd':'pause'}");
    assert_int_equal(proto_session_state(me->session), PROTO_SESSION_DONE);
}

static void a_long_step_is_one_act_and_holds_up_no_other_world(void **state) {
    client *stepper = start(NULL);
    must(stepper, "%s", endless_world);
    client *waiter = join("busy");
    client *bystander = join(NULL);
    submit(stepper, "{'cmd':'step','ticks':2000}");
    submit(stepper, "{'cmd':'step','ticks':1}");
    submit(stepper, "{'cmd':'pause'}");
    submit(waiter, "{'cmd':'ping'}");
    submit(waiter, "{'cmd':'stats'}");
    submit(bystander, "{'cmd':'add'}");
    assert_order(bystander, "ok ");
    assert_order(waiter, "ok ");
    assert_int_equal(proto_session_waiting(stepper->session), 3);
    while (proto_hub_work(stepper->hub)) continue;
    assert_int_equal(number_at(read_all(waiter), "tick"), 2000);
    assert_order(stepper, "ok ok ok ok ");
}

static void pause_destroy_and_leaving_end_a_step(void **state) {
    client *stepper = start(NULL);
    must(stepper, "%s", endless_world);
    client *other = join("busy");
    client *waiter = join("busy");
    submit(stepper, "{'cmd':'step','ticks':10000000}");
    must(other, "{'cmd':'pause'}");
    assert_error(read_all(stepper), "conflict", NULL);

    submit(other, "{'cmd':'step','ticks':10000000}");
    leave(other);
    must(waiter, "{'cmd':'stats'}");

    submit(stepper, "{'cmd':'step','ticks':10000000}");
    submit(waiter, "{'cmd':'stats'}");
    must(join(NULL), "{'cmd':'destroy','world':'busy'}");
    assert_error(read_all(stepper), "conflict", NULL);
    assert_error(read_all(waiter), "not_found", "world");
}

static void clocks_do_not_drift(void **state) {
    client *me = start(NULL);
    for (int rate = 7; rate <= 77; rate += 10) {
        must(me, "{'cmd':'create','world':'w%d','rate':%d,'scene':'demo','sleep':false}", rate, rate);
    }
    run_clock(me, 20 * SECOND_NS);
    for (int rate = 7; rate <= 77; rate += 10) {
        assert_int_equal(number_at(must(me, "{'cmd':'ping','world':'w%d'}", rate), "tick"), 20 * rate);
    }
}

static void a_late_world_catches_up_a_little_and_drops_the_rest(void **state) {
    client *me = start(NULL);
    must(me, "{'cmd':'create','scene':'demo','sleep':false}");
    proto_hub_set_time(me->hub, SECOND_NS / 10);
    while (proto_hub_tick(me->hub)) continue;
    assert_int_equal(tick_of(me), 6);
    proto_hub_set_time(me->hub, 60 * SECOND_NS);
    while (proto_hub_tick(me->hub)) continue;
    assert_int_equal(tick_of(me), 6 + 16);
    run_clock(me, 61 * SECOND_NS);
    assert_int_equal(tick_of(me), 6 + 16 + 60);
}

static void sleeping_and_paused_worlds_have_no_deadline(void **state) {
    client *me = start(NULL);
    must(me, "{'cmd':'add','pos':[0,1]}");
    run_clock(me, 5 * SECOND_NS);
    assert_true(proto_hub_deadline(me->hub) == PROTO_NEVER);
    run_clock(me, 1000 * SECOND_NS);
    assert_int_equal(tick_of(me), 60000);
    assert_close(number_at(must(me, "{'cmd':'ping'}"), "time"), 1000, 1e-6);

    must(me, "{'cmd':'push','body':1,'impulse':[0,3],'at_tick':60599}");
    assert_true(proto_hub_deadline(me->hub) == 1010 * SECOND_NS);
    run_clock(me, 1010 * SECOND_NS);
    assert_true(number_at(must(me, "{'cmd':'get','body':1}"), "body.vel.1") > 3);
    must(me, "{'cmd':'pause'}");
    assert_true(proto_hub_deadline(me->hub) == PROTO_NEVER);
    run_clock(me, 2000 * SECOND_NS);
    must(me, "{'cmd':'resume'}");
    run_clock(me, 2001 * SECOND_NS);
    assert_int_equal(tick_of(me), 60660);
}

static void a_small_sleeping_world_fits_in_32_kib(void **state) {
    enum { WORLDS = 20 };
    proto_hub_def def = proto_hub_def_default();
    def.limits.memory_bytes = (WORLDS + 1) * (32 << 10);
    client *me = start(&def);
    for (int i = 0; i < WORLDS; i++) {
        must(me, "{'cmd':'create','bounds':{'min':[0,0],'max':[20,9]}}");
        for (int ball = 0; ball < 10; ball++) must(me, "{'cmd':'add','pos':[%d,1],'name':'b%d'}", 1 + ball, ball);
        assert_true(cJSON_IsTrue(at(must(me, "{'cmd':'step','ticks':600,'until':'asleep'}"), "asleep")));
        must(me, "{'cmd':'mark'}");
    }
}

static void a_script_that_cannot_build_main_is_blamed_by_line(void **state) {
    proto_hub_def def = proto_hub_def_default();
    def.script = "# Two balls.\n{\"cmd\":\"add\"}\n{\"cmd\":\"add\",\n \"radius\":-1}\n";
    def.script_size = strlen(def.script);
    proto_failure failure;
    assert_null(proto_hub_create(&def, &failure));
    assert_int_equal(failure.line, 3);
    assert_non_null(strstr(failure.message, "radius"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_failed_create_or_use_leaves_no_current_world),
        TEST(create_takes_the_name_that_the_connection_came_with),
        TEST(reset_restores_ticks_ids_and_names_and_ends_grabs),
        TEST(a_connection_takes_its_grabs_and_temporary_things_with_it),
        TEST(a_half_closed_subscriber_stays_while_its_world_runs),
        TEST(a_long_step_is_one_act_and_holds_up_no_other_world),
        TEST(pause_destroy_and_leaving_end_a_step),
        TEST(clocks_do_not_drift),
        TEST(a_late_world_catches_up_a_little_and_drops_the_rest),
        TEST(sleeping_and_paused_worlds_have_no_deadline),
        TEST(a_small_sleeping_world_fits_in_32_kib),
        TEST(a_script_that_cannot_build_main_is_blamed_by_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
