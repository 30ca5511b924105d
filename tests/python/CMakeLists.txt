# Python cannot load a library that was built with a sanitizer.
if(NOT TARGET orrery_python)
    return()
endif()

set(ORRERY_PYTHON /usr/bin/python3 CACHE FILEPATH "The Python for the tests, with NumPy, pytest, pip and wheel")

# orrery_pytest(<name> <python> <argument>...) runs pytest here, on the package as it is in the build.
function(orrery_pytest name python)
    add_test(NAME python_${name} COMMAND ${python} -B -m pytest -p no:cacheprovider -W error ${ARGN}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(python_${name} PROPERTIES TIMEOUT 1800
        ENVIRONMENT "ORRERY=$<TARGET_FILE:orrery_program>;PYTHONPATH=${PROJECT_BINARY_DIR}/clients/python")
endfunction()

orrery_pytest(package ${ORRERY_PYTHON} --ignore test_examples.py)

# scripts/test makes this environment, which has the packages that Debian lacks.
file(GLOB has_examples_python CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/build-conda/whole)
if(has_examples_python)
    orrery_pytest(examples ${PROJECT_SOURCE_DIR}/build-conda/bin/python test_examples.py)
endif()

orrery_node_tests(python SUITES install
    ENVIRONMENT ORRERY_PYTHON=${ORRERY_PYTHON} ORRERY_LIBRARY_BUILT=$<TARGET_FILE:orrery_python>)
