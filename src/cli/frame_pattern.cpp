#include "cli/frame_pattern.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <climits>
#include <utility>

#include "runnel/core/format.hpp"
#include "runnel/io/array_file.hpp"

namespace runnel::cli {

FramePattern::FramePattern(std::filesystem::path path)
    : path_(std::move(path)), name_start_(file_name_start(path_)) {
    const std::string name = this->name();
    for (size_t at = 0; (at = name.find('%', at)) != std::string::npos; ++at) {
        const size_t letter = name.find_first_not_of("0123456789", at + 1);
        if (letter == std::string::npos || name[letter] != 'd') continue;
        const bool starts_word = std::isalpha(static_cast<unsigned char>(name[letter + 1])) != 0;
        if (starts_word && name[at + 1] != '0') continue;
        int digits = 1;
        std::from_chars(name.data() + at + 1, name.data() + letter, digits);
        slots_.push_back({at, letter + 1 - at, std::clamp(digits, 1, NAME_MAX + 1)});
    }
}

std::filesystem::path FramePattern::at(int64_t step) const {
    if (!is_series()) return path_;
    const std::string pattern = this->name();
    std::string name;
    size_t copied = 0;
    for (const Slot& slot : slots_) {
        name += format_text("{}{:0{}}", pattern.substr(copied, slot.offset - copied), step,
                            slot.digits);
        copied = slot.offset + slot.length;
    }
    return path_.native().substr(0, name_start_) + name + pattern.substr(copied);
}

std::optional<int64_t> FramePattern::step_of(const std::string& name) const {
    if (!is_series()) return std::nullopt;
    // The pattern's own text may have digits after the step, so each length of the step is tried.
    int64_t step = 0;
    for (size_t index = slots_.front().offset; index < name.size() && step <= INT32_MAX; ++index) {
        if (std::isdigit(static_cast<unsigned char>(name[index])) == 0) break;
        step = 10 * step + (name[index] - '0');
        if (at(step).filename() == name) return step;
    }
    return std::nullopt;
}

}  // namespace runnel::cli
