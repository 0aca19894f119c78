#include "runnel/io/arrays/array_builder.hpp"

#include <unistd.h>

#include <charconv>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

HostArray allocate(DType dtype, const Shape& shape) {
    const int64_t needed = element_count(shape) * size_of(dtype);
    const int64_t memory = int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
    if (memory > 0 && needed > memory) {
        throw_input_error("{} values of {} need {}, and this machine has {}", describe(shape),
                          name_of(dtype), describe_bytes(needed), describe_bytes(memory));
    }
    return {dtype, shape};
}

}  // namespace

ArrayBuilder::ArrayBuilder(DType dtype, const Shape& shape, int64_t first_row)
    : array_(allocate(dtype, shape)), first_row_(first_row) {}

void ArrayBuilder::store_all(int64_t first, std::span<const std::byte> elements, DType dtype) {
    const int64_t stored = set_all(first, elements, dtype);
    if (stored * size_of(dtype) == std::ssize(elements)) return;
    const Shape& shape = array_.shape();
    Shape position(shape.size());
    int64_t rest = first + stored;
    for (size_t axis = shape.size(); axis-- > 0; rest /= shape[axis])
        position[axis] = rest % shape[axis] + (axis == 0 ? first_row_ : 0);
    refuse_value(load_number(dtype, &elements[stored * size_of(dtype)]),
                 format_text("[{}]", fmt::join(position, ", ")));
}

void ArrayBuilder::refuse_value(Number value, const std::string& place) const {
    std::array<std::byte, size_of(DType::complex128)> element{};
    throw_input_error("cannot convert to {}: the value {} at {} {}", name_of(array_.dtype()),
                      describe_number(value), place,
                      store_number(value, array_.dtype(), element.data()));
}

long double unrounded(std::string_view text, double rounded) {
    long double value = rounded;
    if (!(std::abs(rounded) >= 0x1p52 && std::abs(rounded) <= 0x1p64)) return value;
    if (text.starts_with('+')) text.remove_prefix(1);
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

}  // namespace runnel
