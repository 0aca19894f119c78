#include "runnel/io/streams/input.hpp"

#include <cerrno>
#include <system_error>

namespace runnel {
namespace {

void require_seekable(bool seekable) {
    if (!seekable)
        throw_input_error("it is a pipe or a device; save the data to a regular file first");
}

}  // namespace

std::ifstream open_input(const std::filesystem::path& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored))
        throw_input_error("it is a folder, not a file");
    std::ifstream input(path, std::ios::binary);
    if (!input) throw_input_error("cannot read it: {}", std::generic_category().message(errno));
    return input;
}

void rewind_input(std::istream& input) {
    input.clear();
    require_seekable(input.seekg(0).good());
}

int64_t bytes_left(std::istream& input) {
    const std::streampos position = input.tellg();
    const std::streampos end = input.seekg(0, std::ios::end).tellg();
    require_seekable(input.seekg(position).good());
    return end - position;
}

}  // namespace runnel
