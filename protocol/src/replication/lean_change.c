// Writes a lean `change` event.
#include "replication/event_json.h"
#include "replication/lean_events.h"
#include "replication/lean_fields.h"

#include <stdlib.h>

/// An entry is what the event says of one entity.
typedef struct entry {
    uint64_t id;
    sim_entity_kind kind;
    difference_kind how; ///< A body that has entered the region counts as added.
    field_set fields;
} entry;

typedef ARRAY_OF(entry) entry_array;

// ---- Choosing. These return false if memory ran out.

static bool choose_difference(const change_plan *plan, const difference *each, bool is_inside, entry_array *entries) {
    const sight seen = !plan->has_snapshots ? SIGHT_NO_SNAPSHOTS : is_inside ? SIGHT_SHOWN : SIGHT_HIDDEN;
    if (each->how == DIFFERENCE_EDITED && each->fields[seen] == 0) return true;
    return ARRAY_APPEND(entries, ((entry){each->id, each->kind, each->how, each->fields[seen]}));
}

static bool choose_move(const change_plan *plan, const body_move *move, entry_array *entries) {
    const bool was_inside = region_overlaps(plan->region, move->before);
    const bool is_inside = region_overlaps(plan->region, move->place.now);
    if (is_inside && !was_inside) {
        proto_baseline_note_whole(plan->baseline, BODY, move->place.id);
        return !plan->baseline->failed && ARRAY_APPEND(entries, ((entry){move->place.id, BODY, DIFFERENCE_ADDED, 0}));
    }
    if (!move->difference) return true;
    const bool is_gone = move->difference->how == DIFFERENCE_REMOVED;
    const bool is_news = is_gone ? region_overlaps(plan->region, move->place.ever) : was_inside;
    return !is_news || choose_difference(plan, move->difference, is_inside, entries);
}

static bool choose_entries(const change_plan *plan, entry_array *entries) {
    const bool has_region = plan->region->given;
    for (size_t i = 0; has_region && i < plan->places->moves.count; i++) {
        if (!choose_move(plan, &plan->places->moves.items[i], entries)) return false;
    }
    for (size_t i = 0; i < plan->difference_count; i++) {
        const difference *each = &plan->differences[i];
        if (!(has_region && each->kind == BODY) && !choose_difference(plan, each, true, entries)) return false;
    }
    return true;
}

// ---- Writing

static void write_entry(proto_json *out, const proto_baseline *baseline, const entry *each) {
    proto_json_begin_object(out, each->kind == SETTINGS ? "settings" : NULL);
    if (each->how == DIFFERENCE_ADDED) {
        proto_lean_entity_visit(baseline->world, each->kind, each->id, proto_lean_field_write, out);
    } else {
        if (each->kind != SETTINGS) proto_json_integer(out, "id", each->id);
        proto_baseline_visit(baseline, each->kind, each->id, each->fields, proto_lean_field_write, out);
    }
    proto_json_end_object(out);
}

// Writes the lists that are not empty: of the entities that exist, or of the ids of those that were removed.
static void write_lists(proto_json *out, const proto_baseline *baseline, const entry_array *entries, bool removed) {
    size_t next = 0;
    for (sim_entity_kind kind = 0; kind < ENTITY_KINDS; kind++) {
        bool begun = false;
        for (; next < entries->count && entries->items[next].kind == kind; next++) {
            const entry *each = &entries->items[next];
            if ((each->how == DIFFERENCE_REMOVED) != removed) continue;
            if (!begun) proto_json_begin_list(out, sim_entity_plurals[kind]);
            begun = true;
            if (removed) {
                proto_json_integer(out, NULL, each->id);
            } else {
                write_entry(out, baseline, each);
            }
        }
        if (begun) proto_json_end_list(out);
    }
}

static void write_centres(proto_json *out, const sim_world *world, const entry_array *entries) {
    bool begun = false;
    for (size_t i = 0; i < entries->count && entries->items[i].kind == BODY; i++)
        proto_event_write_centre(out, world, entries->items[i].id, &begun);
    if (begun) proto_json_end_list(out);
}

static void write_entered(proto_json *out, const entry_array *entries) {
    bool begun = false;
    for (size_t i = 0; i < entries->count && entries->items[i].kind == BODY; i++) {
        if (entries->items[i].how != DIFFERENCE_ADDED) continue;
        if (!begun) proto_json_begin_list(out, "entered");
        begun = true;
        proto_json_integer(out, NULL, entries->items[i].id);
    }
    if (begun) proto_json_end_list(out);
}

static bool has_removal(const entry_array *entries) {
    for (size_t i = 0; i < entries->count; i++) {
        if (entries->items[i].how == DIFFERENCE_REMOVED) return true;
    }
    return false;
}

static proto_message *write_event(const change_plan *plan, const entry_array *entries) {
    const sim_world *world = plan->baseline->world;
    const entry *last = &entries->items[entries->count - 1];
    proto_json out = proto_event_begin(world, "change");
    if (last->kind == SETTINGS) write_entry(&out, plan->baseline, last);
    write_lists(&out, plan->baseline, entries, false);
    write_centres(&out, world, entries);
    if (plan->region->given) write_entered(&out, entries);
    if (has_removal(entries)) {
        proto_json_begin_object(&out, "removed");
        write_lists(&out, plan->baseline, entries, true);
        proto_json_end_object(&out);
    }
    return proto_message_end(&out, MESSAGE_PLAIN);
}

bool proto_lean_event_change(const change_plan *plan, proto_message **event) {
    entry_array entries = {0};
    const bool chosen = choose_entries(plan, &entries);
    *event = chosen && entries.count > 0 ? write_event(plan, &entries) : NULL;
    free(entries.items);
    return chosen && (entries.count == 0 || *event);
}
