# find_package(runnel) reads this, and gets the target runnel::runnel.
include(CMakeFindDependencyMacro)
find_dependency(PNG)
find_dependency(JPEG)
find_dependency(ZLIB)
include(${CMAKE_CURRENT_LIST_DIR}/runnel-codecs.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/runnel-targets.cmake)
