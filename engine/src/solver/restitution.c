// Boxes, polygons and capsules bounce in the solver, not as events: a contact that has just stopped an approach then
// gives back its share of that speed. Both points of a flat landing must do so together, so they are passed over
// several times.
#include "narrow_phase/circle_pair.h"

enum { PASSES = 12 };

#define FOR_BOUNCY(contact, point)                                                                                     \
    for (uint32_t i_ = 0; i_ < world->bouncy.count; i_++)                                                              \
        if ((contact = &world->contacts.at[world->bouncy.at[i_]],                                                      \
             point = &world->touch_points.at[world->bouncy.at[i_]]))

static float parting_at(const orr_world *world, const orr_contact *contact, const orr_touch_point *point) {
    return vec_dot(orr_relative_vel(world, contact->a, contact->b, point->arms), point->normal);
}

void orr_note_approaches(orr_world *world) {
    const orr_contact *contact;
    orr_touch_point *point;
    FOR_BOUNCY(contact, point) {
        const orr_pack *pack = orr_pack_of(world, contact);
        const float approach = -parting_at(world, contact, point);
        const bool loaded = approach * orr_mass_along(world, contact->a, contact->b, point->arms, point->normal) <
                            pack->push[contact->lane % 8];

        const bool bounces = approach > world->solver.bounce_threshold && !loaded;
        point->rebound = bounces ? approach * orr_mix_surfaces(world, contact->a, contact->b).restitution : 0.0f;
    }
}

void orr_rebound_hulls(orr_world *world) {
    const orr_contact *contact;
    orr_touch_point *point;
    uint32_t bouncing = 0;
    FOR_BOUNCY(contact, point) {
        if (orr_pack_of(world, contact)->push[contact->lane % 8] == 0.0f) point->rebound = 0.0f;
        bouncing += point->rebound > 0.0f;
    }
    for (int pass = 0; pass < PASSES && bouncing > 0; pass++) {
        FOR_BOUNCY(contact, point) {
            if (point->rebound == 0.0f) continue;
            orr_pack *pack = orr_pack_of(world, contact);
            const uint32_t lane = contact->lane % 8;
            const float more = maxf((point->rebound - parting_at(world, contact, point)) *
                                        orr_makeup_of(world, contact)->normal_mass[lane],
                                    -pack->push[lane]);
            pack->push[lane] += more;
            pack->total_push[lane] += more;
            orr_give_impulse(world, contact->a, vec_scale(point->normal, -more), point->arms.a);
            orr_give_impulse(world, contact->b, vec_scale(point->normal, more), point->arms.b);
            if (pass == PASSES - 1)
                pack->push[lane] = pack->drag[lane] = 0.0f; // A blow is no load to start the next from.
        }
    }
}
