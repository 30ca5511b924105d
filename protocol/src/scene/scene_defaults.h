/// These defaults are what a scene of version 1 means by a field that it leaves out. Stored files rely on these values,
/// so they never change, whatever becomes of the defaults of commands. A field that is added later gets the value here
/// with which a body or link acts as it did before there was such a field.
#ifndef ORRERY_PROTOCOL_SCENE_SCENE_DEFAULTS_H
#define ORRERY_PROTOCOL_SCENE_SCENE_DEFAULTS_H

#include "simulation/fields/entities.h"

extern const orr_settings proto_scene_default_settings;
extern const sim_rules_settings proto_scene_default_rules_settings;
extern const sim_body_spec proto_scene_default_body;
extern const sim_link_spec proto_scene_default_link;
extern const sim_grab_spec proto_scene_default_grab;

/// Turns a body that was read from a scene into one that means the same to the engine, whatever that implies today.
void proto_scene_body_to_engine(orr_body_def *def, bool has_mass);

/// Does the reverse: it fills in each unset field that a reader of the scene would take for something else.
void proto_scene_body_from_engine(orr_body_def *def);

#endif
