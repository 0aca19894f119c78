#include "runnel/io/formats/xyz_header.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/tables/table_rows.hpp"

namespace runnel {
namespace {

constexpr double max_xyz_columns = 4096;
/// An angle this close to 90 degrees is right: programs leave such rounding in a lattice.
constexpr double degrees_of_rounding = 1e-5;

struct TitleEntry {
    std::string_view key;
    /// Without quotes, a value runs up to the next '=', since it may be a list of numbers.
    std::string_view value;
    /// The entry was written with '='. One with ':' may be ordinary prose.
    bool is_assigned = false;
};

/// Removes a quoted text from the start of `rest`, and returns what is between the quotes.
std::optional<std::string_view> take_quoted(std::string_view& rest) {
    if (!rest.starts_with('"') && !rest.starts_with('\'')) return std::nullopt;
    for (size_t at = 1; at < rest.size(); at += rest[at] == '\\' ? 2 : 1) {
        if (rest[at] != rest[0]) continue;
        const std::string_view text = rest.substr(1, at - 1);
        rest.remove_prefix(at + 1);
        return text;
    }
    rest.remove_prefix(1);
    return std::nullopt;
}

std::string_view take_word(std::string_view& rest, std::string_view ends) {
    const std::string_view word = rest.substr(0, rest.find_first_of(ends));
    rest.remove_prefix(word.size());
    return word;
}

/// Each `key=value` or `key: value` that Runnel uses, those with '=' first. What stands within
/// quotes is never a key of its own.
std::vector<TitleEntry> title_entries(std::string_view rest) {
    std::vector<TitleEntry> entries;
    for (size_t at = 0; (at = rest.find_first_not_of(" \t;,#=:")) != std::string_view::npos;) {
        rest.remove_prefix(at);
        const std::optional<std::string_view> quoted_key = take_quoted(rest);
        const std::string_view key = quoted_key ? *quoted_key : take_word(rest, " \t;,=:");
        rest = trim(rest);
        if (!rest.starts_with('=') && !rest.starts_with(':')) continue;
        const bool is_assigned = rest[0] == '=';
        rest = trim(rest.substr(1));
        const std::optional<std::string_view> quoted = take_quoted(rest);
        if (listed("lattice cell box properties pbc", key))
            entries.push_back(
                {key, quoted ? *quoted : rest.substr(0, rest.find('=')), is_assigned});
        if (!quoted && is_assigned) take_word(rest, " \t;,");
    }
    std::stable_partition(entries.begin(), entries.end(),
                          [](const TitleEntry& entry) { return entry.is_assigned; });
    return entries;
}

std::vector<double> leading_numbers(std::string_view text) {
    std::string plain(text);
    std::ranges::replace_if(
        plain, [](char c) { return c == '[' || c == ']' || c == '{' || c == '}'; }, ' ');
    std::vector<double> numbers;
    for (const std::string_view word : loose_cells(plain)) {
        const std::optional<double> number = parse_typed_number(word);
        if (!number) break;
        numbers.push_back(*number);
    }
    return numbers;
}

/// Three lengths and three angles, from three vectors. A turned box counts as slanted, since its
/// sides are not the coordinates' axes.
std::vector<double> lengths_and_angles(const std::vector<double>& vectors) {
    std::vector<double> result(6);
    for (size_t axis = 0; axis < 3; ++axis) {
        const double along = std::abs(vectors[4 * axis]);
        const double aside =
            std::hypot(vectors[3 * axis + (axis + 1) % 3], vectors[3 * axis + (axis + 2) % 3]);
        result[axis] = std::hypot(along, aside);
        result[3 + axis] = 90 - std::atan2(aside, along) * 180 / std::numbers::pi;
    }
    return result;
}

std::map<std::string, std::string> box_of(std::vector<double> numbers) {
    if (numbers.size() == 1) numbers.resize(3, numbers[0]);
    if (numbers.size() == 9) numbers = lengths_and_angles(numbers);
    if (numbers.size() == 3) numbers.resize(6, 90);
    if (numbers.size() != 6) {
        throw_input_error("its box has {} numbers; give 1 or 3 lengths, or the 9 of a Lattice",
                          numbers.size());
    }
    std::map<std::string, std::string> box;
    // Molecules without a box are often saved with one of zeros.
    if (numbers[0] == 0 && numbers[1] == 0 && numbers[2] == 0) return box;
    box["box"] = format_text("{}", numbers[0]);
    if (numbers[1] != numbers[0]) box["box_y"] = format_text("{}", numbers[1]);
    if (numbers[2] != numbers[0]) box["box_z"] = format_text("{}", numbers[2]);
    const auto is_slanted = [](double angle) { return std::abs(angle - 90) > degrees_of_rounding; };
    if (std::any_of(numbers.begin() + 3, numbers.end(), is_slanted)) {
        box["box_angles"] = format_text("{} {} {}", numbers[3], numbers[4], numbers[5]);
    }
    return box;
}

std::vector<XyzProperty> properties_of(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ':');
    std::vector<XyzProperty> properties;
    size_t column = 0;
    for (size_t at = 0; at < parts.size(); at += 3) {
        const double count = at + 2 < parts.size() ? parse_number(parts[at + 2]).value_or(0) : 0;
        if (!(count >= 1) || count != std::trunc(count)) {
            throw_input_error("its Properties are NAME:TYPE:COUNT for each, not '{:.60}'", text);
        }
        if (static_cast<double>(column) + count > max_xyz_columns)
            throw_input_error("its Properties are past the limit of {} columns", max_xyz_columns);
        properties.push_back({std::string(parts[at]), column, static_cast<size_t>(count)});
        column += properties.back().columns;
    }
    return properties;
}

/// The box's numbers. The entry with the most wins, since prose may say "fcc lattice: 5.26 A".
std::vector<double> box_numbers(const std::vector<TitleEntry>& entries) {
    std::vector<double> best;
    std::string_view best_key;
    for (const TitleEntry& entry : entries) {
        if (!listed("lattice cell box", entry.key)) continue;
        std::vector<double> numbers = leading_numbers(entry.value);
        if (numbers.size() > best.size() ||
            (numbers.size() == 1 && best.size() == 1 && best_key == "lattice")) {
            best = std::move(numbers);
            best_key = entry.key;
        }
    }
    return best;
}

/// Normalizes a pbc value: "TTF" from "t t f" or "[true, true, false]", and "FFF" from "f".
std::string periodic_axes(std::string_view text) {
    std::string flags;
    while (flags.size() < 3 && text.find_first_not_of(" \t,[]{}") != std::string_view::npos) {
        text.remove_prefix(text.find_first_not_of(" \t,[]{}"));
        const std::string_view word = take_word(text, " \t,[]{}");
        if (!listed("t true 1 f false 0", word)) break;
        flags += listed("t true 1", word) ? 'T' : 'F';
    }
    flags.resize(3, flags.size() == 1 ? flags[0] : 'T');
    return flags;
}

std::vector<std::string> column_names_in(std::string_view title) {
    std::vector<std::string_view> words = loose_cells(title.substr(title.find_last_of("#:") + 1));
    // LAMMPS writes "ITEM: ATOMS id type x y z".
    if (!words.empty() && words[0] == "atoms") words.erase(words.begin());
    for (const char* axis : {"x", "y", "z"}) {
        if (std::ranges::count(words, axis) == 0) return {};
    }
    // The first of "Z x y z" is the atomic number.
    if (words[0] == "z" && std::ranges::count(words, "z") > 1) words[0] = "species";
    return {words.begin(), words.end()};
}

}  // namespace

XyzHeader parse_xyz_header(std::string_view line) {
    const std::string lower = lower_case(line);
    const std::vector<TitleEntry> entries = title_entries(lower);
    XyzHeader header;
    if (const std::vector<double> numbers = box_numbers(entries); !numbers.empty())
        header.box = box_of(numbers);
    for (const TitleEntry& entry : entries) {
        const std::string_view word = entry.value.substr(0, entry.value.find_first_of(" \t"));
        if (entry.key == "properties" && header.properties.empty() &&
            word.find(':') != std::string_view::npos) {
            header.properties = properties_of(word);
        }
        if (entry.key == "pbc" && !header.box.empty() && periodic_axes(entry.value) != "TTT")
            header.box.emplace("pbc", periodic_axes(entry.value));
    }
    if (header.properties.empty()) header.column_names = column_names_in(lower);
    return header;
}

}  // namespace runnel
