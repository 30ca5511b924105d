// A world on a server, followed through its snapshots.
#include "source.h"

#include <SDL.h>
#include <err.h>
#include <orrery/client.h>
#include <protocol/protocol.h>

typedef struct remote {
    source base;
    orr_client *client;
} remote;

static void send_command(source *base, const char *command) {
    orr_client_send(((remote *)base)->client, command, strlen(command));
}

static bool update(source *base, mirror *world) {
    orr_client *client = ((remote *)base)->client;
    for (const uint64_t deadline = SDL_GetTicks64() + UPDATE_BUDGET_MS; SDL_GetTicks64() < deadline;) {
        orr_message message;
        const orr_client_status status = orr_client_poll(client, 0, &message);
        if (status == ORR_CLIENT_IDLE) break;
        if (status != ORR_CLIENT_MESSAGE) {
            const char *reason = status == ORR_CLIENT_FAILED ? orr_client_error(client) : "the server has gone";
            snprintf(world->notice, sizeof world->notice, "%s", reason);
            return false;
        }
        if (!mirror_apply(world, message.bytes, message.size)) return false;
    }
    return true;
}

static void close_served(source *base) {
    orr_client_close(((remote *)base)->client);
    free(base);
}

source *source_remote(const char *host, uint16_t port, const char *world) {
    if (!proto_world_name_valid(world)) errx(EXIT_USAGE, "--world takes 1 to 64 letters, digits, - and _");
    remote *self = malloc(sizeof *self);
    if (self) *self = (remote){{send_command, update, close_served}, orr_client_open(host, port)};
    if (!self || !self->client) errx(EXIT_FAILURE, "out of memory");
    const char *token = getenv("ORRERY_TOKEN");
    if (token && token[0]) orr_client_hello(self->client, token);
    orr_client_sendf(self->client, "{\"cmd\":\"use\",\"id\":1,\"world\":\"%s\"}", world);
    send_command(&self->base, "{\"cmd\":\"subscribe\",\"id\":2,\"rate\":60}");
    return &self->base;
}
