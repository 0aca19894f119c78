#include <algorithm>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/array_builder.hpp"
#include "runnel/io/formats.hpp"
#include "runnel/io/table_rows.hpp"
#include "runnel/io/xyz_header.hpp"

namespace runnel {
namespace {

using Names = std::vector<std::string>;

/// Properties that programs name in several ways, and the names of their columns.
struct Alias {
    std::string_view properties;
    Names columns;
};
const std::array<Alias, 3> aliases{{{"pos position positions", {"x", "y", "z"}},
                                    {"vel velo velocity velocities", {"vx", "vy", "vz"}},
                                    {"mass masses", {"mass"}}}};
constexpr std::string_view element_properties = "species element type z";

std::vector<size_t> columns_named(const std::string& name,
                                  const std::vector<XyzProperty>& properties) {
    for (const auto& [spellings, columns] : aliases) {
        const auto place = static_cast<size_t>(std::ranges::find(columns, name) - columns.begin());
        for (const XyzProperty& property : properties) {
            if (place < std::min(columns.size(), property.columns) &&
                listed(spellings, property.name)) {
                return {property.first_column + place};
            }
        }
    }
    Names known;
    for (const XyzProperty& property : properties) {
        known.push_back(property.name);
        if (property.name != name) continue;
        std::vector<size_t> columns;
        for (size_t at = 0; at < property.columns; ++at)
            columns.push_back(property.first_column + at);
        return columns;
    }
    refuse("it has no column '{}'; its properties are {}", name, fmt::join(known, ", "));
}

struct Frame {
    XyzHeader header;
    int64_t atoms = 0;
    int64_t width = 3;
    std::vector<double> values;
    Names elements;
};

class XyzReader {
public:
    XyzReader(std::istream& input, Names wanted) : text_(input), wanted_(std::move(wanted)) {}

    std::optional<Frame> next_frame() {
        if (!next_filled_line()) return std::nullopt;
        Frame frame{.atoms = atom_count()};
        if (!next_line()) refuse("it ends at line {}, before the title line", line_number_);
        frame.header = parse_xyz_header(line_);
        for (int64_t atom = 0; atom < frame.atoms; ++atom) {
            if (!next_filled_line()) {
                refuse(
                    "it announces {} atoms, and ends after {}; the line after the count is a "
                    "title, even if it is empty",
                    frame.atoms, atom);
            }
            if (atom == 0) choose_columns(frame);
            read_atom(frame);
        }
        ++frames_;
        return frame;
    }

    int64_t frames() const { return frames_; }

private:
    bool next_line() {
        ++line_number_;
        return text_.read_line(line_);
    }

    bool next_filled_line() {
        while (next_line()) {
            cells_ = loose_cells(std::string_view(line_).substr(0, line_.find('#')));
            if (!cells_.empty()) return true;
        }
        return false;
    }

    int64_t atom_count() const {
        const double count = parse_number(cells_[0]).value_or(-1);
        const bool is_row = cells_.size() > 1 && parse_typed_number(cells_[1]);
        if (count >= 0 && count <= INT32_MAX && count == std::trunc(count) && !is_row) {
            return static_cast<int64_t>(count);
        }
        refuse("line {} should be {}the number of atoms, and is '{:.40}'", line_number_,
               frames_ > 0 ? "the end, or for another frame " : "", trim(line_));
    }

    /// A plain file has an element and a position, or a position alone.
    std::vector<XyzProperty> plain_properties() const {
        const std::optional<double> first = parse_typed_number(cells_[0]);
        if (first && cells_.size() == 3) return {{"pos", 0, 3}};
        if (first && *first != std::trunc(*first)) {
            refuse("line {} starts with {}, which is no element; name the columns with Properties=",
                   line_number_, cells_[0]);
        }
        return {{"species", 0, 1}, {"pos", 1, 3}};
    }

    void choose_columns(Frame& frame) {
        const std::vector<XyzProperty>& stated = frame.header.properties;
        const std::vector<XyzProperty> properties = stated.empty() ? plain_properties() : stated;
        columns_.clear();
        for (const std::string& name : wanted_) {
            std::ranges::copy(columns_named(lower_case(name), properties),
                              std::back_inserter(columns_));
        }
        frame.width = std::ssize(columns_);
        const auto element = std::ranges::find_if(properties, [](const auto& property) {
            return listed(element_properties, property.name);
        });
        element_column_ =
            element == properties.end() ? std::nullopt : std::optional(element->first_column);
        least_cells_ = properties.back().first_column + properties.back().columns;
        first_row_cells_ = cells_.size();
    }

    void read_atom(Frame& frame) const {
        // Without elements, a longer row may be one that has its element, and so other columns.
        if (cells_.size() < least_cells_ ||
            (!element_column_ && cells_.size() != first_row_cells_)) {
            refuse("line {} has {} columns, and an atom needs {}: '{:.40}'", line_number_,
                   cells_.size(), least_cells_, trim(line_));
        }
        for (const size_t column : columns_) {
            const std::optional<double> value = parse_typed_number(cells_[column]);
            if (!value) refuse("line {}: '{:.40}' is not a number", line_number_, cells_[column]);
            frame.values.push_back(*value);
        }
        if (element_column_) frame.elements.emplace_back(cells_[*element_column_]);
    }

    TextReader text_;
    Names wanted_;
    std::string line_;
    int64_t line_number_ = 0;
    int64_t frames_ = 0;
    std::vector<std::string_view> cells_;
    std::vector<size_t> columns_;
    std::optional<size_t> element_column_;
    size_t least_cells_ = 0;
    size_t first_row_cells_ = 0;
};

}  // namespace

LoadedArray read_xyz(std::istream& input, const LoadOptions& options, const Names& columns) {
    const Names& wanted = columns.empty() ? options.preferred_columns : columns;
    XyzReader reader(input, wanted.empty() ? aliases[0].columns : wanted);
    std::optional<Frame> last;
    while (std::optional<Frame> frame = reader.next_frame()) last = std::move(frame);
    if (!last) refuse("it is empty");

    HostArray values({last->atoms, last->width}, last->values);
    LoadedArray loaded{convert(std::move(values), options.dtype.value_or(DType::float64)),
                       Content::atoms,
                       std::move(last->header.box),
                       {},
                       std::move(last->elements)};
    if (reader.frames() > 1) {
        loaded.notes.push_back(format_text("took the last of its {} frames", reader.frames()));
    }
    if (last->header.has_open_axis && !loaded.params.empty()) {
        loaded.notes.emplace_back("its pbc is ignored; the sketch decides which axes are periodic");
    }
    return loaded;
}

void write_xyz(std::ostream& output, const HostArray& positions,
               const std::map<std::string, std::string>& params, const Names& elements) {
    const int64_t atoms = positions.shape()[0];
    const int64_t width = positions.shape()[1];
    output << format_text("{}\n", atoms);
    if (params.contains("box")) {
        const auto side = [&](const char* name) {
            return params.at(params.contains(name) ? name : "box");
        };
        output << format_text("Lattice=\"{} 0 0 0 {} 0 0 0 {}\" ", side("box"), side("box_y"),
                              side("box_z"));
    }
    output << "Properties=species:S:1:pos:R:3\n";
    visit_real_values(positions, [&](const auto& values) {
        for (int64_t atom = 0; atom < atoms; ++atom) {
            output << format_text("{} {}{}\n", std::ssize(elements) == atoms ? elements[atom] : "X",
                                  fmt::join(values.subspan(atom * width, width), " "),
                                  width == 2 ? " 0" : "");
        }
    });
}

}  // namespace runnel
