#include "runnel/io/formats/trajectory.hpp"

#include <charconv>
#include <limits>

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

constexpr std::string_view trajectory_step_key = " step=";

}  // namespace

bool names_xyz(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    return extension == ".xyz" || extension == ".extxyz";
}

std::string trajectory_frame(std::string xyz, int64_t step) {
    const size_t title_end = xyz.find('\n', xyz.find('\n') + 1);
    xyz.insert(title_end, std::string(trajectory_step_key) + std::to_string(step));
    return xyz;
}

std::optional<int64_t> skip_trajectory_frame(std::istream& input, std::optional<int64_t> atoms) {
    std::string line;
    if (!std::getline(input, line)) return std::nullopt;
    if (!atoms) std::from_chars(line.data(), line.data() + line.size(), atoms.emplace());
    if (line != std::to_string(*atoms)) return std::nullopt;
    std::getline(input, line);
    const size_t key = line.rfind(trajectory_step_key);
    if (key == std::string::npos) return std::nullopt;
    int64_t step = 0;
    const char* digits = line.data() + key + trajectory_step_key.size();
    if (std::from_chars(digits, line.data() + line.size(), step).ec != std::errc()) {
        return std::nullopt;
    }
    for (int64_t atom = 0; atom < *atoms && input.good(); ++atom) {
        input.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    return input.good() ? std::optional(step) : std::nullopt;
}

}  // namespace runnel
