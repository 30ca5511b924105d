/// The passes of a tick, in the order in which step.c runs them. docs/physics.md explains them.
///
/// Until orr_commit_motion, a tick writes only to working arrays. So a pass that returns false, because it lacks
/// room, has woken a sleeper or has overflowed, can abandon the tick, and the next attempt starts from the same state.
#ifndef ORRERY_STEP_STEP_H
#define ORRERY_STEP_STEP_H

#include "geometry/walls.h"
#include "narrow_phase/collide.h"
#include "world/link.h"
#include "world/substep.h"

bool orr_call_roll(orr_world *world);       // roster.c
bool orr_shelve_contacts(orr_world *world); // shelves.c
bool orr_list_links(orr_world *world);      // active_links.c
bool orr_lay_paths(orr_world *world);       // paths.c
bool orr_find_skins(orr_world *world);      // skins.c
/// Lists in `scratch` the bodies that will leave their boxes in the tree.
uint32_t orr_predict_motion(orr_world *world);                // motion.c
bool orr_list_neighbours(orr_world *world, uint32_t escaped); // neighbours.c
bool orr_find_contacts(orr_world *world);                     // contacts.c
bool orr_colour_contacts(orr_world *world);                   // colours.c
bool orr_pack_contacts(orr_world *world, orr_bench *bench);   // packs.c
void orr_brake_heaps(orr_world *world);                       // heaps.c
void orr_load_rods(orr_world *world);                         // rods.c
void orr_load_springs(orr_world *world);                      // springs.c
void orr_load_joints(orr_world *world);                       // joints.c

// In each substep.
void orr_measure_levered(orr_world *world);      // levered.c
void orr_note_approaches(orr_world *world);      // rebounds.c
void orr_integrate_velocities(orr_world *world); // motion.c
void orr_pull_springs(orr_world *world);         // springs.c
void orr_pull_grabs(orr_world *world);           // springs.c
void orr_solve_joints(orr_world *world);         // joints.c
void orr_pull_rods(orr_world *world);            // rods.c
void orr_keep_areas(orr_world *world);           // skins.c
/// Moves every body in a straight line. Lists in `scratch` those that are not where they were expected.
uint32_t orr_integrate_positions(orr_world *world); // motion.c
/// Looks back along those lines, from time -h to 0, and bends them where bodies have met.
bool orr_resolve_impacts(orr_world *world, uint32_t off_course); // impacts.c
void orr_release_jams(orr_world *world);                         // jams.c
void orr_drain_rods(orr_world *world);                           // rods.c
void orr_relax_joints(orr_world *world);                         // joints.c
void orr_rebound_hulls(orr_world *world);                        // rebounds.c

// When the substeps are done.
void orr_finish_orbits(orr_world *world);        // motion.c
bool orr_has_overflowed(const orr_world *world); // overflow.c
bool orr_review_touches(orr_world *world);       // touches.c
bool orr_review_sensors(orr_world *world);       // sensors.c
bool orr_review_losses(orr_world *world);        // losses.c
void orr_commit_rods(orr_world *world);          // rods.c
void orr_commit_springs(orr_world *world);       // springs.c
void orr_commit_joints(orr_world *world);        // joints.c
void orr_time_rest(orr_world *world);            // sleep.c
void orr_commit_motion(orr_world *world);        // motion.c
void orr_sleep_islands(orr_world *world);        // sleep.c
void orr_commit_losses(orr_world *world);        // losses.c
void orr_dismiss_actors(orr_world *world);       // impacts.c

// In place of a tick that has overflowed.
void orr_hold_still(orr_world *world); // overflow.c

/// Makes void the impulses that were remembered for the bodies that are flagged BODY_EDITED.
void orr_forget_edited(orr_world *world); // roster.c

/// A tick whose impacts take more work than this, which is ten seconds or more, is dropped. A body that is in the way
/// of a search counts 1, and an impact that is taken from the queue counts 16. Both depend on the state alone.
#define ORR_IMPACT_WORK_MAX (1u << 30)

#define ORR_STILL_TIME 1.0f ///< s.

#endif
