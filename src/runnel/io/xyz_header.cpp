#include "runnel/io/xyz_header.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/table_rows.hpp"

namespace runnel {
namespace {

constexpr double most_columns = 4096;
/// Programs that work a lattice out from angles leave such rounding in it.
constexpr double degrees_of_rounding = 1e-5;

/// Of `key=value`, `key: value` or `key="several words"` in a line that is in lower case. With
/// `is_list`, a value without quotes runs to the end of the line.
std::optional<std::string_view> value_of(std::string_view line, std::string_view key,
                                         bool is_list) {
    for (size_t at = 0; (at = line.find(key, at)) != std::string_view::npos; ++at) {
        std::string_view rest = trim(line.substr(at + key.size()));
        const bool starts_word =
            at == 0 || std::string_view(" \t;,#").find(line[at - 1]) != std::string_view::npos;
        if (!starts_word || !(rest.starts_with('=') || rest.starts_with(':'))) continue;
        rest = trim(rest.substr(1));
        if (rest.starts_with('"') || rest.starts_with('\''))
            return rest.substr(1, rest.find(rest[0], 1) - 1);
        return is_list ? rest : rest.substr(0, rest.find_first_of(" \t"));
    }
    return std::nullopt;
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
        refuse("its box has {} numbers; give 1 or 3 lengths, or the 9 of a Lattice",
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
        if (!(count >= 1 && count <= most_columns) || count != std::trunc(count)) {
            refuse("its Properties are NAME:TYPE:COUNT for each, not '{:.60}'", text);
        }
        properties.push_back({std::string(parts[at]), column, static_cast<size_t>(count)});
        column += properties.back().columns;
    }
    return properties;
}

}  // namespace

XyzHeader parse_xyz_header(std::string_view line) {
    const std::string lower = lower_case(line);
    XyzHeader header;
    for (const char* key : {"lattice", "cell", "box"}) {
        // A title may use these words too, as in "Lattice: fcc".
        const std::vector<double> numbers =
            leading_numbers(value_of(lower, key, true).value_or(""));
        if (numbers.empty()) continue;
        header.box = box_of(numbers);
        break;
    }
    const auto properties = value_of(lower, "properties", false);
    if (properties && properties->find(':') != std::string_view::npos) {
        header.properties = properties_of(*properties);
    }
    header.has_open_axis =
        value_of(lower, "pbc", false).value_or("").find('f') != std::string_view::npos;
    return header;
}

}  // namespace runnel
