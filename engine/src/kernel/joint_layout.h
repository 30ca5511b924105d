/// The data that the joint kernel runs over. An assembly is a set of joints that are solved at once. Its plan says
/// which joint holds which bodies and in what order they are eliminated, and up to eight assemblies with the same plan
/// share a pack. Each array of eight floats here has a lane for each of them.
#ifndef ORRERY_KERNEL_JOINT_LAYOUT_H
#define ORRERY_KERNEL_JOINT_LAYOUT_H

#include "kernel/layout.h"

/// Every joint has three rows, each of which is one speed of its second body against its first. Its geometry says
/// which.
enum {
    ORR_PIN,      ///< Along the world's x, along its y, and the turn.
    ORR_AXIS,     ///< Along an axis of the first body, across it, and the turn.
    ORR_DISTANCE, ///< Along the line between two points, and the turn of that line against each body.
    ORR_TYRE,     ///< As ORR_AXIS, but at the first body's point and not the second's.
    ORR_TURN,     ///< The turn alone, which is one side of a gear.
    ORR_CONTACT,  ///< The rows of a contact, which are filled in before each substep.
};

enum { ORR_JOINT_ROWS = 3, ORR_TURN_ROW = 2 };

#define ORR_NO_LIMIT 1e9f ///< A limit, or a speed, that no row reaches.

/// What acts on a row. A row with none of these bits is free.
enum {
    ROW_FIXED = 1 << 0,     ///< Its error is held at 0.
    ROW_LIMITED = 1 << 1,   ///< Its error is held between two limits.
    ROW_COMPLIANT = 1 << 2, ///< What holds it gives in proportion to the force.
    ROW_DRIVEN = 1 << 3,    ///< A motor or friction drives it, with a limited force.
    ROW_PAIRED = 1 << 4,    ///< The first two rows share that limit, as one vector.
    ROW_SPRUNG = 1 << 5,
    ROW_STEADIED = 1 << 6, ///< It is damped when a load would make light bodies zigzag.
    ROW_COUNTED = 1 << 7,  ///< Its whole turns are counted.
};

/// The forms of joint that the kernel has its own code for.
enum {
    ORR_ANY_JOINT,
    ORR_FREE_HINGE, ///< A hinge with no limits, motor or spring.
    ORR_RIGID_PIN,  ///< Any other hinge, or a rigid weld.
    ORR_RAIL,       ///< A slider.
};

/// A joint in a plan, and a column of 3 x 3 blocks in the plan's matrix.
typedef struct orr_joint_node {
    uint8_t geometry, roles[ORR_JOINT_ROWS];
    uint32_t body[2];
    uint32_t other_side; ///< The node of a gear's or pulley's second side, whose first row adds to this one's; or 0.
    uint32_t first_block, end_block;
    uint32_t form;
} orr_joint_node;

typedef struct orr_joint_plan {
    uint32_t first_node, joint_count;
    uint32_t node_count; ///< The joints come first, and then the other sides.
    /// The dynamic bodies come first, then a body for each end that is on any other, and last the world.
    uint32_t dynamic_count, body_count;
    uint32_t first_block, block_count; ///< A range of `later`.
    bool is_part;                      ///< Whether it is one of the chains that cover a larger mesh.
    bool has_loops, has_motors, has_contacts, is_grounded;
    bool has_choices; ///< Whether some row has limits or is driven, so that its law depends on the solution.
    bool too_dense;   ///< Whether it would cost too much to factor. No pack has such a plan.
} orr_joint_plan;

typedef struct orr_vec_lanes {
    float x[8], y[8];
} orr_vec_lanes;

/// A velocity and a spin, or a move and a turn.
typedef struct orr_twist_lanes {
    float x[8], y[8], turn[8];
} orr_twist_lanes;

typedef struct orr_body_lanes {
    uint32_t ref[8];
    float inv_mass[8], inv_inertia[8];
    orr_twist_lanes velocity;
    orr_twist_lanes given;    ///< The velocity that the pass began with.
    orr_twist_lanes expected; ///< The best guess at the velocity that the body will move at.
    orr_twist_lanes moved;    ///< Its move and turn in this tick.
    orr_vec_lanes rot;
    float angle[8];      ///< When the tick began.
    float least_mass[8]; ///< The body counts as no lighter than this. See carried_mass.c.
} orr_body_lanes;

/// The settings and the working values of a row that is more than fixed or steadied.
typedef struct orr_row_lanes {
    float lower[8], upper[8]; ///< A contact has only `lower`, which is its least speed.
    float motor_speed[8], max_force[8];
    float at_limit[8];       ///< It is -1 at the lower limit, 1 at the upper, and otherwise 0.
    float rest[8];           ///< The error at which the spring rests.
    float stiffness[8];      ///< The spring's, times h squared.
    float spring_impulse[8]; ///< What the spring gives in this substep if the row stands still.
} orr_row_lanes;

/// The fields that every joint uses come first. A symmetric block is its diagonal, and then 10, 20 and 21.
typedef struct orr_joint_lanes {
    orr_vec_lanes at[2];  ///< Each point, from its body's centre of mass and in its frame.
    orr_vec_lanes offset; ///< The vector from the first centre to the second when the tick began.
    float start_turn[8];
    orr_vec_lanes arm[2];
    float error[ORR_JOINT_ROWS][8];
    float mobility[6][8];              ///< The speeds that unit impulses give the rows, if no other joint acts.
    float rigidity[ORR_JOINT_ROWS][8]; ///< The firmness of a row that holds.
    float damping[ORR_JOINT_ROWS][8];  ///< The firmness of a row that does not.
    float impulse[ORR_JOINT_ROWS][8];
    float firmness[ORR_JOINT_ROWS][8]; ///< The impulse with which a row answers each unit of speed.
    float change[ORR_JOINT_ROWS][8];   ///< The impulse that a row lacks. The solve turns it into what is to be added.
    float pivot[6][8];
    float yield[ORR_JOINT_ROWS][8]; ///< 1 / (1 + firmness * pivot).
    float total_force[8];

    // These last from tick to tick. See orr_link_memory.
    float load[ORR_JOINT_ROWS][8], force[8];
    float turn[8];                     ///< The turn, less its whole turns.
    float angle[8];                    ///< The difference of angles that counts as no turn.
    float turns[8];                    ///< How many whole turns the last tick added.
    uint32_t source[8];                ///< As in orr_member.
    orr_vec_lanes anchor, anchor_rest; ///< A fixed world point, as the sum of two floats.

    orr_row_lanes rows[ORR_JOINT_ROWS];

    /// A row's speed is `linear` . (vb - va) + `lever[1]` * spin of b - `lever[0]` * spin of a. A pin has only its
    /// arms.
    orr_vec_lanes linear[ORR_JOINT_ROWS];
    float lever[2][ORR_JOINT_ROWS][8];
    orr_vec_lanes span, direction; ///< The vector between the two points, and the direction of the first row.
    orr_vec_lanes axis;
    float scale[8], base[8]; ///< The first row's error is `base` plus `scale` times what the geometry measures.
    float compliance[8];
    float spring_stiffness[8], spring_ratio[8];     ///< For a spring that is given by its stiffness.
    float stiffness_by_mass[8], damping_by_mass[8]; ///< For one that is given by its frequency.
} orr_joint_lanes;

/// A block below the diagonal: the speeds that a joint's impulses (the columns) give the rows of a later joint.
typedef struct orr_block_lanes {
    float at[ORR_JOINT_ROWS][ORR_JOINT_ROWS][8];
} orr_block_lanes;

typedef struct orr_joint_pack {
    float is_live[8];    ///< It is 1 where the pack solves an assembly in this tick, and otherwise 0.
    float is_touched[8]; ///< It is 1 where that has contacts which are solved apart from it.
    float is_woven[8];   ///< It is 1 where that is a chain of a mesh, and no body of it is in more than one other.
    float is_stale[8];   ///< It is 1 where the factors no longer fit the rows.
    float excess[8];     ///< The energy that its joints have added, and that has not been taken back.
    uint32_t plan, colour, lane_count;
    uint32_t first_joint, first_body, first_block;
    bool is_measured; ///< Whether the rows are those of the bodies as they stand.
    bool is_idle;     ///< Whether no lane is live.
    bool relaxes;     ///< Whether some lane is relaxed in every substep, and not only in the last.
    bool has_turned;  ///< Whether some hinge came to another whole turn in the last tick.
    uint32_t padding;
} orr_joint_pack;

/// A pass that only the chains of a mesh have, after ORR_RELAX. It is numbered apart from those of kernel.h.
enum { ORR_RELAX_AGAIN = -1 };

/// The joint kernel's view of some packs.
typedef struct orr_joint_view {
    const orr_joint_plan *plans;
    const orr_joint_node *nodes;
    const uint32_t *later; ///< The joint whose rows each block holds. Within a column they rise.
    orr_joint_pack *packs;
    orr_joint_lanes *joints;
    orr_body_lanes *bodies;
    orr_block_lanes *blocks;
    int iterations;
} orr_joint_view;

#endif
