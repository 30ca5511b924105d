# Builds the engine alone with COMPILER as build type TYPE, in BUILD, and runs the fingerprint test against it.
function(run)
    execute_process(COMMAND ${ARGV} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${CMAKE_COMMAND} -S ${SOURCE}/engine -B ${BUILD} -DCMAKE_C_COMPILER=${COMPILER} -DCMAKE_BUILD_TYPE=${TYPE})
run(${CMAKE_COMMAND} --build ${BUILD})
run(${COMPILER} -ffp-contract=off -I${SOURCE}/engine/include -I${SOURCE}/tests -o ${BUILD}/fingerprint
    ${SOURCE}/tests/engine/fingerprint.c ${SOURCE}/tests/support/worlds.c ${SOURCE}/tests/support/random_world.c
    ${BUILD}/liborrery.a -lcmocka -lm)
run(${BUILD}/fingerprint)
