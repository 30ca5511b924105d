#include "simulation/state/metadata.h"

#include <string.h>

const char *const sim_entity_names[ENTITY_KINDS] = {"body", "link", "grab"};
const char *const sim_entity_plurals[ENTITY_KINDS] = {"bodies", "links", "grabs"};
const char *const sim_last_id_names[ENTITY_KINDS] = {"last_body", "last_link", "last_grab"};

uint64_t *sim_last_id_of(orr_progress *progress, sim_entity_kind kind) {
    return kind == BODY ? &progress->last_body : kind == LINK ? &progress->last_link : &progress->last_grab;
}

bool sim_metadata_is_blank(const sim_metadata *self) {
    return !self->name && !self->data && !self->shape_data && self->owner == 0 && self->player == 0 && !self->locked &&
           !self->massless && !self->account;
}

static bool same_text(const char *left, const char *right) {
    return left && right ? left == right || strcmp(left, right) == 0 : left == right;
}

bool sim_metadata_is_equal(const sim_metadata *left, const sim_metadata *right) {
    return left->owner == right->owner && left->player == right->player && left->locked == right->locked &&
           left->massless == right->massless && left->account == right->account && left->weight == right->weight &&
           same_text(left->name, right->name) && same_text(left->data, right->data) &&
           same_text(left->shape_data, right->shape_data);
}

size_t sim_metadata_entry_charge(const sim_metadata_entry *self) {
    return (size_t)self->size + self->metadata.weight;
}

static size_t size_of_text(const char *text) {
    return text ? strlen(text) + 1 : 0;
}

sim_metadata_entry *sim_metadata_entry_create(sim_budget *memory, sim_entity_kind kind, uint64_t id,
                                              const sim_metadata *given) {
    const size_t name_size = size_of_text(given->name);
    const size_t data_size = size_of_text(given->data);
    const size_t shape_data_size = size_of_text(given->shape_data);
    const size_t size = sizeof(sim_metadata_entry) + name_size + data_size + shape_data_size;
    sim_metadata_entry *self = sim_budget_allocate(memory, size);
    if (!self) return NULL;
    *self = (sim_metadata_entry){.references = 1, .size = (uint32_t)size, .kind = kind, .id = id, .metadata = *given};
    if (given->name) self->metadata.name = memcpy(self->text, given->name, name_size);
    if (given->data) self->metadata.data = memcpy(self->text + name_size, given->data, data_size);
    if (given->shape_data)
        self->metadata.shape_data = memcpy(self->text + name_size + data_size, given->shape_data, shape_data_size);
    if (given->account) sim_budget_force(given->account, sim_metadata_entry_charge(self));
    return self;
}

void sim_metadata_entry_release(sim_budget *memory, sim_metadata_entry *self) {
    if (!self || --self->references > 0) return;
    if (self->metadata.account) sim_budget_refund(self->metadata.account, sim_metadata_entry_charge(self));
    sim_budget_release(memory, self, self->size);
}

size_t sim_metadata_table_bytes(const sim_metadata_table *self) {
    size_t slots = 0;
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++)
        slots += self->by_id[kind].capacity + self->by_name[kind].capacity;
    return slots * sizeof(sim_map_slot);
}

bool sim_metadata_reserve(sim_metadata_table *self, sim_entity_kind kind, sim_budget *memory) {
    const size_t before = sim_metadata_table_bytes(self);
    const bool ok = sim_map_reserve(&self->by_id[kind]) && sim_map_reserve(&self->by_name[kind]);
    if (sim_metadata_table_bytes(self) > before) sim_budget_force(memory, sim_metadata_table_bytes(self) - before);
    return ok;
}

void sim_metadata_attach(sim_metadata_table *self, sim_metadata_entry *added) {
    sim_map_insert(&self->by_id[added->kind], added->id, added);
    if (added->metadata.name) sim_map_insert(&self->by_name[added->kind], sim_map_key_of(added->metadata.name), added);
}

sim_metadata_entry *sim_metadata_detach(sim_metadata_table *self, sim_entity_kind kind, uint64_t id) {
    sim_metadata_entry *found = sim_map_find(&self->by_id[kind], id, NULL, NULL);
    if (!found) return NULL;
    sim_map_remove(&self->by_id[kind], id, found);
    if (found->metadata.name) sim_map_remove(&self->by_name[kind], sim_map_key_of(found->metadata.name), found);
    return found;
}

sim_metadata sim_metadata_of(const sim_metadata_table *self, sim_entity_kind kind, uint64_t id) {
    const sim_metadata_entry *found = sim_map_find(&self->by_id[kind], id, NULL, NULL);
    return found ? found->metadata : (sim_metadata){0};
}

static bool has_name(const void *item, const void *name) {
    return strcmp(((const sim_metadata_entry *)item)->metadata.name, name) == 0;
}

uint64_t sim_metadata_find_name(const sim_metadata_table *self, sim_entity_kind kind, const char *name) {
    const sim_metadata_entry *found = sim_map_find(&self->by_name[kind], sim_map_key_of(name), has_name, name);
    return found ? found->id : 0;
}

bool sim_metadata_copy(sim_metadata_table *copy, const sim_metadata_table *self, sim_budget *memory) {
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        size_t cursor = 0;
        for (sim_metadata_entry *each; (each = sim_map_next(&self->by_id[kind], &cursor));) {
            if (!sim_metadata_reserve(copy, kind, memory)) {
                sim_metadata_free(copy, memory);
                return false;
            }
            each->references++;
            sim_metadata_attach(copy, each);
        }
    }
    return true;
}

bool sim_metadata_is_shared(const sim_metadata_table *left, const sim_metadata_table *right) {
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        if (left->by_id[kind].count != right->by_id[kind].count) return false;
        size_t cursor = 0;
        for (const sim_metadata_entry *each; (each = sim_map_next(&left->by_id[kind], &cursor));) {
            if (sim_map_find(&right->by_id[kind], each->id, NULL, NULL) != each) return false;
        }
    }
    return true;
}

uint64_t sim_metadata_hash(const sim_metadata_table *self, uint64_t so_far) {
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        uint64_t sum = 0;
        size_t cursor = 0;
        for (const sim_metadata_entry *each; (each = sim_map_next(&self->by_id[kind], &cursor));) {
            const sim_metadata *texts = &each->metadata;
            if (!texts->name && !texts->data && !texts->shape_data) continue;
            const uint64_t named = sim_hash_text(sim_hash_word(0, each->id), texts->name);
            sum += sim_hash_text(sim_hash_text(named, texts->data), texts->shape_data);
        }
        so_far = sim_hash_word(so_far, sum);
    }
    return so_far;
}

static bool is_equal(const void *item, const void *wanted) {
    const sim_metadata_entry *left = item;
    const sim_metadata_entry *right = wanted;
    return left->kind == right->kind && left->id == right->id &&
           sim_metadata_is_equal(&left->metadata, &right->metadata);
}

void sim_metadata_intern(sim_metadata_table *self, sim_metadata_entry *own, sim_map *pool, sim_budget *memory) {
    const sim_metadata *given = &own->metadata;
    const uint64_t name_key = given->name ? sim_map_key_of(given->name) : 0;
    const uint64_t key = own->id + given->player + name_key + (given->data ? 3 * sim_map_key_of(given->data) : 0);
    sim_metadata_entry *shared = sim_map_find(pool, key, is_equal, own);
    if (shared) {
        shared->references++;
        sim_map_replace(&self->by_id[own->kind], own->id, own, shared);
        if (given->name) sim_map_replace(&self->by_name[own->kind], name_key, own, shared);
        sim_metadata_entry_release(memory, own);
    } else if (sim_map_reserve(pool)) {
        own->references++;
        sim_map_insert(pool, key, own);
    }
}

// Gives `to` a copy of an entity's metadata entry, without its owner.
static bool attach_disowned(sim_metadata_table *to, sim_metadata_entry *owned, sim_budget *memory) {
    sim_metadata left = owned->metadata;
    left.owner = 0;
    if (owned->metadata.owner != 0) left.account = NULL;
    if (sim_metadata_is_blank(&left)) return true;
    if (!sim_metadata_reserve(to, owned->kind, memory)) return false;
    sim_metadata_entry *made =
        owned->metadata.owner == 0 ? owned : sim_metadata_entry_create(memory, owned->kind, owned->id, &left);
    if (made == owned) owned->references++;
    if (made) sim_metadata_attach(to, made);
    return made != NULL;
}

bool sim_metadata_disown(sim_metadata_table *self, sim_budget *memory) {
    sim_metadata_table owned = *self;
    *self = (sim_metadata_table){0};
    bool ok = true;
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        size_t cursor = 0;
        for (sim_metadata_entry *each; ok && (each = sim_map_next(&owned.by_id[kind], &cursor));) {
            ok = attach_disowned(self, each, memory);
        }
    }
    sim_metadata_free(&owned, memory);
    return ok;
}

void sim_metadata_free(sim_metadata_table *self, sim_budget *memory) {
    sim_budget_refund(memory, sim_metadata_table_bytes(self));
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        size_t cursor = 0;
        for (sim_metadata_entry *each; (each = sim_map_next(&self->by_id[kind], &cursor));)
            sim_metadata_entry_release(memory, each);
        sim_map_free(&self->by_id[kind]);
        sim_map_free(&self->by_name[kind]);
    }
}
