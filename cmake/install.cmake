# What `cmake --install` and CPack's .deb hold.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# runnel.hpp, and whatever it includes.
set(waiting runnel/runnel.hpp)
set(headers "")
while(waiting)
    list(POP_FRONT waiting header)
    if(header IN_LIST headers)
        continue()
    endif()
    list(APPEND headers ${header})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES src/${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${header})
    file(STRINGS src/${header} included REGEX "^#include \"runnel/")
    list(TRANSFORM included REPLACE "[^\"]*\"(.*)\".*" "\\1")
    list(APPEND waiting ${included})
endwhile()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/runnel)
install(TARGETS runnel_archive EXPORT runnel-targets
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT runnel-targets NAMESPACE runnel:: DESTINATION ${package_dir})
# A program that follows the docs of an earlier release keeps working, unless CHANGELOG.md gives an
# upgrade step. The rest of the installed headers may change.
write_basic_package_version_file(runnel-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/runnel-config.cmake cmake/runnel-codecs.cmake
    ${PROJECT_BINARY_DIR}/runnel-config-version.cmake DESTINATION ${package_dir})

foreach(program runnel runnel-viewer)
    if(TARGET ${program})
        install(TARGETS ${program})
    endif()
endforeach()
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN build EXCLUDE)

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The Runnel project")
    set(CPACK_DEBIAN_PACKAGE_SECTION science)
    set(CPACK_PACKAGE_DESCRIPTION
        "Runs simulations and array operations as shaders, in a window or headless.\nIt has a C++ library too.")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    # OpenGL is loaded at run time, where dpkg-shlibdeps does not see it.
    set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libgl1")
    # Programmers link the codecs, and only a launcher needs MPI.
    string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS libexif-dev libhdf5-dev libjpeg-dev
        libminizip-dev libpng-dev zlib1g-dev "openmpi-bin | mpich")
    set(CPACK_DEBIAN_PACKAGE_SUGGESTS "ffmpeg, libopenblas0-pthread")
    include(CPack)
endif()
