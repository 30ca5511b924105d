// The scheduler with its real threads and a real hub, but no sockets, so that only its own wake-ups drive the loop.
#include "net/scheduler.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

enum { GIVE_UP_SECONDS = 20 };

static atomic_uint ticks_begun;
static sem_t later_tick_ran;
static atomic_bool first_tick_gave_up, first_tick_ended;

// The linker sends the tick pool's calls here. The first tick lasts until another one has run beside it.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
void __real_proto_tick_run(proto_tick *tick);
void __wrap_proto_tick_run(proto_tick *tick) {
    const bool is_first = ticks_begun++ == 0;
    __real_proto_tick_run(tick);
    if (is_first) {
        const struct timespec limit = {.tv_sec = time(NULL) + GIVE_UP_SECONDS};
        first_tick_gave_up = sem_timedwait(&later_tick_ran, &limit) != 0;
        first_tick_ended = true;
    } else {
        sem_post(&later_tick_ran);
    }
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static proto_hub *hub_with_two_running_worlds(void) {
    proto_hub_def def = proto_hub_def_default();
    def.scene = "demo";
    proto_failure failure;
    proto_hub *hub = proto_hub_create(&def, &failure);
    assert_non_null(hub);

    const char *create = "{\"cmd\":\"create\",\"world\":\"other\",\"scene\":\"demo\"}";
    proto_session *session = proto_session_open(hub, &(proto_session_def){0});
    proto_session_submit(session, proto_parse(&def.limits, &(proto_text){.bytes = create, .size = strlen(create)}));
    while (proto_hub_work(hub)) continue;
    proto_message *reply = proto_session_take(session);
    assert_false(proto_message_is_error(reply));
    proto_message_release(reply);
    proto_session_close(session);
    while (proto_hub_work(hub)) continue; // Work left in the hub would keep the loop awake.
    return hub;
}

static bool iterate_until_first_tick_ends(void *context) {
    scheduler *self = context;
    scheduler_iterate(self);
    self->ticks_halted = first_tick_ended;
    return !self->ticks_halted || !scheduler_is_quiet(self);
}

// Both worlds are due at once. Their ticks are expected to be short, so they are queued for the loop and no worker is
// woken. The first turns out to be long. The thread that takes over the loop must run the second, though no timer or
// socket is there to wake it.
static void a_tick_that_runs_long_does_not_hold_up_those_queued_behind_it(void **state) {
    proto_hub *hub = hub_with_two_running_worlds();
    uv_loop_t loop;
    scheduler self;
    assert_int_equal(sem_init(&later_tick_ran, 0, 0), 0);
    assert_int_equal(uv_loop_init(&loop), 0);
    assert_true(scheduler_start(&self, &loop, hub, 2));

    loop_lock_run(self.lock, iterate_until_first_tick_ends, &self);

    scheduler_close(&self);
    uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_loop_close(&loop), 0);
    proto_hub_destroy(hub);
    assert_false(first_tick_gave_up);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tick_that_runs_long_does_not_hold_up_those_queued_behind_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
