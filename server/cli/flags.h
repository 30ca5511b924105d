/// Command-line flags, read and explained from one table.
#ifndef ORRERY_SERVER_FLAGS_H
#define ORRERY_SERVER_FLAGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { WORDS_MAX = 64 };

typedef struct words {
    const char *items[WORDS_MAX];
    size_t count;
} words;

/// Set one of the pointers: it decides the type, and what it points to is the default.
typedef struct flag {
    const char *name;  ///< Without the dashes.
    const char *value; ///< What --help calls the value.
    const char *help;
    bool *on;
    const char **text;
    words *texts; ///< It may be given several times.
    uint64_t *whole;
    double *real;
    double min, max; ///< For `whole` and `real`.
    bool *given;     ///< Optional: set if the flag was there.
} flag;

enum { FLAGS_MAX = 32 };

typedef struct flag_set {
    const char *usage; ///< What --help prints above the flags.
    flag flags[FLAGS_MAX];
    size_t count;
} flag_set;

/// `flags` ends with an entry whose name is NULL.
void flags_add(flag_set *set, const flag *flags);

/// Reads the words after `argv[0]`. At most one that is no flag goes to `operand`; with NULL, none is allowed.
/// @return False if the program is to exit with `status`, having printed its help or what was wrong.
bool flags_read(const flag_set *set, int argc, char **argv, const char **operand, int *status);

#endif
