/// A script cache holds a world's source, compiled. The simulation may replace the source at any time, by an undo or a
/// new epoch, so the cache is checked before each use.
#ifndef ORRERY_PROTOCOL_RULES_SCRIPT_CACHE_H
#define ORRERY_PROTOCOL_RULES_SCRIPT_CACHE_H

#include "rules/services.h"

typedef struct script_cache {
    sim_parcel *source;
    rules_script *script;
    unsigned handlers;
    char *input_bytes; ///< `input_form` points into these.
    cJSON *input_form; ///< It is NULL if the script has no INPUT.
    size_t heap;       ///< The memory that is counted against the worlds' budget.

    bool is_primed;           ///< Whether the script holds the next two.
    sim_parcel *state;        ///< It is shared, so that no other comes to have its address.
    uint64_t inputs_revision; ///< It is that of the world's players.

    rules_writer arguments, inputs;
    service_buffers buffers;
} script_cache;

/// Gives the world's cache, having compiled the rules if it was for another source or if they are `new`. Only new rules
/// print. @return NULL, with the cache as it was.
script_cache *proto_script_cache_of(proto_world *world, const sim_rules *rules, bool is_new, sim_error *error);

void proto_script_cache_count_heap(script_cache *self, sim_budget *memory, size_t heap);

/// NULL is allowed.
void proto_script_cache_free(script_cache *self, sim_budget *memory);

/// Writes a fault as FILE:LINE: MESSAGE.
void proto_fault_describe(const rules_fault *fault, const sim_rules *rules, bool at_top_level, sim_error *error);

#endif
