/// The direct solver. Iteration passes a load on by one body at a time, and so makes a tall stack of small boxes limp,
/// and lets a heavy body sink into a light one and be thrown out again. A small group of contacts that is like that is
/// solved once more in each pass, all at once.
#ifndef ORRERY_SOLVER_DIRECT_SOLVER_H
#define ORRERY_SOLVER_DIRECT_SOLVER_H

#include "core/skyline.h"
#include "world/step_context.h"

enum { ORR_GROUP_CONTACTS_MAX = 512, ORR_NOT_DYNAMIC = UINT8_MAX };

/// A contact has three rows: the two ends of its manifold, and friction.
enum { ORR_FRICTION_ROW = 2, ORR_CONTACT_ROWS };

typedef struct orr_direct_row {
    float direction[2], lever[2]; ///< The levers are about the centres of a and of b.
    float bias;
    bool usable;             ///< Whether the row may have an impulse in this pass.
    bool holds;              ///< Whether the row is a constraint. If not, its impulse is `given`.
    bool factored;           ///< What `holds` was when the matrix was factored.
    double before;           ///< The impulse that has been applied.
    double low, high, given; ///< The bounds of its impulse, and the one that it is at.
    double free;             ///< What its impulse would be with no bounds and no change of velocity.
    double now, next;        ///< The same at the present change of velocity, and at the one that is being tried.
} orr_direct_row;

typedef struct orr_direct_contact {
    uint32_t lane;
    uint8_t body[2];  ///< The indices of a and b in the group, or ORR_NOT_DYNAMIC.
    bool is_manifold; ///< Whether the lane is in the manifold packs, or else in those of circles.
    uint32_t slot[2];
    float friction;
    orr_direct_row rows[ORR_CONTACT_ROWS];
} orr_direct_contact;

/// Dynamic bodies that are joined by contacts. The indices are into the lists of orr_direct_solver.
typedef struct orr_contact_group {
    uint32_t first_body, body_count, first_contact, contact_count;
    uint32_t first_entry, entry_count;
    double stiffness; ///< kg: the impulse of a row for each m/s that it is violated by.
    bool is_factored;
    bool is_wedged;  ///< Whether it has been left to the soft contacts for the rest of the tick.
    bool was_solved; ///< Whether this substep's ORR_SOLVE found a solution, which ORR_RELAX goes on from.
} orr_contact_group;

struct orr_direct_solver {
    ORR_ARRAY(orr_contact_group) groups;
    orr_indices bodies;
    ORR_ARRAY(orr_direct_contact) contacts;
    ORR_ARRAY(orr_skyline_row) rows; ///< Three for each body.
    ORR_ARRAY(double) entries;
};

/// Lists the small groups that need the direct solver. The contacts must be in their packs.
orr_pass_result orr_choose_direct_groups(orr_step *step, const orr_constraint_graph *graph, orr_direct_solver *direct);

/// Follows the kernel's ORR_SOLVE or ORR_RELAX.
void orr_solve_groups(orr_step *step, orr_direct_solver *direct, bool relaxing);

#endif
