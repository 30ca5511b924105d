#include "network.h"

#include "hub/hub.h"
#include "values/values.h"

#include <inttypes.h>

#define SLICE 0.001
#define NS_PER_S 1e9

network net;

sim_world *server_world(void) {
    return &proto_hub_find_world(net.admin->hub, "main")->sim;
}

sim_world *predicted_world(const peer *self) {
    assert_non_null(self->predictor->twins.predicted.world);
    return &self->predictor->twins.predicted.world->sim;
}

// ---- Comparing hashes

static uint64_t key_of(const sim_world *world) {
    return sim_hash_word(world->epoch << 40, sim_tick(world));
}

static void record_hash(sim_observer *observer, sim_world *world, const sim_tick_report *report) {
    (void)observer;
    uint64_t *hash = report->idle ? NULL : malloc(sizeof *hash);
    if (!hash) return;
    *hash = sim_hash(world);
    assert_true(sim_map_reserve(&net.hashes));
    sim_map_insert(&net.hashes, key_of(world), hash);
}

// The hash leaves out the inputs that are queued, which the two worlds get at different ticks.
static outcome outcome_of(const sim_world *world) {
    return (outcome){sim_tick(world), sim_rules_hash(&world->state.rules, orr_world_hash(world->state.engine))};
}

static void check_hash(sim_observer *observer, sim_world *world, const sim_tick_report *report) {
    peer *self = CONTAINER_OF(observer, peer, checker);
    if (report->idle || self->may_differ) return;
    const uint64_t *hash = sim_map_find(&net.hashes, key_of(world), NULL, NULL);
    if (!hash || *hash != sim_hash(world)) fail_msg("%s differs at tick %" PRIu64, self->name, sim_tick(world));
    self->checked_ticks++;
    self->confirmed = outcome_of(world);
}

static void record_prediction(sim_observer *observer, sim_world *world, const sim_tick_report *report) {
    if (!report->idle)
        CONTAINER_OF(observer, peer, recorder)->predicted[sim_tick(world) % OUTCOMES] = outcome_of(world);
}

// A predictor that sees no need for a rollback must have been right.
static void check_agreement(peer *self) {
    const twins *both = &self->predictor->twins;
    if (self->predictor->mode == PREDICTING) proto_predictor_confirm(self->predictor, self->clock);
    const outcome confirmed = self->confirmed;
    const outcome predicted = self->predicted[confirmed.tick % OUTCOMES];
    if (self->predictor->mode != PREDICTING || both->is_wrong || confirmed.tick == 0 ||
        predicted.tick != confirmed.tick || sim_tick(predicted_world(self)) < confirmed.tick) {
        return;
    }
    if (predicted.hash != confirmed.hash) fail_msg("%s did not roll back tick %" PRIu64, self->name, confirmed.tick);
}

// Each sync makes a new confirmed world.
static void watch_confirmed(peer *self) {
    static const sim_hooks hooks = {.after_ticks = check_hash};
    proto_world *confirmed = self->predictor->twins.confirmed.world;
    if (!confirmed || confirmed->sim.observers->next) return;
    sim_observe(&confirmed->sim, &self->checker, &hooks);
    static const sim_hooks recording = {.after_ticks = record_prediction};
    proto_world *predicted = self->predictor->twins.predicted.world;
    if (!predicted->sim.observers->next) sim_observe(&predicted->sim, &self->recorder, &recording);
    memset(self->predicted, 0, sizeof self->predicted);
    self->may_differ = false;
}

// ---- Lines

static void put(const peer *owner, line *self, proto_message *message) {
    size_t size = 0;
    const char *text = proto_message_text(message, &size);
    const double due =
        fmax(net.now + owner->delay + draw_real(&net.seed, -owner->jitter, owner->jitter), self->stalled_until);
    assert_true(ARRAY_RESERVE(&self->packets, 1));
    self->packets.items[self->packets.count++] = (packet){due, memcpy(calloc(size + 1, 1), text, size)};
    self->bytes += size;
    proto_message_release(message);
}

// The caller frees the text.
static char *take(line *self, double now) {
    if (self->first < self->packets.count)
        return self->packets.items[self->first].due <= now ? self->packets.items[self->first++].text : NULL;
    self->first = self->packets.count = 0;
    return NULL;
}

static void cut(line *self) {
    for (char *text; (text = take(self, INFINITY));) free(text);
    free(self->packets.items);
    *self = (line){.bytes = self->bytes};
}

// ---- What a peer is told

static void mirror_bodies(peer *self, const cJSON *event) {
    char key[24];
    const cJSON *each;
    cJSON_ArrayForEach(each, at(event, "removed.bodies")) {
        (void)snprintf(key, sizeof key, "%.0f", each->valuedouble);
        cJSON_DeleteItemFromObjectCaseSensitive(self->bodies, key);
    }
    cJSON_ArrayForEach(each, at(event, "bodies")) {
        (void)snprintf(key, sizeof key, "%.0f", number_at(each, "id"));
        cJSON_DeleteItemFromObjectCaseSensitive(self->bodies, key);
        cJSON_AddItemToObject(self->bodies, key, cJSON_Duplicate(each, true));
    }
}

static void replace(cJSON **kept, cJSON *value) {
    cJSON_Delete(*kept);
    *kept = value;
}

static void hear(peer *self, const char *text) {
    static const char snapshot[] = "{\"event\":\"snapshot\"";
    if (strncmp(text, snapshot, strlen(snapshot)) == 0) {
        self->snapshots++;
        return;
    }
    cJSON *message = cJSON_Parse(text);
    assert_non_null(message);
    const char *name = cJSON_GetStringValue(at(message, "event"));
    if (!name) {
        assert_int_equal(number_at(message, "id"), ++self->answered);
        replace(&self->last_reply, message);
        return;
    }
    if (strcmp(name, "world") == 0) {
        replace(&self->bodies, cJSON_CreateObject());
        replace(&self->state, cJSON_CreateObject());
    }
    if (strcmp(name, "world") == 0 || strcmp(name, "change") == 0) mirror_bodies(self, message);
    if (strcmp(name, "state") == 0) replace(&self->state, cJSON_Duplicate(at(message, "state"), true));
    if (self->keeps_events && strcmp(name, "change") != 0) {
        cJSON_AddItemToArray(self->events, message);
    } else {
        cJSON_Delete(message);
    }
}

static void take_output(peer *self) {
    watch_confirmed(self);
    self->confirmed.tick = 0; // The call may have rolled back since.
    for (proto_message *each; (each = proto_predictor_take_command(self->predictor));) put(self, &self->up, each);
    for (proto_message *each; (each = proto_predictor_take_message(self->predictor)); proto_message_release(each))
        hear(self, proto_message_text(each, &(size_t){0}));
    assert_false(proto_predictor_status(self->predictor).failed);
}

void say(peer *self, const char *format, ...) {
    char text[2048];
    const int head = snprintf(text, sizeof text, "{'id':%d,", ++self->sent);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + head, sizeof text - (size_t)head, format + 1, arguments); // NOLINT(clang-analyzer-valist.*)
    va_end(arguments);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    proto_predictor_submit(self->predictor, text, strlen(text), self->clock);
    take_output(self);
}

// ---- Connections

static void disconnect(peer *self) {
    proto_predictor_end(self->predictor);
    take_output(self);
    proto_predictor_destroy(self->predictor);
    proto_session_close(self->session);
    cut(&self->up);
    cut(&self->down);
    self->answered = self->sent;
}

static void connect_peer(peer *self, const char *subscription) {
    self->predictor = proto_predictor_create();
    self->session = proto_session_open(net.admin->hub, &(proto_session_def){0});
    say(self, "{'cmd':'subscribe',%s}", subscription);
    say(self, "{'cmd':'join','player':'%s'}", self->name);
}

peer *add_peer(double delay, double jitter, const char *subscription) {
    static const char *const names[PEERS_MAX] = {"ann", "bob", "cy", "di"};
    peer *self = &net.peers[net.peer_count];
    *self = (peer){delay,
                   jitter,
                   .frame = 1 / 60.0,
                   .clock = draw_real(&net.seed, 0, 1e5),
                   .next_frame = net.now + draw_real(&net.seed, 0, 0.02),
                   .events = cJSON_CreateArray(),
                   .keeps_events = true};
    (void)snprintf(self->name, sizeof self->name, "%s", names[net.peer_count++]);
    connect_peer(self, subscription);
    return self;
}

void reconnect(peer *self, const char *subscription) {
    disconnect(self);
    connect_peer(self, subscription);
}

void give_rules(const char *rules) {
    cJSON *command = cJSON_CreateObject();
    cJSON_AddStringToObject(command, "cmd", "rules");
    cJSON_AddStringToObject(command, "source", rules);
    char *text = cJSON_PrintUnformatted(command);
    submit_raw(net.admin, text, strlen(text));
    const cJSON *reply = read_all(net.admin);
    if (!cJSON_IsTrue(at(reply, "ok")) || at(reply, "last_error")) fail_msg("%s", cJSON_Print(reply));
    cJSON_free(text);
    cJSON_Delete(command);
}

void open_network(const char *rules, uint32_t seed) {
    static const sim_hooks hooks = {.after_ticks = record_hash};
    net = (network){start(NULL), .seed = seed};
    sim_observe(server_world(), &net.recorder, &hooks);
    must(net.admin, "{'cmd':'configure','seed':%" PRIu32 ",'bounds':{'min':[-30,0],'max':[30,20]}}", seed);
    if (rules) give_rules(rules);
    must(net.admin, "{'cmd':'mark'}");
}

int close_network(void **state) {
    for (peer *each = net.peers; each < net.peers + net.peer_count; each++) {
        disconnect(each);
        cJSON *const kept[] = {each->events, each->last_reply, each->state, each->bodies};
        for (size_t i = 0; i < COUNT(kept); i++) cJSON_Delete(kept[i]);
    }
    net.peer_count = 0;
    const int status = end_test(state);
    sim_map_free_items(&net.hashes);
    return status;
}

// ---- Time

static void run_server(void) {
    proto_hub *hub = net.admin->hub;
    proto_hub_set_time(hub, (uint64_t)(net.now * NS_PER_S));
    while (proto_hub_tick(hub)) continue;
    for (peer *each = net.peers; each < net.peers + net.peer_count; each++) {
        for (char *text; (text = take(&each->up, net.now)); free(text))
            proto_session_submit(each->session, proto_parse(&net.admin->limits, &(proto_text){text, strlen(text)}));
    }
    while (proto_hub_busy(hub)) proto_hub_work(hub);
    for (peer *each = net.peers; each < net.peers + net.peer_count; each++) {
        for (proto_message *message; (message = proto_session_take(each->session));) put(each, &each->down, message);
    }
}

static void run_peer(peer *self) {
    self->clock += SLICE * (1 + self->drift);
    for (char *text; (text = take(&self->down, net.now)); free(text)) {
        if (self->meddle) self->meddle(text);
        proto_predictor_receive(self->predictor, text, strlen(text), self->clock);
        take_output(self);
    }
    if (net.now < self->next_frame) return;
    self->next_frame += self->frame;
    if (self->is_hidden) return;
    check_agreement(self);
    proto_predictor_advance(self->predictor, self->clock);
    proto_predictor_note_work(self->predictor, self->work);
    take_output(self);
}

static void run_slice(void) {
    net.now += SLICE;
    if (net.now >= net.server_stalled_until) run_server();
    for (size_t i = 0; i < net.peer_count; i++) run_peer(&net.peers[i]);
}

void run_for(double seconds) {
    for (const double until = net.now + seconds; net.now < until;) run_slice();
}

void run_frame(peer *self) {
    for (const double frame = self->next_frame; self->next_frame == frame;) run_slice();
}

// ---- Looking

const proto_pose *pose_of(peer *self, const char *name) {
    const uint64_t id = sim_metadata_find_name(&predicted_world(self)->state.metadata, BODY, name);
    const proto_poses shown = proto_predictor_poses(self->predictor, false);
    for (size_t i = 0; i < shown.count; i++) {
        if (shown.poses[i].id == (double)id) return &shown.poses[i];
    }
    return NULL;
}

int count_heard(const peer *self, const char *name, const char *path, const char *json) {
    cJSON *wanted = path ? cJSON_Parse(json) : NULL;
    int count = 0;
    const cJSON *each;
    cJSON_ArrayForEach(each, self->events) {
        count += strcmp(text_at(each, "event"), name) == 0 && (!path || cJSON_Compare(at(each, path), wanted, true));
    }
    cJSON_Delete(wanted);
    return count;
}

static void assert_mirrors(const peer *self, const cJSON *bodies) {
    static const char *const lasting[] = {"shape", "type", "name", "data", "radius", "mass"};
    assert_int_equal(cJSON_GetArraySize(self->bodies), cJSON_GetArraySize(bodies));
    const cJSON *each;
    cJSON_ArrayForEach(each, bodies) {
        char key[24];
        (void)snprintf(key, sizeof key, "%.0f", number_at(each, "id"));
        const cJSON *mirrored = cJSON_GetObjectItemCaseSensitive(self->bodies, key);
        assert_non_null(mirrored);
        for (size_t i = 0; i < COUNT(lasting); i++) {
            if (at(each, lasting[i]) || at(mirrored, lasting[i]))
                assert_same(at(mirrored, lasting[i]), at(each, lasting[i]));
        }
    }
}

void assert_all_agree(void) {
    for (size_t i = 0; i < net.peer_count; i++) net.peers[i].is_hidden = false;
    must(net.admin, "{'cmd':'pause'}");
    run_for(4);
    for (peer *each = net.peers; each < net.peers + net.peer_count; each++) {
        assert_int_equal(each->answered, each->sent);
        assert_mirrors(each, at(must(net.admin, "{'cmd':'snapshot'}"), "bodies"));
        assert_same(each->state, at(must(net.admin, "{'cmd':'state'}"), "state"));
        if (proto_predictor_status(each->predictor).active)
            assert_int_equal(sim_hash(predicted_world(each)), sim_hash(server_world()));
    }
}
