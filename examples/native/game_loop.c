// A game loop on the C client: throws a ball in a served world, and follows it for a second of binary snapshots.
// Usage: game_loop [PORT]
#include <orrery/client.h>

#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

/// Takes whatever has come, and never waits.
static void catch_up(orr_client *client) {
    orr_message message;
    orr_client_status status;
    while ((status = orr_client_poll(client, 0, &message)) == ORR_CLIENT_MESSAGE) {
        if (message.is_error) fail(message.bytes);
    }
    if (status == ORR_CLIENT_FAILED) fail(orr_client_error(client));
    if (status == ORR_CLIENT_CLOSED) fail("the server has gone");
}

static void draw(const orr_binary_view *world) {
    for (size_t i = 0; i < world->count; i++) {
        const int64_t *value = world->bodies[i].value;
        printf("%.3f s: ball at %.3f, %.3f\n", world->time, (double)value[ORR_BINARY_X] / world->scale,
               (double)value[ORR_BINARY_Y] / world->scale);
    }
}

int main(int argc, char **argv) {
    orr_client *client = orr_client_open("127.0.0.1", argc > 1 ? (uint16_t)atoi(argv[1]) : 7070);
    if (!client) fail("out of memory");
    orr_client_sendf(client, "{\"cmd\":\"create\",\"temporary\":true,\"paused\":true}");
    orr_client_sendf(client, "{\"cmd\":\"add\",\"vel\":[%g,%g]}", 2.0, 5.0);
    orr_client_subscribe(client, NULL);
    orr_client_sendf(client, "{\"cmd\":\"resume\"}");

    while (orr_client_view(client, NULL)->time < 1.0) {
        catch_up(client);
        draw(orr_client_view(client, NULL));
        thrd_sleep(&(struct timespec){.tv_nsec = 100000000}, NULL); // The rest of the frame.
    }
    orr_client_close(client);
    return EXIT_SUCCESS;
}
