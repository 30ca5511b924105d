# The files that the server serves. The directories are laid over one another at the root of its URLs.
set(sdk ${PROJECT_SOURCE_DIR}/clients/js/src)
file(GLOB playground_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} index.html playground/*)
file(GLOB sdk_files CONFIGURE_DEPENDS RELATIVE ${sdk} ${sdk}/orrery*.js ${sdk}/orrery/*.js)

add_library(orrery_web STATIC web_files.c)
target_include_directories(orrery_web PUBLIC .)
orrery_embed(orrery_web TABLE playground_files BASE . GZIP FILES ${playground_files})
orrery_embed(orrery_web TABLE sdk_files BASE ${sdk} GZIP SED ${sdk}/../uncomment.sed FILES ${sdk_files})
orrery_embed(orrery_web TABLE schema_files BASE ${PROJECT_SOURCE_DIR}/docs GZIP FILES schema.json)
if(ORRERY_MODULE)
    add_dependencies(orrery_web orrery_wasm)
    orrery_embed(orrery_web TABLE module_files BASE ${ORRERY_WASM_BUILD} GZIP
        FILES orrery/orrery.wasm orrery/orrery-rest.wasm orrery/orrery-rules.wasm)
else()
    orrery_embed(orrery_web TABLE module_files BASE . FILES)
endif()
orrery_strict(orrery_web)
