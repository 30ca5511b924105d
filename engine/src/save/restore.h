/// The readers of each version of the saved state. Each reads from the start of the bytes, and gives all but `end` to
/// the sink.
#ifndef ORRERY_SAVE_RESTORE_H
#define ORRERY_SAVE_RESTORE_H

#include "save/from_records.h"

orr_status orr_read_v1(orr_restorer *self, const orr_record_sink *sink, orr_stream *stream);
orr_status orr_read_sections(orr_restorer *self, const orr_record_sink *sink, orr_stream *stream);

#endif
