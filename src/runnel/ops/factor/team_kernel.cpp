#include "runnel/ops/factor/team_kernel.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel::factor {
namespace {

constexpr std::string_view read_only = "readonly";
constexpr std::string_view target_name = "target";
/// Teams that are smaller than this share a group.
constexpr int64_t min_threads = 128;

}  // namespace

TeamKernel::TeamKernel(Device& device, std::string file, DType dtype, int64_t team)
    : device_(device), file_(std::move(file)), dtype_(dtype), team_(team) {
    slot("TEAM", team);
}

TeamKernel& TeamKernel::slot(const std::string& name, int64_t value) {
    slots_[name] = std::to_string(value);
    return *this;
}

TeamKernel& TeamKernel::set(std::string name, const UniformValue& value) {
    arguments_.push_back({std::move(name), value});
    return *this;
}

TeamKernel& TeamKernel::reads(std::string name, const Matrices& matrices) {
    operands_.push_back({std::move(name), matrices, read_only});
    return *this;
}

TeamKernel& TeamKernel::writes(std::string name, const Matrices& matrices) {
    operands_.push_back({std::move(name), matrices, ""});
    return *this;
}

TeamKernel& TeamKernel::may_fail(std::string_view message) {
    const Arguments record = device_.engine().errors().watch(
        [text = std::string(message)](const DeviceErrors::Details&) { throw LinAlgError(text); });
    arguments_.insert(arguments_.end(), record.begin(), record.end());
    return slot("FAILS", 1);
}

TeamKernel& TeamKernel::in_parts(int64_t parts) {
    parts_ = parts;
    return *this;
}

int64_t TeamKernel::threads() const {
    return std::max(team_, min_threads);
}

Kernel TeamKernel::compile() {
    slot("COLUMNS", per_team_);
    std::string key = template_key(file_, slots_).append(name_of(dtype_));
    for (const Bound& operand : operands_) key += operand.matrices.conjugated ? '*' : '.';
    Kernel kernel = device_.engine().cached_kernel(key, [&] {
        const int lanes = device_.engine().capabilities().features.shuffle_lanes;
        Slots slots = slots_;
        slots.insert({{"THREADS", std::to_string(threads())},
                      {"NUMBER", glsl_type(dtype_)},
                      {"REAL", glsl_type(real_dtype(dtype_))},
                      {"DOUBLE", flag(real_dtype(dtype_) == DType::float64)},
                      {"COMPLEX", flag(is_complex(dtype_))},
                      {"SHUFFLELANES", std::to_string(lanes)},
                      {"FAILS", "0"}});
        Lists lists;
        for (const auto& [name, matrices, access] : operands_) {
            lists["MATRIX"].push_back({{"NAME", name},
                                       {"TYPE", glsl_type(matrices.dtype())},
                                       {"ACCESS", std::string(access)},
                                       {"WRITES", flag(access != read_only)},
                                       {"CONJUGATE", matrices.conjugated ? "conjugate" : ""}});
        }
        Shader shader =
            shader_from_templates({"ops/factor/teams.comp", "ops/factor/" + file_}, slots, lists);
        if (lanes > 0)
            shader.require_shuffles().require_extension("GL_KHR_shader_subgroup_shuffle");
        return shader;
    });
    if (kernel.rounds_doubles())
        throw_run_error("{}: this driver would round the doubles that it keeps in an array", file_);
    return kernel;
}

Matrices TeamKernel::part_of(const Bound& operand, IndexRange matrices, IndexRange columns) const {
    const Matrices& whole = operand.matrices;
    Matrices part = operand.name == target_name
                        ? whole.block(0, columns.first, whole.rows, columns.count)
                        : whole;
    part.count = matrices.count;
    part.offset += matrices.first * part.matrix_stride;
    return part;
}

/// Halves the work until it fits the bindings and the watchdog's budget.
void TeamKernel::launch(const Kernel& kernel, IndexRange matrices, IndexRange columns,
                        const Cost& cost) {
    Engine& engine = device_.engine();
    const int64_t teams = matrices.count * parts_ * ceil_div(columns.count, per_team_);
    bool fits = teams <= max_units_per_launch(engine.capabilities(), cost);
    Arguments all = arguments_;
    all.insert(all.end(), {{"matrix_count", matrices.count},
                           {"parts", parts_},
                           {"columns", columns.count},
                           {"columns_before", columns.first}});
    for (const Bound& operand : operands_) {
        const Matrices part = part_of(operand, matrices, columns);
        fits = fits && part.fits_binding(device_);
        const ArrayUse use{part.array, operand.access != read_only, part.offset, part.span()};
        all.push_back({operand.name + "_data", use});
        all.push_back({operand.name + "_stride",
                       std::array{part.matrix_stride, part.row_stride, part.column_stride}});
    }
    if (fits) {
        kernel.dispatch_linear(ceil_div(teams, threads() / team_), all);
        engine.pace(cost * teams);
    } else if (matrices.count > 1) {
        for (const IndexRange half : split_evenly(matrices, matrices.count - 1))
            launch(kernel, half, columns, cost);
    } else if (columns.count > 1) {
        for (const IndexRange half : split_evenly(columns, columns.count - 1))
            launch(kernel, matrices, half, cost);
    } else {
        throw_input_error(
            "the matrix is too tall to factor: a column must fit one storage block, which is {} on "
            "this device",
            describe_bytes(engine.limits().storage_block_bytes));
    }
}

void TeamKernel::run(int64_t work) {
    const Matrices& last = operands_.back().matrices;
    if (last.is_empty()) return;
    const int64_t columns = operands_.back().name == target_name ? last.columns : 1;
    const Kernel kernel = compile();
    launch(kernel, {0, last.count}, {0, columns},
           load_cost.emulating(kernel.emulates_doubles()) * (work * size_of(dtype_) / 4));
}

void TeamKernel::run_on_columns(const Matrices& target, int64_t per_team, int64_t work,
                                bool shares_writes) {
    operands_.push_back({std::string(target_name), target, shares_writes ? "coherent" : ""});
    per_team_ = per_team;
    run(work);
}

}  // namespace runnel::factor
