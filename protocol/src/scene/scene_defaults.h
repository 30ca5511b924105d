/// What a scene of version 1 means by a field that it leaves out. Stored files rely on these values, so they never
/// change, whatever becomes of the defaults of commands. A field that is added later gets the value here with which a
/// body or link acts as it did before there was such a field.
#ifndef ORRERY_PROTOCOL_SCENE_DEFAULTS_H
#define ORRERY_PROTOCOL_SCENE_DEFAULTS_H

#include "simulation/fields/entities.h"

extern const orr_settings scene_default_settings;
extern const body_spec scene_default_body;
extern const link_spec scene_default_link;
extern const grab_spec scene_default_grab;

/// Turns a body that was read from `entry` into one that means the same to the engine, whatever that implies today.
void scene_body_to_engine(orr_body_def *def, const cJSON *entry);

/// The reverse: fills in each unset field that a reader of the scene would take for something else.
void scene_body_from_engine(orr_body_def *def);

#endif
