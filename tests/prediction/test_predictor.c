// What a predicting client sees, one behaviour at a time. The clock is virtual, so the times here are exact.
#include "commands/commands.h"
#include "network.h"

#define EVENTS "'events':['collide','separate','sensor']"

static const char game[] =
    "INPUT = { x = { -1, 1 }, jump = 'boolean', fire = 'boolean' }\n"
    "local START = { ann = -20, bob = -6, cy = 8, di = 22 }\n"
    "function on_start() state.fired, state.coins = {}, {} end\n"
    "function on_join(player) world.add{ name = player, shape = 'capsule', character = true, pos = { START[player], 1 "
    "} } end\n"
    "function on_tick()\n"
    "  for player, input in pairs(inputs) do\n"
    "    world.drive{ body = player, speed = 5 * input.x, jump = input.jump and 6 or nil }\n"
    "    if input.fire and not state.fired[player] then\n"
    "      world.add{ name = 'shot of ' .. player, radius = 0.1, pos = { START[player], 3 }, vel = { 3, 0 } }\n"
    "      world.emit{ data = player .. ' fired' } world.emit{ data = 'recoil', to = { player } }\n"
    "    end\n"
    "    state.fired[player] = input.fire or nil\n"
    "  end\n"
    "end\n"
    "function on_message(player)\n"
    "  if not state.coins[1] then state.coins[1] = player world.emit{ data = player .. ' has it' } end\n"
    "end\n";

static proto_prediction status_of(const peer *self) {
    return proto_predictor_status(self->predictor);
}

/// Opens the game with so many players, 60 ms from the server give or take 15, and lets them settle.
static peer *begin(size_t players) {
    open_network(game, 7);
    while (net.peer_count < players) add_peer(0.06, 0.015, EVENTS);
    run_for(3);
    return net.peers;
}

static void press_at_random(peer *self) {
    say(self, "{'cmd':'input','data':{'x':%g,'jump':%s}}", draw_real(&net.seed, -1, 1),
        draw(&net.seed, 5) ? "false" : "true");
}

// ---- Inputs

static void a_key_shows_within_two_frames_and_needs_no_rollback(void **state) {
    (void)state;
    peer *ann = begin(1);
    const uint64_t rollbacks = status_of(ann).rollbacks;
    for (int i = 0; i < 20; i++) {
        run_for(draw_real(&net.seed, 0.5, 0.6));
        const double before = pose_of(ann, "ann")->x;
        say(ann, "{'cmd':'input','data':{'x':1}}");
        run_frame(ann);
        run_frame(ann);
        assert_true(pose_of(ann, "ann")->x > before);
        say(ann, "{'cmd':'input','data':{'x':0}}");
    }
    run_for(1);
    assert_int_equal(status_of(ann).rollbacks, rollbacks);
    assert_int_equal(status_of(ann).inputs, 40);
    assert_close(status_of(ann).rtt, 0.12, 0.02);
    assert_close(status_of(ann).lead, 5.5, 1.5);
}

static void one_who_touches_nobody_is_not_corrected_while_others_play(void **state) {
    (void)state;
    peer *ann = begin(4);
    double worst = 0;
    double others = 0;
    for (int frame = 0; frame < 1800; frame++) {
        for (size_t i = 0; i < net.peer_count; i++) {
            if (draw(&net.seed, 6) == 0) press_at_random(&net.peers[i]);
        }
        run_frame(ann);
        if (status_of(ann).late_inputs == 0) worst = fmax(worst, pose_of(ann, "ann")->correction);
        others = fmax(others, pose_of(ann, "di")->correction);
    }
    assert_true(worst < 0.001 && others > 0.1 && status_of(ann).rollbacks > 100);
    for (size_t i = 0; i < net.peer_count; i++) {
        const proto_prediction status = status_of(&net.peers[i]);
        assert_true(status.inputs > 250 && status.late_inputs * 100 <= status.inputs);
    }
}

static void a_correction_glides_in_the_picture_and_never_in_the_state(void **state) {
    (void)state;
    peer *ann = begin(2);
    say(&net.peers[1], "{'cmd':'input','data':{'x':1}}");
    double x = pose_of(ann, "bob")->x;
    double most = 0;
    for (int frame = 0; frame < 90; frame++) {
        run_frame(ann);
        const proto_pose *bob = pose_of(ann, "bob");
        assert_true(bob->x >= x && bob->x - x < 0.25);
        most = fmax(most, bob->correction);
        x = bob->x;
    }
    assert_true(most > 0.3 && pose_of(ann, "bob")->correction == 0);
    assert_all_agree();
}

static void inputs_that_come_faster_than_ticks_do_not_lag_and_lose_no_press(void **state) {
    (void)state;
    peer *ann = begin(1);
    for (int i = 0; i < 1000; i++) {
        say(ann, "{'cmd':'input','data':{'x':%g}}", i / 1000.0);
        run_for(0.002);
    }
    say(ann, "{'cmd':'input','data':{'x':0.5,'fire':true}}");
    say(ann, "{'cmd':'input','data':{'x':0.5}}");
    for (int frame = 0; frame < 4; frame++) run_frame(ann);
    assert_non_null(pose_of(ann, "shot of ann"));
    run_for(0.5);
    const uint64_t sent = ann->up.bytes;
    for (int i = 0; i < 100; i++) say(ann, "{'cmd':'input','data':{'x':0.5}}");
    assert_int_equal(ann->up.bytes, sent);
    say(ann, "{'cmd':'input','data':{'y':1}}");
    run_for(0.5);
    assert_error(ann->last_reply, "unknown_field", "data");
    assert_all_agree();
}

static void the_lead_follows_the_network_gently(void **state) {
    (void)state;
    peer *ann = begin(1);
    static const double delays[] = {0.14, 0.01};
    for (size_t i = 0; i < COUNT(delays); i++) {
        ann->delay = delays[i];
        ann->jitter = 0.005;
        double time = proto_predictor_poses(ann->predictor, false).time;
        for (int frame = 0; frame < 1200; frame++) {
            run_frame(ann);
            const double now = proto_predictor_poses(ann->predictor, false).time;
            assert_close(now - time, ann->frame, 0.2 * ann->frame);
            time = now;
        }
        assert_close(status_of(ann).lead, 60 * delays[i] + 1, 1);
    }
}

// ---- Commands

static void own_commands_show_at_once_and_one_that_is_refused_is_taken_back(void **state) {
    (void)state;
    peer *ann = begin(1);
    say(ann, "{'cmd':'add','name':'toy','pos':[0,5],'gravity_scale':0}");
    say(ann, "{'cmd':'grab','body':'toy'}");
    say(ann, "{'cmd':'move','to':[2,5]}");
    run_frame(ann);
    run_frame(ann);
    assert_true(pose_of(ann, "toy")->x > 0);
    assert_int_equal(sim_metadata_find_name(&server_world()->state.metadata, BODY, "toy"), 0);
    const double key = pose_of(ann, "toy")->key;
    for (int frame = 0; frame < 60; frame++) {
        run_frame(ann);
        assert_true(pose_of(ann, "toy")->key == key && cJSON_GetArraySize(ann->bodies) == 2);
    }

    say(ann, "{'cmd':'add','name':'taken','pos':[5,5]}");
    must(net.admin, "{'cmd':'add','name':'taken','type':'static','pos':[9,5]}");
    run_frame(ann);
    assert_non_null(pose_of(ann, "taken"));
    run_for(0.5);
    assert_error(ann->last_reply, "exists", "name");
    assert_null(pose_of(ann, "taken"));
    assert_all_agree();
}

static void a_predicted_shot_keeps_its_key_and_place_when_it_gets_another_id(void **state) {
    (void)state;
    peer *ann = begin(2);
    say(&net.peers[1], "{'cmd':'input','data':{'fire':true}}");
    run_for(0.05);
    say(ann, "{'cmd':'input','data':{'fire':true}}");
    run_frame(ann);
    run_frame(ann);
    const proto_pose first = *pose_of(ann, "shot of ann");
    for (int frame = 1; frame <= 120; frame++) {
        run_frame(ann);
        const proto_pose *shot = pose_of(ann, "shot of ann");
        assert_true(shot && shot->key == first.key && shot->correction < 1e-6);
    }
    assert_true(pose_of(ann, "shot of ann")->id == first.id + 1);
    assert_int_equal(count_heard(ann, "withdrawn", NULL, NULL), 0);
}

// ---- Events

static void events_come_once_and_are_marked(void **state) {
    (void)state;
    peer *ann = begin(2);
    peer *bob = &net.peers[1];
    client *watcher = join(NULL);
    must(watcher, "{'cmd':'subscribe','rate':0," EVENTS "}");
    cJSON_Delete(ann->events);
    ann->events = cJSON_CreateArray();
    say(ann, "{'cmd':'input','data':{'fire':true,'jump':true}}");
    run_frame(ann);
    run_frame(ann);
    assert_int_equal(count_heard(ann, "message", "predicted", "true"), 2);
    for (int i = 0; i < 30; i++) {
        say(bob, "{'cmd':'input','data':{'x':%d}}", i % 2);
        run_for(0.1);
    }
    say(ann, "{'cmd':'input','data':{}}");
    run_for(2);
    assert_all_agree();
    read_all(watcher);
    assert_true(count_heard(ann, "collide", NULL, NULL) > 2 && status_of(ann).rollbacks > 20);
    assert_int_equal(count_heard(ann, "collide", NULL, NULL), count_events(watcher, "collide"));
    assert_int_equal(count_heard(ann, "withdrawn", NULL, NULL), 0);
    assert_int_equal(count_heard(ann, "message", NULL, NULL), 2);
    assert_int_equal(count_heard(bob, "message", NULL, NULL), 1);
}

static void an_event_that_did_not_happen_is_withdrawn(void **state) {
    (void)state;
    peer *ann = begin(2);
    say(&net.peers[1], "{'cmd':'emit','to':'rules','data':1}");
    run_for(0.05);
    say(ann, "{'cmd':'emit','to':'rules','data':1}");
    run_frame(ann);
    assert_json(ann->state, "{'coins':['ann'],'fired':{}}");
    run_for(1);
    assert_json(ann->state, "{'coins':['bob'],'fired':{}}");
    assert_int_equal(count_heard(ann, "message", "data", "\"ann has it\""), 1);
    assert_int_equal(count_heard(ann, "withdrawn", "of.data", "\"ann has it\""), 1);
    assert_int_equal(count_heard(ann, "message", "predicted", "false"), 1);
    assert_int_equal(count_heard(&net.peers[1], "withdrawn", NULL, NULL), 0);
}

// ---- When things go wrong

static void spoil(peer *self) {
    sim_error error;
    cJSON *push = cJSON_Parse("{\"cmd\":\"set\",\"body\":\"ann\",\"pos\":[0.001,9]}");
    assert_true(
        proto_command_redo(self->predictor->twins.confirmed.world, (sim_actor){0}, push, NOWHERE, NULL, &error));
    cJSON_Delete(push);
    self->may_differ = true;
}

static void a_desync_is_found_and_mended_and_one_that_keeps_coming_ends_prediction(void **state) {
    (void)state;
    peer *ann = begin(2);
    spoil(ann);
    run_for(1.5);
    assert_int_equal(status_of(ann).desyncs, 1);
    assert_false(ann->may_differ);
    assert_all_agree();
    must(net.admin, "{'cmd':'resume'}");
    while (status_of(ann).active) {
        spoil(ann);
        run_for(1.5);
    }
    assert_int_equal(status_of(ann).desyncs, 4);
    assert_int_equal(count_heard(ann, "prediction", "active", "false"), 1);
    assert_all_agree();
}

static void a_hidden_tab_does_no_work_and_then_fetches_the_state(void **state) {
    (void)state;
    peer *ann = begin(2);
    ann->is_hidden = true;
    const uint64_t checked = ann->checked_ticks;
    for (int i = 0; i < 100; i++) {
        press_at_random(&net.peers[1]);
        run_for(0.3);
    }
    say(ann, "{'cmd':'input','data':{'x':1}}");
    run_for(0.5);
    assert_true(ann->checked_ticks == checked && ann->answered == ann->sent);
    ann->is_hidden = false;
    run_for(0.5);
    assert_true(ann->checked_ticks < checked + 60 && count_heard(ann, "world", NULL, NULL) == 2);
    assert_true(sim_tick(predicted_world(ann)) > sim_tick(server_world()));
    assert_all_agree();
}

static void a_stall_stops_the_predicted_world_a_second_on(void **state) {
    (void)state;
    peer *ann = begin(1);
    const uint64_t tick = sim_tick(server_world());
    ann->down.stalled_until = ann->up.stalled_until = net.now + 10;
    run_for(9);
    assert_in_range(sim_tick(predicted_world(ann)), tick + 50, tick + 60);
    run_for(2);
    assert_in_range(sim_tick(predicted_world(ann)) - sim_tick(server_world()), 3, 12);
    assert_true(status_of(ann).desyncs == 0 && status_of(ann).rtt < 0.5);
}

static void the_lead_soon_comes_back_after_the_server_has_lost_time(void **state) {
    (void)state;
    peer *ann = begin(1);
    run_for(10);
    net.server_stalled_until = net.now + 3;
    run_for(3 + 2);
    assert_in_range(sim_tick(predicted_world(ann)) - sim_tick(server_world()), 3, 12);
    assert_int_equal(status_of(ann).desyncs, 0);
}

static void assert_fell_back(peer *self, const char *reason) {
    run_for(1);
    assert_false(status_of(self).active);
    const cJSON *each;
    const char *told = "";
    cJSON_ArrayForEach(each, self->events) {
        if (at(each, "reason")) told = text_at(each, "reason");
    }
    if (!strstr(told, reason)) fail_msg("the reason is \"%s\"", told);
    const int snapshots = self->snapshots;
    say(self, "{'cmd':'input','data':{'x':1}}");
    run_for(1);
    assert_true(self->snapshots > snapshots + 30);
}

static void change_physics(char *message) {
    char *physics = strstr(message, "\"physics\":");
    if (physics) physics[strlen("\"physics\":")] = '9';
}

static void it_falls_back_on_snapshots_and_says_why(void **state) {
    (void)state;
    peer *ann = begin(2);
    ann->work = 0.012;
    run_for(4);
    assert_fell_back(ann, "too heavy");

    peer *cy = add_peer(0.06, 0, EVENTS);
    cy->meddle = change_physics;
    while (cy->answered < 2) run_for(0.001);
    assert_non_null(cy->bodies); // The `world` event has come before the reply to the next command.
    assert_fell_back(cy, "physics 9");

    must(net.admin, "{'cmd':'configure','prediction':false}");
    assert_fell_back(&net.peers[1], "\"prediction\":false");
    peer *di = add_peer(0.06, 0, EVENTS);
    while (di->answered < 2) run_for(0.001);
    assert_non_null(di->bodies);
    assert_fell_back(di, "\"prediction\":false");
    assert_all_agree();
}

static void a_subscription_that_is_refused_is_the_clients_to_hear_of(void **state) {
    (void)state;
    open_network(game, 1);
    peer *ann = add_peer(0.02, 0, "'world':'nowhere'");
    run_for(0.1);
    say(ann, "{'cmd':'subscribe','rate':-1}");
    run_for(0.1);
    assert_error(ann->last_reply, "bad_value", "rate");
    say(ann, "{'cmd':'subscribe'}");
    run_for(0.1);
    assert_true(status_of(ann).active);
    say(ann, "{'cmd':'unsubscribe'}");
    run_for(0.1);
    const uint64_t bytes = ann->down.bytes;
    run_for(1);
    assert_true(!status_of(ann).active && ann->down.bytes == bytes && ann->answered == ann->sent);
}

// ---- The wire

static uint64_t bytes_with_crates(void **state, int crates) {
    open_network(game, 7);
    must(net.admin, "{'cmd':'configure','sleep':false}");
    for (int i = 0; i < crates; i++)
        must(net.admin, "{'cmd':'add','shape':'box','size':[0.3,0.3],'pos':[%g,9],'vel':[1,0]}", i - 20.0);
    peer *ann = add_peer(0.06, 0, "'rate':0");
    run_for(1);
    const uint64_t before = ann->down.bytes;
    for (int i = 0; i < 20; i++) {
        say(ann, "{'cmd':'input','data':{'x':%d}}", i % 2);
        run_for(0.1);
    }
    const uint64_t bytes = ann->down.bytes - before;
    if (crates == 0) close_network(state);
    return bytes;
}

static void the_stream_does_not_grow_with_what_moves(void **state) {
    const uint64_t bare = bytes_with_crates(state, 0);
    assert_int_equal(bytes_with_crates(state, 40), bare);
}

static void a_sleeping_world_sends_nothing_and_a_command_wakes_its_prediction(void **state) {
    (void)state;
    open_network(NULL, 1);
    must(net.admin, "{'cmd':'add','name':'ball','pos':[0,1]}");
    client *reader = join(NULL);
    must(reader, "{'cmd':'subscribe','format':'inputs','events':['collide','sleep']}");
    peer *ann = add_peer(0.06, 0, EVENTS);
    run_for(5);
    read_all(reader);
    assert_int_equal(count_events(reader, "sync") + count_events(reader, "collide"), 1);
    skip_messages(reader);
    run_for(100);
    read_all(reader);
    assert_order(reader, "");
    assert_false(proto_predictor_advance(ann->predictor, ann->clock));
    say(ann, "{'cmd':'push','body':'ball','impulse':[0,5]}");
    run_frame(ann);
    run_frame(ann);
    assert_true(pose_of(ann, "ball")->y > 0.5);
    run_for(0.5);
    assert_all_agree();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        NETWORK_TEST(a_key_shows_within_two_frames_and_needs_no_rollback),
        NETWORK_TEST(one_who_touches_nobody_is_not_corrected_while_others_play),
        NETWORK_TEST(a_correction_glides_in_the_picture_and_never_in_the_state),
        NETWORK_TEST(inputs_that_come_faster_than_ticks_do_not_lag_and_lose_no_press),
        NETWORK_TEST(the_lead_follows_the_network_gently),
        NETWORK_TEST(own_commands_show_at_once_and_one_that_is_refused_is_taken_back),
        NETWORK_TEST(a_predicted_shot_keeps_its_key_and_place_when_it_gets_another_id),
        NETWORK_TEST(events_come_once_and_are_marked),
        NETWORK_TEST(an_event_that_did_not_happen_is_withdrawn),
        NETWORK_TEST(a_desync_is_found_and_mended_and_one_that_keeps_coming_ends_prediction),
        NETWORK_TEST(a_hidden_tab_does_no_work_and_then_fetches_the_state),
        NETWORK_TEST(a_stall_stops_the_predicted_world_a_second_on),
        NETWORK_TEST(the_lead_soon_comes_back_after_the_server_has_lost_time),
        NETWORK_TEST(it_falls_back_on_snapshots_and_says_why),
        NETWORK_TEST(a_subscription_that_is_refused_is_the_clients_to_hear_of),
        NETWORK_TEST(the_stream_does_not_grow_with_what_moves),
        NETWORK_TEST(a_sleeping_world_sends_nothing_and_a_command_wakes_its_prediction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
