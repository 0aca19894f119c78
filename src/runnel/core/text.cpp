#include "runnel/core/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include "runnel/core/format.hpp"

namespace runnel {
namespace {

/// The Levenshtein distance, with a swap of two adjacent letters counted as one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), size_t{0});
    std::vector<size_t> above = row;
    for (size_t i = 1; i <= a.size(); ++i) {
        const std::vector<size_t> two_above = above;
        above = row;
        row[0] = i;
        for (size_t j = 1; j <= b.size(); ++j) {
            const size_t replaced = above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            row[j] = std::min({replaced, above[j] + 1, row[j - 1] + 1});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], two_above[j - 2] + 1);
        }
    }
    return row.back();
}

}  // namespace

std::string_view without_byte_order_mark(std::string_view text) {
    return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const size_t first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

bool listed(std::string_view words, std::string_view name) {
    // The GLSL parser asks this many times for each token, so it builds no list.
    for (size_t at = 0; at < words.size();) {
        const size_t end = std::min(words.find(' ', at), words.size());
        if (words.substr(at, end - at) == name) return true;
        at = end + 1;
    }
    return false;
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
    for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, value);
    if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
    return value;
}

std::optional<int64_t> as_integer(std::optional<double> number, int64_t min, int64_t max) {
    const double value = number.value_or(NAN);
    const bool fits = value >= static_cast<double>(min) && value <= static_cast<double>(max);
    return fits && value == std::trunc(value) ? std::optional<int64_t>(value) : std::nullopt;
}

std::string shell_word(const std::string& word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyz0123456789_-+=.,:/";
    if (lower_case(word).find_first_not_of(plain) == std::string::npos) return word;
    return "'" + replace_all(word, "'", "'\\''") + "'";
}

std::string shell_path(const std::string& name) {
    return shell_word(name.starts_with('-') ? "./" + name : name);
}

// FNV-1a.
uint64_t stable_hash(std::string_view bytes, uint64_t before) {
    uint64_t hash = 0xcbf29ce484222325 ^ before;
    for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001b3;
    return hash;
}

std::string describe_bytes(int64_t bytes) {
    constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"};
    auto amount = static_cast<double>(bytes);
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < units.size(); ++unit) amount /= 1024;
    return format_text("{:.4g} {}", amount, units[unit]);
}

std::string suggest(std::string_view unknown, const std::vector<std::string>& known) {
    if (known.empty()) return "there are none";
    const auto distance = [&](const std::string& name) {
        return edit_distance(lower_case(unknown), lower_case(name));
    };
    const auto nearest = std::ranges::min_element(known, {}, distance);
    if (distance(*nearest) <= std::min<size_t>(2, unknown.size() / 2)) {
        return format_text("did you mean '{}'?", *nearest);
    }
    return format_text("known: {}", fmt::join(known, ", "));
}

}  // namespace runnel
