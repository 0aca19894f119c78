#include "runnel/ops/primitives/reduce_spec.hpp"

#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

constexpr int64_t threads = ArrayKernel::threads;
/// Lines this long are reduced by whole groups. A shorter one would leave most of a group idle.
constexpr int64_t min_length_for_a_group = 512;
constexpr int64_t reduced_per_thread = 64;
/// With more elements per thread, a scan's shared memory would limit how many groups run at once.
constexpr int64_t scanned_per_thread = 8;

/// How one pass cuts its lines into chunks, each for a group or for a single thread.
struct Chunks {
    Chunks(const AxisView& lines, int64_t each_thread_of_a_group)
        : by_group(lines.inner == 1 && lines.length >= min_length_for_a_group),
          per_thread(by_group ? each_thread_of_a_group : reduced_per_thread),
          count(
              std::max<int64_t>(1, ceil_div(lines.length, per_thread * (by_group ? threads : 1)))),
          groups(by_group ? lines.count() * count : ceil_div(lines.count() * count, threads)) {}

    bool by_group;
    int64_t per_thread;
    int64_t count;
    int64_t groups;
};

/// Builds and runs the kernels of one reduction or scan. Later passes read partial results.
class Passes {
public:
    Passes(Device& device, std::string_view op, const ReduceSpec& spec, DType dtype)
        : device_(device),
          spec_(spec),
          dtype_(dtype),
          paired_(dtype == DType::complex64 || spec.combine.starts_with("arg") ||
                  spec.combine == "user" || spec.combine == "scaled_sum"),
          alarm_(is_integer(dtype) && spec.combine == "sum" &&
                         (spec.term == "value" || spec.term == "product")
                     ? overflow_message(op, dtype)
                     : "") {}

    ArrayKernel kernel(const char* path, const Array& x, bool first, const AxisView& lines,
                       int64_t chunks, bool streams = false) const {
        ArrayKernel kernel = line_kernel(device_, path, lines);
        kernel.slot("TERM", first ? spec_.term : "partial")
            .slot("COMBINE", spec_.combine)
            .slot("PAIRED", flag(paired_))
            .slot("WHOLE", flag(!alarm_.empty()))
            .slot("COMPLEX", flag(x.dtype() == DType::complex64))
            .slot("ELEMENT", glsl_type(dtype_))
            .set("lines", lines.count())
            .set("chunks", chunks)
            .alarm(alarm_)
            .append(spec_.code);
        streams ? kernel.stream("x", x) : kernel.gather("x", x);
        if (first && spec_.y) streams ? kernel.stream("y", *spec_.y) : kernel.gather("y", *spec_.y);
        return kernel;
    }

    /// With `interleaved`, a thread's chunk is spread over its line, so that loads coalesce.
    Array reduce(const Array& x, bool first, const AxisView& lines, const Chunks& chunks,
                 bool interleaved, std::optional<int64_t> final_length) const {
        const DType dtype = final_length ? dtype_ : DType::float64;
        Array result = device_.engine().allocate_pooled(
            dtype, {lines.count() * chunks.count * (paired_ && !final_length ? 2 : 1)});
        const int64_t own_run = own_run_of_group(first, lines, chunks);
        kernel("ops/primitives/reduce.comp", x, first, lines, chunks.count, own_run > 0)
            .slot("BYGROUP", flag(chunks.by_group))
            .slot("PERTHREAD", chunks.per_thread)
            .slot("RESULT", glsl_type(dtype))
            .slot("LAST", flag(final_length.has_value()))
            .slot("MEAN", flag(spec_.averaged))
            .slot("ROOT", flag(spec_.rooted))
            .scatter("result", result)
            .set("chunk_step", interleaved ? 1 : chunks.per_thread)
            .set("place_step", interleaved ? chunks.count : 1)
            .set("divisor", final_length.value_or(0))
            .run(chunks.groups, chunks.per_thread, own_run);
        return result;
    }

    Array scan(const Array& x, bool first, const AxisView& lines) const {
        const DType dtype = first ? dtype_ : DType::float64;
        const Chunks chunks(lines, scanned_per_thread);
        const int64_t own_run = own_run_of_group(first, lines, chunks);
        ArrayKernel scanner =
            kernel("ops/primitives/scan.comp", x, first, lines, chunks.count, own_run > 0);
        if (chunks.count > 1) {
            const Array sums = reduce(x, first, lines, chunks, false, std::nullopt);
            scanner.gather("totals", scan(sums, false, {lines.outer, chunks.count, lines.inner}));
        }
        Array result = device_.engine().allocate_pooled(dtype, {lines.count() * lines.length});
        scanner.slot("BYGROUP", flag(chunks.by_group))
            .slot("PERTHREAD", chunks.per_thread)
            .slot("CARRIES", flag(chunks.count > 1))
            .slot("RESULT", glsl_type(dtype))
            .scatter("result", result)
            .run(result.size() == 0 ? 0 : chunks.groups, chunks.per_thread, own_run);
        return result;
    }

private:
    /// The length of the range that each group stays within, or 0 if there is none. With one, a
    /// large array can be read a window at a time, which avoids a slow copy to a texture.
    int64_t own_run_of_group(bool first, const AxisView& lines, const Chunks& chunks) const {
        const bool keeps_to_it =
            first && chunks.by_group && lines.count() == 1 && spec_.term != "head";
        return keeps_to_it ? chunks.per_thread * threads : 0;
    }

    Device& device_;
    const ReduceSpec& spec_;
    DType dtype_;
    bool paired_;
    std::string alarm_;
};

}  // namespace

Array reduce_lines(Device& device, std::string_view op, const ReduceSpec& spec,
                   const AxisView& lines, DType dtype) {
    const Passes passes(device, op, spec, dtype);
    Array partials = spec.x;
    AxisView left = lines;
    for (bool first = true;; first = false) {
        const Chunks chunks(left, reduced_per_thread);
        if (chunks.count == 1)
            return passes.reduce(partials, first, left, chunks, true, lines.length);
        partials = passes.reduce(partials, first, left, chunks, true, std::nullopt);
        left.length = chunks.count;
    }
}

Array halve_lines(Device& device, std::string_view op, const ReduceSpec& spec,
                  const AxisView& lines) {
    const DType dtype = spec.x.dtype();
    const Passes passes(device, op, spec, dtype);
    // A partial sum of integers may overflow where the whole does not.
    const DType partial_dtype = is_integer(dtype) && spec.combine == "sum" ? DType::float64 : dtype;
    Array partials = spec.x;
    AxisView left = lines;
    do {
        const int64_t half = std::max<int64_t>(1, ceil_div(left.length, 2));
        partials = passes.kernel("ops/primitives/halve.glsl", partials, true, left, half)
                       .each(half == 1 ? dtype : partial_dtype, {left.count() * half}, 2,
                             Backend::fragment);
        left.length = half;
    } while (left.length > 1);
    return unpack(device, partials);
}

Array reduce_axis(Device& device, std::string_view op, const ReduceSpec& spec,
                  std::optional<int> axis, DType dtype, Backend backend) {
    Shape shape = spec.x.shape();
    const AxisView lines = lines_of(op, shape, axis);
    if (!spec.combine.ends_with("sum")) {
        require_real(op, spec.x);
        if (lines.length == 0) throw_input_error("{}: there are no elements to choose from", op);
    }
    if (axis)
        shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(checked_axis(op, shape, *axis)));
    const Array result = backend == Backend::fragment
                             ? halve_lines(device, op, spec, lines)
                             : reduce_lines(device, op, spec, lines, dtype);
    return result.reshaped(axis ? shape : Shape{});
}

ReduceSpec norm_spec(const Array& array) {
    const bool may_overflow = array.dtype() == DType::float64;
    return {.x = array,
            .term = "square",
            .combine = may_overflow ? "scaled_sum" : "sum",
            .rooted = true};
}

Array scan_lines(Device& device, std::string_view op, const ReduceSpec& spec, const AxisView& lines,
                 DType dtype) {
    return Passes(device, op, spec, dtype).scan(spec.x, true, lines);
}

}  // namespace runnel
