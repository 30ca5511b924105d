#include "mirror.h"

#include "values.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *resized(void *block, size_t size) {
    block = realloc(block, size);
    if (!block) errx(EXIT_FAILURE, "out of memory");
    return block;
}

// ---- The kinds of item

static void read_motion(body *self, const cJSON *json) {
    self->pos = point(member(json, "pos"));
    self->angle = number(member(json, "angle"));
}

static bool is_scenery(const cJSON *json) {
    return says(member(json, "type"), "static") && member(json, "shapes");
}

static void read_body(void *item, const cJSON *json) {
    body *self = item;
    *self = (body){
        .id = whole(member(json, "id")),
        .is_static = says(member(json, "type"), "static"),
        .is_scenery = is_scenery(json),
        .figure = figure_read(json),
    };
    read_motion(self, json);
}

static joint_mark mark_of(const cJSON *kind) {
    if (says(kind, "hinge") || says(kind, "wheel")) return MARK_PIN;
    if (says(kind, "weld")) return MARK_CROSS;
    if (says(kind, "motor")) return MARK_DIAMOND;
    if (says(kind, "pulley")) return MARK_SHEAVES;
    return says(kind, "slider") ? MARK_BLOCK : MARK_NONE;
}

static void read_link(void *item, const cJSON *json) {
    const cJSON *kind = member(json, "kind");
    *(connector *)item = (connector){
        .id = whole(member(json, "id")),
        .a = whole(member(json, "a")),
        .b = whole(member(json, "b")),
        .anchor = point(member(json, "anchor")),
        .at_a = point(member(json, "at_a")),
        .at_b = point(member(json, "at_b")),
        .mark = mark_of(kind),
        .over_a = point(member(json, "over_a")),
        .over_b = point(member(json, "over_b")),
        .dashed = member(json, "damping") || says(kind, "gear"),
        .sprung = member(json, "damping") && !says(kind, "wheel"),
        .keeps_area = number(member(json, "area")) > 0,
    };
    connector *self = item;
    if (says(kind, "gear") && self->b == 0) self->b = self->a; // Both its links move one body.
}

static void read_grab(void *item, const cJSON *json) {
    *(connector *)item = (connector){
        .id = whole(member(json, "id")),
        .a = whole(member(json, "body")),
        .at_a = point(member(json, "local")),
        .anchor = point(member(json, "to")),
        .dashed = true,
    };
}

static void release_body(void *item) {
    figure_free(&((body *)item)->figure);
}

/// Each kind of item begins with its id.
typedef struct kind {
    const char *plural;
    size_t size;
    void (*read)(void *item, const cJSON *json);
    void (*release)(void *item); ///< Frees what an item owns. The pointer may be NULL.
} kind;

static const kind body_kind = {"bodies", sizeof(body), read_body, release_body};
static const kind link_kind = {"links", sizeof(connector), read_link, NULL};
static const kind grab_kind = {"grabs", sizeof(connector), read_grab, NULL};

// ---- Item lists

static void *item_at(const item_list *self, const kind *of, size_t index) {
    return (char *)self->items + index * of->size;
}

/// Sets `index` to where the id is or belongs. @return Whether it is there.
static bool find(const item_list *self, const kind *of, uint64_t id, size_t *index) {
    *index = 0;
    for (size_t end = self->count; *index < end;) {
        const size_t middle = (*index + end) / 2;
        if (*(uint64_t *)item_at(self, of, middle) < id) {
            *index = middle + 1;
        } else {
            end = middle;
        }
    }
    return *index < self->count && *(uint64_t *)item_at(self, of, *index) == id;
}

static void put(item_list *self, const kind *of, const cJSON *json) {
    size_t index;
    if (!find(self, of, whole(member(json, "id")), &index)) {
        if (self->count == self->capacity) {
            self->capacity = 2 * self->capacity + 16;
            self->items = resized(self->items, self->capacity * of->size);
        }
        memmove(item_at(self, of, index + 1), item_at(self, of, index), (self->count++ - index) * of->size);
    } else if (of->release) {
        of->release(item_at(self, of, index));
    }
    of->read(item_at(self, of, index), json);
}

static void strike(item_list *self, const kind *of, size_t index) {
    if (of->release) of->release(item_at(self, of, index));
    memmove(item_at(self, of, index), item_at(self, of, index + 1), (--self->count - index) * of->size);
}

static void clear(item_list *self, const kind *of) {
    while (self->count > 0) strike(self, of, self->count - 1);
    free(self->items);
    *self = (item_list){0};
}

static void amend(item_list *self, const kind *of, const cJSON *event) {
    const cJSON *each;
    cJSON_ArrayForEach(each, member(member(event, "removed"), of->plural)) {
        size_t index;
        if (find(self, of, whole(each), &index)) strike(self, of, index);
    }
    cJSON_ArrayForEach(each, member(event, of->plural)) {
        put(self, of, each);
    }
}

body *mirror_body(const mirror *self, orr_body_id id) {
    size_t index;
    return find(&self->bodies, &body_kind, id, &index) ? item_at(&self->bodies, &body_kind, index) : NULL;
}

void mirror_free(mirror *self) {
    clear(&self->bodies, &body_kind);
    clear(&self->links, &link_kind);
    clear(&self->grabs, &grab_kind);
}

// ---- Messages

static void apply_settings(mirror *self, const cJSON *settings) {
    const cJSON *json = member(settings, "bounds");
    orr_bounds bounds = {cJSON_IsObject(json), 0, point(member(json, "min")), point(member(json, "max"))};
    const cJSON *each;
    cJSON_ArrayForEach(each, member(json, "open")) {
        bounds.open |= says(each, "left")     ? ORR_WALL_LEFT
                       : says(each, "right")  ? ORR_WALL_RIGHT
                       : says(each, "bottom") ? ORR_WALL_BOTTOM
                                              : ORR_WALL_TOP;
    }
    const orr_bounds old = self->bounds;
    self->reshaped |= !self->begun || bounds.min.x != old.min.x || bounds.min.y != old.min.y ||
                      bounds.max.x != old.max.x || bounds.max.y != old.max.y;
    self->bounds = bounds;
    self->paused = cJSON_IsTrue(member(settings, "paused"));
    self->begun = true;
}

static bool names_scenery(const mirror *self, const cJSON *id) {
    const body *found = mirror_body(self, whole(id));
    return found && found->is_scenery;
}

static bool changes_scenery(const mirror *self, const cJSON *event) {
    bool changes = says(member(event, "event"), "world");
    const cJSON *each;
    cJSON_ArrayForEach(each, member(member(event, "removed"), "bodies")) {
        changes |= names_scenery(self, each);
    }
    cJSON_ArrayForEach(each, member(event, "bodies")) {
        changes |= is_scenery(each) || names_scenery(self, member(each, "id"));
    }
    return changes;
}

static void apply_change(mirror *self, const cJSON *event) {
    self->scenery_version += changes_scenery(self, event);
    if (member(event, "settings")) apply_settings(self, member(event, "settings"));
    amend(&self->bodies, &body_kind, event);
    amend(&self->links, &link_kind, event);
    amend(&self->grabs, &grab_kind, event);
}

static void apply_snapshot(mirror *self, const cJSON *event) {
    const cJSON *each;
    cJSON_ArrayForEach(each, member(event, "bodies")) {
        body *found = mirror_body(self, whole(member(each, "id")));
        if (found) read_motion(found, each);
    }
}

static bool end_with(mirror *self, const char *reason) {
    snprintf(self->notice, sizeof self->notice, "%s", reason);
    return false;
}

static bool apply_message(mirror *self, const cJSON *message) {
    const cJSON *event = member(message, "event");
    const cJSON *error = member(message, "error");
    const char *complaint = text(member(error, "message"));
    if (!message) return end_with(self, "the server sent something that is not JSON");
    if (says(event, "destroyed")) return end_with(self, "the world was destroyed");
    if (error && (says(event, "closing") || member(message, "id"))) return end_with(self, complaint);

    // A press that misses every body is not worth a notice.
    const bool missed = says(member(error, "code"), "not_found");
    if (!event && !missed) snprintf(self->notice, sizeof self->notice, "%s", complaint);
    if (member(message, "tick")) self->tick = whole(member(message, "tick"));
    if (says(event, "world")) mirror_free(self);
    if (says(event, "world") || says(event, "change")) apply_change(self, message);
    if (says(event, "snapshot")) apply_snapshot(self, message);
    self->changed = true;
    return true;
}

bool mirror_apply(mirror *self, const char *json, size_t size) {
    cJSON *message = cJSON_ParseWithLength(json, size);
    const bool goes_on = apply_message(self, message);
    cJSON_Delete(message);
    return goes_on;
}
