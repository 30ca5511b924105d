/// A baseline holds each entity's fields, and the settings, as a world's lean subscribers were last told them. A lean
/// `change` is the difference from it. A world has one baseline, however many subscribers it has and whenever they
/// came.
#ifndef ORRERY_PROTOCOL_REPLICATION_BASELINE_H
#define ORRERY_PROTOCOL_REPLICATION_BASELINE_H

#include "simulation/fields/fields.h"
#include "json/json.h"

/// The settings are kept as one more kind of entity, with the id 0.
#define SETTINGS ENTITY_KINDS

/// A set has a bit for each of the names that a baseline has met in one kind of entity.
typedef uint64_t field_set;

enum { FIELD_NAMES_MAX = 64 };

typedef struct baseline_table {
    const char *names[FIELD_NAMES_MAX]; ///< They are in the order in which they were met.
    unsigned name_count;
    field_set motion;   ///< These are the fields that snapshots show.
    field_set readings; ///< These change from tick to tick, with no edit.
    sim_map records;    ///< They are keyed by id.
} baseline_table;

/// Begin with `world` set, and the rest zeroed. Its memory is a part of the world's, and counts even past the limit.
typedef struct proto_baseline {
    const sim_world *world;
    baseline_table tables[SETTINGS + 1];
    proto_json packed; ///< A spare buffer for the next record.
    bool failed;       ///< Whether memory has run out, so that it is fit only to be freed.
} proto_baseline;

/// These are the ways in which a subscriber may know of an entity's motion.
typedef enum sight {
    SIGHT_NO_SNAPSHOTS,
    SIGHT_SHOWN,  ///< It takes snapshots, and the entity is not outside its region.
    SIGHT_HIDDEN, ///< It takes snapshots, and the body has just left its region.
    SIGHTS,
} sight;

typedef enum difference_kind { DIFFERENCE_ADDED, DIFFERENCE_EDITED, DIFFERENCE_REMOVED } difference_kind;

typedef struct difference {
    uint64_t id;
    sim_entity_kind kind;
    difference_kind how;
    field_set fields[SIGHTS]; ///< What each subscriber is to be sent of an entity that was edited. It may be nothing.
} difference;

/// Compares an entity with its record, and then takes it that all the subscribers are told the difference.
difference proto_baseline_advance(proto_baseline *self, sim_entity_kind kind, uint64_t id);

/// Notes that some of the subscribers are being sent an entity whole. It must exist. They may then disagree with the
/// rest in fields that change with no edit, such as `asleep`, so its next difference will have those.
void proto_baseline_note_whole(proto_baseline *self, sim_entity_kind kind, uint64_t id);

/// Visits these fields of an entity. One that it no longer has is visited as the boolean `false`.
void proto_baseline_visit(const proto_baseline *self, sim_entity_kind kind, uint64_t id, field_set fields,
                          sim_field_visitor *visit, void *context);

void proto_baseline_free(proto_baseline *self);

#endif
