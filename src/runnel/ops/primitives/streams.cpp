#include "runnel/ops/primitives/streams.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/primitives/checked_cast.hpp"
#include "runnel/ops/primitives/reduce_spec.hpp"

namespace runnel {
namespace {

/// A guess at the cost of one element of a user's kernel, in loads.
constexpr int64_t user_work = 64;

SourceText text_of(const std::string& code) {
    return expand_includes(code, {"kernel", 1}, [](const std::string&) { return std::nullopt; });
}

std::string type_of(const UniformValue& value) {
    constexpr std::array scalars{"float", "int", "bool"};
    constexpr std::array vectors{"vec", "ivec", "bvec"};
    const auto kind = static_cast<size_t>(value.kind);
    return value.count == 1 ? scalars.at(kind) : format_text("{}{}", vectors.at(kind), value.count);
}

Shape shape_of(const StreamKernel& user) {
    if (!user.shape && user.streams.empty())
        throw_input_error("a kernel needs a stream or a shape to run on");
    Shape shape = user.shape ? *user.shape : user.streams.begin()->second.shape();
    for (const auto& [name, array] : user.streams) {
        if (array.shape() == shape) continue;
        throw_input_error("the stream '{}' is {}, and the kernel runs on {}", name,
                          describe(array.shape()), describe(shape));
    }
    return shape;
}

/// The dtype that a user's code sees, since GLSL's only integers are int and uint.
DType seen_dtype(DType dtype) {
    if (is_inexact(dtype)) return dtype;
    return dtype == DType::uint32 || dtype == DType::uint64 ? DType::uint32 : DType::int32;
}

Array as_seen(Device& device, const Array& array, const std::string& subject) {
    return checked_cast(device, array, seen_dtype(array.dtype()),
                        subject + " has 32 bits in a kernel");
}

/// An accessor widens a narrow element by itself, so only 64-bit integers need a copy.
Array as_readable(Device& device, const Array& array, const std::string& name) {
    return size_of(array.dtype()) < 4 ? array : as_seen(device, array, "'" + name + "'");
}

bool has_float64(const StreamKernel& user, DType result) {
    const auto is_float64 = [](const auto& entry) {
        return real_dtype(entry.second.dtype()) == DType::float64;
    };
    return real_dtype(result) == DType::float64 || std::ranges::any_of(user.streams, is_float64) ||
           std::ranges::any_of(user.gathers, is_float64);
}

void require_fit_for_floats(const std::string& name, const UniformValue& value) {
    for (const double number : value.components) {
        const double size = std::abs(number);
        if (size == 0 || !std::isfinite(size) || (size >= FLT_MIN && size <= FLT_MAX)) continue;
        throw_input_error(
            "'{}' is {}, which a float cannot hold; make the kernel's result or one of its arrays "
            "float64",
            name, number);
    }
}

/// `result` is the dtype of what `map()` returns, or of the target of `scatter()`.
ArrayKernel prepare(Device& device, const StreamKernel& user, DType result, bool scatters) {
    const size_t max_arrays =
        std::min(device.engine().limits().storage_blocks, device.engine().limits().shader_outputs) -
        2;
    if (user.streams.size() + user.gathers.size() > max_arrays)
        throw_input_error("a kernel on this device reads at most {} arrays", max_arrays);
    ArrayKernel kernel(device, "ops/primitives/stream.glsl");
    KernelCode code{text_of(user.code), has_float64(user, result), {{"index", "int"}}};
    const std::string computed =
        result == DType::boolean && !scatters ? "bool" : glsl_type(seen_dtype(result));
    if (scatters) code.functions["put"] = {"void", "int", computed};
    Lists lists{{"VALUE", {}}, {"STREAM", {}}, {"GATHERED", {}}};
    std::string key;
    const auto declare = [&](const char* list, const std::string& name, const std::string& type) {
        lists[list].push_back(
            {{"NAME", name}, {"ALIAS", "rn_in_" + name}, {"TYPE", code.actual(type)}});
        key += format_text("{} {} {};", list, type, name);
        return "rn_in_" + name;
    };
    for (const auto& [name, array] : user.streams) {
        const std::string type = glsl_type(seen_dtype(array.dtype()));
        const std::string alias = declare("STREAM", name, type);
        code.variables[name] = type;
        const Array readable = as_readable(device, array, name);
        scatters ? kernel.gather(alias, readable) : kernel.stream(alias, readable);
    }
    for (const auto& [name, array] : user.gathers) {
        const std::string type = glsl_type(seen_dtype(array.dtype()));
        kernel.gather(declare("GATHERED", name, type), as_readable(device, array, name));
        code.functions[name] = {type, "int"};
        code.variables[name + "_size"] = "int";
    }
    for (const auto& [name, value] : user.values) {
        if (!code.in_doubles) require_fit_for_floats(name, value);
        declare("VALUE", name, type_of(value));
        code.variables[name] = type_of(value);
        kernel.set(name, value);
    }
    // A sum may wrap only if the target's own dtype would wrap with it.
    const bool checks_add = scatters && seen_dtype(result) != result;
    std::string alarm = "a kernel used an index out of range";
    if (checks_add) alarm += ", or added up more than 32 bits hold";
    if (device.engine().capabilities().quirks.loop_cap)
        alarm += checks_add ? ", or made more loop passes than this driver allows"
                            : ", or more loop passes than this driver allows";
    kernel.slot("SCATTERS", flag(scatters))
        .slot("WHOLE", flag(false))
        .slot("CHECKSADD", flag(checks_add))
        .slot("RESULT", "void")
        .slot("COMPUTED", code.actual(computed))
        .lists(key, [lists] { return lists; })
        .set("rn_two", 2)
        .alarm(std::move(alarm));
    kernel.append(std::move(code));
    return kernel;
}

}  // namespace

Array map(Device& device, const StreamKernel& kernel, DType dtype, Backend backend) {
    const Shape shape = shape_of(kernel);
    const DType computed = dtype == DType::boolean ? dtype : seen_dtype(dtype);
    const Array result =
        prepare(device, kernel, dtype, false).each(computed, shape, user_work, backend);
    return checked_cast(device, unpack(device, result), dtype, "the result of map()");
}

void scatter(Device& device, const StreamKernel& kernel, const Array& target) {
    const int64_t count = element_count(shape_of(kernel));
    require_buffer(target);
    for (const auto* arrays : {&kernel.streams, &kernel.gathers}) {
        for (const auto& [name, array] : *arrays) {
            if (array.shares_memory_with(target))
                throw_input_error("scatter: '{}' is also the target", name);
        }
    }
    const bool whole = !is_inexact(target.dtype());
    const Array seen = as_seen(device, target, "the target");
    ArrayKernel prepared = prepare(device, kernel, target.dtype(), true);
    whole ? prepared.accumulate("rn_target", seen) : prepared.scatter("rn_target", seen);
    prepared.slot("WHOLE", flag(whole))
        .set("rn_count", count)
        .run(ceil_div(count, ArrayKernel::threads), user_work);
    if (seen.dtype() == target.dtype()) return;
    assign(device, {target, View::dense(target.shape())},
           checked_cast(device, seen, target.dtype(), "the result of scatter()"));
}

Array reduce(Device& device, const std::string& code, const Array& array, std::optional<int> axis) {
    if (is_complex(array.dtype()))
        throw_error<TypeError>("reduce: it takes real numbers, not {}", name_of(array.dtype()));
    const Array seen = as_seen(device, array, "an element");
    return reduce_axis(
        device, "reduce",
        {.x = seen, .combine = "user", .code = {text_of(code), seen.dtype() == DType::float64}},
        axis, seen.dtype());
}

}  // namespace runnel
