#include "runnel/sketch/equations/lowering.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/glsl/tokens.hpp"
#include "runnel/sketch/equations/differences.hpp"
#include "runnel/sketch/equations/glsl_writer.hpp"
#include "runnel/sketch/equations/metric_syntax.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel {
namespace {

using Passes = std::vector<PassSpec>;

/// The term as one pass computes it, with nested operators written out.
Term in_one_pass(EquationSystem& system, const Term& term, const WrittenExpression& source,
                 const Term& time) {
    const Differenced value = Differencer(system, false)(term, source);
    return blaming(source, [&] { return with_ghosts(system, value.term, value.rule, {time}); });
}

/// The names in a pass's code, and the fields that it takes otherwise.
NameSet names_used_by(const PassSpec& pass) {
    NameSet names;
    if (const auto* op = pass.as<OpPassSpec>()) names.insert(op->inputs.begin(), op->inputs.end());
    if (const auto* code = pass.as<CodePassSpec>()) {
        const std::vector<Token> tokens = tokenize(code->code);
        for (size_t at = 0; at < tokens.size(); ++at) {
            if (token_at(tokens, at - 1) != ".") names.insert(tokens[at].text);
        }
    }
    return names;
}

/// Those names, with the fields behind the metrics among them, and all that `values` read in turn.
NameSet names_behind(const PassSpec& pass, const Sketch& sketch, const Passes& values = {}) {
    NameSet names = names_used_by(pass);
    for (size_t before = 0; before != names.size();) {
        before = names.size();
        for (const std::string& name : NameSet(names)) {
            if (metric_called(sketch, name) == nullptr) continue;
            for (const MetricSpec& metric : metrics_named(sketch, name))
                names.merge(fields_behind(sketch, metric));
        }
        for (const PassSpec& value : values) {
            if (names.contains(value.writes[0])) names.merge(names_used_by(value));
        }
    }
    return names;
}

bool overlap(const NameSet& a, const NameSet& b) {
    return std::ranges::any_of(a, [&](const std::string& name) { return b.contains(name); });
}

void append(Passes& passes, const Passes& more) {
    passes.insert(passes.end(), more.begin(), more.end());
}

/// The passes of starts and values, each of which sets one field from an expression.
class Settings {
public:
    explicit Settings(EquationSystem& system) : system_(system) {}

    PassSpec pass_for(const EquationSpec& equation, const Term& time) {
        const FieldSpec& field = *find_named(system_.sketch().fields, equation.name);
        const WrittenExpression& source = equation.value ? *equation.value : equation.start.value();
        const std::vector<Term> terms =
            equation.value ? system_.value_of(equation)
                           : system_.evaluate_for(field, source, "the start", true);
        std::vector<Result> results;
        for (const int variable : system_.variables_of(field))
            results.push_back(
                {variable, in_one_pass(system_, terms[results.size()], source, time), source});
        return write_pass(system_, equation.value ? equation.name : equation.name + "-start",
                          results);
    }

    /// The passes for the equations that `wanted` picks, each after those whose fields it reads.
    Passes in_order(bool (*wanted)(const EquationSpec&), const Term& time, const Passes& values) {
        Passes waiting;
        for (const EquationSpec& equation : system_.equations()) {
            if (wanted(equation)) waiting.push_back(pass_for(equation, time));
        }
        Passes ordered;
        while (!waiting.empty()) {
            const NameSet unset = fields_written_by(waiting);
            const auto ready = std::ranges::find_if(waiting, [&](const PassSpec& pass) {
                return !overlap(names_behind(pass, system_.sketch(), values), unset);
            });
            if (ready == waiting.end()) {
                throw_input_error(waiting[0].origin, "the start of '{}' depends on itself",
                                  fmt::join(unset, "' or '"));
            }
            ordered.push_back(std::move(*ready));
            waiting.erase(ready);
        }
        return ordered;
    }

private:
    EquationSystem& system_;
};

/// Puts `generated` before the `written` passes, except for those that read what these write.
Passes around(const Sketch& sketch, const Passes& generated, const Passes& written,
              const Passes& values) {
    NameSet late = fields_written_by(written);
    Passes before;
    Passes after;
    for (const PassSpec& pass : generated) {
        const bool waits = overlap(names_behind(pass, sketch, values), late);
        (waits ? after : before).push_back(pass);
        if (waits) late.insert(pass.writes.begin(), pass.writes.end());
    }
    append(before, written);
    append(before, after);
    return before;
}

/// A group that repeats the pass, so that other passes can come between its runs.
PassSpec as_group(PassSpec pass) {
    PassSpec group{.origin = pass.origin,
                   .repeat = std::exchange(pass.repeat, 1),
                   .every = std::exchange(pass.every, 1)};
    group.body = GroupSpec{{std::move(pass)}};
    return group;
}

/// Keeps the values that passes read up to date, by working them out anew before each use.
class Refresher {
public:
    /// `values` are the passes that set them.
    Refresher(const Sketch& sketch, Passes values)
        : values_(std::move(values)), names_(fields_written_by(values_)) {
        for (const PassSpec& pass : values_) inputs_.merge(names_behind(pass, sketch));
    }

    Passes with_refreshes(const Passes& passes) const {
        Passes result;
        bool is_fresh = false;
        for (PassSpec pass : passes) {
            const bool reads_values = overlap(names_used_by(pass), names_);
            const bool changes_values = overlap(fields_written_by({pass}), inputs_);
            if (reads_values && changes_values && pass.repeat.text() != "1")
                pass = as_group(std::move(pass));
            if (auto* group = std::get_if<GroupSpec>(&pass.body)) {
                group->members = with_refreshes(group->members);
            } else if (!is_fresh && reads_values) {
                append(result, values_);
                is_fresh = true;
            }
            is_fresh &= !changes_values;
            result.push_back(std::move(pass));
        }
        return result;
    }

private:
    Passes values_;
    NameSet names_;
    NameSet inputs_;
};

/// The values that a start, or a hand-written init or step pass reads, with those that they do.
NameSet values_in_use(EquationSystem& system, const Passes& starts, const Passes& values) {
    const Sketch& sketch = system.sketch();
    NameSet names;
    for (const Passes* passes : {&sketch.init, &sketch.step, &starts}) {
        for (const PassSpec* pass : leaf_passes(*passes)) names.merge(names_used_by(*pass));
    }
    std::for_each(values.rbegin(), values.rend(), [&](const PassSpec& pass) {
        if (names.contains(pass.writes[0])) names.merge(names_used_by(pass));
    });
    const NameSet all = fields_written_by(values);
    std::erase_if(names, [&](const std::string& name) { return !all.contains(name); });
    return names;
}

void require_values_unwritten(const Sketch& sketch, const NameSet& values) {
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        if (pass.as<GroupSpec>() != nullptr) return;
        for (const std::string& name : fields_written_by({pass})) {
            if (values.contains(name))
                throw_input_error(pass.origin, "'{}' follows from its value, so no pass writes it",
                                  name);
        }
    });
}

std::string metric_as_glsl(EquationSystem& system, const MetricSpec& metric) {
    const WrittenExpression source{metric.expression, metric.origin};
    const Tensor value = system.evaluate(source, true);
    const Term term = blaming(source, [&] { return value.real_number("what a metric reduces"); });
    return write_expression(system, in_one_pass(system, term, source, time_now()), source);
}

void lower_metric(EquationSystem& system, MetricSpec& metric) {
    const MetricSyntax syntax = syntax_of(metric, system);
    if (syntax == MetricSyntax::glsl) return;
    try {
        metric.expression = metric_as_glsl(system, metric);
    } catch (const InputError&) {
        // Writing a value out only saves the pass that stores it, so other GLSL stays as it is.
        if (syntax == MetricSyntax::equation) throw;
        system.depth = 0;
    }
}

}  // namespace

std::optional<std::string> implied_type(Sketch& sketch, const std::vector<EquationSpec>& equations,
                                        const EquationSpec& equation) {
    const auto evaluated = [&](const std::optional<WrittenExpression>& source) {
        try {
            return source ? EquationSystem(sketch, equations).evaluate(*source) : Tensor();
        } catch (const InputError&) {
            return Tensor();
        }
    };
    const Tensor value = evaluated(equation.value ? equation.value : equation.start);
    if (value.shape.size() == 1 && value.size() <= max_array_items)
        return value.size() <= 4 ? format_text("vec{}", value.size())
                                 : format_text("float[{}]", value.size());
    if (value.is_complex() || evaluated(equation.rate).is_complex()) return "complex";
    return std::nullopt;
}

void lower_expressions(EquationSystem& system) {
    Sketch& sketch = system.sketch();
    for (FieldSpec& field : sketch.fields) write_ghost_functions(system, field);
    // A mistake in a value is reported now, and not taken for GLSL in a metric that names it.
    for (const EquationSpec& equation : system.equations()) {
        if (equation.value) blaming(*equation.value, [&] { return system.value_of(equation); });
    }
    for (MetricSpec& metric : sketch.metrics) {
        if (sketch.grid && !metric.derived) lower_metric(system, metric);
    }
}

void lower_equations(EquationSystem& system, TimeMethod method, size_t place) {
    Sketch& sketch = system.sketch();
    Settings settings(system);
    const Passes values = settings.in_order(
        [](const EquationSpec& equation) { return equation.value.has_value(); }, time_now(), {});
    const NameSet value_names = fields_written_by(values);
    require_values_unwritten(sketch, value_names);
    for (FieldSpec& field : sketch.fields) field.is_value = value_names.contains(field.name);
    const Passes starts = settings.in_order(
        [](const EquationSpec& equation) { return equation.start.has_value(); }, 0.0, values);
    const NameSet used = values_in_use(system, starts, values);
    Passes used_values = values;
    std::erase_if(used_values,
                  [&](const PassSpec& pass) { return !used.contains(pass.writes[0]); });
    const Refresher refresher(sketch, std::move(used_values));

    sketch.init = refresher.with_refreshes(around(sketch, starts, sketch.init, values));
    const auto split = sketch.step.begin() + static_cast<std::ptrdiff_t>(place);
    Passes step = refresher.with_refreshes({sketch.step.begin(), split});
    append(step, stepping_passes(system, method));
    append(step, refresher.with_refreshes({split, sketch.step.end()}));
    sketch.step = std::move(step);
    sketch.measure = around(sketch, values, sketch.measure, {});
}

}  // namespace runnel
