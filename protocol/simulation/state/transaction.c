#include "simulation/state/transaction.h"

#include "hub/hub.h"
#include "hub/world.h"

#include <inttypes.h>
#include <stdlib.h>

enum { IDLE_ENTRIES_MAX = 16 };

bool engine_agreed(const world *home, orr_status status, fault *why) {
    if (status == ORR_OK) return true;
    if (status == ORR_NO_MEMORY) return FAIL_FOR_MEMORY(why);
    if (status != ORR_BAD_VALUE) {
        return FAIL(why, status == ORR_NOT_FOUND ? NOT_FOUND : CONFLICT, NULL, "%s", orr_status_text(status));
    }
    const orr_refusal refusal = orr_world_refusal(home->state.engine);
    return FAIL(why, BAD_VALUE, refusal.field, "%s %s", refusal.field, refusal.reason);
}

bool edit_begin(world *home, fault *why) {
    home->journal.changed = home->journal.gave_owner = home->owners.pruned = false;
    edit_bind_account(home, NULL);
    home->journal.change_count = home->audience.changes.count;
    home->journal.paused = home->paused;
    home->journal.history = home->history.seconds;
    home->journal.settings_changed = home->audience.settings_changed;
    orr_status status;
    ORR_WITH_ROOM(status, home->state.engine, orr_world_begin(home->state.engine));
    return engine_agreed(home, status, why);
}

void edit_bind_account(world *home, budget *account) {
    home->journal.account = account;
    home->journal.released = 0;
}

bool edit_has_effect(const world *home) {
    const journal *self = &home->journal;
    return self->changed || self->paused != home->paused || self->history != home->history.seconds;
}

static void commit(world *home) {
    orr_world_commit(home->state.engine);
    for (size_t i = 0; i < home->journal.entries.count; i++) {
        label_release(&home->hub->memory, home->journal.entries.items[i].before);
    }
    if (home->journal.changed) home->audience.revision++;
}

static void undo(world *home) {
    orr_world_undo(home->state.engine);
    for (size_t i = home->journal.entries.count; i-- > 0;) {
        const journal_entry *entry = &home->journal.entries.items[i];
        label_release(&home->hub->memory, labels_detach(&home->state.labels, entry->kind, entry->id));
        if (entry->before) labels_attach(&home->state.labels, entry->before);
    }
    home->audience.changes.count = home->journal.change_count;
    home->audience.settings_changed = home->journal.settings_changed;
    home->paused = home->journal.paused;
    home->history.seconds = home->journal.history;
    home->owners.stale |= home->owners.pruned;
}

bool edit_end(world *home, bool keep) {
    hub_unlock(home->hub);
    if (keep) {
        commit(home);
    } else {
        undo(home);
    }
    home->journal.entries.count = 0;
    if (home->journal.entries.room > IDLE_ENTRIES_MAX) {
        free(home->journal.entries.items);
        home->journal = (journal){0};
    }
    hub_lock(home->hub);
    return keep;
}

static size_t charge_to(const budget *account, const label *charged) {
    return charged && charged->traits.account == account ? label_charge(charged) : 0;
}

static bool account_allows(journal *self, const label *before, const label *after, fault *why) {
    const budget *account = self->account;
    if (!account) return true;
    self->released += charge_to(account, before);
    const bool grows = charge_to(account, after) > charge_to(account, before);
    return !grows || account->used - self->released <= account->limit || account_refuse(account, why);
}

bool edit_set_traits(world *home, thing kind, uint64_t id, const traits *given, fault *why) {
    labels *all = &home->state.labels;
    const uint64_t namesake = given->name ? labels_named(all, kind, given->name) : 0;
    if (namesake != 0 && namesake != id) {
        return FAIL(why, EXISTS, "name", "%s %" PRIu64 " is already named \"%.64s\"; choose another name",
                    thing_names[kind], namesake, given->name);
    }
    home->journal.changed = true;
    const traits held = labels_traits(all, kind, id);
    if (traits_are_equal(&held, given)) return true;
    if (!LIST_RESERVE(&home->journal.entries, 1)) return FAIL_FOR_MEMORY(why);
    label *after = NULL;
    if (!traits_are_blank(given)) {
        after =
            labels_reserve(all, kind, &home->hub->memory) ? label_create(&home->hub->memory, kind, id, given) : NULL;
        if (!after) return FAIL_FOR_MEMORY(why);
    }
    label *before = labels_detach(all, kind, id);
    if (after) labels_attach(all, after);
    if (after && after->traits.owner != 0 && (!before || before->traits.owner != after->traits.owner)) {
        owners_note(&home->owners, all, after);
        home->journal.gave_owner = true;
    }
    if (before || after) home->journal.entries.items[home->journal.entries.count++] = (journal_entry){kind, id, before};
    return account_allows(&home->journal, before, after, why);
}

static bool forget(world *home, thing kind, uint64_t id, fault *why) {
    watch_note(home, kind, id, CHANGE_PROPERTIES);
    return edit_set_traits(home, kind, id, &(traits){0}, why);
}

// THING_KINDS for an event that tells of no removal.
static thing removed_by(const orr_event *event) {
    switch (event->kind) {
    case ORR_EVENT_BODY_REMOVED: return BODY;
    case ORR_EVENT_LINK_REMOVED: return LINK;
    case ORR_EVENT_GRAB_REMOVED: return GRAB;
    default: return THING_KINDS;
    }
}

bool edit_took(world *home, orr_status status, fault *why) {
    if (!engine_agreed(home, status, why)) return false;
    home->journal.changed = true;
    uint32_t count = 0;
    const orr_event *events = orr_world_events(home->state.engine, &count);
    for (uint32_t i = 0; i < count; i++) {
        const thing kind = removed_by(&events[i]);
        if (kind != THING_KINDS && !forget(home, kind, events[i].id, why)) return false;
    }
    return true;
}

void edit_note_removals(world *home) {
    uint32_t count = 0;
    const orr_event *events = orr_world_events(home->state.engine, &count);
    if (count == 0) return;
    hub_unlock(home->hub);
    for (uint32_t i = 0; i < count; i++) {
        const thing kind = removed_by(&events[i]);
        if (kind == THING_KINDS) continue;
        watch_note(home, kind, events[i].id, CHANGE_PROPERTIES);
        label *lost = labels_detach(&home->state.labels, kind, events[i].id);
        home->lost_a_name |= lost && lost->traits.name;
        label_release(&home->hub->memory, lost);
    }
    hub_lock(home->hub);
}

bool edit_release(world *home, orr_grab_id id, const orr_vec2 *vel, fault *why) {
    orr_status status;
    ORR_WITH_ROOM(status, home->state.engine, orr_grab_release(home->state.engine, id, vel));
    return edit_took(home, status, why) && forget(home, GRAB, id, why);
}

bool edit_remove(world *home, thing kind, uint64_t id, fault *why) {
    if (kind == GRAB) return edit_release(home, id, NULL, why);
    orr_world *engine = home->state.engine;
    orr_status status;
    ORR_WITH_ROOM(status, engine, kind == BODY ? orr_body_remove(engine, id) : orr_link_remove(engine, id));
    return edit_took(home, status, why) && forget(home, kind, id, why);
}
