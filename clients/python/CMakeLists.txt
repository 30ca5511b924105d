# The shared library of the Python package. Python loads it with ctypes, so building it needs no Python.
foreach(layer lua rules_value sandbox scenes simulation protocol svg)
    set_target_properties(orrery_${layer} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(orrery_${layer} PRIVATE -fno-semantic-interposition)
endforeach()

set(package ${CMAKE_CURRENT_BINARY_DIR}/orrery)
add_library(orrery_python MODULE native/hosting.c native/parallel.c native/row_edits.c native/world.c native/worlds.c)
set_target_properties(orrery_python PROPERTIES C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${package})
target_compile_definitions(orrery_python PRIVATE _DEFAULT_SOURCE ORRERY_VERSION="${PROJECT_VERSION}")
target_link_libraries(orrery_python PRIVATE orrery_protocol_internals orrery_svg -pthread m)
target_link_options(orrery_python PRIVATE LINKER:--exclude-libs,ALL,--no-undefined)
orrery_strict(orrery_python)

# With these links, this directory of the build can be put on PYTHONPATH.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/src/orrery src/orrery/*.py)
file(MAKE_DIRECTORY ${package})
foreach(module IN LISTS modules)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/src/orrery/${module} ${package}/${module} SYMBOLIC)
endforeach()
