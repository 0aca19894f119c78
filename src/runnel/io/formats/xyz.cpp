#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/arrays/array_builder.hpp"
#include "runnel/io/formats/formats.hpp"
#include "runnel/io/formats/xyz_columns.hpp"
#include "runnel/io/formats/xyz_frame.hpp"
#include "runnel/io/tables/table_rows.hpp"

namespace runnel {
namespace {

using Names = std::vector<std::string>;

struct Frame {
    XyzHeader header;
    int64_t atoms = 0;
    int64_t width = 3;
    std::vector<double> values;
    Names elements;
};

class XyzReader {
public:
    /// A frame that has the `favoured` property, with that many columns, gives it instead.
    XyzReader(std::istream& input, Names wanted, XyzProperty favoured)
        : text_(input), wanted_(std::move(wanted)), favoured_(std::move(favoured)) {}

    std::optional<Frame> next_frame() {
        const std::optional<int64_t> atoms = next_atom_count();
        if (!atoms) return std::nullopt;
        Frame frame{.atoms = *atoms};
        if (!next_line())
            throw_input_error("it ends at line {}, before the title line", line_number_);
        frame.header = parse_xyz_header(line_);
        const XyzProperty* own = find_named(frame.header.properties, favoured_.name);
        const bool has_favoured =
            own != nullptr && !own->name.empty() && own->columns == favoured_.columns;
        const Names wanted = has_favoured ? Names{own->name} : wanted_;
        for (int64_t atom = 0; atom < frame.atoms; ++atom) {
            if (!next_filled_line()) {
                throw_input_error(
                    "it announces {} atoms, and ends after {}; the line after the count is a "
                    "title, even if it is empty",
                    frame.atoms, atom);
            }
            if (atom == 0) columns_ = std::make_unique<XyzColumns>(frame.header, cells_, wanted);
            frame.width = columns_->width();
            columns_->read_row(cells_, line_number_, frame.values, frame.elements);
        }
        if (columns_) columns_->check_layout();
        ++frames_;
        return frame;
    }

    int64_t frames() const { return frames_; }
    /// The first line that was skipped because it belongs to no frame, or 0.
    int64_t first_skipped_line() const { return first_skipped_line_; }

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

    /// Finds the next frame's count. Remarks are skipped, but an extra atom is an error.
    std::optional<int64_t> next_atom_count() {
        while (next_filled_line()) {
            const std::optional<int64_t> count = as_integer(parse_number(cells_[0]), 0, INT32_MAX);
            const bool is_row = cells_.size() > 1 && parse_typed_number(cells_[1]);
            const bool is_atom = columns_ && columns_->looks_like_atom(cells_);
            if (count && !is_row && !is_atom) return count;
            if (!columns_ || is_atom) {
                throw_input_error("line {} should be {}the number of atoms, and is '{:.40}'",
                                  line_number_, frames_ > 0 ? "the end, or for another frame " : "",
                                  trim(line_));
            }
            if (first_skipped_line_ == 0) first_skipped_line_ = line_number_;
        }
        return std::nullopt;
    }

    TextReader text_;
    Names wanted_;
    XyzProperty favoured_;
    std::string line_;
    int64_t line_number_ = 0;
    int64_t frames_ = 0;
    int64_t first_skipped_line_ = 0;
    std::vector<std::string_view> cells_;
    std::unique_ptr<XyzColumns> columns_;
};

}  // namespace

LoadedArray read_xyz(std::istream& input, const LoadOptions& options, const Names& columns) {
    const Names& wanted = columns.empty() ? options.preferred_columns : columns;
    XyzProperty favoured{.columns = static_cast<size_t>(options.field_components)};
    if (columns.empty()) favoured.name = xyz_property_name(options.field_name);
    XyzReader reader(input, wanted.empty() ? Names{options.atom_property} : wanted, favoured);
    std::optional<Frame> last;
    while (std::optional<Frame> frame = reader.next_frame()) last = std::move(frame);
    if (!last) throw_input_error("it is empty");

    const auto is_rounded = [](double value) { return std::abs(value) >= 0x1p53; };
    if (options.dtype && is_integer(*options.dtype) &&
        std::ranges::any_of(last->values, is_rounded)) {
        throw_input_error("atoms are read as float64, which holds integers only up to 2^53");
    }
    // A frame with no atoms has no rows to tell its width.
    if (last->atoms == 0 && !options.field_name.empty()) last->width = options.field_components;
    HostArray values({last->atoms, last->width}, last->values);
    LoadedArray loaded{convert(std::move(values), options.dtype.value_or(DType::float64)),
                       Content::atoms,
                       std::move(last->header.box),
                       {},
                       std::move(last->elements)};
    if (reader.frames() > 1) {
        loaded.notes.push_back(format_text("took the last of its {} frames", reader.frames()));
    }
    if (reader.first_skipped_line() > 0) {
        loaded.notes.push_back(format_text("skipped what follows the atoms, from line {}",
                                           reader.first_skipped_line()));
    }
    return loaded;
}

}  // namespace runnel
