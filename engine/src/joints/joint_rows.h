/// A joint is a few rows of a Jacobian, each of which constrains one combination of its two bodies' velocities.
/// joint_rows.c builds the rows of each kind, and joint_solver.c solves them.
#ifndef ORRERY_JOINTS_JOINT_ROWS_H
#define ORRERY_JOINTS_JOINT_ROWS_H

#include "joints/joints.h"

/// Fills in the rows of a joint as its bodies stand. The rows of the kind ROW_EXACT come first.
void orr_build_joint_rows(const orr_step *step, orr_joint *joint);

#endif
