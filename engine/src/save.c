// Hashes and writes the state.
#include "records.h"

/// Numbers the bodies that exist, in `wide_scratch`.
static const uint64_t *rank_bodies(const orr_world *world) {
    uint64_t rank = 0;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) {
        world->wide_scratch[slot] = rank;
        rank += !orr_is_gone(world, slot);
    }
    return world->wide_scratch;
}

static bool both_exist(const orr_world *world, uint32_t a, uint32_t b) {
    return !((world->flags[a] | world->flags[b]) & ORR_BODY_GONE);
}

static void put_header(orr_stream *stream, const orr_world *world) {
    const orr_tally *tally = &world->tally;
    const orr_settings *settings = &tally->settings;
    header_record header = {.magic = ORR_STATE_MAGIC,
                            .physics = ORR_PHYSICS,
                            .progress = tally->progress,
                            .run_start = tally->run_start,
                            .run_dt = tally->run_dt,
                            .run_ticks = tally->run_ticks,
                            .bounds_min = settings->bounds.min,
                            .bounds_max = settings->bounds.max,
                            .rate = settings->rate,
                            .gravity = settings->gravity,
                            .air_drag = settings->air_drag,
                            .bounce_threshold = settings->bounce_threshold,
                            .calm = tally->calm,
                            .bounded = settings->bounds.enabled,
                            .open = settings->bounds.open,
                            .substeps = (uint32_t)settings->substeps,
                            .iterations = (uint32_t)settings->iterations,
                            .sleep = settings->sleep,
                            .unsettled = tally->unsettled,
                            .bodies = tally->bodies,
                            .links = tally->links,
                            .grabs = tally->grabs};
    const bool none_gone = world->slot_count == tally->bodies + 1;
    for (int shelf = 0; shelf < 2; shelf++) {
        const orr_contacts *contacts = shelf ? &world->dormant : &world->live;
        header.contacts += contacts->count;
        for (uint32_t i = 0; !none_gone && i < contacts->count; i++) {
            header.contacts -= !both_exist(world, contacts->at[i].a, contacts->at[i].b);
        }
    }
    for (uint32_t i = 0; i < world->overlaps.count; i++) {
        header.overlaps += both_exist(world, (uint32_t)(world->overlaps.at[i] >> 32), (uint32_t)world->overlaps.at[i]);
    }
    ORR_PASS(stream, header);
}

static void put_bodies(orr_stream *stream, const orr_world *world, const uint64_t *rank) {
    const orr_traits *last = NULL;
    for (uint32_t slot = 1; slot < world->slot_count; slot++) {
        if (orr_is_gone(world, slot)) continue;
        orr_traits *def = &world->traits[slot];
        // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what is meant.
        const bool new_traits = !last || def->point_count > 0 || memcmp(def, last, sizeof *last) != 0;
        const bool asleep = orr_is_asleep(world, slot);
        body_record body = {world->id[slot], world->pos[slot], world->motion[slot], world->rest[slot],
                            (asleep ? RECORD_ASLEEP : 0) | (world->flags[slot] & BODY_HEAPED ? RECORD_HEAPED : 0) |
                                (new_traits ? RECORD_NEW_TRAITS : 0)};
        body.rest.next = asleep ? (uint32_t)rank[body.rest.next] : 0;
        ORR_PASS(stream, body);
        if (!new_traits) continue;
        last = def;
        ORR_PASS(stream, *def);
        if (def->point_count > 0)
            orr_pass(stream, (void *)world->outline[slot]->points, def->point_count * sizeof(orr_vec2));
    }
}

static void put_links(orr_stream *stream, const orr_world *world, const uint64_t *rank) {
    for (uint32_t i = 0; i < world->links.count; i++) {
        const orr_link now = orr_link_now(world, &world->links.at[i]);
        const orr_link *link = &now;
        if (link->gone) continue;
        const orr_link_def *def = &link->def;
        link_record traits = {.id = link->id,
                              .a = (uint32_t)rank[link->a],
                              .b = (uint32_t)rank[link->b],
                              .heading = link->heading,
                              .force = link->force};
        ORR_LINK_TRAITS(ORR_GET_TRAIT)
        memcpy(traits.loads, link->loads, sizeof traits.loads);
        ORR_PASS(stream, traits);
    }
    for (uint32_t i = 0; i < world->grabs.count; i++) {
        const orr_grab *grab = &world->grabs.at[i];
        if (grab->gone) continue;
        const orr_grab_def *def = &grab->def;
        grab_record record = {grab->id, def->to, def->local, def->frequency, def->max_force, (uint32_t)rank[grab->slot],
                              0};
        ORR_PASS(stream, record);
    }
}

/// Both shelves as one list: which shelf a contact is on is not state.
static void put_contacts(orr_stream *stream, const orr_world *world, const uint64_t *rank) {
    const orr_contacts *live = &world->live;
    const orr_contacts *dormant = &world->dormant;
    for (uint32_t i = 0, j = 0; i < live->count || j < dormant->count;) {
        const bool live_first =
            j == dormant->count || (i < live->count && orr_contact_before(&live->at[i], &dormant->at[j]));
        const orr_contact *contact = live_first ? &live->at[i++] : &dormant->at[j++];
        if (!both_exist(world, contact->a, contact->b)) continue;
        contact_record record = {
            .a = (uint32_t)rank[contact->a], .b = (uint32_t)rank[contact->b], .feature = contact->feature};
        if (!((world->flags[contact->a] | world->flags[contact->b]) & BODY_EDITED)) {
            record = (contact_record){record.a,      record.b,      record.feature, contact->push,
                                      contact->drag, contact->roll, contact->sag};
        }
        ORR_PASS(stream, record);
    }
    for (uint32_t i = 0; i < world->overlaps.count; i++) {
        const uint32_t sensor = (uint32_t)(world->overlaps.at[i] >> 32);
        const uint32_t body = (uint32_t)world->overlaps.at[i];
        uint64_t key = orr_pair_key((uint32_t)rank[sensor], (uint32_t)rank[body]);
        if (both_exist(world, sensor, body)) ORR_PASS(stream, key);
    }
}

static void put_state(orr_stream *stream, const orr_world *world) {
    const uint64_t *rank = rank_bodies(world);
    put_header(stream, world);
    put_bodies(stream, world, rank);
    put_links(stream, world, rank);
    put_contacts(stream, world, rank);
}

uint64_t orr_world_hash(const orr_world *world) {
    if (!world) return 0;
    orr_stream stream = {.mode = STREAM_HASH};
    put_state(&stream, world);
    return orr_stir(stream.hash, stream.used);
}

size_t orr_world_save(const orr_world *world, void *buffer, size_t size) {
    if (!world) return 0;
    orr_stream stream = {.mode = STREAM_WRITE, .bytes = buffer, .size = buffer ? size : 0};
    put_state(&stream, world);
    return stream.used;
}
