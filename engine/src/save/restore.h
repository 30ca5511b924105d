/// The readers of each version of the saved state. Each reads from the start of the bytes, and gives all but `end` to
/// the sink.
#ifndef ORRERY_SAVE_RESTORE_H
#define ORRERY_SAVE_RESTORE_H

#include "save/from_records.h"

orr_status orr_read_v1(orr_restorer *self, const orr_record_sink *sink, orr_stream *stream);
orr_status orr_read_sections(orr_restorer *self, const orr_record_sink *sink, orr_stream *stream);

/// Finds the touches of a state that has been checked, and their shapes. @return False if it names no shapes.
bool orr_find_touch_shapes(orr_stream state, orr_stream *touches, orr_stream *shapes);

/// Follows orr_find_features, and leaves the contacts of just those shapes. It grows the world.
orr_status orr_keep_touching_shapes(orr_world *world, orr_stream touches, orr_stream shapes);

#endif
