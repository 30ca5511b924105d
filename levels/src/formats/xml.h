/// Reads TMX, TSX and TX files into the form of Tiled's JSON.
#ifndef ORRERY_LEVELS_FORMATS_XML_H
#define ORRERY_LEVELS_FORMATS_XML_H

#include "base/job.h"

enum { LEVEL_XML_DEPTH_MAX = 64 };

/// Gives a tree that lasts as long as the job, or NULL.
const cJSON *level_xml_read(level_job *job, const level_file *file);

#endif
