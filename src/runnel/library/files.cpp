#include "runnel/library/files.hpp"

#include "runnel/io/array_file.hpp"

namespace runnel {

ArrayFromFile open_array(const std::string& source, std::optional<DType> dtype) {
    LoadedArray loaded = load_array(source, {.dtype = dtype});
    return {std::move(loaded.array), std::move(loaded.notes)};
}

void save_array(const std::filesystem::path& path, const HostArray& array) {
    stage_array(path, array).commit();
}

void save_picture(const std::filesystem::path& path, const HostArray& pixels) {
    stage_picture(path, pixels).commit();
}

}  // namespace runnel
