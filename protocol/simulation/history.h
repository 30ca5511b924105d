/// A world's recent past, for `rewind`: an image now and then, and the edits and ticks that came after each.
#ifndef ORRERY_PROTOCOL_HISTORY_H
#define ORRERY_PROTOCOL_HISTORY_H

#include "simulation/base/array.h"
#include "simulation/base/error.h"
#include "simulation/state/actor.h"

struct world;

typedef struct history {
    double seconds;     ///< The setting.
    pointer_list spans; ///< The oldest first.
    size_t bytes;
} history;

/// These three keep it up to date. If memory runs out, the past is forgotten and the world goes on.
void history_before_ticks(struct world *home);
void history_after_ticks(struct world *home, double dt, uint64_t ticks);
void history_note_edit(struct world *home, sender who, const char *text);

/// Makes `past`, an empty world, what `home` was on reaching `tick`. History begins as the world leaves a tick, so
/// at that first tick it has the commands that ran there.
bool history_recall(const struct world *home, uint64_t tick, struct world *past, fault *why);

/// Forgets what came after the tick that the world has been taken back to.
void history_cut(struct world *home);

void history_clear(struct world *home);

#endif
