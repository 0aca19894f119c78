#pragma once

#include <optional>
#include <span>

#include "runnel/io/formats/xyz_header.hpp"

namespace runnel {

using XyzCells = std::span<const std::string_view>;

/// Where the wanted values are in the rows of one XYZ frame.
class XyzColumns {
public:
    /// `wanted` are names of properties, or of their parts, such as "vx". A frame whose title does
    /// not name its columns is judged by its `first_row`.
    XyzColumns(const XyzHeader& header, XyzCells first_row, const std::vector<std::string>& wanted);

    int64_t width() const { return std::ssize(sources_); }
    /// Appends an atom's values, and its element if the frame has them.
    void read_row(XyzCells row, int64_t line, std::vector<double>& values,
                  std::vector<std::string>& elements);
    /// After the last row, refuses unnamed columns that could be laid out in another way.
    void check_layout() const;
    /// Whether the row has the form of this frame's atoms.
    bool looks_like_atom(XyzCells row) const;

private:
    struct Source {
        size_t column;
        bool is_momentum = false;
    };

    /// The columns of the property or component with this name. Empty if there is none.
    std::vector<size_t> find_columns(const std::string& name) const;
    void add_sources(const std::string& name);
    double mass_of(XyzCells row, int64_t line) const;
    void judge_unnamed_row(XyzCells row, int64_t line);

    std::vector<XyzProperty> properties_;
    bool are_named_ = true;
    std::vector<Source> sources_;
    std::optional<size_t> element_column_;
    std::vector<size_t> mass_column_;
    size_t min_cells_ = 0;
    size_t first_row_cells_;
    bool starts_with_number_;
    /// In every row so far, the column after the element could be a type or a charge.
    bool has_integers_for_x_ = true;
    /// In every row so far, that column equals the element's atomic number.
    bool has_charges_for_x_ = true;
    /// Some y or z has a fraction. If none has, whole x values may only mean atoms on a grid.
    bool has_fractions_for_y_or_z_ = false;
};

}  // namespace runnel
