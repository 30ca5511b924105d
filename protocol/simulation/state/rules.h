/// This is the part of a world's state that belongs to its rules. It is plain data: the simulation keeps, undoes and
/// hashes it, and only the runner (rules/calls.h) reads the bytes of `state` and of a timer's arguments.
#ifndef ORRERY_SIMULATION_STATE_RULES_H
#define ORRERY_SIMULATION_STATE_RULES_H

#include "simulation/base/error.h"
#include "simulation/base/parcel.h"

#define SOURCE_BYTES_MAX (1 << 20)
#define FILE_NAME_MAX 256
enum { TIMERS_MAX = 10000 };

struct sim_world;

/// These are the functions that a script may define.
typedef enum sim_handler {
    ON_START,
    ON_JOIN,
    ON_LEAVE,
    ON_MESSAGE,
    ON_TICK,
    ON_COLLIDE,
    ON_SEPARATE,
    ON_SENSOR,
    ON_BREAK,
    ON_TIMER,
    HANDLER_COUNT,
} sim_handler;

extern const char *const sim_handler_names[HANDLER_COUNT];

typedef struct sim_rules_settings {
    uint64_t seed;
    int rules_budget, rules_memory;
} sim_rules_settings;

extern const sim_rules_settings sim_rules_default_settings;

typedef struct sim_rules {
    sim_parcel *source; ///< It is NULL in a world without rules, and then so are the other parcels.
    sim_parcel *file;   ///< The name that errors give the source. No script can see it, so it is not hashed.
    sim_parcel *state;  ///< It is NULL while `state` is empty.
    sim_parcel *timers; ///< They are in order of tick, and then of being set.
    size_t timer_count;
    unsigned handlers; ///< It has a bit for each that the source defines.
    uint64_t generator;
    sim_rules_settings settings;
} sim_rules;

static inline bool sim_rules_handle(const sim_rules *self, sim_handler handler) {
    return self->handlers & 1U << handler;
}

// ---- Timers

typedef struct sim_timer {
    uint64_t tick; ///< It fires as the world reaches this.
    const char *arguments;
    size_t size;
} sim_timer;

/// Reads the timer at `offset`, which starts at 0, and moves past it. @return False at the end.
bool sim_timers_next(const sim_parcel *timers, size_t *offset, sim_timer *timer);

/// Adds timers inside a transaction. It puts them in order.
bool sim_timers_add(struct sim_world *world, sim_timer *added, size_t count, sim_error *error);

/// Drops the timers before `offset`, which are `count`. It is called outside a transaction.
bool sim_timers_drop(struct sim_world *world, size_t offset, size_t count);

// ---- Transactions

/// Gives the world's rules to be changed, so that the open transaction can undo that.
sim_rules *sim_rules_change(struct sim_world *world);

/// Makes one of their parcels a copy of these bytes, or NULL if there are none.
bool sim_rules_set_parcel(struct sim_world *world, sim_parcel **member, const char *bytes, size_t size,
                          sim_error *error);

/// Takes away all but the settings.
void sim_rules_clear(struct sim_world *world);

// ---- What parts.c needs

sim_rules sim_rules_share(const sim_rules *self);
void sim_rules_release(sim_rules *self, sim_budget *memory);
bool sim_rules_are_shared(const sim_rules *left, const sim_rules *right);
uint64_t sim_rules_hash(const sim_rules *self, uint64_t so_far);
void sim_rules_commit(struct sim_world *world);
void sim_rules_undo(struct sim_world *world);

#endif
