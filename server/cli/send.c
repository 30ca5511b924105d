// `orrery send` sends commands to a running server, and prints what comes back.
#include "cli/cli.h"
#include "cli/flags.h"
#include "util/stderr_log.h"

#include <orrery/client.h>
#include <protocol/protocol.h>

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct sender {
    orr_client *client;
    proto_splitter *input; ///< Splits stdin into commands. NULL once there is no more to read.
    bool greeting;         ///< Whether the next reply is to `hello`. That reply is printed only if it is an error.
    bool failed;
} sender;

/// Moves the words that are commands behind the others, keeping their order. @return Where they begin.
static int set_commands_aside(int argc, char **argv) {
    int first = argc;
    for (int i = argc - 1; i > 0; i--) {
        char *word = argv[i];
        if (word[strspn(word, " \t\r\n")] != '{') continue;
        first--;
        memmove(&argv[i], &argv[i + 1], (size_t)(first - i) * sizeof *argv);
        argv[first] = word;
    }
    return first;
}

static void send_text(sender *self, const proto_text *text) {
    if (text->oversized) {
        stderr_log_error("the command on line %llu is too large", (unsigned long long)text->line);
        self->failed = true;
    } else {
        orr_client_send(self->client, text->bytes, text->size);
    }
}

static void read_input(sender *self) {
    char chunk[1 << 16];
    const ssize_t got = read(STDIN_FILENO, chunk, sizeof chunk);
    const char *bytes = chunk;
    size_t size = got > 0 ? (size_t)got : 0;
    proto_text text;
    if (got < 0) {
        stderr_log_error("could not read stdin: %s", strerror(errno));
        self->failed = true;
    }
    while (proto_splitter_feed(self->input, &bytes, &size, &text)) send_text(self, &text);
    if (got > 0) return;

    if (proto_splitter_finish(self->input, &text)) send_text(self, &text);
    proto_splitter_destroy(self->input);
    self->input = NULL;
    orr_client_finish(self->client);
}

/// Waits until stdin or the server has something, and sends what stdin has.
static void await_either(sender *self) {
    struct pollfd sources[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                               {.fd = orr_client_socket(self->client), .events = POLLIN}};
    if (poll(sources, 2, -1) > 0 && sources[0].revents) read_input(self);
}

static void print(sender *self, const orr_message *message) {
    const bool is_welcome = self->greeting && !message->is_error;
    self->greeting = false;
    self->failed |= message->is_error;
    if (is_welcome) return;
    if (message->kind == ORR_MESSAGE_BINARY) {
        printf("# a binary snapshot of %zu bytes\n", message->size);
    } else {
        puts(message->bytes);
    }
}

static int run_until_closed(sender *self) {
    while (fflush(stdout) == 0) {
        // More is read only once all is answered, so a long script is never held in memory.
        const bool reads = self->input && orr_client_unanswered(self->client) == 0;
        orr_message message;
        switch (orr_client_poll(self->client, reads ? 0 : -1, &message)) {
        case ORR_CLIENT_MESSAGE: print(self, &message); break;
        case ORR_CLIENT_IDLE: await_either(self); break;
        case ORR_CLIENT_FAILED: stderr_log_error("%s", orr_client_error(self->client)); return STATUS_USAGE;
        case ORR_CLIENT_CLOSED:
            if (!self->input) return self->failed ? STATUS_FAILED : STATUS_OK;
            stderr_log_error("the server closed the connection before the input ended");
            return STATUS_USAGE;
        }
    }
    return STATUS_FAILED;
}

int send_main(int argc, char **argv, const char *kernel) {
    (void)kernel;
    const char *host = "127.0.0.1";
    uint64_t port = 7070;
    flag_set set = {.usage = "Usage: orrery send [flags] ['{\"cmd\":...}'...]\n\n"
                             "Sends the commands, or else those on stdin, to a server, and prints what comes back.\n"
                             "A token for the server is taken from ORRERY_TOKEN.\n"
                             "Status: 0; 1 if a command failed; 2 for bad usage, or no connection.\n"};
    flags_add(&set, (const flag[]){{"host", "HOST", "the server's name or address", .text = &host},
                                   {"port", "N", "its port", .whole = &port, .min = 1, .max = UINT16_MAX},
                                   {0}});
    const int first_command = set_commands_aside(argc, argv);
    int status = STATUS_OK;
    if (!flags_read(&set, first_command, argv, NULL, &status)) return status;

    const bool from_stdin = first_command == argc;
    const char *token = getenv("ORRERY_TOKEN");
    sender self = {
        .client = orr_client_open(host, (uint16_t)port),
        .input = from_stdin ? proto_splitter_create(PROTO_SCRIPT, INT32_MAX) : NULL,
        .greeting = token && token[0],
    };
    if (self.client && (self.input || !from_stdin)) {
        if (self.greeting) orr_client_hello(self.client, token);
        for (int i = first_command; i < argc; i++) orr_client_send(self.client, argv[i], strlen(argv[i]));
        if (!from_stdin) orr_client_finish(self.client);
        status = run_until_closed(&self);
    } else {
        stderr_log_error("out of memory");
        status = STATUS_FAILED;
    }
    if (self.input) proto_splitter_destroy(self.input);
    orr_client_close(self.client);
    return status;
}
