// A game loop with prediction: joins a served game and runs a metre to the right, without waiting for the server.
// Usage: predicted [PORT]
#include <orrery/prediction.h>

#include <stdio.h>
#include <stdlib.h>
#include <threads.h>

static const char rules[] = "INPUT = { x = { -1, 1 } } "
                            "function on_join(player) world.add{ name = player } end "
                            "function on_tick() "
                            "  for player, input in pairs(inputs) do "
                            "    world.set{ body = player, vel = { 3 * input.x, 0 } } "
                            "  end "
                            "end";

static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
    orr_client *client = orr_client_open("127.0.0.1", argc > 1 ? (uint16_t)atoi(argv[1]) : 7070);
    if (!client) fail("out of memory");
    if (!orr_client_predict(client)) fail(orr_client_error(client));
    orr_client_sendf(client, "{\"cmd\":\"create\",\"temporary\":true,\"gravity\":[0,0]}");
    orr_client_sendf(client, "{\"cmd\":\"rules\",\"source\":\"%s\"}", rules);
    orr_client_sendf(client, "{\"cmd\":\"join\",\"player\":\"ann\"}");
    orr_client_subscribe(client, NULL);

    for (double x = 0; x < 1;) {
        orr_client_sendf(client, "{\"cmd\":\"input\",\"data\":{\"x\":%d}}", 1);
        orr_message message;
        orr_client_status status;
        while ((status = orr_client_poll(client, 0, &message)) == ORR_CLIENT_MESSAGE) {
            if (message.is_error) fail(message.bytes);
        }
        if (status != ORR_CLIENT_IDLE)
            fail(status == ORR_CLIENT_FAILED ? orr_client_error(client) : "the server has gone");

        const orr_poses shown = orr_client_poses(client, ORR_POSES_PREDICTED);
        const orr_poses ghost = orr_client_poses(client, ORR_POSES_CONFIRMED);
        if (shown.count > 0 && ghost.count > 0) {
            x = shown.poses[0].x;
            printf("ann at %.3f m, going %.3f m/s; confirmed at %.3f m\n", x, shown.poses[0].vx, ghost.poses[0].x);
        }
        thrd_sleep(&(struct timespec){.tv_nsec = 16000000}, NULL); // The rest of the frame.
    }
    orr_client_close(client);
    return EXIT_SUCCESS;
}
