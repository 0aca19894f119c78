#include "runnel/io/arrays/array_builder.hpp"

#include <unistd.h>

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

ArrayBuilder::ArrayBuilder(DType dtype, const Shape& shape) : array_(allocate(dtype, shape)) {}

void ArrayBuilder::refuse_value(std::complex<double> value, const std::string& place) const {
    const DType dtype = array_.dtype();
    std::string text = format_text("{}", value.real());
    if (value.imag() != 0) text += format_text("{:+}j", value.imag());
    const char* obstacle = "is out of range";
    if (value.imag() != 0 && dtype != DType::complex64) {
        obstacle = "has an imaginary part";
    } else if (is_integer(dtype) && value.real() != std::trunc(value.real())) {
        obstacle = "is not a whole number";
    }
    throw_input_error("cannot convert to {}: the value {} at {} {}", name_of(dtype), text, place,
                      obstacle);
}

}  // namespace runnel
