#include "wire/sniff.h"

#include <ctype.h>
#include <string.h>

enum { OPENING_MAX = 8192 };

static size_t method_length(span line) {
    size_t length = 0;
    while (length < line.size && isupper((unsigned char)line.bytes[length])) length++;
    return length;
}

static bool ends_with_version(span line) {
    static const char mark[] = " HTTP/";
    const size_t tail = strlen(mark) + strlen("1.1");
    if (line.bytes[line.size - 1] == '\r') line.size--;
    return line.size > tail && memcmp(line.bytes + line.size - tail, mark, strlen(mark)) == 0;
}

sniffed sniff(span opening, bool ended) {
    const sniffed undecided = ended ? SNIFFED_LINES : SNIFFED_TOO_LITTLE;
    if (opening.size > OPENING_MAX) opening.size = OPENING_MAX;

    const size_t method = method_length(opening);
    if (method == opening.size && method < OPENING_MAX) return undecided;
    if (method == 0 || method == OPENING_MAX || opening.bytes[method] != ' ') return SNIFFED_LINES;

    const char *newline = memchr(opening.bytes, '\n', opening.size);
    if (newline) {
        return ends_with_version((span){opening.bytes, (size_t)(newline - opening.bytes)}) ? SNIFFED_HTTP
                                                                                           : SNIFFED_LINES;
    }
    if (opening.size < OPENING_MAX) return undecided;
    // Were an overlong request line taken for a bad command, any web page could pad its URL to get its POST body run.
    return method + 1 < opening.size && opening.bytes[method + 1] == '/' ? SNIFFED_HTTP : SNIFFED_LINES;
}
