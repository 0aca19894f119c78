# Writes OUTPUT, a C++ file that holds every text file named in LIST_FILE (paths under ROOT).
file(STRINGS "${LIST_FILE}" paths)
set(entries "")
foreach(path IN LISTS paths)
    file(READ "${ROOT}/${path}" text)
    string(APPEND entries "        {\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"runnel/core/embedded.hpp\"

const std::map<std::string_view, std::string_view>& runnel::embedded_files() {
    static const std::map<std::string_view, std::string_view> files{
${entries}    };
    return files;
}
")
