/// Builds jointed machines in a sweep's frame, in each of the ways that must give the same motion.
#ifndef ORRERY_TESTS_RIGS_H
#define ORRERY_TESTS_RIGS_H

#include "floors.h"

/// Stands for the ground where a body's id is expected.
enum { GROUND = 0 };

typedef struct rig {
    orr_world *world;
    orr_body_id ground; ///< A body that does not move and meets nothing, or 0 if the ground is each link's anchor.
    int ends;           ///< How it is decided which body of a link is its `a`.
    rng source;
} rig;

/// Makes a world, and draws what its ground is and which way round its links are.
rig draw_rig(bool gravity);

/// A link that holds a part to a base. The functions below speak of the part against the base, whichever is `a`.
typedef struct joint {
    orr_link_def def;
    orr_link_id id; ///< It is 0 until add_joint.
    double sign;    ///< The link's own travel over that of the part against the base: 1 or -1.
} joint;

/// Describes a link from a point of the base to a point of the part. Both are given in the case's frame.
joint span(rig *machine, orr_link_kind kind, orr_body_id base, orr_body_id part, orr_pos from, orr_pos to);

/// The same, where the two points are one. The axis is the frame's x.
joint pin(rig *machine, orr_link_kind kind, orr_body_id base, orr_body_id part, double x, double y);

/// Lays the axis at an angle to the frame's x.
void aim(const rig *machine, joint *link, double angle);
void limit(joint *link, double lower, double upper);
void drive(joint *link, double speed, double most_force);

/// Adds the link to the world, or changes it if it is there already.
joint add_joint(const rig *machine, joint link);

/// The part's turn or travel against the base, and its rate, as the engine reports them.
static inline double travel_of(const rig *machine, const joint *link) {
    double travel = NAN;
    require_true(orr_link_travel(machine->world, link->id, &travel, NULL) == ORR_OK);
    return link->sign * travel;
}

static inline double rate_of(const rig *machine, const joint *link) {
    float rate = NAN;
    require_true(orr_link_travel(machine->world, link->id, NULL, &rate) == ORR_OK);
    return link->sign * rate;
}

/// The distance between a link's two points.
double gap_in(const rig *machine, const joint *link);

/// A box, capsule or polygon that lies from one point to another. Its centre of mass is midway between them.
orr_body_def bar(figure_kind kind, orr_pos from, orr_pos to, double thickness, double mass);
figure_kind draw_bar_kind(void);

/// A box, circle or other figure whose centre of mass is its origin, `size` wide and at most that high.
const figure *draw_part(const char *name, double size);

/// Draws a mass from 1 g up, such that `ratio` times it is at most 1 t.
double draw_mass_under(double ratio);

/// The point at a distance from the frame's origin, at an angle to its x.
orr_pos polar(double distance, double angle);

#endif
