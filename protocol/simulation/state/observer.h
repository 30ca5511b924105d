/// An observer is told of all that happens to a world. The write-ahead log, the history and the subscribers are
/// observers, and the simulation knows nothing else of them.
#ifndef ORRERY_SIMULATION_STATE_OBSERVER_H
#define ORRERY_SIMULATION_STATE_OBSERVER_H

#include "simulation/base/error.h"
#include "simulation/state/metadata.h"

struct sim_edit;
struct sim_player;
struct sim_scheduled;
struct sim_world;

/// An actor is the one who asks for a change.
typedef struct sim_actor {
    uint64_t client; ///< The number of a connection, or 0 for a scene or the host itself.
    uint64_t player; ///< The number of a player, or 0 for anyone who may act on everything.
} sim_actor;

/// An origin says where a change comes from.
typedef struct sim_origin {
    sim_actor actor;
    sim_budget *account; ///< The account that pays for the change, or NULL.
    const char *source; ///< The command as the client sent it, or NULL. The simulation passes it on and never reads it.
    uint64_t ticket;    ///< The ticket of the scheduled command that is running, or 0.
    bool replayed;      ///< Whether the change was accepted before, and is now being made again.
    const char *player_name; ///< The name in the actor's token, or NULL. It too is only passed on.
    bool by_rules;           ///< Whether a call of the world's rules makes the change.
} sim_origin;

/// These are the changes that an observer may refuse.
typedef enum sim_change {
    SIM_EDIT, ///< A transaction that has changed something is about to be committed.
    SIM_SCHEDULE,
    SIM_CANCEL,
    SIM_MARK,
    SIM_RESET,
    SIM_PAUSE,
    SIM_RESUME,
} sim_change;

/// These bits say how an entity has changed. A removal is a change of its properties.
enum { CHANGE_PROPERTIES = 1, CHANGE_ADDED = 2, CHANGE_TELEPORTED = 4 };

typedef struct sim_tick_report {
    double time_before, dt;
    uint64_t ticks; ///< The number of ticks, which is 1 unless they are `idle`.
    bool was_awake;
    bool idle; ///< Whether the ticks were only counted, because nothing could happen in them.
} sim_tick_report;

typedef struct sim_observer sim_observer;

/// Any hook may be NULL. One that returns false has set the error, and the change is then not made. A call of the rules
/// may run on any thread, and reaches only `beginning`, `ended`, `entity_changed` and `settings_changed`.
typedef struct sim_hooks {
    /// A transaction is about to begin. What it reports is provisional until `ended`.
    bool (*beginning)(sim_observer *self, struct sim_world *world, sim_error *error);
    /// An edit has been applied, and now holds the values that it resolved.
    bool (*edited)(sim_observer *self, struct sim_world *world, const struct sim_edit *edit, sim_error *error);
    /// The transaction is over. `changed` is false if it was undone, or changed neither state nor options.
    void (*ended)(sim_observer *self, struct sim_world *world, bool changed);

    /// A change is about to be made. Nothing can fail once the last observer has approved it.
    bool (*approve)(sim_observer *self, struct sim_world *world, sim_change change, const sim_origin *origin,
                    sim_error *error);

    void (*entity_changed)(sim_observer *self, struct sim_world *world, sim_entity_kind kind, uint64_t id,
                           unsigned how);
    /// A player has joined, or is about to leave. A transaction does this once at most.
    void (*player_changed)(sim_observer *self, struct sim_world *world, const struct sim_player *player, bool joined);
    void (*settings_changed)(sim_observer *self, struct sim_world *world);

    /// A scheduled command came due, or was cancelled before that. `error` is NULL if it succeeded.
    void (*scheduled_ended)(sim_observer *self, struct sim_world *world, const struct sim_scheduled *command,
                            bool came_due, const sim_error *error);

    /// The scheduled commands that were due have run, and ticks of this length follow.
    void (*before_ticks)(sim_observer *self, struct sim_world *world, double dt);
    /// sim_tick_events gives the events of the tick.
    void (*after_ticks)(sim_observer *self, struct sim_world *world, const sim_tick_report *report);

    /// The rules have been called, or replaced. In a tick this comes just before `after_ticks`.
    void (*rules_ran)(sim_observer *self, struct sim_world *world, bool changed_state);
    /// Memory ran out where that could not be undone, so what has been recorded does not lead to this state.
    void (*diverged)(sim_observer *self, struct sim_world *world);

    /// The state is about to be replaced, and then has been. `rewound` says that the new state is one from its past.
    void (*epoch_ending)(sim_observer *self, struct sim_world *world);
    void (*epoch_begun)(sim_observer *self, struct sim_world *world, bool rewound);
} sim_hooks;

/// An observer is a member of the struct that does the observing, which CONTAINER_OF finds.
struct sim_observer {
    const sim_hooks *hooks;
    sim_observer *next;
};

/// Calls a hook of each observer. The world comes first among the arguments.
#define NOTIFY(hook, ...)                                                                                              \
    for (sim_observer *each_ = FIRST_OF_(__VA_ARGS__, 0)->observers; each_; each_ = each_->next)                       \
        if (each_->hooks->hook) each_->hooks->hook(each_, __VA_ARGS__)

/// Does the same for a hook that may refuse. It stops at the first refusal, and sets `agreed` to whether there was
/// none.
#define CONSULT(agreed, hook, ...)                                                                                     \
    for (sim_observer *each_ = ((agreed) = true, FIRST_OF_(__VA_ARGS__, 0)->observers); each_ && (agreed);             \
         each_ = each_->next)                                                                                          \
        if (each_->hooks->hook) (agreed) = each_->hooks->hook(each_, __VA_ARGS__)

#define FIRST_OF_(first, ...) (first)

#endif
