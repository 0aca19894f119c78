cmake_minimum_required(VERSION 3.25)
project(runnel_examples LANGUAGES CXX)

if(NOT TARGET runnel::runnel)
    find_package(runnel REQUIRED)
endif()

add_executable(tour tour.cpp)
target_link_libraries(tour PRIVATE runnel::runnel)

find_package(glfw3 QUIET)
find_package(OpenGL QUIET)
if(TARGET glfw AND TARGET OpenGL::GL)
    add_executable(embedded embedded.cpp)
    target_link_libraries(embedded PRIVATE runnel::runnel glfw OpenGL::GL)
endif()
