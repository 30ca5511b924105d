/// Each subscribed world's moving bodies, kept up to date from its binary snapshots.
#ifndef ORRERY_CLIENT_VIEWS_H
#define ORRERY_CLIENT_VIEWS_H

#include <orrery/client.h>

/// A list of views, with the world of the latest snapshot first. NULL is the empty list.
typedef struct named_view named_view;

/// Updates the views from a message of any kind. @return NULL, or a static text that says what is wrong with it.
const char *orr_views_follow(named_view **views, const orr_message *message);

/// Implements orr_client_view.
const orr_binary_view *orr_views_find(const named_view *views, const char *world);

void orr_views_free(named_view *views);

#endif
