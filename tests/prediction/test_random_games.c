// Four clients play random games over a bad network. network.c compares each confirmed tick with the server's.
#include "network.h"

#ifndef GAMES
#define GAMES 20
#endif
enum { TICKS_PER_GAME = 5000 };

#define SUBSCRIPTION "'rate':0,'events':['collide','separate','sensor','break']"

static const char prelude[] =
    "INPUT = { x = { -1, 1 }, jump = 'boolean', fire = 'boolean' }\n"
    "local function place() return { math.random() * 12 - 6, 1 + math.random() * 3 } end\n"
    "local function spawn(fields)\n"
    "  fields.pos = fields.pos or place()\n"
    "  state.loose[#state.loose + 1] = world.add(fields).body\n"
    "  if #state.loose > 4 then pcall(world.remove, { body = table.remove(state.loose, 1) }) end\n"
    "end\n"
    "local function loose() return state.loose[math.random(#state.loose)] end\n"
    "function on_start()\n"
    "  state.loose, state.fired, state.score = {}, {}, 0\n"
    "  world.configure{ bounds = { min = { -7, 0 }, max = { 7, 9 } } }\n"
    "  world.add{ shape = 'chain', points = { { -7, 2 }, { -4, 0 } } }\n"
    "  world.add{ shape = 'box', type = 'static', sensor = true, pos = { 2, 0.5 } }\n"
    "  spawn{}\n"
    "end\n"
    "function on_join(player) world.add{ name = player, shape = 'capsule', character = true, pos = place() } end\n"
    "function on_leave(player) pcall(world.remove, { body = player }) end\n";

static const char driving[] =
    "function on_tick()\n"
    "  for player, input in pairs(inputs) do\n"
    "    world.drive{ body = player, speed = 5 * input.x, jump = input.jump and 6 or nil }\n"
    "    if input.fire and not state.fired[player] then spawn{ radius = 0.1, vel = { 9, 2 }, data = player } end\n"
    "    state.fired[player] = input.fire or nil\n"
    "  end\n"
    "end\n";

static const char *const acts[] = {
    "spawn{ shape = 'box', size = { 0.5, 0.4 } }",
    "world.push{ body = loose(), impulse = { math.sin(tick), 1 } }",
    "world.set{ body = loose(), pos = place(), data = tick }",
    "world.link{ a = loose(), anchor = place(), kind = 'rope', break_force = 2 }",
    "world.explode{ pos = place(), radius = 2, impulse = 1 }",
    "world.emit{ data = state.score } state.score = state.score + 1",
    "world.emit{ data = 'psst', to = { 'ann' } }",
    "after(math.random(90), 'later')",
    "error('a mistake')",
};

// A quarter of the games have no on_tick, so that the world sleeps and wakes.
static void write_rules(char *text, size_t capacity) {
    static const char *const handlers[] = {"on_message", "on_timer", "on_collide", "on_sensor", "on_break"};
    size_t size = (size_t)snprintf(text, capacity, "%s%s", prelude, draw(&net.seed, 4) > 0 ? driving : "");
    for (size_t i = 0; i < COUNT(handlers); i++) {
        size += (size_t)snprintf(
            text + size, capacity - size, "function %s() if math.random() < %g then %s else %s end end\n", handlers[i],
            i == 2 ? 0.1 : 0.7, acts[draw(&net.seed, COUNT(acts))], i == 2 ? "" : acts[draw(&net.seed, COUNT(acts))]);
    }
}

static void change_network(peer *self) {
    static const double frames[] = {1 / 60.0, 1 / 60.0, 1 / 144.0, 1 / 25.0};
    self->delay = draw(&net.seed, 5) == 0 ? 0 : draw_real(&net.seed, 0, 0.15);
    self->jitter = draw_real(&net.seed, 0, self->delay / 2);
    self->drift = draw_real(&net.seed, -0.005, 0.005);
    self->frame = frames[draw(&net.seed, COUNT(frames))];
}

static void act_as_peer(peer *self) {
    uint32_t *seed = &net.seed;
    const uint32_t choice = draw(seed, 1000);
    if (choice < 800) {
        say(self, "{'cmd':'input','data':{'x':%d,'jump':%s,'fire':%s}}", (int)draw(seed, 3) - 1,
            draw(seed, 4) ? "false" : "true", draw(seed, 5) ? "false" : "true");
    } else if (choice < 840) {
        say(self, "{'cmd':'emit','to':'rules','data':%u}", draw(seed, 9));
    } else if (choice < 870) {
        say(self, "{'cmd':'push','body':'%s','impulse':[1,3]}", net.peers[draw(seed, PEERS_MAX)].name);
    } else if (choice < 885) {
        say(self, "{'cmd':'push','body':'%s','impulse':[0,2],'at_tick':%d}", self->name,
            (int)sim_tick(server_world()) + 20);
    } else if (choice < 900) {
        say(self,
            "{'cmd':'batch','commands':[{'cmd':'add','name':'toy','pos':[0,6],'temporary':true},{'cmd':'stats'}]}");
    } else if (choice < 915) {
        say(self, "{'cmd':'remove','body':'toy'}");
    } else if (choice < 925) {
        say(self, "{'cmd':'grab','body':'toy','to':[1,4]}");
        say(self, "{'cmd':'move','to':[2,5]}");
    } else if (choice < 935) {
        say(self, "{'cmd':'%s','player':'%s'}", draw(seed, 4) ? "join" : "leave", self->name);
    } else if (choice < 950) {
        change_network(self);
    } else if (choice < 965) {
        (draw(seed, 2) ? &self->up : &self->down)->stalled_until = net.now + draw_real(seed, 0.1, 2.5);
    } else if (choice < 970) {
        reconnect(self, SUBSCRIPTION);
    } else {
        self->is_hidden = choice < 974;
    }
}

static void act_as_admin(void) {
    char rules[4096];
    switch (draw(&net.seed, 8)) {
    case 0: must(net.admin, "{'cmd':'reset'}"); break;
    case 1: ask(net.admin, "{'cmd':'rewind','tick':%d}", (int)sim_tick(server_world()) - 30); break;
    case 2:
        must(net.admin, "{'cmd':'step','ticks':%u,'dt':0.01}", 1 + draw(&net.seed, 300));
        run_for(draw_real(&net.seed, 0, 0.5));
        must(net.admin, "{'cmd':'resume'}");
        break;
    case 3: must(net.admin, "{'cmd':'configure','rate':%d}", draw(&net.seed, 3) ? 60 : 45); break;
    case 4:
        assert_all_agree();
        must(net.admin, "{'cmd':'resume'}");
        break;
    default: write_rules(rules, sizeof rules); give_rules(rules);
    }
}

static void play(uint32_t seed, proto_prediction *totals, uint64_t *checked) {
    char rules[4096];
    net.seed = seed;
    write_rules(rules, sizeof rules);
    open_network(rules, seed);
    must(net.admin, "{'cmd':'configure','history':2}");
    for (int i = 0; i < PEERS_MAX; i++) {
        peer *added = add_peer(0, 0, SUBSCRIPTION);
        added->keeps_events = false;
        change_network(added);
    }
    for (double played = 0; played < TICKS_PER_GAME;) {
        const double pause = draw_real(&net.seed, 0, 0.2);
        run_for(pause);
        played += pause * orr_world_settings(server_world()->state.engine).rate;
        peer *actor = &net.peers[draw(&net.seed, PEERS_MAX)];
        assert_int_equal(proto_predictor_status(actor->predictor).desyncs, 0);
        act_as_peer(actor);
        if (draw(&net.seed, 150) == 0) act_as_admin();
    }
    assert_all_agree();
    for (const peer *each = net.peers; each < net.peers + PEERS_MAX; each++) {
        const proto_prediction status = proto_predictor_status(each->predictor);
        assert_true(status.active);
        assert_int_equal(status.desyncs, 0);
        totals->rollbacks += status.rollbacks;
        totals->inputs += status.inputs;
        *checked += each->checked_ticks;
    }
}

static void every_confirmed_hash_is_the_servers(void **state) {
    const char *first = getenv("ORRERY_CASE");
    const uint32_t from = first ? (uint32_t)strtoul(first, NULL, 10) : 1;
    proto_prediction totals = {0};
    uint64_t checked = 0;
    for (uint32_t seed = from; seed < from + GAMES; seed++) {
        print_message("game %u\n", seed);
        play(seed, &totals, &checked);
        if (seed + 1 < from + GAMES) close_network(state);
    }
    print_message("%d confirmed ticks were compared\n", (int)checked);
    assert_true(checked > (uint64_t)GAMES * TICKS_PER_GAME * PEERS_MAX / 2);
    assert_true(totals.rollbacks > 100 && totals.inputs > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {NETWORK_TEST(every_confirmed_hash_is_the_servers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
