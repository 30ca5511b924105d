// The C client with prediction, against a real server. A test stops that server's process to be sure that what the
// client then shows is its own work.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <orrery/prediction.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MS = 300000, SILENCE_MS = 2000, ATTEMPTS_MAX = 20 };

static const char rules[] = "function on_join(player) world.add{ name = player, pos = { 0, 2 } } end "
                            "function on_tick() "
                            "  for player, input in pairs(inputs) do "
                            "    world.set{ body = player, vel = { input.x or 0, 0 } } "
                            "  end "
                            "end "
                            "function on_message(player) world.emit{ data = 'bang' } end";

static pid_t server;
static orr_client *client;
static orr_message message;

// ---- Memory

static bool is_memory_out;

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size) {
    return is_memory_out ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return is_memory_out ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
    return is_memory_out ? NULL : __real_realloc(old, size);
}

// ---- The server

static int open_client(void **state) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    server = fork();
    assert_true(server >= 0);
    if (server == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(ends[1], STDOUT_FILENO);
        execl(ORRERY, ORRERY, "serve", "--port", "0", NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    char greeting[200] = "";
    assert_true(read(ends[0], greeting, sizeof greeting - 1) > 0);
    close(ends[0]);
    const char *host = strstr(greeting, "127.0.0.1:");
    assert_non_null(host);
    client = orr_client_open("127.0.0.1", (uint16_t)atoi(host + strlen("127.0.0.1:")));
    return 0;
}

static int close_client(void **state) {
    is_memory_out = false;
    orr_client_close(client);
    kill(server, SIGKILL);
    return waitpid(server, NULL, 0) != server;
}

static void stop_server(void) {
    kill(server, SIGSTOP);
    assert_int_equal(waitpid(server, NULL, WUNTRACED), server);
}

// ---- The client

/// Sends a command that has ' in place of ".
static void say(const char *command) {
    char text[200];
    snprintf(text, sizeof text, "%s", command);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    assert_true(orr_client_send(client, text, strlen(text)));
}

static void send_input(int x) {
    assert_true(orr_client_sendf(client, "{\"cmd\":\"input\",\"data\":{\"x\":%d}}", x));
}

/// @return False if nothing came in that time.
static bool hears_within(int timeout_ms) {
    const orr_client_status status = orr_client_poll(client, timeout_ms, &message);
    if (status == ORR_CLIENT_IDLE) return false;
    if (status != ORR_CLIENT_MESSAGE) fail_msg("the connection ended: %s", orr_client_error(client));
    if (message.is_error) fail_msg("%s", message.bytes);
    return true;
}

static void hear(void) {
    assert_true(hears_within(PATIENCE_MS));
}

static bool has_heard(const char *text) {
    return message.kind != ORR_MESSAGE_BINARY && strstr(message.bytes, text);
}

static void hear_of(const char *text) {
    do hear();
    while (!has_heard(text));
}

static void hear_all_replies(void) {
    while (orr_client_unanswered(client) > 0) hear();
}

/// @return How the connection ended.
static orr_client_status hear_to_the_end(void) {
    orr_client_status status;
    while ((status = orr_client_poll(client, PATIENCE_MS, &message)) == ORR_CLIENT_MESSAGE) continue;
    return status;
}

static orr_pose ann(orr_poses_kind kind) {
    const orr_poses all = orr_client_poses(client, kind);
    return all.count == 1 ? all.poses[0] : (orr_pose){0};
}

static void ask_to_join(void) {
    assert_true(orr_client_predict(client));
    say("{'cmd':'configure','gravity':[0,0],'bounds':false}");
    assert_true(orr_client_sendf(client, "{\"cmd\":\"rules\",\"source\":\"%s\"}", rules));
    say("{'cmd':'join','player':'ann'}");
}

static void join_and_predict(void) {
    ask_to_join();
    assert_true(orr_client_subscribe(client, "\"rate\":60"));
    hear_of("\"event\":\"prediction\",\"active\":true");
    hear_all_replies();
}

/// Joins a game, stops its server, and acts. A predicted world waits once it is a second past what it has heard, and a
/// busy machine may let that second go by. So there are several attempts, each with a server of its own.
static void with_the_server_stopped(bool succeeds(void)) {
    for (int attempt = 0; attempt < ATTEMPTS_MAX; attempt++) {
        join_and_predict();
        stop_server();
        if (succeeds()) return;
        close_client(NULL);
        open_client(NULL);
    }
    fail_msg("the client did nothing without the server");
}

// ---- Tests

// The polls wait, and nothing comes from the server to wake them.
static bool runs_on_an_input(void) {
    send_input(3);
    for (int snapshots = 0; snapshots < 5;) {
        if (!hears_within(SILENCE_MS)) return false;
        snapshots += message.kind == ORR_MESSAGE_BINARY && ann(ORR_POSES_PREDICTED).vx == 3;
    }
    assert_true(ann(ORR_POSES_PREDICTED).x > 0);
    assert_true(orr_client_view(client, NULL)->bodies[0].value[ORR_BINARY_X] > 0);
    assert_true(ann(ORR_POSES_CONFIRMED).vx == 0);
    assert_int_equal(orr_client_unanswered(client), 1);
    return true;
}

static void an_input_shows_before_the_server_has_it_and_is_confirmed_later(void **state) {
    with_the_server_stopped(runs_on_an_input);
    const orr_pose predicted = ann(ORR_POSES_PREDICTED);
    kill(server, SIGCONT);
    hear_all_replies();
    while (ann(ORR_POSES_CONFIRMED).vx != 3) hear();
    assert_int_equal(ann(ORR_POSES_CONFIRMED).id, predicted.id);
    assert_int_equal(ann(ORR_POSES_PREDICTED).key, predicted.key);

    const orr_prediction status = orr_client_prediction(client);
    assert_true(status.active && status.rtt > 0);
    assert_int_equal(status.desyncs, 0);
}

// The server drops the time for which it was stopped, and takes no input that is more than 2 s ahead.
static void an_input_is_not_lost_when_the_server_has_stalled(void **state) {
    join_and_predict();
    stop_server();
    while (hears_within(SILENCE_MS)) continue;
    send_input(3);
    kill(server, SIGCONT);
    while (ann(ORR_POSES_CONFIRMED).vx != 3) hear();
}

static void a_world_that_forbids_prediction_is_drawn_from_snapshots(void **state) {
    ask_to_join();
    say("{'cmd':'configure','prediction':false}");
    assert_true(orr_client_subscribe(client, NULL));
    hear_of("\"event\":\"prediction\",\"active\":false,\"reason\":");
    send_input(3);
    while (ann(ORR_POSES_PREDICTED).x <= 0) hear();
    const orr_pose pose = ann(ORR_POSES_PREDICTED);
    assert_true(pose.y == 2 && pose.vx == 3 && pose.x == ann(ORR_POSES_CONFIRMED).x);
    assert_false(orr_client_prediction(client).active);
}

static void the_view_goes_on_when_prediction_is_forbidden_in_mid_game(void **state) {
    join_and_predict();
    send_input(3);
    while (ann(ORR_POSES_CONFIRMED).x <= 0) hear();
    const double before = ann(ORR_POSES_CONFIRMED).x;
    say("{'cmd':'configure','prediction':false}");
    hear_of("\"event\":\"prediction\",\"active\":false");
    hear_of("\"event\":\"world\"");
    while (ann(ORR_POSES_PREDICTED).x < before + 0.2) hear();
    assert_int_equal(message.kind, ORR_MESSAGE_BINARY);
    assert_int_equal(orr_client_view(client, NULL)->count, 1);
}

static bool predicts_a_message(void) {
    say("{'cmd':'emit','to':'rules','data':1}");
    while (hears_within(SILENCE_MS)) {
        if (has_heard("bang") && has_heard("\"predicted\":true") && !has_heard("withdrawn")) return true;
    }
    return false;
}

static void a_lost_connection_withdraws_what_was_never_confirmed(void **state) {
    with_the_server_stopped(predicts_a_message);
    kill(server, SIGKILL);
    do hear_of("\"event\":\"withdrawn\"");
    while (!has_heard("bang"));
    assert_int_equal(hear_to_the_end(), ORR_CLIENT_FAILED);
    assert_non_null(strstr(orr_client_error(client), "lost the connection to 127.0.0.1"));
    assert_false(orr_client_prediction(client).active);
    assert_true(ann(ORR_POSES_PREDICTED).y == 2);
}

// The inputs come in one tick, so the predictor holds some back and answers others itself.
static void each_command_is_answered_in_order_before_a_finished_client_is_closed(void **state) {
    enum { INPUTS = 6 };
    join_and_predict();
    for (int i = 0; i < INPUTS; i++)
        assert_true(orr_client_sendf(client, "{\"cmd\":\"input\",\"id\":%d,\"data\":{\"x\":%d}}", i, i / 2));
    say("{'cmd':'pause'}");
    orr_client_finish(client);
    assert_false(orr_client_sendf(client, "{}"));
    for (int i = 0; i < INPUTS; i++) {
        assert_int_equal(orr_client_unanswered(client), INPUTS + 1 - i);
        char id[32];
        snprintf(id, sizeof id, "\"id\":%d,", i);
        hear_of("{\"ok\":");
        assert_true(has_heard(id));
    }
    assert_int_equal(hear_to_the_end(), ORR_CLIENT_CLOSED);
}

static void a_finished_client_goes_on_watching_a_running_world(void **state) {
    join_and_predict();
    send_input(3);
    orr_client_finish(client);
    hear_of("\"event\":\"prediction\",\"active\":false");
    hear_of("\"event\":\"world\"");
    while (ann(ORR_POSES_PREDICTED).vx != 3) hear();
    assert_int_equal(message.kind, ORR_MESSAGE_BINARY);
}

static void running_out_of_memory_ends_the_connection(void **state) {
    join_and_predict();
    is_memory_out = true;
    assert_false(orr_client_sendf(client, "{\"cmd\":\"input\",\"data\":{\"x\":1}}"));
    assert_int_equal(hear_to_the_end(), ORR_CLIENT_FAILED);
    assert_non_null(strstr(orr_client_error(client), "out of memory"));
}

static void predicting_after_the_first_command_is_a_failure(void **state) {
    say("{'cmd':'ping'}");
    assert_false(orr_client_predict(client));
    assert_int_equal(hear_to_the_end(), ORR_CLIENT_FAILED);
    assert_non_null(strstr(orr_client_error(client), "before the first command"));
    assert_false(orr_client_prediction(client).active);
    assert_int_equal(orr_client_poses(client, ORR_POSES_PREDICTED).count, 0);
}

#define SERVED_TEST(name) cmocka_unit_test_setup_teardown(name, open_client, close_client)

int main(void) {
    const struct CMUnitTest tests[] = {
        SERVED_TEST(an_input_shows_before_the_server_has_it_and_is_confirmed_later),
        SERVED_TEST(an_input_is_not_lost_when_the_server_has_stalled),
        SERVED_TEST(a_world_that_forbids_prediction_is_drawn_from_snapshots),
        SERVED_TEST(the_view_goes_on_when_prediction_is_forbidden_in_mid_game),
        SERVED_TEST(a_lost_connection_withdraws_what_was_never_confirmed),
        SERVED_TEST(each_command_is_answered_in_order_before_a_finished_client_is_closed),
        SERVED_TEST(a_finished_client_goes_on_watching_a_running_world),
        SERVED_TEST(running_out_of_memory_ends_the_connection),
        SERVED_TEST(predicting_after_the_first_command_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
