find_package(Catch2 REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(runnel_test_support STATIC ${support_sources})
target_include_directories(runnel_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(runnel_test_support PUBLIC runnel_core runnel_warnings Catch2::Catch2)
# Catch2's macros are slow to optimise, and the time goes to the GPU anyway.
target_compile_options(runnel_test_support PUBLIC -O1)
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0
    SKIP_UNITY_BUILD_INCLUSION ON)

# Adds a CTest entry. `label` is empty for the default run, `slow`, or `full` for one that wants a
# GPU. `variables` go into its environment, and the remaining arguments are its command.
function(runnel_entry name label variables)
    add_test(NAME ${name} COMMAND ${ARGN})
    list(APPEND variables RUNNEL_PROGRAM=$<TARGET_FILE:runnel>
        XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
    set_tests_properties(${name} PROPERTIES LABELS "${label}" ENVIRONMENT "${variables}"
        SKIP_REGULAR_EXPRESSION "^Skipped:")
endfunction()

# One program for a folder, its sub-folders and the folders after WITH. STRICT runs it under
# RUNNEL_STRICT=1 too; DATA and SLOW add the test cases tagged [data] and [slow].
#
# On a software renderer, a normal run often repeats the kernels of the strict one, with wider
# limits and fewer checks. SAME_KERNELS leaves that run to a GPU, whose features do change them.
function(runnel_tests folder)
    cmake_parse_arguments(ARG "STRICT;SAME_KERNELS;DATA;SLOW" "" "WITH;LINK" ${ARGN})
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
        string(COMPARE EQUAL ${mode} strict strict)
        set(label "")
        if(ARG_SAME_KERNELS AND NOT strict)
            set(label full)
        endif()
        runnel_entry(${name} "${label}" RUNNEL_STRICT=${strict} test_${folder} "~[data]~[slow]")
        if(ARG_DATA)
            runnel_entry(${name}.data "${label}" RUNNEL_STRICT=${strict} test_${folder} "[data]")
        endif()
        # The slow cases reach the device's limits, which differ between the modes.
        if(ARG_SLOW)
            runnel_entry(${name}.slow slow RUNNEL_STRICT=${strict} test_${folder} "[slow]")
        endif()
    endforeach()
endfunction()

runnel_tests(core)
runnel_tests(io DATA LINK runnel_io)
runnel_tests(compute WITH glsl gl STRICT SAME_KERNELS LINK runnel_compute)
runnel_tests(ops WITH solvers registry STRICT SAME_KERNELS SLOW LINK runnel_registry)
runnel_tests(sketch STRICT DATA SLOW LINK runnel_sketch_run runnel_json)
runnel_tests(render STRICT SAME_KERNELS LINK runnel_render)
runnel_tests(library LINK runnel::runnel)
runnel_tests(embedding STRICT LINK runnel_library)
runnel_tests(selftest LINK runnel_selftest)
runnel_tests(cli DATA LINK runnel_io runnel_json)
add_dependencies(test_cli runnel)
target_compile_definitions(test_cli PRIVATE RUNNEL_BUILT_PROGRAM="$<TARGET_FILE:runnel>")

# These compare ops, solvers and the arithmetic of passes with NumPy and SciPy, through the real
# program. Their normal runs are left to a GPU too, except where the mode changes what is tested:
# how doubles divide, the forms that passes take, and the size of a storage block.
file(GLOB_RECURSE array_tests CONFIGURE_DEPENDS ops/test_*.py solvers/test_*.py sketch/test_*.py
    render/test_*.py)
foreach(file IN LISTS array_tests)
    file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${file})
    string(REGEX REPLACE "^([a-z]+).*/test_(.*)\\.py" "\\1.\\2" name ${name})
    runnel_entry(${name}.strict "" RUNNEL_STRICT=1 ${GLAD_PYTHON} -B ${file})
    set(label full)
    if(name MATCHES "^(sketch.*|ops.expressions|ops.large)$")
        set(label slow)
    endif()
    runnel_entry(${name}.normal ${label} RUNNEL_STRICT=0 ${GLAD_PYTHON} -B ${file})
endforeach()
set_tests_properties(ops.large.strict PROPERTIES LABELS slow)

# These check the physics sketches against published answers: small and in the forms that a GPU
# takes, and at full size for a GPU.
file(GLOB physics_tests CONFIGURE_DEPENDS physics/test_*.py)
foreach(file IN LISTS physics_tests)
    string(REGEX REPLACE ".*/test_(.*)\\.py" "physics.\\1" name ${file})
    set(command ${GLAD_PYTHON} -B ${file} --verbose)
    runnel_entry(${name}.small "" "RUNNEL_FULL=0;RUNNEL_STRICT=1" ${command})
    runnel_entry(${name}.full full RUNNEL_FULL=1 ${command})
endforeach()
# A software renderer draws these sketches with fragment shaders, unless it is strict.
runnel_entry(physics.drawn slow
    "RUNNEL_FULL=0;RUNNEL_STRICT=0;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/physics"
    ${GLAD_PYTHON} -B -m unittest --verbose test_waves test_neurons test_fluids.Tsunami)

# One entry for each test_*.py in the folder. Further arguments go into the environment.
function(runnel_python_tests folder)
    file(GLOB files CONFIGURE_DEPENDS ${folder}/test_*.py)
    foreach(file IN LISTS files)
        string(REGEX REPLACE ".*/test_(.*)\\.py" "${folder}.\\1" name ${file})
        runnel_entry(${name} "" "${ARGN}" ${GLAD_PYTHON} -B ${file})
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
runnel_python_tests(scripts)
# VTK's reader comes from PyPI, and scripts/test installs it here.
runnel_entry(io.vtkhdf "" "" ${PROJECT_BINARY_DIR}/test-venv/bin/python -B
    ${CMAKE_CURRENT_SOURCE_DIR}/io/hdf5/test_vtkhdf.py)

# These start real launchers. The strict runs take the forms that a GPU does.
add_executable(cluster_probe cluster/probe.cpp)
target_link_libraries(cluster_probe PRIVATE runnel_cluster runnel_warnings)
target_link_options(cluster_probe PRIVATE -static-libstdc++ -static-libgcc)
add_executable(simulation_probe cluster/simulation_probe.cpp)
target_link_libraries(simulation_probe PRIVATE runnel::runnel runnel_warnings)
target_link_options(simulation_probe PRIVATE -static-libstdc++ -static-libgcc)
# They find the MPI modules beside them.
set_target_properties(cluster_probe simulation_probe PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
file(GLOB cluster_tests CONFIGURE_DEPENDS cluster/test_*.py cluster/slow_*.py)
foreach(file IN LISTS cluster_tests)
    string(REGEX REPLACE ".*/[a-z]+_([^/]*)\\.py" "cluster.\\1" name ${file})
    set(package PYTHONPATH=${PROJECT_BINARY_DIR}/python)
    if(file MATCHES "/test_[^/]*$")
        runnel_entry(${name}.strict "" "RUNNEL_STRICT=1;${package}" ${GLAD_PYTHON} -B ${file})
    endif()
    runnel_entry(${name}.normal slow "RUNNEL_STRICT=0;${package}" ${GLAD_PYTHON} -B ${file})
endforeach()

if(RUNNEL_BUILD_PYTHON)
    runnel_python_tests(python PYTHONPATH=${PROJECT_BINARY_DIR}/python)
    # The reference for runnel.numpy is NumPy 2, which scripts/test installs here.
    file(GLOB namespace_tests CONFIGURE_DEPENDS python/namespace/test_*.py)
    foreach(file IN LISTS namespace_tests)
        string(REGEX REPLACE ".*/test_(.*)\\.py" "numpy.\\1" name ${file})
        runnel_entry(${name} "" "PYTHONPATH=${PROJECT_BINARY_DIR}/python;RUNNEL_STRICT=1"
            ${PROJECT_BINARY_DIR}/test-venv/bin/python -B ${file})
    endforeach()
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
# The one for Wayland needs Sway.
if(RUNNEL_BUILD_VIEWER)
    runnel_python_tests(viewer)
    set_tests_properties(viewer.leaks PROPERTIES LABELS slow)
endif()
