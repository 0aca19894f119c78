// The launches of reductions and scans.
#include "runnel/ops/primitives/reduce_spec.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "runnel/compute/transfer.hpp"
#include "runnel/ops/expr/expression_kernel.hpp"
#include "runnel/ops/expr/expression_node.hpp"
#include "runnel/ops/primitives/combiner.hpp"

namespace runnel {
namespace {

constexpr int64_t threads = ArrayKernel::threads;
constexpr int64_t warp = 32;
/// The bounds on the elements that one thread reduces, if its line has that many.
constexpr int64_t min_per_thread = 8;
constexpr int64_t max_per_thread = 64;
/// About this many threads fill a large GPU. No device is asked, so all add in the same order.
constexpr int64_t threads_to_fill = int64_t{1} << 18;

int64_t power_of_2_below(int64_t number) {
    return static_cast<int64_t>(std::bit_floor<uint64_t>(std::max<int64_t>(number, 1)));
}

/// How one launch of reduce.comp cuts its lines into chunks, each for a team of threads.
struct Chunks {
    Chunks(const AxisView& lines, int64_t threads_in_team, int64_t chunk_length)
        : team_size(threads_in_team),
          length(chunk_length),
          count(std::max<int64_t>(1, ceil_div(lines.length, length))),
          teams(threads / team_size) {
        // A group that takes whole rows reads no cache line that another needs.
        if (lines.inner > 1 && lines.inner < std::min(warp, teams)) teams -= teams % lines.inner;
    }

    static Chunks for_reduction(const AxisView& lines) {
        // Across lines, a warp's worth of threads must be left to read neighboring elements.
        int64_t team_size = power_of_2_below(threads / std::clamp<int64_t>(lines.inner, 1, warp));
        team_size = std::min(team_size, power_of_2_below(lines.length / min_per_thread));
        // Once the device is full, smaller teams spend less of their time on joining.
        const int64_t min_team_size = lines.inner == 1 ? warp : 1;
        while (team_size > min_team_size && lines.count() * team_size > threads_to_fill &&
               lines.length <= team_size / 2 * max_per_thread) {
            team_size /= 2;
        }
        if (lines.length <= team_size * max_per_thread)
            return {lines, team_size, std::max<int64_t>(1, lines.length)};
        const int64_t filling = power_of_2_below(lines.count() * lines.length / threads_to_fill);
        return {lines, team_size, team_size * std::clamp(filling, min_per_thread, max_per_thread)};
    }

    int64_t team_size;
    int64_t length;
    /// The chunks in each line, and the teams in each group.
    int64_t count;
    int64_t teams;
};

bool may_raise_alarm(const Node& node, std::set<const ExprNode*>& seen) {
    if (!seen.insert(node.get()).second) return false;
    return !node->alarm.empty() || std::ranges::any_of(node->arguments, [&](const Node& argument) {
        return may_raise_alarm(argument, seen);
    });
}

/// Builds and runs the kernels of one reduction or scan.
class Passes {
public:
    /// What a launch reads: the spec's elements, or the states that an earlier launch stored.
    struct Source {
        Expr x;
        std::optional<Array> y;
        bool has_states = false;
        std::vector<int> order;
    };

    Passes(Device& device, std::string_view op, const ReduceSpec& spec, DType dtype)
        : device_(device),
          spec_(spec),
          dtype_(dtype),
          combiner_(spec.combine, spec.term == "nonzero" ? DType::boolean : spec.x.dtype(), dtype,
                    !spec.wraps),
          alarm_(combiner_.is_checked ? overflow_message(op, dtype) : "") {}

    Source elements(const std::vector<int>& order = {}) const {
        // A kernel has one error message, so an expression with its own runs apart.
        std::set<const ExprNode*> seen;
        const bool fuses = alarm_.empty() || !may_raise_alarm(spec_.x.node(), seen);
        return {fuses ? spec_.x : evaluate(device_, spec_.x), spec_.y, false, order};
    }

    /// Reduces each chunk to a state; or with `final_length`, each line to its result.
    Source reduce(const Source& source, const AxisView& lines, const Chunks& chunks,
                  std::optional<int64_t> final_length) const {
        const int64_t tasks = lines.count() * chunks.count;
        const Array result = device_.engine().allocate_pooled(
            final_length ? dtype_ : combiner_.state_dtype(), {tasks});
        const int64_t own_run = lines.count() == 1 && chunks.count > 1 && !source.has_states
                                    ? chunks.teams * chunks.length
                                    : 0;
        auto [kernel, work] = start("ops/primitives/reduce.comp", source, lines, chunks.count,
                                    own_run > 0, result.dtype());
        Source reduced{result, std::nullopt, true};
        if (combiner_.has_places() && !final_length) {
            reduced.y = device_.engine().allocate_pooled(DType::int32, {tasks});
            kernel.scatter("places", *reduced.y);
        }
        const bool has_short_lines = chunks.team_size == 1 && chunks.count == 1 &&
                                     lines.length < min_per_thread && tasks >= threads_to_fill;
        const int64_t lines_per_thread =
            has_short_lines ? ceil_div(batch_size(device_, work), 2) : 1;
        const int64_t tasks_per_group = has_short_lines ? threads * lines_per_thread : chunks.teams;
        kernel.slot("SHORT", has_short_lines ? lines_per_thread : 0)
            .slot("LAST", flag(final_length.has_value()))
            .slot("MEAN", flag(spec_.averaged))
            .slot("ROOT", flag(spec_.rooted))
            .scatter("result", result)
            .set("team_size", chunks.team_size)
            .set("teams", chunks.teams)
            .set("chunk_length", chunks.length)
            .set("divisor", final_length.value_or(0))
            .run(ceil_div(tasks, tasks_per_group),
                 work * lines_per_thread * ceil_div(chunks.length, chunks.team_size), own_run);
        return reduced;
    }

    Array scan(const Source& source, const AxisView& lines) const {
        const DType dtype = source.has_states ? combiner_.state_dtype() : dtype_;
        Array result = device_.engine().allocate_pooled(dtype, {lines.count() * lines.length});
        if (result.size() == 0) return result;
        // A group scans a chunk of a contiguous line, unless that would leave most of it idle while
        // other lines wait. With more elements per thread, shared memory would limit the groups.
        const bool by_group = lines.inner == 1 && (lines.length >= 2 * threads ||
                                                   (lines.length > warp && lines.outer <= threads));
        const int64_t per_thread = !by_group ? max_per_thread : size_of(dtype) > 8 ? 4 : 8;
        const Chunks chunks(lines, by_group ? 2 * warp : 1, per_thread * (by_group ? threads : 1));
        const int64_t own_run =
            by_group && lines.count() == 1 && !source.has_states ? chunks.length : 0;
        auto [kernel, work] =
            start("ops/primitives/scan.comp", source, lines, chunks.count, own_run > 0, dtype);
        if (chunks.count > 1) {
            kernel.gather("totals", scan(reduce(source, lines, chunks, std::nullopt),
                                         {lines.outer, chunks.count, lines.inner}));
        }
        const bool is_plain = spec_.term == "value" && source.x.dtype() == dtype;
        kernel.slot("BYGROUP", flag(by_group))
            .slot("PERTHREAD", per_thread)
            .slot("CARRIES", flag(chunks.count > 1))
            .slot("UNCONVERTED", flag(is_plain))
            .slot("REWIDEN", conversion_glsl(dtype, combiner_.working))
            .scatter("result", result)
            .run(ceil_div(lines.count() * chunks.count, by_group ? 1 : threads), work * per_thread,
                 own_run);
        return result;
    }

    Array halve(AxisView lines) const {
        // A partial sum of integers may overflow where the whole does not.
        const DType partial_dtype = combiner_.is_checked ? DType::float64 : dtype_;
        for (Source source = elements();;) {
            const int64_t half = std::max<int64_t>(1, ceil_div(lines.length, 2));
            const DType dtype = half == 1 ? dtype_ : partial_dtype;
            auto [kernel, work] =
                start("ops/primitives/halve.glsl", source, lines, half, false, dtype);
            const Array halves =
                kernel.each(dtype, {lines.count() * half}, 2 * work, Backend::fragment);
            if (half == 1) return unpack(device_, halves);
            source.x = halves;
            lines.length = half;
        }
    }

private:
    /// Starts a kernel that includes terms.glsl, and estimates the work of a term. With `streams`,
    /// each group stays within its own range, so a large array can be read a window at a time.
    std::pair<ArrayKernel, int64_t> start(const char* path, const Source& source,
                                          const AxisView& lines, int64_t chunks, bool streams,
                                          DType output) const {
        ArrayKernel kernel = line_kernel(device_, path, lines);
        combiner_.add_to(kernel, source.x.dtype(), output);
        kernel.alarm(alarm_).append(spec_.code);
        const int64_t work = read_expression(device_, kernel, "x", source.x, source.order, streams);
        if (source.y) streams ? kernel.stream("y", *source.y) : kernel.gather("y", *source.y);
        kernel.slot("TERM", source.has_states ? "partial" : spec_.term)
            .slot("COMPLEX", flag(is_complex(source.x.dtype())))
            .slot("BATCH", batch_size(device_, work))
            .set("lines", lines.count())
            .set("chunks", chunks);
        return {std::move(kernel), work};
    }

    Device& device_;
    const ReduceSpec& spec_;
    DType dtype_;
    Combiner combiner_;
    std::string alarm_;
};

}  // namespace

Array reduce_lines(Device& device, std::string_view op, const ReduceSpec& spec,
                   const AxisView& lines, DType dtype, const std::vector<int>& order) {
    const Passes passes(device, op, spec, dtype);
    Passes::Source source = passes.elements(order);
    for (AxisView left = lines;;) {
        const Chunks chunks = Chunks::for_reduction(left);
        if (chunks.count == 1)
            return passes.reduce(source, left, chunks, lines.length).x.dense().value();
        source = passes.reduce(source, left, chunks, std::nullopt);
        left.length = chunks.count;
    }
}

Array halve_lines(Device& device, std::string_view op, const ReduceSpec& spec,
                  const AxisView& lines, DType dtype) {
    return Passes(device, op, spec, dtype).halve(lines);
}

Array scan_lines(Device& device, std::string_view op, const ReduceSpec& spec, const AxisView& lines,
                 DType dtype) {
    const Passes passes(device, op, spec, dtype);
    return passes.scan(passes.elements(), lines);
}

ReduceSpec norm_spec(const Expr& array) {
    const bool may_overflow = real_dtype(array.dtype()) == DType::float64;
    return {.x = array,
            .term = "square",
            .combine = may_overflow ? "scaled_sum" : "sum",
            .rooted = true};
}

}  // namespace runnel
