// Writes the state, as sections.h lays it out.
#include "geometry/walls.h"
#include "joints/joints.h"
#include "save/endings.h"
#include "save/sections.h"
#include "save/to_records.h"

/// Writes the sections about bodies whose sizes do not follow from a count. @return Whether any body is a compound.
static bool put_properties(orr_stream *properties, orr_stream *shapes, orr_stream *depenetrating,
                           const orr_world *world) {
    bool has_compounds = false;
    uint32_t last = 0;
    uint32_t rank = 0;
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        if (orr_is_gone(world, slot)) continue;
        rank++;
        if (world->state.flags[slot] & BODY_DEPENETRATING) ORR_TRANSFER(depenetrating, rank);
        if (!orr_has_new_properties(world, slot, last)) continue;
        last = slot;
        ORR_TRANSFER(properties, rank);
        orr_transfer_properties(properties, world, slot);
        if (!orr_has_shape_records(world, slot)) continue;
        has_compounds |= world->state.geometry[slot]->compound;
        ORR_TRANSFER(shapes, rank);
        *shapes = orr_transfer_shapes(*shapes, world, slot);
    }
    return has_compounds;
}

static void put_bodies(orr_stream *sections, const orr_world *world, const orr_ranks *ranks) {
    for (uint32_t slot = 1; slot < world->state.slot_count; slot++) {
        if (orr_is_gone(world, slot)) continue;
        body_record body = orr_body_record(world, slot);
        sleep_record sleep = orr_sleep_record(world, slot, ranks);
        ORR_TRANSFER(&sections[SECTION_BODIES], body);
        ORR_TRANSFER(&sections[SECTION_SLEEP], sleep);
    }
    put_properties(&sections[SECTION_PROPERTIES], &sections[SECTION_SHAPES], &sections[SECTION_DEPENETRATING], world);
}

static void put_links(orr_stream *sections, const orr_world *world, const orr_ranks *ranks) {
    for (uint32_t i = 0; i < world->state.links.count; i++) {
        const orr_link *link = &world->state.links.at[i];
        if (link->gone) continue;
        const orr_link_memory memory = orr_memory_of(world, link);
        link_record record = orr_link_record(link, &memory, ranks);
        loads_record loads = orr_loads_record(&memory);
        ORR_TRANSFER(&sections[SECTION_LINKS], record);
        ORR_TRANSFER(&sections[SECTION_LOADS], loads);
        orr_transfer_joint(&sections[SECTION_JOINTS], &sections[SECTION_TURNS], link, &memory);
    }
}

static void put_contacts(orr_stream *sections, const orr_world *world, const orr_ranks *ranks) {
    orr_contact_cursor at = {0};
    for (const orr_contact *contact; (contact = orr_next_contact(world, &at)) != NULL;) {
        const int32_t a = contact->a > 0 ? (int32_t)orr_rank_of(ranks, contact->a)
                                         : -1 - (int32_t)(contact->feature % ORR_WALL_COUNT);
        touch_record touch = {a, orr_rank_of(ranks, contact->b)};
        contact_record impulses = orr_contact_record(world, contact);
        ORR_TRANSFER(&sections[SECTION_TOUCHES], touch);
        ORR_TRANSFER(&sections[SECTION_CONTACTS], impulses);
        float impulse = orr_contact_impulse(world, contact);
        ORR_TRANSFER(&sections[SECTION_IMPULSES], impulse);
        if (sections[SECTION_TOUCH_SHAPES].size == 0) continue;
        touch_shapes_record shapes = orr_touch_shapes_record(world, contact);
        ORR_TRANSFER(&sections[SECTION_TOUCH_SHAPES], shapes);
    }
}

/// Until its first tick, a world with no compound may have inherited the contacts of one.
static bool has_touch_shapes(const orr_world *world) {
    if (!world->state.timing.needs_step) return false;
    orr_contact_cursor at = {0};
    for (const orr_contact *contact; (contact = orr_next_contact(world, &at)) != NULL;) {
        if (!orr_is_pinned(contact)) continue;
        const orr_shape_indices shapes = orr_contact_shapes(world, contact);
        if (shapes.a != ORR_NO_SHAPE || shapes.b != ORR_NO_SHAPE) return true;
    }
    return false;
}

static bool is_written(section_kind kind, const size_t *sizes) {
    return (int)kind < SECTION_FIRST_OPTIONAL || sizes[kind] > 0;
}

/// Writes the size of each section. Once all is inlined, the records that go nowhere are never made. @return The size
/// of the whole state.
__attribute__((flatten)) static size_t measure(const orr_world *world, size_t *sizes) {
    orr_stream properties = {.mode = STREAM_WRITE};
    orr_stream depenetrating = {.mode = STREAM_WRITE};
    orr_stream shapes = {.mode = STREAM_WRITE};
    orr_stream sensor_shapes = {.mode = STREAM_WRITE};
    const bool has_compounds = put_properties(&properties, &shapes, &depenetrating, world);
    orr_transfer_sensor_shapes(&sensor_shapes, world);
    const orr_state *state = &world->state;
    const uint32_t contacts = orr_count_contacts(world);
    sizes[SECTION_WORLD] = sizeof(world_record);
    sizes[SECTION_MATERIAL] = sizeof(material_record);
    sizes[SECTION_BODIES] = state->counts.bodies * sizeof(body_record);
    sizes[SECTION_PROPERTIES] = properties.used;
    sizes[SECTION_SLEEP] = state->counts.bodies * sizeof(sleep_record);
    sizes[SECTION_LINKS] = state->counts.links * sizeof(link_record);
    sizes[SECTION_GRABS] = state->counts.grabs * sizeof(grab_record);
    sizes[SECTION_TOUCHES] = contacts * sizeof(touch_record);
    sizes[SECTION_OVERLAPS] = orr_count_overlaps(world) * sizeof(overlap_record);
    sizes[SECTION_CONTACTS] = contacts * sizeof(contact_record);
    sizes[SECTION_LOADS] = state->counts.links * sizeof(loads_record);
    sizes[SECTION_DEPENETRATING] = depenetrating.used;
    sizes[SECTION_SHAPES] = shapes.used;
    sizes[SECTION_TOUCH_SHAPES] = has_compounds || has_touch_shapes(world) ? contacts * sizeof(touch_shapes_record) : 0;
    sizes[SECTION_SENSOR_SHAPES] = sensor_shapes.used;
    sizes[SECTION_IMPULSES] = contacts * sizeof(float);
    sizes[SECTION_CHARACTERS] = state->characters.count * sizeof(character_record);
    sizes[SECTION_ENDINGS] = orr_count_endings(world, NULL) * sizeof(orr_ending);
    sizes[SECTION_JOINTS] = sizes[SECTION_TURNS] = 0;
    for (const orr_link *link = state->links.at; link < state->links.at + state->links.count; link++) {
        if (link->gone) continue;
        sizes[SECTION_JOINTS] += orr_has_joint_record(&link->def) ? sizeof(joint_record) : 0;
        sizes[SECTION_TURNS] += orr_counts_turns(&link->def) ? sizeof(turns_record) : 0;
    }

    size_t total = sizeof(state_header);
    for (section_kind kind = 0; kind < SECTION_KINDS; kind++) {
        if (is_written(kind, sizes)) total += sizeof(section_header) + sizes[kind];
    }
    return total;
}

/// Writes the headers, and gives each section a stream over the bytes that are left for it.
static void open_sections(orr_stream *whole, const size_t *sizes, orr_stream *sections) {
    state_header header = {ORR_STATE_MAGIC, ORR_STATE_VERSION, ORR_PHYSICS, 0};
    for (section_kind kind = 0; kind < SECTION_KINDS; kind++) header.section_count += is_written(kind, sizes);
    ORR_TRANSFER(whole, header);
    for (section_kind kind = 0; kind < SECTION_KINDS; kind++) {
        section_header section = section_headers[kind];
        section.size = sizes[kind];
        if (is_written(kind, sizes)) ORR_TRANSFER(whole, section);
        sections[kind] = orr_substream(whole, sizes[kind]);
    }
}

size_t orr_world_save(const orr_world *world, void *buffer, size_t size) {
    if (!world) return 0;
    size_t sizes[SECTION_KINDS];
    const size_t needed = measure(world, sizes);
    if (!buffer || size < needed) return needed;

    orr_stream sections[SECTION_KINDS];
    open_sections(&(orr_stream){.mode = STREAM_WRITE, .bytes = buffer, .size = size}, sizes, sections);
    orr_ranks ranks;
    orr_index_ranks(world, &ranks);
    world_record scalars = orr_world_record(world);
    material_record material = {ORR_FRICTION_DEFAULT, ORR_ROLLING_RESISTANCE_DEFAULT};
    ORR_TRANSFER(&sections[SECTION_WORLD], scalars);
    ORR_TRANSFER(&sections[SECTION_MATERIAL], material);
    put_bodies(sections, world, &ranks);
    put_links(sections, world, &ranks);
    orr_transfer_grabs(&sections[SECTION_GRABS], world, &ranks);
    put_contacts(sections, world, &ranks);
    orr_transfer_overlaps(&sections[SECTION_OVERLAPS], world, &ranks);
    orr_transfer_sensor_shapes(&sections[SECTION_SENSOR_SHAPES], world);
    orr_transfer_characters(&sections[SECTION_CHARACTERS], world);
    if (sizes[SECTION_ENDINGS] > 0) orr_transfer_endings(&sections[SECTION_ENDINGS], world, NULL);
    return needed;
}
