#include "simulation/state/state.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// Revisions are counted for the whole process, because a state may pass from one world to another.
static uint64_t new_revision(void) {
    static _Atomic uint64_t last;
    return ++last;
}

// ---- The texts of inputs

typedef struct shared_input {
    _Atomic uint32_t references;
    uint32_t size;
    char text[];
} shared_input;

static const char *copy_input(sim_budget *memory, const char *text) {
    const size_t text_size = strlen(text) + 1;
    const size_t size = sizeof(shared_input) + text_size;
    shared_input *self = sim_budget_allocate(memory, size);
    if (!self) return NULL;
    *self = (shared_input){.references = 1, .size = (uint32_t)size};
    return memcpy(self->text, text, text_size);
}

static void release_input(sim_budget *memory, const char *text) {
    shared_input *self = text ? CONTAINER_OF(text, shared_input, text) : NULL;
    if (self && --self->references == 0) sim_budget_release(memory, self, self->size);
}

static void share_inputs(const sim_player *player) {
    if (player->input) CONTAINER_OF(player->input, shared_input, text)->references++;
    for (size_t i = 0; i < player->queued; i++) CONTAINER_OF(player->queue[i].data, shared_input, text)->references++;
}

static void release_inputs(sim_budget *memory, const sim_player *player) {
    release_input(memory, player->input);
    for (size_t i = 0; i < player->queued; i++) release_input(memory, player->queue[i].data);
}

// ---- The list

// Gives the index of the first player whose name is not before this one.
static size_t place_of(const sim_players *self, const char *name) {
    size_t low = 0;
    for (size_t high = self->list.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (strcmp(self->list.items[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const sim_player *sim_players_find(const sim_players *self, const char *name) {
    const size_t index = place_of(self, name);
    const bool found = index < self->list.count && strcmp(self->list.items[index].name, name) == 0;
    return found ? &self->list.items[index] : NULL;
}

size_t sim_players_bytes(const sim_players *self) {
    return self->list.capacity * sizeof(sim_player);
}

static bool reserve(sim_players *self, size_t extra, sim_budget *memory) {
    const size_t before = sim_players_bytes(self);
    const bool reserved = ARRAY_RESERVE(&self->list, extra);
    sim_budget_force(memory, sim_players_bytes(self) - before);
    return reserved;
}

static void insert_at(sim_players *self, size_t index, const sim_player *player) {
    sim_player *place = &self->list.items[index];
    memmove(place + 1, place, (self->list.count++ - index) * sizeof *place);
    *place = *player;
}

static void remove_at(sim_players *self, size_t index, sim_budget *memory) {
    sim_player *place = &self->list.items[index];
    release_inputs(memory, place);
    memmove(place, place + 1, (--self->list.count - index) * sizeof *place);
}

bool sim_players_copy(sim_players *copy, const sim_players *self, sim_budget *memory) {
    if (self->list.count > 0 && !reserve(copy, self->list.count, memory)) return false;
    for (size_t i = 0; i < self->list.count; i++) {
        share_inputs(&self->list.items[i]);
        copy->list.items[copy->list.count++] = self->list.items[i];
    }
    copy->revision = self->revision;
    return true;
}

void sim_players_free(sim_players *self, sim_budget *memory) {
    for (size_t i = 0; i < self->list.count; i++) release_inputs(memory, &self->list.items[i]);
    sim_budget_refund(memory, sim_players_bytes(self));
    free(self->list.items);
    *self = (sim_players){0};
}

static bool share_a_queue(const sim_player *left, const sim_player *right) {
    bool same = left->queued == right->queued;
    for (size_t i = 0; same && i < left->queued; i++)
        same = left->queue[i].tick == right->queue[i].tick && left->queue[i].data == right->queue[i].data;
    return same;
}

bool sim_players_are_shared(const sim_players *left, const sim_players *right) {
    bool same = left->list.count == right->list.count;
    for (size_t i = 0; same && i < left->list.count; i++) {
        const sim_player *each = &left->list.items[i];
        same = each->revision == right->list.items[i].revision && share_a_queue(each, &right->list.items[i]);
    }
    return same;
}

uint64_t sim_players_hash(const sim_players *self, uint64_t so_far) {
    for (size_t i = 0; i < self->list.count; i++) {
        const sim_player *each = &self->list.items[i];
        so_far = sim_hash_word(sim_hash_text(sim_hash_text(so_far, each->name), each->input), each->queued);
        for (size_t q = 0; q < each->queued; q++)
            so_far = sim_hash_text(sim_hash_word(so_far, each->queue[q].tick), each->queue[q].data);
    }
    return so_far;
}

// ---- Transactions

// Notes that a place in the list is about to change. The entry gets references of its own to the inputs.
static bool note_change(sim_world *world, sim_player_undo entry) {
    sim_transaction *transaction = &world->transaction;
    assert(transaction->open);
    entry.list_revision = world->state.players.revision;
    if (!ARRAY_APPEND(&transaction->players_undo, entry)) return false;
    share_inputs(&entry.before);
    transaction->changed = true;
    world->digest.valid = false;
    return true;
}

void sim_players_commit(sim_world *world) {
    sim_transaction *transaction = &world->transaction;
    while (transaction->players_undo.count > 0)
        release_inputs(world->config->memory,
                       &transaction->players_undo.items[--transaction->players_undo.count].before);
}

// The list never shrinks, so there is space to put a player back.
void sim_players_undo(sim_world *world) {
    sim_players *self = &world->state.players;
    sim_transaction *transaction = &world->transaction;
    while (transaction->players_undo.count > 0) {
        const sim_player_undo *entry = &transaction->players_undo.items[--transaction->players_undo.count];
        if (entry->how != PLAYER_REMOVED) remove_at(self, entry->index, world->config->memory);
        if (entry->how != PLAYER_ADDED) insert_at(self, entry->index, &entry->before);
        self->revision = entry->list_revision;
    }
}

bool sim_players_add(sim_world *world, const char *name, uint64_t number, const char *input, sim_error *error) {
    sim_players *self = &world->state.players;
    sim_budget *memory = world->config->memory;
    assert(strlen(name) <= PLAYER_NAME_MAX && !sim_players_find(self, name));
    if (self->list.count >= PLAYERS_MAX) {
        return FAIL(error, LIMIT, "player", "world \"%s\" has %d players, the most there may be; one must leave first",
                    world->name, PLAYERS_MAX);
    }
    sim_player added = {.number = number, .input = input ? copy_input(memory, input) : NULL};
    const size_t index = place_of(self, name);
    if ((input && !added.input) || !reserve(self, 1, memory) ||
        !note_change(world, (sim_player_undo){PLAYER_ADDED, .index = index})) {
        release_input(memory, added.input);
        return FAIL_FOR_MEMORY(error);
    }
    memcpy(added.name, name, strlen(name) + 1);
    self->revision = added.revision = new_revision();
    insert_at(self, index, &added);
    NOTIFY(player_changed, world, &added, true);
    return true;
}

bool sim_players_remove(sim_world *world, const sim_player *player, sim_error *error) {
    sim_players *self = &world->state.players;
    const size_t index = (size_t)(player - self->list.items);
    if (!note_change(world, (sim_player_undo){PLAYER_REMOVED, index, .before = *player})) return FAIL_FOR_MEMORY(error);
    NOTIFY(player_changed, world, player, false);
    remove_at(self, index, world->config->memory);
    self->revision = new_revision();
    return true;
}

// ---- Queues

size_t sim_player_queue_place(const sim_player *player, uint64_t tick) {
    size_t place = player->queued;
    while (place > 0 && player->queue[place - 1].tick > tick) place--;
    return place;
}

// Hands over the queue's reference to an input.
static const char *unqueue(sim_player *player, size_t place) {
    sim_queued_input *entry = &player->queue[place];
    const char *data = entry->data;
    memmove(entry, entry + 1, (--player->queued - place) * sizeof *entry);
    return data;
}

bool sim_players_queue(sim_world *world, const sim_player *player, sim_queued_input input, sim_error *error) {
    sim_budget *memory = world->config->memory;
    const size_t index = (size_t)(player - world->state.players.list.items);
    input.data = copy_input(memory, input.data);
    if (!input.data || !note_change(world, (sim_player_undo){PLAYER_CHANGED, index, .before = *player})) {
        release_input(memory, input.data);
        return FAIL_FOR_MEMORY(error);
    }
    sim_player *self = &world->state.players.list.items[index];
    size_t place = sim_player_queue_place(self, input.tick);
    assert(self->queued < QUEUED_INPUTS_MAX || place > 0);
    if (self->queued == QUEUED_INPUTS_MAX) release_input(memory, unqueue(self, --place));
    memmove(&self->queue[place + 1], &self->queue[place], (self->queued++ - place) * sizeof input);
    self->queue[place] = input;
    return true;
}

uint64_t sim_players_next_tick(const sim_players *self) {
    uint64_t next = UINT64_MAX;
    for (size_t i = 0; i < self->list.count; i++) {
        const sim_player *each = &self->list.items[i];
        if (each->queued > 0 && each->queue[0].tick < next) next = each->queue[0].tick;
    }
    return next;
}

void sim_players_take_inputs(sim_world *world) {
    sim_players *self = &world->state.players;
    for (size_t i = 0; i < self->list.count; i++) {
        sim_player *each = &self->list.items[i];
        if (each->queued == 0 || each->queue[0].tick > sim_tick(world)) continue;
        release_input(world->config->memory, each->input);
        each->input = unqueue(each, 0);
        self->revision = each->revision = new_revision();
        world->digest.valid = false;
    }
}
