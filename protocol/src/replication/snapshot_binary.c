// The format is described in docs/binary.md.
#include "replication/snapshot_formats.h"

#include <stdlib.h>

enum {
    VARINT_SIZE_MAX = 10,
    HEAD_SIZE_MAX = ORR_BINARY_PREFIX_SIZE + 3 + WORLD_NAME_MAX + VARINT_SIZE_MAX + 2 * sizeof(double),
    RECORD_SIZE_MAX = 1 + (1 + ORR_BINARY_VALUES) * VARINT_SIZE_MAX,
};

static uint8_t *put_unsigned(uint8_t *at, uint64_t value) {
    for (; value >= 0x80; value >>= 7) *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

static uint8_t *put_signed(uint8_t *at, int64_t value) {
    return put_unsigned(at, value < 0 ? 2 * ~(uint64_t)value + 1 : 2 * (uint64_t)value);
}

static uint8_t *put_fixed(uint8_t *at, uint64_t value, int size) {
    for (int i = 0; i < size; i++) *at++ = (uint8_t)(value >> 8 * i);
    return at;
}

static uint8_t *put_double(uint8_t *at, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return put_fixed(at, bits, sizeof bits);
}

static uint8_t *put_head(uint8_t *at, const sim_world *world, const quantised_state *now, bool full) {
    *at++ = ORR_BINARY_VERSION;
    *at++ = (uint8_t)strlen(world->name);
    for (const char *letter = world->name; *letter; letter++) *at++ = (uint8_t)*letter;
    *at++ = full ? ORR_BINARY_FULL : 0;
    at = put_double(put_unsigned(at, sim_tick(world)), now->time);
    return full ? put_double(at, now->grid.per_unit) : at;
}

// Writes the changes in a body's rates, and then what the prediction from them gets wrong.
static uint8_t *put_motion(uint8_t *at, uint8_t *control, const quantised_walk *walk, double half_interval,
                           bool teleported) {
    static const quantised_body unseen = {0};
    const int64_t *was = (walk->was ? walk->was : &unseen)->value;
    const int64_t *now = walk->now->value;
    if (now[ORR_BINARY_VX] != was[ORR_BINARY_VX] || now[ORR_BINARY_VY] != was[ORR_BINARY_VY]) {
        *control |= ORR_BINARY_HAS_VEL;
        at = put_signed(at, now[ORR_BINARY_VX] - was[ORR_BINARY_VX]);
        at = put_signed(at, now[ORR_BINARY_VY] - was[ORR_BINARY_VY]);
    }
    if (now[ORR_BINARY_SPIN] != was[ORR_BINARY_SPIN]) {
        *control |= ORR_BINARY_HAS_SPIN;
        at = put_signed(at, now[ORR_BINARY_SPIN] - was[ORR_BINARY_SPIN]);
    }

    int64_t correction[ORR_BINARY_AXES];
    bool near = !teleported;
    for (int axis = 0; axis < ORR_BINARY_AXES; axis++) {
        const int rate = axis + ORR_BINARY_AXES;
        correction[axis] = now[axis] - was[axis] - orr_binary_travel(was[rate], now[rate], half_interval);
        near &= llabs(correction[axis]) <= 1;
    }
    if (near) {
        *control |= (uint8_t)((correction[0] + 1) + 3 * (correction[1] + 1) + 9 * (correction[2] + 1));
        return at;
    }
    *control |= teleported ? ORR_BINARY_JUMP : ORR_BINARY_FAR;
    for (int axis = 0; axis < ORR_BINARY_AXES; axis++) at = put_signed(at, correction[axis]);
    return at;
}

static void write_records(proto_json *out, const quantised_state *now, const snapshot_plan *plan) {
    const double half_interval = plan->full ? 0 : (now->time - plan->before->time) / 2;
    orr_body_id last = 0;
    for (quantised_walk walk = {.before = plan->full ? NULL : plan->before, .after = now};
         quantised_walk_next(&walk);) {
        const orr_body_id id = (walk.now ? walk.now : walk.was)->id;
        const bool teleported = snapshot_shows_teleport(plan, id);
        if (!teleported && snapshot_is_at_rest(&walk)) continue;
        uint8_t *control = (uint8_t *)proto_json_reserve(out, RECORD_SIZE_MAX);
        if (!control) return;

        const uint64_t gap = id - last - 1;
        *control = gap > 0 ? ORR_BINARY_HAS_GAP : 0;
        uint8_t *at = gap > 0 ? put_unsigned(control + 1, gap) : control + 1;
        if (walk.now) {
            at = put_motion(at, control, &walk, half_interval, teleported);
        } else {
            *control |= ORR_BINARY_LEFT;
        }
        out->size += (size_t)(at - control);
        last = id;
    }
}

proto_message *proto_snapshot_as_binary(const sim_world *world, const quantised_state *now, const snapshot_plan *plan) {
    proto_json out = {0};
    uint8_t *start = (uint8_t *)proto_json_reserve(&out, HEAD_SIZE_MAX + 2 * RECORD_SIZE_MAX);
    if (!start) return NULL;
    out.size = (size_t)(put_head(start + ORR_BINARY_PREFIX_SIZE, world, now, plan->full) - start);
    write_records(&out, now, plan);

    start = (uint8_t *)out.bytes;
    *start = ORR_BINARY_MARK;
    put_fixed(start + 1, out.size - ORR_BINARY_PREFIX_SIZE, ORR_BINARY_PREFIX_SIZE - 1);
    return proto_message_of_bytes(&out, MESSAGE_SNAPSHOT);
}
