#include "runnel/io/formats/xyz_columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/formats/elements.hpp"
#include "runnel/io/tables/table_rows.hpp"

namespace runnel {
namespace {

/// A property that programs name in several ways, and the names of its columns.
struct PropertyAlias {
    std::string_view spellings;
    std::array<std::string_view, 3> columns;
};
constexpr std::array<PropertyAlias, 5> property_aliases{{
    {"pos position positions", {"x", "y", "z"}},
    {"velo vel velocity velocities", {"vx", "vy", "vz"}},
    {"momenta", {"px", "py", "pz"}},
    {"forces force", {"fx", "fy", "fz"}},
    {"mass masses", {"mass"}},
}};
constexpr std::string_view how_to_name_columns =
    "name the columns in the title line, as in 'id type x y z' or with Properties=";

std::optional<double> parse_xyz_number(std::string_view text) {
    // QM9 has Mathematica's exponents.
    if (text.find("*^") == std::string_view::npos) return parse_typed_number(text);
    return parse_number(replace_all(std::string(text), "*^", "e"));
}

double number_in(XyzCells row, size_t column, int64_t line) {
    const std::optional<double> value = parse_xyz_number(row[column]);
    if (!value) throw_input_error("line {}: '{:.40}' is not a number", line, row[column]);
    return *value;
}

bool is_fraction(std::string_view text) {
    const double value = parse_xyz_number(text).value_or(0);
    return value != std::trunc(value);
}

/// A title such as "positions as x y z" may have a word for each column by chance. After a symbol,
/// the position comes first unless a known name or an integer stands before it.
bool is_prose(const std::vector<std::string>& names, XyzCells row) {
    if (parse_xyz_number(row[0])) return false;
    for (size_t column = 1; column < row.size() && !listed("x y z", names[column]); ++column) {
        if (is_fraction(row[column]) && !listed("q charge m mass vx vy vz fx fy fz", names[column]))
            return true;
    }
    return false;
}

}  // namespace

XyzColumns::XyzColumns(const XyzHeader& header, XyzCells first_row,
                       const std::vector<std::string>& wanted)
    : properties_(header.properties),
      first_row_cells_(first_row.size()),
      starts_with_number_(parse_xyz_number(first_row[0]).has_value()) {
    std::vector<std::string> names = header.column_names;
    if (!names.empty() && !starts_with_number_ && names[0] == "x")
        names.insert(names.begin(), "species");
    if (names.size() == first_row.size() && !is_prose(names, first_row)) {
        for (const std::string& name : names) properties_.push_back({name, properties_.size()});
    }
    if (properties_.empty()) {
        are_named_ = false;
        const bool has_element = !starts_with_number_ || first_row.size() != 3;
        if (has_element) properties_.push_back({"species"});
        properties_.push_back({"pos", properties_.size(), 3});
    }
    min_cells_ = properties_.back().first_column + properties_.back().columns;
    for (const std::string& name : wanted) add_sources(lower_case(name));
    mass_column_ = find_columns("mass");

    // Z is the atomic number, unless it is an axis.
    const bool has_lone_axes = std::ranges::count(properties_, "x", &XyzProperty::name) > 0;
    for (const std::string_view name :
         {"species", "element", "symbol", "type", has_lone_axes ? "atom" : "z"}) {
        const auto found = std::ranges::find(properties_, name, &XyzProperty::name);
        if (!element_column_ && found != properties_.end()) element_column_ = found->first_column;
    }
    if (!element_column_ && !starts_with_number_) element_column_ = 0;
}

std::vector<size_t> XyzColumns::find_columns(const std::string& name) const {
    for (const auto& [spellings, parts] : property_aliases) {
        const auto place = static_cast<size_t>(std::ranges::find(parts, name) - parts.begin());
        for (const XyzProperty& property : properties_) {
            if (place < std::min(parts.size(), property.columns) &&
                listed(spellings, property.name))
                return {property.first_column + place};
        }
    }
    std::vector<size_t> columns;
    const auto found = std::ranges::find(properties_, name, &XyzProperty::name);
    for (size_t at = 0; found != properties_.end() && at < found->columns; ++at)
        columns.push_back(found->first_column + at);
    return columns;
}

void XyzColumns::add_sources(const std::string& name) {
    std::vector<size_t> columns = find_columns(name);
    const bool is_momentum = columns.empty() && listed("vx vy vz", name);
    if (is_momentum) columns = find_columns({'p', name[1]});
    for (const size_t column : columns) sources_.push_back({column, is_momentum});
    if (!columns.empty()) return;

    for (const auto& [spellings, parts] : property_aliases) {
        if (!listed(spellings, name) || name == parts[0]) continue;
        for (const std::string_view part : parts) {
            if (!part.empty()) add_sources(std::string(part));
        }
        return;
    }
    throw_input_error(
        "it has no column '{}'; {}", name,
        are_named_ ? format_text("its properties are {}", fmt::join(names_of(properties_), ", "))
                   : std::string(how_to_name_columns));
}

/// ASE leaves out the masses if they are those of the elements.
double XyzColumns::mass_of(XyzCells row, int64_t line) const {
    const std::optional<double> mass = !mass_column_.empty() ? number_in(row, mass_column_[0], line)
                                       : element_column_     ? atomic_weight(row[*element_column_])
                                                             : std::nullopt;
    if (!mass || !(*mass > 0)) {
        throw_input_error(
            "line {}: the velocity needs a mass beside the momentum; add positive masses to its "
            "Properties",
            line);
    }
    return *mass;
}

void XyzColumns::judge_unnamed_row(XyzCells row, int64_t line) {
    if (!element_column_) return;
    if (is_fraction(row[0]) || row[0].starts_with('-'))
        throw_input_error("line {} starts with {}, which is no element; {}", line, row[0],
                          how_to_name_columns);
    const bool may_be_type =
        !is_fraction(row[1]) && (starts_with_number_ || parse_xyz_number(row[1]) > 0);
    has_integers_for_x_ = has_integers_for_x_ && may_be_type;
    has_charges_for_x_ = has_charges_for_x_ && parse_xyz_number(row[1]) == atomic_number(row[0]);
    has_fractions_for_y_or_z_ |= is_fraction(row[2]) || is_fraction(row[3]);
}

void XyzColumns::read_row(XyzCells row, int64_t line, std::vector<double>& values,
                          std::vector<std::string>& elements) {
    // Only a row that starts with an unnamed element can have more cells and keep their meaning.
    const bool may_be_longer = !are_named_ && element_column_;
    if (row.size() < min_cells_ || (row.size() > min_cells_ && !may_be_longer)) {
        throw_input_error("line {} has {} columns, and an atom needs {}: '{:.40}'", line,
                          row.size(), min_cells_, format_text("{}", fmt::join(row, " ")));
    }
    if (!are_named_) judge_unnamed_row(row, line);
    for (const auto& [column, is_momentum] : sources_)
        values.push_back(number_in(row, column, line) / (is_momentum ? mass_of(row, line) : 1));
    if (element_column_) elements.emplace_back(row[*element_column_]);
}

void XyzColumns::check_layout() const {
    if (are_named_ || first_row_cells_ <= 4) return;
    // After a number, only "18 x y z vx vy vz" has one likely reading. After a symbol, a type or a
    // charge may stand before the vectors, as in GAMESS's "C 6.0 x y z".
    const bool stands_out =
        has_integers_for_x_ && (has_charges_for_x_ || has_fractions_for_y_or_z_);
    const bool is_clear = starts_with_number_ ? first_row_cells_ == 7 && !has_integers_for_x_
                                              : first_row_cells_ % 3 != 2 || !stands_out;
    if (is_clear) return;
    throw_input_error("its rows have {} columns, and nothing says which of them are x, y and z; {}",
                      first_row_cells_, how_to_name_columns);
}

bool XyzColumns::looks_like_atom(XyzCells row) const {
    const auto numbers = std::ranges::count_if(
        row, [](std::string_view cell) { return parse_xyz_number(cell).has_value(); });
    const bool starts_with_number = parse_xyz_number(row[0]).has_value();
    if (numbers < 3 || row.size() < min_cells_ || starts_with_number != starts_with_number_)
        return false;
    return !starts_with_number || row.size() == first_row_cells_;
}

}  // namespace runnel
