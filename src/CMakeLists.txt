# One library per folder. A folder may use only those declared before it.
function(runnel_layer name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_library(runnel_${name} STATIC ${sources})
    target_include_directories(runnel_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(runnel_${name} PRIVATE runnel_warnings ${ARGN})
endfunction()

runnel_layer(core runnel/core PUBLIC runnel_fmt)
runnel_layer(io runnel/io runnel_codecs PUBLIC runnel_core)
runnel_layer(gl runnel/gl runnel_glad runnel_egl PUBLIC runnel_core)
runnel_layer(compute runnel/compute PUBLIC runnel_gl runnel_io)
runnel_layer(ops runnel/ops PUBLIC runnel_compute)
runnel_layer(sketch runnel/sketch runnel_toml PUBLIC runnel_compute)
runnel_layer(render runnel/render PUBLIC runnel_sketch)
runnel_layer(bench bench ${CMAKE_DL_LIBS} PUBLIC runnel_ops runnel_sketch)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/assets/*.toml
    ${PROJECT_SOURCE_DIR}/assets/*.glsl ${PROJECT_SOURCE_DIR}/assets/*.txt)
list(JOIN embedded "\n" embedded_lines)
file(CONFIGURE OUTPUT embedded.txt CONTENT "${embedded_lines}\n")
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/)
add_custom_command(OUTPUT embedded.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DLIST_FILE=embedded.txt
        -DOUTPUT=embedded.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    DEPENDS ${embedded} ${CMAKE_CURRENT_BINARY_DIR}/embedded.txt
        ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
    COMMENT "Embedding shaders and sketches")
target_sources(runnel_core PRIVATE embedded.cpp)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(runnel ${cli_sources})
target_link_libraries(runnel PRIVATE runnel_warnings runnel_bench runnel_render runnel_cli11
    runnel_json)
target_compile_definitions(runnel PRIVATE RUNNEL_VERSION="${PROJECT_VERSION}")
# CLI11 and JSON templates are slow to optimise, and no time is spent in them.
target_compile_options(runnel PRIVATE -O1)
target_link_options(runnel PRIVATE -static-libstdc++ -static-libgcc)
set_target_properties(runnel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
