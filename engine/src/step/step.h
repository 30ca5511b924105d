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

bool orr_update_awake_set(orr_world *world);       // roster.c
bool orr_move_sleeping_contacts(orr_world *world); // shelves.c
bool orr_update_active_links(orr_world *world);    // active_links.c
bool orr_build_rod_chains(orr_world *world);       // paths.c
bool orr_find_area_constraints(orr_world *world);  // skins.c
/// Lists in `scratch` the bodies that will leave their boxes in the tree.
uint32_t orr_predict_motion(orr_world *world);                   // motion.c
bool orr_update_pairs(orr_world *world, uint32_t escaped);       // neighbours.c
bool orr_find_contacts(orr_world *world);                        // contacts.c
bool orr_colour_contacts(orr_world *world);                      // colours.c
bool orr_pack_contacts(orr_world *world, orr_step_arena *arena); // packs.c
void orr_limit_depenetration(orr_world *world);                  // heaps.c
void orr_prepare_rods(orr_world *world);                         // rods.c
void orr_prepare_springs(orr_world *world);                      // springs.c
void orr_prepare_joints(orr_world *world);                       // joints.c

// In each substep.
void orr_update_circle_contacts(orr_world *world); // levered.c
void orr_prepare_restitution(orr_world *world);    // rebounds.c
void orr_integrate_velocities(orr_world *world);   // motion.c
void orr_solve_springs(orr_world *world);          // springs.c
void orr_solve_grabs(orr_world *world);            // springs.c
void orr_solve_joints(orr_world *world);           // joints.c
void orr_solve_rods(orr_world *world);             // rods.c
void orr_solve_area_constraints(orr_world *world); // skins.c
/// Moves every body in a straight line. Lists in `scratch` those that are not where they were expected.
uint32_t orr_integrate_positions(orr_world *world); // motion.c
/// Looks back along those lines, from time -h to 0, and bends them where bodies have met.
bool orr_solve_impacts(orr_world *world, uint32_t off_course); // impacts.c
void orr_release_frozen(orr_world *world);                     // jams.c
void orr_remove_excess_rod_energy(orr_world *world);           // rods.c
void orr_relax_joints(orr_world *world);                       // joints.c
void orr_apply_restitution(orr_world *world);                  // rebounds.c

// When the substeps are done.
void orr_finish_orbits(orr_world *world);        // motion.c
bool orr_has_overflowed(const orr_world *world); // overflow.c
bool orr_store_contacts(orr_world *world);       // touches.c
bool orr_update_sensors(orr_world *world);       // sensors.c
bool orr_find_removals(orr_world *world);        // losses.c
void orr_commit_rods(orr_world *world);          // rods.c
void orr_commit_springs(orr_world *world);       // springs.c
void orr_commit_joints(orr_world *world);        // joints.c
void orr_update_sleep_timers(orr_world *world);  // sleep.c
void orr_commit_motion(orr_world *world);        // motion.c
void orr_sleep_islands(orr_world *world);        // sleep.c
void orr_commit_removals(orr_world *world);      // losses.c
void orr_clear_fast_bodies(orr_world *world);    // impacts.c

// In place of a tick that has overflowed.
void orr_stop_awake_bodies(orr_world *world); // overflow.c

/// Makes void the impulses that were remembered for the bodies that are flagged BODY_EDITED.
void orr_clear_edited_impulses(orr_world *world); // roster.c

/// A tick whose impacts take more work than this, which is ten seconds or more, is dropped. A body that is in the way
/// of a search counts 1, and an impact that is taken from the queue counts 16. Both depend on the state alone.
#define ORR_IMPACT_WORK_MAX (1u << 30)

#define ORR_TIME_TO_SLEEP 1.0f ///< s.

#endif
