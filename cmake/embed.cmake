# Writes OUTPUT, a C++ file in which NAMESPACE::embedded_files() holds each file named in LIST_FILE.
# A file under ROOT is known by its path from there, and one with an absolute path by its name.
file(STRINGS "${LIST_FILE}" paths)
set(entries "")
foreach(path IN LISTS paths)
    if(IS_ABSOLUTE "${path}" OR NOT path MATCHES "^shaders/|\\.(toml|glsl|txt)$")
        cmake_path(ABSOLUTE_PATH path BASE_DIRECTORY "${ROOT}" OUTPUT_VARIABLE file)
        file(READ "${file}" bytes HEX)
        file(SIZE "${file}" size)
        string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
        if(IS_ABSOLUTE "${path}")
            cmake_path(GET path FILENAME path)
        endif()
        string(APPEND entries "        {\"${path}\", {\"${bytes}\", ${size}}},\n")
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
