#include "simulation/base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUESS_LENGTH_MAX = 32 };

// As in RFC 3629, the range of the second byte rules out overlong forms, surrogates, and anything past U+10FFFF.
size_t sim_text_character_size(const char *bytes, size_t available) {
    const unsigned char *byte = (const unsigned char *)bytes;
    if (byte[0] < 0x80) return 1;
    if (byte[0] < 0xC2 || byte[0] > 0xF4) return 0;
    const size_t size = byte[0] < 0xE0 ? 2 : byte[0] < 0xF0 ? 3 : 4;
    const unsigned lowest = byte[0] == 0xE0 ? 0xA0 : byte[0] == 0xF0 ? 0x90 : 0x80;
    const unsigned highest = byte[0] == 0xED ? 0x9F : byte[0] == 0xF4 ? 0x8F : 0xBF;
    if (size > available || byte[1] < lowest || byte[1] > highest) return 0;
    for (size_t i = 2; i < size; i++) {
        if ((byte[i] & 0xC0) != 0x80) return 0;
    }
    return size;
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool sim_text_equal_ignoring_case(const char *left, const char *right) {
    for (; *left == *right || lower(*left) == lower(*right); left++, right++) {
        if (!*left) return true;
    }
    return false;
}

char *sim_text_copy(const char *text) {
    const size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// Counts the fewest insertions, deletions, replacements and swaps of neighbours that turn one name into the other.
static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size) {
    size_t cost[GUESS_LENGTH_MAX + 1][GUESS_LENGTH_MAX + 1] = {{0}};
    for (size_t j = 0; j <= b_size; j++) cost[0][j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        cost[i][0] = i;
        for (size_t j = 1; j <= b_size; j++) {
            const size_t replaced = cost[i - 1][j - 1] + (lower(a[i - 1]) != b[j - 1]);
            cost[i][j] = least(replaced, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            const bool swapped = i > 1 && j > 1 && lower(a[i - 1]) == b[j - 2] && lower(a[i - 2]) == b[j - 1];
            if (swapped) cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_size][b_size];
}

void sim_guess_offer(sim_guess *self, const char *name) {
    const size_t typed_size = strlen(self->typed);
    const size_t name_size = strlen(name);
    if (typed_size > GUESS_LENGTH_MAX || name_size > GUESS_LENGTH_MAX) return;
    const size_t distance = edit_distance(self->typed, typed_size, name, name_size);
    // One is the start of the other, as with "position" for "pos".
    const size_t shared = least(typed_size, name_size);
    const bool abridged = shared >= 3 && edit_distance(self->typed, shared, name, shared) == 0;
    if (!abridged && 3 * distance > typed_size) return;
    if (self->best && distance >= self->distance) return;
    self->best = name;
    self->distance = distance;
}

void sim_text_list_word(char *list, size_t size, const char *word) {
    const size_t used = strlen(list);
    (void)snprintf(list + used, size - used, "%s%s", used ? ", " : "", word);
}
