// These commands are what players do. Each first works out which player its connection acts as, and whether it may.
#include "commands/commands.h"
#include "hub/emit.h"
#include "hub/hub.h"
#include "hub/session.h"
#include "simulation/base/text.h"

#include <string.h>

// ---- Who acts

/// An identity is the player whom a command is for. Its name is empty if there is none.
typedef struct identity {
    char name[PLAYER_NAME_MAX + 1];
    bool needs_seat; ///< Whether the session is to take that player's seat if the command succeeds.
} identity;

static const char **player_of(const proto_call *self) {
    return &((sim_player_args *)self->args)->player;
}

// A token with a name is that player, and may take the place of one whom an admin made under that name. A token with no
// name is whichever player it joined as, and any of its connections may go on with that one.
static bool may_act_as(const proto_call *self, seat_span seats, const char *name) {
    const proto_credentials *shown = &self->session->credentials;
    const char *own = shown->name[0] ? shown->name : seats.count > 0 ? seats.items[0].name : NULL;
    if (own && strcmp(own, name) != 0) {
        return FAIL(self->error, FORBIDDEN, "player", "this connection is the player \"%s\", and cannot act as \"%s\"",
                    own, name);
    }
    const sim_player *player = sim_players_find(&self->world->sim.state.players, name);
    if (!player) {
        return own || self->command->edit == &sim_join ||
               FAIL(self->error, NOT_FOUND, "player", "there is no player \"%s\" here; join first", name);
    }
    return player->number == shown->player || (player->number == 0 && own) ||
           FAIL(self->error, FORBIDDEN, "player",
                "the player \"%s\" here is another token's; an admin can make it leave", name);
}

// A name that the command does not give is marked as resolved, so that the log and the history keep it. A scene and a
// log have no session, and are taken at their word.
static bool identify(proto_call *self, identity *who) {
    const char **player = player_of(self);
    *who = (identity){0};
    if (!self->session) return true;
    const proto_credentials *shown = &self->session->credentials;
    const seat_span seats = proto_seats_of(self->world, self->session);
    const char *name = *player ? *player : shown->name[0] ? shown->name : seats.count == 1 ? seats.items[0].name : NULL;
    if (!name) return true;
    if (shown->role != ROLE_ADMIN && !may_act_as(self, seats, name)) return false;

    memcpy(who->name, name, strlen(name) + 1);
    if (!*player) sim_values_mark(sim_values_of(self->values, player), sizeof *player, MARK_RESOLVED);
    *player = who->name;
    const sim_edit_type *edit = self->command->edit;
    const bool shows_presence = edit == &sim_join || (edit == &sim_input && shown->role != ROLE_ADMIN);
    who->needs_seat = shows_presence && !proto_seats_include(seats, name);
    return true;
}

static bool edit_as_player(proto_call *self, bool (*edit)(proto_call *self)) {
    identity who;
    if (!identify(self, &who)) return false;
    if (who.needs_seat &&
        !(proto_seats_reserve(self->world) && proto_world_register_owner(self->world, self->session->client)))
        return FAIL_FOR_MEMORY(self->error);
    hub_unlock(self->hub);
    const bool ok = proto_call_transact(self, edit);
    hub_lock(self->hub);
    if (ok && who.needs_seat) proto_seats_take(self->world, self->session, who.name);
    if (ok && self->command->edit == &sim_leave) proto_seats_clear(self->world, who.name);
    return ok;
}

// ---- join, leave and input

static bool apply_and_name(proto_call *self) {
    if (!proto_call_apply(self)) return false;
    proto_json_text(self->reply, "player_name", *player_of(self));
    return true;
}

static bool run_join_or_leave(proto_call *self) {
    return edit_as_player(self, apply_and_name);
}

static bool apply_input(proto_call *self) {
    const sim_input_args *args = self->args;
    if (!proto_call_apply(self)) return false;
    proto_json_integer(self->reply, "applies_at", args->applies_at);
    if (args->replaced) proto_json_bool(self->reply, "replaced", true);
    return true;
}

static bool run_input(proto_call *self) {
    return edit_as_player(self, apply_input);
}

// ---- emit

typedef struct emit_args {
    sim_message_args message;
    const cJSON *to;
    bool to_rules; ///< This and `players` are what `to` says.
    proto_recipients players;
} emit_args;

static bool read_recipients(proto_call *self, const cJSON *list, proto_recipients *players) {
    static const sim_field name_field = {"to", .type = FIELD_TEXT, .max = PLAYER_NAME_MAX};
    const int count = cJSON_GetArraySize(list);
    if (count > PLAYERS_MAX) return FAIL(self->error, LIMIT, "to", "to may list %d players at most", PLAYERS_MAX);
    players->names = proto_reader_allocate(&self->reader, (size_t)count * sizeof *players->names);
    if (!players->names) return false;
    for (const cJSON *item = list->child; item; item = item->next, players->count++) {
        if (proto_field_read(&self->reader, &name_field, item, (sim_values){.data = &players->names[players->count]}))
            continue;
        sim_error_place(self->error, "to", players->count);
        return false;
    }
    return true;
}

static bool check_emit(proto_call *self) {
    emit_args *args = self->args;
    const char *word = cJSON_GetStringValue(args->to);
    args->to_rules = word && sim_text_same_name(word, "rules");
    if (!args->to || args->to_rules) return true;
    return cJSON_IsArray(args->to) ? read_recipients(self, args->to, &args->players)
                                   : FAIL(self->error, BAD_VALUE, "to",
                                          "to must be \"rules\", or a list of players' names such as [\"ann\"]");
}

static bool emit_for_rules(proto_call *self) {
    const emit_args *args = self->args;
    if (args->to_rules) return FAIL(self->error, BAD_VALUE, "to", "rules cannot emit to themselves; call a function");
    return proto_rules_output_emit(self->world, args->to ? &args->players : NULL, args->message.data) ||
           FAIL_FOR_MEMORY(self->error);
}

static bool run_emit(proto_call *self) {
    const emit_args *args = self->args;
    if (self->world->sim.calls.running) return emit_for_rules(self);
    if (args->to_rules) return edit_as_player(self, proto_call_apply);
    if (self->session && self->session->credentials.role < ROLE_PLAY) {
        return FAIL(self->error, FORBIDDEN, "to", "the role input may emit only with \"to\":\"rules\"");
    }
    identity who;
    if (!identify(self, &who)) return false;
    hub_unlock(self->hub);
    const bool sent = proto_world_emit(self->world, (proto_sender){self->actor, args->message.player},
                                       args->to ? &args->players : NULL, args->message.data);
    hub_lock(self->hub);
    return sent || FAIL_FOR_MEMORY(self->error);
}

enum { PLAYS = NEEDS_WORLD | REDONE | IN_SCENE | FOR_INPUT };

#define REPLIES_WITH_NAME .reply = "player_name", .reply_type = "player_name: string"

// clang-format off
const proto_command proto_player_commands[] = {
    {.name = "join", .summary = "Enters a world's game as a player. Joining again changes nothing.", REPLIES_WITH_NAME,
     .example = "{'cmd':'join','player':'bob'}", .flags = PLAYS, .edit = &sim_join, .run = run_join_or_leave},

    {.name = "leave", .summary = "Takes a player out of a world's game.", REPLIES_WITH_NAME,
     .example = "{'cmd':'leave','player':'ann'}", .flags = PLAYS, .edit = &sim_leave, .run = run_join_or_leave},

    {.name = "input", .summary = "Gives a player's input, which holds for at least one tick, and until it is replaced.",
     .reply = "applies_at: the tick from which it holds; replaced: true if 8 were queued, so that it took the place of "
              "the last",
     .reply_type = "applies_at: number; replaced?: true",
     .example = "{'cmd':'input','player':'ann','data':{'x':1,'jump':true}}",
     .flags = PLAYS | OWNS_AT_TICK, .edit = &sim_input, .run = run_input},

    {.name = "emit", .summary = "Sends a message event to a world's subscribers, in order with the rest, or to its rules.",
     .example = "{'cmd':'emit','data':{'score':[2,1]}}",
     .flags = PLAYS | IN_RULES, .edit = &sim_message, .args_size = sizeof(emit_args), .check = check_emit,
     .run = run_emit,
     FIELDS({GROUP(sim_message_fields, offsetof(emit_args, message))},
            {MEMBER(emit_args, to), FIELD_ANY, .default_text = "every subscriber",
             .doc = "\"rules\", or a list of players' names."})},
    {0},
};
// clang-format on
