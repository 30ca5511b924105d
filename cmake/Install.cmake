# What `cmake --install` puts in place, and the Debian packages that `cpack` makes of it.
include(GNUInstallDirs)

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON) # Packing does not build the tests.

install(TARGETS orrery_program)
if(TARGET orrery_viewer)
    install(TARGETS orrery_viewer COMPONENT viewer OPTIONAL)
endif()
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY deploy clients/lua DESTINATION ${CMAKE_INSTALL_DATADIR}/orrery)

# The libraries, for find_package(orrery).
install(TARGETS orrery_client orrery_prediction EXPORT orrery)
install(DIRECTORY clients/c/include/ ${PROJECT_BINARY_DIR}/clients/c/include/ TYPE INCLUDE)
include(cmake/Export.cmake)

# The same for pkg-config. Paths are relative to the file, so it holds under any prefix.
function(orrery_pkg_config name description libraries)
    file(RELATIVE_PATH headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
    configure_file(cmake/library.pc.in ${name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

orrery_pkg_config(orrery "Orrery's 2D physics engine" "-lorrery -lm")
orrery_pkg_config(orrery-client "A client for Orrery's server" "-lorrery_client")
string(JOIN " " system_libraries ${cjson_LDFLAGS} ${nettle_LDFLAGS} ${zlib_LDFLAGS})
orrery_pkg_config(orrery-prediction "Prediction for Orrery's client"
    "-lorrery_prediction -lorrery_client -lorrery ${system_libraries} -lm")

# The viewer is a package of its own, so that a server needs no graphics libraries.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Orrery authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_MAIN_PACKAGE_NAME orrery)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "The server with its playground, and the engine and the client as C libraries.")
set(CPACK_DEBIAN_VIEWER_DESCRIPTION "The desktop window that `orrery view` opens.")
set(CPACK_DEBIAN_VIEWER_PACKAGE_DEPENDS "orrery (= ${PROJECT_VERSION})")
include(CPack)
