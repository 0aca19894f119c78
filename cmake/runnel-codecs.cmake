# Targets for the shared codecs that come without CMake files, in Runnel's build and in a user's.
foreach(runnel_codec minizip exif hdf5)
    if(NOT TARGET runnel::${runnel_codec})
        find_library(RUNNEL_${runnel_codec}_LIBRARY ${runnel_codec} PATH_SUFFIXES hdf5/serial
            REQUIRED)
        add_library(runnel::${runnel_codec} UNKNOWN IMPORTED GLOBAL)
        set_target_properties(runnel::${runnel_codec} PROPERTIES
            IMPORTED_LOCATION ${RUNNEL_${runnel_codec}_LIBRARY})
    endif()
endforeach()
