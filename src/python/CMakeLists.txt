# The package is complete in the build folder too: PYTHONPATH=build/python finds it.
if(NOT Python_EXECUTABLE)
    set(Python_EXECUTABLE ${GLAD_PYTHON})
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pybind11_add_module(runnel_python NO_EXTRAS ${sources})
target_link_libraries(runnel_python PRIVATE runnel::runnel runnel_warnings Threads::Threads)
target_compile_definitions(runnel_python PRIVATE RUNNEL_VERSION="${PROJECT_VERSION}")
target_compile_options(runnel_python PRIVATE -O1)
# Other modules must not find Runnel's symbols, nor Runnel theirs.
target_link_options(runnel_python PRIVATE LINKER:--exclude-libs,ALL)
set(package ${PROJECT_BINARY_DIR}/python/runnel)
set_target_properties(runnel_python PROPERTIES OUTPUT_NAME _core
    LIBRARY_OUTPUT_DIRECTORY ${package})

set(sources ${CMAKE_CURRENT_SOURCE_DIR}/runnel)
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE ${sources}
    runnel/*.py runnel/*.pyi runnel/py.typed)
foreach(module IN LISTS modules)
    cmake_path(GET module PARENT_PATH folder)
    file(MAKE_DIRECTORY ${package}/${folder})
    file(CREATE_LINK ${sources}/${module} ${package}/${module} SYMBOLIC)
endforeach()

# Simulation.view starts the viewer from the package's folder.
if(RUNNEL_BUILD_VIEWER)
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/runnel-viewer ${package}/runnel-viewer SYMBOLIC)
endif()

foreach(module IN LISTS RUNNEL_MPI_MODULES)
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/${module}.so ${package}/${module}.so SYMBOLIC)
endforeach()

if(SKBUILD)
    install(TARGETS runnel_python ${RUNNEL_MPI_MODULES} DESTINATION runnel)
endif()
