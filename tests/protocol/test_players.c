// Players, their inputs and their tokens. The hub's clock and the date both move only when a test moves them.
#include "client.h"

#include <protocol/log.h>
#include <protocol/tokens.h>

#define ADMIN "admin-0123456789abcdef"
#define SHARED "shared-0123456789abcdef"
#define OTHER "other-0123456789abcdef"
#define EVENTS "{'cmd':'subscribe','events':['player_join','player_leave']}"

static proto_tokens *tokens;
static uint64_t date;
static char log_bytes[1 << 21];
static size_t log_size;
static bool disk_is_full;

static uint64_t date_ms(void) {
    return date;
}

static const char *append(void *context, void **log, const char *world, const char *record, size_t size) {
    if (disk_is_full) return "no room";
    *log = log_bytes;
    if (strcmp(world, "main") != 0) return NULL;
    assert_true(size < sizeof log_bytes - log_size);
    memcpy(log_bytes + log_size, record, size);
    log_size += size;
    log_bytes[log_size] = '\0';
    return NULL;
}

static const char *end_log(void *context, void *log) {
    return NULL;
}

static client *enter(const char *token) {
    client *self = join(NULL);
    must(self, "{'cmd':'hello','token':'%s'}", token);
    return self;
}

/// Starts a hub with tokens and a log, whose `main` is paused. @return An admin.
static client *start_guarded(void) {
    proto_hub_def def = proto_hub_def_default();
    def.paused = true;
    def.tokens = tokens;
    client *first = start(&def);
    leave(first);
    log_size = 0;
    disk_is_full = false;
    date = 1800000000000;
    proto_hub_start_logs(first->hub, (proto_log_sink){append, end_log, .durable = true});
    return enter(ADMIN);
}

static const char *issue(client *admin, const char *name, const char *role) {
    return text_at(must(admin, "{'cmd':'issue','player':'%s','role':'%s'}", name, role), "token");
}

static client *enter_and_join(client *admin, const char *name) {
    client *self = enter(issue(admin, name, "input"));
    assert_string_equal(text_at(must(self, "{'cmd':'join'}"), "player_name"), name);
    return self;
}

/// An empty list stands for none.
static void assert_players(client *self, const char *expected) {
    const cJSON *players = at(must(self, "{'cmd':'snapshot'}"), "players");
    if (strcmp(expected, "[]") == 0) {
        assert_null(players);
    } else {
        assert_json(players, expected);
    }
}

static const cJSON *saved_player(client *admin) {
    return at(must(admin, "{'cmd':'save'}"), "scene.players.0");
}

static void assert_input_after(client *admin, int ticks, const char *expected) {
    must(admin, "{'cmd':'step','ticks':%d}", ticks);
    assert_json(at(saved_player(admin), "input"), expected);
}

static void assert_log_leads_to_the_world(client *admin) {
    proto_replay report;
    proto_failure failure;
    if (!proto_hub_replay(admin->hub, log_bytes, log_size, &report, &failure)) fail_msg("%s", failure.message);
    assert_string_equal(report.difference.message, "");
    assert_int_equal(report.hash, strtoull(hash_of(admin), NULL, 16));
}

// ---- Joining and leaving

static void players_are_told_of_once_and_only_to_those_who_ask(void **state) {
    client *admin = start_guarded();
    client *plain = enter(ADMIN);
    must(admin, EVENTS);
    must(plain, "{'cmd':'subscribe'}");
    const char *without = hash_of(admin);
    skip_messages(plain);
    client *bob = enter_and_join(admin, "bob");
    must(bob, "{'cmd':'join'}");
    must(bob, "{'cmd':'input','data':1}");
    const cJSON *joined = next_event(admin, "player_join");
    assert_string_equal(text_at(joined, "player_name"), "bob");
    assert_same(at(joined, "player"), at(must(bob, "{'cmd':'hello'}"), "player"));
    assert_null(next_event(admin, NULL));
    assert_order(plain, "");
    assert_string_not_equal(hash_of(admin), without);

    must(admin, "{'cmd':'join','player':'Ann'}");
    must(bob, "{'cmd':'subscribe'}");
    assert_json(at(next_event(bob, "world"), "players"), "['Ann','bob']");
    must(bob, "{'cmd':'leave'}");
    must(admin, "{'cmd':'leave'}");
    assert_int_equal(count_events(admin, "player_leave"), 2);
    assert_string_equal(hash_of(admin), without);
    assert_error(ask(bob, "{'cmd':'input','data':1}"), "not_found", "player");
    assert_error(ask(bob, "{'cmd':'leave'}"), "not_found", "player");
}

static void a_player_leaves_when_its_last_connection_has_been_closed_for_the_grace(void **state) {
    for (int running = 0; running < 2; running++) {
        client *admin = start_guarded();
        must(admin, "{'cmd':'configure','paused':%s}", running ? "false" : "true");
        must(admin, EVENTS);
        client *script = enter(ADMIN);
        must(script, "{'cmd':'join','player':'bot'}");
        leave(script);
        client *first = enter_and_join(admin, "ann");
        client *second = enter_and_join(admin, "ann");
        leave(first);
        run_clock(admin, 20 * SECOND_NS);
        leave(second);
        run_clock(admin, 29 * SECOND_NS);
        leave(enter_and_join(admin, "ann"));
        run_clock(admin, 39 * SECOND_NS - 1);
        assert_int_equal(count_events(admin, "player_join"), 2);

        assert_players(admin, "['ann','bot']");
        run_clock(admin, 39 * SECOND_NS);
        assert_int_equal(number_at(next_event(admin, "player_leave"), "tick"), running ? 39 * 60 : 0);
        assert_players(admin, "['bot']");
        assert_int_equal(proto_hub_deadline(admin->hub), PROTO_NEVER);
        assert_log_leads_to_the_world(admin);
    }
}

static void the_grace_is_a_setting_and_input_on_a_new_connection_renews_it(void **state) {
    client *admin = start_guarded();
    leave(enter_and_join(admin, "ann"));
    run_clock(admin, 9 * SECOND_NS);
    client *request = enter(issue(admin, "ann", "input"));
    must(request, "{'cmd':'input','data':1}");
    leave(request);
    run_clock(admin, 15 * SECOND_NS);
    assert_players(admin, "['ann']");
    must(admin, "{'cmd':'configure','grace':6}");
    assert_players(admin, "[]");
    assert_int_equal(number_at(must(admin, "{'cmd':'save'}"), "scene.settings.grace"), 6);
}

static void a_grace_that_ends_during_a_step_waits_for_it(void **state) {
    client *admin = start_guarded();
    leave(enter_and_join(admin, "ann"));
    must(admin, "{'cmd':'configure','sleep':false}");
    must(admin, "{'cmd':'add','pos':[0,1]}");
    must(admin, EVENTS);
    submit(admin, "{'cmd':'step','ticks':2000}");
    run_clock(admin, 11 * SECOND_NS);
    assert_null(next_event(admin, "player_leave"));
    must(admin, "{'cmd':'ping'}");
    assert_int_equal(number_at(next_event(admin, "player_leave"), "tick"), 2000);
}

static void those_who_are_connected_join_a_new_epoch_in_order_of_name(void **state) {
    static const char *const commands[] = {"'reset'", "'load','scene':[]", "'rewind','tick':1",
                                           "'create','world':'main','if_exists':'replace','paused':true"};
    for (size_t i = 0; i < COUNT(commands); i++) {
        client *admin = start_guarded();
        must(admin, "{'cmd':'configure','history':9}");
        must(admin, "{'cmd':'step','ticks':2}");
        client *zed = enter_and_join(admin, "zed");
        must(admin, "{'cmd':'join','player':'max'}");
        enter_and_join(admin, "ann");
        leave(enter_and_join(admin, "away"));
        enter_and_join(admin, "kicked");
        must(admin, "{'cmd':'leave','player':'kicked'}");
        must(admin, EVENTS);
        skip_messages(admin);

        must(admin, "{'cmd':%s}", commands[i]);
        assert_non_null(next_event(admin, "world"));
        assert_string_equal(text_at(next_event(admin, "player_join"), "player_name"), "ann");
        assert_string_equal(text_at(next_event(admin, "player_join"), "player_name"), "max");
        assert_string_equal(text_at(next_event(admin, "player_join"), "player_name"), "zed");
        must(zed, "{'cmd':'input','data':1}");
        leave(zed);
        run_clock(admin, 10 * SECOND_NS);
        assert_players(admin, "['ann','max']");
        assert_log_leads_to_the_world(admin);
    }
}

static void a_player_that_a_new_epoch_or_a_fork_brings_with_no_connection_gets_its_grace(void **state) {
    client *admin = start_guarded();
    client *ann = enter_and_join(admin, "ann");
    must(admin, "{'cmd':'mark'}");
    must(admin, "{'cmd':'fork','as':'copy'}");
    must(ann, "{'cmd':'leave'}");
    run_clock(admin, 5 * SECOND_NS);
    must(admin, "{'cmd':'reset'}");
    run_clock(admin, 14 * SECOND_NS);
    assert_players(admin, "['ann']");
    assert_null(at(must(admin, "{'cmd':'snapshot','world':'copy'}"), "players"));
    run_clock(admin, 15 * SECOND_NS);
    assert_players(admin, "[]");
}

static void a_world_may_be_destroyed_under_its_players(void **state) {
    client *admin = start_guarded();
    must(admin, "{'cmd':'create','world':'side'}");
    client *ann = enter(issue(admin, "ann", "input"));
    client *bob = enter(issue(admin, "bob", "input"));
    must(ann, "{'cmd':'join','world':'side'}");
    must(bob, "{'cmd':'join','world':'side'}");
    leave(bob);
    must(admin, "{'cmd':'destroy'}");
    assert_int_equal(proto_hub_deadline(admin->hub), PROTO_NEVER);
    must(admin, "{'cmd':'create','world':'side'}");
    assert_players(admin, "[]");
}

// ---- Input

static void inputs_take_their_turns_and_a_ninth_replaces_the_eighth_or_is_refused(void **state) {
    client *admin = start_guarded();
    client *ann = enter_and_join(admin, "ann");
    for (int i = 0; i < 10; i++) {
        const cJSON *reply = must(ann, "{'cmd':'input','data':%d}", i);
        assert_int_equal(number_at(reply, "applies_at"), i < 8 ? i : 7);
        assert_int_equal(at(reply, "replaced") != NULL, i >= 8);
    }
    assert_error(ask(ann, "{'cmd':'input','data':10,'at_tick':20}"), "limit", "at_tick");
    assert_input_after(admin, 1, "0");
    assert_input_after(admin, 6, "6");
    assert_input_after(admin, 1, "9");

    // An input for a later tick is kept even if it repeats the present one, since another may come between them.
    assert_int_equal(number_at(must(ann, "{'cmd':'input','data':9,'at_tick':128}"), "applies_at"), 128);
    assert_error(ask(ann, "{'cmd':'input','data':1,'at_tick':129}"), "bad_value", "at_tick");
    assert_int_equal(number_at(must(ann, "{'cmd':'input','data':false,'at_tick':3}"), "applies_at"), 8);
    assert_input_after(admin, 120, "false");
    assert_input_after(admin, 1, "9");
    assert_log_leads_to_the_world(admin);
}

static void an_input_that_repeats_the_last_is_not_logged(void **state) {
    client *admin = start_guarded();
    client *ann = enter_and_join(admin, "ann");
    must(ann, "{'cmd':'input','data':{'x':1}}");
    for (int i = 0; i < 2; i++) {
        const size_t before = log_size;
        must(ann, "{'cmd':'input','data':{ 'x': 1.0 }}");
        assert_int_equal(log_size, before);
        must(admin, "{'cmd':'step'}");
    }
}

static void a_sleeping_world_takes_an_input_at_its_tick_and_sleeps_on(void **state) {
    client *admin = start_guarded();
    client *ann = enter_and_join(admin, "ann");
    must(admin, "{'cmd':'add','pos':[0,0.5]}");
    must(admin, "{'cmd':'resume'}");
    must(admin, "{'cmd':'subscribe','events':['sleep']}");
    run_clock(admin, 3 * SECOND_NS);
    skip_messages(admin);
    must(ann, "{'cmd':'input','data':1,'at_tick':239}");
    assert_int_equal(proto_hub_deadline(admin->hub), 4 * SECOND_NS);
    run_clock(admin, 4 * SECOND_NS);
    assert_order(admin, "");
    assert_json(at(saved_player(admin), "input"), "1");
    assert_int_equal(proto_hub_deadline(admin->hub), PROTO_NEVER);
}

static void what_cannot_be_logged_does_not_happen(void **state) {
    client *admin = start_guarded();
    client *ann = enter_and_join(admin, "ann");
    client *bob = enter(issue(admin, "bob", "input"));
    must(admin, EVENTS);
    const char *hash = hash_of(admin);
    skip_messages(admin);
    disk_is_full = true;
    assert_error(ask(bob, "{'cmd':'join'}"), "io", NULL);
    assert_error(ask(ann, "{'cmd':'input','data':1}"), "io", NULL);
    assert_error(ask(ann, "{'cmd':'emit','to':'rules','data':1}"), "io", NULL);
    assert_error(ask(ann, "{'cmd':'leave'}"), "io", NULL);
    disk_is_full = false;
    assert_order(admin, "");
    assert_string_equal(hash_of(admin), hash);
    must(admin, "{'cmd':'reset'}");
    assert_players(admin, "['ann']");
}

// ---- One hash

static void play_at_random(client *const players[3], uint32_t *random, int tick) {
    for (uint32_t left = draw(random, 6); left > 0; left--) {
        client *each = players[draw(random, 3)];
        const uint32_t kind = draw(random, 12);
        if (kind < 3) {
            ask(each, kind == 0 ? "{'cmd':'leave'}" : "{'cmd':'join'}");
        } else if (kind == 3) {
            must(each, "{'cmd':'emit','to':'rules','data':%u}", kind);
        } else {
            ask(each, "{'cmd':'input','data':{'x':%g},'at_tick':%u}", draw_real(random, -1, 1),
                kind < 9 ? 0 : (unsigned)tick + draw(random, 30));
        }
    }
}

// The world's numbers are all short, because cJSON's printer would change others.
static void a_game_has_one_hash_through_save_fork_rewind_and_replay(void **state) {
    for (uint32_t seed = 1; seed <= 4; seed++) {
        uint32_t random = seed;
        client *admin = start_guarded();
        must(admin, "{'cmd':'configure','history':9,'gravity':[0,0]}");
        must(admin, "{'cmd':'add','name':'ball','data':{'worth':1},'pos':[0,2]}");
        client *players[] = {enter_and_join(admin, "ann"), enter_and_join(admin, "bob"), enter_and_join(admin, "cy")};
        const char *hashes[91];
        for (int tick = 0; tick < 90; tick++) {
            play_at_random(players, &random, tick);
            hashes[tick + 1] = text_at(must(admin, "{'cmd':'step','dt':%g}", tick < 40 ? 1.0 / 64 : 1.0 / 32), "hash");
        }
        for (int tick = 1; tick <= 90; tick += 1 + (int)draw(&random, 20)) {
            char *scene = cJSON_PrintUnformatted(at(must(admin, "{'cmd':'save','tick':%d}", tick), "scene"));
            must(admin, "{'cmd':'create','world':'loaded','if_exists':'replace','scene':%s}", scene);
            free(scene);
            assert_string_equal(hash_of(admin), hashes[tick]);
            must(admin, "{'cmd':'use','world':'main'}");
        }
        must(admin, "{'cmd':'fork','as':'copy'}");
        assert_same(at(must(admin, "{'cmd':'step','ticks':40,'world':'copy'}"), "hash"),
                    at(must(admin, "{'cmd':'step','ticks':40}"), "hash"));
        assert_log_leads_to_the_world(admin);
        for (size_t i = 0; i < COUNT(players); i++) leave(players[i]);
        must(admin, "{'cmd':'rewind','tick':70}");
        assert_string_equal(hash_of(admin), hashes[70]);
        assert_log_leads_to_the_world(admin);
    }
}

static void the_hash_covers_names_and_data_only_in_a_game(void **state) {
    static const char *const edits[] = {"'body':1,'name':'a'", "'body':1,'data':1", "'link':1,'name':'a'"};
    for (int has_game = 0; has_game < 2; has_game++) {
        client *me = start_paused();
        must(me, "{'cmd':'add','pos':[0,2]}");
        must(me, "{'cmd':'link','a':1,'anchor':[0,5]}");
        if (has_game) must(me, "{'cmd':'join','player':'ann'}");
        for (size_t i = 0; i < COUNT(edits); i++) {
            const char *before = hash_of(me);
            ask(me, "{'cmd':'batch','commands':[{'cmd':'set',%s},{'cmd':'stats'},{'cmd':'get','body':9}]}", edits[i]);
            assert_string_equal(hash_of(me), before);
            must(me, "{'cmd':'set',%s}", edits[i]);
            assert_int_equal(strcmp(hash_of(me), before) != 0, has_game);
        }
    }
}

static void a_scene_may_have_players_and_bad_ones_are_refused(void **state) {
    client *me = start_paused();
    must(me,
         "{'cmd':'load','scene':[{'cmd':'join','player':'bot'},{'cmd':'input','player':'bot','data':7,'at_tick':2}]}");
    assert_input_after(me, 3, "7");
    static const char *const cases[][3] = {
        {"{'name':'a'},{'name':'a'}", "exists", "name"},
        {"{'input':1}", "missing_field", "name"},
        {"{'name':'a','queued':[{}]}", "missing_field", "data"},
        {"{'name':'a','queued':[1,2,3,4,5,6,7,8,9]}", "bad_value", "queued"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_error(
            ask(me, "{'cmd':'load','scene':{'format':'orrery-scene','version':1,'players':[%s]}}", cases[i][0]),
            cases[i][1], cases[i][2]);
    }
    assert_players(me, "['bot']");
}

// ---- What a player may do

static void the_role_input_changes_nothing_with_any_command_but_its_own(void **state) {
    static const char *const forms[] = {"%s}", "%s,'at_tick':0}", "%s,'at_tick':3}", "{'cmd':'batch','commands':[%s}]}",
                                        "{'cmd':'batch','at_tick':3,'commands':[%s}]}"};
    client *admin = start_guarded();
    must(admin, "{'cmd':'configure','history':9}");
    must(admin, "{'cmd':'add','name':'ball','pos':[0,5]}");
    must(admin, "{'cmd':'push','body':'ball','impulse':[1,0],'at_tick':9}");
    must(admin, "{'cmd':'join','player':'ann'}");
    must(admin, "{'cmd':'step'}");
    client *eve = enter_and_join(admin, "eve");
    must(eve, "{'cmd':'subscribe'}");
    const cJSON *before = must(admin, "{'cmd':'save'}");
    const char *hash = hash_of(admin);
    const size_t logged = log_size;

    // The examples of `join`, `leave` and `input` name other players, so those too must change nothing.
    const cJSON *commands = at(must(admin, "{'cmd':'help'}"), "commands");
    assert_true(cJSON_GetArraySize(commands) > 40);
    for (const cJSON *each = commands->child; each; each = each->next) {
        char *example =
            cJSON_PrintUnformatted(at(must(admin, "{'cmd':'help','command':'%s'}", text_at(each, "name")), "example"));
        example[strlen(example) - 1] = '\0';
        for (size_t i = 0; i < COUNT(forms); i++) {
            const char *hole = strstr(forms[i], "%s");
            must(eve, "{'cmd':'use','world':'main'}");
            ask(eve, "%.*s%s%s", (int)(hole - forms[i]), forms[i], example, hole + 2);
            if (log_size != logged) fail_msg("%s was logged, as %s", example, forms[i]);
        }
        free(example);
        assert_same(must(admin, "{'cmd':'save'}"), before);
        assert_string_equal(hash_of(admin), hash);
    }
    assert_int_equal(count_at(must(admin, "{'cmd':'waiting'}"), "waiting"), 1);
    assert_int_equal(count_at(must(admin, "{'cmd':'worlds'}"), "worlds"), 1);
    assert_null(next_event(eve, "message"));

    must(eve, "{'cmd':'emit','to':'rules','data':1}");
    assert_true(log_size > logged);
    assert_error(ask(eve, "{'cmd':'emit','to':['ann'],'data':1}"), "forbidden", "to");
    assert_error(ask(admin, "{'cmd':'batch','commands':[{'cmd':'join','player':'x'}]}"), "bad_value", "cmd");
    assert_error(ask(enter(issue(admin, "eye", "watch")), "{'cmd':'join'}"), "forbidden", "cmd");
}

static void assert_cannot_act_as(client *self, const char *name) {
    static const char *const commands[] = {"'join'", "'leave'", "'input','data':1", "'emit','to':'rules','data':1"};
    for (size_t i = 0; i < COUNT(commands); i++)
        assert_error(ask(self, "{'cmd':%s,'player':'%s'}", commands[i], name), "forbidden", "player");
}

static void no_player_acts_as_another(void **state) {
    client *admin = start_guarded();
    client *ann = enter_and_join(admin, "ann");
    must(admin, "{'cmd':'join','player':'bot'}");
    client *bob = enter(SHARED);
    assert_error(ask(bob, "{'cmd':'join'}"), "missing_field", "player");
    assert_error(ask(bob, "{'cmd':'emit','to':'rules','data':1,'player':'nobody'}"), "not_found", "player");
    assert_cannot_act_as(bob, "ann");
    assert_cannot_act_as(bob, "bot");
    must(bob, "{'cmd':'join','player':'bob'}");
    must(enter(SHARED), "{'cmd':'join','player':'cy'}");
    assert_cannot_act_as(bob, "cy");
    assert_cannot_act_as(ann, "bob");
    assert_cannot_act_as(enter(OTHER), "bob");
    assert_cannot_act_as(enter(issue(admin, "bob", "play")), "bob");
    assert_error(ask(enter(OTHER), "{'cmd':'emit','data':1,'player':'ann'}"), "forbidden", "player");

    // The token that joined goes on with its player on a new connection, and a token with the name takes over a bot.
    must(enter(SHARED), "{'cmd':'input','player':'bob','data':1}");
    must(enter(issue(admin, "bot", "input")), "{'cmd':'input','data':1}");
    must(bob, "{'cmd':'input','data':2}");
    must(bob, "{'cmd':'hello','token':'" OTHER "'}");
    assert_error(ask(bob, "{'cmd':'input','data':3}"), "missing_field", "player");
    assert_log_leads_to_the_world(admin);
}

static void a_message_reaches_only_the_players_that_it_is_to(void **state) {
    client *admin = start_guarded();
    client *ann = enter(issue(admin, "ann", "watch"));
    client *bob = enter(SHARED);
    client *cy = enter(SHARED);
    client *dee = enter(issue(admin, "dee", "play"));
    must(bob, "{'cmd':'join','player':'bob'}");
    must(cy, "{'cmd':'join','player':'cy'}");
    client *all[] = {ann, bob, cy, dee, admin};
    for (size_t i = 0; i < COUNT(all); i++) must(all[i], "{'cmd':'subscribe'}");

    const size_t logged = log_size;
    must(dee, "{'cmd':'emit','to':['bob','nobody','ann','bob'],'data':'psst'}");
    must(dee, "{'cmd':'emit','to':[],'data':'psst'}");
    assert_int_equal(log_size, logged);
    must(dee, "{'cmd':'emit','to':'rules','data':'psst'}");
    const cJSON *heard = next_event(ann, "message");
    assert_string_equal(text_at(heard, "player_name"), "dee");
    assert_int_equal(count_at(heard, "to"), 4);
    for (size_t i = 0; i < COUNT(all); i++) assert_int_equal(count_events(all[i], "message"), all[i] == bob);

    // A connection hears nothing more for a player that it has stopped being.
    must(ann, "{'cmd':'hello','token':'" SHARED "'}");
    must(admin, "{'cmd':'leave','player':'bob'}");
    must(dee, "{'cmd':'emit','to':['ann','bob'],'data':'psst'}");
    for (size_t i = 0; i < COUNT(all); i++) assert_int_equal(count_events(all[i], "message"), 0);
}

// ---- Tokens

static void a_token_lets_nobody_in_once_it_has_expired(void **state) {
    client *admin = start_guarded();
    const char *token = text_at(must(admin, "{'cmd':'issue','player':'ann','world':'main','expires':1.5}"), "token");
    const char *lasting = issue(admin, "ann", "input");
    date += 1499;
    client *ann = enter(token);
    assert_string_equal(text_at(must(ann, "{'cmd':'hello'}"), "role"), "play");
    assert_error(ask(ann, "{'cmd':'use','world':'other'}"), "forbidden", "world");
    date++;
    assert_error(ask(join(NULL), "{'cmd':'hello','token':'%s'}", token), "unauthorized", "token");
    assert_int_equal(proto_tokens_scope(tokens, token), PROTO_NO_WORLD);
    must(ann, "{'cmd':'join','world':'main'}");
    assert_string_equal(text_at(must(enter(lasting), "{'cmd':'hello'}"), "player_name"), "ann");
}

static void no_part_of_a_token_can_be_changed(void **state) {
    client *admin = start_guarded();
    const char *token = text_at(must(admin, "{'cmd':'issue','player':'ann','role':'input','expires':9}"), "token");
    const char *signature = strrchr(token, '.') + 1;
    static const char *const claims[] = {"ann..", "ann..input.0.", "ann..admin.1800000009000.",
                                         "bob..input.1800000009000.", "ann..input.1800000009000."};
    client *guest = join(NULL);
    for (size_t i = 0; i < COUNT(claims); i++) {
        const cJSON *reply = ask(guest, "{'cmd':'hello','token':'%s%s'}", claims[i], signature);
        assert_int_equal(cJSON_IsTrue(at(reply, "ok")), i == COUNT(claims) - 1);
    }
    assert_error(ask(admin, "{'cmd':'issue','player':'ann','role':'admin'}"), "bad_value", "role");
}

static void a_name_stands_beside_each_number(void **state) {
    client *admin = start_guarded();
    must(admin, "{'cmd':'subscribe','events':['join','leave']}");
    client *ann = enter(issue(admin, "ann", "play"));
    must(ann, "{'cmd':'subscribe'}");
    must(ann, "{'cmd':'explode','pos':[0,0],'radius':1,'impulse':1,'at_tick':9}");
    must(enter(OTHER), "{'cmd':'explode','pos':[0,0],'radius':1,'impulse':1,'at_tick':9}");
    leave(ann);
    assert_string_equal(text_at(next_event(admin, "join"), "player_name"), "ann");
    assert_string_equal(text_at(next_event(admin, "leave"), "player_name"), "ann");
    assert_string_equal(text_at(must(admin, "{'cmd':'waiting'}"), "waiting.0.player_name"), "ann");
    assert_int_equal(number_at(must(admin, "{'cmd':'cancel','player_name':'ann'}"), "cancelled"), 1);
    assert_log_leads_to_the_world(admin);
}

// ---- Limits

static void limits_are_told_and_names_stay_text(void **state) {
    client *admin = start_guarded();
    assert_error(ask(admin, "{'cmd':'join','player':'%065d'}", 0), "bad_value", "player");
    assert_error(ask(admin, "{'cmd':'join','player':''}"), "bad_value", "player");
    const cJSON *odd = must(admin, "{'cmd':'join','player':'<b>\\n\\'\\u0000%%s\\u00e9'}");
    assert_non_null(at(odd, "player_name"));
    must(admin, "{'cmd':'input','data':'%01022d'}", 0);
    assert_error(ask(admin, "{'cmd':'input','data':'%01023d'}", 0), "bad_value", "data");
    assert_error(ask(admin, "{'cmd':'emit','data':1,'to':'ann'}"), "bad_value", "to");
    assert_error(ask(admin, "{'cmd':'emit','data':1,'to':['ann',7]}"), "bad_value", "to");
    for (int i = 1; i < 1024; i++) must(admin, "{'cmd':'join','player':'%064d'}", i);
    assert_error(ask(admin, "{'cmd':'join','player':'late'}"), "limit", "player");
    assert_error(ask(admin, "{'cmd':'input','data':1}"), "missing_field", "player");
    assert_log_leads_to_the_world(admin);
}

int main(void) {
    static const char list[] = "admin " ADMIN "; input " SHARED "; play " OTHER;
    proto_failure failure;
    tokens = proto_tokens_create(date_ms);
    if (!proto_tokens_add(tokens, list, sizeof list - 1, &failure)) return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        TEST(players_are_told_of_once_and_only_to_those_who_ask),
        TEST(a_player_leaves_when_its_last_connection_has_been_closed_for_the_grace),
        TEST(the_grace_is_a_setting_and_input_on_a_new_connection_renews_it),
        TEST(a_grace_that_ends_during_a_step_waits_for_it),
        TEST(those_who_are_connected_join_a_new_epoch_in_order_of_name),
        TEST(a_player_that_a_new_epoch_or_a_fork_brings_with_no_connection_gets_its_grace),
        TEST(a_world_may_be_destroyed_under_its_players),
        TEST(inputs_take_their_turns_and_a_ninth_replaces_the_eighth_or_is_refused),
        TEST(an_input_that_repeats_the_last_is_not_logged),
        TEST(a_sleeping_world_takes_an_input_at_its_tick_and_sleeps_on),
        TEST(what_cannot_be_logged_does_not_happen),
        TEST(a_game_has_one_hash_through_save_fork_rewind_and_replay),
        TEST(the_hash_covers_names_and_data_only_in_a_game),
        TEST(a_scene_may_have_players_and_bad_ones_are_refused),
        TEST(the_role_input_changes_nothing_with_any_command_but_its_own),
        TEST(no_player_acts_as_another),
        TEST(a_message_reaches_only_the_players_that_it_is_to),
        TEST(a_token_lets_nobody_in_once_it_has_expired),
        TEST(no_part_of_a_token_can_be_changed),
        TEST(a_name_stands_beside_each_number),
        TEST(limits_are_told_and_names_stay_text),
    };
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    proto_tokens_destroy(tokens);
    return failed;
}
