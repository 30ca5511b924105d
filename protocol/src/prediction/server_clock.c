#include "prediction/server_clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// These are in seconds.
#define SAMPLE_PERIOD 0.1 // Only the latest arrival of so long is kept, so a stall leaves one sample and not a burst.
#define SAMPLE_LIFE 10.0
#define SHIFT_AFTER 0.6 // If all samples are outliers for so long, the network has changed or the server has lost time.
#define LEAP_OVER 0.5
#define EARLY_LEAP_OVER 0.1
#define START_RTT_MAX 0.5 // A first round trip that took longer has a stall in it, most likely the client's own.

// These are shares of the clock's rate.
#define FAST_MAX 0.12
#define SLOW_MAX 0.03

#define MARGIN_TICKS 0.25
#define RTT_SMOOTHING 0.125
enum { SAMPLES_MIN = 6 };

void proto_server_clock_start(server_clock *self, double rate, uint64_t tick, double now) {
    const double offset = (double)tick + rate * (fmin(self->rtt, START_RTT_MAX) - now);
    *self = (server_clock){rate, now, .usual = offset, .target = offset + 2, .offset = offset + 2, now, self->rtt};
}

void proto_server_clock_note_round_trip(server_clock *self, double sent, double now) {
    const double rtt = now - sent;
    if (self->rtt > 0 && now - self->rtt_at < SAMPLE_PERIOD) return;
    self->rtt_at = now;
    self->rtt =
        self->rtt == 0 ? rtt : self->rtt + RTT_SMOOTHING * (fmin(rtt, 2 * self->rtt + SAMPLE_PERIOD) - self->rtt);
}

// ---- The target

static void drop_oldest(server_clock *self, size_t count) {
    self->count -= count;
    memmove(self->samples, self->samples + count, self->count * sizeof *self->samples);
}

static int compare_offsets(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) - (*(const double *)left < *(const double *)right);
}

typedef struct fences {
    double low, high;
} fences;

// A sample is an outlier if it is much further from the median than the early ones are. The margin is wider while there
// are few. @return The bounds of those that are not.
static fences aim(server_clock *self) {
    double sorted[CLOCK_SAMPLES_MAX];
    for (size_t i = 0; i < self->count; i++) sorted[i] = self->samples[i].offset;
    qsort(sorted, self->count, sizeof *sorted, compare_offsets);
    self->usual = sorted[self->count / 2];
    const fences usual = {self->usual - 4 * (self->usual - sorted[self->count / 4]) - 1.5,
                          self->usual + 2 * (self->usual - sorted[self->count / 8]) + 1.5};
    size_t kept = self->count;
    while (sorted[kept - 1] > usual.high) kept--;
    self->target = sorted[kept - 1] + MARGIN_TICKS + 2 / (double)self->count;
    return usual;
}

void proto_server_clock_note_arrival(server_clock *self, double sent, double now, uint64_t tick) {
    if (self->rate == 0 || sent < self->started) return;
    const double offset = (double)tick - self->rate * sent;
    clock_sample *latest = self->count > 0 ? &self->samples[self->count - 1] : NULL;
    if (latest && now - latest->received < SAMPLE_PERIOD) {
        latest->offset = fmax(latest->offset, offset);
    } else {
        while (self->count == CLOCK_SAMPLES_MAX ||
               (self->count > SAMPLES_MIN && now - self->samples[0].received > SAMPLE_LIFE))
            drop_oldest(self, 1);
        self->samples[self->count++] = (clock_sample){offset, now};
    }
    const fences usual = aim(self);
    size_t first = self->count;
    while (first > 0 && self->samples[first - 1].offset > usual.high) first--;
    const bool has_risen = first < self->count;
    while (!has_risen && first > 0 && self->samples[first - 1].offset < usual.low) first--;
    if (self->count - first < 3 || now - self->samples[first].received < SHIFT_AFTER) return;
    drop_oldest(self, first);
    aim(self);
}

// ---- Reading

double proto_server_clock_read(server_clock *self, double now) {
    const double ticks = self->rate * (now - self->read_at);
    const double wanted = self->target - self->offset;
    const double leap = self->rate * (now - self->started < 1 ? EARLY_LEAP_OVER : LEAP_OVER) + 2;
    self->offset += fabs(wanted) > leap ? wanted : fmin(fmax(wanted, -SLOW_MAX * ticks), FAST_MAX * ticks);
    self->read_at = now;
    return self->rate * now + self->offset;
}

double proto_server_clock_lead(const server_clock *self) {
    return self->rate == 0 ? 0 : fmax(0, self->offset - self->usual + self->rate * self->rtt / 2);
}
