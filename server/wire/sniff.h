/// Protocol sniffing tells from a connection's first line which transport it speaks.
///
/// A web page chooses much of what a browser sends: the method, the target and the body. If any of that were taken for
/// TCP lines, it would run without the check on Origin and Host. So a line that begins like a request is followed to
/// its end, however long it is. No command could have been answered before then anyway.
#ifndef ORRERY_SERVER_SNIFF_H
#define ORRERY_SERVER_SNIFF_H

#include "util/buffer.h"

typedef enum sniffed { SNIFFED_NEEDS_MORE, SNIFFED_LINES, SNIFFED_HTTP } sniffed;

/// The state of sniffing the first line. It starts zeroed.
typedef struct sniffer {
    size_t size;   ///< Bytes seen, without the LF.
    size_t spaces; ///< The method ends at the first space.
    char first;
    char tail[sizeof " HTTP/1.1\r" - 1]; ///< The latest bytes.
    bool has_path;                       ///< The second word has a slash in it.
} sniffer;

/// Looks at the next bytes of the first line that is not empty. It always decides at the line's end.
/// A browser's other protocols, TLS and STUN, count as HTTP, which refuses them and closes.
sniffed sniff(sniffer *self, span more);

#endif
