// The edit `drive` tells a character where to walk, and when to jump or drop.
#include "simulation/edits/handlers.h"

#define DRIVE(member) .name = #member, .offset = offsetof(sim_drive_args, drive.member)

static bool check_drive(sim_values values, sim_error *error) {
    const orr_drive *drive = &((const sim_drive_args *)values.data)->drive;
    return sim_needs_at_most_one(GIVEN(values, drive->speed), "speed", GIVEN(values, drive->vel), "vel", error);
}

// A drive that changes nothing leaves the transaction with no effect, so it is neither logged nor kept in the history.
static bool apply_drive(sim_world *world, sim_values values, sim_error *error) {
    sim_drive_args *args = values.data;
    orr_world *engine = world->state.engine;
    orr_drive drive = args->drive;
    drive.has_speed = GIVEN(values, args->drive.speed);
    drive.has_vel = GIVEN(values, args->drive.vel);
    orr_drive_result result = {0};
    orr_status status;
    ORR_WITH_ROOM(status, engine, orr_character_drive(engine, args->body.id, &drive, &result));
    args->jumped = result.jumped;
    return (status == ORR_OK && !result.changed) || sim_engine_edited(world, status, error);
}

// clang-format off
static const sim_field drive_fields[] = {
    {MEMBER(sim_drive_args, body), FIELD_BODY, FIELD_REQUIRED, .doc = "The character's id or name."},
    {DRIVE(speed), FIELD_FLOAT, .min = -ORR_SPEED_MAX, .max = ORR_SPEED_MAX, .unit = "m/s", .default_text = "as it is",
     .doc = "To the right, along the ground and relative to it. It is held until it is replaced."},
    {DRIVE(jump), FIELD_FLOAT, .max = ORR_SPEED_MAX, .unit = "m/s", .default_text = "0: none",
     .doc = "A speed upwards, given once, and only on the ground or within 0.1 s of walking off it."},
    {DRIVE(drop), FIELD_BOOL, .default_text = "false",
     .doc = "On a one-way ledge it falls through, in place of any jump."},
    {DRIVE(vel), FIELD_VEC2, FIELD_LENGTH, .max = ORR_SPEED_MAX, .unit = "m/s", .default_text = "as it is",
     .doc = "In place of speed, for a character that feels no gravity. It is held too."},
    {0},
};
// clang-format on

const sim_edit_type sim_drive = {"drive", drive_fields, sizeof(sim_drive_args), .check = check_drive,
                                 .apply = apply_drive};
