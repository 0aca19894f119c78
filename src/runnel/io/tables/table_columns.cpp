#include "runnel/io/tables/table_columns.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/tables/column_names.hpp"

namespace runnel {
namespace {

/// The columns with this name; another letter case counts only if none is spelled exactly so.
std::vector<int64_t> columns_named(const TableLayout& layout, const std::string& name) {
    std::vector<int64_t> exact;
    std::vector<int64_t> similar;
    for (int64_t column = 0; column < std::ssize(layout.names); ++column) {
        if (layout.names[column] == name) exact.push_back(column);
        if (lower_case(layout.names[column]) == lower_case(name)) similar.push_back(column);
    }
    return exact.empty() ? similar : exact;
}

int64_t find_column(const TableLayout& layout, const std::string& name) {
    const std::vector<int64_t> named = columns_named(layout, name);
    if (named.size() > 1) {
        throw_input_error("columns {} and {} are both named '{}'; choose by number", named[0] + 1,
                          named[1] + 1, name);
    }
    if (!named.empty()) return named[0];
    if (const auto number = as_integer(parse_number(name), 1, layout.columns)) return *number - 1;
    throw_input_error(
        "there is no column '{}'; {}", name,
        layout.names.empty()
            ? format_text("without a header, choose by number from 1 to {}", layout.columns)
            : suggest(name, layout.names));
}

ColumnPlaces place_chosen(const TableLayout& layout, const std::vector<std::string>& names) {
    ColumnPlaces places(layout.columns, left_out);
    int32_t taken = 0;
    for (const std::string& name : names) {
        int32_t& place = places[find_column(layout, name)];
        if (place != left_out) throw_input_error("column '{}' is chosen twice", name);
        place = taken++;
    }
    return places;
}

ColumnPlaces place_numeric(TableLayout& layout, const std::vector<bool>& numeric) {
    ColumnPlaces places(layout.columns, left_out);
    const bool indexed =
        layout.names.size() > 1 && (layout.names[0].empty() || layout.names[0] == "Unnamed: 0");
    if (indexed) layout.notes.emplace_back("left out column 1, a row index without a name");
    int32_t taken = 0;
    std::vector<std::string> others;
    for (int64_t column = indexed ? 1 : 0; column < layout.columns; ++column) {
        if (numeric[column]) {
            places[column] = taken++;
        } else {
            others.push_back(describe_column(layout, column));
        }
    }
    if (taken == 0) throw_input_error("it has no column of numbers");
    if (!others.empty()) {
        layout.notes.push_back(format_text("left out column{} {}: not numbers",
                                           others.size() > 1 ? "s" : "", fmt::join(others, ", ")));
    }
    return places;
}

}  // namespace

std::string describe_column(const TableLayout& layout, int64_t column) {
    if (layout.names.empty() || layout.names[column].empty()) return std::to_string(column + 1);
    return format_text("{} ('{}')", column + 1, layout.names[column]);
}

ColumnPlaces place_columns(TableLayout& layout, const std::vector<bool>& numeric,
                           const TableRequest& request) {
    if (!request.columns.empty()) return place_chosen(layout, request.columns);
    const auto in_header = [&](const auto& name) { return !columns_named(layout, name).empty(); };
    const std::vector<std::string>& preferred = request.preferred_columns;
    if (preferred.empty()) return place_numeric(layout, numeric);
    const auto absent = std::ranges::find_if_not(preferred, in_header);
    if (absent == preferred.end() || (request.keeps_text && !layout.names.empty()))
        return place_chosen(layout, preferred);
    ColumnPlaces places = place_numeric(layout, numeric);
    if (layout.names.empty()) return places;

    std::vector<std::string> taken;
    for (int64_t column = 0; column < layout.columns; ++column) {
        if (places[column] != left_out) taken.push_back(layout.names[column]);
    }
    const auto is_left_out = [&](const std::string& name) {
        return in_header(name) && places[columns_named(layout, name)[0]] == left_out;
    };
    if (!may_take_in_order(taken, preferred) || std::ranges::any_of(preferred, is_left_out)) {
        throw_input_error("it has no column '{}'; choose the columns for {} as FILE:NAME,NAME",
                          *absent, fmt::join(preferred, ", "));
    }
    layout.notes.push_back(
        format_text("it has no column '{}', so its columns are taken in order as {}", *absent,
                    fmt::join(preferred, ", ")));
    return places;
}

}  // namespace runnel
