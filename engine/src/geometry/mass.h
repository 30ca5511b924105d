/// The mass of a body's shapes, and the circles that fit inside and around them.
#ifndef ORRERY_GEOMETRY_MASS_H
#define ORRERY_GEOMETRY_MASS_H

#include "geometry/shape.h"

/// Returns the mass that a def's densities give, with what its radii add; or 1 kg if it has no area.
double orr_mass_from_density(const orr_body_def *def);

/// `geometry` must have been built from `def`, and be whole but for its mass data.
orr_mass_data orr_compute_mass_data(const orr_geometry *geometry, const orr_body_def *def);

#endif
