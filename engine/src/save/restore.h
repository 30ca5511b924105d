/// The readers of each version of the saved state. Each fills a new world, from the start of the bytes.
#ifndef ORRERY_SAVE_RESTORE_H
#define ORRERY_SAVE_RESTORE_H

#include "save/from_records.h"

/// `same_physics` says whether the solver's memory is of use.
orr_status orr_restore_v1(orr_world *world, orr_stream *stream, bool same_physics);
orr_status orr_restore_sections(orr_world *world, orr_stream *stream, bool same_physics);

#endif
