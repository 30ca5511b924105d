/// The Orrery physics engine. Units are metres, kilograms, seconds and radians; y is up; angles run counter-clockwise.
///
/// The same calls in the same order give the same bits on every machine. One world is not thread-safe, queries
/// included; different worlds are independent. A call that fails leaves the world as it was. Only orr_world_create,
/// orr_world_restore, orr_world_reserve, orr_world_grow and orr_world_trim allocate: any other call that lacks memory
/// returns ORR_NEEDS_ROOM, and is to be repeated after orr_world_grow (see ORR_WITH_ROOM).
#ifndef ORRERY_ORRERY_H
#define ORRERY_ORRERY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Rises when a release changes any result. A build may set another, to try what a change does to stored files.
#ifndef ORR_PHYSICS
#define ORR_PHYSICS 2
#endif

#define ORR_COORD_MAX 1e5          ///< m, on each axis.
#define ORR_SPEED_MAX 1e4f         ///< m/s.
#define ORR_SPIN_MAX 1e4f          ///< rad/s.
#define ORR_ACCEL_MAX 1e6f         ///< m/s2, on each axis.
#define ORR_FORCE_MAX 1e15         ///< N, N m, N s and N m s.
#define ORR_RADIUS_MIN 1e-3f       ///< m.
#define ORR_RADIUS_MAX 1e4f        ///< m.
#define ORR_MASS_MIN 1e-6f         ///< kg.
#define ORR_MASS_MAX 1e9f          ///< kg.
#define ORR_INERTIA_MIN 1e-13f     ///< kg m2.
#define ORR_INERTIA_MAX 1e20f      ///< kg m2.
#define ORR_DT_MIN 1e-6            ///< s.
#define ORR_DT_MAX 1.0             ///< s.
#define ORR_POLYGON_MAX 4096       ///< Points of a polygon, with those of its holes.
#define ORR_CHAIN_MAX 65535        ///< Points of a chain.
#define ORR_SHAPES_MAX 65535       ///< Shapes of a static body.
#define ORR_MOVING_SHAPES_MAX 1024 ///< Shapes of a dynamic or kinematic body.
#define ORR_COUNT_MAX                                                                                                  \
    ((uint64_t)1 << 53)   ///< Of ticks and ids, so that a double holds each. Calls that would pass it fail.
#define ORR_UNSET (-1.0f) ///< "Not given", for the fields that say so.

// These are the other limits of the defs' fields. A limit of a float stands for the float that is nearest to it.
#define ORR_POSITIVE_MIN 1e-45           ///< The least float above 0: of a density, a frequency and a break_force.
#define ORR_BREAK_FORCE_MAX 3.4028234e38 ///< N: the greatest float.
#define ORR_ANGLE_MAX 1e6                ///< rad.
#define ORR_DIRECTION_MAX 1e6            ///< Of `one_way` and `axis`, on each axis.
#define ORR_SIZE_MIN 1e-3                ///< m, of a box's sides and a capsule's length.
#define ORR_SIZE_MAX 2e5                 ///< m.
#define ORR_REACH_MAX 3e5                ///< m, of a link's length and limits, and on each axis of a point on a body.
#define ORR_AREA_MAX 4e10                ///< m2.
#define ORR_DENSITY_MAX 1e15             ///< kg/m2.
#define ORR_FRICTION_MAX 1e3             ///< Also of rolling resistance.
#define ORR_GRAVITY_SCALE_MAX 1e3
#define ORR_DRAG_MAX 1e6        ///< Per second.
#define ORR_ATTRACTION_MAX 1e15 ///< m3/s2.
#define ORR_COMPLIANCE_MAX 1e6  ///< m/N.
#define ORR_FREQUENCY_MAX 1e6   ///< Hz.
#define ORR_DAMPING_MAX 1e3
#define ORR_STIFFNESS_MAX 1e15 ///< N/m or N m/rad.
#define ORR_RATIO_MIN 1e-6     ///< Of the size of a gear's or pulley's `ratio`.
#define ORR_RATIO_MAX 1e6
#define ORR_TRAVEL_MAX 1e12 ///< rad, of the `travel` that a hinge is given.
#define ORR_SLOPE_MAX 1.5   ///< rad, of a character's `max_slope`.
#define ORR_STEP_MAX 1e4    ///< m, of its `step`.
#define ORR_RATE_MAX 1e4    ///< Ticks a second.
#define ORR_PASSES_MAX 256  ///< Of `substeps` and `iterations`.

#define ORR_FRICTION_DEFAULT 0.4f
#define ORR_ROLLING_RESISTANCE_DEFAULT 0.05f

typedef enum orr_status {
    ORR_OK,
    ORR_BAD_VALUE,  ///< An argument is NULL, out of range, or does not fit the others. See orr_world_refusal.
    ORR_NOT_FOUND,  ///< No body, link or grab has that id.
    ORR_VIEW_HELD,  ///< The world cannot change until every view is released.
    ORR_NEEDS_ROOM, ///< Call orr_world_grow, then repeat the call.
    ORR_NO_MEMORY,  ///< The allocator refused.
    ORR_CONFLICT,   ///< Not allowed inside (or outside) orr_world_begin.
    ORR_BAD_STATE,  ///< The buffer is not a whole state that this release can read.
} orr_status;

/// A short phrase for a status. Never NULL.
const char *orr_status_text(orr_status status);

typedef struct orr_world orr_world;
typedef uint64_t orr_body_id; ///< Counted from 1, never reused. 0 stands for the walls, or for no body.
typedef uint64_t orr_link_id;
typedef uint64_t orr_grab_id;

typedef struct orr_vec2 {
    float x, y;
} orr_vec2;

/// A place in the world.
typedef struct orr_pos {
    double x, y;
} orr_pos;

/// The engine's own tests of a value, for a host that checks its input before it has a world to give it to. The first
/// compares the floats that are nearest to the three. The second allows for the rounding of a speed of ORR_SPEED_MAX.
bool orr_float_in_range(double value, double low, double high);
bool orr_vel_in_range(orr_vec2 vel);

// ---- Worlds

enum { ORR_WALL_LEFT = 1, ORR_WALL_RIGHT = 2, ORR_WALL_BOTTOM = 4, ORR_WALL_TOP = 8 };

typedef struct orr_bounds {
    bool enabled;     ///< Default false: no walls.
    uint8_t open;     ///< The ORR_WALL_ bits of the walls that are left out.
    orr_pos min, max; ///< Within ORR_COORD_MAX, min below max.
} orr_bounds;

typedef struct orr_settings {
    orr_vec2 gravity;       ///< m/s2. Default [0,-9.81].
    orr_bounds bounds;      ///< Solid walls.
    float air_drag;         ///< Per second, 0 to 1e6. Default 0.
    float bounce_threshold; ///< m/s; slower contacts do not bounce. Default ORR_UNSET: what gravity adds in 0.02 s.
    double rate;            ///< Ticks a second, 1 to 10,000, for the host's clock. Default 60.
    int substeps;           ///< 1 to 256. Default 4.
    int iterations;         ///< Most passes over the rods in a substep, 1 to 256. Default 16.
    bool sleep;             ///< Whether still bodies sleep. Default true.
} orr_settings;

/// Both functions or neither (malloc and free). Blocks need only malloc's alignment.
typedef struct orr_allocator {
    void *(*allocate)(void *context, size_t size); ///< NULL on failure.
    void (*release)(void *context, void *block, size_t size);
    void *context;
} orr_allocator;

/// What to take memory for ahead of need. It never changes a result.
typedef struct orr_capacity {
    uint32_t bodies, links, contacts;
} orr_capacity;

/// How far a world has come.
typedef struct orr_progress {
    uint64_t tick;
    double time;                              ///< s.
    uint64_t last_body, last_link, last_grab; ///< The highest ids given out.
} orr_progress;

/// What a world starts as. Begin with orr_world_def_default(), then change what differs.
typedef struct orr_world_def {
    orr_settings settings;
    orr_capacity capacity;   ///< Default none.
    orr_allocator allocator; ///< Default malloc and free.
    /// "scalar", "sse2", "neon", "avx2", "avx512" or "simd128". Default NULL: the fastest that runs here.
    const char *kernel;
} orr_world_def;

orr_world_def orr_world_def_default(void);

/// The name of the kernel that `wanted` (as orr_world_def.kernel) selects, or NULL if it cannot run on this machine.
const char *orr_kernel_name(const char *wanted);

/// @return ORR_OK, ORR_BAD_VALUE or ORR_NO_MEMORY.
orr_status orr_world_create(const orr_world_def *def, orr_world **world_out);
void orr_world_destroy(orr_world *world);

/// Takes memory for at least this much, which orr_world_trim then keeps until the next such call.
/// @return ORR_OK, ORR_BAD_VALUE, ORR_VIEW_HELD or ORR_NO_MEMORY.
orr_status orr_world_reserve(orr_world *world, orr_capacity capacity);

/// Takes the memory that the last ORR_NEEDS_ROOM asked for. The repeated call may ask for more.
/// @return ORR_OK, ORR_VIEW_HELD or ORR_NO_MEMORY.
orr_status orr_world_grow(orr_world *world);

/// Gives back the memory that the world holds far beyond its recent need, down to what was reserved. It changes no
/// result, and costs almost nothing when there is none to give back, so a host may call it after any step or edit.
/// It ends the validity of orr_world_events. @return ORR_OK, ORR_VIEW_HELD, or ORR_CONFLICT inside orr_world_begin.
orr_status orr_world_trim(orr_world *world);

/// Sets `status` to the result of `call`, growing `world` for as long as the call asks for room.
#define ORR_WITH_ROOM(status, world, call)                                                                             \
    do {                                                                                                               \
        (status) = (call);                                                                                             \
    } while ((status) == ORR_NEEDS_ROOM && ((status) = orr_world_grow(world)) == ORR_OK)

/// Why the last ORR_BAD_VALUE was given. Both texts are static.
typedef struct orr_refusal {
    const char *field;  ///< As in the def, such as "radius".
    const char *reason; ///< Reads on from the field's name: "must be from 1 mm to 10 km".
    int32_t shape;      ///< The index in `shapes` of the entry that has the field, or ORR_NO_SHAPE.
} orr_refusal;

orr_refusal orr_world_refusal(const orr_world *world);

orr_settings orr_world_settings(const orr_world *world);

/// Replaces the settings, wakes every body, and moves those outside new bounds to the nearest place inside.
orr_status orr_world_configure(orr_world *world, const orr_settings *settings);

/// Wakes every body.
orr_status orr_world_wake(orr_world *world);

/// Advances one tick of `dt` seconds, ORR_DT_MIN to ORR_DT_MAX. After ORR_NEEDS_ROOM nothing has moved, though
/// sleepers in the way of a moving body may be awake, and the repeated call gives the same bits as with room to spare.
orr_status orr_world_step(orr_world *world, double dt);

/// Threads that the host lends to a large world's steps. They never change a result.
typedef struct orr_workers {
    /// Calls `task(job, part)` once for each part from 0 up to `parts`, in any order and on any threads, and returns
    /// when all have. A step of a large world calls it about a hundred times, so it should be quick to start.
    void (*run)(void *context, void (*task)(void *job, uint32_t part), void *job, uint32_t parts);
    void *context;
    uint32_t count; ///< The number of threads. Below 2, `run` is never called.
} orr_workers;

/// A new or restored world has none. They may be changed between any two steps.
orr_status orr_world_set_workers(orr_world *world, orr_workers workers);

/// True when a step would change nothing but the tick and the time, and would give no event. It is never true
/// with `sleep` off.
bool orr_world_asleep(const orr_world *world);

/// The same as `ticks` steps of a sleeping world, at the cost of one.
/// @return ORR_CONFLICT unless it is asleep, or has `sleep` off and nothing that can move.
orr_status orr_world_idle(orr_world *world, double dt, uint64_t ticks);

orr_progress orr_world_progress(const orr_world *world);

/// Sets the tick and the time, and raises the id counters, which cannot be lowered. With it a world can be rebuilt
/// with its old ids: set `last_body` to one below the id that the next body is to have.
orr_status orr_world_set_progress(orr_world *world, orr_progress progress);

typedef struct orr_counts {
    uint32_t bodies, awake, links, grabs; ///< `awake`: dynamic bodies not asleep, and kinematic bodies on the move.
    uint64_t contacts_skipped;            ///< Overlaps left out of the last tick by the cap on contacts.
    size_t bytes;                         ///< Memory held.
} orr_counts;

/// Costs nothing.
orr_counts orr_world_counts(const orr_world *world);

/// Sums over the dynamic bodies. Potential energy (of gravity and attraction) and angular momentum are about [0,0].
typedef struct orr_totals {
    double kinetic, potential, momentum_x, momentum_y, angular_momentum;
    uint32_t contacts; ///< Pairs that touch.
} orr_totals;

orr_totals orr_world_totals(const orr_world *world);

// ---- State

/// A digest of the tick and of all state that decides the future.
uint64_t orr_world_hash(const orr_world *world);

/// Writes the whole state if it fits in `size` bytes. Every later release can restore it. @return The size needed.
size_t orr_world_save(const orr_world *world, void *buffer, size_t size);

/// Makes a new world that goes on bit for bit as the saved one would. A state of another ORR_PHYSICS loses only the
/// warm-start impulses: who sleeps, who touches and what is in each sensor are kept. `def` gives the allocator, kernel
/// and capacity; its settings are not used. The bytes are checked, so they may come from anywhere.
/// @return ORR_OK, ORR_BAD_VALUE, ORR_BAD_STATE or ORR_NO_MEMORY.
orr_status orr_world_restore(const orr_world_def *def, const void *buffer, size_t size, orr_world **world_out);

/// Makes `world` the saved one, as orr_world_restore would, but allocates nothing: this is the call for rollback. The
/// world keeps its kernel, workers, orr_world_report_contacts and working memory, and no events tell of the change. Ids
/// that were given out after the save will be given out again. The `points` of orr_body_get are no longer valid.
/// @return ORR_OK, or, with the world unchanged: ORR_NEEDS_ROOM, ORR_BAD_VALUE, ORR_VIEW_HELD, ORR_CONFLICT inside
/// orr_world_begin, or ORR_BAD_STATE, which here includes a state of another ORR_PHYSICS.
orr_status orr_world_restore_in_place(orr_world *world, const void *buffer, size_t size);

/// The ORR_PHYSICS that a state was saved under, or 0 if the bytes do not begin as a state does.
uint32_t orr_state_physics(const void *buffer, size_t size);

/// Gives a world that was built from defs, with the ids of `from`, what defs do not say: who touches whom, what is in
/// each sensor, and who sleeps. What differs between the two wakes the bodies that the same edit would wake.
/// @return ORR_CONFLICT inside orr_world_begin, or if `world` has been stepped or has such a past of its own.
orr_status orr_world_inherit(orr_world *world, const orr_world *from);

/// Starts a group of changes that orr_world_undo can take back whole, ids and sleep included, at a cost that depends
/// on the changes alone. Groups do not nest, and hold no step. orr_world_commit keeps the changes.
orr_status orr_world_begin(orr_world *world);
orr_status orr_world_commit(orr_world *world);
orr_status orr_world_undo(orr_world *world);

// ---- Bodies

typedef enum orr_shape {
    ORR_CIRCLE,
    ORR_PARTICLE, ///< A point mass that meets no dynamic body and does not turn.
    ORR_BOX,
    ORR_POLYGON,
    ORR_CAPSULE,
    ORR_SEGMENT,
    ORR_CHAIN,
    ORR_COMPOUND, ///< The body has `shapes`.
} orr_shape;

/// A hole in a polygon, in either winding.
typedef struct orr_hole {
    const orr_vec2 *points;
    uint32_t point_count;
} orr_hole;

/// The bits of orr_shape_def.own.
enum {
    ORR_OWN_DENSITY = 1 << 0,
    ORR_OWN_RESTITUTION = 1 << 1,
    ORR_OWN_FRICTION = 1 << 2,
    ORR_OWN_ROLLING_RESISTANCE = 1 << 3,
    ORR_OWN_SENSOR = 1 << 4,
    ORR_OWN_CATEGORY = 1 << 5,
    ORR_OWN_MASK = 1 << 6,
    ORR_OWN_GROUP = 1 << 7,
    ORR_OWN_ONE_WAY = 1 << 8,
    ORR_OWN_SURFACE_SPEED = 1 << 9,
};

/// One of a compound body's shapes. Begin with orr_shape_def_default(). The fields are as in orr_body_def.
typedef struct orr_shape_def {
    orr_shape shape; ///< Any but ORR_PARTICLE and ORR_COMPOUND. Default ORR_CIRCLE.
    orr_vec2 pos;    ///< In the body's frame. Default [0,0].
    float angle;     ///< In the body's frame. Default 0.

    float radius;
    orr_vec2 size;
    float length;
    const orr_vec2 *points;
    uint32_t point_count;
    bool loop;
    const orr_hole *holes;
    uint32_t hole_count;

    uint32_t own; ///< An ORR_OWN_ bit for each field below that holds. The others are the body's. Default 0.
    float density, restitution, friction, rolling_resistance;
    bool sensor; ///< A sensor adds no mass, unless all the body's shapes are sensors.
    uint32_t category, mask;
    int32_t group;
    orr_vec2 one_way; ///< In the body's frame.
    float surface_speed;
} orr_shape_def;

orr_shape_def orr_shape_def_default(void);

enum { ORR_NO_SHAPE = -1 }; ///< Stands for the index of a shape where the body is not a compound.

typedef enum orr_body_type {
    ORR_DYNAMIC,   ///< For any shape but a segment or a chain.
    ORR_STATIC,    ///< Its vel and spin are 0, whatever is given.
    ORR_KINEMATIC, ///< Follows its vel and spin through everything.
} orr_body_type;

/// Makes a dynamic box or capsule a character. Up is against the gravity that the body feels, and right is a quarter
/// turn clockwise from that. Each of the first four numbers is ORR_UNSET by default, and is read back as its meaning.
typedef struct orr_character_def {
    bool enabled;    ///< Default false. A character keeps its angle: see orr_upright_angle.
    float max_slope; ///< The steepest ground that it stands on, 0 to 1.5 rad. Default 0.8.
    float step;      ///< The highest step that it walks up, 0 to 10 km. Default 0.3.
    float accel; ///< m/s2, 0 to 1e6, on the ground or with no gravity. It pushes with its mass times this. Default 60.
    float air_accel; ///< The same in the air. Default 20.
    float speed;     ///< This and `vel` are what orr_character_drive last gave it. Default 0.
    orr_vec2 vel;
} orr_character_def;

/// All that a body is. Begin with orr_body_def_default(), or with orr_body_get to edit one.
typedef struct orr_body_def {
    orr_shape shape;    ///< Default ORR_CIRCLE.
    orr_body_type type; ///< Default ORR_DYNAMIC.
    orr_pos pos;        ///< m, within ORR_COORD_MAX. Default [0,0].
    orr_vec2 vel; ///< m/s, up to ORR_SPEED_MAX, of the centre of mass; for a kinematic body, of `pos`. Default [0,0].
    float angle;  ///< Within 1e6; read back in (-pi, pi]. Default 0.
    float spin;   ///< rad/s, up to ORR_SPIN_MAX. Default 0.

    float radius;           ///< m. Default ORR_UNSET: 0.5 for a circle or capsule; for the others a rounding, 0.
    orr_vec2 size;          ///< A box's width and height, 1 mm to 200 km. Default [1,1].
    float length;           ///< Between a capsule's end centres, along x, 1 mm to 200 km. Default 1.
    const orr_vec2 *points; ///< Of a polygon (either winding, may be concave), segment or chain, relative to `pos`.
    uint32_t point_count;   ///< Points may repeat, and an outline or a loop may end on its first.
    bool loop;              ///< Whether a chain's last point joins its first.

    float mass;    ///< kg. Default 0: from `density`, or 1 kg for a shape with no area. Read back as a mass.
    float density; ///< kg/m2, used when `mass` is 0, and to weigh a compound's shapes. Default 1.

    /// Two bodies meet with the larger restitution and rolling resistance, and the geometric mean of the frictions.
    /// Each is ORR_UNSET by default, which for a dynamic body means 0, 0.4 and 0.05. On any other body a value decides
    /// alone, and ORR_UNSET leaves it to the dynamic one.
    float restitution;        ///< 0 to 1.
    float friction;           ///< 0 to 1,000.
    float rolling_resistance; ///< Largest braking torque over (radius * normal force), 0 to 1,000.

    orr_vec2 force;        ///< N, held at the centre. Default [0,0].
    float torque;          ///< N m, held. Default 0.
    float gravity_scale;   ///< Within 1,000. Default 1.
    float max_speed;       ///< m/s. Default ORR_UNSET: ORR_SPEED_MAX.
    float drag, spin_drag; ///< Per second, 0 to 1e6. Default ORR_UNSET: the world's air_drag.
    float ground_friction; ///< A steady slowing in m/s2, as of a table seen from above. Default 0.
    bool fixed_rotation;   ///< A dynamic body's spin is then 0. Default false.

    bool sensor;             ///< Reports what overlaps it, and meets only the walls. Default false.
    uint32_t category, mask; ///< Two bodies meet if each one's category is in the other's mask. Default 1 and all.
    orr_vec2 one_way;        ///< Solid only on the side that this points to; turns with the body. Default [0,0]: all.
    float surface_speed;     ///< m/s; the surface runs clockwise, so its top carries a load to the right. Default 0.
    float attraction;        ///< G times M, in m3/s2, within 1e15: pulls every other dynamic body. Default 0.

    orr_pos goal;        ///< Where a kinematic body is going, if `goal_ticks` is above 0. That decides its vel.
    uint32_t goal_ticks; ///< In how many ticks it arrives and stops. Default 0.

    const orr_hole *holes; ///< Of a polygon. Default none.
    uint32_t hole_count;
    const orr_shape_def *shapes; ///< Of a compound. `mass`, unless it is 0, scales the masses that they give.
    uint32_t shape_count;
    int32_t group; ///< Shapes of one negative group never meet, and of one positive group always do. Default 0: none.
    float inertia; ///< kg m2, about the centre of mass. Default 0: from the shapes and the mass.
    bool has_center_of_mass; ///< Whether `center_of_mass` holds. Default false: it follows from the shapes.
    orr_vec2 center_of_mass; ///< In the body's frame, within ORR_COORD_MAX. A particle has neither this nor `inertia`.
    orr_character_def character;
} orr_body_def;

orr_body_def orr_body_def_default(void);

/// Adds a body and writes its id. Keeps no pointer to `def`. A dynamic body outside the walls is moved inside.
orr_status orr_body_add(orr_world *world, const orr_body_def *def, orr_body_id *id);

/// Reads a body. Its `points`, `holes` and `shapes` are the world's own, valid until the body gets other points, holes
/// or shapes, or is removed. `asleep` may be NULL.
orr_status orr_body_get(const orr_world *world, orr_body_id id, orr_body_def *def, bool *asleep);

/// Makes a body as if it had been added with `def`, whose `shape` must be the same or ORR_COMPOUND: any body may get
/// `shapes`. Wakes it and what it touches. Grabs on it end if it is no longer dynamic.
orr_status orr_body_set(orr_world *world, orr_body_id id, const orr_body_def *def);

/// Removes a body with its links and grabs, and wakes what it touched.
orr_status orr_body_remove(orr_world *world, orr_body_id id);

/// Gives a dynamic body an impulse (N s) at a world point (NULL for its centre), and an angular impulse (N m s).
/// Refused if that would take it past ORR_SPEED_MAX or ORR_SPIN_MAX.
orr_status orr_body_push(orr_world *world, orr_body_id id, orr_vec2 impulse, const orr_pos *at, float angular);

typedef struct orr_explosion {
    orr_pos pos;
    float radius;  ///< m, above 0 and up to 300 km. The push fades to 0 at this distance from a body's surface.
    float impulse; ///< N s for each metre of outline that faces `pos`. A negative one pulls.
    uint32_t mask; ///< Only shapes with a category in it.
} orr_explosion;

/// Pushes each dynamic body in range away at its nearest point, by its width across that direction, to at most
/// ORR_SPEED_MAX and ORR_SPIN_MAX. A blast inside a body pushes at its centre of mass, and a blast at that centre does
/// not push. Sensors catch nothing. `pushed`, which may be NULL, gets the number of bodies that were pushed.
orr_status orr_world_explode(orr_world *world, const orr_explosion *explosion, uint32_t *pushed);

// ---- Characters

/// The angle at which a box stands upright, or a capsule on end, against a gravity. With none, up is along y.
float orr_upright_angle(orr_shape shape, orr_vec2 gravity);

/// What a character is to do. A zeroed one asks for nothing.
typedef struct orr_drive {
    bool has_speed, has_vel; ///< Whether each is given. `speed` needs gravity on the body, and `vel` needs none.
    float speed;  ///< m/s to the right, along the ground and relative to it, within 10 km/s. It is held until replaced.
    orr_vec2 vel; ///< m/s, up to 10 km/s, and also held.
    float jump;   ///< m/s upwards, 0 to 10 km/s; only on the ground, or within 0.1 s of walking off it.
    bool drop;    ///< Falls through the one-way shape that it stands on, if any, and then does not jump.
} orr_drive;

typedef struct orr_drive_result {
    bool changed; ///< If this is false the world is just as it was, and nothing has woken.
    bool jumped;
} orr_drive_result;

/// Drives a character, and refuses any other body. `result` may be NULL.
orr_status orr_character_drive(orr_world *world, orr_body_id id, const orr_drive *drive, orr_drive_result *result);

/// What a character stood on when the last tick ended. It is all zeros for one that did not, or has jumped since.
typedef struct orr_ground {
    bool grounded;
    orr_body_id body; ///< 0 for a wall.
    orr_vec2 normal;  ///< Out of the ground. On the edge of a step it points up.
} orr_ground;

/// Reads a body's ground. One that is no character has none.
orr_status orr_character_ground(const orr_world *world, orr_body_id id, orr_ground *ground);

// ---- Links and grabs

typedef enum orr_link_kind {
    ORR_ROD,    ///< Keeps its length.
    ORR_ROPE,   ///< A rod that only pulls.
    ORR_SPRING, ///< Rings at its frequency, whatever the masses.
    ORR_HINGE,  ///< Holds its two points together. Has limits and a motor.
    ORR_WELD,   ///< Holds its two points together, and its angle.
    ORR_SLIDER, ///< Holds its angle, and lets its points part along `axis`. Has limits and a motor.
    ORR_WHEEL,  ///< Turns freely or by a motor, and lets its points part along `axis` on a spring. Has limits.
    ORR_GEAR,   ///< Keeps the travel of `link_a` plus `ratio` times that of `link_b`. It goes when either does.
    ORR_PULLEY, ///< Keeps the length from `a` to `over_a` plus `ratio` times that from `b` to `over_b` within `length`.
    ORR_MOTOR,  ///< Drives its bodies towards `vel` and `spin`. With those at 0 it is friction.
} orr_link_kind;

typedef struct orr_link_def {
    orr_link_kind kind;  ///< Default ORR_ROD.
    orr_body_id a, b;    ///< Two different bodies. With `b` 0, `a` is tied to `anchor`.
    orr_pos anchor;      ///< A fixed world point.
    float length;        ///< m, 0 to 300 km. Default ORR_UNSET: the present distance.
    float compliance;    ///< Of a rod or rope, m/N, 0 to 1e6. Default 0.
    float frequency;     ///< Of a spring, a wheel or a sprung joint, Hz, above 0 and up to 1e6. Default 2.
    float damping;       ///< Of the same, as a ratio, 0 to 1,000. Default 0.5.
    float break_force;   ///< N, above 0; it is removed by a tick in which it bears more. Default ORR_UNSET: never.
    bool collide;        ///< Whether the two bodies still meet. Default false.
    orr_vec2 at_a, at_b; ///< The point on each body, in its own frame. Default [0,0].

    // A joint's angle, travel and motor are those of `b` against `a`; with an anchor, of `a` against the world.
    float angle;           ///< The difference of the bodies' angles that counts as 0. Default 0.
    orr_vec2 axis;         ///< Of travel, in the frame of `a`; with an anchor, of the world. Default [1,0].
    bool limited;          ///< Whether `lower` and `upper` hold. Default false.
    float lower, upper;    ///< Of travel: m, or a hinge's turn in radians, which may be many turns.
    float motor_speed;     ///< rad/s, or m/s for a slider. Default 0.
    float max_motor_force; ///< N m, or N for a slider. Default 0: no motor.

    /// m2, of a rod, rope or spring. Links that have one, and run from a to b counter-clockwise round a closed ring,
    /// keep the sum of their areas inside the centres of its bodies. A ring that is cut no longer does. Default 0.
    float area;

    bool sprung;     ///< Whether a hinge or slider has a spring, or a weld is soft. Default false.
    float target;    ///< The travel at which the spring of a joint rests. Default 0.
    float stiffness; ///< N/m or N m/rad, in place of `frequency`, up to 1e15. Default 0: not given.

    /// Only orr_link_add reads this, for a hinge: it starts with the whole turns that bring its travel nearest to this,
    /// of those that leave it nearest to its limits. Default 0.
    double travel;

    /// A gear's two hinges or sliders. Its own `a` and `b` are not read, and are set to the body that each one moves.
    orr_link_id link_a, link_b;
    float ratio;            ///< Of a gear, either way, or of a pulley: its size is 1e-6 to 1e6. Default 1.
    orr_pos over_a, over_b; ///< The world points that a pulley's bodies hang from. It needs both bodies.

    orr_vec2 vel;     ///< What a motor drives towards, m/s, in the same frame as `axis`. Default [0,0].
    float spin;       ///< The same, rad/s. Default 0.
    float max_force;  ///< Of a motor, N, 0 to 1e15. Default 0.
    float max_torque; ///< Of a motor, N m, 0 to 1e15. Default 0.
    bool along_axis;  ///< Whether a motor's force is confined to `axis`, which is then always in the frame of `a`.
} orr_link_def;

orr_link_def orr_link_def_default(void);
orr_status orr_link_add(orr_world *world, const orr_link_def *def, orr_link_id *id);

/// Sets `at_a`, `at_b`, `anchor` and `angle` so that the def joins its bodies at a world point, as they stand.
orr_status orr_link_pin(const orr_world *world, orr_link_def *def, orr_pos at);

/// Changes a link, which must keep its kind and bodies, and wakes them.
orr_status orr_link_set(orr_world *world, orr_link_id id, const orr_link_def *def);

/// Reads a link, the size of the mean force (N) that it bore in its last tick, and whether neither end is awake.
/// `force` and `asleep` may be NULL.
orr_status orr_link_get(const orr_world *world, orr_link_id id, orr_link_def *def, float *force, bool *asleep);

/// Reads the travel of a hinge (its turn from `angle`, with whole turns counted), a slider or a wheel, and its rate.
/// Both are 0 for other kinds. Either pointer may be NULL.
orr_status orr_link_travel(const orr_world *world, orr_link_id id, double *travel, float *speed);

/// Removes a link, and the gears on it.
orr_status orr_link_remove(orr_world *world, orr_link_id id);

/// The lowest link id above `after`, or 0.
orr_link_id orr_link_next(const orr_world *world, orr_link_id after);

/// A critically damped pull on a point of a dynamic body.
typedef struct orr_grab_def {
    orr_body_id body;
    orr_vec2 local;  ///< The point on the body, in its own frame. Default [0,0].
    orr_pos to;      ///< Where that point is held.
    float frequency; ///< Hz, above 0 and up to 1e6. Default 8.
    float max_force; ///< N. Default ORR_UNSET: the body's mass times 1,000 m/s2.
} orr_grab_def;

orr_grab_def orr_grab_def_default(void);
orr_status orr_grab_add(orr_world *world, const orr_grab_def *def, orr_grab_id *id);
orr_status orr_grab_get(const orr_world *world, orr_grab_id id, orr_grab_def *def);
orr_status orr_grab_move(orr_world *world, orr_grab_id id, orr_pos to);

/// Ends a grab. The body leaves with `vel`, or with its own if that is NULL.
orr_status orr_grab_release(orr_world *world, orr_grab_id id, const orr_vec2 *vel);

/// The lowest grab id above `after`, or 0.
orr_grab_id orr_grab_next(const orr_world *world, orr_grab_id after);

/// Converts between a world point and a point in a body's own frame, with the engine's own sine and cosine.
orr_status orr_body_to_local(const orr_world *world, orr_body_id id, orr_pos point, orr_vec2 *local);
orr_status orr_body_to_world(const orr_world *world, orr_body_id id, orr_vec2 local, orr_pos *point);

/// Gives a body's centre of mass in its own frame: its `center_of_mass`, or else the one that its shapes give.
orr_status orr_body_center_of_mass(const orr_world *world, orr_body_id id, orr_vec2 *local);

// ---- Soft bodies

#define ORR_ROPE_SEGMENTS_MAX 100000
#define ORR_CLOTH_SIDE_MAX 1000 ///< Of `columns` and `rows`.
#define ORR_BLOB_SEGMENTS_MAX 1000

/// What ropes, cloths and blobs have in common. Each is ordinary links between ordinary bodies, its nodes, which do not
/// turn. The fields but `mass` go to each link or node, and have the defaults that they have there.
typedef struct orr_soft_def {
    float mass;       ///< kg, of the whole, shared evenly. Default 1.
    float compliance; ///< Default ORR_UNSET: 0, or for a blob enough to wobble.
    float break_force;
    orr_vec2 vel;
    float friction, drag;
    uint32_t category, mask;
} orr_soft_def;

/// The nodes and links of a new soft body. The ids of each kind follow on from the first.
typedef struct orr_soft_ids {
    orr_body_id first_body;
    orr_link_id first_link;
    uint32_t body_count, link_count;
} orr_soft_ids;

enum { ORR_PIN_FROM = 1, ORR_PIN_TO = 2 };

/// A row of circles, joined by links of the kind ORR_ROPE. An end that is neither pinned nor tied is a node.
typedef struct orr_rope_def {
    orr_pos from, to; ///< At least 1 mm apart.
    orr_body_id a, b; ///< The bodies to tie it to, at `from` and at `to`. Default 0: none.
    uint8_t pin;      ///< The ORR_PIN_ bits of the ends that are fixed where they are. Default 0.
    int segments;     ///< How many links, at least 2. They are in order from `from`. Default 20.
    float length;     ///< m, of the whole. Default ORR_UNSET: the distance between its ends.
    float radius;     ///< m, of each node. Default ORR_UNSET: a third of the distance between nodes.
    orr_soft_def soft;
} orr_rope_def;

typedef enum orr_cloth_pin { ORR_CLOTH_TOP, ORR_CLOTH_CORNERS, ORR_CLOTH_FREE } orr_cloth_pin;

/// A grid of nodes, row by row from the top left, joined by rods.
typedef struct orr_cloth_def {
    orr_pos pos;       ///< Its centre. Default [0,0].
    orr_vec2 size;     ///< 1 mm to 200 km each way. Default [2,2].
    int columns, rows; ///< Of nodes, at least 2. Default 10.
    orr_cloth_pin pin; ///< Which nodes are static: the top row (the default), its two ends, or none.
    float radius;      ///< m, of each node. Default ORR_UNSET: they are particles.
    orr_soft_def soft;
} orr_cloth_def;

/// A ring of overlapping circles, counter-clockwise from the right, whose rods keep its area.
typedef struct orr_blob_def {
    orr_pos pos;  ///< Its centre. Default [0,0].
    float radius; ///< m, to the outside of its nodes, 1 cm to 10 km. Default 1.
    int segments; ///< How many nodes, and links, at least 6. Default 24.
    orr_soft_def soft;
} orr_blob_def;

orr_rope_def orr_rope_def_default(void);
orr_cloth_def orr_cloth_def_default(void);
orr_blob_def orr_blob_def_default(void);

/// Each adds all of its nodes and links, or none, and writes their ids.
orr_status orr_rope_add(orr_world *world, const orr_rope_def *def, orr_soft_ids *ids);
orr_status orr_cloth_add(orr_world *world, const orr_cloth_def *def, orr_soft_ids *ids);
orr_status orr_blob_add(orr_world *world, const orr_blob_def *def, orr_soft_ids *ids);

// ---- Reading

enum {
    ORR_BODY_GONE = 1, ///< The entry of a removed body: skip it.
    ORR_BODY_STATIC = 2,
    ORR_BODY_KINEMATIC = 4,
    ORR_BODY_ASLEEP = 8,
};

/// How a body moves, and where it points.
typedef struct orr_motion {
    orr_vec2 vel;
    float spin, angle;
} orr_motion;

/// The world's own arrays, in id order.
typedef struct orr_view {
    uint64_t generation; ///< Differs after any change to the world.
    uint32_t count;
    const orr_body_id *id;
    const uint32_t *flags; ///< ORR_BODY_ bits; the other bits are the engine's own.
    const orr_pos *pos;
    const orr_motion *motion;
} orr_view;

/// Copies nothing. Until each view is released, calls that would change the world return ORR_VIEW_HELD.
orr_status orr_view_acquire(orr_world *world, orr_view *view);
orr_status orr_view_release(orr_world *world, orr_view *view);

typedef enum orr_event_kind {
    ORR_EVENT_COLLIDE,      ///< `a` and `b` began to touch; a < b, but a wall is b = 0.
    ORR_EVENT_SEPARATE,     ///< They no longer do, for whatever cause. After an edit, the next step tells.
    ORR_EVENT_ENTER,        ///< Body `b` came into the sensor `a`.
    ORR_EVENT_LEAVE,        ///< It is no longer there, for whatever cause.
    ORR_EVENT_BREAK,        ///< The link `id` between `a` and `b` bore `force` and broke. Its removal follows.
    ORR_EVENT_BODY_REMOVED, ///< The body `id` is gone: by orr_body_remove, or by leaving ORR_COORD_MAX.
    ORR_EVENT_LINK_REMOVED, ///< The link `id` broke, or went with its body or, as a gear, with its link.
    ORR_EVENT_GRAB_REMOVED, ///< The grab `id` went with its body, or the body is no longer dynamic.
} orr_event_kind;

typedef struct orr_event {
    orr_event_kind kind;
    float force; ///< N.
    uint64_t id;
    orr_body_id a, b;
    orr_pos point;        ///< Where they met.
    orr_vec2 normal;      ///< From `a` to `b`.
    float speed, impulse; ///< Of approach, m/s; and along the normal in that tick, N s.
    /// The shapes of `a` and `b` that touch, or ORR_NO_SHAPE. Each pair of shapes has its own events. For a sensor,
    /// `shape_a` is its own shape, and a body of several shapes enters it once.
    int32_t shape_a, shape_b;
} orr_event;

/// Whether steps report ORR_EVENT_COLLIDE and ORR_EVENT_SEPARATE. Off in a new or restored world; changes no result.
void orr_world_report_contacts(orr_world *world, bool on);

/// The events of the latest call that changed the world, valid until the next such call or orr_world_grow.
const orr_event *orr_world_events(const orr_world *world, uint32_t *count);

typedef enum orr_query_kind { ORR_QUERY_CIRCLE, ORR_QUERY_BOX, ORR_QUERY_TOUCHING } orr_query_kind;

typedef struct orr_query {
    orr_query_kind kind;
    uint32_t mask;    ///< Only shapes with a category in it.
    orr_pos pos;      ///< The circle's centre.
    float radius;     ///< The circle's; 0 for a point.
    orr_pos min, max; ///< The box's corners.
    orr_body_id body; ///< Finds the others within 1 mm of it, or inside it.
} orr_query;

/// Finds the bodies, sensors too, whose shapes overlap a region. Writes how many there are to `count` and, if they
/// fit in `capacity`, their ids in rising order.
orr_status orr_world_query(orr_world *world, const orr_query *query, orr_body_id *ids, uint32_t capacity,
                           uint32_t *count);

typedef struct orr_ray_hit {
    bool hit;
    orr_body_id body; ///< 0 for a wall.
    orr_pos point;
    orr_vec2 normal; ///< Out of the surface.
    float fraction;  ///< Of the way from `from` to `to`.
    int32_t shape;   ///< The index in the body's `shapes`, or ORR_NO_SHAPE.
} orr_ray_hit;

/// Finds the first wall, or shape with a category in `mask`, on a line. Passes sensors and bodies that contain `from`.
orr_status orr_world_raycast(orr_world *world, orr_pos from, orr_pos to, uint32_t mask, orr_ray_hit *hit);

/// A line, or a circle that is swept along it.
typedef struct orr_ray {
    orr_pos from, to;
    float radius;              ///< m, up to 10 km; 0 for a line.
    uint32_t mask;             ///< Only shapes with a category in it.
    const orr_body_id *ignore; ///< These bodies are passed. Ids that name no body do no harm.
    uint32_t ignore_count;
    bool all; ///< Whether to find the first hit on each shape in the way, or only the first of all.
} orr_ray;

/// Casts as orr_world_raycast does. Writes how many hits there are to `count` and, if they fit in `capacity`, the hits,
/// nearest first, and equally near ones by body and shape. A hit's `point` is on the surface that was hit. Against a
/// body or wall that it starts overlapping, a circle counts as just small enough not to: it can leave or slide along,
/// and hits at fraction 0 if it heads deeper.
orr_status orr_world_cast(orr_world *world, const orr_ray *ray, orr_ray_hit *hits, uint32_t capacity, uint32_t *count);

/// A point at which a body touched another when the last tick ended.
typedef struct orr_touch {
    orr_body_id body;           ///< The other body; 0 for a wall.
    int32_t shape, other_shape; ///< The shape of the body that was asked about, and the other's; or ORR_NO_SHAPE.
    orr_pos point;
    orr_vec2 normal; ///< Toward the body that was asked about.
    float impulse;   ///< Along the normal, over the last tick in which the bodies were awake, N s.
} orr_touch;

/// Writes how many points a body touches at to `count` and, if they fit in `capacity`, the points.
orr_status orr_body_contacts(orr_world *world, orr_body_id id, orr_touch *touches, uint32_t capacity, uint32_t *count);

#ifdef __cplusplus
}
#endif

#endif
