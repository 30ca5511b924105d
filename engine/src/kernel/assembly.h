/// The lanes of a joint pack that a pass is working on, and what a joint's rows do to its bodies.
#ifndef ORRERY_KERNEL_ASSEMBLY_H
#define ORRERY_KERNEL_ASSEMBLY_H

#include "core/wide_records.h"
#include "kernel/kernel.h"

/// The pointers to lanes are moved along to the first of these lanes, so that W names them in any array of eight.
typedef struct assembly {
    const orr_solver *solver;
    const orr_joint_plan *plan;
    const orr_joint_node *nodes;
    const uint32_t *later;
    orr_joint_pack *pack;
    orr_joint_lanes *joints;
    orr_body_lanes *bodies;
    orr_block_lanes *blocks;
    uint32_t lane_count; ///< How many lanes from the first of these have an assembly.
    int iterations;
} assembly;

#define W(array) (*(wide *)(array))
#define FOR_ROWS(row) _Pragma("GCC unroll 3") for (int row = 0; row < ORR_JOINT_ROWS; row++)
#define FOR_SIDES(side) _Pragma("GCC unroll 2") for (int side = 0; side < 2; side++)
#define ORR_PASS static __attribute__((noinline))

enum { XX, YY, ZZ, YX, ZX, ZY }; ///< The entries of a symmetric block.

/// A number for each row of a joint.
typedef struct wide_three {
    wide at[ORR_JOINT_ROWS];
} wide_three;

typedef struct wide_twist {
    wide_vec linear;
    wide turn;
} wide_twist;

ORR_INLINE wide_vec get_vec(const orr_vec_lanes *from) {
    return (wide_vec){W(from->x), W(from->y)};
}
ORR_INLINE void set_vec(orr_vec_lanes *to, wide_vec value) {
    W(to->x) = value.x;
    W(to->y) = value.y;
}
ORR_INLINE wide_twist get_twist(const orr_twist_lanes *from) {
    return (wide_twist){{W(from->x), W(from->y)}, W(from->turn)};
}
ORR_INLINE void set_twist(orr_twist_lanes *to, wide_twist value) {
    W(to->x) = value.linear.x;
    W(to->y) = value.linear.y;
    W(to->turn) = value.turn;
}
ORR_INLINE void set_twist_where(wide_mask wanted, orr_twist_lanes *to, wide_twist value) {
    W(to->x) = wide_select(wanted, value.linear.x, W(to->x));
    W(to->y) = wide_select(wanted, value.linear.y, W(to->y));
    W(to->turn) = wide_select(wanted, value.turn, W(to->turn));
}
ORR_INLINE wide_vec wide_plus(wide_vec a, wide_vec b) {
    return (wide_vec){a.x + b.x, a.y + b.y};
}
ORR_INLINE wide wide_clamp(wide x, wide low, wide high) {
    return wide_min(wide_max(x, low), high);
}
ORR_INLINE wide wide_length(wide_vec a) {
    return wide_sqrt(wide_dot(a, a));
}
ORR_INLINE wide_mask wide_none(void) {
    return wide_of(0.0f) > 0.0f;
}

ORR_INLINE orr_body_lanes *body_at(const assembly *s, uint32_t index, int side) {
    return &s->bodies[s->nodes[index].body[side]];
}

/// One joint of an assembly. It is passed by value, so that what is constant in it is folded into the code.
typedef struct joint_ref {
    orr_joint_lanes *lanes;
    orr_body_lanes *body[2];
    uint32_t index, other_side;
    unsigned geometry, roles[ORR_JOINT_ROWS];
} joint_ref;

ORR_INLINE joint_ref joint_as(const assembly *s, uint32_t index, unsigned geometry, unsigned first, unsigned second,
                              unsigned third) {
    return (joint_ref){&s->joints[index],     {body_at(s, index, 0), body_at(s, index, 1)}, index, 0, geometry,
                       {first, second, third}};
}

ORR_INLINE joint_ref joint_at(const assembly *s, uint32_t index) {
    const orr_joint_node *node = &s->nodes[index];
    joint_ref j = joint_as(s, index, node->geometry, node->roles[0], node->roles[1], node->roles[2]);
    j.other_side = node->other_side;
    return j;
}

/// Runs a statement on the joint `j`. The commonest forms of joint each get a copy of it with their roles folded in.
#define WITH_JOINT(s, index, statement)                                                                                \
    do {                                                                                                               \
        const orr_joint_node *node_ = &(s)->nodes[index];                                                              \
        if (node_->form == ORR_FREE_HINGE) {                                                                           \
            const joint_ref j = joint_as(s, index, ORR_PIN, ROW_FIXED, ROW_FIXED, ROW_STEADIED);                       \
            statement;                                                                                                 \
        } else if (node_->form == ORR_RIGID_PIN) {                                                                     \
            const joint_ref j = joint_as(s, index, ORR_PIN, ROW_FIXED, ROW_FIXED, node_->roles[2]);                    \
            statement;                                                                                                 \
        } else if (node_->form == ORR_RAIL) {                                                                          \
            const joint_ref j = joint_as(s, index, ORR_AXIS, node_->roles[0], ROW_FIXED, ROW_FIXED);                   \
            statement;                                                                                                 \
        } else {                                                                                                       \
            const joint_ref j = joint_at(s, index);                                                                    \
            statement;                                                                                                 \
        }                                                                                                              \
    } while (0)

/// Returns the velocity of the second point less that of the first.
ORR_INLINE wide_vec point_velocity(const orr_joint_lanes *joint, wide_twist a, wide_twist b) {
    return wide_sub(wide_step(b.linear, wide_perp(get_vec(&joint->arm[1])), b.turn),
                    wide_step(a.linear, wide_perp(get_vec(&joint->arm[0])), a.turn));
}

ORR_INLINE wide row_speed(joint_ref j, int row) {
    const orr_joint_lanes *joint = j.lanes;
    const wide_twist a = get_twist(&j.body[0]->velocity);
    const wide_twist b = get_twist(&j.body[1]->velocity);
    return wide_dot(get_vec(&joint->linear[row]), wide_sub(b.linear, a.linear)) +
           (W(joint->lever[1][row]) * b.turn - W(joint->lever[0][row]) * a.turn);
}

ORR_INLINE wide_three speeds_of(const assembly *s, joint_ref j) {
    if (j.geometry == ORR_PIN) {
        const wide_twist a = get_twist(&j.body[0]->velocity);
        const wide_twist b = get_twist(&j.body[1]->velocity);
        const wide_vec apart = point_velocity(j.lanes, a, b);
        return (wide_three){{apart.x, apart.y, b.turn - a.turn}};
    }
    wide_three speeds = {{row_speed(j, 0), row_speed(j, 1), row_speed(j, 2)}};
    if (j.other_side) speeds.at[0] += row_speed(joint_at(s, j.other_side), 0);
    return speeds;
}

/// Gives the second body an impulse and takes it from the first. Each has its own angular impulse.
ORR_INLINE void push_ends(joint_ref j, wide_vec impulse, wide twist_a, wide twist_b) {
    orr_body_lanes *a = j.body[0];
    orr_body_lanes *b = j.body[1];
    W(a->velocity.x) -= W(a->inv_mass) * impulse.x;
    W(a->velocity.y) -= W(a->inv_mass) * impulse.y;
    W(a->velocity.turn) -= W(a->inv_inertia) * twist_a;
    W(b->velocity.x) += W(b->inv_mass) * impulse.x;
    W(b->velocity.y) += W(b->inv_mass) * impulse.y;
    W(b->velocity.turn) += W(b->inv_inertia) * twist_b;
}

ORR_INLINE void push_joint(const assembly *s, joint_ref j, wide_three impulses) {
    const orr_joint_lanes *joint = j.lanes;
    const wide *p = impulses.at;
    if (j.geometry == ORR_PIN) {
        const wide_vec impulse = {p[0], p[1]};
        push_ends(j, impulse, wide_cross(get_vec(&joint->arm[0]), impulse) + p[2],
                  wide_cross(get_vec(&joint->arm[1]), impulse) + p[2]);
        return;
    }
    wide_vec impulse = wide_scale(get_vec(&joint->linear[0]), p[0]);
    wide twist[2] = {W(joint->lever[0][0]) * p[0], W(joint->lever[1][0]) * p[0]};
    FOR_ROWS(row) {
        if (row == 0) continue;
        impulse = wide_step(impulse, get_vec(&joint->linear[row]), p[row]);
        FOR_SIDES(side) twist[side] += W(joint->lever[side][row]) * p[row];
    }
    push_ends(j, impulse, twist[0], twist[1]);
    if (!j.other_side) return;
    const orr_joint_lanes *other = &s->joints[j.other_side];
    push_ends(joint_at(s, j.other_side), wide_scale(get_vec(&other->linear[0]), p[0]), W(other->lever[0][0]) * p[0],
              W(other->lever[1][0]) * p[0]);
}

#endif
