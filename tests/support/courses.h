/// Characters, and the ground that they are tried on. All is in the case's frame, whose y is against gravity. The
/// course is mirrored half of the time, so its x is "ahead", and may be to the character's left.
#ifndef ORRERY_TESTS_COURSES_H
#define ORRERY_TESTS_COURSES_H

#include "sweep.h"

typedef struct course {
    orr_world *world;
    double gravity;
    double ahead;     ///< 1 if ahead is to the right, or else -1.
    orr_body_def def; ///< Of the character, which has all its numbers set.
    double half_width, half_height;
    orr_body_id id;      ///< Of the character, once it has been placed.
    orr_body_def ground; ///< Each body of the ground has its type, velocity and material. It starts static.
} course;

/// Draws a frame, a gravity of any direction, a material for the ground, and a box or capsule with the default numbers.
course draw_course(void);

/// Lays ground that is solid below a line of points, which never goes back. It is a chain, segments, tiles, a compound
/// or one polygon, and its edges are cut at a drawn pitch.
void lay_profile(const course *self, const orr_pos *points, int count);
#define LAY_PROFILE(self, ...) lay_profile(self, (orr_pos[]){__VA_ARGS__}, COUNT(((orr_pos[]){__VA_ARGS__})))

/// Places a body whose place, angle and velocity are those of the course.
orr_body_id place_on_course(const course *self, orr_body_def def);

/// Places the character so that it just touches ground that goes through a point at a slope.
void put_character(course *self, double x, double y, double slope);

/// The same, and then lets it come to stand.
void stand_character(course *self, double x, double y, double slope);

pose pose_on_course(const course *self, orr_body_id id);

/// Returns the character's pose, with the y of its feet.
pose feet_of(const course *self);
orr_ground ground_of(const course *self);

orr_drive_result drive_character(const course *self, orr_drive wish);
void walk(const course *self, double speed);
bool jump(const course *self, double speed);

/// Advances, and requires that the character is on the ground after every tick.
void advance_on_ground(const course *self, int ticks);

/// Returns how many ticks it takes to go a distance at a speed, with some to spare for starting.
int ticks_for(double distance, double speed);

#endif
