#include "core/skyline.h"

#include "core/math.h"

static double dot(const double *a, const double *b, uint32_t count) {
    double sum = 0.0;
    for (uint32_t i = 0; i < count; i++) sum += a[i] * b[i];
    return sum;
}

// The diagonal is left holding the inverses of D.
void orr_factor_skyline(orr_skyline matrix) {
    for (uint32_t row = 0; row < matrix.count; row++) {
        const uint32_t first = matrix.rows[row].first;
        double *own = orr_skyline_at(matrix, row, first);
        for (uint32_t column = first + 1; column < row; column++) {
            const uint32_t shared = maxu(first, matrix.rows[column].first);
            own[column - first] -= dot(own + (shared - first), orr_skyline_at(matrix, column, shared), column - shared);
        }
        double pivot = own[row - first];
        for (uint32_t column = first; column < row; column++) {
            const double scaled = own[column - first] * *orr_skyline_at(matrix, column, column);
            pivot -= scaled * own[column - first];
            own[column - first] = scaled;
        }
        own[row - first] = 1.0 / pivot;
    }
}

void orr_solve_skyline(orr_skyline factors, double *vector) {
    for (uint32_t row = 0; row < factors.count; row++) {
        const uint32_t first = factors.rows[row].first;
        vector[row] -= dot(orr_skyline_at(factors, row, first), vector + first, row - first);
    }
    for (uint32_t row = 0; row < factors.count; row++) vector[row] *= *orr_skyline_at(factors, row, row);
    for (uint32_t row = factors.count; row-- > 0;) {
        const uint32_t first = factors.rows[row].first;
        const double *own = orr_skyline_at(factors, row, first);
        for (uint32_t column = first; column < row; column++) vector[column] -= own[column - first] * vector[row];
    }
}
