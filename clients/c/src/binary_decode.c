#include <protocol/binary.h>

#include <float.h>
#include <stdlib.h>
#include <string.h>

/// A reader keeps its first error, and returns zeros from then on.
typedef struct reader {
    const uint8_t *at, *end;
    const char *error;
} reader;

static void refuse(reader *in, const char *message) {
    if (!in->error) in->error = message;
    in->at = in->end;
}

static uint8_t read_byte(reader *in) {
    if (in->at < in->end) return *in->at++;
    refuse(in, "the binary snapshot is cut short");
    return 0;
}

static uint64_t read_unsigned(reader *in) {
    uint64_t value = 0;
    for (int shift = 0; shift < 63; shift += 7) {
        const uint8_t byte = read_byte(in);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) return value;
    }
    refuse(in, "the binary snapshot has a number that is too long");
    return 0;
}

static double read_double(reader *in) {
    uint64_t bits = 0;
    for (int shift = 0; shift < 64; shift += 8) bits |= (uint64_t)read_byte(in) << shift;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static int64_t read_signed(reader *in) {
    const uint64_t folded = read_unsigned(in);
    return folded & 1 ? -(int64_t)(folded >> 1) - 1 : (int64_t)(folded >> 1);
}

static void add_to(reader *in, int64_t *value, int64_t change) {
    *value += change;
    if (*value >= -ORR_BINARY_VALUE_MAX && *value <= ORR_BINARY_VALUE_MAX) return;
    refuse(in, "the binary snapshot has a number that is out of range");
    *value = 0;
}

// ---- The head

static void read_name(reader *in, char name[ORR_BINARY_NAME_MAX + 1]) {
    if (read_byte(in) != ORR_BINARY_VERSION) refuse(in, "the binary snapshot is of an unknown version");
    const size_t size = read_byte(in);
    if (size == 0 || size > ORR_BINARY_NAME_MAX) refuse(in, "the binary snapshot has no valid world name");
    size_t i = 0;
    for (; i < size && !in->error; i++) name[i] = (char)read_byte(in);
    name[i] = '\0';
}

static orr_binary_view read_head(reader *in, const orr_binary_view *before) {
    char name[ORR_BINARY_NAME_MAX + 1];
    read_name(in, name);
    const uint8_t flags = read_byte(in);
    if (flags & ~ORR_BINARY_FULL) refuse(in, "the binary snapshot has an unknown flag");
    orr_binary_view head = {.full = flags & ORR_BINARY_FULL};
    head.tick = read_unsigned(in);
    head.time = read_double(in);
    head.scale = head.full ? read_double(in) : before->scale;
    if (!head.full && before->scale == 0) refuse(in, "the binary snapshot is a delta, but no full one came before it");
    if (!(head.scale > 0 && head.scale <= DBL_MAX)) refuse(in, "the binary snapshot has no valid scale");
    return head;
}

// ---- The records

static void read_motion(reader *in, uint8_t control, double half_span, orr_binary_body *body) {
    const orr_binary_body was = *body;
    if (control & ORR_BINARY_HAS_VEL) {
        add_to(in, &body->value[ORR_BINARY_VX], read_signed(in));
        add_to(in, &body->value[ORR_BINARY_VY], read_signed(in));
    }
    if (control & ORR_BINARY_HAS_SPIN) add_to(in, &body->value[ORR_BINARY_SPIN], read_signed(in));

    const int kind = control & ORR_BINARY_KIND;
    for (int axis = 0, digits = kind; axis < ORR_BINARY_AXES; axis++, digits /= 3) {
        const int rate = axis + ORR_BINARY_AXES;
        const int64_t correction = kind < ORR_BINARY_FAR ? digits % 3 - 1 : read_signed(in);
        add_to(in, &body->value[axis], orr_binary_travel(was.value[rate], body->value[rate], half_span) + correction);
    }
    body->listed = true;
    body->jump = kind == ORR_BINARY_JUMP;
}

/// Makes the next view by merging the records with the bodies of the one before; both are in id order.
typedef struct merge {
    reader *in;
    const orr_binary_view *before;
    size_t passed; ///< The number of bodies in `before` that have been merged.
    orr_binary_view after;
    size_t bodies_capacity, left_capacity;
} merge;

// Returns `items`, moved if need be so that they have capacity for one more, or NULL.
static void *grow_for_one(reader *in, void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    *capacity = *capacity ? 2 * *capacity : 64;
    void *grown = *capacity < SIZE_MAX / item_size ? realloc(items, *capacity * item_size) : NULL;
    if (!grown) refuse(in, "there is no memory for the binary snapshot");
    return grown;
}

static void show(merge *self, orr_binary_body body) {
    orr_binary_view *after = &self->after;
    orr_binary_body *bodies = grow_for_one(self->in, after->bodies, after->count, &self->bodies_capacity, sizeof body);
    if (!bodies) return;
    after->bodies = bodies;
    after->bodies[after->count++] = body;
}

static void take_away(merge *self, uint64_t id) {
    orr_binary_view *after = &self->after;
    uint64_t *left = grow_for_one(self->in, after->left, after->left_count, &self->left_capacity, sizeof id);
    if (!left) return;
    after->left = left;
    after->left[after->left_count++] = id;
}

// A delta leaves the bodies that it does not list as they were; a full snapshot takes them away.
static void pass_bodies_below(merge *self, uint64_t id) {
    for (; self->passed < self->before->count && !self->in->error; self->passed++) {
        orr_binary_body body = self->before->bodies[self->passed];
        if (body.id >= id) return;
        body.listed = body.jump = body.entered = false;
        if (self->after.full) {
            take_away(self, body.id);
        } else {
            show(self, body);
        }
    }
}

static void merge_record(merge *self, uint8_t control, uint64_t id) {
    const orr_binary_view *before = self->before;
    pass_bodies_below(self, id);
    if (self->in->error) return;
    const bool known = self->passed < before->count && before->bodies[self->passed].id == id;
    const orr_binary_body *was = known ? &before->bodies[self->passed++] : NULL;

    if ((control & ~ORR_BINARY_HAS_GAP) == ORR_BINARY_LEFT && was) {
        take_away(self, id);
    } else if ((control & ORR_BINARY_KIND) > ORR_BINARY_JUMP) {
        refuse(self->in, "the binary snapshot has a record that makes no sense");
    } else {
        orr_binary_body body = was && !self->after.full ? *was : (orr_binary_body){.id = id};
        body.entered = !was;
        read_motion(self->in, control, self->after.full ? 0 : (self->after.time - before->time) / 2, &body);
        show(self, body);
    }
}

const char *orr_binary_decode(orr_binary_view *view, const void *snapshot, size_t size) {
    reader in = {.at = snapshot, .end = (const uint8_t *)snapshot + size};
    merge self = {.in = &in, .before = view, .after = read_head(&in, view)};
    for (uint64_t id = 0; in.at < in.end;) {
        const uint8_t control = read_byte(&in);
        id += 1 + (control & ORR_BINARY_HAS_GAP ? read_unsigned(&in) : 0);
        if (id > INT64_MAX) refuse(&in, "the binary snapshot has an id that is out of range");
        merge_record(&self, control, id);
    }
    pass_bodies_below(&self, UINT64_MAX);

    orr_binary_clear(in.error ? &self.after : view);
    if (!in.error) *view = self.after;
    return in.error;
}

const char *orr_binary_world(const void *snapshot, size_t size, char name[ORR_BINARY_NAME_MAX + 1]) {
    reader in = {.at = snapshot, .end = (const uint8_t *)snapshot + size};
    read_name(&in, name);
    return in.error;
}

void orr_binary_clear(orr_binary_view *view) {
    free(view->bodies);
    free(view->left);
    *view = (orr_binary_view){0};
}
