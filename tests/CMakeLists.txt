find_package(Catch2 REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(runnel_test_support STATIC ${support_sources})
target_include_directories(runnel_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(runnel_test_support PUBLIC runnel_core runnel_warnings Catch2::Catch2)
# Catch2's macros are slow to optimise, and the time goes to the GPU anyway.
target_compile_options(runnel_test_support PUBLIC -O1)
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0
    SKIP_UNITY_BUILD_INCLUSION ON)

# One program for a folder, its sub-folders and the folders after WITH. STRICT runs it again under
# RUNNEL_STRICT=1; DATA and SLOW add the test cases tagged [data] and [slow], which the plain run
# leaves out.
function(runnel_tests folder)
    cmake_parse_arguments(ARG "STRICT;DATA;SLOW" "" "WITH;LINK" ${ARGN})
    set(patterns ${folder} ${ARG_WITH})
    list(TRANSFORM patterns APPEND /*.cpp)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    add_executable(test_${folder} ${sources})
    target_link_libraries(test_${folder} PRIVATE runnel_test_support ${ARG_LINK})
    target_link_options(test_${folder} PRIVATE -static-libstdc++ -static-libgcc)

    set(modes normal)
    if(ARG_STRICT)
        list(APPEND modes strict)
    endif()
    foreach(mode IN LISTS modes)
        set(name ${folder}.${mode})
        set(names ${name})
        add_test(NAME ${name} COMMAND test_${folder} "~[data]~[slow]")
        if(ARG_DATA)
            add_test(NAME ${name}.data COMMAND test_${folder} "[data]")
            list(APPEND names ${name}.data)
        endif()
        if(ARG_SLOW)
            add_test(NAME ${name}.slow COMMAND test_${folder} "[slow]")
            set_tests_properties(${name}.slow PROPERTIES LABELS slow)
            list(APPEND names ${name}.slow)
        endif()
        string(COMPARE EQUAL ${mode} strict strict)
        set_tests_properties(${names} PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped:" ENVIRONMENT
            "RUNNEL_STRICT=${strict};XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
    endforeach()
endfunction()

runnel_tests(core)
runnel_tests(io DATA LINK runnel_io)
runnel_tests(compute WITH glsl gl STRICT LINK runnel_compute)
runnel_tests(ops WITH solvers registry STRICT SLOW LINK runnel_registry)
runnel_tests(sketch STRICT DATA SLOW LINK runnel_sketch_run runnel_json)
runnel_tests(render STRICT LINK runnel_render)
runnel_tests(library LINK runnel::runnel)
runnel_tests(embedding STRICT LINK runnel_render)
runnel_tests(cli DATA LINK runnel_io runnel_json)
add_dependencies(test_cli runnel)
target_compile_definitions(test_cli PRIVATE RUNNEL_BUILT_PROGRAM="$<TARGET_FILE:runnel>")

# These compare the array library and the arithmetic of passes with NumPy and SciPy, through the
# real program.
file(GLOB_RECURSE array_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
    ops/test_*.py solvers/test_*.py sketch/test_*.py)
foreach(file IN LISTS array_tests)
    foreach(mode normal strict)
        string(REGEX REPLACE "^([a-z]+).*/test_(.*)\\.py" "\\1.\\2.${mode}" name ${file})
        string(COMPARE EQUAL ${mode} strict strict)
        add_test(NAME ${name} COMMAND ${GLAD_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${file})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT
            "RUNNEL_STRICT=${strict};RUNNEL_PROGRAM=$<TARGET_FILE:runnel>;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
        if(strict OR name MATCHES large)
            set_tests_properties(${name} PROPERTIES LABELS slow)
        endif()
    endforeach()
endforeach()

# These check the physics sketches against published answers. The full forms are for a GPU.
file(GLOB physics_tests CONFIGURE_DEPENDS physics/test_*.py)
foreach(file IN LISTS physics_tests)
    foreach(form small full)
        string(REGEX REPLACE ".*/test_(.*)\\.py" "physics.\\1.${form}" name ${file})
        string(COMPARE EQUAL ${form} full full)
        add_test(NAME ${name} COMMAND ${GLAD_PYTHON} -B ${file} --verbose)
        set_tests_properties(${name} PROPERTIES LABELS ${form} ENVIRONMENT
            "RUNNEL_FULL=${full};RUNNEL_PROGRAM=$<TARGET_FILE:runnel>;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
    endforeach()
endforeach()

# One entry for each test_*.py in the folder.
function(runnel_python_tests folder)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/test_*.py)
    foreach(file IN LISTS files)
        string(REGEX REPLACE ".*/test_(.*)\\.py" "${folder}.\\1" name ${file})
        add_test(NAME ${name} COMMAND ${GLAD_PYTHON} -B ${file})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT
            "RUNNEL_PROGRAM=$<TARGET_FILE:runnel>;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache;${ARGN}")
    endforeach()
endfunction()

find_library(REAL_EGL NAMES libEGL.so.1 REQUIRED)
add_library(faulty_egl MODULE runs/faulty_egl.cpp)
target_link_libraries(faulty_egl PRIVATE runnel_egl runnel_warnings)
target_compile_definitions(faulty_egl PRIVATE REAL_EGL="${REAL_EGL}")
set_target_properties(faulty_egl PROPERTIES OUTPUT_NAME EGL)
add_library(faulty_cuda MODULE runs/faulty_cuda.cpp)
target_link_libraries(faulty_cuda PRIVATE runnel_warnings)
set_target_properties(faulty_cuda PROPERTIES OUTPUT_NAME cuda)
set_target_properties(faulty_egl faulty_cuda PROPERTIES SUFFIX .so.1
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/faulty)
runnel_python_tests(cli)
runnel_python_tests(runs)
runnel_python_tests(io)

if(RUNNEL_BUILD_PYTHON)
    runnel_python_tests(python PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()

runnel_tests(fuzz LINK runnel_sketch_run runnel_codecs)
target_compile_definitions(test_fuzz PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/fuzz/samples")
if(CMAKE_CXX_FLAGS MATCHES fuzzer-no-link)
    add_executable(fuzzer fuzz/parsers.cpp)
    target_link_libraries(fuzzer PRIVATE runnel_sketch_run runnel_codecs -fsanitize=fuzzer)
endif()

add_subdirectory(../examples examples)
if(RUNNEL_INSTALL AND RUNNEL_BUILD_VIEWER)
    runnel_python_tests(packages)
    set_tests_properties(packages.deb PROPERTIES LABELS slow)
endif()

# These drive the real window on a virtual X screen, so they need Xvfb and a Python with Xlib.
if(RUNNEL_BUILD_VIEWER)
    runnel_python_tests(viewer)
    set_tests_properties(viewer.leaks PROPERTIES LABELS slow)
endif()
