#include "runnel/ops/primitives/combiner.hpp"

namespace runnel {
namespace {

bool is_32_bit_integer(DType dtype) {
    return is_integer(dtype) && size_of(dtype) == 4;
}

DType working_dtype(const std::string& combine, DType terms, DType result, bool checked) {
    if (!combine.ends_with("sum") && combine != "prod") return word_dtype(terms);
    if (is_complex(result)) return DType::complex128;
    if (is_inexact(result) || checked) return DType::float64;
    // An array is too short for a count to overflow 32 bits.
    return size_of(result) == 8 && terms != DType::boolean ? DType::uint64 : DType::uint32;
}

}  // namespace

Combiner::Combiner(std::string combine, DType terms, DType result, bool checked)
    : name(std::move(combine)),
      is_checked(checked && name == "sum" && is_32_bit_integer(result) && terms != DType::boolean),
      working(working_dtype(name, terms, result, is_checked)) {}

void Combiner::add_to(ArrayKernel& kernel, DType input, DType output) const {
    kernel.slot("COMBINE", name)
        .slot("WORKING", glsl_type(working))
        .slot("WIDEN", conversion_glsl(input, working))
        .slot("NARROW", conversion_glsl(name.starts_with("arg") ? DType::int32 : working, output))
        .slot("WIDE", flag(is_64_bit_integer(input) || is_64_bit_integer(working) ||
                           is_64_bit_integer(output)))
        .slot("HASPLACES", flag(has_places()))
        .slot("SCALED", flag(is_scaled()))
        .slot("CHECKED", flag(is_checked));
}

std::string conversion_glsl(DType from, DType to) {
    const std::string type = glsl_type(to);
    if (to == DType::boolean) return "min(value, 1u)";
    if (is_64_bit_integer(from) && is_inexact(to)) return "rn_as_double(value)";
    if (is_64_bit_integer(to) && !is_64_bit_integer(from)) return type + "(rn_as_int64(value))";
    return (is_inexact(from) && is_integer(to) ? "exact_" : "") + type + "(value)";
}

DType total_dtype(DType dtype) {
    if (is_inexact(dtype)) return dtype;
    return kind_of(dtype) == DTypeKind::unsigned_integer ? DType::uint64 : DType::int64;
}

DType op_total_dtype(DType dtype) {
    return is_32_bit_integer(dtype) ? dtype : total_dtype(dtype);
}

DType mean_dtype(DType dtype) {
    return is_inexact(dtype) ? dtype : DType::float64;
}

// Heavier elements are bound by arithmetic, and their copies would be slow to compile.
int64_t batch_size(const Device& device, int64_t work) {
    constexpr int64_t max_work = 4;
    return work <= max_work && !device.engine().capabilities().software ? 8 : 1;
}

}  // namespace runnel
