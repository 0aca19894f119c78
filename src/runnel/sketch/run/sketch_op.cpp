#include "runnel/sketch/run/sketch_op.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/kernel/axis_view.hpp"
#include "runnel/ops/primitives/reductions.hpp"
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

/// Whether a field of floats would round its input.
bool rounds_an_input(const Sketch& sketch, const std::map<std::string, Array>& inputs) {
    return std::ranges::any_of(inputs, [&](const auto& input) {
        const FieldSpec& field = require_named(sketch.fields, input.first, "field");
        return real_dtype(input.second.dtype()) == DType::float64 &&
               real_dtype(field.type.dtype) == DType::float32;
    });
}

Sketch sketch_for(const Sketch& sketch, const SketchOpMode& mode) {
    const std::shared_ptr<const Sketch>& in_doubles = sketch.op.value().in_doubles;
    if (!in_doubles || !mode.in_doubles) return sketch;
    Sketch wide = *in_doubles;
    // The loader finds the data files after it has read the manifest.
    wide.data_files = sketch.data_files;
    return wide;
}

/// The params that the formula follows from, leaving out those that are chosen or follow from
/// others.
void add_free_params(const Sketch& sketch, const Formula& formula, const ParamValues& chosen,
                     NameSet& names) {
    for (const std::string& name : formula.names()) {
        if (chosen.contains(name)) continue;
        const ParamSpec& param = require_named(sketch.params, name, "param");
        const auto& behind = param.derived ? param.derived : param.default_formula;
        if (behind) {
            add_free_params(sketch, *behind, chosen, names);
        } else if (param.type == OptionType::integer) {
            names.insert(name);
        }
    }
}

/// Raises the param behind each set of particles' capacity to the length of its input.
void make_room_for_particles(const Sketch& sketch, const std::map<std::string, Array>& inputs,
                             std::map<std::string, std::string>& settings) {
    if (sketch.populations.empty()) return;
    ParamValues chosen = parse_settings(sketch, settings);
    std::vector<std::pair<const FieldSpec*, int64_t>> lengths;
    for (const auto& [name, array] : inputs) {
        const FieldSpec& field = require_named(sketch.fields, name, "field");
        // The run refuses an input with the wrong axes.
        if (array.shape().size() < field.shape.size()) return;
        if (population_of(sketch, name) != nullptr) {
            lengths.emplace_back(&field, array.shape()[0]);
            continue;
        }
        for (size_t axis = 0; axis < field.shape.size(); ++axis) {
            const std::optional<std::string> param = field.shape[axis].lone_name();
            if (param && !find_named(sketch.params, *param)->derived)
                chosen.emplace(*param, static_cast<double>(array.shape()[axis]));
        }
    }
    const ParamValues fixed = chosen;
    for (const auto& [field, rows] : lengths) {
        NameSet names;
        add_free_params(sketch, field->shape[0], fixed, names);
        if (names.size() != 1) continue;
        const std::string& name = *names.begin();
        if (resolve_params(sketch, chosen).at(name) >= static_cast<double>(rows)) continue;
        chosen[name] = parse_setting(sketch, name, settings[name] = std::to_string(rows));
    }
    const ParamValues params = resolve_params(sketch, chosen);
    for (const auto& [field, rows] : lengths) {
        const int64_t capacity = grid_of(*field, params).cells();
        if (rows <= capacity) continue;
        throw_input_error(
            "the input for '{}' has {} rows, and the op has room for {} (its shape is [{}])",
            field->name, rows, capacity, field->shape[0].text());
    }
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

/// How many of the values are finite, as a scalar that has not been waited for.
Array count_finite(Device& device, const Array& values) {
    return reduce_axes(device, "count_nonzero", call("isfinite", {unpack(device, values)}));
}

bool may_be_non_finite(const Array& values) {
    return is_inexact(values.dtype()) && values.size() > 0;
}

/// Finds the results that have blown up.
class BlowUpCheck {
public:
    explicit BlowUpCheck(Device& device) : device_(device) {}

    void add(const SketchOpSpec::Result& result, const Array& values) {
        if (result.is_finite && may_be_non_finite(values))
            results_.push_back({&result.name, values.size(), count_finite(device_, values), 0});
    }
    void add(const SketchOpSpec::Result& result, const std::vector<double>& values) {
        const auto is_finite = [](double value) { return std::isfinite(value); };
        if (!result.is_finite) return;
        results_.push_back(
            {&result.name, std::ssize(values), {}, std::ranges::count_if(values, is_finite)});
    }

    /// What is wrong with the first result that is not finite.
    std::optional<std::string> problem() const {
        for (const Checked& result : results_) {
            const int64_t finite = result.counted
                                       ? static_cast<int64_t>(number_in(device_, *result.counted))
                                       : result.finite;
            if (finite == result.size) continue;
            if (result.size == 1) return format_text("'{}' is NaN or infinite", *result.name);
            return format_text("{} of the {} values of '{}' are NaN or infinite",
                               result.size - finite, result.size, *result.name);
        }
        return std::nullopt;
    }

    bool are_finite(const std::map<std::string, Array>& arrays) const {
        return std::ranges::all_of(arrays, [&](const auto& named) {
            const Array& values = named.second;
            return !may_be_non_finite(values) ||
                   number_in(device_, count_finite(device_, values)) ==
                       static_cast<double>(values.size());
        });
    }

private:
    struct Checked {
        const std::string* name;
        int64_t size;
        /// A field's finite values are counted on the device, and a metric's on the host.
        std::optional<Array> counted;
        int64_t finite;
    };

    Device& device_;
    std::vector<Checked> results_;
};

/// The result in memory of its own, since the run will be started again.
Array take_result(Device& device, SketchRun& run, const SketchOpSpec::Result& result,
                  const OpArrays& inputs, BlowUpCheck& check) {
    using Kind = SketchOpSpec::Result::Kind;
    if (result.kind == Kind::field) {
        const Array values = run.field(result.name);
        const Shape shape = inputs.shape_for_caller(
            require_named(run.sketch().fields, result.name, "field"), run.shape_of(result.name));
        const Array copy = result.dtype
                               ? evaluate(device, cast(unpack(device, values), *result.dtype))
                               : copy_of(device, values);
        // A cast to integers would hide a NaN.
        check.add(result, is_inexact(copy.dtype()) ? copy : values);
        return copy.reshaped(shape);
    }
    std::vector<double> numbers;
    if (result.kind == Kind::steps) numbers.push_back(static_cast<double>(run.step_index()));
    for (const MetricSpec& metric : metrics_named(run.sketch(), result.name))
        numbers.push_back(run.metric(metric.name));
    check.add(result, numbers);
    const DType dtype =
        result.dtype.value_or(result.kind == Kind::steps ? DType::int32 : DType::float64);
    const Shape shape = numbers.size() > 1 ? Shape{std::ssize(numbers)} : Shape{};
    Array array = device.engine().allocate_pooled(dtype, shape);
    upload_into(device, array, convert(HostArray(shape, numbers), dtype));
    return array;
}

}  // namespace

SketchOpRuns::KeptRun SketchOpRuns::start(Device& device, const Sketch& sketch, Arrays inputs,
                                          const Settings& settings, uint64_t seed, Backend backend,
                                          const SketchOpMode& mode) {
    const NameSet planned = with_source_params(sketch, structural_params(sketch));
    std::string key = format_text("{} {} {} {} {}", sketch.source, sketch.digest, name_of(backend),
                                  mode.in_doubles, fmt::ptr(mode.debug.get()));
    for (const auto& [field, data] : sketch.data_files) key += " " + data.stamp;
    for (const auto& [field, array] : inputs)
        key += format_text(" {}:{}", field, fmt::join(array.shape(), ","));
    for (const auto& [name, text] : settings) {
        if (planned.contains(name)) key += format_text(" {}={}", name, text);
    }

    if (const auto found = std::ranges::find(runs_, key, &KeptRun::key); found != runs_.end()) {
        KeptRun kept = std::move(*found);
        runs_.erase(found);
        ParamValues chosen = kept.run.params();
        std::erase_if(chosen, [&](const auto& param) { return !planned.contains(param.first); });
        chosen = parse_settings(kept.run.sketch(), settings, std::move(chosen));
        inputs.insert(kept.data.begin(), kept.data.end());
        kept.run.start_again(std::move(chosen), inputs, seed);
        return kept;
    }

    trim(device, 0);
    KeptRun kept{std::move(key), SketchRun(device, sketch_for(sketch, mode),
                                           {.backend = backend,
                                            .seed = seed,
                                            .params = settings,
                                            .debug = mode.debug,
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
                            const OptionValues& options, Backend backend, SketchOpMode mode) {
    const SketchOpSpec& op = sketch.op.value();
    try {
        Settings settings;
        for (const auto& [name, value] : options) settings[name] = setting_of(value);
        uint64_t seed = 0;
        if (op.takes_seed && settings.contains("seed"))
            seed = parse_seed(settings.extract("seed").mapped());
        const OpArrays arrays(device, sketch, inputs);
        mode.in_doubles |= rounds_an_input(sketch, arrays.by_field);
        settings = by_component(sketch, std::move(settings));
        make_room_for_particles(sketch, arrays.by_field, settings);
        KeptRun kept = start(device, sketch, arrays.by_field, settings, seed, backend, mode);
        run_to_end(kept.run);
        OpResult done{.form = "sketch"};
        BlowUpCheck check(device);
        for (const SketchOpSpec::Result& result : op.results)
            done.arrays.push_back(take_result(device, kept.run, result, arrays, check));
        kept.run.finish();
        const std::optional<std::string> problem = check.problem();
        if (problem && check.are_finite(arrays.by_field) && check.are_finite(kept.data))
            throw_run_error("{}: after {} steps, {}", op.name, kept.run.step_index(), *problem);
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

Op op_of(const PassSpec& pass, SketchOpMode mode) {
    const auto& body = std::get<OpPassSpec>(pass.body);
    if (!body.sketch) return find_op(body.op);
    Op op = declare_op(*body.sketch);
    // A built-in op is not the user's to debug, and its infinities would spring the trap.
    if (body.sketch == builtin_op_sketch(body.op)) mode.debug = nullptr;
    op.run_sketch = [sketch = body.sketch, mode = std::move(mode),
                     runs = std::make_shared<SketchOpRuns>()](
                        Device& device, const auto& inputs, const auto& options, Backend backend) {
        return runs->call(device, *sketch, inputs, options, backend, mode);
    };
    return op;
}

}  // namespace runnel
