#include "ragdoll.h"

#define HALF_TURN 3.14159265f

enum { GROUND_CATEGORY = 1, RAGDOLL_CATEGORY = 2 };

/// A bone is an upright capsule. Heights are in metres above the feet, and angles in half turns.
typedef struct bone {
    float height;       ///< Of the body's origin.
    float bottom, top;  ///< Of the capsule's end centres, above the origin.
    float radius, drag; ///< As in orr_body_def.
    bool has_foot;
    int parent;         ///< The index of the bone that it is hinged to, or -1.
    float pivot;        ///< The height of that hinge.
    float rest;         ///< The hinge's angle that counts as 0.
    float lower, upper; ///< The hinge's limits.
    float friction;     ///< The most torque with which the hinge resists, N m.
} bone;

static const bone bones[RAGDOLL_BONES] = {
    {0.95f, -0.02f, 0.02f, 0.095f, 0, false, -1, 0, 0, 0, 0, 0},                        // hip
    {1.2f, -0.135f, 0.135f, 0.09f, 0, false, 0, 1.0f, 0, -0.25f, 0, 0.025f},            // torso
    {1.475f, -0.038f, 0.039f, 0.075f, 0.1f, false, 1, 1.4f, 0, -0.3f, 0.1f, 0.0125f},   // head
    {0.775f, -0.125f, 0.125f, 0.06f, 0, false, 0, 0.9f, 0, -0.05f, 0.4f, 0.05f},        // left thigh
    {0.475f, -0.155f, 0.125f, 0.045f, 0, true, 3, 0.625f, 0, -0.5f, -0.02f, 0.025f},    // left shin
    {0.775f, -0.125f, 0.125f, 0.06f, 0, false, 0, 0.9f, 0, -0.05f, 0.4f, 0.05f},        // right thigh
    {0.475f, -0.155f, 0.125f, 0.045f, 0, true, 5, 0.625f, 0, -0.5f, -0.02f, 0.025f},    // right shin
    {1.225f, -0.125f, 0.125f, 0.035f, 0, false, 1, 1.35f, 0, -0.1f, 0.8f, 0.025f},      // left upper arm
    {0.975f, -0.125f, 0.125f, 0.03f, 0.1f, false, 7, 1.1f, 0.25f, -0.2f, 0.3f, 0.005f}, // left forearm
    {1.225f, -0.125f, 0.125f, 0.035f, 0, false, 1, 1.35f, 0, -0.1f, 0.8f, 0.025f},      // right upper arm
    {0.975f, -0.125f, 0.125f, 0.03f, 0.1f, false, 9, 1.1f, 0.25f, -0.2f, 0.3f, 0.005f}, // right forearm
};

/// A foot is slippery, and meets only the ground.
static orr_shape_def foot(void) {
    static const orr_vec2 corners[] = {{-0.03f, -0.185f}, {0.11f, -0.185f}, {0.11f, -0.16f}, {-0.03f, -0.14f}};
    orr_shape_def def = orr_shape_def_default();
    def.shape = ORR_POLYGON;
    def.points = corners;
    def.point_count = 4;
    def.radius = 0.015f;
    def.own = ORR_OWN_FRICTION | ORR_OWN_MASK;
    def.friction = 0.05f;
    def.mask = GROUND_CATEGORY;
    return def;
}

static orr_body_id add_bone(builder *scene, const bone *part, orr_pos feet, int32_t group) {
    orr_shape_def shapes[] = {orr_shape_def_default(), foot()};
    shapes[0].shape = ORR_CAPSULE;
    shapes[0].pos.y = (part->bottom + part->top) / 2;
    shapes[0].angle = HALF_TURN / 2;
    shapes[0].length = part->top - part->bottom;
    shapes[0].radius = part->radius;

    orr_body_def def = orr_body_def_default();
    def.shape = ORR_COMPOUND;
    def.shapes = shapes;
    def.shape_count = part->has_foot ? 2 : 1;
    def.pos = (orr_pos){feet.x, feet.y + part->height};
    def.drag = part->drag;
    def.friction = RAGDOLL_FRICTION;
    def.rolling_resistance = 0.0f;
    def.category = RAGDOLL_CATEGORY;
    def.mask = GROUND_CATEGORY | RAGDOLL_CATEGORY;
    def.group = group;
    return build_body(scene, &def);
}

void build_ragdoll(builder *scene, orr_pos feet, int32_t group) {
    orr_body_id ids[RAGDOLL_BONES];
    for (int i = 0; i < RAGDOLL_BONES; i++) {
        const bone *part = &bones[i];
        ids[i] = add_bone(scene, part, feet, group);
        if (part->parent < 0) continue;
        orr_link_def def = orr_link_def_default();
        def.kind = ORR_HINGE;
        def.a = ids[part->parent];
        def.b = ids[i];
        def.at_a.y = part->pivot - bones[part->parent].height;
        def.at_b.y = part->pivot - part->height;
        def.angle = part->rest * HALF_TURN;
        def.limited = true;
        def.lower = part->lower * HALF_TURN;
        def.upper = part->upper * HALF_TURN;
        def.max_motor_force = part->friction;
        build_link(scene, &def);
    }
}
