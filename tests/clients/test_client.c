// The C client, against a socket that the test itself plays the server on.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <orrery/client.h>

#include <netinet/in.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { FOR_EVER = -1 };

typedef struct stage {
    orr_client *client;
    int server;
    orr_message message;
} stage;

/// Returns a loopback socket with a port of its own, which refuses connections until it listens.
static int bound_socket(uint16_t *port) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    const int bound = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(bound, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(getsockname(bound, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
    *port = ntohs(address.sin_port);
    return bound;
}

static orr_client_status poll_for(stage *self, int timeout_ms) {
    return orr_client_poll(self->client, timeout_ms, &self->message);
}

static int connect_stage(void **state) {
    static stage self;
    uint16_t port;
    const int listener = bound_socket(&port);
    assert_int_equal(listen(listener, 1), 0);
    self.client = orr_client_open("127.0.0.1", port);
    self.server = accept(listener, NULL, NULL);
    close(listener);
    *state = &self;
    return poll_for(&self, 0) != ORR_CLIENT_IDLE;
}

static int close_stage(void **state) {
    stage *self = *state;
    orr_client_close(self->client);
    return close(self->server);
}

static void say(stage *self, const char *text) {
    assert_int_equal(write(self->server, text, strlen(text)), strlen(text));
}

static void expect_message(stage *self, orr_message_kind kind, bool is_error, const char *text) {
    assert_int_equal(poll_for(self, FOR_EVER), ORR_CLIENT_MESSAGE);
    assert_int_equal(self->message.kind, kind);
    assert_int_equal(self->message.is_error, is_error);
    assert_int_equal(self->message.size, strlen(text));
    assert_string_equal(self->message.bytes, text);
}

static void expect_failure(orr_client *client, const char *cause) {
    assert_int_equal(orr_client_poll(client, FOR_EVER, &(orr_message){0}), ORR_CLIENT_FAILED);
    assert_non_null(strstr(orr_client_error(client), cause));
    assert_false(orr_client_sendf(client, "{}"));
}

static void each_command_goes_as_one_line(void **state) {
    stage *self = *state;
    assert_true(orr_client_sendf(self->client, "{\"a\":\r\n%d}", 7));
    assert_true(orr_client_sendf(self->client, " # No reply would come to this."));
    assert_true(orr_client_send(self->client, "{}unsent", 2));
    orr_client_finish(self->client);
    assert_false(orr_client_sendf(self->client, "{}"));
    assert_int_equal(orr_client_unanswered(self->client), 2);

    char heard[64] = "";
    assert_true(recv(self->server, heard, sizeof heard - 1, MSG_WAITALL) > 0);
    assert_string_equal(heard, "{\"a\":  7}\n{}\n");
}

static void messages_are_told_apart(void **state) {
    stage *self = *state;
    say(self, "{\"ok\":true}\n{\"ok\":false}\n{\"event\":\"sleep\"}\n{\"event\":\"failed\"}\n");
    shutdown(self->server, SHUT_WR);
    expect_message(self, ORR_MESSAGE_REPLY, false, "{\"ok\":true}");
    expect_message(self, ORR_MESSAGE_REPLY, true, "{\"ok\":false}");
    expect_message(self, ORR_MESSAGE_EVENT, false, "{\"event\":\"sleep\"}");
    expect_message(self, ORR_MESSAGE_EVENT, true, "{\"event\":\"failed\"}");
    assert_int_equal(poll_for(self, FOR_EVER), ORR_CLIENT_CLOSED);
    assert_string_equal(orr_client_error(self->client), "");
}

static void trickle_all_but_newline(stage *self, const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        assert_int_equal(write(self->server, bytes + i, 1), 1);
        assert_int_equal(poll_for(self, 1), ORR_CLIENT_IDLE);
    }
    say(self, "\n");
}

// These snapshots are of tick 10, so that they hold a newline. In the full one, body 1 is at [1,2] mm; each delta moves
// it by [1,0] mm.
#define FULL_SNAPSHOT(world) "\xFF\x19\0\0\0\x01\x01" world "\x01\n\0\0\0\0\0\0\0\0\0\0\0\0\0\x40\x8F\x40\x1B\x02\x04\0"
#define DELTA_SNAPSHOT(world) "\xFF\x0E\0\0\0\x01\x01" world "\0\n\0\0\0\0\0\0\0\0\x0E"

static void a_message_is_given_only_once_it_is_whole(void **state) {
    stage *self = *state;
    trickle_all_but_newline(self, FULL_SNAPSHOT("w"), sizeof FULL_SNAPSHOT("w") - 1);
    assert_int_equal(poll_for(self, FOR_EVER), ORR_CLIENT_MESSAGE);
    assert_int_equal(self->message.kind, ORR_MESSAGE_BINARY);
    assert_int_equal(self->message.size, 0x19);
    trickle_all_but_newline(self, "{\"ok\":true}", 11);
    expect_message(self, ORR_MESSAGE_REPLY, false, "{\"ok\":true}");
}

static void each_world_has_a_view_that_lasts_until_its_next_world_event(void **state) {
    static const char stream[] = FULL_SNAPSHOT("v") "\n" FULL_SNAPSHOT("w") "\n" DELTA_SNAPSHOT("v") "\n";
    static const char after_reset[] = "{\"event\":\"world\",\"world\":\"v\"}\n" DELTA_SNAPSHOT("v") "\n";
    stage *self = *state;
    assert_int_equal(write(self->server, stream, sizeof stream - 1), sizeof stream - 1);
    for (int i = 0; i < 3; i++) assert_int_equal(poll_for(self, FOR_EVER), ORR_CLIENT_MESSAGE);
    assert_int_equal(orr_client_view(self->client, "v")->bodies[0].value[ORR_BINARY_X], 2);
    assert_int_equal(orr_client_view(self->client, "w")->bodies[0].value[ORR_BINARY_X], 1);
    assert_ptr_equal(orr_client_view(self->client, NULL), orr_client_view(self->client, "v"));

    assert_int_equal(write(self->server, after_reset, sizeof after_reset - 1), sizeof after_reset - 1);
    assert_int_equal(poll_for(self, FOR_EVER), ORR_CLIENT_MESSAGE);
    assert_int_equal(orr_client_view(self->client, "v")->count, 0);
    assert_int_equal(orr_client_view(self->client, "w")->count, 1);
    expect_failure(self->client, "no full one came before");
}

static void a_subscription_is_to_binary_deltas(void **state) {
    stage *self = *state;
    assert_true(orr_client_subscribe(self->client, "\"rate\":2"));
    orr_client_finish(self->client);
    char heard[80] = "";
    assert_true(recv(self->server, heard, sizeof heard - 1, MSG_WAITALL) > 0);
    assert_string_equal(heard, "{\"cmd\":\"subscribe\",\"format\":\"binary\",\"delta\":true,\"rate\":2}\n");
}

// Nobody reads while this is sent, and no socket holds so much: a client that blocked would never return.
static void sending_never_waits_for_the_server(void **state) {
    enum { SIZE = 64 << 20 };
    stage *self = *state;
    char *bytes = malloc(SIZE);
    assert_non_null(bytes);
    memset(bytes, 'x', SIZE);
    assert_true(orr_client_send(self->client, bytes, SIZE));
    orr_client_finish(self->client);

    size_t heard = 0;
    for (ssize_t got = -1; got != 0;) {
        assert_int_equal(poll_for(self, 0), ORR_CLIENT_IDLE);
        got = recv(self->server, bytes, SIZE, MSG_DONTWAIT);
        if (got > 0) heard += (size_t)got;
    }
    assert_int_equal(heard, SIZE + 1);
    free(bytes);
}

static void closing_with_a_reply_owed_is_a_failure(void **state) {
    stage *self = *state;
    orr_client_sendf(self->client, "{}");
    shutdown(self->server, SHUT_WR);
    expect_failure(self->client, "before it had answered");
}

static void another_protocol_is_a_failure(void **state) {
    stage *self = *state;
    say(self, "HTTP/1.1 400 Bad Request\r\n");
    expect_failure(self->client, "not Orrery's protocol");
}

static void a_refused_connection_is_a_failure(void **state) {
    uint16_t port;
    const int deaf = bound_socket(&port);
    orr_client *client = orr_client_open("127.0.0.1", port);
    expect_failure(client, "could not connect to 127.0.0.1");
    orr_client_close(client);
    close(deaf);
}

#define CONNECTED_TEST(name) cmocka_unit_test_setup_teardown(name, connect_stage, close_stage)

int main(void) {
    const struct CMUnitTest tests[] = {
        CONNECTED_TEST(each_command_goes_as_one_line),
        CONNECTED_TEST(messages_are_told_apart),
        CONNECTED_TEST(a_message_is_given_only_once_it_is_whole),
        CONNECTED_TEST(each_world_has_a_view_that_lasts_until_its_next_world_event),
        CONNECTED_TEST(a_subscription_is_to_binary_deltas),
        CONNECTED_TEST(sending_never_waits_for_the_server),
        CONNECTED_TEST(closing_with_a_reply_owed_is_a_failure),
        CONNECTED_TEST(another_protocol_is_a_failure),
        cmocka_unit_test(a_refused_connection_is_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
