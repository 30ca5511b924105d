#include "simulation/state/state.h"

#include <assert.h>

const char *const sim_handler_names[HANDLER_COUNT] = {"on_start", "on_join",    "on_leave",    "on_message",
                                                      "on_tick",  "on_collide", "on_separate", "on_sensor",
                                                      "on_break", "on_timer"};

const sim_rules_settings sim_rules_default_settings = {.rules_budget = 1000000, .rules_memory = 32 << 20};

sim_rules sim_rules_share(const sim_rules *self) {
    sim_parcel_share(self->source);
    sim_parcel_share(self->file);
    sim_parcel_share(self->state);
    sim_parcel_share(self->timers);
    return *self;
}

void sim_rules_release(sim_rules *self, sim_budget *memory) {
    sim_parcel_release(memory, self->source);
    sim_parcel_release(memory, self->file);
    sim_parcel_release(memory, self->state);
    sim_parcel_release(memory, self->timers);
    *self = (sim_rules){.generator = self->settings.seed, .settings = self->settings};
}

bool sim_rules_are_shared(const sim_rules *left, const sim_rules *right) {
    return left->source == right->source && left->file == right->file && left->state == right->state &&
           left->timers == right->timers && left->generator == right->generator &&
           left->settings.seed == right->settings.seed && left->settings.rules_budget == right->settings.rules_budget &&
           left->settings.rules_memory == right->settings.rules_memory;
}

uint64_t sim_rules_hash(const sim_rules *self, uint64_t so_far) {
    if (!self->source) return so_far;
    so_far = sim_parcel_hash(self->timers, sim_parcel_hash(self->state, sim_parcel_hash(self->source, so_far)));
    return sim_hash_word(so_far, self->generator);
}

// ---- Transactions

sim_rules *sim_rules_change(sim_world *world) {
    sim_transaction *transaction = &world->transaction;
    assert(transaction->open);
    if (!transaction->changed_rules) transaction->rules_before = sim_rules_share(&world->state.rules);
    transaction->changed = transaction->changed_rules = true;
    world->digest.valid = false;
    return &world->state.rules;
}

bool sim_rules_set_parcel(sim_world *world, sim_parcel **member, const char *bytes, size_t size, sim_error *error) {
    assert(world->transaction.changed_rules);
    sim_parcel *made = size > 0 ? sim_parcel_create(world->config->memory, bytes, size) : NULL;
    if (size > 0 && !made) return FAIL_FOR_MEMORY(error);
    sim_parcel_release(world->config->memory, *member);
    *member = made;
    return true;
}

void sim_rules_clear(sim_world *world) {
    sim_rules_release(sim_rules_change(world), world->config->memory);
}

void sim_rules_commit(sim_world *world) {
    sim_transaction *transaction = &world->transaction;
    if (!transaction->changed_rules) return;
    const sim_rules *before = &transaction->rules_before;
    const sim_rules *now = &world->state.rules;
    world->calls.changed_source |= before->source != now->source;
    world->calls.changed_state |= before->state != now->state || before->source != now->source;
    sim_rules_release(&transaction->rules_before, world->config->memory);
    transaction->changed_rules = false;
}

void sim_rules_undo(sim_world *world) {
    sim_transaction *transaction = &world->transaction;
    if (!transaction->changed_rules) return;
    sim_rules_release(&world->state.rules, world->config->memory);
    world->state.rules = transaction->rules_before;
    transaction->changed_rules = false;
}
