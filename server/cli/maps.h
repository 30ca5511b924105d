/// Imports a Tiled map that the command line names. No command from a client leads here.
#ifndef ORRERY_SERVER_MAPS_H
#define ORRERY_SERVER_MAPS_H

#include <levels/levels.h>

/// Takes the def's map, scale and layers. It reads the files that the map names, and says on stderr what it took.
/// @return The scene, for the caller to free; or NULL after printing the error.
char *maps_import(level_def def);

#endif
