#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>

#include "runnel/core/fail.hpp"

namespace runnel {

/// Runs `action`, and puts the file's name in front of any InputError that it throws.
template <typename Action>
auto naming_file(const std::filesystem::path& path, const Action& action) {
    try {
        return action();
    } catch (const InputError& error) {
        throw_input_error("{}: {}", path.string(), error.what());
    } catch (const std::ios_base::failure& error) {
        throw_input_error("{}: cannot read it: {}", path.string(), error.code().message());
    } catch (const std::bad_alloc&) {
        throw_input_error("{}: it does not fit in memory", path.string());
    }
}

/// Opens a file for reading. This and the next two leave naming the file to `naming_file`.
std::ifstream open_input(const std::filesystem::path& path);
void rewind_input(std::istream& input);
/// Bytes from the current position to the end.
int64_t bytes_left(std::istream& input);

}  // namespace runnel
