// Rectangles are first joined into rows and blocks. The pieces are then divided, as in a k-d tree, until a part has no
// more points than a polygon may, and each part is swept. So the work for a piece does not depend on the map's size.
#include "geometry/merge.h"

#include <stdlib.h>

enum { X, Y };
enum { DEPTH_MAX = 64 };

static int32_t *along(level_point *point, int axis) {
    return axis == X ? &point->x : &point->y;
}

// ---- Joining rectangles

// Lengthens a rectangle along an axis, if the next goes on from it.
static bool absorb(level_piece *piece, level_piece next, int axis) {
    const int across = axis == X ? Y : X;
    const bool goes_on = !piece->points && !next.points && *along(&piece->min, across) == *along(&next.min, across) &&
                         *along(&piece->max, across) == *along(&next.max, across) &&
                         *along(&piece->min, axis) <= *along(&next.min, axis) &&
                         *along(&next.min, axis) <= *along(&piece->max, axis);
    if (goes_on && *along(&next.max, axis) > *along(&piece->max, axis)) piece->max = next.max;
    return goes_on;
}

bool level_pieces_add(level_job *job, level_pieces *pieces, level_piece piece) {
    if (pieces->count > 0 && absorb(&pieces->items[pieces->count - 1], piece, X)) return level_spend(job, 1);
    return level_spend(job, piece.point_count) && LEVEL_APPEND(job, pieces, piece);
}

static int compare_columns(const void *left, const void *right) {
    const level_piece *a = left;
    const level_piece *b = right;
    const int32_t differences[] = {a->min.x - b->min.x, a->max.x - b->max.x, a->min.y - b->min.y, a->max.y - b->max.y};
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        if (differences[i] != 0) return differences[i];
    }
    return 0;
}

static void join_rows(level_pieces *pieces) {
    qsort(pieces->items, pieces->count, sizeof(level_piece), compare_columns);
    size_t last = 0;
    for (size_t i = 1; i < pieces->count; i++) {
        if (!absorb(&pieces->items[last], pieces->items[i], Y)) pieces->items[++last] = pieces->items[i];
    }
    pieces->count = last + 1;
}

// ---- Dividing

typedef struct part {
    level_piece *pieces;
    size_t count;
    unsigned depth;
} part;

static level_piece bounds_of(part whole) {
    level_piece bounds = whole.pieces[0];
    for (const level_piece *each = whole.pieces; each < whole.pieces + whole.count; each++) {
        if (each->min.x < bounds.min.x) bounds.min.x = each->min.x;
        if (each->min.y < bounds.min.y) bounds.min.y = each->min.y;
        if (each->max.x > bounds.max.x) bounds.max.x = each->max.x;
        if (each->max.y > bounds.max.y) bounds.max.y = each->max.y;
    }
    return bounds;
}

// Gives the start of a piece that is nearest to the middle, so that a cut there follows the grid.
static int32_t cut_of(part whole, level_piece bounds, int axis) {
    const int32_t middle = (*along(&bounds.min, axis) + *along(&bounds.max, axis)) / 2;
    int32_t cut = *along(&bounds.min, axis);
    for (size_t i = 0; i < whole.count; i++) {
        const int32_t start = *along(&whole.pieces[i].min, axis);
        if (abs(start - middle) < abs(cut - middle)) cut = start;
    }
    return cut;
}

// Counts the pieces on one side of a cut, and stores them unless `half` is NULL. Only rectangles are cut in two.
static size_t take_half(part whole, int axis, int32_t cut, bool is_upper, level_piece *half) {
    size_t count = 0;
    for (size_t i = 0; i < whole.count; i++) {
        level_piece piece = whole.pieces[i];
        const bool starts_below = *along(&piece.min, axis) < cut;
        if (!piece.points && starts_below && *along(&piece.max, axis) > cut) {
            *along(is_upper ? &piece.min : &piece.max, axis) = cut;
        } else if (starts_below == is_upper) {
            continue;
        }
        if (half) half[count] = piece;
        count++;
    }
    return count;
}

static void merge_part(const level_merger *self, part whole);

// A cut is of no use if it leaves all the pieces on one side, or goes through many of them.
static bool divide_along(const level_merger *self, part whole, level_piece bounds, int axis) {
    const int32_t cut = cut_of(whole, bounds, axis);
    const size_t lower = take_half(whole, axis, cut, false, NULL);
    const size_t upper = take_half(whole, axis, cut, true, NULL);
    const size_t added = lower + upper - whole.count;
    if (lower == whole.count || upper == whole.count || added > whole.count / 4) return false;
    level_piece *half = calloc(whole.count, sizeof *half);
    if (!half) (void)LEVEL_FAIL_FOR_MEMORY(self->job);
    for (int side = 0; half && side < 2 && level_spend(self->job, added); side++)
        merge_part(self, (part){half, take_half(whole, axis, cut, side, half), whole.depth + 1});
    free(half);
    return true;
}

static void divide(const level_merger *self, part whole) {
    const level_piece bounds = bounds_of(whole);
    const bool is_wide = bounds.max.x - bounds.min.x >= bounds.max.y - bounds.min.y;
    if (whole.depth < DEPTH_MAX &&
        (divide_along(self, whole, bounds, is_wide ? X : Y) || divide_along(self, whole, bounds, is_wide ? Y : X))) {
        return;
    }
    const size_t half = whole.count / 2;
    merge_part(self, (part){whole.pieces, half, whole.depth + 1});
    merge_part(self, (part){whole.pieces + half, whole.count - half, whole.depth + 1});
}

// ---- Sweeping

// Hands out all of a part's shapes or, if the engine would refuse one, none. @return The reason for that, or NULL.
static const char *unite(const level_merger *self, part whole) {
    level_borders borders = {0};
    level_shapes shapes = {0};
    const char *fault = level_sweep(self->job, whole.pieces, whole.count, &borders) ? NULL : "is too tangled";
    if (!fault) level_outlines(self->job, &borders, self->to_metres, &shapes);
    for (size_t i = 0; i < shapes.count && !fault && !self->job->failed; i++) {
        if (level_shape_refusal(self->job, &shapes.items[i]).reason) fault = "is under 1 mm across, or too large";
    }
    for (size_t i = 0; i < shapes.count && !fault && !self->job->failed; i++)
        self->take(self->context, &shapes.items[i]);
    free(borders.items);
    free(shapes.items);
    return fault;
}

static void merge_part(const level_merger *self, part whole) {
    if (whole.count == 0 || self->job->failed) return;
    size_t points = 0;
    for (size_t i = 0; i < whole.count; i++) points += whole.pieces[i].point_count;
    const char *fault = points > ORR_POLYGON_MAX ? "has too many points" : unite(self, whole);
    if (!fault) return;
    if (whole.count > 1) {
        divide(self, whole);
    } else {
        const orr_pos pos = transform_point(self->to_metres, (orr_pos){whole.pieces->min.x, whole.pieces->min.y});
        level_warn(self->job, "a tile's shape at [%g,%g] %s, so it is left out", pos.x, pos.y, fault);
    }
}

void level_merge(const level_merger *merger, level_pieces *pieces) {
    if (pieces->count == 0) return;
    join_rows(pieces);
    merge_part(merger, (part){.pieces = pieces->items, .count = pieces->count});
}
