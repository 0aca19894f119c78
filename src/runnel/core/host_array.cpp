#include "runnel/core/host_array.hpp"

#include <sys/mman.h>

#include <cmath>
#include <cstdlib>
#include <limits>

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

/// Why `value` cannot become a `To`, or null if it can.
template <typename To>
const char* obstacle_to(double value) {
    if constexpr (std::is_integral_v<To>) {
        if (value != std::trunc(value)) return "is not a whole number";
        if (value < std::numeric_limits<To>::min() || value > std::numeric_limits<To>::max()) {
            return "is out of range";
        }
    } else if constexpr (!std::is_same_v<To, double>) {
        if (std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max()) {
            return "is out of range";
        }
    }
    return nullptr;
}

template <typename From, typename To>
void convert_values(std::span<const From> from, std::span<To> to, const Shape& shape) {
    double largest = 0;
    for (size_t index = 0; index < from.size(); ++index) {
        const double value = std::real(from[index]);
        largest = std::max(largest, std::abs(value));
        const char* obstacle =
            std::imag(from[index]) != 0 ? "has an imaginary part" : obstacle_to<To>(value);
        if (obstacle != nullptr) {
            throw_input_error("cannot convert to {}: the value {} at {} {}",
                              name_of(dtype_of<To>()), value, position_of(index, shape), obstacle);
        }
        if constexpr (std::is_arithmetic_v<To>) {
            to[index] = static_cast<To>(value);
        } else {
            to[index] = static_cast<float>(value);
        }
    }
    refuse_if_vanishing(largest, dtype_of<To>());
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
    visit_dtype(array.dtype(), [&](auto from) {
        visit_dtype(dtype, [&](auto to) {
            using From = decltype(from);
            using To = decltype(to);
            convert_values<From, To>(array.values<From>(), converted.values<To>(), array.shape());
        });
    });
    return converted;
}

}  // namespace runnel
