#include "runnel/sketch/run/sketch_op.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/kernel/axis_view.hpp"
#include "runnel/sketch/load/op_sketches.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/grid.hpp"

namespace runnel {
namespace {

constexpr size_t max_kept_runs = 16;

/// The option as it would be typed after `--set NAME=`.
std::string setting_of(const OptionValue& value) {
    if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
    if (const auto* text = std::get_if<std::string>(&value)) return *text;
    if (const auto* number = std::get_if<double>(&value)) return format_text("{}", *number);
    return format_text("{}", fmt::join(std::get<std::vector<double>>(value), ","));
}

/// The structural params, and those that they follow from.
NameSet params_behind_plan(const Sketch& sketch) {
    NameSet names = structural_params(sketch);
    for (size_t before = 0; before != names.size();) {
        before = names.size();
        for (const ParamSpec& param : sketch.params) {
            const auto& formula = param.derived ? param.derived : param.default_formula;
            if (formula && names.contains(param.name))
                names.insert(formula->names().begin(), formula->names().end());
        }
    }
    return names;
}

/// A call's inputs by field, each with its field's axes.
struct OpArrays {
    std::map<std::string, Array> by_field;
    /// The axes of the first input's field, and how many of those the input lacked.
    size_t field_axes = 0;
    size_t added_axes = 0;

    OpArrays(Device& device, const Sketch& sketch, const std::vector<Array>& inputs) {
        const SketchOpSpec& op = sketch.op.value();
        for (size_t index = 0; index < inputs.size(); ++index) {
            const FieldSpec& field = require_named(sketch.fields, op.inputs[index].name, "field");
            Array array = inputs[index];
            Shape shape = array.shape();
            if (is_complex(array.dtype()) && field.type.components == 2) {
                shape.push_back(2);
                array = unpack(device, array).viewed_as(real_dtype(array.dtype()), shape);
            }
            const auto axes = std::ssize(shape) - (field.type.components > 1 ? 1 : 0);
            const int64_t missing =
                axes >= op.min_axes.value_or(3) ? std::ssize(field.shape) - axes : 0;
            if (missing > 0) shape.insert(shape.begin(), missing, 1);
            if (missing > 0 && index == 0) {
                field_axes = field.shape.size();
                added_axes = missing;
            }
            by_field.emplace(field.name, array.reshaped(shape));
        }
    }

    /// A result's shape without the axes that the first input gained.
    Shape shape_for_caller(const FieldSpec& field, Shape shape) const {
        if (field.shape.size() != field_axes) return shape;
        for (size_t axis = 0; axis < added_axes && shape.front() == 1; ++axis)
            shape.erase(shape.begin());
        return shape;
    }
};

/// The sketch in the precision that suits these inputs.
Sketch sketch_for(const Sketch& sketch, const std::map<std::string, Array>& inputs) {
    const std::shared_ptr<const Sketch>& in_doubles = sketch.op.value().in_doubles;
    const bool has_doubles = std::ranges::any_of(inputs, [](const auto& input) {
        return real_dtype(input.second.dtype()) == DType::float64;
    });
    if (!in_doubles || !has_doubles) return sketch;
    Sketch wide = *in_doubles;
    // The loader finds the data files after it has read the manifest.
    wide.data_files = sketch.data_files;
    return wide;
}

/// Takes the steps that the `[op]` table asks for.
void run_to_end(SketchRun& run) {
    const SketchOpSpec& op = run.sketch().op.value();
    const int64_t steps = evaluate_count(op.steps, run.params(), INT32_MAX, op.origin, "steps");
    if (!op.until) return run.step(steps);
    const int64_t every = evaluate_count(op.every, run.params(), INT32_MAX, op.origin, "every");
    if (every == 0) throw_input_error(op.origin, "'every' is at least 1");
    ParamValues values;
    do {
        run.step(std::min(every, steps - run.step_index()));
        for (const std::string& name : op.until->names()) {
            values[name] = run.params().contains(name) ? run.params().at(name) : run.metric(name);
            if (!std::isnan(values[name])) continue;
            throw_run_error("{}: after {} steps, '{}' is NaN", op.name, run.step_index(), name);
        }
        if (evaluate(*op.until, values) != 0) return;
    } while (run.step_index() < steps);
    if (!op.must_converge) return;
    std::vector<std::string> last;
    for (const auto& [name, value] : values)
        last.push_back(format_text("{} = {:.6g}", name, value));
    throw_run_error("{} did not converge: '{}' is still false after {} steps ({})", op.name,
                    op.until->text(), steps, fmt::join(last, ", "));
}

/// The result in memory of its own, since the run will be started again.
Array take_result(Device& device, SketchRun& run, const SketchOpSpec::Result& result,
                  const OpArrays& inputs) {
    using Kind = SketchOpSpec::Result::Kind;
    if (result.kind == Kind::field) {
        const Array values = run.field(result.name);
        const Shape shape = inputs.shape_for_caller(
            require_named(run.sketch().fields, result.name, "field"), run.shape_of(result.name));
        return (result.dtype ? evaluate(device, cast(unpack(device, values), *result.dtype))
                             : copy_of(device, values))
            .reshaped(shape);
    }
    std::vector<double> numbers;
    if (result.kind == Kind::steps) numbers.push_back(static_cast<double>(run.step_index()));
    for (const MetricSpec& metric : metrics_named(run.sketch(), result.name))
        numbers.push_back(run.metric(metric.name));
    const DType dtype =
        result.dtype.value_or(result.kind == Kind::steps ? DType::int32 : DType::float64);
    const Shape shape = numbers.size() > 1 ? Shape{std::ssize(numbers)} : Shape{};
    Array array = device.engine().allocate_pooled(dtype, shape);
    upload_into(device, array, convert(HostArray(shape, numbers), dtype));
    return array;
}

}  // namespace

SketchOpRuns::KeptRun SketchOpRuns::start(Device& device, const Sketch& sketch, Arrays inputs,
                                          const Settings& settings, uint64_t seed,
                                          Backend backend) {
    const NameSet planned = params_behind_plan(sketch);
    std::string key = format_text("{} {} {}", sketch.source, sketch.digest, name_of(backend));
    for (const auto& [field, data] : sketch.data_files) key += " " + data.stamp;
    for (const auto& [field, array] : inputs)
        key += format_text(" {}:{}:{}", field, fmt::join(array.shape(), ","),
                           sketch.op.value().follows_precision ? name_of(array.dtype()) : "");
    for (const auto& [name, text] : settings) {
        if (planned.contains(name)) key += format_text(" {}={}", name, text);
    }

    if (const auto found = std::ranges::find(runs_, key, &KeptRun::key); found != runs_.end()) {
        KeptRun kept = std::move(*found);
        runs_.erase(found);
        ParamValues chosen = kept.run.params();
        std::erase_if(chosen, [&](const auto& param) { return !planned.contains(param.first); });
        for (const auto& [name, text] : settings) chosen[name] = parse_setting(sketch, name, text);
        inputs.insert(kept.data.begin(), kept.data.end());
        kept.run.start_again(std::move(chosen), inputs, seed);
        return kept;
    }

    trim(device, 0);
    KeptRun kept{std::move(key), SketchRun(device, sketch_for(sketch, inputs),
                                           {.backend = backend,
                                            .seed = seed,
                                            .params = settings,
                                            .device_inputs = inputs,
                                            .keeps_init = true})};
    // An op is there to be called often. Fusing from the start also spares a later call the wait.
    kept.run.expect();
    for (const FieldSpec& field : kept.run.sketch().fields) {
        if (field.is_scratch) continue;
        // Most fields have a spare copy too.
        kept.bytes += 2 * grid_of(field, kept.run.params()).cells() * field.type.bytes();
        const bool has_file =
            sketch.inputs.contains(field.name) || sketch.data_files.contains(field.name);
        if (has_file && !inputs.contains(field.name)) {
            kept.data.emplace(field.name, copy_of(device, kept.run.field(field.name))
                                              .reshaped(kept.run.shape_of(field.name)));
        }
    }
    return kept;
}

void SketchOpRuns::trim(const Device& device, size_t min_count) {
    const int64_t memory = device.engine().capabilities().memory_bytes;
    const int64_t max_bytes = memory > 0 ? memory / 8 : int64_t{1} << 29;
    int64_t bytes = 0;
    for (const KeptRun& kept : runs_) bytes += kept.bytes;
    while (runs_.size() > min_count && (runs_.size() > max_kept_runs || bytes > max_bytes)) {
        bytes -= runs_.back().bytes;
        runs_.pop_back();
    }
}

OpResult SketchOpRuns::call(Device& device, const Sketch& sketch, const std::vector<Array>& inputs,
                            const OptionValues& options, Backend backend) {
    const SketchOpSpec& op = sketch.op.value();
    try {
        Settings settings;
        for (const auto& [name, value] : options) settings[name] = setting_of(value);
        uint64_t seed = 0;
        if (op.takes_seed && settings.contains("seed"))
            seed = parse_seed(settings.extract("seed").mapped());
        const OpArrays arrays(device, sketch, inputs);
        KeptRun kept =
            start(device, sketch, arrays.by_field, by_component(sketch, settings), seed, backend);
        run_to_end(kept.run);
        OpResult done{.form = "sketch"};
        for (const SketchOpSpec::Result& result : op.results)
            done.arrays.push_back(take_result(device, kept.run, result, arrays));
        kept.run.finish();
        kept.run.require_within_limits();
        // The sketch's own notes are for its author, who sees them in `runnel check`.
        for (std::string& note : kept.run.notes()) {
            if (std::ranges::count(sketch.notes, note) == 0) done.notes.push_back(std::move(note));
        }
        runs_.push_front(std::move(kept));
        trim(device, 1);
        return done;
    } catch (const InputError& error) {
        if (origin_of(error.what())) throw;
        throw_input_error("{}: {}", op.name, error.what());
    }
}

Op op_of(const PassSpec& pass) {
    const auto& body = std::get<OpPassSpec>(pass.body);
    if (!body.sketch) return find_op(body.op);
    Op op = declare_op(*body.sketch);
    op.run_sketch = [sketch = body.sketch, runs = std::make_shared<SketchOpRuns>()](
                        Device& device, const auto& inputs, const auto& options, Backend backend) {
        return runs->call(device, *sketch, inputs, options, backend);
    };
    return op;
}

}  // namespace runnel
