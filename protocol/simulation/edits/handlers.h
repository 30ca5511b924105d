/// The handlers of several edits share these functions.
#ifndef ORRERY_SIMULATION_EDITS_HANDLERS_H
#define ORRERY_SIMULATION_EDITS_HANDLERS_H

#include "simulation/edits/edits.h"

/// Estimates the memory that the engine takes for a body's shapes and points.
size_t sim_geometry_weight(const orr_body_def *def);

/// Estimates the memory that the engine takes for an entity with such geometry, with its share of a tick's scratch.
size_t sim_entity_weight(sim_entity_kind kind, size_t geometry_weight);

/// Gives a new entity its metadata, charges it to the actor, and tells the observers.
bool sim_note_added(sim_world *world, sim_entity_kind kind, uint64_t id, const sim_metadata *given,
                    size_t geometry_weight, sim_error *error);

/// Makes the actor's connection the owner in `metadata` if the body is to be temporary, and otherwise nobody.
bool sim_derive_owner(const sim_world *world, bool temporary, sim_metadata *metadata, sim_error *error);

/// Lays values, which are a sim_link_spec, over a link.
bool sim_set_link(sim_world *world, orr_link_id id, sim_values values, sim_error *error);

/// Each of these stores in `member`, and returns, a value that depends on where bodies stand. That is `computed`,
/// unless the edit has run before and found another.
float sim_resolve_float(sim_values values, float *member, float computed);
orr_vec2 sim_resolve_vec2(sim_values values, orr_vec2 *member, orr_vec2 computed);
orr_pos sim_resolve_pos(sim_values values, orr_pos *member, orr_pos computed);

/// Stores the entity that an edit has found for itself.
void sim_resolve_id(sim_values values, sim_ref *member, uint64_t id);

#endif
