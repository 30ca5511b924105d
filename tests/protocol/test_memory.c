// These tests fail each allocation of a command in turn. The linker sends malloc, calloc and realloc here.
#include "client.h"

#include <protocol/metrics.h>
#include <protocol/tokens.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

static long allocations_left = -1; ///< So many succeed before one fails. Below 0, none will fail.

static bool may_allocate(void) {
    return allocations_left < 0 || allocations_left-- != 0;
}

/// @return Whether the allocation that was to fail has been reached.
static bool stop_failing(void) {
    const bool reached = allocations_left < 0;
    allocations_left = -1;
    return reached;
}

void *__wrap_malloc(size_t size) {
    return may_allocate() ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size) {
    return may_allocate() ? __real_calloc(count, size) : NULL;
}

void *__wrap_realloc(void *block, size_t size) {
    return may_allocate() ? __real_realloc(block, size) : NULL;
}

static const char *const commands[] = {
    "{'cmd':'add','bodies':[{'name':'c','data':[1],'temporary':true},{'shape':'chain','points':[[0,0],[1,1],[2,0]]}]}",
    "{'cmd':'batch','commands':[{'cmd':'set','body':1,'name':'z'},{'cmd':'remove','body':2},{'cmd':'snapshot'}]}",
    "{'cmd':'link','a':1,'anchor':[0,8],'name':'tether'}",
    "{'cmd':'set','link':'rod','length':3}",
    "{'cmd':'rope','from':[0,5],'to':[0,8],'a':1,'segments':3,'data':1}",
    "{'cmd':'blob','pos':[4,4],'segments':6,'temporary':true}",
    "{'cmd':'grab','at':[0,5]}",
    "{'cmd':'set','body':1,'pos':[1,1]}",
    "{'cmd':'push','body':1,'impulse':[1,0],'at_tick':5}",
    "{'cmd':'create','world':'main','scene':'demo','if_exists':'replace'}",
    "{'cmd':'create','world':'new','scene':'cradle'}",
    "{'cmd':'subscribe','bodies':[1]}",
    "{'cmd':'subscribe','lean':true,'region':{'min':[0,0],'max':[1,9]}}",
    ("{'cmd':'add','shapes':[{'data':1},{'shape':'polygon','points':[[0,0],[9,0],[0,9]],"
     "'holes':[[[1,1],[2,1],[1,2]]]}]}"),
    "{'cmd':'set','body':1,'at_tick':4,'shapes':[{'data':1},{'shape':'polygon','points':[[0,0],[1,0],[0,1]]}]}",
    ("{'cmd':'batch','commands':[{'cmd':'add','shapes':[{'data':1}]},"
     "{'cmd':'expect','body':3,'field':'shapes.0.data','equals':1}]}"),
    "{'cmd':'explode','pos':[1,5],'radius':3,'impulse':1}",
    "{'cmd':'raycast','from':[-2,5],'to':[9,5],'ignore':['a'],'all':true}",
    "{'cmd':'contacts','body':'a'}",
    "{'cmd':'join','player':'bob'}",
    "{'cmd':'leave','player':'ann'}",
    "{'cmd':'input','player':'ann','data':[2]}",
    "{'cmd':'emit','to':['ann'],'data':1}",
    ("{'cmd':'load','scene':{'format':'orrery-scene','version':1,"
     "'players':[{'name':'c','input':1,'queued':[{'data':2}]}]}}"),
    "{'cmd':'mark'}",
    "{'cmd':'reset'}",
    "{'cmd':'save'}",
    "{'cmd':'load','scene':{'format':'orrery-scene','version':1,'bodies':[{'name':'c'}],'grabs':[{'body':1}]}}",
    "{'cmd':'fork'}",
    "{'cmd':'rewind','tick':1}",
    "{'cmd':'expect','body':1,'field':'mass','above':0}",
};

// Returns whether the command reached that allocation.
static bool try_failing(const char *command, long allocation) {
    client *me = start_paused();
    client *witness = join(NULL);
    must(me, "{'cmd':'add','bodies':[{'name':'a','pos':[0,5]},{'name':'b','pos':[2,5]}]}");
    must(me, "{'cmd':'link','a':1,'b':2,'name':'rod'}");
    must(witness, "{'cmd':'join','player':'ann'}");
    must(witness, "{'cmd':'input','data':1}");
    must(me, "{'cmd':'mark'}");
    must(me, "{'cmd':'configure','history':1}");
    must(me, "{'cmd':'step','ticks':2}");
    must(join(NULL), "{'cmd':'subscribe'}");
    must(join(NULL), "{'cmd':'subscribe','lean':true,'region':{'min':[1,0],'max':[9,9]}}");
    const char *hash = hash_of(witness);
    const cJSON *before = must(witness, "{'cmd':'snapshot'}");

    allocations_left = allocation;
    submit(me, "%s", command);
    const bool reached = stop_failing();

    const cJSON *reply = read_all(me);
    if (at(reply, "error")) {
        assert_true(reached);
        assert_error(reply, "limit", NULL);
        assert_string_equal(hash_of(witness), hash);
        assert_same(must(witness, "{'cmd':'snapshot'}"), before);
        assert_int_equal(count_at(must(witness, "{'cmd':'worlds'}"), "worlds"), 1);
    }
    if (proto_session_state(me->session) != PROTO_SESSION_DROPPED) assert_int_equal(count_at(me->replies, ""), 6);
    must(witness, "{'cmd':'step','ticks':6}");
    return reached;
}

static void a_command_that_runs_out_of_memory_leaves_the_world_whole(void **state) {
    cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = __wrap_malloc, .free_fn = free});
    for (size_t i = 0; i < COUNT(commands); i++) {
        long allocation = 0;
        while (try_failing(commands[i], allocation)) allocation++;
        assert_true(allocation > 5);
    }
}

static void a_game_rewinds_truly_after_a_tick_that_ran_out_of_memory(void **state) {
    int failed_ticks = 0;
    for (long allocation = 0, reached = true; reached; allocation++) {
        client *me = start_paused();
        client *stepper = join(NULL);
        must(me, "{'cmd':'configure','history':1}");
        must(me, "{'cmd':'join','player':'ann'}");
        for (int i = 0; i < 6; i++) must(me, "{'cmd':'input','data':%d}", i);
        must(me, "{'cmd':'step'}");
        for (int i = 0; i < 30; i++) must(me, "{'cmd':'add','pos':[%g,3]}", 0.01 * i);
        allocations_left = allocation;
        submit(stepper, "{'cmd':'step'}");
        reached = stop_failing();
        const char *message = cJSON_GetStringValue(at(read_all(stepper), "error.message"));
        failed_ticks += message && strstr(message, "at tick");

        const cJSON *stepped = must(me, "{'cmd':'step'}");
        must(me, "{'cmd':'step'}");
        must(me, "{'cmd':'rewind','tick':%g}", number_at(stepped, "tick"));
        assert_string_equal(hash_of(me), text_at(stepped, "hash"));
    }
    assert_true(failed_ticks > 0);
}

static void tokens_are_read_whole_or_refused(void **state) {
    static const char list[] = "admin 0123456789abcdef red blue; play fedcba9876543210";
    for (long allocation = 0, reached = true; reached; allocation++) {
        proto_failure failure;
        allocations_left = allocation;
        proto_tokens *tokens = proto_tokens_create(NULL);
        const bool read = tokens && proto_tokens_add(tokens, list, sizeof list - 1, &failure);
        reached = stop_failing();
        assert_int_equal(read, !reached);
        if (read) assert_int_equal(proto_tokens_scope(tokens, "0123456789abcdef"), PROTO_SOME_WORLDS);
        proto_tokens_destroy(tokens);
    }
}

static void metrics_are_given_whole_or_not_at_all(void **state) {
    const client *me = start_paused();
    for (long allocation = 0, reached = true; reached; allocation++) {
        allocations_left = allocation;
        char *text = proto_hub_metrics(me->hub, &(proto_metric){"last", "The last.", 7}, 1);
        reached = stop_failing();
        assert_true(reached ? !text : strstr(text, "\norrery_last 7\n") != NULL);
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_command_that_runs_out_of_memory_leaves_the_world_whole),
        TEST(a_game_rewinds_truly_after_a_tick_that_ran_out_of_memory),
        TEST(tokens_are_read_whole_or_refused),
        TEST(metrics_are_given_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
