// The sink that checks a saved state, and requests the capacity to hold it. It leaves the world's state as it is.
#include <string.h>

#include "geometry/walls.h"
#include "joints/travel.h"
#include "save/from_records.h"
#include "world/character.h"
#include "world/geometry_store.h"
#include "world/input_checks.h"

/// A heading has a length of 1, but the heading of a span so short that its square is denormal is rounded far worse.
#define HEADING_MAX 2.0f

/// What is known of each rank so far, in `scratch.ints`.
enum { RANK_DYNAMIC = 1, RANK_ASLEEP = 2, RANK_IS_NEXT = 4 };

static bool is_timer(float seconds) {
    return seconds >= 0.0f && seconds <= ORR_TIME_TO_SLEEP;
}

static bool is_force(float value) {
    return fabsf(value) <= ORR_LINK_FORCE_MAX;
}

static bool is_body(const orr_restorer *self, uint32_t rank) {
    return rank > 0 && rank <= self->counts.bodies;
}

/// An edit may have taken the shape away since, so its body need not have it.
static bool is_shape(int32_t index) {
    return index >= ORR_NO_SHAPE && index < ORR_SHAPES_MAX;
}

static orr_status check_begin(orr_restorer *self, const world_record *record, orr_record_counts counts) {
    orr_world *world = self->world;
    const orr_settings settings = orr_settings_from_record(record);
    self->progress =
        (orr_progress){record->tick, record->time, record->last_body, record->last_link, record->last_grab};
    REQUIRE(orr_check_settings(world, &settings) == ORR_OK &&
            orr_check_progress(world, self->progress, (orr_progress){0}) == ORR_OK);
    REQUIRE(record->run_start >= 0.0 && record->run_start <= record->time && is_timer(record->time_since_wake));
    REQUIRE(record->run_dt >= 0.0 && record->run_dt <= ORR_DT_MAX && record->run_ticks <= ORR_COUNT_MAX);
    REQUIRE(counts.bodies < ORR_SLOTS_MAX && counts.links <= ORR_LINKS_MAX);

    if (self->is_new_world)
        ORR_TRY(orr_world_reserve(world, (orr_capacity){.bodies = counts.bodies, .links = counts.links}));
    orr_memory *memory = &world->memory;
    orr_state *state = &world->state;
    const uint64_t contacts = counts.contacts > 0 ? (uint64_t)counts.contacts + 1 : 0; // A tick adds a sentinel.
    if (!(ORR_FITS(memory, state->links, counts.links) & ORR_FITS(memory, state->grabs, counts.grabs) &
          ORR_FITS(memory, state->contacts, contacts) & ORR_FITS(memory, state->overlaps, counts.overlaps) &
          ORR_FITS(memory, state->characters, counts.characters) & ORR_FITS(memory, state->endings, counts.endings) &
          (unsigned)orr_fits_slots(world, counts.bodies + 1))) {
        return ORR_NEEDS_ROOM;
    }
    self->counts = counts;
    self->old = (orr_old_bodies){state->id, state->geometry, .count = state->slot_count};
    memset(world->scratch.ints, 0, (counts.bodies + 1) * sizeof *world->scratch.ints);
    return ORR_OK;
}

static orr_status check_geometry(orr_restorer *self, orr_body_id id) {
    const orr_body_def *def = &self->def;
    REQUIRE(def->point_count == 0 || orr_shape_has_points(def->shape));
    if (!orr_needs_geometry(def) || self->run_has_geometry) return ORR_OK;
    self->run_has_geometry = true;
    const orr_geometry *old = orr_find_old_geometry(self, id);
    if (orr_geometry_matches(old, def)) return ORR_OK;

    // What is recent now may not be by this body's turn, so it gets a block all the same.
    orr_geometry_source source;
    const orr_status planned = orr_plan_new_geometry(self->world, def, old, &source);
    REQUIRE(planned != ORR_BAD_VALUE);
    ORR_TRY(planned);
    const uint32_t index = self->spares_used++;
    const uint32_t most = self->spares_used + (self->counts.bodies - self->rank);
    return orr_request_spare(self->world, index, most, source.bytes) ? ORR_OK : ORR_NEEDS_ROOM;
}

static orr_status check_character(orr_restorer *self) {
    const orr_character *character = &self->character;
    orr_character_def def = orr_character_def_of(character);
    REQUIRE(orr_check_character(self->world, &self->def, &def) == ORR_OK && self->def.spin == 0.0f);
    REQUIRE(character->footing <= ORR_ON_ONE_WAY && character->ground != character->id);
    REQUIRE(vec_length(character->ground_normal) <= HEADING_MAX);
    REQUIRE(orr_vel_in_range(character->ground_vel) && is_timer(character->coyote_time) &&
            is_timer(character->drop_time));
    return ORR_OK;
}

static orr_status check_body(orr_restorer *self, const body_record *record, const sleep_record *sleep,
                             bool depenetrating) {
    (void)depenetrating;
    orr_body_def *def = &self->def;
    REQUIRE(record->id > self->last_body && record->id <= self->progress.last_body);
    self->last_body = record->id;
    def->pos = record->pos;
    def->vel = record->vel;
    def->spin = record->spin;
    def->angle = record->angle;
    REQUIRE(orr_check_motion(self->world, def) == ORR_OK);
    if (self->character.id != 0) ORR_TRY(check_character(self));
    const bool asleep = sleep->next != 0;
    const bool stationary = vec_is_zero(def->vel) && def->spin == 0.0f;
    REQUIRE(is_timer(sleep->sleep_time) && is_timer(sleep->speedup_time));
    REQUIRE(asleep ? def->type == ORR_DYNAMIC && stationary : def->type != ORR_STATIC || stationary);

    // Each sleeper must be the next of exactly one sleeper, or the islands are not circular lists.
    uint32_t *known = self->world->scratch.ints;
    known[++self->rank] |= (def->type == ORR_DYNAMIC ? RANK_DYNAMIC : 0) | (asleep ? RANK_ASLEEP : 0);
    if (asleep) {
        REQUIRE(is_body(self, sleep->next) && !(known[sleep->next] & RANK_IS_NEXT));
        known[sleep->next] |= RANK_IS_NEXT;
    }
    return check_geometry(self, record->id);
}

/// Returns whether a hinge or slider of that id comes before a gear, and holds one of the gear's bodies.
static bool can_be_geared(const orr_link_records *gear, orr_link_id id, uint32_t body) {
    link_record found = {0};
    for (size_t low = 0, high = gear->links.size / sizeof found; low < high && found.id != id;) {
        orr_stream at = gear->links;
        const size_t middle = (low + high) / 2;
        at.used = middle * sizeof found;
        ORR_READ(&at, found);
        *(found.id < id ? &low : &high) = middle + (found.id < id);
    }
    return found.id == id && id < gear->link.id && (found.kind == ORR_HINGE || found.kind == ORR_SLIDER) &&
           (found.a == body || found.b == body);
}

static orr_status check_joint(const orr_link_records *records, const orr_link_def *def) {
    const turns_record *turns = &records->turns;
    if (turns->id != 0) {
        REQUIRE(orr_counts_turns(def) && fabsf(turns->turn) <= 3.2f && fabs(turns->turns) <= ORR_TURNS_MAX &&
                turns->turns == (double)(int64_t)turns->turns);
    }
    if (def->kind != ORR_GEAR) return ORR_OK;
    const link_record *gear = &records->link;
    REQUIRE(gear->a != gear->b && fabs(records->joint.kept_travel) <= 1e20);
    REQUIRE(can_be_geared(records, def->link_a, gear->a) &&
            can_be_geared(records, def->link_b, gear->b != 0 ? gear->b : gear->a));
    return ORR_OK;
}

static orr_status check_link(orr_restorer *self, const orr_link_records *records) {
    const link_record *record = &records->link;
    REQUIRE(record->id > self->last_link && record->id <= self->progress.last_link && record->length != ORR_UNSET);
    self->last_link = record->id;
    REQUIRE(is_body(self, record->a) && record->b <= self->counts.bodies);
    REQUIRE(is_force(record->force) && vec_length(record->heading) <= HEADING_MAX);
    for (int row = 0; row < ORR_JOINT_ROWS; row++) REQUIRE(is_force(records->loads.rows[row]));
    const orr_link_def def = orr_link_def_from_record(records, record->a, record->b); // Ranks stand in for ids.
    REQUIRE(orr_check_link(self->world, &def) == ORR_OK);
    return check_joint(records, &def);
}

static orr_status check_grab(orr_restorer *self, const grab_record *record) {
    REQUIRE(record->id > self->last_grab && record->id <= self->progress.last_grab);
    self->last_grab = record->id;
    REQUIRE(is_body(self, record->body) && (self->world->scratch.ints[record->body] & RANK_DYNAMIC));
    const orr_grab_def def = {record->body, record->local, record->to, record->frequency, record->max_force};
    REQUIRE(orr_check_grab(self->world, &def) == ORR_OK);
    return ORR_OK;
}

static orr_status check_touch(orr_restorer *self, touch_record touch, const contact_record *impulses,
                              const orr_shape_indices *shapes, float impulse) {
    REQUIRE(touch.a >= -ORR_WALL_COUNT && touch.a != 0 && is_body(self, touch.b) && touch.a < (int32_t)touch.b);
    REQUIRE(!shapes || (is_shape(shapes->a) && is_shape(shapes->b) && orr_can_pin(*shapes)));
    REQUIRE(impulse >= 0.0f && is_force(impulse));
    orr_contact contact;
    orr_decode_contact(&contact, touch, impulses, self->same_physics);
    REQUIRE(contact.normal_impulse >= 0.0f && orr_is_touching(&contact) && quad_is_finite(contact.impulses));
    REQUIRE(self->same_physics ? orr_contact_before(&self->last_contact, &contact)
                               : self->last_contact.pair <= contact.pair);
    self->last_contact.pair = contact.pair;
    self->last_contact.feature = contact.feature;
    return ORR_OK;
}

static orr_status check_overlap(orr_restorer *self, const overlap_record *record, int32_t shape) {
    REQUIRE(is_shape(shape));
    const uint64_t key = orr_overlap_key((orr_overlap){record->sensor, record->body, shape});
    REQUIRE(is_body(self, record->sensor) && is_body(self, record->body) && key > self->last_overlap);
    self->last_overlap = key;
    return ORR_OK;
}

static orr_status check_ending(orr_restorer *self, const orr_ending *ending) {
    REQUIRE(ending->a > 0 && ending->a <= self->progress.last_body && ending->b <= self->progress.last_body);
    REQUIRE(ending->a != ending->b && is_shape(ending->shape_a) && is_shape(ending->shape_b));
    REQUIRE(ending->is_leave <= (ending->b > 0) && ending->unused == 0);
    return ORR_OK;
}

static orr_status check_end(orr_restorer *self) {
    const uint32_t *known = self->world->scratch.ints;
    for (uint32_t rank = 1; rank <= self->counts.bodies; rank++)
        REQUIRE(!(known[rank] & RANK_IS_NEXT) || (known[rank] & RANK_ASLEEP));
    return self->world->memory.has_requests ? ORR_NEEDS_ROOM : ORR_OK;
}

const orr_record_sink orr_checking_sink = {check_begin, check_body,    check_link,   check_grab,
                                           check_touch, check_overlap, check_ending, check_end};
