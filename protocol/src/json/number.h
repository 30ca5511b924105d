/// These functions write numbers as JSON text, whatever the locale. Each function writes at most NUMBER_SIZE_MAX bytes
/// and no NUL, and returns the end of what it wrote. Zero has no sign.
#ifndef ORRERY_PROTOCOL_JSON_NUMBER_H
#define ORRERY_PROTOCOL_JSON_NUMBER_H

#include <stdint.h>

#define NUMBER_SIZE_MAX 32
#define NUMBER_INTEGER_MAX 9007199254740992.0 ///< A double holds every integer up to this, which is 2^53.

char *proto_number_write_integer(char *out, uint64_t value);

/// Writes short text that reads back as the same value, or `null` if that is not finite.
char *proto_number_write_double(char *out, double value);
char *proto_number_write_float(char *out, float value);

/// A grid is the multiples of `step` times ten to the power of minus `decimals`.
typedef struct number_grid {
    int64_t step;
    int decimals;
    double per_unit; ///< The number of multiples in 1.
} number_grid;

/// `precision` is from 1e-9 to 1,000, and is itself taken to nine decimals.
number_grid proto_number_grid_of(double precision);

/// Writes that many of the grid's steps, which must come to less than 1e9.
char *proto_number_write_multiple(char *out, int64_t multiples, const number_grid *grid);

#endif
