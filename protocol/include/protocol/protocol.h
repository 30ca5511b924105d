/// Commands come in and messages go out, as bytes. Nothing here opens a socket or a file or reads a clock, so `orrery
/// run`, TCP, WebSocket and HTTP all share one path:
///
///     bytes -> proto_splitter_feed -> proto_parse -> proto_session_submit ... proto_session_take -> bytes
///
/// A hub with its sessions and messages belongs to one thread at a time. host.h lets long work overlap with the rest,
/// and tick_pool.h lets ticks run on other threads.
#ifndef ORRERY_PROTOCOL_PROTOCOL_H
#define ORRERY_PROTOCOL_PROTOCOL_H

#include <orrery/orrery.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// ---- Limits

/// `hello` lists these limits. Whatever goes past one is refused with the code `limit`.
typedef struct proto_limits {
    uint64_t message_bytes; ///< The size of one command. Default 16 MiB.
    uint64_t nesting;       ///< The depth of a command's JSON, at most PROTO_NESTING_MAX. Default 32.
    uint64_t values;        ///< The JSON values in one command. Default 4,000,000.
    uint64_t bodies, links; ///< The most in one world. Default 1,000,000 and 2,000,000.
    uint64_t step_ticks;    ///< The ticks of one `step`. Default 10,000,000.
    uint64_t worlds;        ///< The worlds besides `main`. Default 10,000.
    uint64_t connections;   ///< The host enforces this limit. Default 10,000.
    /// Each player may have so many waiting in one world, and so may all admins together. Default 10,000.
    uint64_t waiting_commands;
    uint64_t memory_bytes; ///< The memory of all worlds together. Default 4 GiB.
    /// This bounds a session's untaken messages, apart from snapshots and the largest message. Default 16 MiB.
    uint64_t backlog_bytes;
    uint64_t input_bytes;  ///< The host bounds all clients' commands that have yet to run by this. Default 256 MiB.
    uint64_t output_bytes; ///< The host bounds all clients' messages that have yet to be sent by this. Default 1 GiB.
    uint64_t command_rate; ///< The host slows a connection to so many commands a second. Default 0: no limit.

    // These two bind every token but an admin's.
    /// One player, or one watch token, may cause this much memory to be used. 0 means an eighth of `memory_bytes`.
    uint64_t token_bytes;
    uint64_t command_ms; ///< The CPU time of one batch or list, where the host has a clock. Default 1,000.
} proto_limits;

#define PROTO_NESTING_MAX 256

proto_limits proto_limits_default(void);

// ---- From bytes to commands

/// This is the text of one command. For a WebSocket message, fill in `bytes` and `size` and leave the rest 0.
typedef struct proto_text {
    const char *bytes; ///< They need not end in NUL.
    size_t size;
    uint64_t line;   ///< The line of its stream on which it began, from 1.
    uint64_t column; ///< How many characters of that line came before it.
    bool unclosed;   ///< It ends a stream whose list of commands was left open: it stands for one `bad_json` error.
    bool indented;   ///< Its line began with white space, so it is refused if it follows broken JSON.
    bool oversized;  ///< It outgrew the limit, or memory, and was dropped: it stands for one `limit` error.
} proto_text;

typedef enum proto_framing {
    PROTO_LINES,  ///< TCP has one command on each line.
    PROTO_SCRIPT, ///< In files and POST bodies a command may spread over lines, and all may be in one JSON array.
} proto_framing;

/// A splitter cuts a stream into commands. It skips a byte-order mark, blank lines and comment lines, and takes LF or
/// CRLF.
typedef struct proto_splitter proto_splitter;

/// Makes a splitter that never holds much more than `message_bytes`. @return NULL if memory ran out.
proto_splitter *proto_splitter_create(proto_framing framing, uint64_t message_bytes);
void proto_splitter_destroy(proto_splitter *splitter);

/// Reads from `*bytes` up to the end of the next command, and moves `*bytes` and `*size` past what it read.
/// @return True with the command in `text`, valid until the next call on this splitter; false once `*size` is 0.
///     while (proto_splitter_feed(splitter, &bytes, &size, &text)) submit(proto_parse(limits, &text));
bool proto_splitter_feed(proto_splitter *splitter, const char **bytes, size_t *size, proto_text *text);

/// Ends the stream. @return True with a last command that had no newline, or was left open.
bool proto_splitter_finish(proto_splitter *splitter, proto_text *text);

/// Tells how many bytes it holds of a command that has yet to end.
size_t proto_splitter_unfinished(const proto_splitter *splitter);

/// A request is a parsed command, or the reason why a text is not a command.
typedef struct proto_request proto_request;

/// Copies a command's text, which the session parses when its turn comes. A parsed command can take forty times the
/// memory of its text, so one that waits is kept as text.
/// @return NULL if memory ran out. Submit that too: it is answered with an error.
proto_request *proto_request_create(const proto_limits *limits, const proto_text *text);

/// Does the same, but parses the text at once.
proto_request *proto_parse(const proto_limits *limits, const proto_text *text);

/// Frees a request that will not be submitted after all. NULL is allowed.
void proto_request_destroy(proto_request *request);

// ---- Messages

/// A message is one reply or event: a line of JSON. Subscribers share it, by reference count.
typedef struct proto_message proto_message;

/// Gives the JSON, and writes its length to `size`. A newline follows it, not counted: TCP and files write `*size + 1`
/// bytes.
const char *proto_message_text(const proto_message *message, size_t *size);

/// Returns true for a reply with `"ok":false`, and for the events `failed` and `closing`.
bool proto_message_is_error(const proto_message *message);

/// Gives a place for the transport to keep the message's framed form, so that it is framed once for all subscribers. It
/// is NULL at first, and whatever is stored is given to free() with the last reference.
void **proto_message_cache(proto_message *message);

/// Gives back the reference that proto_session_take handed out. A message may outlive its session and its hub.
void proto_message_release(proto_message *message);

// ---- The hub

/// A hub holds all the worlds, by name.
typedef struct proto_hub proto_hub;

/// tokens.h describes these.
typedef struct proto_tokens proto_tokens;

typedef struct proto_hub_def {
    proto_limits limits;
    const char *version; ///< `hello` reports it. This and `kernel` must outlive the hub.
    const char *kernel;  ///< It means the same as orr_world_def.kernel.
    bool clockless;      ///< The host will not run ticks: only `step` moves a world. Default false.
    bool paused;         ///< Whether `main` starts paused. Default false.
    const char *scene;   ///< The built-in scene that `main` starts as. Default NULL: empty, in its default bounds.
    /// In place of `scene`, this is a saved scene, or a script that builds `main` from an empty world with no bounds.
    const char *script;
    size_t script_size;
    /// These are the source of the rules that `main` gets after its scene, in UTF-8, and what errors call it. Default
    /// NULL.
    const char *rules, *rules_file;
    const proto_tokens *tokens; ///< They must outlive the hub. Default NULL: every session may do everything.
    bool pins_worlds;           ///< It holds each session to the world that it was opened with. Default false.
    /// This is called with a world as each tick leaves it, and before the first of an epoch. Ticks that a world sleeps
    /// through count as one. It may only read. It may be NULL.
    void (*trace)(void *context, const char *world, uint64_t epoch, orr_world *engine);
    void *trace_context;
    /// This is called with each line that a world's rules print, and with each error of theirs as FILE:LINE: MESSAGE,
    /// but not with one that keeps repeating. Any thread may call it, without the lock. It may be NULL.
    void (*rules_said)(void *context, const char *world, bool is_error, const char *text);
    void *rules_context;
} proto_hub_def;

proto_hub_def proto_hub_def_default(void);

/// A failure says why a hub could not be made.
typedef struct proto_failure {
    uint64_t line; ///< The line of the script's command that failed, or 0.
    bool in_rules; ///< Whether the rules were refused. The message then names their file.
    char message[400];
} proto_failure;

/// Makes a hub with its world `main`. Its time starts at 0. @return NULL, with `failure` filled in.
proto_hub *proto_hub_create(const proto_hub_def *def, proto_failure *failure);

/// Close every session first.
void proto_hub_destroy(proto_hub *hub);

/// Gives the name of the built-in scene with this index, from 0, or NULL past the last.
const char *proto_scene_name(size_t index);

/// Tells whether this may be a world's name: [A-Za-z0-9_-]{1,64}.
bool proto_world_name_valid(const char *name);

/// Gives a world's engine, to read and never to change, or NULL. Valid until the hub next runs a command.
orr_world *proto_hub_engine(proto_hub *hub, const char *name);

/// This is how U+0000 is held in a name, where a zero byte would end it. No valid UTF-8 has these bytes.
#define PROTO_NUL "\xC0\x80"

/// Gives a body's name, or NULL. Valid until the hub next runs a command or a tick.
const char *proto_hub_body_name(const proto_hub *hub, const char *name, orr_body_id body);

/// Pauses a world whose log has not begun: before proto_hub_start_logs, or as it is recovered.
void proto_hub_pause(proto_hub *hub, const char *name);

// ---- Time. After any call on a hub or its sessions, proto_hub_deadline and proto_hub_busy may have changed.

#define PROTO_NEVER UINT64_MAX

/// Tells the time, in ns since the hub was made; it never goes back. It costs nothing and runs nothing. Call it before
/// submitting and before running ticks: it is how a sleeping world knows its tick. Call it after them too: that gives
/// `stats` its `tick_cost`.
void proto_hub_set_time(proto_hub *hub, uint64_t now_ns);

/// Gives the time when the next tick is due or a player's grace is over, in the same ns, or PROTO_NEVER if there is
/// none.
uint64_t proto_hub_deadline(const proto_hub *hub);

/// Runs a slice of the due ticks of the world that is most overdue. Deadlines do not drift; a world more than 0.25 s
/// late drops the rest of that time. Repeat it for as long as the loop can spare. @return False if none was due.
bool proto_hub_tick(proto_hub *hub);

/// Has the worlds destroyed, but for `main`, that have had no command, subscriber or session in them for this long.
/// Call it several times in that period.
void proto_hub_expire(proto_hub *hub, uint64_t idle_ns);

/// Tells whether proto_hub_work has anything to do: a `step` is under way, commands that waited can now run, or a world
/// is to be recovered or tidied up.
bool proto_hub_busy(const proto_hub *hub);

/// Does one slice of that work, taking worlds and sessions in turn: one command, or about a millisecond of ticks (at
/// least one tick). Take messages between slices. @return proto_hub_busy.
bool proto_hub_work(proto_hub *hub);

// ---- Sessions

/// A session is one connection: its current world, its subscriptions, and its commands and messages in order.
typedef struct proto_session proto_session;

/// This counts the memory that messages take from when a session is given them until their last release, however many
/// share each.
typedef struct proto_output_usage {
    uint64_t bytes;
    uint64_t limit; ///< Past it, every message calls its session's `notify`. The rest is up to the host.
} proto_output_usage;

typedef struct proto_session_def {
    const char *world; ///< The current world's name, which need not exist but must be valid. NULL means `main`.
    const char *token; ///< It acts as if given to `hello`, and may be NULL.
    /// This is called when a message arrives in an empty queue, and when proto_session_state or proto_session_waiting
    /// may have changed. It is called from inside other calls on the hub, so it must only note that the session needs a
    /// look, and call nothing here. It may be NULL.
    void (*notify)(void *context);
    void *context;
    /// All of a hub's sessions share it, and it must outlive their messages. It may be NULL.
    proto_output_usage *usage;
} proto_session_def;

/// @return NULL if memory ran out.
proto_session *proto_session_open(proto_hub *hub, const proto_session_def *def);

/// Ends its grabs, subscriptions and `step`, removes its temporary bodies and worlds, drops its unanswered commands,
/// and frees it. Its players get their grace, and commands accepted with `at_tick` still run. Its `notify` is not
/// called again.
void proto_session_close(proto_session *session);

/// Takes over a request and answers it exactly once, in the order submitted. It runs at once, unless it is a long
/// `step`, has to wait behind one, or half the backlog is untaken: then proto_hub_work goes on with it.
void proto_session_submit(proto_session *session, proto_request *request);

/// Tells how many submitted commands are not yet answered. Stop reading from a client while this is above 0 (or a small
/// bound): the session sets no bound of its own.
size_t proto_session_waiting(const proto_session *session);

/// Gives the memory that those commands take while they wait.
size_t proto_session_waiting_bytes(const proto_session *session);

/// Gives the next message, with a reference that is now the caller's, or NULL.
proto_message *proto_session_take(proto_session *session);

/// Says that the client is not keeping up; stop taking messages meanwhile. Its snapshots are skipped, and when this is
/// cleared it is sent the newest. Other messages queue, up to `backlog_bytes`; past that the queue ends with a
/// `closing` event and the state is PROTO_SESSION_DROPPED.
void proto_session_set_congested(proto_session *session, bool congested);

/// The client has half-closed: nothing more will be submitted. Once all is answered, its grabs end.
void proto_session_end_input(proto_session *session);

/// Tells whether it has shown a good token, or needs none.
bool proto_session_is_admitted(const proto_session *session);

/// Ends its messages with a `closing` event that gives this reason, and makes its state PROTO_SESSION_DROPPED. The code
/// is `limit`, or `unauthorized` if it is not admitted.
void proto_session_drop(proto_session *session, const char *reason);

typedef enum proto_state {
    PROTO_SESSION_OPEN,     ///< Its input has not ended, or is not all answered.
    PROTO_SESSION_WATCHING, ///< It is all answered, but subscribes to a running world. TCP stays; a POST ends.
    PROTO_SESSION_DONE,     ///< Its input has ended and is answered. Take what is left, send it, and close.
    /// It passed its backlog, or lost a message to lack of memory. Treat it as done, but do not wait long.
    PROTO_SESSION_DROPPED,
} proto_state;

proto_state proto_session_state(const proto_session *session);

#endif
