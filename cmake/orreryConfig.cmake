# Where /lib is a link to /usr/lib, find_package may come here through the link, and would look for /include.
get_filename_component(_orrery_directory "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${_orrery_directory}/orreryTargets.cmake")
unset(_orrery_directory)
