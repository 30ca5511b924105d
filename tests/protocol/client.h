/// This is a client of a hub, with no socket between. Commands are written with ' for ", and may have printf fields.
#ifndef ORRERY_TESTS_PROTOCOL_CLIENT_H
#define ORRERY_TESTS_PROTOCOL_CLIENT_H

#include <cjson/cJSON.h>
#include <protocol/protocol.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define SECOND_NS 1000000000ULL
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

typedef struct client {
    proto_hub *hub;
    proto_session *session;
    proto_limits limits;
    cJSON *replies, *events; ///< These list all that it has read. They last until the test ends.
    const cJSON *next_event; ///< The first event that next_event has not given yet.
    char order[256];         ///< The latest messages: "ok", "error" or the event's name, each followed by a space.
} client;

/// Starts the test's hub, with the defaults if `def` is NULL, and connects to it. end_test closes everything.
client *start(const proto_hub_def *def);

/// Does the same, with `main` paused.
client *start_paused(void);

client *join(const char *world);
void leave(client *self);
int end_test(void **state);
#define TEST(name) cmocka_unit_test_teardown(name, end_test)

/// Submits a text as it is.
void submit_raw(client *self, const char *text, size_t size);
void submit(client *self, const char *format, ...) PRINTF_LIKE(2);

/// Takes the messages that are there. @return The latest reply.
const cJSON *read_all(client *self);

/// Submits, lets the hub finish its work, and gives the reply. `must` also checks that it is ok.
const cJSON *ask(client *self, const char *format, ...) PRINTF_LIKE(2);
const cJSON *must(client *self, const char *format, ...) PRINTF_LIKE(2);

/// Checks that a reply is this error. `field` may be NULL for any.
void assert_error(const cJSON *reply, const char *code, const char *field);

/// Checks which messages have come since the last check, such as "ok change snapshot ".
void assert_order(client *self, const char *expected);
void skip_messages(client *self);

/// Gives the next event of this name, or of any if it is NULL, skipping others. @return NULL if there is none.
const cJSON *next_event(client *self, const char *name);
int count_events(client *self, const char *name);

/// Moves the hub's clock to `until_ns` as a host would, stopping at every deadline.
void run_clock(client *self, uint64_t until_ns);

/// Follows a path such as "body.pos.1". `at` may give NULL; the others fail the test.
const cJSON *at(const cJSON *value, const char *path);
double number_at(const cJSON *value, const char *path);
const char *text_at(const cJSON *value, const char *path);
int count_at(const cJSON *value, const char *path);
const char *hash_of(client *self);

/// Checks a value against JSON written with '.
void assert_json(const cJSON *value, const char *expected);
void assert_same(const cJSON *actual, const cJSON *expected);
void assert_close(double actual, double expected, double within);

/// This seeded generator gives whole numbers below `bound`, and reals from `low` to `high`.
uint32_t draw(uint32_t *seed, uint32_t bound);
double draw_real(uint32_t *seed, double low, double high);

#endif
