/// What a world is made of.
///
/// A body lives in a slot, and slots are in id order, so any order taken from slots is the same however the world
/// came to be. Slot 0 is the walls: a static body at the origin. A removed body keeps its slot until compaction.
#ifndef ORRERY_WORLD_WORLD_H
#define ORRERY_WORLD_WORLD_H

#include "geometry/distance.h"
#include "kernel/kernel.h"
#include "world/body_props.h"
#include "world/memory.h"

enum {
    BODY_PARTICLE = 1 << 4,
    BODY_NON_CIRCULAR = 1 << 5, ///< Not round.
    BODY_SENSOR = 1 << 6,
    BODY_FILTERED = 1 << 7,            ///< Has its own category or mask.
    BODY_ONE_WAY_OR_CONVEYOR = 1 << 8, ///< One-way, or a conveyor.
    BODY_DAMPED = 1 << 9,              ///< Has drag or ground friction.
    BODY_ATTRACTS = 1 << 10,
    BODY_LINKED = 1 << 11,             ///< Exact after a roll call; never clear while it has a link.
    BODY_EDITED = 1 << 12,             ///< The impulses remembered for it are void.
    BODY_OFF_CENTRE = 1 << 13,         ///< Its centre of mass is not its origin.
    BODY_CAPPED = 1 << 14,             ///< Some of its overlaps are left out of this tick.
    BODY_OVERLOADED = 1 << 15,         ///< Bears a much heavier body in this tick.
    BODY_DEPENETRATING = 1 << 16,      ///< Is working its way out of a heap.
    BODY_SPEED_LIMITED = 1 << 17,      ///< Has a speed limit of its own.
    BODY_ROLLING_RESISTANCE = 1 << 18, ///< Has rolling resistance.
    BODY_SHARP_BOX = 1 << 19,          ///< See orr_stance.
    BODY_RESTITUTION = 1 << 20,        ///< Has restitution.
    BODY_NON_DYNAMIC = ORR_BODY_STATIC | ORR_BODY_KINEMATIC,
    /// A body with none of these is an awake, dynamic circle that meets every other.
    BODY_NOT_PLAIN = BODY_NON_DYNAMIC | BODY_NON_CIRCULAR | ORR_BODY_ASLEEP | BODY_PARTICLE | BODY_SENSOR |
                     BODY_FILTERED | BODY_ONE_WAY_OR_CONVEYOR | BODY_LINKED,
};

#define ORR_DRIFT_MAX 0.04f ///< m. No body strays farther from its box in a tick without the box being widened.

#define ORR_TIME_MAX 1e18 ///< s.

enum { ORR_PARTS_MAX = 32, ORR_COLOURS = 32, ORR_JOINT_ROWS = 5 };

typedef struct orr_sleep_state {
    float sleep_time;   ///< s for which it has been slow.
    float speedup_time; ///< s for which it has been speeding up.
    uint32_t next;      ///< Asleep: the next body in the ring of its island.
} orr_sleep_state;

/// The heads of a body's lists of links and grabs. See attachments.h.
typedef struct orr_attached {
    uint32_t link, grab;
} orr_attached;

/// The arrays by slot: first the state, then what follows from it, then what a tick works in, then what only shapes
/// need, then what only edits need. `listed` is the box that a body's neighbours were listed for, or empty if the tree
/// no longer has that box.
// clang-format off
#define ORR_BODY_COLUMNS(X) \
    X(orr_body_id, id) \
    X(uint32_t, flags) \
    X(orr_pos, pos) \
    X(orr_motion, motion) \
    X(orr_body_props, props) \
    X(orr_sleep_state, sleep) \
    X(const orr_geometry *, geometry) \
    X(orr_solver_mass, solver_mass) \
    X(orr_material, material) \
    X(orr_acceleration, acceleration) \
    X(orr_prediction, prediction) \
    X(orr_aabb, aabb) \
    X(orr_aabb, fat_aabb) \
    X(orr_velocity, velocity) \
    X(orr_delta, delta) \
    X(orr_colour_masks, colour_masks) \
    X(uint32_t, fast_index) \
    X(uint32_t, awake_slots) \
    X(uint64_t, body_pack_storage) \
    X(float, outer_radius) \
    X(uint32_t, scratch) \
    X(uint64_t, wide_scratch) \
    X(uint64_t, other_scratch) \
    X(orr_rot, rot) \
    X(orr_obb, obb) \
    X(orr_attached, attached) \
    X(uint32_t, changed) \
    X(uint8_t, marks)
// clang-format on

#define ORR_COLUMN_FIELD(type, name) type *name;

typedef struct orr_columns {
    ORR_BODY_COLUMNS(ORR_COLUMN_FIELD)
} orr_columns;

typedef struct orr_link {
    orr_link_id id;
    uint32_t a, b;    ///< Slots.
    orr_vec2 heading; ///< From a to b when it was made, so that paths can follow straight lines.
    union {
        float loads[ORR_JOINT_ROWS]; ///< Of a joint: each row's force in the last substep.
        float tension;               ///< Of a rod in a path: the same, N.
    };
    float force; ///< N, the mean over the last tick.
    float next_force;
    uint32_t
        place; ///< Eight times its row plus its lane, or 0. While it has one, its tension and force are kept there.
    uint32_t older[2]; ///< The next in the lists of `a` and of `b`.
    bool gone, in_chain;
    orr_link_def def;
} orr_link;

typedef struct orr_grab {
    orr_grab_id id;
    orr_grab_def def;
    uint32_t slot;
    uint32_t older; ///< The next in the list of its body.
    bool gone;
} orr_grab;

/// The state that is not in an array.
typedef struct orr_scalars {
    orr_settings settings;
    orr_progress progress;
    double run_start, run_dt; ///< Time is counted in runs of equal ticks, so that rounding does not add up.
    uint64_t run_ticks;
    float time_since_wake; ///< s since everything was woken.
    bool needs_step;       ///< A change since the last step may have ended a touch or filled a sensor.
    uint32_t bodies, awake, asleep, links, grabs;
} orr_scalars;

typedef ORR_ARRAY(uint64_t) orr_keys;
typedef ORR_ARRAY(uint32_t) orr_indices;

/// The bits of `noted`: what the roster knows of a body.
enum {
    MARK_CHANGED = 1,           ///< It is listed in `changed`.
    MARK_NON_DYNAMIC = 2,       ///< It is solid and not dynamic.
    MARK_NOT_PLAIN = 4,         ///< It is not plain, links aside.
    MARK_ROLLING = 8,           ///< It has rolling resistance.
    MARK_SLEEPING_CONTACTS = 16 ///< It may have contacts in `dormant`.
};

/// What follows from who is awake. See roster.c.
typedef struct orr_awake_set {
    bool stale;             ///< The next tick must bring it up to date.
    bool links_stale;       ///< That includes the lists of links and the paths of rods.
    uint32_t known_slots;   ///< Every slot from here on counts as changed, with nothing in `noted`.
    uint32_t changed_count; ///< The length of `changed`: the known slots that have changed.
    uint32_t non_dynamic_count, general_count, rolling_count; ///< Of the bodies with each bit in `noted`.
    uint32_t count;       ///< The length of `movers`: the slots of awake bodies, in order.
    bool has_non_dynamic; ///< Whether a particle has anything to meet but walls.
    bool has_unequal_masses, has_shapes, has_kinematics, has_drag, has_speed_limits, has_rolling;
    bool all_plain;       ///< Whether every body is an awake, dynamic circle that meets every other.
    bool uniform_circles; ///< If set, the awake circles all have one bulk and surface.
    bool attractor_moves;
    bool has_breakable_links;
    bool may_have_deep_overlaps;
    float drift; ///< The most that a mover's tolerance exceeds its margin.
    orr_indices attractors, sensors;
    orr_keys excluded_pairs; ///< Pairs that a link keeps from colliding, in order.
} orr_awake_set;

/// Every pair of bodies, one of them awake, whose boxes in the tree meet. See neighbours.c.
typedef struct orr_pair_cache {
    bool stale;
    bool masks_stale; ///< The tree's `awake` and `seekers` are out of date, although the list may not be.
    uint32_t count_when_fresh;
    uint64_t capped_in; ///< One more than the generation for which it holds only the deepest contacts of a crowd,
    float capped_dt;    ///< and the tick that they were chosen for.
    orr_keys pairs;     ///< In order, with room to be padded to a multiple of 8.
} orr_pair_cache;

/// A path of rods: `count` links from `first` in `path_links`, starting at the body in slot `start`.
typedef struct orr_rod_chain {
    uint32_t first, count, start, colour;
} orr_rod_chain;

/// A dynamic body that rods pull on, with its velocity before they did; or, later, the part of the change to undo.
typedef struct orr_rod_node {
    uint32_t slot, component;
    orr_vec2 vel;
} orr_rod_node;

/// The energy account of bodies that rods join to one another, in a substep.
typedef struct orr_rod_component {
    double work, stored, change;
    float excess;
} orr_rod_component;

typedef struct orr_rods {
    ORR_ARRAY(uint32_t) ends, chain_links;
    ORR_ARRAY(orr_rod_chain) chains;
    ORR_ARRAY(orr_chain_pack) chain_packs;
    ORR_ARRAY(orr_rod_row) rows;
    ORR_ARRAY(orr_rod_factor) factors;
    ORR_ARRAY(orr_rod_node) nodes;
    ORR_ARRAY(orr_rod_component) components;
    bool in_excess;
} orr_rods;

typedef struct orr_spring {
    uint32_t link;
    float stiffness, damping, implicit_factor;
} orr_spring;

typedef enum orr_row_kind { ROW_EXACT, ROW_LIMIT, ROW_MOTOR, ROW_SPRING } orr_row_kind;

/// Its speed is `linear` . (vb - va) + `lever_a` * spin of a + `lever_b` * spin of b.
typedef struct orr_joint_row {
    orr_row_kind kind;
    orr_pos linear;
    double lever_a, lever_b;
    double error;         ///< To be brought to 0; for a limit, to be kept from falling below it.
    double velocity_bias; ///< What the error gains in a second if the speed is 0.
    double softness;      ///< Compliance over h squared.
    double mass, lowest, highest;
} orr_joint_row;

typedef struct orr_joint {
    uint32_t link, row_count;
    orr_spring spring;
    orr_joint_row rows[ORR_JOINT_ROWS];
    double impulses[ORR_JOINT_ROWS];
} orr_joint;

/// A ring of `count` bodies from `first` in `skin_bodies`.
typedef struct orr_area_constraint {
    uint32_t first, count;
    double area;
} orr_area_constraint;

/// Contacts that are coloured and solved together.
typedef struct orr_colour_set {
    uint32_t first_contact, end_contact; ///< Of a slab.
    uint32_t unpartitioned;              ///< How many of those it leaves to other palettes.
    uint32_t first_pack, end_pack;
    uint32_t in_use;             ///< A bit for each colour.
    uint32_t lanes[ORR_COLOURS]; ///< How many contacts each colour has.
    uint32_t start[ORR_COLOURS]; ///< Its first pack.
} orr_colour_set;

/// A meeting of two bodies within a substep.
typedef struct orr_toi_event {
    float time;
    uint32_t a, b, feature;
    uint32_t stamp_a, stamp_b; ///< It is void once either body has been struck again.
    orr_vec2 normal;
} orr_toi_event;

/// An impact that took place.
typedef struct orr_toi_hit {
    uint32_t a, b, feature;
    bool bounced;
    orr_pos point;
    orr_vec2 normal;
    float speed, impulse;
    bool lacks_contact; ///< It did not bounce, and the solver had no contact for it.
} orr_toi_hit;

/// A body that has been struck or has left its expected line, and so sweeps its own path for the rest of the tick.
typedef struct orr_fast_body {
    uint32_t slot, stamp;
    uint32_t impact_count; ///< In this substep, as is all that follows.
    bool frozen, supported, inelastic;
    uint32_t cluster; ///< The actor that it is stuck to, or itself.
    orr_velocity held;
    orr_vec2 support_normal, support_vel;
    double cluster_mass;
    orr_pos cluster_momentum;
} orr_fast_body;

/// A corner in a body's path through the tick.
typedef struct orr_waypoint {
    uint32_t slot;
    float when; ///< 0 to 1.
    orr_vec2 delta_pos;
} orr_waypoint;

typedef struct orr_ccd {
    ORR_ARRAY(orr_toi_event) queue;
    ORR_ARRAY(orr_fast_body) fast_bodies;
    ORR_ARRAY(orr_toi_hit) hits;
    ORR_ARRAY(orr_waypoint) waypoints;
    orr_aabb interior;            ///< Clear of the walls.
    uint64_t work;                ///< In this attempt at the tick. See ORR_IMPACT_WORK_MAX.
    uint32_t seen[ORR_PARTS_MAX]; ///< The work of each part of a shared search.
} orr_ccd;

typedef struct orr_undo {
    enum { UNDO_BODY, UNDO_LINK, UNDO_GRAB } kind;
    uint32_t index;
    union {
        struct {
            orr_body_props props;
            const orr_geometry *geometry;
            uint32_t flags;
            orr_pos pos;
            orr_motion motion;
            orr_sleep_state sleep;
            bool geometry_replaced;
        };
        orr_link link;
        orr_grab grab;
    };
} orr_undo;

typedef struct orr_journal {
    bool open;
    orr_scalars scalars;
    uint32_t slot_count, link_count, grab_count;
    uint32_t islands_woken; ///< A body of each is listed in `scratch`.
    ORR_ARRAY(orr_undo) entries;
} orr_journal;

typedef ORR_ARRAY(orr_contact) orr_contacts;

struct orr_world {
    orr_scalars scalars;
    uint32_t slot_count;
    union {
        orr_columns columns;
        struct {
            ORR_BODY_COLUMNS(ORR_COLUMN_FIELD)
        };
    };
    ORR_ARRAY(orr_link) links;
    ORR_ARRAY(orr_grab) grabs;
    uint32_t links_attached, grabs_attached; ///< How many of each are in the lists of their bodies.
    orr_contacts cached_contacts,
        sleeping_contacts; ///< Remembered from the last tick; those of sleepers are shelved apart.
    orr_keys overlaps;     ///< Sensor << 32 | body, in order.

    orr_bvh bvh;
    orr_awake_set awake_set;
    orr_pair_cache pair_cache;
    orr_rods rods;
    ORR_ARRAY(orr_spring) springs;
    ORR_ARRAY(orr_joint) joints;
    ORR_ARRAY(orr_area_constraint) area_constraints;
    ORR_ARRAY(uint32_t) ring_bodies;

    // The tick in hand.
    float dt;
    int substep;
    orr_solver solver;
    orr_contacts contacts;
    ORR_ARRAY(orr_contact_point) contact_points; ///< In step with `contacts`, as far as the last that is not round.
    ORR_ARRAY(orr_pack) packs;                   ///< Room for them, if there are too many for the stack.
    ORR_ARRAY(orr_pack_constants) pack_constants;
    orr_colour_set *colour_sets; ///< One for each kind of pack, then the slabs.
    uint32_t partition_count, pack_count, circle_packs;
    ORR_ARRAY(uint8_t) ccd_candidates;
    ORR_ARRAY(orr_circle_tests) circle_tests;
    // These list contacts by their indices.
    orr_indices unpartitioned;         ///< Those that are in no slab.
    orr_indices circle_shape_contacts; ///< Those of that kind.
    orr_indices static_contacts;       ///< Those of hulls with the ground.
    orr_indices restitution_contacts;  ///< Those of hulls with restitution.
    orr_ccd ccd;
    orr_keys next_overlaps, sort_keys;
    ORR_ARRAY(orr_event) events;
    uint32_t worker_counts[ORR_PARTS_MAX]; ///< What each part of a shared pass counted.
    uint32_t first_removal;                ///< The events from here on tell of what the tick takes away.
    uint64_t contacts_skipped;
    bool hit_sleeper;   ///< A sleeper was in the way, and the tick must start over with it awake.
    uint64_t redone;    ///< The substeps of bodies that this tick has thrown away for that reason.
    uint64_t redone_in; ///< The generation that `redone` counts for.

    bool any_edited, report_contacts;
    uint32_t views_held;
    uint64_t generation;
    orr_refusal refusal;
    orr_journal journal;
    orr_memory memory;
    const orr_kernel *kernel;
    orr_workers workers;
};

/// Whether a tick would change nothing but the clock. That holds for an empty world even if it may not sleep.
static inline bool orr_is_at_rest(const orr_world *world) {
    return world->scalars.awake == 0 && !world->scalars.needs_step;
}

static inline uint64_t orr_pair_key(uint32_t a, uint32_t b) {
    return (uint64_t)a << 32 | b;
}

static inline bool orr_contact_before(const orr_contact *x, const orr_contact *y) {
    return (x->pair < y->pair) | ((x->pair == y->pair) & (x->feature < y->feature));
}

/// The first of a list that is not before `contact`.
static inline orr_contact *orr_search_contacts(const orr_contacts *list, const orr_contact *contact) {
    uint32_t seen = 0;
    for (uint32_t step = 1u << bits_for(list->count); step > 0; step /= 2) {
        if (seen + step <= list->count && orr_contact_before(&list->at[seen + step - 1], contact)) seen += step;
    }
    return list->at + seen;
}

/// Opens every call that changes the world: refuses it if it must, and forgets the last call's events and wants.
orr_status orr_begin_change(orr_world *world);

/// Closes one that has changed it. @return ORR_OK.
orr_status orr_end_change(orr_world *world);

/// Notes the cause. @return ORR_BAD_VALUE.
orr_status orr_refuse(orr_world *world, const char *field, const char *reason);

/// Adds an event. @return False, having asked for room, if there is none.
bool orr_emit(orr_world *world, orr_event event);

/// Drops the slots of removed bodies, and removed links and grabs, if there are enough to be worth it.
void orr_compact(orr_world *world);

#endif
