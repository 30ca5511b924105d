/// The layout of a saved state since version 2: a header, then sections in any order, each with a tag and a size.
///
/// A section's meaning never changes. To add to the state, add a section, and let the reader do without it when it is
/// missing. To replace one, write a new tag and keep the reader of the old. The version rises only if the headers
/// change.
#ifndef ORRERY_SAVE_SECTIONS_H
#define ORRERY_SAVE_SECTIONS_H

#include <stdint.h>

enum { ORR_STATE_VERSION = 2 };

typedef struct state_header {
    uint32_t magic, version, physics, section_count;
} state_header;

/// A section with this flag is read only under the ORR_PHYSICS that wrote it, so a new solver needs no reader for it.
/// A state that has any other section which the reader does not know is refused.
enum { SECTION_OF_SOLVER = 1 };

typedef struct section_header {
    char tag[4];
    uint32_t flags;
    uint64_t size; ///< The size of the content that follows.
} section_header;

typedef enum section_kind {
    SECTION_WORLD,         ///< One world_record.
    SECTION_MATERIAL,      ///< One material_record.
    SECTION_BODIES,        ///< A body_record for each body.
    SECTION_PROPERTIES,    ///< For each run of like bodies: the rank of the first, a properties_record and its points.
    SECTION_SLEEP,         ///< A sleep_record for each body.
    SECTION_LINKS,         ///< A link_record for each link.
    SECTION_GRABS,         ///< A grab_record for each grab.
    SECTION_TOUCHES,       ///< A touch_record for each contact.
    SECTION_OVERLAPS,      ///< An overlap_record for each body in each sensor.
    SECTION_CONTACTS,      ///< A contact_record for each touch_record.
    SECTION_LOADS,         ///< A loads_record for each link.
    SECTION_DEPENETRATING, ///< The rank of each body that has BODY_DEPENETRATING.

    // These are left out when they are empty.
    SECTION_SHAPES,        ///< For each run of like bodies that needs one: the rank of the first, and a shapes_record.
    SECTION_TOUCH_SHAPES,  ///< If any body is a compound or just was, a touch_shapes_record for each touch_record.
    SECTION_SENSOR_SHAPES, ///< If any overlap is with a compound's sensor, the shape for each overlap_record.
    SECTION_IMPULSES,      ///< For each touch_record, a float: its normal impulse over the last tick. It is not hashed.
    SECTION_JOINTS,        ///< A joint_record for each link that needs one.
    SECTION_TURNS,         ///< A turns_record for each hinge that counts its turns.
    SECTION_CHARACTERS,    ///< A character_record for each character.
    SECTION_ENDINGS,       ///< An orr_ending for each event that is owed for a removed body. It is not hashed.
    SECTION_KINDS
} section_kind;

enum { SECTION_FIRST_OPTIONAL = SECTION_SHAPES };

static const section_header section_headers[SECTION_KINDS] = {
    [SECTION_WORLD] = {.tag = {'W', 'R', 'L', 'D'}},
    [SECTION_MATERIAL] = {.tag = {'M', 'A', 'T', 'L'}},
    [SECTION_BODIES] = {.tag = {'B', 'O', 'D', 'Y'}},
    [SECTION_PROPERTIES] = {.tag = {'P', 'R', 'O', 'P'}},
    [SECTION_SLEEP] = {.tag = {'S', 'L', 'E', 'P'}},
    [SECTION_LINKS] = {.tag = {'L', 'I', 'N', 'K'}},
    [SECTION_GRABS] = {.tag = {'G', 'R', 'A', 'B'}},
    [SECTION_TOUCHES] = {.tag = {'T', 'U', 'C', 'H'}},
    [SECTION_OVERLAPS] = {.tag = {'O', 'V', 'E', 'R'}},
    [SECTION_CONTACTS] = {.tag = {'C', 'O', 'N', 'T'}, .flags = SECTION_OF_SOLVER},
    [SECTION_LOADS] = {.tag = {'L', 'O', 'A', 'D'}, .flags = SECTION_OF_SOLVER},
    [SECTION_DEPENETRATING] = {.tag = {'H', 'E', 'A', 'P'}, .flags = SECTION_OF_SOLVER},
    [SECTION_SHAPES] = {.tag = {'S', 'H', 'A', 'P'}},
    [SECTION_TOUCH_SHAPES] = {.tag = {'T', 'S', 'H', 'P'}},
    [SECTION_SENSOR_SHAPES] = {.tag = {'O', 'S', 'H', 'P'}},
    [SECTION_IMPULSES] = {.tag = {'I', 'M', 'P', 'L'}, .flags = SECTION_OF_SOLVER},
    [SECTION_JOINTS] = {.tag = {'J', 'O', 'I', 'N'}},
    [SECTION_TURNS] = {.tag = {'T', 'U', 'R', 'N'}},
    [SECTION_CHARACTERS] = {.tag = {'C', 'H', 'A', 'R'}},
    [SECTION_ENDINGS] = {.tag = {'E', 'N', 'D', 'S'}},
};

#endif
