/// A mirror is a subscriber's copy of a world's moving bodies, kept from its snapshots as a client would, in either
/// format.
#ifndef ORRERY_TESTS_PROTOCOL_MIRROR_H
#define ORRERY_TESTS_PROTOCOL_MIRROR_H

#include "client.h"

#include <protocol/binary.h>

enum { MIRROR_IDS = 1024 };

typedef struct mirrored_body {
    bool shown, jump;
    double value[ORR_BINARY_VALUES];
} mirrored_body;

typedef struct mirror {
    client *client;
    bool takes_deltas, hears_of_leaving;
    orr_binary_view view;
    mirrored_body bodies[MIRROR_IDS]; ///< They are indexed by id.
    bool has_snapshot;                ///< Whether one has come since the last `world` event.
    int snapshots, full_snapshots;
    size_t last_size; ///< The size of the latest message.
} mirror;

/// Subscribes, in place of any earlier subscription. `fields` are those of the command, written with '.
void mirror_subscribe(mirror *self, const char *fields);

/// Takes and applies the messages that are there. Fails if a delta lists a body for no reason, or if `entered` and
/// `left` do not fit the bodies.
void mirror_read(mirror *self);

/// Gives the six numbers of a body in a reply or a JSON snapshot.
mirrored_body mirror_body_of(const cJSON *body);

void mirror_free(mirror *self);

#endif
