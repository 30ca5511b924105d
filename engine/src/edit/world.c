// A world's life, its settings, and the ways to read it whole.
#include <stdlib.h>

#include "edit/edit.h"
#include "geometry/walls.h"

const char *orr_status_text(orr_status status) {
    switch (status) {
    case ORR_OK: return "ok";
    case ORR_BAD_VALUE: return "an argument is not valid";
    case ORR_NOT_FOUND: return "nothing has that id";
    case ORR_VIEW_HELD: return "a view of the world is held";
    case ORR_NEEDS_ROOM: return "the world needs more room";
    case ORR_NO_MEMORY: return "out of memory";
    case ORR_CONFLICT: return "not allowed at this time";
    case ORR_BAD_STATE: return "not a whole state that this release can read";
    }
    return "unknown status";
}

orr_world_def orr_world_def_default(void) {
    return (orr_world_def){.settings = {.gravity = {0.0f, -9.81f},
                                        .bounce_threshold = ORR_UNSET,
                                        .rate = 60.0,
                                        .substeps = 4,
                                        .iterations = 16,
                                        .sleep = true}};
}

static void *allocate_from_heap(void *context, size_t size) {
    (void)context;
    return malloc(size);
}

static void release_to_heap(void *context, void *block, size_t size) {
    (void)context;
    (void)size;
    free(block);
}

static void add_walls(orr_world *world) {
    const uint32_t walls = orr_append_slot(world, 0);
    world->props[walls].type = ORR_STATIC;
    world->props[walls].radius = 0.0f;
    world->props[walls].friction = ORR_UNSET;
    orr_update_derived(world, walls);
}

orr_status orr_world_create(const orr_world_def *def, orr_world **world_out) {
    if (!def || !world_out || !def->allocator.allocate != !def->allocator.release) return ORR_BAD_VALUE;
    const orr_kernel *kernel = orr_find_kernel(def->kernel);
    if (!kernel) return ORR_BAD_VALUE;
    const orr_allocator allocator =
        def->allocator.allocate ? def->allocator : (orr_allocator){allocate_from_heap, release_to_heap, NULL};
    orr_world *world = allocator.allocate(allocator.context, sizeof *world);
    if (!world) return ORR_NO_MEMORY;
    *world = (orr_world){.kernel = kernel, .memory = {.allocator = allocator, .bytes = sizeof *world}};

    orr_open_arrays(world);
    orr_status status = orr_world_reserve(world, def->capacity);
    if (status == ORR_OK) {
        add_walls(world);
        status = orr_world_configure(world, &def->settings);
    }
    if (status == ORR_OK) {
        *world_out = world;
    } else {
        orr_world_destroy(world);
    }
    return status;
}

void orr_world_destroy(orr_world *world) {
    if (!world) return;
    world->views_held = 0;
    if (world->journal.open) orr_world_commit(world);
    orr_release_all(world);
    world->memory.allocator.release(world->memory.allocator.context, world, sizeof *world);
}

orr_status orr_begin_change(orr_world *world) {
    if (!world) return ORR_BAD_VALUE;
    if (world->views_held > 0) return ORR_VIEW_HELD;
    orr_clear_requests(world);
    world->events.count = 0;
    return ORR_OK;
}

orr_status orr_end_change(orr_world *world) {
    world->generation++;
    return ORR_OK;
}

orr_status orr_refuse(orr_world *world, const char *field, const char *reason) {
    world->refusal = (orr_refusal){field, reason};
    return ORR_BAD_VALUE;
}

orr_refusal orr_world_refusal(const orr_world *world) {
    return world && world->refusal.field ? world->refusal : (orr_refusal){"world", "must not be NULL"};
}

orr_settings orr_world_settings(const orr_world *world) {
    return world ? world->scalars.settings : orr_world_def_default().settings;
}

/// Whether new bounds would move a body, and to where.
static bool is_displaced(const orr_world *world, uint32_t slot, const orr_bounds *bounds, orr_pos *to) {
    if (!orr_is_dynamic(world, slot) || orr_is_gone(world, slot)) return false;
    const orr_shape_proxy proxy = orr_proxy_of(world, slot);
    *to = orr_inside_walls(bounds, &proxy);
    return to->x != world->pos[slot].x || to->y != world->pos[slot].y;
}

static orr_settings tidied(orr_settings settings) {
    if (!settings.bounds.enabled) settings.bounds = (orr_bounds){0};
    settings.bounds.min = pos_add(settings.bounds.min, (orr_pos){0});
    settings.bounds.max = pos_add(settings.bounds.max, (orr_pos){0});
    settings.gravity = vec_add(settings.gravity, (orr_vec2){0});
    settings.air_drag += 0.0f;
    settings.bounce_threshold += 0.0f;
    return settings;
}

orr_status orr_world_configure(orr_world *world, const orr_settings *settings) {
    ORR_TRY(orr_begin_change(world));
    ORR_TRY(orr_check_settings(world, settings));
    uint32_t displaced = 0;
    orr_pos to;
    for (uint32_t slot = 1; slot < world->slot_count; slot++) {
        displaced += is_displaced(world, slot, &settings->bounds, &to);
    }
    if (!orr_journal_fits(world, displaced)) return ORR_NEEDS_ROOM;

    orr_wake_all(world);
    world->scalars.settings = tidied(*settings);
    for (uint32_t slot = 1; slot < world->slot_count; slot++) {
        if (is_displaced(world, slot, &settings->bounds, &to)) {
            orr_journal_body(world, slot);
            world->pos[slot] = to;
        }
        orr_update_derived(world, slot);
    }
    orr_reset_awake_set(world);
    return orr_end_change(world);
}

orr_progress orr_world_progress(const orr_world *world) {
    return world ? world->scalars.progress : (orr_progress){0};
}

orr_status orr_world_set_progress(orr_world *world, orr_progress progress) {
    ORR_TRY(orr_begin_change(world));
    orr_scalars *scalars = &world->scalars;
    const uint64_t most = ORR_COUNT_MAX;
    if (!(progress.time >= 0.0 && progress.time <= ORR_TIME_MAX))
        return orr_refuse(world, "time", "must be from 0 to 1e18 s");
    if (progress.tick > most) return orr_refuse(world, "tick", "must be at most 2^53");
    if (progress.last_body < scalars->progress.last_body || progress.last_link < scalars->progress.last_link ||
        progress.last_grab < scalars->progress.last_grab) {
        return orr_refuse(world, "id", "must be above every id that the world has given out");
    }
    if (progress.last_body > most || progress.last_link > most || progress.last_grab > most) {
        return orr_refuse(world, "id", "must be at most 2^53");
    }
    progress.time += 0.0;
    if (progress.time != scalars->progress.time) {
        scalars->run_start = progress.time;
        scalars->run_ticks = 0;
    }
    scalars->progress = progress;
    return orr_end_change(world);
}

orr_counts orr_world_counts(const orr_world *world) {
    if (!world) return (orr_counts){0};
    const orr_scalars *scalars = &world->scalars;
    return (orr_counts){scalars->bodies, scalars->awake,          scalars->links,
                        scalars->grabs,  world->contacts_skipped, world->memory.bytes};
}

orr_status orr_view_acquire(orr_world *world, orr_view *view) {
    if (!world) return ORR_BAD_VALUE;
    if (!view) return orr_refuse(world, "view", "must not be NULL");
    *view = (orr_view){world->generation, world->slot_count - 1, world->id + 1,
                       world->flags + 1,  world->pos + 1,        world->motion + 1};
    world->views_held++;
    return ORR_OK;
}

orr_status orr_view_release(orr_world *world, orr_view *view) {
    if (!world) return ORR_BAD_VALUE;
    if (!view || view->id != world->id + 1 || world->views_held == 0) {
        return orr_refuse(world, "view", "is not a view that is held of this world");
    }
    *view = (orr_view){0};
    world->views_held--;
    return ORR_OK;
}

bool orr_emit(orr_world *world, orr_event event) {
    if (!ORR_FITS_ANOTHER(world, world->events)) return false;
    world->events.at[world->events.count++] = event;
    return true;
}

void orr_world_report_contacts(orr_world *world, bool on) {
    if (world) world->report_contacts = on;
}

const orr_event *orr_world_events(const orr_world *world, uint32_t *count) {
    const bool valid = world && !world->memory.has_requests;
    if (count) *count = valid ? world->events.count : 0;
    return valid ? world->events.at : NULL;
}
