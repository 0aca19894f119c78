#include "runnel/sketch/plan/memory_plan.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/compute/device_limits.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// Random draws number the cells in 32 bits.
constexpr double max_cells = 0x1p32;

/// The memory that one field needs. Its cells are counted in floating point, because three long
/// axes overflow 64 bits.
struct Need {
    const FieldSpec* field;
    Shape shape;
    double cells = 1;

    double bytes() const { return cells * static_cast<double>(field->type.bytes()); }
};

std::string describe_size(double bytes) {
    return bytes < 0x1p62 ? describe_bytes(static_cast<int64_t>(bytes)) : "more than 4 EiB";
}

/// One of the limits, and how much of it the fields would take.
struct Excess {
    double ratio = 0;
    const Need* largest = nullptr;
    std::string cause;
};

Shape shrunk(const Need& need, double ratio) {
    const auto long_axes = std::ranges::count_if(need.shape, [](int64_t axis) { return axis > 1; });
    const double scale =
        std::pow(ratio, -1.0 / static_cast<double>(std::max<int64_t>(1, long_axes)));
    Shape shape = need.shape;
    for (int64_t& axis : shape) {
        axis = std::max<int64_t>(1, static_cast<int64_t>(static_cast<double>(axis) * scale));
    }
    return shape;
}

/// A written field has a second copy. The copies of `[[init]]` are gone before the first step.
double peak_bytes(const Sketch& sketch, const std::vector<Need>& needs) {
    NameSet running = fields_written_by(sketch.step);
    running.merge(fields_written_by(sketch.measure));
    const auto with_copies = [&](const NameSet& written) {
        double bytes = 0;
        for (const Need& need : needs)
            bytes += need.bytes() * (written.contains(need.field->name) ? 2 : 1);
        return bytes;
    };
    return std::max(with_copies(running), with_copies(fields_written_by(sketch.init)));
}

}  // namespace

void require_room(const PlanInputs& inputs, int64_t bytes_in_use) {
    const Sketch& sketch = inputs.sketch;
    std::vector<Need> needs;
    for (const FieldSpec& field : sketch.fields) {
        Need& need = needs.emplace_back(Need{&field, evaluate_shape(field, inputs.params)});
        for (const int64_t axis : need.shape) need.cells *= static_cast<double>(axis);
    }

    std::vector<Excess> limits;
    for (const Need& need : needs) {
        const int64_t max_bytes =
            inputs.packed && !need.field->type.is_array
                ? largest_packed_bytes(inputs.device, need.field->type.bytes())
                : largest_buffer_bytes(inputs.device);
        limits.push_back({need.bytes() / static_cast<double>(max_bytes), &need,
                          format_text("it takes {}, and one array on this device holds {}",
                                      describe_size(need.bytes()), describe_bytes(max_bytes))});
        limits.push_back({need.cells / max_cells, &need, "a field has at most 2^32 cells"});
    }
    if (const int64_t memory = inputs.device.memory_bytes; memory > 0) {
        const int64_t left = std::max<int64_t>(1, memory - bytes_in_use);
        const double bytes = peak_bytes(sketch, needs);
        limits.push_back(
            {bytes / static_cast<double>(left), &*std::ranges::max_element(needs, {}, &Need::bytes),
             format_text("the fields take {} with their second copies, and this device has {}",
                         describe_size(bytes), describe_bytes(left))});
    }

    const Excess& worst = *std::ranges::max_element(limits, {}, &Excess::ratio);
    if (worst.ratio <= 1) return;
    throw_input_error("the field '{}' is too large at {}: {}. The most that fits is about {}",
                      worst.largest->field->name, describe(worst.largest->shape), worst.cause,
                      describe(shrunk(*worst.largest, worst.ratio)));
}

}  // namespace runnel
