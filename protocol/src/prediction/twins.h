/// The twins are a client's two copies of a world. The confirmed one follows the server's input stream, and is never
/// wrong. The predicted one is the confirmed one with the client's guesses, run on to a later tick; it is made again
/// from the confirmed one whenever the stream holds anything but those guesses, on time.
#ifndef ORRERY_PROTOCOL_PREDICTION_TWINS_H
#define ORRERY_PROTOCOL_PREDICTION_TWINS_H

#include "prediction/guesses.h"
#include "prediction/ledger.h"
#include "prediction/picture.h"

/// A touch says that an entity changed in a tick. With the kind ENTITY_KINDS, the settings did.
typedef struct touch {
    uint64_t tick, id;
    sim_entity_kind kind;
} touch;

typedef struct twin {
    sim_observer observer;
    struct twins *both;
    proto_world *world;
    ARRAY_OF(touch) touches; ///< Those since the two were last known to agree.
} twin;

typedef ARRAY_OF(char *) name_list;

/// Zero it, and then set `hub`. It has no worlds until the first sync.
typedef struct twins {
    proto_hub *hub;
    twin confirmed, predicted;
    sim_actor actor;
    name_list players; ///< The names by which the rules' messages reach this client.

    double dt;     ///< The length of the stream's ticks.
    bool paused;   ///< Whether the server's world stands still.
    bool is_wrong; ///< Whether the predicted world has to be made again.
    bool failed;   ///< Whether memory has run out.
    guess_list guesses;
    ledger ledger;
    picture picture;
    sim_scratch scratch;
    uint64_t rollbacks, inputs, late_inputs;

    proto_outbox *outbox; ///< The client's subscription to the predicted world sends its events here.
    sim_pointer_array subscriptions;
    sim_parcel *told_state, *told_source;
} twins;

// ---- Following the server (confirming.c)

/// Takes a `sync` event. @return False if the world cannot be run here bit for bit.
bool proto_twins_sync(twins *self, const cJSON *event, sim_error *error);

typedef enum confirmation { CONFIRMED, DESYNCED, TOO_FAR_BEHIND } confirmation;

/// Takes an `inputs` event, and subtracts the ticks that it has to run from `ticks_left`. After any result but
/// CONFIRMED, the confirmed world is of no use until the next sync.
confirmation proto_twins_confirm(twins *self, const cJSON *event, uint64_t *ticks_left);

/// Takes the reply to a guess, if that is still one.
void proto_twins_answer(twins *self, uint64_t serial, bool ok);

// ---- Predicting (twins.c)

/// Makes a twin's world, empty and with this name, in place of the one that it has.
bool proto_twin_create(twins *self, twin *made, const char *name);

/// Takes over a guess, and applies it if it is due.
void proto_twins_guess(twins *self, guess made);

/// Makes the predicted world again if it is wrong, and runs it on to a tick. It stops short if the server has not been
/// heard from for long.
void proto_twins_predict(twins *self, uint64_t tick);

/// Gives the tick at which the predicted world stops, and waits to hear from the server.
uint64_t proto_twins_furthest_tick(const twins *self);

void proto_twins_free(twins *self);

// ---- Showing the predicted world to the client (showing.c)

/// Subscribes the client, in place of before, by its own command. That must be of good form.
bool proto_twins_subscribe(twins *self, const cJSON *command, sim_error *error);

/// Sends the client all that has changed since it was last called.
void proto_twins_show(twins *self);

void proto_twins_unsubscribe(twins *self);

#endif
