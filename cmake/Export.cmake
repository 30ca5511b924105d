# Installs the engine, and the files that find_package(orrery) reads. A project that takes Orrery in needs this too,
# since CMake exports a target only if all that it links is in an export set.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS orrery EXPORT orrery)
install(DIRECTORY engine/include/ TYPE INCLUDE)

set(cmake_directory ${CMAKE_INSTALL_LIBDIR}/cmake/orrery)
install(EXPORT orrery NAMESPACE orrery:: FILE orreryTargets.cmake DESTINATION ${cmake_directory})
export(EXPORT orrery NAMESPACE orrery:: FILE orreryTargets.cmake)
write_basic_package_version_file(orreryConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/orreryConfig.cmake ${PROJECT_BINARY_DIR}/orreryConfigVersion.cmake DESTINATION ${cmake_directory})
