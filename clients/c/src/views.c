#include "views.h"

#include <stdlib.h>
#include <string.h>

struct named_view {
    named_view *next;
    char world[ORR_BINARY_NAME_MAX + 1];
    orr_binary_view view;
};

/// Unlinks a world's view. The name need not end in NUL. @return The view, or NULL.
static named_view *take_out(named_view **views, const char *world, size_t size) {
    for (named_view *each; (each = *views); views = &each->next) {
        if (strlen(each->world) != size || memcmp(each->world, world, size) != 0) continue;
        *views = each->next;
        each->next = NULL;
        return each;
    }
    return NULL;
}

static const char *apply_snapshot(named_view **views, const orr_message *message) {
    named_view fresh = {0};
    const char *error = orr_binary_world(message->bytes, message->size, fresh.world);
    if (error) return error;
    named_view *found = take_out(views, fresh.world, strlen(fresh.world));
    if (!found) {
        found = malloc(sizeof *found);
        if (!found) return "out of memory";
        *found = fresh;
    }
    found->next = *views;
    *views = found;
    return orr_binary_decode(&found->view, message->bytes, message->size);
}

// The server writes `event` and then `world`, and no world's name needs escaping.
static void forget_world_after(named_view **views, const orr_message *message, const char *opening) {
    if (strncmp(message->bytes, opening, strlen(opening)) != 0) return;
    const char *world = message->bytes + strlen(opening);
    orr_views_free(take_out(views, world, strcspn(world, "\"")));
}

const char *orr_views_follow(named_view **views, const orr_message *message) {
    if (message->kind == ORR_MESSAGE_BINARY) return apply_snapshot(views, message);
    forget_world_after(views, message, "{\"event\":\"world\",\"world\":\"");
    forget_world_after(views, message, "{\"event\":\"destroyed\",\"world\":\"");
    return NULL;
}

const orr_binary_view *orr_views_find(const named_view *views, const char *world) {
    static const orr_binary_view empty = {0};
    while (views && world && strcmp(views->world, world) != 0) views = views->next;
    return views ? &views->view : &empty;
}

void orr_views_free(named_view *views) {
    for (named_view *next; views; views = next) {
        next = views->next;
        orr_binary_clear(&views->view);
        free(views);
    }
}
