// Uses the simulation as a host other than the server would: through typed edits and observers.
#include "simulation/history.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define DT (1.0 / 60)

typedef struct fixture {
    sim_budget memory;
    sim_config config;
    sim_world world;
    sim_history history;
    sim_error error;

    sim_observer observer;
    char calls[64]; ///< A letter for each hook that was called.
    bool refuses;
} fixture;

static const sim_origin host = {0};

static bool note(sim_observer *observer, char letter) {
    fixture *self = CONTAINER_OF(observer, fixture, observer);
    const size_t size = strlen(self->calls);
    if (size + 1 < sizeof self->calls) self->calls[size] = letter;
    return !self->refuses;
}

static bool on_edited(sim_observer *observer, sim_world *world, const sim_edit *edit, sim_error *error) {
    note(observer, 'e');
    return true;
}

static bool on_approve(sim_observer *observer, sim_world *world, sim_change change, const sim_origin *origin,
                       sim_error *error) {
    return note(observer, 'a') || FAIL(error, IO, NULL, "the observer refuses");
}

static void on_ended(sim_observer *observer, sim_world *world, bool changed) {
    note(observer, changed ? 'C' : 'U');
}

static void on_scheduled_ended(sim_observer *observer, sim_world *world, const sim_scheduled *command, bool came_due,
                               const sim_error *error) {
    note(observer, error ? 'f' : 'r');
}

static void on_before_ticks(sim_observer *observer, sim_world *world, double dt) {
    note(observer, '<');
}

static void on_after_ticks(sim_observer *observer, sim_world *world, const sim_tick_report *report) {
    note(observer, '>');
}

static int set_up(void **state) {
    static const sim_hooks hooks = {.edited = on_edited,
                                    .approve = on_approve,
                                    .ended = on_ended,
                                    .scheduled_ended = on_scheduled_ended,
                                    .before_ticks = on_before_ticks,
                                    .after_ticks = on_after_ticks};
    fixture *self = *state = calloc(1, sizeof *self);
    self->memory.limit = 1 << 28;
    self->config = (sim_config){.memory = &self->memory, .bodies = 100, .links = 100, .scheduled = 100};
    assert_true(sim_init(&self->world, &self->config, "test"));
    assert_true(sim_mark(&self->world, &host, &self->error));
    sim_history_attach(&self->history, &self->world);
    sim_observe(&self->world, &self->observer, &hooks);
    return 0;
}

static int tear_down(void **state) {
    fixture *self = *state;
    sim_history_clear(&self->history);
    sim_free(&self->world);
    assert_int_equal(self->memory.used, 0);
    free(self);
    return 0;
}

static void check_calls(fixture *self, const char *expected) {
    assert_string_equal(self->calls, expected);
    memset(self->calls, 0, sizeof self->calls);
}

// The texts and points are freed at once, so that anything which kept a pointer to them is found out.
static bool add_triangle(fixture *self, const char *name, double x) {
    sim_edit_buffer buffer;
    const sim_edit edit = sim_edit_new(&sim_add, &buffer);
    sim_body_spec *body = edit.values.data;
    struct {
        orr_vec2 points[3];
        char name[16];
    } *own = calloc(1, sizeof *own);
    own->points[1].x = own->points[2].y = 1;
    memcpy(own->name, name, strlen(name) + 1);
    GIVE(edit.values, body->def.shape, ORR_POLYGON);
    GIVE(edit.values, body->def.pos, ((orr_pos){x, 5}));
    GIVE(edit.values, body->def.points, own->points);
    GIVE(edit.values, body->def.point_count, 3);
    GIVE(edit.values, body->metadata.name, own->name);
    const bool added = sim_apply_alone(&self->world, &host, &edit, &self->error);
    memset(own, 0xFF, sizeof *own);
    free(own);
    return added;
}

static void append_removal(sim_edit_list *list, const char *name, size_t index) {
    sim_edit_buffer buffer;
    sim_edit edit = sim_edit_new(&sim_remove, &buffer);
    edit.place.command = index;
    GIVE(edit.values, ((sim_subject *)edit.values.data)->body, ((sim_ref){.name = name}));
    assert_true(sim_edit_list_append(list, &edit));
}

static uint64_t id_of(const sim_world *world, const char *name) {
    return sim_metadata_find_name(&world->state.metadata, BODY, name);
}

static void an_edit_that_an_observer_refuses_is_undone(void **state) {
    fixture *self = *state;
    assert_true(add_triangle(self, "kept", 0));
    check_calls(self, "eaC");
    const uint64_t hash = sim_hash(&self->world);

    self->refuses = true;
    assert_false(add_triangle(self, "refused", 3));
    check_calls(self, "eaU");
    assert_int_equal(self->error.code, IO);
    assert_int_equal(sim_hash(&self->world), hash);
    assert_int_equal(id_of(&self->world, "refused"), 0);
}

static void a_list_of_edits_is_applied_whole_or_not_at_all(void **state) {
    fixture *self = *state;
    assert_true(add_triangle(self, "one", 0));
    sim_edit_list list = {0};
    append_removal(&list, "one", 0);
    append_removal(&list, "two", 1);
    assert_false(sim_apply_list(&self->world, &host, &list, &self->error));
    assert_int_equal(self->error.code, NOT_FOUND);
    assert_int_equal(self->error.index, 1);
    assert_int_equal(id_of(&self->world, "one"), 1);

    assert_true(add_triangle(self, "two", 3));
    assert_true(sim_apply_list(&self->world, &host, &list, &self->error));
    assert_int_equal(orr_world_counts(self->world.state.engine).bodies, 0);
    free(list.items);
}

static void a_scheduled_command_finds_its_body_when_it_runs(void **state) {
    fixture *self = *state;
    for (int i = 0; i < 2; i++) {
        sim_scheduled command = {.tick = 1};
        append_removal(&command.edits, "late", NOWHERE);
        assert_true(sim_schedule_add(&self->world, command, &self->error));
    }
    assert_true(add_triangle(self, "late", 0));
    check_calls(self, "aaeaC");
    assert_true(sim_run(&self->world, DT, 2));
    check_calls(self, "<>eaCrUf<>");
    assert_int_equal(id_of(&self->world, "late"), 0);
}

static void the_history_makes_edits_again_from_its_own_copies(void **state) {
    fixture *self = *state;
    self->world.options.history = 10;
    assert_true(add_triangle(self, "first", 0) && sim_run(&self->world, DT, 5));
    assert_true(add_triangle(self, "second", 0.25) && sim_run(&self->world, DT, 5));
    const uint64_t hash = sim_hash(&self->world);
    assert_true(add_triangle(self, "third", 9) && sim_run(&self->world, DT, 5));

    sim_world past;
    assert_true(sim_init(&past, &self->config, "test"));
    assert_true(sim_history_recall(&self->history, 10, &past, &self->error));
    sim_take_over(&self->world, &past, true);
    sim_free(&past);
    assert_int_equal(sim_hash(&self->world), hash);
    assert_int_equal(id_of(&self->world, "second"), 2);
    assert_int_equal(id_of(&self->world, "third"), 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

// ---- Players

// The texts are overwritten at once, so that anything which kept a pointer to them is found out.
static bool play(fixture *self, const sim_edit_type *type, const char *name, const char *data, uint64_t at_tick) {
    char texts[2][16] = {0};
    sim_edit_buffer buffer;
    const sim_edit edit = sim_edit_new(type, &buffer);
    sim_input_args *input = edit.values.data;
    GIVE(edit.values, ((sim_player_args *)edit.values.data)->player, memcpy(texts[0], name, strlen(name)));
    if (data) GIVE(edit.values, input->data, memcpy(texts[1], data, strlen(data)));
    if (at_tick > 0) GIVE(edit.values, input->at_tick, at_tick);
    const bool applied = sim_apply_alone(&self->world, &host, &edit, &self->error);
    memset(texts, 0xFF, sizeof texts);
    return applied;
}

static void each_input_holds_for_a_tick_and_the_world_does_not_idle_past_one(void **state) {
    fixture *self = *state;
    const sim_players *players = &self->world.state.players;
    assert_true(play(self, &sim_join, "bob", NULL, 0) && play(self, &sim_join, "ann", NULL, 0));
    const sim_player *ann = &players->list.items[0];
    const uint64_t revision_of_bob = players->list.items[1].revision;
    assert_string_equal(ann->name, "ann");
    assert_true(play(self, &sim_input, "ann", "3", 50) && play(self, &sim_input, "ann", "1", 0) &&
                play(self, &sim_input, "ann", "2", 0));
    assert_null(ann->input);

    const struct {
        uint64_t ticks;
        const char *input;
        bool changes;
    } stages[] = {{1, "1", true}, {1, "2", true}, {48, "2", false}, {1, "3", true}, {100, "3", false}};
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        const uint64_t revision = players->revision;
        assert_true(sim_run(&self->world, DT, stages[i].ticks));
        assert_string_equal(ann->input, stages[i].input);
        assert_int_equal(players->revision != revision, stages[i].changes);
    }
    assert_int_equal(players->list.items[1].revision, revision_of_bob);
    assert_true(sim_is_idle(&self->world));
}

static void a_refused_edit_leaves_the_players_as_they_were(void **state) {
    fixture *self = *state;
    assert_true(play(self, &sim_join, "bob", NULL, 0) && play(self, &sim_input, "bob", "1", 0));
    const uint64_t hash = sim_digest_of(&self->world)->hash;
    self->refuses = true;
    assert_false(play(self, &sim_join, "ann", NULL, 0) || play(self, &sim_input, "bob", "2", 0) ||
                 play(self, &sim_leave, "bob", NULL, 0));
    assert_int_equal(sim_hash(&self->world), hash);

    // These change nothing, so no observer is asked.
    assert_true(play(self, &sim_join, "bob", NULL, 0) && play(self, &sim_input, "bob", "1", 0));
    self->refuses = false;
    assert_true(play(self, &sim_input, "bob", "2", 0));
    assert_int_not_equal(sim_digest_of(&self->world)->hash, hash);
}

static void the_history_gives_back_the_inputs_of_each_tick(void **state) {
    fixture *self = *state;
    self->world.options.history = 10;
    assert_true(play(self, &sim_join, "ann", NULL, 0) && play(self, &sim_input, "ann", "true", 0) &&
                play(self, &sim_input, "ann", "false", 0));
    uint64_t hashes[130];
    for (uint64_t tick = 0; tick < COUNT_OF(hashes); tick++) {
        hashes[tick] = sim_hash(&self->world);
        if (tick % 7 == 1) assert_true(play(self, &sim_input, "ann", "1", 0) && play(self, &sim_input, "ann", "2", 0));
        if (tick % 20 == 3) assert_true(play(self, tick % 40 == 3 ? &sim_join : &sim_leave, "bob", NULL, 0));
        assert_true(sim_run(&self->world, DT, 1));
    }
    for (uint64_t tick = 0; tick < COUNT_OF(hashes); tick++) {
        sim_world past;
        assert_true(sim_init(&past, &self->config, "past"));
        assert_true(sim_history_recall(&self->history, tick, &past, &self->error));
        assert_int_equal(sim_hash(&past), hashes[tick]);
        sim_free(&past);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(an_edit_that_an_observer_refuses_is_undone),
        TEST(a_list_of_edits_is_applied_whole_or_not_at_all),
        TEST(a_scheduled_command_finds_its_body_when_it_runs),
        TEST(the_history_makes_edits_again_from_its_own_copies),
        TEST(each_input_holds_for_a_tick_and_the_world_does_not_idle_past_one),
        TEST(a_refused_edit_leaves_the_players_as_they_were),
        TEST(the_history_gives_back_the_inputs_of_each_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
