#include "runnel/sketch/plan/memory_plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runnel/compute/device_limits.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"

namespace runnel {
namespace {

/// Kernels that take a whole array number its cells in 32 bits.
constexpr double max_cells = 0x1p32;

/// The memory that one field needs. Its cells are counted in floating point, because three long
/// axes overflow 64 bits.
struct Need {
    const FieldSpec* field;
    Shape shape;
    bool half = false;
    double cells = 1;
    double members = 1;
    /// The shape is that of this rank's slab.
    bool is_slab = false;

    double bytes() const {
        return members * cells * static_cast<double>(field->type.bytes()) / (half ? 2 : 1);
    }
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

std::vector<Need> needs_of(const PlanInputs& inputs) {
    std::vector<Need> needs;
    for (const FieldSpec& field : inputs.sketch.fields) {
        Need& need = needs.emplace_back(Need{&field, evaluate_shape(field, inputs.params),
                                             has_half_storage(field, inputs.params)});
        need.members = static_cast<double>(inputs.variation.members);
        const Partition partition = inputs.split.of(grid_of(field, inputs.params));
        need.shape.front() = partition.own.count;
        need.is_slab = partition.is_split();
        for (const int64_t axis : need.shape) need.cells *= static_cast<double>(axis);
    }
    return needs;
}

/// The memory that is left for the fields; unlimited if the driver does not report it.
double bytes_left(const PlanInputs& inputs) {
    const int64_t memory = inputs.device.memory_bytes;
    return memory > 0 ? static_cast<double>(std::max<int64_t>(1, memory - inputs.bytes_in_use))
                      : std::numeric_limits<double>::infinity();
}

Excess excess_of_memory(const PlanInputs& inputs, const std::vector<Need>& needs, double bytes,
                        std::string_view counting) {
    return {
        bytes / bytes_left(inputs), &*std::ranges::max_element(needs, {}, &Need::bytes),
        format_text(
            "the fields take {} {}, and this device has {}{}", describe_size(bytes), counting,
            describe_size(bytes_left(inputs)),
            inputs.device.integrated ? " of the host's memory (RUNNEL_MEMORY_CAP sets this)" : "")};
}

[[noreturn]] void throw_too_large(const Excess& excess, double ratio) {
    const double members = excess.largest->members;
    throw_input_error("the field '{}' is too large at {}{}: {}. The most that fits is about {}",
                      excess.largest->field->name, describe(excess.largest->shape),
                      excess.largest->is_slab ? " on one rank"
                      : members > 1           ? format_text(" for each of {} members", members)
                                              : "",
                      excess.cause, describe(shrunk(*excess.largest, ratio)));
}

/// The spare copies of a phase or two. Fields that lie alike take turns with the same ones.
class Spares {
public:
    void add(const PhasePlan& phase) {
        for (const PassPlan& pass : phase.passes) {
            FieldLayouts drafted = pass.swapped;
            std::erase_if(drafted, [&](const FieldLayout& field) {
                return std::ranges::any_of(
                    pass.shared, [&](const auto& copy) { return copy.first.name == field.name; });
            });
            add(drafted, pass.kernels.empty() ? KernelPlan{} : pass.kernels.front());
        }
        for (const FusedGroup& group : phase.groups) {
            for (const FusedKernel& kernel : group.kernels) add(kernel.plan.stored(), kernel.plan);
        }
    }

    int64_t bytes() const {
        int64_t bytes = seam_bytes_;
        for (const FieldLayout& spare : spares_) bytes += spare.members * spare.bytes();
        return bytes;
    }

private:
    void add(const FieldLayouts& drafted, const KernelPlan& kernel) {
        for (const FieldLayout& field : kernel.inputs) {
            if (kernel.seams.items.contains(field.name))
                seam_bytes_ += kernel.seams.seam_rows * field.grid.row_cells() * field.cell_bytes();
        }
        FieldLayouts free = spares_;
        for (const FieldLayout& field : drafted) {
            if (kernel.overwrites.contains(field.name) || kernel.streamed.contains(field.name))
                continue;
            const auto spare = std::ranges::find_if(
                free, [&](const FieldLayout& other) { return other.lies_like(field); });
            if (spare == free.end()) {
                spares_.push_back(field);
            } else {
                free.erase(spare);
            }
        }
    }

    FieldLayouts spares_;
    int64_t seam_bytes_ = 0;
};

}  // namespace

void require_room(const PlanInputs& inputs) {
    const std::vector<Need> needs = needs_of(inputs);
    std::vector<Excess> limits;
    double bytes = 0;
    double spare_bytes = 0;
    const NameSet stepped = fields_written_by(inputs.sketch.step);
    for (const Need& need : needs) {
        const int64_t max_bytes =
            inputs.packed && need.field->type.is_packable() && !need.half
                ? largest_packed_bytes(inputs.device, need.field->type.bytes())
                : largest_buffer_bytes(inputs.device);
        limits.push_back({need.bytes() / static_cast<double>(max_bytes), &need,
                          format_text("it takes {}, and one array on this device holds {}",
                                      describe_size(need.bytes()), describe_bytes(max_bytes))});
        limits.push_back(
            {need.cells / max_cells, &need, "a field has at most 2^32 cells on one device"});
        bytes += need.bytes();
        spare_bytes += stepped.contains(need.field->name) ? need.bytes() : 0;
    }
    limits.push_back(excess_of_memory(inputs, needs, bytes, "even without spare copies"));
    const Excess& worst = *std::ranges::max_element(limits, {}, &Excess::ratio);
    // With no plan yet, the size that is offered allows a spare for all that the steps write.
    if (worst.ratio > 1)
        throw_too_large(worst, std::max(worst.ratio, (bytes + spare_bytes) / bytes_left(inputs)));
}

bool has_room_for_spares(const PlanInputs& inputs, const FieldLayouts& spared) {
    int64_t bytes = 0;
    for (const FieldSpec& field : inputs.sketch.fields) bytes += inputs.field(field.name).bytes();
    for (const FieldLayout& field : spared) bytes += field.bytes();
    return static_cast<double>(bytes * inputs.variation.members) <= bytes_left(inputs);
}

int64_t peak_field_bytes(const StepPlan& plan) {
    // The spares of [[init]] are gone before the first step.
    Spares starting;
    starting.add(plan.init);
    Spares running;
    running.add(plan.step);
    running.add(plan.measure);
    int64_t bytes = std::max(starting.bytes(), running.bytes());
    for (const FieldLayout& field : plan.fields) bytes += field.members * field.bytes();
    return bytes;
}

void require_room_for_spares(const PlanInputs& inputs, const StepPlan& plan) {
    const std::vector<Need> needs = needs_of(inputs);
    const Excess excess = excess_of_memory(
        inputs, needs, static_cast<double>(peak_field_bytes(plan)), "with their spare copies");
    if (excess.ratio > 1) throw_too_large(excess, excess.ratio);
}

}  // namespace runnel
