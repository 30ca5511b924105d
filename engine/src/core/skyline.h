/// Solves symmetric positive definite systems whose rows are zero up to some column: the skyline form. The factors
/// L D L^T stay within that skyline, so a narrow one costs time in proportion to its length.
#ifndef ORRERY_CORE_SKYLINE_H
#define ORRERY_CORE_SKYLINE_H

#include <stdint.h>

/// Entry (row, column), for a column from `first` up to the row itself, is at index `diagonal - (row - column)`.
typedef struct orr_skyline_row {
    uint32_t first, diagonal;
} orr_skyline_row;

typedef struct orr_skyline {
    const orr_skyline_row *rows;
    double *entries;
    uint32_t count;
} orr_skyline;

static inline double *orr_skyline_at(orr_skyline matrix, uint32_t row, uint32_t column) {
    return &matrix.entries[matrix.rows[row].diagonal - (row - column)];
}

/// Replaces a matrix by its factors.
void orr_factor_skyline(orr_skyline matrix);

/// Replaces a right-hand side by the solution.
void orr_solve_skyline(orr_skyline factors, double *vector);

#endif
