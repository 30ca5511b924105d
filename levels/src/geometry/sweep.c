// A line sweeps from left to right, and stops wherever an edge begins, ends or crosses another. Between two stops the
// union is a column of trapezoids. Their tops and bottoms are borders, and so are the parts of their sides that the
// next column does not cover. Since all corners are whole numbers, the borders always join up.
#include "geometry/sweep.h"

#include <math.h>
#include <stdlib.h>

enum { LEFT, RIGHT };
enum { UPRIGHT = 0 }; ///< This is the `line` of the trapezoids' sides.
enum { WORK_PER_POINT = 128, WORK_MIN = 1 << 14 };

typedef struct edge {
    level_point left, right;
    int winding; ///< It is 1 if its piece is above it, and otherwise -1.
    uint32_t line;
    int32_t y[2]; ///< Where it meets the two sides of the column.
} edge;

typedef struct trapezoid {
    edge bottom, top;
    uint32_t region;
} trapezoid;

typedef ARRAY_OF(trapezoid) column;

typedef struct sweep {
    level_job *job;
    level_borders *borders;
    ARRAY_OF(edge) edges, active;
    column before, now;
    ARRAY_OF(uint32_t) parents; ///< The regions, as a union-find forest.
} sweep;

static int order_of(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t greatest(int32_t a, int32_t b) {
    return a > b ? a : b;
}

// ---- Edges

static level_point corner_of(const level_piece *piece, uint32_t index) {
    if (piece->points)
        return (level_point){piece->min.x + piece->points[index].x, piece->min.y + piece->points[index].y};
    return (level_point){index == 1 || index == 2 ? piece->max.x : piece->min.x,
                         index < 2 ? piece->min.y : piece->max.y};
}

static void add_edges(sweep *self, const level_piece *piece) {
    for (uint32_t i = 0; i < piece->point_count; i++) {
        const level_point from = corner_of(piece, i);
        const level_point to = corner_of(piece, (i + 1) % piece->point_count);
        const uint32_t line = (uint32_t)self->edges.count + 1;
        const edge made = from.x < to.x ? (edge){from, to, 1, .line = line} : (edge){to, from, -1, .line = line};
        if (from.x != to.x && !LEVEL_APPEND(self->job, &self->edges, made)) return;
    }
}

static int compare_starts(const void *left, const void *right) {
    return order_of(((const edge *)left)->left.x, ((const edge *)right)->left.x);
}

static int compare_heights(const void *left, const void *right) {
    const edge *a = left;
    const edge *b = right;
    if (a->y[LEFT] != b->y[LEFT]) return order_of(a->y[LEFT], b->y[LEFT]);
    return a->y[RIGHT] != b->y[RIGHT] ? order_of(a->y[RIGHT], b->y[RIGHT]) : order_of(a->line, b->line);
}

static int32_t height_at(const edge *each, int32_t x) {
    const double rise = (double)(each->right.y - each->left.y) * (x - each->left.x);
    return each->left.y + (rise == 0 ? 0 : (int32_t)floor(rise / (each->right.x - each->left.x) + 0.5));
}

// Sorts the active edges upwards. @return Where the column ends, which is before `end` if two of them cross.
static int32_t sort_active(sweep *self, int32_t x, int32_t end) {
    edge *edges = self->active.items;
    const size_t count = self->active.count;
    for (size_t i = 0; i < count; i++) {
        edges[i].y[LEFT] = height_at(&edges[i], x);
        edges[i].y[RIGHT] = height_at(&edges[i], end);
    }
    qsort(edges, count, sizeof *edges, compare_heights);
    int32_t stop = end;
    for (size_t i = 1; i < count; i++) {
        const double apart = edges[i].y[LEFT] - edges[i - 1].y[LEFT];
        const double past = edges[i - 1].y[RIGHT] - edges[i].y[RIGHT];
        if (past > 0) stop = least(stop, x + greatest(1, (int32_t)round((end - x) * apart / (apart + past))));
    }
    // What is left of a crossing after rounding is flattened, so that the edges stay in order.
    for (size_t i = 0; i < count; i++)
        edges[i].y[RIGHT] = greatest(height_at(&edges[i], stop), i > 0 ? edges[i - 1].y[RIGHT] : INT32_MIN);
    return stop;
}

// ---- Columns

static bool coincide(const edge *a, const edge *b) {
    return a->y[LEFT] == b->y[LEFT] && a->y[RIGHT] == b->y[RIGHT];
}

static void add_trapezoid(sweep *self, const edge *bottom, const edge *top) {
    trapezoid *below = self->now.count > 0 ? &self->now.items[self->now.count - 1] : NULL;
    if (below && coincide(&below->top, bottom)) {
        below->top = *top;
    } else if (!coincide(bottom, top)) {
        const trapezoid made = {*bottom, *top, (uint32_t)self->parents.count};
        (void)(LEVEL_APPEND(self->job, &self->parents, made.region) && LEVEL_APPEND(self->job, &self->now, made));
    }
}

static void add_border(sweep *self, level_border border) {
    (void)LEVEL_APPEND(self->job, self->borders, border);
}

static void fill_column(sweep *self, int32_t x, int32_t end) {
    const edge *edges = self->active.items;
    int winding = 0;
    for (size_t i = 0, bottom = 0; i < self->active.count; i++) {
        if (winding == 0) bottom = i;
        winding += edges[i].winding;
        if (winding == 0) add_trapezoid(self, &edges[bottom], &edges[i]);
    }
    for (size_t i = 0; i < self->now.count; i++) {
        const trapezoid *each = &self->now.items[i];
        const edge *low = &each->bottom;
        const edge *high = &each->top;
        add_border(self, (level_border){{x, low->y[LEFT]}, {end, low->y[RIGHT]}, low->line, each->region});
        add_border(self, (level_border){{end, high->y[RIGHT]}, {x, high->y[LEFT]}, high->line, each->region});
    }
}

static uint32_t root_of(sweep *self, uint32_t region) {
    uint32_t *parents = self->parents.items;
    while (parents[region] != region) region = parents[region] = parents[parents[region]];
    return region;
}

// The older root stays, which numbers the regions from left to right.
static void join_regions(sweep *self, uint32_t a, uint32_t b) {
    a = root_of(self, a);
    b = root_of(self, b);
    self->parents.items[a > b ? a : b] = a > b ? b : a;
}

static void add_side(sweep *self, int side, int32_t x, int32_t low, int32_t high, uint32_t region) {
    if (low >= high) return;
    add_border(self, (level_border){{x, side == RIGHT ? low : high}, {x, side == RIGHT ? high : low}, UPRIGHT, region});
}

// Adds the parts of one side of a column that its neighbour does not cover, and joins the regions where it does.
static void add_sides(sweep *self, const column *own, int side, const column *neighbour, int32_t x) {
    const int facing = side == LEFT ? RIGHT : LEFT;
    size_t first = 0;
    for (size_t i = 0; i < own->count; i++) {
        const trapezoid *each = &own->items[i];
        const int32_t top = each->top.y[side];
        int32_t y = each->bottom.y[side];
        while (first < neighbour->count && neighbour->items[first].top.y[facing] <= y) first++;
        for (size_t k = first; k < neighbour->count && neighbour->items[k].bottom.y[facing] < top; k++) {
            const trapezoid *other = &neighbour->items[k];
            const int32_t low = greatest(y, other->bottom.y[facing]);
            const int32_t high = least(top, other->top.y[facing]);
            if (low >= high) continue;
            join_regions(self, each->region, other->region);
            add_side(self, side, x, y, low, each->region);
            y = high;
        }
        add_side(self, side, x, y, top, each->region);
    }
}

// Makes the active edges those that go right from `x`. @return Where the next begins or ends, or else INT32_MAX.
static int32_t advance(sweep *self, int32_t x, size_t *next) {
    size_t kept = 0;
    for (size_t i = 0; i < self->active.count; i++) {
        if (self->active.items[i].right.x > x) self->active.items[kept++] = self->active.items[i];
    }
    for (; *next < self->edges.count && self->edges.items[*next].left.x == x; ++*next)
        self->active.items[kept++] = self->edges.items[*next];
    self->active.count = kept;
    int32_t end = *next < self->edges.count ? self->edges.items[*next].left.x : INT32_MAX;
    for (size_t i = 0; i < kept; i++) end = least(end, self->active.items[i].right.x);
    return end;
}

static bool run(sweep *self, int64_t work) {
    if (!ARRAY_RESERVE(&self->active, self->edges.count)) return LEVEL_FAIL_FOR_MEMORY(self->job);
    qsort(self->edges.items, self->edges.count, sizeof(edge), compare_starts);
    size_t next = 0;
    for (int32_t x = self->edges.items[0].left.x, end = 0; x != INT32_MAX; x = end) {
        end = advance(self, x, &next);
        work -= (int64_t)self->active.count;
        if (work < 0 || self->job->failed) return false;
        const column spare = self->before;
        self->before = self->now;
        self->now = spare;
        self->now.count = 0;
        if (self->active.count > 0) end = sort_active(self, x, end);
        fill_column(self, x, end);
        add_sides(self, &self->before, RIGHT, &self->now, x);
        add_sides(self, &self->now, LEFT, &self->before, x);
    }
    for (size_t i = 0; i < self->borders->count; i++)
        self->borders->items[i].region = root_of(self, self->borders->items[i].region);
    return true;
}

bool level_sweep(level_job *job, const level_piece *pieces, size_t count, level_borders *borders) {
    sweep self = {.job = job, .borders = borders};
    int64_t work = WORK_MIN;
    for (size_t i = 0; i < count; i++) {
        add_edges(&self, &pieces[i]);
        work += WORK_PER_POINT * (int64_t)pieces[i].point_count;
    }
    const bool done = self.edges.count == 0 || run(&self, work);
    free(self.edges.items);
    free(self.active.items);
    free(self.before.items);
    free(self.now.items);
    free(self.parents.items);
    return done && !job->failed;
}
