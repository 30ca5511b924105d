/// Command-line flags, parsed and documented from one table.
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

/// One flag. Exactly one of `on`, `text`, `texts`, `whole` and `real` is set. It decides the flag's type, and what it
/// points to is the default.
typedef struct flag {
    const char *name;  ///< The name, without the dashes.
    const char *value; ///< What --help calls the value.
    const char *help;
    bool *on;
    const char **text;
    words *texts; ///< The values of a flag that may be repeated.
    uint64_t *whole;
    double *real;
    double min, max; ///< The range of `whole` or `real`.
    bool *given;     ///< If not NULL, this is set to true when the flag is present.
    char letter;     ///< If not 0, this is its short form.
} flag;

enum { FLAGS_MAX = 32 };

typedef struct flag_set {
    const char *usage; ///< What --help prints above the flags.
    flag flags[FLAGS_MAX];
    size_t count;
} flag_set;

/// Adds flags to the set. `flags` ends with an entry whose name is NULL.
void flags_add(flag_set *set, const flag *flags);

/// Parses the arguments after `argv[0]`. One argument that is not a flag may go to `operand`, unless that is NULL.
/// @return False if the program must exit with `status`, in which case the help or an error has been printed.
bool flags_read(const flag_set *set, int argc, char **argv, const char **operand, int *status);

#endif
