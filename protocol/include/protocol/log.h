/// A world's log holds its state, and then every command that changed it and the tick at which it did. From a log the
/// world can be made again, bit for bit. The format is in docs/log-format.md. The host keeps the bytes; nothing here
/// has I/O.
#ifndef ORRERY_PROTOCOL_LOG_H
#define ORRERY_PROTOCOL_LOG_H

#include <protocol/protocol.h>

// ---- Writing

/// A checkpoint is a copy of a world, to be written as the one record that stands for all of its log so far.
typedef struct proto_checkpoint proto_checkpoint;

/// A log sink keeps the logs of all worlds that are not temporary. Its functions are called with the world claimed, and
/// may give up the hub's lock as the hub does. Only `recover` may call the hub.
typedef struct proto_log_sink {
    /// Adds one record. `log` is the sink's own handle for this world, and is NULL before its first record. This and
    /// `end` return NULL, or a phrase that says why they could not, having done nothing. The command behind the call is
    /// then refused with `io`.
    const char *(*append)(void *context, void **log, const char *world, const char *record, size_t size);
    /// The world is being destroyed.
    const char *(*end)(void *context, void *log);
    /// Takes over what proto_hub_request_checkpoint asked for, which is NULL if memory ran out.
    void (*checkpoint)(void *context, void *log, proto_checkpoint *checkpoint);
    /// Reads the log of a world that proto_hub_expect named, and gives it to proto_hub_recover if it can.
    void (*recover)(void *context, const char *world);
    void *context;
    bool durable; ///< Whether a `step` must be in the log before it is answered. If not, the next record covers it.
} proto_log_sink;

/// Begins every world's log with its present state. Call it once, before any session is opened.
void proto_hub_start_logs(proto_hub *hub, proto_log_sink sink);

/// Has every log brought up to its world's present tick.
void proto_hub_flush_logs(proto_hub *hub);

/// Asks for a checkpoint of a world that has a log. The sink is given it between two ticks, unless that log ends first.
void proto_hub_request_checkpoint(proto_hub *hub, const char *name);

/// This is the slow part, and may run on any thread. @return The record, for free(); or NULL if memory ran out.
char *proto_checkpoint_encode(const proto_checkpoint *checkpoint, size_t *size);

/// It may be called on any thread, before the hub is destroyed. NULL is allowed.
void proto_checkpoint_release(proto_checkpoint *checkpoint);

// ---- Reading

/// This reports what came of running a log again.
typedef struct proto_replay {
    size_t valid_bytes; ///< What follows them is a record that was never finished.
    uint64_t physics;   ///< The physics version of the release that wrote the log.
    uint64_t commands, failed_commands, ticks, hashes;
    uint64_t tick, hash; ///< They say where the world ended up.

    /// This is the first place where the world was not as the log says: a hash differed, or a command failed.
    struct {
        uint64_t line; ///< It is 0 if there is no such place.
        uint64_t tick, last_same_tick;
        char message[400];
    } difference;
} proto_replay;

/// Runs a whole log, as far as its first difference, in a world that no client sees.
/// @return False, with `failure` filled in, if the log is damaged or of a later version, or goes past a limit.
bool proto_hub_replay(proto_hub *hub, const char *bytes, size_t size, proto_replay *report, proto_failure *failure);

/// Says that the sink has a log for this world. It is recovered by proto_hub_work, and commands to it wait until then.
/// Call it before proto_hub_start_logs. @return False if memory ran out.
bool proto_hub_expect(proto_hub *hub, const char *name);

/// Runs a log from its last checkpoint to its end, through any difference, and makes the result the world `name`, in a
/// new epoch. That world must exist and have no log yet. The limit on memory does not apply, so whatever ran under it
/// comes back. @return What proto_hub_replay would.
bool proto_hub_recover(proto_hub *hub, const char *name, const char *bytes, size_t size, proto_replay *report,
                       proto_failure *failure);

#endif
