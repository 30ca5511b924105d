// One list of the parts of a world drives saving, restoring, copying, hashing and undoing. A new part is one more row.
#include "simulation/state/state.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { IDLE_UNDO_ENTRIES_MAX = 16 };

/// A part leaves out the functions that do not apply to it. The release functions also take a part that is all zeros.
typedef struct part {
    bool (*save)(const sim_world *world, sim_image *image);
    bool (*restore)(const sim_image *image, const sim_world *world, sim_state *state);
    bool (*copy)(sim_world *to, const sim_world *from, sim_scratch *scratch);
    bool (*is_same)(const sim_image *left, const sim_image *right);
    void (*release_saved)(sim_image *image, sim_budget *memory);
    void (*release)(sim_state *state, sim_budget *memory);
    uint64_t (*hash)(const sim_world *world, uint64_t so_far);
    bool (*begin)(sim_world *world, sim_error *error);
    void (*commit)(sim_world *world);
    void (*undo)(sim_world *world);
} part;

// ---- The engine, which keeps its own undo journal

static bool save_engine(const sim_world *world, sim_image *image) {
    image->size = orr_world_save(world->state.engine, NULL, 0);
    image->bytes = image->counted ? sim_budget_allocate(world->config->memory, image->size) : malloc(image->size);
    if (image->bytes) orr_world_save(world->state.engine, image->bytes, image->size);
    return image->bytes != NULL;
}

static bool restore_engine(const sim_image *image, const sim_world *world, sim_state *state) {
    const orr_world_def def = sim_engine_def(world);
    return orr_world_restore(&def, image->bytes, image->size, &state->engine) == ORR_OK;
}

static bool copy_engine(sim_world *to, const sim_world *from, sim_scratch *scratch) {
    const size_t size = orr_world_save(from->state.engine, scratch->items, scratch->capacity);
    if (size > scratch->capacity) {
        if (!ARRAY_RESERVE(scratch, size)) return false;
        orr_world_save(from->state.engine, scratch->items, size);
    }
    orr_status status;
    ORR_WITH_ROOM(status, to->state.engine, orr_world_restore_in_place(to->state.engine, scratch->items, size));
    return status == ORR_OK;
}

static bool engine_is_same(const sim_image *left, const sim_image *right) {
    return left->size == right->size && memcmp(left->bytes, right->bytes, left->size) == 0;
}

static void release_saved_engine(sim_image *image, sim_budget *memory) {
    sim_budget_release(memory, image->bytes, image->counted ? image->size : 0);
}

static void release_engine(sim_state *state, sim_budget *memory) {
    (void)memory;
    if (state->engine) orr_world_destroy(state->engine);
}

static uint64_t hash_engine(const sim_world *world, uint64_t so_far) {
    return so_far ^ orr_world_hash(world->state.engine);
}

static bool begin_engine(sim_world *world, sim_error *error) {
    orr_status status;
    ORR_WITH_ROOM(status, world->state.engine, orr_world_begin(world->state.engine));
    return sim_engine_agreed(world, status, error);
}

static void commit_engine(sim_world *world) {
    orr_world_commit(world->state.engine);
}

static void undo_engine(sim_world *world) {
    orr_world_undo(world->state.engine);
}

// ---- The metadata, which is hashed only in a game, since it decides nothing in any other tick

static bool save_metadata(const sim_world *world, sim_image *image) {
    return sim_metadata_copy(&image->metadata, &world->state.metadata, world->config->memory);
}

static bool restore_metadata(const sim_image *image, const sim_world *world, sim_state *state) {
    return sim_metadata_copy(&state->metadata, &image->metadata, world->config->memory);
}

static bool copy_metadata(sim_world *to, const sim_world *from, sim_scratch *scratch) {
    (void)scratch;
    if (sim_metadata_is_shared(&to->state.metadata, &from->state.metadata)) return true;
    sim_owners_forget(&to->owners);
    sim_metadata_free(&to->state.metadata, to->config->memory);
    return sim_metadata_copy(&to->state.metadata, &from->state.metadata, to->config->memory);
}

static bool metadata_is_same(const sim_image *left, const sim_image *right) {
    return sim_metadata_is_shared(&left->metadata, &right->metadata);
}

static void release_saved_metadata(sim_image *image, sim_budget *memory) {
    sim_metadata_free(&image->metadata, memory);
}

static void release_metadata(sim_state *state, sim_budget *memory) {
    sim_metadata_free(&state->metadata, memory);
}

static uint64_t hash_metadata(const sim_world *world, uint64_t so_far) {
    return sim_has_game(world) ? sim_metadata_hash(&world->state.metadata, so_far) : so_far;
}

static void clear_undo_entries(sim_world *world) {
    sim_transaction *transaction = &world->transaction;
    world->owners.pruned = false;
    transaction->undo.count = 0;
    if (transaction->undo.capacity <= IDLE_UNDO_ENTRIES_MAX) return;
    free(transaction->undo.items);
    transaction->undo.items = NULL;
    transaction->undo.capacity = 0;
}

static void commit_metadata(sim_world *world) {
    for (size_t i = 0; i < world->transaction.undo.count; i++) {
        sim_metadata_entry_release(world->config->memory, world->transaction.undo.items[i].before);
    }
    clear_undo_entries(world);
}

static void undo_metadata(sim_world *world) {
    sim_metadata_table *table = &world->state.metadata;
    for (size_t i = world->transaction.undo.count; i-- > 0;) {
        const sim_undo_entry *entry = &world->transaction.undo.items[i];
        sim_metadata_entry_release(world->config->memory, sim_metadata_detach(table, entry->kind, entry->id));
        if (entry->before) sim_metadata_attach(table, entry->before);
    }
    world->owners.stale |= world->owners.pruned;
    clear_undo_entries(world);
}

// ---- The players

static bool save_players(const sim_world *world, sim_image *image) {
    return sim_players_copy(&image->players, &world->state.players, world->config->memory);
}

static bool restore_players(const sim_image *image, const sim_world *world, sim_state *state) {
    return sim_players_copy(&state->players, &image->players, world->config->memory);
}

static bool copy_players(sim_world *to, const sim_world *from, sim_scratch *scratch) {
    (void)scratch;
    sim_players_free(&to->state.players, to->config->memory);
    return sim_players_copy(&to->state.players, &from->state.players, to->config->memory);
}

static bool players_are_same(const sim_image *left, const sim_image *right) {
    return sim_players_are_shared(&left->players, &right->players);
}

static void release_saved_players(sim_image *image, sim_budget *memory) {
    sim_players_free(&image->players, memory);
}

static void release_players(sim_state *state, sim_budget *memory) {
    sim_players_free(&state->players, memory);
}

static uint64_t hash_players(const sim_world *world, uint64_t so_far) {
    return sim_players_hash(&world->state.players, so_far);
}

// ---- The rules

static bool save_rules(const sim_world *world, sim_image *image) {
    image->rules = sim_rules_share(&world->state.rules);
    return true;
}

static bool restore_rules(const sim_image *image, const sim_world *world, sim_state *state) {
    (void)world;
    state->rules = sim_rules_share(&image->rules);
    return true;
}

static bool copy_rules(sim_world *to, const sim_world *from, sim_scratch *scratch) {
    (void)scratch;
    sim_rules_release(&to->state.rules, to->config->memory);
    to->state.rules = sim_rules_share(&from->state.rules);
    return true;
}

static bool rules_are_same(const sim_image *left, const sim_image *right) {
    return sim_rules_are_shared(&left->rules, &right->rules);
}

static void release_saved_rules(sim_image *image, sim_budget *memory) {
    sim_rules_release(&image->rules, memory);
}

static void release_rules(sim_state *state, sim_budget *memory) {
    sim_rules_release(&state->rules, memory);
}

static uint64_t hash_rules(const sim_world *world, uint64_t so_far) {
    return sim_rules_hash(&world->state.rules, so_far);
}

// ---- The options, which are undone but outlast an epoch

static bool begin_options(sim_world *world, sim_error *error) {
    (void)error;
    world->transaction.options_before = world->options;
    return true;
}

static bool copy_options(sim_world *to, const sim_world *from, sim_scratch *scratch) {
    (void)scratch;
    to->options = from->options;
    return true;
}

static void undo_options(sim_world *world) {
    world->options = world->transaction.options_before;
}

static bool options_have_changed(const sim_world *world) {
    const sim_options *before = &world->transaction.options_before;
    return before->paused != world->options.paused || before->history != world->options.history ||
           before->grace != world->options.grace || before->prediction != world->options.prediction;
}

// ---- The list

// clang-format off
static const part parts[] = {
    {.save = save_engine, .restore = restore_engine, .copy = copy_engine, .is_same = engine_is_same,
     .release_saved = release_saved_engine, .release = release_engine, .hash = hash_engine, .begin = begin_engine,
     .commit = commit_engine, .undo = undo_engine},
    {.save = save_metadata, .restore = restore_metadata, .copy = copy_metadata, .is_same = metadata_is_same,
     .release_saved = release_saved_metadata, .release = release_metadata, .hash = hash_metadata,
     .commit = commit_metadata, .undo = undo_metadata},
    {.save = save_players, .restore = restore_players, .copy = copy_players, .is_same = players_are_same,
     .release_saved = release_saved_players, .release = release_players, .hash = hash_players,
     .commit = sim_players_commit, .undo = sim_players_undo},
    {.save = save_rules, .restore = restore_rules, .copy = copy_rules, .is_same = rules_are_same,
     .release_saved = release_saved_rules, .release = release_rules, .hash = hash_rules, .commit = sim_rules_commit,
     .undo = sim_rules_undo},
    {.copy = copy_options, .begin = begin_options, .undo = undo_options},
};
// clang-format on

#define FOR_PARTS_WITH(function)                                                                                       \
    for (const part *each = parts; each < parts + COUNT_OF(parts); each++)                                             \
        if (each->function)

uint64_t sim_hash(const sim_world *world) {
    uint64_t hash = 0;
    FOR_PARTS_WITH(hash) hash = each->hash(world, hash);
    return hash;
}

const sim_digest *sim_digest_of(sim_world *world) {
    orr_world *engine = world->state.engine;
    orr_view view = {0};
    orr_view_acquire(engine, &view);
    const uint64_t generation = view.generation;
    orr_view_release(engine, &view);
    if (!world->digest.valid || world->digest.generation != generation) {
        world->digest = (sim_digest){true, generation, sim_hash(world), orr_world_totals(engine)};
    }
    return &world->digest;
}

void sim_state_free(sim_state *state, sim_budget *memory) {
    FOR_PARTS_WITH(release) each->release(state, memory);
    *state = (sim_state){0};
}

bool sim_copy(sim_world *to, const sim_world *from, sim_scratch *scratch) {
    assert(!to->transaction.open && to->config == from->config);
    bool copied = true;
    FOR_PARTS_WITH(copy) copied = copied && each->copy(to, from, scratch);
    to->digest.valid = false;
    return copied;
}

// ---- Images

static sim_image *take(const sim_world *world, bool counted) {
    sim_image *image = malloc(sizeof *image);
    if (!image) return NULL;
    *image = (sim_image){.references = 1, .counted = counted};
    bool saved = true;
    FOR_PARTS_WITH(save) saved = saved && each->save(world, image);
    if (saved) return image;
    sim_image_release(image, world->config->memory);
    return NULL;
}

sim_image *sim_image_take(const sim_world *world) {
    return take(world, true);
}

sim_image *sim_image_take_uncounted(const sim_world *world) {
    return take(world, false);
}

sim_image *sim_image_share(sim_image *image) {
    image->references++;
    return image;
}

void sim_image_release(sim_image *image, sim_budget *memory) {
    if (!image || --image->references > 0) return;
    FOR_PARTS_WITH(release_saved) each->release_saved(image, memory);
    free(image);
}

size_t sim_image_bytes(const sim_image *image) {
    return image->size + sim_metadata_table_bytes(&image->metadata) + sim_players_bytes(&image->players) +
           sim_parcel_size(image->rules.state) + sim_parcel_size(image->rules.timers);
}

bool sim_images_are_same(const sim_image *left, const sim_image *right) {
    bool same = true;
    FOR_PARTS_WITH(is_same) same = same && each->is_same(left, right);
    return same;
}

bool sim_image_restore(const sim_image *image, const sim_world *world, sim_state *state) {
    *state = (sim_state){0};
    bool restored = true;
    FOR_PARTS_WITH(restore) restored = restored && each->restore(image, world, state);
    if (!restored) sim_state_free(state, world->config->memory);
    return restored;
}

// ---- Transactions

bool sim_begin(sim_world *world, const sim_origin *origin, sim_error *error) {
    sim_transaction *transaction = &world->transaction;
    assert(!transaction->open);
    transaction->origin = *origin;
    transaction->changed = transaction->changed_entities = transaction->gave_owner = false;
    transaction->released = 0;

    bool begun;
    CONSULT(begun, beginning, world, error);
    FOR_PARTS_WITH(begin) begun = begun && each->begin(world, error); // Only the first of them can fail.
    transaction->open = begun;
    return begun;
}

bool sim_end(sim_world *world, bool keep, sim_error *error) {
    sim_transaction *transaction = &world->transaction;
    assert(transaction->open);
    const bool has_effect = transaction->changed || options_have_changed(world);
    if (keep && has_effect && !transaction->origin.by_rules)
        keep = sim_approve(world, SIM_EDIT, &transaction->origin, error);
    if (keep) {
        FOR_PARTS_WITH(commit) each->commit(world);
    } else {
        FOR_PARTS_WITH(undo) each->undo(world);
        if (transaction->changed) world->digest.valid = false;
    }
    transaction->open = false;
    NOTIFY(ended, world, keep && has_effect);
    transaction->origin = (sim_origin){0};
    return keep;
}
