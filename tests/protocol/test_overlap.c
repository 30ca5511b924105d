// Lets other clients come, go and act at every point where the hub gives up its lock, as other threads would.
#include "random_script.h"

#include <protocol/host.h>
#include <protocol/log.h>

enum { VISITORS = 6, ACTS = 250, OVERLAPS_MAX = 4 };

/// A session that checks its replies as it reads them.
typedef struct visitor {
    proto_session *session; ///< NULL while it is away.
    int sent, answered;
} visitor;

static void check_locked(void *context);

static struct {
    client *owner;
    const cJSON *snapshot;
    visitor visitors[VISITORS];
    uint32_t random;
    uint64_t now_ns;
    int unlocks, overlaps, acts_left, overlapping_acts;
    char log[1 << 24];
    size_t log_size;
} the;

static const char *const commands[] = {
    "'step','ticks':3",
    "'step','ticks':400,'dt':0.0001",
    "'pause'",
    "'resume'",
    "'subscribe','delta':true,'events':['collide','separate','sensor','join','leave','player_join','player_leave']",
    "'subscribe','lean':true",
    "'subscribe','lean':true,'rate':0,'region':{'min':[-3,0],'max':[3,4]}",
    "'unsubscribe'",
    "'add','temporary':true,'pos':[0,7]",
    "'push','body':5,'impulse':[1,0],'at_tick':30",
    "'cancel','all':true",
    "'mark'",
    "'reset'",
    "'rewind','tick':1",
    "'save'",
    "'emit','data':1",
    "'emit','data':1,'to':['ann']",
    "'join','player':'ann'",
    "'input','data':1",
    "'leave'",
    "'ping'",
    "'worlds'",
    "'use','world':'main'",
    "'use','world':'side'",
    "'create','world':'side','scene':'demo','if_exists':'use','temporary':true",
    "'create','world':'side','scene':'demo','if_exists':'replace'",
    "'create','world':'side','scene':[{'cmd':'remove','body':1}]",
    "'fork','as':'side'",
    "'destroy','world':'side'",
};

static void read_messages(visitor *self) {
    for (proto_message *message; (message = proto_session_take(self->session)); proto_message_release(message)) {
        size_t size = 0;
        cJSON *json = cJSON_Parse(proto_message_text(message, &size));
        if (at(json, "ok")) assert_int_equal(number_at(json, "id"), self->answered++);
        cJSON_Delete(json);
    }
}

// The padding makes some commands long enough to wait as text.
static void send_command(visitor *self) {
    char text[2000];
    const command_text edit = random_edit(&the.random, the.snapshot);
    const int padding = draw(&the.random, 2) ? 0 : 600;
    if (draw(&the.random, 3) == 0) {
        (void)snprintf(text, sizeof text, "{'id':%d,%*s%s", self->sent++, padding, "", edit.text + 1);
    } else {
        const char *command = commands[draw(&the.random, COUNT(commands))];
        (void)snprintf(text, sizeof text, "{'id':%d,%*s'cmd':%s}", self->sent++, padding, "", command);
    }
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    const proto_text command = {.bytes = text, .size = strlen(text)};
    proto_session_submit(self->session, proto_request_create(&the.owner->limits, &command));
}

static void act(void) {
    proto_hub *hub = the.owner->hub;
    visitor *self = &the.visitors[draw(&the.random, VISITORS)];
    the.acts_left--;
    proto_hub_set_time(hub, the.now_ns += SECOND_NS / 200);
    if (!self->session)
        *self = (visitor){.session = proto_session_open(hub, &(proto_session_def){.notify = check_locked})};
    switch (draw(&the.random, 16)) {
    case 0:
        proto_session_close(self->session);
        self->session = NULL;
        break;
    case 1: proto_session_set_congested(self->session, draw(&the.random, 2)); break;
    case 2: proto_hub_tick(hub); break;
    case 3: read_messages(self); break;
    case 4:
    case 5:
    case 6:
    case 7:
    case 8: proto_hub_work(hub); break;
    default: send_command(self);
    }
}

static void unlock(void *context) {
    if (the.unlocks++ > 0 || the.overlaps == OVERLAPS_MAX || the.acts_left <= 0 || draw(&the.random, 6) > 0) return;
    the.unlocks = 0;
    the.overlaps++;
    for (uint32_t left = 1 + draw(&the.random, 4); left > 0; left--, the.overlapping_acts++) act();
    the.overlaps--;
    the.unlocks = 1;
}

// A host's callbacks touch its connections, so they must come with the lock.
static void check_locked(void *context) {
    assert_int_equal(the.unlocks, 0);
}

static void lock(void *context) {
    assert_true(the.unlocks-- > 0);
}

static const char *append(void *context, void **log, const char *world, const char *record, size_t size) {
    assert_int_equal(the.unlocks, 0);
    unlock(NULL);
    *log = the.log;
    if (strcmp(world, "main") == 0) {
        assert_true(size <= sizeof the.log - the.log_size);
        memcpy(the.log + the.log_size, record, size);
        the.log_size += size;
    }
    lock(NULL);
    return NULL;
}

static const char *end(void *context, void *log) {
    return NULL;
}

static void finish_all(void) {
    while (proto_hub_work(the.owner->hub)) continue;
    for (visitor *each = the.visitors; each < the.visitors + VISITORS; each++) {
        if (!each->session) continue;
        read_messages(each);
        assert_int_equal(each->answered, each->sent);
        proto_session_close(each->session);
        each->session = NULL;
    }
    while (proto_hub_work(the.owner->hub)) continue;
    assert_true(proto_hub_is_quiet(the.owner->hub));
}

static void play(uint32_t seed) {
    the.owner = start_paused();
    the.random = seed;
    the.now_ns = the.log_size = 0;
    populate(the.owner, &the.random);
    must(the.owner, "{'cmd':'configure','history':9}");
    the.snapshot = must(the.owner, "{'cmd':'snapshot'}");
    proto_hub_start_logs(the.owner->hub, (proto_log_sink){append, end, .durable = true});
    proto_hub_set_host(the.owner->hub, (proto_host){.unlock = unlock, .lock = lock});

    for (the.acts_left = ACTS; the.acts_left > 0;) act();
    while (proto_hub_work(the.owner->hub) || proto_hub_tick(the.owner->hub)) continue;
    finish_all();
}

static void overlapping_work_answers_all_in_order_and_leaves_a_log_that_replays(void **state) {
    const char *given = getenv("ORRERY_SEEDS");
    const uint32_t seeds = given ? (uint32_t)strtoul(given, NULL, 10) : 150;
    for (uint32_t seed = 1; seed <= seeds; seed++) {
        play(seed);
        must(the.owner, "{'cmd':'step'}");
        const cJSON *snapshot = must(the.owner, "{'cmd':'snapshot'}");
        assert_int_equal(count_at(snapshot, "grabs"), 0);
        for (const cJSON *body = at(snapshot, "bodies")->child; body; body = body->next) {
            assert_false(cJSON_IsTrue(at(body, "temporary")));
        }
        proto_replay report;
        proto_failure failure;
        if (!proto_hub_replay(the.owner->hub, the.log, the.log_size, &report, &failure))
            fail_msg("%s", failure.message);
        assert_string_equal(report.difference.message, "");
        assert_int_equal(report.hash, strtoull(hash_of(the.owner), NULL, 16));
    }
    assert_true(the.overlapping_acts > (int)seeds * ACTS / 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(overlapping_work_answers_all_in_order_and_leaves_a_log_that_replays)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
