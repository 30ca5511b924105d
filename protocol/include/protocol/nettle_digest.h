/// Nettle 4 dropped the size argument of its digest functions. This calls one of them in either version.
#ifndef ORRERY_PROTOCOL_NETTLE_DIGEST_H
#define ORRERY_PROTOCOL_NETTLE_DIGEST_H

#include <nettle/version.h>

/// `array` must be an array of the digest's full size.
#if NETTLE_VERSION_MAJOR >= 4
#define WRITE_DIGEST(function, context, array) function(context, array)
#else
#define WRITE_DIGEST(function, context, array) function(context, sizeof(array), array)
#endif

#endif
