#include "runnel/ops/linalg/matmul_launch.hpp"

#include <algorithm>

namespace runnel::matmul_launch {
namespace {

using namespace launch_tiles;

/// The max terms that one thread adds in one launch, however few threads there are.
constexpr int64_t longest_sum = 16384;
/// Loop iterations reserved for what a kernel does before and after its sum.
constexpr int64_t passes_outside_sum = 1024;

/// The cost of a multiply-add, relative to float32's. Most GPUs are far slower in float64.
/// Emulated ones are counted apart.
int64_t slowdown_of(DType dtype, bool emulates) {
    const int64_t part = real_dtype(dtype) == DType::float64 && !emulates ? 8
                         : is_integer(dtype)                              ? 2
                                                                          : 1;
    return is_pair(dtype) ? 4 * part : part;
}

/// The kernels declare integers of either sign as unsigned.
ArrayUse as_declared(ArrayUse use) {
    use.typed = !is_integer(use.array.dtype());
    return use;
}

}  // namespace

int64_t terms_per_thread(const Device& device, int64_t passes_per_term) {
    if (!device.engine().capabilities().quirks.loop_cap) return longest_sum;
    return std::min(longest_sum, (gl::capped_loop_passes - passes_outside_sum) / passes_per_term);
}

bool is_pair(DType dtype) {
    return is_complex(dtype) || (is_integer(dtype) && size_of(dtype) == 8);
}

void for_each_box(Device& device, const MatmulJob& job, Capacity capacity,
                  const std::function<void(const Box&)>& launch) {
    const bool emulates = emulates_doubles(device.engine().capabilities(), job.dtype());
    capacity.cost = capacity.cost.emulating(emulates) * slowdown_of(job.dtype(), emulates);
    for_each(device, job.extent, {job.a, job.b, job.result}, capacity, launch);
}

Kernel kernel_for(Device& device, const MatmulJob& job, const std::string& file,
                  std::initializer_list<std::pair<const char*, int64_t>> constants) {
    Slots slots{{"DOUBLE", flag(real_dtype(job.dtype()) == DType::float64)},
                {"INTEGER", flag(is_integer(job.dtype()))},
                {"PAIR", flag(is_pair(job.dtype()))},
                {"ADDS_UP_B", flag(job.adds_up_b)},
                {"RESULT_IN_QUADS", "0"}};
    for (const auto& [name, value] : constants) slots[name] = std::to_string(value);
    return device.engine().kernel("ops/linalg/" + file, slots);
}

Arguments with_result(const MatmulJob& job, const Box& box, Arguments others) {
    const auto scale = [&](double value) {
        return is_integer(job.dtype()) ? UniformValue(static_cast<int>(value)) : value;
    };
    others.push_back({"extent", box.count});
    others.push_back({"result", as_declared(job.result.written_by(box))});
    others.push_back({"result_stride", job.result.strides_in(box)});
    others.push_back({"alpha", scale(job.alpha)});
    // Later boxes along the depth add to the earlier ones.
    others.push_back({"beta", scale(box.first[depth] == 0 ? job.beta : 1)});
    return others;
}

Arguments buffer_arguments(const MatmulJob& job, const Box& box) {
    constexpr size_t max_arguments = 11;
    Arguments arguments;
    arguments.reserve(max_arguments);
    arguments.push_back({"a", as_declared(job.a.read_by(box))});
    arguments.push_back({"a_stride", job.a.strides_in(box)});
    arguments.push_back({"b", as_declared(job.b.read_by(box))});
    arguments.push_back({"b_stride", job.b.strides_in(box)});
    return with_result(job, box, std::move(arguments));
}

}  // namespace runnel::matmul_launch
