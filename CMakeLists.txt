cmake_minimum_required(VERSION 3.25)
project(runnel VERSION 0.1.0 LANGUAGES C CXX
    DESCRIPTION "General-purpose computing on any GPU with OpenGL 4.3")

option(RUNNEL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RUNNEL_BUILD_VIEWER "Build the viewer, which needs GLFW and Dear ImGui" ${PROJECT_IS_TOP_LEVEL})
option(RUNNEL_BUILD_PROGRAM "Offer the program `runnel`, which needs CLI11" ON)
option(RUNNEL_BUILD_PYTHON "Build the Python module, which needs pybind11" OFF)
option(RUNNEL_INSTALL "Install the programs, library and headers" ${PROJECT_IS_TOP_LEVEL})
option(RUNNEL_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Most of a file's compile time goes to headers, so files are compiled in batches. Names in
# anonymous namespaces must therefore differ within a folder.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
    set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
endif()

add_subdirectory(third_party)

add_library(runnel_warnings INTERFACE)
target_compile_options(runnel_warnings INTERFACE -Wall -Wextra -Wpedantic -Wshadow
    -Wno-missing-field-initializers $<$<BOOL:${RUNNEL_WERROR}>:-Werror>
    # GCC 12 reports overlaps that cannot happen inside std::string (its bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

add_subdirectory(src)

if(RUNNEL_INSTALL)
    include(cmake/install.cmake)
endif()

if(RUNNEL_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
