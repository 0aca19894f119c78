#include <algorithm>
#include <utility>

#include "runnel/compute/repeated_work.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/ops/expr/expression.hpp"
#include "runnel/ops/primitives/narrowing.hpp"
#include "runnel/ops/primitives/reductions.hpp"
#include "runnel/registry/registry.hpp"
#include "runnel/sketch/passes/field_conditions.hpp"
#include "runnel/sketch/passes/pass.hpp"

namespace runnel {
namespace {

bool holds_pairs(const Field& field) {
    return field.type().components == 2 && !is_integer(field.type().dtype);
}

/// A registered op, from fields to fields.
class OpPass : public Pass {
public:
    OpPass(State& state, const PassPlan& plan, Op op)
        : state_(state),
          pass_(plan.bound),
          body_(std::get<OpPassSpec>(plan.spec->body)),
          op_(std::move(op)),
          repeated_(state.device.engine()) {
        if (op_.takes_field_boundary)
            conditions_.emplace(state.sketch, state.field(pass_.written.front().name).spec(),
                                *plan.spec);
    }

    void run(Clock clock, int64_t runs) override {
        for (; runs > 0; --runs, clock.advance(1)) {
            // When debugging, an op's checks must stop the very step that fails them.
            state_.debug ? run_once(clock) : repeated_.run([&] { run_once(clock); });
        }
    }

    // An op compiles its kernels and takes its memory only by running. A transform can do so ahead
    // of time, as it is quick and accepts any values; other ops may refuse a field that the step
    // has yet to fill, or iterate at length.
    void prepare(int64_t runs) override {
        if (runs == 0 || !is_fourier_transform() || std::exchange(prepared_, true)) return;
        for (const FieldLayout& output : pass_.written) state_.field(output.name).draft();
        state_.abandon_drafts();
        repeated_.run([&] { apply({}); });
    }

private:
    void run_once(const Clock& clock) {
        std::vector<Array> results = apply(clock);
        for (size_t index = 0; index < pass_.written.size(); ++index) {
            if (index >= results.size())
                reject(format_text("these inputs give no '{}'", op_.outputs[index]));
            store(std::move(results[index]), state_.field(pass_.written[index].name), clock);
        }
        state_.commit(pass_.written);
    }

    [[noreturn]] void reject(std::string_view problem) const {
        throw_input_error(pass_.origin, problem);
    }

    bool is_fourier_transform() const {
        return !op_.inputs.empty() && op_.inputs[0].kind == OpInput::Kind::complex;
    }

    Array input_of(const Field& field) const {
        // Outside the steps, every rank runs an op on whole arrays, and keeps its own rows.
        Array values = field.partition().is_split()
                           ? upload(state_.device, state_.gather(field))
                           : field.values().reshaped(field.grid().shape(field.type().components));
        if (!is_fourier_transform() || !holds_pairs(field)) return values;
        return unpack(state_.device, values)
            .viewed_as(complex_dtype(values.dtype()), field.whole_grid().shape());
    }

    /// A param, `t` or `dt`.
    double value_at(const Clock& clock, const std::string& name) const {
        if (state_.params.contains(name)) return state_.params.at(name);
        const int64_t member = state_.selected.value_or(0);
        if (name == "t") {
            state_.fetch_time();
            return state_.members[member].timeline.time_at(clock.step);
        }
        if (!state_.holds_dt && state_.selected)
            reject("outside [[step]], an ensemble's op cannot use a dt that follows metrics");
        if (!state_.holds_dt) return state_.metric(name).front();
        const NumberTable& numbers = state_.numbers.value();
        return numbers.download(numbers.slots().of_metric(name).value())[member];
    }

    OptionValues options_at(const Clock& clock, const Formula::Lookup& lookup) const {
        OptionValues options;
        for (const auto& [name, given] : body_.options) {
            if (const auto* flag = std::get_if<bool>(&given)) options[name] = *flag;
            if (const auto* text = std::get_if<std::string>(&given)) options[name] = *text;
            if (const auto* formula = std::get_if<Formula>(&given)) {
                const double number = formula->evaluate(lookup);
                const bool is_flag = find_named(op_.options, name)->form() == OptionForm::flag;
                options[name] = is_flag ? OptionValue(number != 0) : OptionValue(number);
            }
            if (const auto* list = std::get_if<std::vector<Formula>>(&given)) {
                std::vector<double>& numbers = options[name].emplace<std::vector<double>>();
                for (const Formula& formula : *list) numbers.push_back(formula.evaluate(lookup));
            }
        }
        if (body_.sketch && body_.sketch->op.value().takes_seed) {
            // Each run of the pass draws anew, as random() would.
            const std::string run = format_text("{} {} {}", pass_.stream, clock.step, clock.visit);
            options.emplace("seed", std::to_string(stable_hash(run, state_.seed)));
        }
        if (op_.option_of_type(OptionType::stream) == nullptr) return options;
        // A random op fills its field, and draws as random() would in this pass.
        const Field& field = state_.field(pass_.written.front().name);
        const Shape shape = field.whole_grid().shape(field.type().components);
        options.insert({{"shape", std::vector<double>(shape.begin(), shape.end())},
                        {"dtype", std::string(name_of(field.type().dtype))},
                        {"seed", std::to_string(state_.seed)},
                        {"step", std::to_string(clock.step)},
                        {"stream", std::to_string((pass_.stream << visit_bits) + clock.visit)}});
        return options;
    }

    std::vector<Array> apply(const Clock& clock) {
        std::vector<Array> inputs;
        inputs.reserve(body_.inputs.size());
        for (const std::string& name : body_.inputs) inputs.push_back(input_of(state_.field(name)));
        try {
            const Formula::Lookup lookup = [&](const auto& name) { return value_at(clock, name); };
            OptionValues options = options_at(clock, lookup);
            if (conditions_ && !inputs.empty())
                conditions_->complete(state_.device, lookup, options, inputs.front());
            OpResult done = run_op(state_.device, op_, inputs, options, state_.backend);
            if (!done.notes.empty()) state_.op_notes.try_emplace(pass_.name, std::move(done.notes));
            return std::move(done.arrays);
        } catch (const CheckFailure& inner) {
            // The field and cell are the op's own, so the viewer cannot show them.
            throw CheckFailure(
                format_text("{}\n{}:{}: that op was called here, at step {}", inner.what(),
                            pass_.origin.file, pass_.origin.line, clock.step),
                "", {});
        } catch (const InputError& error) {
            // A mistake in the files of an op has its own place.
            if (origin_of(error.what())) throw;
            reject(error.what());
        }
    }

    void store(Array result, Field& field, const Clock& clock) const {
        const DType dtype = field.type().dtype;
        const Shape wanted = field.whole_grid().shape(field.type().components);
        // A vector of two takes a complex result as its parts.
        const bool splits = is_complex(result.dtype()) && !is_complex(dtype);
        Shape shape = result.shape();
        if (splits) shape.push_back(2);
        const bool fits = shape == wanted || (shape.empty() && element_count(wanted) == 1);
        if (!fits || (splits && !holds_pairs(field)) ||
            (is_integer(dtype) && promoted(result.dtype(), dtype) != dtype)) {
            reject(format_text("{} gives {} of {}, which '{}' cannot hold: it is {} of {}",
                               op_.name, describe(result.shape()), name_of(result.dtype()),
                               field.name(), describe(field.whole_grid().shape()),
                               field.type().glsl));
        }
        if (splits) result = result.viewed_as(real_dtype(result.dtype()), std::move(shape));
        if (is_fourier_transform() && real_dtype(dtype) == DType::float32 &&
            real_dtype(result.dtype()) == DType::float64) {
            check_float_range(
                state_.device, result,
                format_text("{}: its result is outside a float's range, which is "
                            "1.2e-38 to 3.4e38; make '{}' a {}",
                            op_.name, field.name(), in_double_precision(field.type()).glsl));
        }
        result = as_dtype(state_.device, result, dtype);
        if (state_.debug && result.size() > 0) trap_non_finite(result, field, clock);
        state_.send_home(field);
        const Array& draft = field.draft();
        const int64_t first =
            field.partition().own.first * field.grid().row_cells() * field.type().components;
        if (!try_move_elements(result, draft))
            copy_elements(state_.device, result, first, draft, 0, draft.size());
    }

    void trap_non_finite(const Array& result, const Field& field, const Clock& clock) const {
        Device& device = state_.device;
        const Array finite = evaluate(device, cast(call("isfinite", {result}), DType::int32));
        const auto value_of = [&](const Array& scalar) {
            return static_cast<int64_t>(download(device, scalar).number_at(0).real());
        };
        if (value_of(amin(device, finite)) != 0) return;
        int64_t rest = value_of(argmin(device, finite)) / field.type().components;
        std::array<int32_t, 3> cell{};
        for (size_t axis = 0; axis < cell.size(); rest /= field.whole_grid().size[axis++]) {
            cell[axis] = static_cast<int32_t>(rest % field.whole_grid().size[axis]);
        }
        throw CheckFailure(
            error_at({.origin = pass_.origin},
                     format_text("at step {}, cell {}, '{}' sets '{}' to NaN or infinity",
                                 clock.step, describe_cell(cell, field.whole_grid().rank),
                                 pass_.name, field.name())),
            field.name(), cell);
    }

    State& state_;
    const BoundPass& pass_;
    const OpPassSpec& body_;
    Op op_;
    std::optional<FieldConditions> conditions_;
    RepeatedWork repeated_;
    bool prepared_ = false;
};

}  // namespace

std::unique_ptr<Pass> make_op_pass(State& state, const PassPlan& plan, Op op) {
    return std::make_unique<OpPass>(state, plan, std::move(op));
}

}  // namespace runnel
