// Hosts a predictor: lends it the socket and the clock, and gives the program what it has to say.
#include "filter.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// These are in seconds.
#define WAKE_WHILE_MOVING 0.008
#define WAKE_WHILE_STILL 0.2
#define ADVANCE_PERIOD_MIN 0.001 // A program that polls without rest would otherwise make any world seem too heavy.

enum { TURN_READS_MAX = 64 };

static double read_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// ---- The predictor's output

// Nothing is passed on after a message that was lost, or a reply could be taken for another command's.
static void run_out_of_memory(orr_client *client) {
    orr_connection_end(client, "out of memory");
    filter_of(client)->has_ended = true;
}

static void append(orr_client *client, byte_queue *queue, const char *head, size_t head_size, const char *text,
                   size_t size) {
    if (filter_of(client)->has_ended) return;
    char *space = orr_bytes_reserve(queue, head_size + size + 1);
    if (!space) {
        run_out_of_memory(client);
        return;
    }
    memcpy(space, head, head_size);
    memcpy(space + head_size, text, size);
    space[head_size + size] = '\n';
    queue->back += head_size + size + 1;
}

static void drain(orr_client *client, proto_message *take(proto_predictor *), byte_queue *queue) {
    proto_predictor *predictor = filter_of(client)->predictor;
    if (proto_predictor_status(predictor).failed) run_out_of_memory(client);
    for (proto_message *message; (message = take(predictor)); proto_message_release(message)) {
        size_t size;
        const char *text = proto_message_text(message, &size);
        append(client, queue, "", 0, text, size);
    }
}

static void send_commands(orr_client *client) {
    drain(client, proto_predictor_take_command, &client->outbox);
    orr_connection_transmit(client);
}

// Only a poll may do this, since it moves the message that the program was last given.
static void collect_messages(orr_client *client) {
    drain(client, proto_predictor_take_message, &filter_of(client)->inbox.queue);
}

static void conclude_work(orr_client *client, double began) {
    proto_predictor_note_work(filter_of(client)->predictor, read_clock() - began);
    send_commands(client);
}

// ---- Its input

static void submit(orr_client *client, const char *command, size_t size) {
    predicting_filter *self = filter_of(client);
    const double now = read_clock();
    proto_predictor_submit(self->predictor, command, size, now);
    self->has_news = true;
    conclude_work(client, now);
}

// The server's snapshots go round the predictor, with the prefix that still lies before them.
static void receive(orr_client *client, const orr_message *message) {
    predicting_filter *self = filter_of(client);
    if (message->kind == ORR_MESSAGE_BINARY) {
        append(client, &self->inbox.queue, message->bytes - ORR_BINARY_PREFIX_SIZE, ORR_BINARY_PREFIX_SIZE,
               message->bytes, message->size);
        return;
    }
    const double now = read_clock();
    proto_predictor_receive(self->predictor, message->bytes, message->size, now);
    self->has_news = true;
    conclude_work(client, now);
    collect_messages(client);
}

static void advance(orr_client *client) {
    predicting_filter *self = filter_of(client);
    const double now = read_clock();
    if (!self->has_news && now - self->advanced_at < ADVANCE_PERIOD_MIN) return;
    self->is_moving = proto_predictor_advance(self->predictor, now);
    self->advanced_at = now;
    self->has_news = false;
    conclude_work(client, now);
}

// ---- Polling

/// Waits up to so many seconds for the server, takes all that it has sent, and brings the predicted world up to date.
static void take_turn(orr_client *client, double wait) {
    predicting_filter *self = filter_of(client);
    for (int reads = 0; reads < TURN_READS_MAX && client->phase != ENDED; reads++) {
        if (!orr_connection_pump(client, reads == 0 && wait > 0 ? (int)ceil(wait * 1000) : 0)) break;
        for (orr_message message; orr_connection_split(client, &client->inbox, &message);) receive(client, &message);
    }
    advance(client);
    self->has_had_turn = true;
    if (client->phase != ENDED) return;
    proto_predictor_end(self->predictor);
    collect_messages(client);
    self->has_ended = true;
}

// Until its reply has come, a command may be held back or have to be sent again.
static void half_close_if_due(orr_client *client) {
    if (!client->finished || client->half_closes || client->unanswered > 0 || client->phase == ENDED) return;
    proto_predictor_finish(filter_of(client)->predictor, read_clock());
    client->half_closes = true;
    send_commands(client);
}

static double next_turn_at(const predicting_filter *self) {
    if (self->has_news || !self->has_had_turn) return 0;
    return self->advanced_at + (self->is_moving ? WAKE_WHILE_MOVING : WAKE_WHILE_STILL);
}

// Polls that do not wait have one turn between two idle ones. With more, a world whose ticks take longer than they last
// would always have another message, and the program would never get to draw.
static orr_client_status poll_predicted(orr_client *client, int timeout_ms, orr_message *message) {
    predicting_filter *self = filter_of(client);
    const double deadline = timeout_ms < 0 ? HUGE_VAL : read_clock() + timeout_ms / 1000.0;
    for (;;) {
        half_close_if_due(client);
        collect_messages(client);
        if (orr_connection_take(client, &self->inbox, message)) return ORR_CLIENT_MESSAGE;
        if (self->has_ended) return orr_connection_outcome(client);
        const double now = read_clock();
        if (self->has_had_turn && now >= deadline && client->phase != ENDED) break;
        take_turn(client, fmin(deadline, next_turn_at(self)) - now);
    }
    self->has_had_turn = false;
    return ORR_CLIENT_IDLE;
}

// ---- Beginning and ending

static void destroy(orr_client *client) {
    predicting_filter *self = filter_of(client);
    proto_predictor_destroy(self->predictor);
    free(self->inbox.queue.bytes);
    free(self->predicted.poses);
    free(self->confirmed.poses);
    free(self);
}

bool orr_client_predict(orr_client *client) {
    if (!client->filter && (client->has_sent || client->finished))
        orr_connection_end(client, "orr_client_predict must be called before the first command");
    if (client->filter || client->phase == ENDED) return client->phase != ENDED;

    predicting_filter *self = malloc(sizeof *self);
    proto_predictor *predictor = self ? proto_predictor_create() : NULL;
    if (!predictor) {
        free(self);
        orr_connection_end(client, "out of memory");
        return false;
    }
    *self = (predicting_filter){.hooks = {submit, poll_predicted, destroy}, .predictor = predictor};
    client->filter = &self->hooks;
    return true;
}

orr_prediction orr_client_prediction(const orr_client *client) {
    if (!client->filter) return (orr_prediction){0};
    const proto_prediction status = proto_predictor_status(filter_of(client)->predictor);
    return (orr_prediction){
        .active = status.active && client->phase != ENDED,
        .lead = status.lead,
        .rtt = status.rtt,
        .rollbacks = status.rollbacks,
        .desyncs = status.desyncs,
    };
}
