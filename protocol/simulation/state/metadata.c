#include "simulation/state/metadata.h"

#include <string.h>

const char *const thing_names[THING_KINDS] = {"body", "link", "grab"};
const char *const thing_plurals[THING_KINDS] = {"bodies", "links", "grabs"};
const char *const last_id_names[THING_KINDS] = {"last_body", "last_link", "last_grab"};

uint64_t *last_id_of(orr_progress *progress, thing kind) {
    return kind == BODY ? &progress->last_body : kind == LINK ? &progress->last_link : &progress->last_grab;
}

bool traits_are_blank(const traits *self) {
    return !self->name && !self->data && self->owner == 0 && self->player == 0 && !self->locked && !self->massless &&
           !self->account;
}

static bool same_text(const char *left, const char *right) {
    return left && right ? left == right || strcmp(left, right) == 0 : left == right;
}

bool traits_are_equal(const traits *left, const traits *right) {
    return left->owner == right->owner && left->player == right->player && left->locked == right->locked &&
           left->massless == right->massless && left->account == right->account && left->weight == right->weight &&
           same_text(left->name, right->name) && same_text(left->data, right->data);
}

size_t label_charge(const label *self) {
    return (size_t)self->size + self->traits.weight;
}

label *label_create(budget *memory, thing kind, uint64_t id, const traits *given) {
    const size_t name_size = given->name ? strlen(given->name) + 1 : 0;
    const size_t data_size = given->data ? strlen(given->data) + 1 : 0;
    const size_t size = sizeof(label) + name_size + data_size;
    label *self = budget_allocate(memory, size);
    if (!self) return NULL;
    *self = (label){.references = 1, .size = (uint32_t)size, .kind = kind, .id = id, .traits = *given};
    if (given->name) self->traits.name = memcpy(self->text, given->name, name_size);
    if (given->data) self->traits.data = memcpy(self->text + name_size, given->data, data_size);
    if (given->account) budget_force(given->account, label_charge(self));
    return self;
}

void label_release(budget *memory, label *self) {
    if (!self || --self->references > 0) return;
    if (self->traits.account) budget_refund(self->traits.account, label_charge(self));
    budget_release(memory, self, self->size);
}

size_t labels_table_bytes(const labels *self) {
    size_t slots = 0;
    for (thing kind = 0; kind < THING_KINDS; kind++) slots += self->by_id[kind].room + self->by_name[kind].room;
    return slots * sizeof(table_slot);
}

bool labels_reserve(labels *self, thing kind, budget *memory) {
    const size_t before = labels_table_bytes(self);
    const bool ok = table_reserve(&self->by_id[kind]) && table_reserve(&self->by_name[kind]);
    if (labels_table_bytes(self) > before) budget_force(memory, labels_table_bytes(self) - before);
    return ok;
}

void labels_attach(labels *self, label *added) {
    table_insert(&self->by_id[added->kind], added->id, added);
    if (added->traits.name) table_insert(&self->by_name[added->kind], table_key_of(added->traits.name), added);
}

label *labels_detach(labels *self, thing kind, uint64_t id) {
    label *found = table_find(&self->by_id[kind], id, NULL, NULL);
    if (!found) return NULL;
    table_remove(&self->by_id[kind], id, found);
    if (found->traits.name) table_remove(&self->by_name[kind], table_key_of(found->traits.name), found);
    return found;
}

traits labels_traits(const labels *self, thing kind, uint64_t id) {
    const label *found = table_find(&self->by_id[kind], id, NULL, NULL);
    return found ? found->traits : (traits){0};
}

static bool has_name(const void *item, const void *name) {
    return strcmp(((const label *)item)->traits.name, name) == 0;
}

uint64_t labels_named(const labels *self, thing kind, const char *name) {
    const label *found = table_find(&self->by_name[kind], table_key_of(name), has_name, name);
    return found ? found->id : 0;
}

bool labels_copy(labels *copy, const labels *self, budget *memory) {
    for (thing kind = 0; kind < THING_KINDS; kind++) {
        size_t cursor = 0;
        for (label *each; (each = table_next(&self->by_id[kind], &cursor));) {
            if (!labels_reserve(copy, kind, memory)) {
                labels_free(copy, memory);
                return false;
            }
            each->references++;
            labels_attach(copy, each);
        }
    }
    return true;
}

bool labels_are_shared(const labels *left, const labels *right) {
    for (thing kind = 0; kind < THING_KINDS; kind++) {
        if (left->by_id[kind].count != right->by_id[kind].count) return false;
        size_t cursor = 0;
        for (const label *each; (each = table_next(&left->by_id[kind], &cursor));) {
            if (table_find(&right->by_id[kind], each->id, NULL, NULL) != each) return false;
        }
    }
    return true;
}

static bool is_equal(const void *item, const void *wanted) {
    const label *left = item;
    const label *right = wanted;
    return left->kind == right->kind && left->id == right->id && traits_are_equal(&left->traits, &right->traits);
}

void labels_intern(labels *self, label *own, table *pool, budget *memory) {
    const traits *given = &own->traits;
    const uint64_t name_key = given->name ? table_key_of(given->name) : 0;
    const uint64_t key = own->id + given->player + name_key + (given->data ? 3 * table_key_of(given->data) : 0);
    label *shared = table_find(pool, key, is_equal, own);
    if (shared) {
        shared->references++;
        table_replace(&self->by_id[own->kind], own->id, own, shared);
        if (given->name) table_replace(&self->by_name[own->kind], name_key, own, shared);
        label_release(memory, own);
    } else if (table_reserve(pool)) {
        own->references++;
        table_insert(pool, key, own);
    }
}

// Gives `to` a thing's label, less its owner.
static bool attach_disowned(labels *to, label *owned, budget *memory) {
    traits left = owned->traits;
    left.owner = 0;
    if (owned->traits.owner != 0) left.account = NULL;
    if (traits_are_blank(&left)) return true;
    if (!labels_reserve(to, owned->kind, memory)) return false;
    label *made = owned->traits.owner == 0 ? owned : label_create(memory, owned->kind, owned->id, &left);
    if (made == owned) owned->references++;
    if (made) labels_attach(to, made);
    return made != NULL;
}

bool labels_disown(labels *self, budget *memory) {
    labels owned = *self;
    *self = (labels){0};
    bool ok = true;
    for (thing kind = 0; kind < THING_KINDS; kind++) {
        size_t cursor = 0;
        for (label *each; ok && (each = table_next(&owned.by_id[kind], &cursor));) {
            ok = attach_disowned(self, each, memory);
        }
    }
    labels_free(&owned, memory);
    return ok;
}

void labels_free(labels *self, budget *memory) {
    budget_refund(memory, labels_table_bytes(self));
    for (thing kind = 0; kind < THING_KINDS; kind++) {
        size_t cursor = 0;
        for (label *each; (each = table_next(&self->by_id[kind], &cursor));) label_release(memory, each);
        table_free(&self->by_id[kind]);
        table_free(&self->by_name[kind]);
    }
}
