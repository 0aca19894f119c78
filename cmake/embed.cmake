# Writes OUTPUT, a C++ file in which NAMESPACE::embedded_files() holds each file named in LIST_FILE.
# A file under ROOT is text, known by its path from there. One with an absolute path may hold any
# bytes, and is known by its name.
file(STRINGS "${LIST_FILE}" paths)
set(entries "")
foreach(path IN LISTS paths)
    if(IS_ABSOLUTE "${path}")
        file(READ "${path}" bytes HEX)
        file(SIZE "${path}" size)
        string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
        cmake_path(GET path FILENAME name)
        string(APPEND entries "        {\"${name}\", {\"${bytes}\", ${size}}},\n")
    else()
        file(READ "${ROOT}/${path}" text)
        string(APPEND entries "        {\"${path}\", R\"embedded(${text})embedded\"},\n")
    endif()
endforeach()
file(WRITE "${OUTPUT}" "#include <map>
#include <string_view>

namespace ${NAMESPACE} {
const std::map<std::string_view, std::string_view>& embedded_files() {
    static const std::map<std::string_view, std::string_view> files{
${entries}    };
    return files;
}
}
")
