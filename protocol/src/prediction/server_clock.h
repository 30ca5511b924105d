/// A server clock tells, for a moment on the client, the tick by which a command sent then will have reached the
/// server.
///
/// Each reply says at which tick its command arrived. That tick, less the time of sending, is a sample of the offset
/// between the two clocks with the way there in it, so neither the round trip nor its two halves need be known.
#ifndef ORRERY_PROTOCOL_PREDICTION_SERVER_CLOCK_H
#define ORRERY_PROTOCOL_PREDICTION_SERVER_CLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { CLOCK_SAMPLES_MAX = 64 };

typedef struct clock_sample {
    double offset; ///< It is in ticks.
    double received;
} clock_sample;

/// A zeroed clock is stopped.
typedef struct server_clock {
    double rate;                             ///< It is 0 while the clock is stopped.
    double started;                          ///< What was sent before this says nothing of the present offset.
    clock_sample samples[CLOCK_SAMPLES_MAX]; ///< The oldest comes first.
    size_t count;
    double usual, target; ///< The median of the offsets, and the one that nearly every command is within.
    double offset;        ///< It moves gently toward the target.
    double read_at;
    double rtt, rtt_at; ///< The round trip, and when it was last sampled.
} server_clock;

/// Starts afresh from a message that told of this tick just now. With a rate of 0 it stops.
void proto_server_clock_start(server_clock *self, double rate, uint64_t tick, double now);

void proto_server_clock_note_round_trip(server_clock *self, double sent, double now);

/// Takes the tick at which a command reached the world.
void proto_server_clock_note_arrival(server_clock *self, double sent, double now, uint64_t tick);

/// Gives the tick, with its fraction. It runs a little fast or slow until it has the target, and leaps only if that is
/// far. The clock must be running.
double proto_server_clock_read(server_clock *self, double now);

/// Gives how many ticks that is ahead of the server's own.
double proto_server_clock_lead(const server_clock *self);

#endif
