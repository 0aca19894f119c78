#include "runnel/core/host_array.hpp"

#include <sys/mman.h>

#include <cmath>
#include <cstdlib>

#include "runnel/core/conversion.hpp"
#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

std::string position_of(size_t flat_index, const Shape& shape) {
    Shape position(shape.size());
    auto rest = static_cast<int64_t>(flat_index);
    for (size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
        position[axis] = rest % shape[axis];
    }
    return format_text("[{}]", fmt::join(position, ", "));
}

/// calloc's pages are zeroed on first touch, so the threads of a download share that cost.
std::shared_ptr<std::byte> zeroed_memory(size_t bytes) {
    void* memory = std::calloc(std::max<size_t>(1, bytes), 1);
    if (memory == nullptr) throw std::bad_alloc();
    // Ask for huge pages, since the page faults of small ones take longer than the copy.
    constexpr size_t huge_page = size_t{2} << 20;
    void* aligned = memory;
    if (bytes >= 8 * huge_page && std::align(huge_page, huge_page, aligned, bytes) != nullptr) {
        madvise(aligned, bytes / huge_page * huge_page, MADV_HUGEPAGE);
    }
    return {static_cast<std::byte*>(memory), std::free};
}

}  // namespace

HostArray::HostArray(DType dtype, Shape shape)
    : dtype_(dtype),
      shape_(std::move(shape)),
      byte_count_(element_count(shape_) * size_of(dtype)),
      memory_(zeroed_memory(byte_count_)) {}

HostArray::HostArray(const HostArray& other) : HostArray(other.dtype_, other.shape_) {
    std::ranges::copy(other.bytes(), memory_.get());
}

void HostArray::reshape(Shape shape) {
    require_size(element_count(shape));
    shape_ = std::move(shape);
}

void HostArray::require_dtype(DType wanted) const {
    if (wanted != dtype_)
        throw_input_error("the array holds {}, not {}", name_of(dtype_), name_of(wanted));
}

void HostArray::require_size(int64_t count) const {
    if (count != size())
        throw_input_error("{} elements do not fill shape {}", count, describe(shape_));
}

HostArray convert(HostArray array, DType dtype) {
    if (array.dtype() == dtype) return array;
    HostArray converted(dtype, array.shape());
    double largest = 0;
    std::byte* elements = converted.bytes().data();
    const int64_t stored = store_numbers(array.bytes(), array.dtype(), elements, dtype, largest);
    if (stored < array.size()) {
        const Number value = array.number_at(stored);
        throw_input_error("cannot convert to {}: the value {} at {} {}", name_of(dtype),
                          describe_number(value), position_of(stored, array.shape()),
                          store_number(value, dtype, elements));
    }
    refuse_if_vanishing(largest, dtype);
    return converted;
}

}  // namespace runnel
