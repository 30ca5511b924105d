# What the project is when pip builds it: the layers that have no I/O, and Python's host for them.
include(cmake/Embed.cmake)
include(cmake/ProtocolLibraries.cmake)
add_subdirectory(rules)
add_subdirectory(scenes)
add_subdirectory(protocol)
add_subdirectory(svg)
add_subdirectory(clients/python)
