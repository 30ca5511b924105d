// Restitution for boxes, polygons and capsules, which bounce in the solver. Circles bounce in ccd/toi_solver.c.
//
// A contact that has just stopped an approach gives back a fraction of that speed. Both points of a flat landing must
// do so together, so this takes several iterations.
#include "narrow_phase/narrow_phase.h"
#include "solver/solver.h"

enum { ITERATIONS = 12 };

#define FOR_RESTITUTION_CONTACTS(contact, point)                                                                       \
    for (uint32_t i_ = 0; i_ < graph->restitution_contacts.count; i_++)                                                \
        if ((contact = &step->contacts.at[graph->restitution_contacts.at[i_]],                                         \
             point = &step->contact_points.at[graph->restitution_contacts.at[i_]]))

static float normal_speed_at(const orr_step *step, const orr_contact *contact, const orr_contact_point *point) {
    return vec_dot(orr_relative_vel(step, contact->a, contact->b, point->arms), point->normal);
}

void orr_prepare_restitution(orr_step *step, const orr_constraint_graph *graph) {
    const orr_contact *contact;
    orr_contact_point *point;
    FOR_RESTITUTION_CONTACTS(contact, point) {
        const orr_pack *pack = orr_pack_of(step, contact);
        const float approach = -normal_speed_at(step, contact, point);
        const bool loaded = approach * orr_mass_along(step->world, contact->a, contact->b, point->arms, point->normal) <
                            pack->normal_impulse[contact->lane % 8];

        const bool bounces = approach > step->solver.bounce_threshold && !loaded;
        point->restitution_speed =
            bounces ? approach * orr_mix_materials(step->world, contact->a, contact->b).restitution : 0.0f;
    }
}

void orr_apply_restitution(orr_step *step, const orr_constraint_graph *graph) {
    const orr_contact *contact;
    orr_contact_point *point;
    uint32_t bouncing = 0;
    FOR_RESTITUTION_CONTACTS(contact, point) {
        if (orr_pack_of(step, contact)->normal_impulse[contact->lane % 8] == 0.0f) point->restitution_speed = 0.0f;
        bouncing += point->restitution_speed > 0.0f;
    }
    for (int iteration = 0; iteration < ITERATIONS && bouncing > 0; iteration++) {
        FOR_RESTITUTION_CONTACTS(contact, point) {
            if (point->restitution_speed == 0.0f) continue;
            orr_pack *pack = orr_pack_of(step, contact);
            const uint32_t lane = contact->lane % 8;
            const float more = maxf((point->restitution_speed - normal_speed_at(step, contact, point)) *
                                        orr_constants_of(step, contact)->normal_mass[lane],
                                    -pack->normal_impulse[lane]);
            pack->normal_impulse[lane] += more;
            pack->total_normal_impulse[lane] += more;
            orr_apply_impulse(step, contact->a, vec_scale(point->normal, -more), point->arms.a);
            orr_apply_impulse(step, contact->b, vec_scale(point->normal, more), point->arms.b);
            if (iteration == ITERATIONS - 1)
                pack->normal_impulse[lane] = pack->tangent_impulse[lane] =
                    0.0f; // A bounce must not warm start the next substep.
        }
    }
}
