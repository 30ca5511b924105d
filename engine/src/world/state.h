/// The state of a world: all that decides its future, and so all that is saved and hashed.
///
/// A body lives in a slot, which is its index in every per-body array (a column). Slots are in id order, so any order
/// taken from slots is the same however the world came to be. Slot 0 is the walls: a static body at the origin. A
/// removed body keeps its slot until compaction.
#ifndef ORRERY_WORLD_STATE_H
#define ORRERY_WORLD_STATE_H

#include "core/array.h"
#include "geometry/shape.h"
#include "kernel/joint_layout.h"
#include "world/body_props.h"

/// The engine's own bits of a body's flags, beside the public ORR_BODY_ bits. Only ORR_BODY_ASLEEP and
/// BODY_DEPENETRATING are saved; the others follow from the rest of the state.
enum {
    BODY_PARTICLE = 1 << 4,
    BODY_NON_CIRCULAR = 1 << 5, ///< It has a geometry: it is no particle, and no circle about its centre of mass.
    BODY_SENSOR = 1 << 6,       ///< All its shapes are sensors.
    BODY_FILTERED = 1 << 7,     ///< It has a category, mask or group, or BODY_OWN_FILTERS.
    BODY_ONE_WAY_OR_CONVEYOR = 1 << 8,
    BODY_DAMPED = 1 << 9, ///< It has drag or ground friction.
    BODY_ATTRACTS = 1 << 10,
    BODY_LINKED = 1 << 11,        ///< It may have a link. The flag can outlast the link until the next tick.
    BODY_EDITED = 1 << 12,        ///< An edit has made its stored impulses void.
    BODY_OFF_CENTRE = 1 << 13,    ///< Its centre of mass is not its origin.
    BODY_CAPPED = 1 << 14,        ///< The contact cap has left out some of its overlaps in this tick.
    BODY_DEPENETRATING = 1 << 16, ///< It is being pushed out of several deep overlaps, at a limited speed.
    BODY_SPEED_LIMITED = 1 << 17, ///< It has a speed limit of its own.
    BODY_ROLLING_RESISTANCE = 1 << 18,
    BODY_LIVELY = 1 << 15, ///< It may have a restitution of ORR_LIVELY_RESTITUTION or more.
    BODY_PIECES = 1 << 19, ///< It has more than one convex piece.
    BODY_RESTITUTION = 1 << 20,
    BODY_HAS_SENSOR = 1 << 21,    ///< Some shape of it is a sensor.
    BODY_OWN_FILTERS = 1 << 22,   ///< Some shape of it has its own sensor, category, mask or group.
    BODY_OWN_MATERIALS = 1 << 23, ///< Some shape of it has its own material or surface speed.
    /// These four bits hold orr_hull_corners for a dynamic body of one piece, and are otherwise 0.
    BODY_HULL_CORNER = 1 << 24,
    BODY_HULL_CORNERS = 15 * BODY_HULL_CORNER,

    BODY_FEW_HULLS =
        1 << 29, ///< It is dynamic, and has at most ORR_FEW_PIECES pieces, all of which the kernel can take.
    BODY_NO_RANGE = 1 << 28, ///< The range of its prediction is ORR_NO_RANGE.

    BODY_IN_LARGE_ASSEMBLY =
        1 << 30, ///< Joints tie it to so many bodies that they are a crowd. It is set with BODY_LINKED.
    BODY_NON_DYNAMIC = ORR_BODY_STATIC | ORR_BODY_KINEMATIC,
    /// A body with none of these flags is a plain circle: it is awake and dynamic, and collides with every other.
    BODY_NOT_PLAIN = BODY_NON_DYNAMIC | BODY_NON_CIRCULAR | ORR_BODY_ASLEEP | BODY_PARTICLE | BODY_SENSOR |
                     BODY_FILTERED | BODY_ONE_WAY_OR_CONVEYOR | BODY_LINKED,
};

#define BODY_CHARACTER 0x80000000u ///< It has an orr_character. An enum cannot hold this bit.

#define ORR_TIME_MAX 1e18      ///< s.
#define ORR_TIME_TO_SLEEP 1.0f ///< s for which a body must be slow before it may sleep.

#define ORR_TURNS_MAX 1e12 ///< A hinge counts no more turns than this.

typedef struct orr_sleep_state {
    float sleep_time;   ///< s for which the body has been slow.
    float speedup_time; ///< s for which it has been gaining speed in every tick.
    uint32_t next;      ///< While the body sleeps, the next slot in the circular list of its island.
} orr_sleep_state;

/// What a link keeps from its last tick. While a solver has the link, this is kept there: read it with orr_memory_of.
typedef struct orr_link_memory {
    union {
        float loads[ORR_JOINT_ROWS]; ///< A joint's force along each row in the last substep, for warm starting.
        float tension;               ///< The same force for a rod in a chain, N.
    };
    float force; ///< The mean force over the last tick, N.
    float turn;  ///< A hinge's turn less its whole `turns`. Its bodies' angles are read as the turn nearest to this.
} orr_link_memory;

typedef struct orr_link {
    orr_link_id id;
    uint32_t a, b; ///< The slots of its bodies; `b` is 0 for an anchor.
    orr_vec2
        heading; ///< The direction from a to b when the link was made, so that rod chains can follow straight lines.
    union {
        double turns;       ///< A hinge's whole turns.
        double kept_travel; ///< The sum of travels that a gear keeps.
    };
    orr_link_memory memory;
    uint32_t place;       ///< This cache is 8 * row + lane in the rod solver's rows, or 0.
    uint32_t joint_place; ///< This cache is 1 + 8 * joint + lane in the joint solver's lanes, or 0.
    uint32_t older[2];    ///< This cache holds the next link in the lists of `a` and of `b`. See attachments.h.
    bool gone;            ///< Whether the link is removed, and waits for compaction.
    bool is_geared;       ///< Whether a gear may be on it.
    bool in_chain;        ///< A mark that is used only while rod chains are built.
    orr_link_def def;
} orr_link;

typedef struct orr_grab {
    orr_grab_id id;
    orr_grab_def def;
    uint32_t slot;
    uint32_t older; ///< This cache holds the next grab in the list of its body. See attachments.h.
    bool gone;      ///< Whether the grab is removed, and waits for compaction.
} orr_grab;

typedef enum orr_footing { ORR_AIRBORNE, ORR_ON_SOLID, ORR_ON_ONE_WAY } orr_footing;

/// What a character has besides its body. The struct has no padding, so that two can be compared as bytes.
typedef struct orr_character {
    orr_body_id id;
    float max_slope, step, accel, air_accel, speed;
    orr_vec2 vel;

    uint32_t footing; ///< An orr_footing. The next two are zeros in the air.
    orr_body_id ground;
    orr_vec2 ground_normal;
    orr_vec2 ground_vel; ///< That of the surface under its feet. In the air it is still that of the last one.
    float coyote_time;   ///< s for which it can still jump, having walked off the ground.
    float drop_time;     ///< s for which one-way shapes still let it through.
} orr_character;

/// What a world remembers of time, besides its orr_progress.
typedef struct orr_timing {
    double run_start, run_dt; ///< Time is counted in runs of equal ticks, so that rounding does not add up.
    uint64_t run_ticks;
    float time_since_wake; ///< s since every body was woken, up to ORR_TIME_TO_SLEEP.
    bool needs_step;       ///< Whether an edit since the last step may have ended a contact or filled a sensor.
} orr_timing;

/// How many of each thing exist. Removed ones are not counted.
typedef struct orr_state_counts {
    uint32_t bodies, awake, asleep, links, grabs;
} orr_state_counts;

typedef ORR_ARRAY(orr_contact) orr_contacts;

/// A body that is inside a sensor.
typedef struct orr_overlap {
    uint32_t sensor, body; ///< Slots, which fit in 24 bits.
    int32_t shape;         ///< The sensor's shape, or ORR_NO_SHAPE.
} orr_overlap;

/// Keys are in order of sensor, shape and body.
static inline uint64_t orr_overlap_key(orr_overlap overlap) {
    _Static_assert(ORR_SHAPES_MAX <= UINT16_MAX, "a shape must fit in 16 bits");
    return (uint64_t)overlap.sensor << 40 | (uint64_t)(overlap.shape + 1) << 24 | overlap.body;
}

static inline orr_overlap orr_overlap_of(uint64_t key) {
    return (orr_overlap){(uint32_t)(key >> 40), (uint32_t)key & 0xFFFFFF, (int32_t)(key >> 24 & 0xFFFF) - 1};
}

/// A separate or leave event that the next tick owes for a removed body. The struct has no padding, and is saved as it
/// is.
typedef struct orr_ending {
    orr_body_id a, b;
    int32_t shape_a, shape_b;
    uint32_t is_leave, unused;
} orr_ending;

typedef struct orr_state {
    orr_settings settings;
    orr_progress progress;
    orr_timing timing;
    orr_state_counts counts;

    uint32_t slot_count; ///< The length of every column, here and in the caches.
    orr_body_id *id;
    uint32_t *flags;
    orr_pos *pos;
    orr_motion *motion;
    orr_body_props *props;
    orr_sleep_state *sleep;
    const orr_geometry **geometry; ///< Each is a reference: see geometry_store.h.

    ORR_ARRAY(orr_link) links; ///< Links and grabs are in id order.
    ORR_ARRAY(orr_grab) grabs;
    ORR_ARRAY(orr_character) characters; ///< One for each body with BODY_CHARACTER, in id order.
    /// The points that touched when the last tick ended, with their impulses. Both lists are in order of pair and
    /// feature. The contacts of sleepers are kept apart, so that a tick never reads them.
    orr_contacts contacts, sleeping_contacts;
    orr_keys overlaps; ///< The orr_overlap_key of each body in each sensor, in order.
    /// A removed body's contacts and overlaps stay in those lists until a tick has reported their end. A saved state
    /// has no such body, so a restored world keeps the events here instead. They move nothing, and are not hashed.
    ORR_ARRAY(orr_ending) endings;
} orr_state;

static inline bool orr_contact_before(const orr_contact *x, const orr_contact *y) {
    return (x->pair < y->pair) | ((x->pair == y->pair) & (x->feature < y->feature));
}

/// Returns the first contact of a list that is not before `contact`.
static inline orr_contact *orr_search_contacts(const orr_contacts *list, const orr_contact *contact) {
    uint32_t seen = 0;
    for (uint32_t step = 1u << bits_for(list->count); step > 0; step /= 2) {
        if (seen + step <= list->count && orr_contact_before(&list->at[seen + step - 1], contact)) seen += step;
    }
    return list->at + seen;
}

#endif
