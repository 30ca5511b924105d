add_subdirectory(engine)
add_subdirectory(protocol)
add_subdirectory(server)
add_subdirectory(e2e)
