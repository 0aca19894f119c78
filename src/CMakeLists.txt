# One library for each line of layers.txt: runnel/io/tables is runnel_io_tables.
file(STRINGS layers.txt folders REGEX "^[a-z]")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS layers.txt)
if(NOT RUNNEL_BUILD_VIEWER)
    list(FILTER folders EXCLUDE REGEX "^viewer/")
endif()
set(below runnel_fmt)
foreach(folder IN LISTS folders)
    string(REGEX REPLACE "^runnel/" "" layer ${folder})
    string(REPLACE "/" "_" layer runnel_${layer})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    list(FILTER sources EXCLUDE REGEX "/mpi_module\\.cpp$")
    add_library(${layer} STATIC EXCLUDE_FROM_ALL ${sources})
    target_include_directories(${layer} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${layer} PRIVATE runnel_warnings PUBLIC ${below})
    set(below ${layer})
    if(folder MATCHES "^runnel/")
        list(APPEND library_objects $<TARGET_OBJECTS:${layer}>)
    elseif(folder MATCHES "^viewer/")
        target_link_libraries(${layer} PUBLIC runnel_imgui runnel_json)
        target_compile_options(${layer} PRIVATE -O1)
    endif()
endforeach()
foreach(layer io_streams io_pictures io_formats)
    target_link_libraries(runnel_${layer} PRIVATE runnel_codecs runnel_json)
endforeach()
target_link_libraries(runnel_io_formats PRIVATE runnel_glm)
target_link_libraries(runnel_io_hdf5 PRIVATE runnel_hdf5)
target_link_libraries(runnel_gl PRIVATE runnel_glad runnel_egl)
target_link_libraries(runnel_sketch_shadertoy PRIVATE runnel_toml runnel_json)
target_link_libraries(runnel_sketch_load PRIVATE runnel_toml runnel_json)
target_link_libraries(runnel_library PRIVATE runnel_json)
target_link_libraries(runnel_render PRIVATE runnel_glm)
target_link_libraries(runnel_bench PRIVATE ${CMAKE_DL_LIBS})

include(${PROJECT_SOURCE_DIR}/cmake/mpi.cmake)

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
    ${PROJECT_SOURCE_DIR}/shaders/* ${PROJECT_SOURCE_DIR}/assets/*)
list(FILTER embedded EXCLUDE REGEX "^assets/previews/")
runnel_embed(runnel_core runnel ${embedded})

# The layers in one archive, for other people's programs. It shares their codecs, which unlike the
# static ones can go into a shared library.
add_library(runnel_archive STATIC ${library_objects} $<TARGET_OBJECTS:runnel_glad>)
add_library(runnel::runnel ALIAS runnel_archive)
set_target_properties(runnel_archive PROPERTIES OUTPUT_NAME runnel EXPORT_NAME runnel
    LINKER_LANGUAGE CXX)
find_package(PNG REQUIRED GLOBAL)
find_package(JPEG REQUIRED GLOBAL)
find_package(ZLIB REQUIRED GLOBAL)
include(${PROJECT_SOURCE_DIR}/cmake/runnel-codecs.cmake)
target_link_libraries(runnel_archive
    PRIVATE PNG::PNG JPEG::JPEG runnel::exif runnel::minizip runnel::hdf5 ZLIB::ZLIB
        ${CMAKE_DL_LIBS})
target_include_directories(runnel_archive INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(runnel_archive INTERFACE cxx_std_20)

if(RUNNEL_BUILD_PROGRAM)
    file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
    add_executable(runnel ${cli_sources})
    target_link_libraries(runnel PRIVATE runnel_warnings runnel_selftest runnel_cli11 runnel_json)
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
    runnel_embed(runnel_viewer_ui runnel::viewer ${ROBOTO_REGULAR} ${ROBOTO_MEDIUM} ${CODE_FONT}
        ${previews})
    target_link_libraries(runnel-viewer PRIVATE runnel_warnings runnel_viewer_inspector)
    target_compile_options(runnel-viewer PRIVATE -O1)
    set_target_properties(runnel-viewer PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    if(SKBUILD)
        install(TARGETS runnel-viewer DESTINATION runnel)
    endif()
endif()
