# One library per folder. A folder may use only those declared before it.
function(runnel_layer name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    add_library(runnel_${name} STATIC ${sources})
    target_include_directories(runnel_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(runnel_${name} PRIVATE runnel_warnings ${ARGN})
endfunction()

runnel_layer(core runnel/core PUBLIC runnel_fmt)
runnel_layer(io runnel/io runnel_codecs runnel_json PUBLIC runnel_core)
runnel_layer(gl runnel/gl runnel_glad runnel_egl PUBLIC runnel_core)
runnel_layer(compute runnel/compute PUBLIC runnel_gl runnel_io)
runnel_layer(ops runnel/ops PUBLIC runnel_compute)
runnel_layer(solvers runnel/solvers PUBLIC runnel_ops)
# The registry lists the solvers too.
target_link_libraries(runnel_ops INTERFACE runnel_solvers)
runnel_layer(sketch runnel/sketch runnel_toml runnel_json PUBLIC runnel_ops)
runnel_layer(render runnel/render runnel_glm PUBLIC runnel_sketch)
runnel_layer(public runnel/library PUBLIC runnel_render)
runnel_layer(bench bench ${CMAKE_DL_LIBS} PUBLIC runnel_ops runnel_sketch)
set_target_properties(runnel_bench PROPERTIES EXCLUDE_FROM_ALL ON)

# Gives the target `namespace`::embedded_files(); cmake/embed.cmake says how files are named.
function(runnel_embed target namespace)
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${target}-embedded)
    list(JOIN ARGN "\n" lines)
    file(CONFIGURE OUTPUT ${stem}.txt CONTENT "${lines}\n")
    list(TRANSFORM ARGN REPLACE "^([^/].*)" "${PROJECT_SOURCE_DIR}/\\1" OUTPUT_VARIABLE files)
    add_custom_command(OUTPUT ${stem}.cpp
        COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DLIST_FILE=${stem}.txt
            -DNAMESPACE=${namespace} -DOUTPUT=${stem}.cpp -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
        DEPENDS ${files} ${stem}.txt ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
        COMMENT "Embedding the files of ${target}")
    target_sources(${target} PRIVATE ${stem}.cpp)
    set_source_files_properties(${stem}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/assets/*.toml
    ${PROJECT_SOURCE_DIR}/assets/*.glsl ${PROJECT_SOURCE_DIR}/assets/*.txt)
runnel_embed(runnel_core runnel ${embedded})

# The layers in one archive, for other people's programs. It shares their codecs, which unlike the
# static ones can go into a shared library.
set(objects core io gl compute ops solvers sketch render public glad)
list(TRANSFORM objects REPLACE ".+" "$<TARGET_OBJECTS:runnel_\\0>")
add_library(runnel_library STATIC ${objects})
add_library(runnel::runnel ALIAS runnel_library)
set_target_properties(runnel_library PROPERTIES OUTPUT_NAME runnel EXPORT_NAME runnel
    LINKER_LANGUAGE CXX)
find_package(PNG REQUIRED GLOBAL)
find_package(JPEG REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)
include(${PROJECT_SOURCE_DIR}/cmake/runnel-codecs.cmake)
target_link_libraries(runnel_library
    PRIVATE PNG::PNG JPEG::JPEG runnel::exif runnel::minizip ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_include_directories(runnel_library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(runnel_library INTERFACE cxx_std_20)

if(RUNNEL_BUILD_PROGRAM)
    file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
    add_executable(runnel ${cli_sources})
    target_link_libraries(runnel PRIVATE runnel_warnings runnel_bench runnel_render runnel_cli11
        runnel_json)
    target_compile_definitions(runnel PRIVATE RUNNEL_VERSION="${PROJECT_VERSION}")
    # CLI11 and JSON templates are slow to optimise, and no time is spent in them.
    target_compile_options(runnel PRIVATE -O1)
    target_link_options(runnel PRIVATE -static-libstdc++ -static-libgcc)
    set_target_properties(runnel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    if(NOT PROJECT_IS_TOP_LEVEL AND NOT RUNNEL_INSTALL)
        set_target_properties(runnel PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endif()

if(RUNNEL_BUILD_PYTHON)
    add_subdirectory(python)
endif()

if(RUNNEL_BUILD_VIEWER)
    file(GLOB viewer_sources CONFIGURE_DEPENDS viewer/*.cpp)
    file(GLOB previews CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/previews/*.jpg)
    add_executable(runnel-viewer ${viewer_sources})
    runnel_embed(runnel-viewer runnel::viewer ${ROBOTO_REGULAR} ${ROBOTO_MEDIUM} ${CODE_FONT}
        ${previews})
    target_link_libraries(runnel-viewer PRIVATE runnel_warnings runnel_bench runnel_render
        runnel_imgui runnel_json)
    target_compile_options(runnel-viewer PRIVATE -O1)
    set_target_properties(runnel-viewer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
