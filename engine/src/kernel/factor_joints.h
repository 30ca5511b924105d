/// The direct solve of an assembly: a sparse LDL' factorisation, with a 3 x 3 block for each pair of joints that share
/// a body. The plan's order eliminates a tree from its leaves, which adds no block and takes linear time (Baraff 1996).
/// A loop adds a few.
///
/// With the mobility A and the firmness F of the rows, the changes x of their impulses solve (1 + F A) x = what each
/// lacks. A row that is not firm at all then simply gets what it lacks, and the matrix keeps its shape whichever rows
/// hold.
#ifndef ORRERY_KERNEL_FACTOR_JOINTS_H
#define ORRERY_KERNEL_FACTOR_JOINTS_H

#include "kernel/assembly.h"

typedef struct wide_square {
    wide at[ORR_JOINT_ROWS][ORR_JOINT_ROWS];
} wide_square;

/// Returns the speeds that a joint's rows have if the body on one side moves so, but for the sign of that side.
ORR_INLINE wide_three speeds_from(const orr_joint_lanes *joint, bool is_pin, int side, wide_twist moved) {
    if (is_pin) {
        const wide_vec point = wide_step(moved.linear, wide_perp(get_vec(&joint->arm[side])), moved.turn);
        return (wide_three){{point.x, point.y, moved.turn}};
    }
    wide_three speeds;
    FOR_ROWS(row)
    speeds.at[row] = wide_dot(moved.linear, get_vec(&joint->linear[row])) + moved.turn * W(joint->lever[side][row]);
    return speeds;
}

/// Adds to a block what its two joints do to each other through one body.
ORR_INLINE void couple(const assembly *s, orr_block_lanes *block, uint32_t later, int later_side, uint32_t earlier,
                       int earlier_side, bool is_first) {
    const orr_body_lanes *body = body_at(s, later, later_side);
    const float sign = later_side == earlier_side ? 1.0f : -1.0f;
    const wide inv_mass = sign * W(body->inv_mass);
    const wide inv_inertia = sign * W(body->inv_inertia);
    wide_square added;
    if (s->nodes[later].geometry == ORR_PIN && s->nodes[earlier].geometry == ORR_PIN) {
        const wide_vec from = wide_perp(get_vec(&s->joints[earlier].arm[earlier_side]));
        const wide_vec to = wide_scale(wide_perp(get_vec(&s->joints[later].arm[later_side])), inv_inertia);
        added = (wide_square){{{inv_mass + to.x * from.x, to.x * from.y, to.x},
                               {to.y * from.x, inv_mass + to.y * from.y, to.y},
                               {inv_inertia * from.x, inv_inertia * from.y, inv_inertia}}};
    } else if (s->nodes[earlier].geometry == ORR_PIN) {
        FOR_ROWS(row) {
            const orr_joint_lanes *to = &s->joints[later];
            const wide_twist moved = {wide_scale(get_vec(&to->linear[row]), inv_mass),
                                      W(to->lever[later_side][row]) * inv_inertia};
            const wide_three speeds = speeds_from(&s->joints[earlier], true, earlier_side, moved);
            FOR_ROWS(column) added.at[row][column] = speeds.at[column];
        }
    } else {
        FOR_ROWS(column) {
            const orr_joint_lanes *from = &s->joints[earlier];
            const wide_twist moved = {wide_scale(get_vec(&from->linear[column]), inv_mass),
                                      W(from->lever[earlier_side][column]) * inv_inertia};
            const wide_three speeds =
                speeds_from(&s->joints[later], s->nodes[later].geometry == ORR_PIN, later_side, moved);
            FOR_ROWS(row) added.at[row][column] = speeds.at[row];
        }
    }
    if (is_first) {
        FOR_ROWS(row) FOR_ROWS(column) W(block->at[row][column]) = added.at[row][column];
    } else {
        FOR_ROWS(row) FOR_ROWS(column) W(block->at[row][column]) += added.at[row][column];
    }
}

/// Fills in a block from every dynamic body that its two joints, or their other sides, have in common.
ORR_INLINE void fill_block(const assembly *s, orr_block_lanes *block, uint32_t later, uint32_t earlier) {
    const uint32_t laters[] = {later, s->nodes[later].other_side};
    const uint32_t earliers[] = {earlier, s->nodes[earlier].other_side};
    bool is_first = true;
    for (int i = 0; i < (laters[1] ? 4 : 2); i++) {
        const uint32_t body = s->nodes[laters[i / 2]].body[i % 2];
        for (int j = 0; body < s->plan->dynamic_count && j < (earliers[1] ? 4 : 2); j++) {
            if (s->nodes[earliers[j / 2]].body[j % 2] != body) continue;
            couple(s, block, laters[i / 2], i % 2, earliers[j / 2], j % 2, is_first);
            is_first = false;
        }
    }
    if (is_first) FOR_ROWS(row) FOR_ROWS(column) W(block->at[row][column]) = wide_of(0.0f);
}

/// Returns the mass that a row has when all before it have answered.
ORR_INLINE wide mass_of(const orr_joint_lanes *joint, int row) {
    return W(joint->firmness[row]) * W(joint->yield[row]);
}

/// Finds a row's yield. @return Its mass.
ORR_INLINE wide eliminate_row(orr_joint_lanes *joint, int row, wide pivot) {
    W(joint->yield[row]) = 1.0f / (1.0f + W(joint->firmness[row]) * wide_positive(pivot));
    return mass_of(joint, row);
}

ORR_INLINE wide dot_three(const wide *a, const float (*b)[8]) {
    return a[0] * W(b[0]) + a[1] * W(b[1]) + a[2] * W(b[2]);
}

/// Takes what passes through a joint out of the blocks between the later ones. `weighted` is one block of its column,
/// times its masses.
ORR_INLINE void update_column(const assembly *s, const orr_joint_node *node, uint32_t block,
                              const wide_square *weighted) {
    orr_joint_lanes *later = &s->joints[s->later[block]];
    const orr_block_lanes *own = &s->blocks[block];
    FOR_ROWS(row) W(later->pivot[row]) -= dot_three(weighted->at[row], own->at[row]);
    W(later->pivot[YX]) -= dot_three(weighted->at[1], own->at[0]);
    W(later->pivot[ZX]) -= dot_three(weighted->at[2], own->at[0]);
    W(later->pivot[ZY]) -= dot_three(weighted->at[2], own->at[1]);
    for (uint32_t other = node->first_block; other < block; other++) {
        const orr_block_lanes *earlier = &s->blocks[other];
        uint32_t between = s->nodes[s->later[other]].first_block;
        while (s->later[between] != s->later[block]) between++;
        FOR_ROWS(row) FOR_ROWS(column) {
            W(s->blocks[between].at[row][column]) -= dot_three(weighted->at[row], earlier->at[column]);
        }
    }
}

ORR_INLINE void eliminate_joint(const assembly *s, uint32_t index) {
    const orr_joint_node *node = &s->nodes[index];
    orr_joint_lanes *joint = &s->joints[index];
    wide mass[ORR_JOINT_ROWS];
    mass[0] = eliminate_row(joint, 0, W(joint->pivot[XX]));
    const wide yx = W(joint->pivot[YX]) * mass[0];
    const wide zx = W(joint->pivot[ZX]) * mass[0];
    mass[1] = eliminate_row(joint, 1, W(joint->pivot[YY]) - yx * W(joint->pivot[YX]));
    const wide left = W(joint->pivot[ZY]) -= zx * W(joint->pivot[YX]);
    const wide zy = left * mass[1];
    mass[2] = eliminate_row(joint, 2, (W(joint->pivot[ZZ]) - zx * W(joint->pivot[ZX])) - zy * left);
    for (uint32_t block = node->first_block; block < node->end_block; block++) {
        wide_square weighted;
        FOR_ROWS(row) {
            float(*entries)[8] = s->blocks[block].at[row];
            W(entries[1]) -= W(entries[0]) * yx;
            W(entries[2]) -= W(entries[0]) * zx + W(entries[1]) * zy;
            FOR_ROWS(column) weighted.at[row][column] = W(entries[column]) * mass[column];
        }
        update_column(s, node, block, &weighted);
    }
}

ORR_PASS void factor(const assembly *shared) {
    const assembly own = *shared;
    const assembly *s = &own;
    for (uint32_t index = s->plan->joint_count; index-- > 0;) {
        const orr_joint_node *node = &s->nodes[index];
#pragma GCC unroll 6
        for (int entry = 0; entry < 6; entry++) W(s->joints[index].pivot[entry]) = W(s->joints[index].mobility[entry]);
        for (uint32_t block = node->first_block; block < node->end_block; block++)
            fill_block(s, &s->blocks[block], s->later[block], index);
    }
    for (uint32_t index = 0; index < s->plan->joint_count; index++) eliminate_joint(s, index);
}

/// Gives each joint the change that it would need if no later one changed, and tells the later ones. Each row waits
/// for the one before, so here and in substitute_back the products that need not wait are bracketed first.
ORR_INLINE void substitute_forward(const assembly *s, uint32_t index) {
    const orr_joint_node *node = &s->nodes[index];
    orr_joint_lanes *joint = &s->joints[index];
    wide x[ORR_JOINT_ROWS];
    FOR_ROWS(row) x[row] = W(joint->yield[row]) * W(joint->change[row]);
    x[1] -= (mass_of(joint, 1) * W(joint->pivot[YX])) * x[0];
    x[2] = (x[2] - (mass_of(joint, 2) * W(joint->pivot[ZX])) * x[0]) - (mass_of(joint, 2) * W(joint->pivot[ZY])) * x[1];
    FOR_ROWS(row) W(joint->change[row]) = x[row];
    for (uint32_t block = node->first_block; block < node->end_block; block++) {
        orr_joint_lanes *later = &s->joints[s->later[block]];
        const orr_block_lanes *own = &s->blocks[block];
        FOR_ROWS(row) W(later->change[row]) -= W(later->firmness[row]) * dot_three(x, own->at[row]);
    }
}

ORR_INLINE wide_three substitute_back(const assembly *s, uint32_t index) {
    const orr_joint_node *node = &s->nodes[index];
    orr_joint_lanes *joint = &s->joints[index];
    wide speed[] = {wide_of(0.0f), wide_of(0.0f), wide_of(0.0f)};
    for (uint32_t block = node->first_block; block < node->end_block; block++) {
        const orr_joint_lanes *later = &s->joints[s->later[block]];
        const orr_block_lanes *own = &s->blocks[block];
        FOR_ROWS(column) {
            speed[column] += W(own->at[0][column]) * W(later->change[0]) + W(own->at[1][column]) * W(later->change[1]) +
                             W(own->at[2][column]) * W(later->change[2]);
        }
    }
    wide x[ORR_JOINT_ROWS];
    FOR_ROWS(row) x[row] = W(joint->change[row]) - mass_of(joint, row) * speed[row];
    x[1] -= (mass_of(joint, 1) * W(joint->pivot[ZY])) * x[2];
    x[0] = (x[0] - (mass_of(joint, 0) * W(joint->pivot[ZX])) * x[2]) - (mass_of(joint, 0) * W(joint->pivot[YX])) * x[1];
    return (wide_three){{x[0], x[1], x[2]}};
}

/// Solves for the changes of the impulses, and applies them in the lanes that are `wanted`.
ORR_PASS void substitute(const assembly *shared, wide_mask wanted) {
    const assembly own = *shared;
    const assembly *s = &own;
    for (uint32_t index = 0; index < s->plan->joint_count; index++) substitute_forward(s, index);
    for (uint32_t index = s->plan->joint_count; index-- > 0;) {
        orr_joint_lanes *joint = &s->joints[index];
        wide_three change = substitute_back(s, index);
        FOR_ROWS(row) {
            W(joint->change[row]) = change.at[row];
            change.at[row] = wide_keep(wanted, change.at[row]);
            W(joint->impulse[row]) += change.at[row];
        }
        WITH_JOINT(s, index, push_joint(s, j, change));
    }
}

#endif
