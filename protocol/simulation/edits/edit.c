#include "simulation/edits/handlers.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

enum { BODY_WEIGHT = 1024, LINK_WEIGHT = 256, SHAPE_WEIGHT = 512, POINT_WEIGHT = 256, QUERY_CAPACITY_MIN = 64 };

sim_edit sim_edit_new(const sim_edit_type *type, sim_edit_buffer *buffer) {
    assert(type->size <= EDIT_BYTES_MAX);
    memset(buffer->data, 0, type->size);
    memset(buffer->marks, 0, type->size);
    if (type->prepare) type->prepare(buffer->data);
    return (sim_edit){type, {buffer->data, buffer->marks}, {NOWHERE, NOWHERE}};
}

bool sim_apply(sim_world *world, const sim_edit *edit, sim_error *error) {
    assert(world->transaction.open);
    bool ok = sim_resolve_references(world, world->transaction.origin.actor, edit->type->fields, edit->values, error) &&
              edit->type->apply(world, edit->values, error);
    if (ok && !world->transaction.origin.by_rules) {
        CONSULT(ok, edited, world, edit, error);
    }
    return ok;
}

bool sim_apply_alone(sim_world *world, const sim_origin *origin, const sim_edit *edit, sim_error *error) {
    return sim_begin(world, origin, error) && sim_finish(world, sim_apply(world, edit, error), error);
}

// ---- New entities

static size_t outline_weight(uint32_t point_count, const orr_hole *holes, uint32_t hole_count) {
    size_t points = point_count;
    for (uint32_t i = 0; i < hole_count; i++) points += holes[i].point_count;
    return POINT_WEIGHT * points;
}

size_t sim_geometry_weight(const orr_body_def *def) {
    size_t weight = outline_weight(def->point_count, def->holes, def->hole_count);
    for (uint32_t i = 0; i < def->shape_count; i++) {
        const orr_shape_def *each = &def->shapes[i];
        weight += SHAPE_WEIGHT + outline_weight(each->point_count, each->holes, each->hole_count);
    }
    return weight;
}

size_t sim_entity_weight(sim_entity_kind kind, size_t geometry_weight) {
    return (kind == BODY ? BODY_WEIGHT : LINK_WEIGHT) + geometry_weight;
}

bool sim_check_capacity(const sim_world *world, sim_entity_kind kind, uint64_t count, sim_error *error) {
    const sim_budget *account = world->transaction.origin.account;
    if (account && count > account->limit / sim_entity_weight(kind, 0)) return sim_account_refuse(account, error);
    const orr_counts counts = orr_world_counts(world->state.engine);
    const sim_capacity *capacity = &world->options.capacity;
    const uint64_t held[ENTITY_KINDS] = {counts.bodies, counts.links, counts.grabs};
    const uint64_t most[ENTITY_KINDS] = {capacity->bodies, capacity->links, world->config->links};
    return held[kind] + count <= most[kind] ||
           FAIL(error, LIMIT, NULL, "world \"%s\" has %" PRIu64 " %s and may hold %" PRIu64 "; remove some first",
                world->name, held[kind], sim_entity_plurals[kind], most[kind]);
}

bool sim_note_added(sim_world *world, sim_entity_kind kind, uint64_t id, const sim_metadata *given,
                    size_t geometry_weight, sim_error *error) {
    const sim_origin *origin = &world->transaction.origin;
    sim_metadata owned = *given;
    if (kind == BODY) owned.player = origin->actor.player;
    owned.account = origin->account;
    owned.weight = origin->account ? sim_entity_weight(kind, geometry_weight) : 0;
    NOTIFY(entity_changed, world, kind, id, CHANGE_ADDED);
    return sim_set_metadata(world, kind, id, &owned, error);
}

// ---- Resolved values. One that comes out as it did before is stored afresh, since a log loses the sign of a zero.

#define MARK_AS_RESOLVED(values, member) sim_values_mark(sim_values_of(values, member), sizeof *(member), MARK_RESOLVED)

float sim_resolve_float(sim_values values, float *member, float computed) {
    if (!RESOLVED(values, *member) || *member == computed) *member = computed;
    MARK_AS_RESOLVED(values, member);
    return *member;
}

orr_vec2 sim_resolve_vec2(sim_values values, orr_vec2 *member, orr_vec2 computed) {
    return (orr_vec2){sim_resolve_float(values, &member->x, computed.x),
                      sim_resolve_float(values, &member->y, computed.y)};
}

orr_pos sim_resolve_pos(sim_values values, orr_pos *member, orr_pos computed) {
    if (!RESOLVED(values, *member) || (member->x == computed.x && member->y == computed.y)) *member = computed;
    MARK_AS_RESOLVED(values, member);
    return *member;
}

void sim_resolve_id(sim_values values, sim_ref *member, uint64_t id) {
    member->id = id;
    MARK_AS_RESOLVED(values, member);
}

// ---- Queries

bool sim_query(sim_world *world, const orr_query *query, sim_id_array *found, sim_error *error) {
    orr_world *engine = world->state.engine;
    for (uint32_t capacity = QUERY_CAPACITY_MIN, count = 0;; capacity = count) {
        if (!ARRAY_RESERVE(found, capacity)) return FAIL_FOR_MEMORY(error);
        orr_status status;
        ORR_WITH_ROOM(status, engine, orr_world_query(engine, query, found->items, capacity, &count));
        if (!sim_engine_agreed(world, status, error)) return false;
        if (count > capacity) continue;
        found->count = count;
        return true;
    }
}
