/// Tells from a connection's first bytes which transport it speaks.
#ifndef ORRERY_SERVER_SNIFF_H
#define ORRERY_SERVER_SNIFF_H

#include "util/buffer.h"

typedef enum sniffed { SNIFFED_TOO_LITTLE, SNIFFED_LINES, SNIFFED_HTTP } sniffed;

/// HTTP if the first line is a request line. Needs at most 8 KiB, and always decides if the input has `ended`.
sniffed sniff(span opening, bool ended);

#endif
