#include "runnel/io/formats/matrix_market.hpp"

#include <algorithm>
#include <ostream>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/streams/text_reader.hpp"

namespace runnel {
namespace {

class MarketReader {
public:
    explicit MarketReader(std::istream& input) : text_(input) {}

    MatrixEntries read() {
        read_banner();
        if (!next_line()) throw_input_error("it ends before the line with the matrix's size");
        require_words(sparse_ ? 3 : 2);
        matrix_.rows = whole_number(0, 0, INT32_MAX - 1, "count of rows");
        matrix_.columns = whole_number(1, 0, INT32_MAX - 1, "count of columns");
        if (symmetry_ != "general" && matrix_.rows != matrix_.columns) {
            throw_input_error("line {}: a {} matrix must be square", line_, symmetry_);
        }
        const int64_t count =
            sparse_ ? whole_number(2, 0, INT32_MAX, "count of entries") : dense_count();
        for (int64_t read = 0; read < count; ++read) {
            if (!next_line()) throw_input_error("it ends after {} of its {} entries", read, count);
            read_entry();
        }
        if (next_line())
            throw_input_error("line {}: it has more than the {} entries that it announces", line_,
                              count);
        merge_entries();
        return std::move(matrix_);
    }

private:
    /// Skips blank lines, and comments unless the banner is wanted.
    bool next_line(bool banner = false) {
        while (line_ = text_.line(), text_.read_line(buffer_)) {
            std::ranges::replace(buffer_, '\t', ' ');
            words_ = split(buffer_, ' ');
            std::erase(words_, std::string_view());
            if (!words_.empty() && (banner || !words_[0].starts_with('%'))) return true;
        }
        return false;
    }

    void read_banner() {
        if (!next_line(true) || !lower_case(words_[0]).ends_with("%matrixmarket") ||
            words_.size() != 5 || lower_case(words_[1]) != "matrix") {
            throw_input_error(
                "it does not start with a line like %%MatrixMarket matrix coordinate real general");
        }
        const auto one_of = [&](size_t index, std::string_view known) {
            std::string word = lower_case(words_[index]);
            if (!listed(known, word))
                throw_input_error("line {}: '{}' is not one of: {}", line_, words_[index], known);
            return word;
        };
        sparse_ = one_of(2, "coordinate array") == "coordinate";
        field_ = one_of(3, sparse_ ? "real double integer unsigned-integer complex pattern"
                                   : "real double integer unsigned-integer complex");
        symmetry_ = one_of(4, "general symmetric skew-symmetric hermitian");
        matrix_.dtype = field_ == "complex"            ? DType::complex128
                        : field_ == "integer"          ? DType::int64
                        : field_ == "unsigned-integer" ? DType::uint64
                                                       : DType::float64;
        next_row_ = first_dense_row();
    }

    int64_t first_dense_row() const {
        return symmetry_ == "general" ? 0 : next_column_ + (symmetry_ == "skew-symmetric" ? 1 : 0);
    }

    int64_t dense_count() const {
        if (symmetry_ == "general") return matrix_.rows * matrix_.columns;
        return matrix_.rows * (matrix_.rows + (symmetry_ == "skew-symmetric" ? -1 : 1)) / 2;
    }

    void require_words(size_t count) const {
        if (words_.size() != count)
            throw_input_error("line {} has {} values, not {}", line_, words_.size(), count);
    }

    double number(size_t index) const {
        std::optional<double> value = parse_number(words_[index]);
        // Fortran writes 1.0D+03.
        if (!value) value = parse_number(replace_all(lower_case(words_[index]), "d", "e"));
        if (!value) throw_input_error("line {}: '{}' is not a number", line_, words_[index]);
        return *value;
    }

    long double real_part(size_t index) const {
        if (field_ == "pattern") return 1;
        if (!is_integer(matrix_.dtype)) return number(index);
        return unrounded(replace_all(lower_case(words_[index]), "d", "e"), number(index));
    }

    int64_t whole_number(size_t index, int64_t min, int64_t max, std::string_view what) const {
        if (const auto value = as_integer(number(index), min, max)) return *value;
        throw_input_error("line {}: the {} is {}, and must be a whole number from {} to {}", line_,
                          what, words_[index], min, max);
    }

    void read_entry() {
        const size_t first = sparse_ ? 2 : 0;
        require_words(first + (field_ == "pattern" ? 0 : field_ == "complex" ? 2 : 1));
        const auto row =
            static_cast<int32_t>(sparse_ ? whole_number(0, 1, matrix_.rows, "row") - 1 : next_row_);
        const auto column = static_cast<int32_t>(
            sparse_ ? whole_number(1, 1, matrix_.columns, "column") - 1 : next_column_);
        if (!sparse_ && ++next_row_ == matrix_.rows) {
            ++next_column_;
            next_row_ = first_dense_row();
        }
        const long double real = real_part(first);
        const double imaginary = field_ == "complex" ? number(first + 1) : 0;
        matrix_.entries.push_back({row, column, imaginary, real});
        if (symmetry_ == "general" || row == column) return;
        (row > column ? has_lower_ : has_upper_) = true;
        matrix_.entries.push_back({column, row, symmetry_ == "symmetric" ? imaginary : -imaginary,
                                   symmetry_ == "skew-symmetric" ? -real : real});
    }

    /// Sorts the entries and adds up duplicates, as SciPy does.
    void merge_entries() {
        std::vector<MatrixEntry>& entries = matrix_.entries;
        const auto place_of = [](const MatrixEntry& entry) {
            return std::pair(entry.row, entry.column);
        };
        std::ranges::stable_sort(entries, {}, place_of);
        size_t kept = 0;
        for (const MatrixEntry& entry : entries) {
            if (kept == 0 || place_of(entries[kept - 1]) != place_of(entry)) {
                entries[kept++] = entry;
            } else if (has_lower_ && has_upper_ && entry.row != entry.column) {
                throw_input_error("it is {}, yet lists {} in both halves; call it general",
                                  symmetry_, entry.place());
            } else {
                entries[kept - 1].real += entry.real;
                entries[kept - 1].imaginary += entry.imaginary;
            }
        }
        entries.resize(kept);
    }

    TextReader text_;
    int64_t line_ = 0;
    std::string buffer_;
    std::vector<std::string_view> words_;
    bool sparse_ = false;
    std::string field_;
    std::string symmetry_;
    /// Where a dense file's next value goes.
    int64_t next_row_ = 0;
    int64_t next_column_ = 0;
    bool has_lower_ = false;
    bool has_upper_ = false;
    MatrixEntries matrix_;
};

}  // namespace

std::string MatrixEntry::place() const {
    return format_text("row {}, column {}", row + 1, column + 1);
}

void MatrixEntry::store_in(ArrayBuilder& array, int64_t index) const {
    if (!array.set<long double>(index, real, imaginary))
        array.refuse_value({real, imaginary}, place());
}

MatrixEntries read_matrix_entries(std::istream& input) {
    return MarketReader(input).read();
}

LoadedArray read_matrix_market(std::istream& input, const LoadOptions& options) {
    const MatrixEntries matrix = read_matrix_entries(input);
    ArrayBuilder array(options.dtype.value_or(matrix.dtype), {matrix.rows, matrix.columns});
    for (const MatrixEntry& entry : matrix.entries) {
        entry.store_in(array, entry.row * matrix.columns + entry.column);
    }
    return {array.finish(), Content::table};
}

void write_matrix_market(std::ostream& output, const HostArray& array) {
    const Shape& shape = array.shape();
    if (shape.size() > 2)
        throw_input_error("a matrix has up to 2 axes, and this array is {}; use .npy",
                          describe(shape));
    const int64_t rows = shape.empty() ? 1 : shape[0];
    const int64_t columns = shape.size() == 2 ? shape[1] : 1;
    const char* field = is_complex(array.dtype())                               ? "complex"
                        : is_inexact(array.dtype())                             ? "real"
                        : kind_of(array.dtype()) == DTypeKind::unsigned_integer ? "unsigned-integer"
                                                                                : "integer";
    output << format_text("%%MatrixMarket matrix array {} general\n{} {}\n", field, rows, columns);
    visit_dtype(array.dtype(), [&]<typename Element>(Element) {
        const std::span<const Element> values = array.values<Element>();
        for (int64_t at = 0; at < array.size(); ++at) {
            const Element value = values[at % rows * columns + at / rows];
            if constexpr (std::is_arithmetic_v<Element>) {
                output << format_text("{}\n", +value);  // The + makes a bool 0 or 1.
            } else {
                output << format_text("{} {}\n", value.real(), value.imag());
            }
        }
    });
}

}  // namespace runnel
