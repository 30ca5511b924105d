# Draws a world as SVG, for `orrery run --svg` and for Python's notebooks.
add_library(orrery_svg STATIC svg.c trails.c)
target_include_directories(orrery_svg PUBLIC .)
target_link_libraries(orrery_svg PUBLIC orrery_protocol PRIVATE m)
orrery_strict(orrery_svg)
