# A module for each MPI that is installed: runnel-openmpi.so and runnel-mpich.so. Runnel loads one
# only under a launcher, so it starts on a machine with no MPI. Each is found by its own pkg-config
# name, since FindMPI knows only one MPI, and can pair one's headers with the other's library.
include(GNUInstallDirs)
find_package(PkgConfig)

set(module_folder ${CMAKE_INSTALL_LIBDIR}/runnel)
set_source_files_properties(runnel/cluster/mpi_loader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS
    "RUNNEL_MODULE_FOLDER=\"${module_folder}\";RUNNEL_INSTALL_PREFIX=\"${CMAKE_INSTALL_PREFIX}\"")
target_link_libraries(runnel_cluster PRIVATE ${CMAKE_DL_LIBS})

set(RUNNEL_MPI_MODULES "")
set(mpis openmpi mpich)
set(packages ompi-c mpich)
foreach(mpi package IN ZIP_LISTS mpis packages)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(RUNNEL_${mpi} QUIET ${package})
    endif()
    if(NOT RUNNEL_${mpi}_FOUND)
        continue()
    endif()
    # It is not linked with MPI, which the loader opens first.
    set(module runnel-${mpi})
    add_library(${module} MODULE runnel/cluster/mpi_module.cpp)
    target_include_directories(${module} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_include_directories(${module} SYSTEM PRIVATE ${RUNNEL_${mpi}_INCLUDE_DIRS})
    target_compile_definitions(${module} PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
    target_link_libraries(${module} PRIVATE runnel_warnings ${CMAKE_DL_LIBS})
    target_link_options(${module} PRIVATE LINKER:--as-needed)
    set_target_properties(${module} PROPERTIES PREFIX "" UNITY_BUILD OFF
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_dependencies(runnel_cluster ${module})
    if(RUNNEL_INSTALL)
        install(TARGETS ${module} DESTINATION ${module_folder})
    endif()
    list(APPEND RUNNEL_MPI_MODULES ${module})
endforeach()
if(NOT RUNNEL_MPI_MODULES)
    message(STATUS "pkg-config finds neither Open MPI nor MPICH, so Runnel will refuse mpirun")
endif()
