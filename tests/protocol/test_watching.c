// These tests cover what subscribers are sent, and in what order.
#include "client.h"

static const char drifting_ball[] = "{'cmd':'add','pos':[0,5],'vel':[0.1,0],'gravity_scale':0}";

static void a_reply_comes_before_its_events_except_for_step(void **state) {
    client *me = start_paused();
    must(me, "{'cmd':'subscribe','events':['collide']}");
    assert_order(me, "ok world ");
    must(me, "{'cmd':'add','pos':[0,0.6],'vel':[0,-9]}");
    assert_order(me, "ok change snapshot ");
    must(me, "{'cmd':'step','ticks':2}");
    assert_order(me, "collide snapshot snapshot ok ");
    must(me, "{'cmd':'push','body':1,'impulse':[1,0]}");
    assert_order(me, "ok snapshot ");
    must(me, "{'cmd':'batch','commands':[{'cmd':'get','body':1}]}");
    assert_order(me, "ok ");
    must(me, "{'cmd':'emit','data':false}");
    must(me, "{'cmd':'reset'}");
    assert_order(me, "ok message ok world snapshot ");
    must(me, "{'cmd':'unsubscribe'}");
    must(me, "{'cmd':'add'}");
    assert_order(me, "ok ok ");
}

static void a_running_world_tells_of_commands_with_its_next_tick(void **state) {
    client *me = start(NULL);
    must(me, "{'cmd':'subscribe','events':['collide','sleep']}");
    skip_messages(me);
    must(me, "{'cmd':'add','pos':[0,0.6],'vel':[0,-9]}");
    run_clock(me, SECOND_NS / 59);
    assert_order(me, "ok change sleep collide snapshot ");
    const cJSON *hit = next_event(me, "collide");
    assert_int_equal(number_at(hit, "b"), 0);
    assert_json(at(hit, "normal"), "[0,-1]");
    assert_close(number_at(hit, "speed"), 9.1, 0.1);

    run_clock(me, 5 * SECOND_NS);
    assert_true(cJSON_IsTrue(at(next_event(me, "sleep"), "asleep")));
    assert_int_equal(count_events(me, NULL), 1); // That is the last snapshot.
    skip_messages(me);
    must(me, "{'cmd':'set','body':1,'name':'sleeper'}");
    run_clock(me, 9 * SECOND_NS);
    assert_order(me, "ok change snapshot ");
}

static void snapshots_come_at_the_rate_asked_for(void **state) {
    static const int rates[] = {0, 1, 24, 30, 60, 1000};
    client *me = start(NULL);
    must(me, "%s", drifting_ball);
    client *watchers[COUNT(rates)];
    for (size_t i = 0; i < COUNT(rates); i++) must(watchers[i] = join(NULL), "{'cmd':'subscribe','rate':%d}", rates[i]);
    run_clock(me, 10 * SECOND_NS);
    for (size_t i = 0; i < COUNT(rates); i++) {
        assert_int_equal(count_events(watchers[i], "snapshot"), 10 * (rates[i] < 60 ? rates[i] : 60));
    }
}

static void like_subscribers_share_one_snapshot(void **state) {
    client *me = start(NULL);
    client *alike = join(NULL);
    client *coarse = join(NULL);
    must(me, "{'cmd':'add','pos':[1.23456,5],'angle':3.1415926,'gravity_scale':0}");
    must(me, "{'cmd':'subscribe'}");
    must(alike, "{'cmd':'subscribe'}");
    must(coarse, "{'cmd':'subscribe','precision':0.05}");
    proto_hub_set_time(me->hub, SECOND_NS / 59);
    proto_hub_tick(me->hub);
    proto_message *mine = proto_session_take(me->session);
    proto_message *theirs = proto_session_take(alike->session);
    assert_ptr_equal(mine, theirs);
    size_t size;
    assert_non_null(
        strstr(proto_message_text(mine, &size), "[{\"id\":1,\"pos\":[1.2346,5],\"vel\":[0,0],\"angle\":3.1415,"));
    proto_message_release(mine);
    proto_message_release(theirs);
    assert_json(at(next_event(coarse, "snapshot"), "bodies.0.pos"), "[1.25,5]");
}

static void a_jump_shows_once_to_each_subscriber_whatever_its_rate(void **state) {
    client *me = start(NULL);
    client *slow = join(NULL);
    must(me, "%s", drifting_ball);
    must(me, "{'cmd':'subscribe'}");
    must(slow, "{'cmd':'subscribe','rate':2}");
    must(me, "{'cmd':'set','body':1,'pos':[3,3]}");
    run_clock(me, SECOND_NS);
    client *watchers[] = {me, slow};
    for (size_t i = 0; i < COUNT(watchers); i++) {
        assert_true(cJSON_IsTrue(at(next_event(watchers[i], "snapshot"), "bodies.0.jump")));
        assert_null(at(next_event(watchers[i], "snapshot"), "bodies.0.jump"));
    }
}

static void a_slow_reader_skips_snapshots_and_gets_the_newest(void **state) {
    client *me = start_paused();
    client *slow = join(NULL);
    must(slow, "{'cmd':'subscribe'}");
    skip_messages(slow);
    proto_session_set_congested(slow->session, true);
    must(me, "%s", drifting_ball);
    must(me, "{'cmd':'step','ticks':50}");
    must(me, "{'cmd':'emit','data':1}");
    proto_session_set_congested(slow->session, false);
    assert_order(slow, "change message snapshot ");
    assert_int_equal(number_at(next_event(slow, "snapshot"), "tick"), 50);
}

static void a_client_past_its_backlog_is_told_and_dropped(void **state) {
    proto_hub_def def = proto_hub_def_default();
    def.limits.backlog_bytes = 1000;
    client *me = start(&def);
    client *deaf = join(NULL);
    must(deaf, "{'cmd':'subscribe'}");
    must(me, "{'cmd':'emit','data':'%05000d'}", 0);
    assert_int_equal(proto_session_state(deaf->session), PROTO_SESSION_OPEN); // One large message does not count.
    for (int i = 0; i < 50; i++) must(me, "{'cmd':'emit','data':%d}", i);
    assert_int_equal(proto_session_state(deaf->session), PROTO_SESSION_DROPPED);
    assert_error(next_event(deaf, "closing"), "limit", NULL);
    assert_null(next_event(deaf, NULL));
}

static void commands_wait_while_their_replies_go_unread(void **state) {
    proto_hub_def def = proto_hub_def_default();
    def.limits.backlog_bytes = 1000;
    client *me = start(&def);
    for (int i = 0; i < 20; i++) submit(me, "{'cmd':'help'}");
    assert_int_equal(proto_session_waiting(me->session), 19);
    assert_false(proto_hub_busy(me->hub));
    while (read_all(me) && proto_hub_busy(me->hub)) proto_hub_work(me->hub);
    assert_int_equal(count_at(me->replies, ""), 20);
}

static void filters_choose_events(void **state) {
    client *me = start_paused();
    client *hard = join(NULL);
    client *second = join(NULL);
    must(me, "{'cmd':'add','bodies':[{'pos':[-3,0.7]},{'pos':[3,8],'name':'high'},{'pos':[0,4],'mass':1}]}");
    must(me, "{'cmd':'link','a':3,'anchor':[0,5],'break_force':5}");
    must(me, "{'cmd':'subscribe','events':['break'],'rate':0}");
    must(hard, "{'cmd':'subscribe','events':['collide'],'min_speed':5}");
    must(second, "{'cmd':'subscribe','events':['collide','break'],'bodies':['high'],'rate':0}");
    skip_messages(me);
    must(me, "{'cmd':'step','ticks':100}");
    assert_order(me, "change break ok ");
    assert_json(at(next_event(me, "change"), "removed.links"), "[1]");
    assert_close(number_at(next_event(me, "break"), "force"), 9.81, 0.2);
    assert_int_equal(count_events(hard, "collide"), 2);
    assert_order(second, "ok world change collide ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_reply_comes_before_its_events_except_for_step),
        TEST(a_running_world_tells_of_commands_with_its_next_tick),
        TEST(snapshots_come_at_the_rate_asked_for),
        TEST(like_subscribers_share_one_snapshot),
        TEST(a_jump_shows_once_to_each_subscriber_whatever_its_rate),
        TEST(a_slow_reader_skips_snapshots_and_gets_the_newest),
        TEST(a_client_past_its_backlog_is_told_and_dropped),
        TEST(commands_wait_while_their_replies_go_unread),
        TEST(filters_choose_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
