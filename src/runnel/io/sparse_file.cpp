#include "runnel/io/sparse_file.hpp"

#include <algorithm>
#include <numeric>

#include "runnel/io/array_file.hpp"
#include "runnel/io/arrays/array_builder.hpp"
#include "runnel/io/formats/matrix_market.hpp"
#include "runnel/io/streams/gzip.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

MatrixEntries nonzeros_of(const HostArray& dense) {
    const Shape& shape = dense.shape();
    if (shape.size() != 2)
        throw_input_error("a matrix has two axes, and this is {}", describe(shape));
    MatrixEntries matrix{shape[0], shape[1], dense.dtype()};
    visit_dtype(dense.dtype(), [&]<typename Element>(Element zero) {
        const std::span<const Element> values = dense.values<Element>();
        for (int64_t at = 0; at < std::ssize(values); ++at) {
            if (values[at] == zero) continue;
            const Number value = dense.number_at(at);
            matrix.entries.push_back({static_cast<int32_t>(at / shape[1]),
                                      static_cast<int32_t>(at % shape[1]),
                                      static_cast<double>(value.imag()), value.real()});
        }
    });
    return matrix;
}

HostSparse compressed(const MatrixEntries& matrix, DType dtype) {
    const Shape count{std::ssize(matrix.entries)};
    if (count[0] > INT32_MAX) throw_input_error("it has more than {} entries", INT32_MAX);
    HostArray offsets = ArrayBuilder(DType::int32, {matrix.rows + 1}).finish();
    HostArray columns(DType::int32, count);
    ArrayBuilder values(dtype, count);
    const std::span<int32_t> ends = offsets.values<int32_t>();
    const std::span<int32_t> places = columns.values<int32_t>();
    for (int64_t at = 0; at < count[0]; ++at) {
        const MatrixEntry& entry = matrix.entries[at];
        ++ends[entry.row + 1];
        places[at] = entry.column;
        entry.store_in(values, at);
    }
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    return {matrix.columns, std::move(offsets), std::move(columns), values.finish()};
}

}  // namespace

HostSparse load_sparse(const std::string& source, std::optional<DType> dtype) {
    const bool is_market = data_extension(source) == ".mtx";
    const std::optional<HostArray> dense =
        is_market ? std::nullopt : std::optional(load_array(source, {.dtype = dtype}).array);
    return naming_file(source, [&] {
        const MatrixEntries matrix =
            dense ? nonzeros_of(*dense) : read_matrix_entries(*open_data(source));
        return compressed(matrix, dtype.value_or(matrix.dtype));
    });
}

}  // namespace runnel
