/// These functions treat text in the same way whatever the locale.
#ifndef ORRERY_SIMULATION_BASE_TEXT_H
#define ORRERY_SIMULATION_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/// Gives the length of the UTF-8 character at `bytes`, of which at least one is `available`, or 0 if it is not valid.
size_t sim_text_character_size(const char *bytes, size_t available);

/// Tells whether two names are the same but for the case of ASCII letters.
bool sim_text_equal_ignoring_case(const char *left, const char *right);

/// The same, for searches of a table. Most names differ in their first letter, and bit 5 is a letter's case.
static inline bool sim_text_same_name(const char *left, const char *right) {
    return (left[0] | 32) == (right[0] | 32) && sim_text_equal_ignoring_case(left, right);
}

/// Gives a copy that the caller frees. @return NULL if memory ran out.
char *sim_text_copy(const char *text);

/// A guess finds, among the names offered, the one that a mistyped name most likely meant.
typedef struct sim_guess {
    const char *typed;
    const char *best; ///< It is NULL while nothing offered is close.
    size_t distance;
} sim_guess;

void sim_guess_offer(sim_guess *self, const char *name);

/// Adds `word` to a list such as "a, b, c", as far as `size` allows.
void sim_text_list_word(char *list, size_t size, const char *word);

#endif
