/// A joint is a few rows, each of which holds one combination of its two bodies' velocities. joint_kinds.c says what
/// the rows of each kind are; joints.c solves them.
#ifndef ORRERY_JOINTS_JOINT_ROWS_H
#define ORRERY_JOINTS_JOINT_ROWS_H

#include "joints/joints.h"

/// Fills in the rows of a joint as its bodies stand. Those that hold exactly come first.
void orr_build_joint_rows(const orr_step *step, orr_joint *joint);

#endif
