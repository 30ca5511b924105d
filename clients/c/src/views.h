/// Each subscribed world's moving bodies, kept up to date from its binary snapshots.
#ifndef ORRERY_CLIENT_VIEWS_H
#define ORRERY_CLIENT_VIEWS_H

#include <orrery/client.h>

/// A list, with the world of the latest snapshot first. NULL is empty.
typedef struct named_view named_view;

/// Takes in a message of any kind. @return NULL, or a static text that says what is wrong with it.
const char *orr_views_follow(named_view **views, const orr_message *message);

/// As orr_client_view.
const orr_binary_view *orr_views_find(const named_view *views, const char *world);

void orr_views_free(named_view *views);

#endif
