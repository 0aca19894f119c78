#include "runnel/sketch/equations/stepping.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/named.hpp"
#include "runnel/sketch/equations/differences.hpp"
#include "runnel/sketch/equations/glsl_writer.hpp"
#include "runnel/sketch/equations/scratch.hpp"

namespace runnel {
namespace {

/// One real number of the state, and its equation.
struct Unknown {
    int variable;
    Differenced rate;
    /// The noise's amplitude, and a draw for it; 0 if there is none.
    Differenced noise;
    Term draw;
    /// Scratch variables: its value in the current stage, the weighted sum of its rates so far, and
    /// perhaps a copy of its value at the start of the step.
    int stage = -1;
    int sum = -1;
    int base = -1;
};

struct PlannedPass {
    std::string name;
    std::vector<Result> results;
};

/// When each stage takes its rates, as a share of the step.
std::vector<double> stage_times(TimeMethod method) {
    if (method == TimeMethod::euler) return {0};
    return method == TimeMethod::ssp_rk3 ? std::vector{0.0, 1.0, 0.5}
                                         : std::vector{0.0, 0.5, 0.5, 1.0};
}

class Stepper {
public:
    Stepper(EquationSystem& system, TimeMethod method)
        : system_(system),
          method_(method),
          differencer_(system, true, method != TimeMethod::euler),
          dt_(time_step(system.sketch())) {
        for (const EquationSpec& equation : system.equations()) {
            if (equation.rate || equation.noise) add_unknowns(equation);
        }
    }

    std::vector<PassSpec> passes() {
        // Every device lets a pass read this many fields. Beyond it, scratch values share vectors.
        constexpr size_t max_fields_read = 6;
        std::vector<PlannedPass> planned;
        std::vector<FieldSpec> fields;
        for (const Packing packing : {Packing::none, Packing::scratch, Packing::state_too}) {
            fields = lay_out_scratch(system_, scratch_variables(packing), packing != Packing::none,
                                     in_doubles());
            planned = plan(packing == Packing::state_too);
            if (std::ranges::all_of(planned, [&](const auto& pass) {
                    return fields_read(pass) <= max_fields_read;
                }))
                break;
        }
        std::ranges::move(fields, std::back_inserter(system_.sketch().fields));
        std::vector<PassSpec> written;
        written.reserve(planned.size());
        for (const auto& [name, results] : planned)
            written.push_back(write_pass(system_, name, results));
        return written;
    }

private:
    enum class Packing { none, scratch, state_too };

    void add_unknowns(const EquationSpec& equation) {
        const FieldSpec& field = *find_named(system_.sketch().fields, equation.name);
        const std::vector<int> variables = system_.variables_of(field);
        const WrittenExpression& source = equation.rate ? *equation.rate : equation.noise.value();
        std::vector<Term> rates(variables.size());
        if (equation.rate) rates = system_.evaluate_for(field, source, "the rate");
        const std::vector<Term> amplitudes =
            equation.noise ? noise_of(field, *equation.noise) : std::vector<Term>(variables.size());
        for (size_t at = 0; at < variables.size(); ++at) {
            // The last pass works the noise out from the old state, which no inner value holds.
            const Differenced noise = Differencer(system_, false)(
                with_values_inlined(amplitudes[at]), equation.noise.value_or(source));
            Unknown unknown{variables[at], differencer_(rates[at], source), noise,
                            system_.draw("random_normal")};
            owners_.resize(differencer_.inner_values().size(), equation.name);
            const Variable like = system_.variable(unknown.variable);
            if (method_ != TimeMethod::euler) {
                unknown.stage = system_.add_variable(like);
                unknown.base = system_.add_variable(like);
            }
            if (method_ == TimeMethod::rk4) unknown.sum = system_.add_variable(like);
            unknowns_.push_back(std::move(unknown));
        }
    }

    /// The two parts of complex noise share its variance. Its amplitude's phase makes no
    /// difference.
    std::vector<Term> noise_of(const FieldSpec& field, const WrittenExpression& source) {
        std::vector<Term> parts = system_.evaluate_for(field, source, "the noise");
        if (!is_complex(field.type.dtype)) return parts;
        const Tensor amplitude = ComplexTerm{parts[0], parts[1]};
        const Term size =
            apply_function("abs", {amplitude}, false).value().items[0].re / std::sqrt(2.0);
        return {size, size};
    }

    Term with_values_inlined(const Term& term) {
        return TermRewriter([&](const Term& part) -> std::optional<Term> {
            if (part->op != TermNode::Op::variable) return std::nullopt;
            const std::optional<Term>& definition = system_.variable(part->index).definition;
            return definition ? with_values_inlined(*definition) : part;
        })(term);
    }

    bool in_doubles() const {
        return std::ranges::any_of(unknowns_, [&](const Unknown& unknown) {
            return system_.variable(unknown.variable).type.has_doubles();
        });
    }

    std::vector<ScratchVariable> scratch_variables(Packing packing) const {
        std::vector<ScratchVariable> scratch;
        for (const Unknown& unknown : unknowns_) {
            const std::string& owner = system_.variable(unknown.variable).field;
            const Origin& origin = unknown.rate.source.origin;
            if (unknown.stage >= 0)
                scratch.push_back({unknown.stage, owner, "stage", origin, true, owner});
            if (unknown.sum >= 0)
                scratch.push_back({unknown.sum, owner, "sum", origin, false, owner});
            if (unknown.base >= 0 && packing == Packing::state_too)
                scratch.push_back({unknown.base, owner, "base", origin, false, owner});
        }
        int count = 0;
        for (const InnerValue& inner : differencer_.inner_values()) {
            scratch.push_back({inner.variable, format_text("part{}", count + 1),
                               format_text("level{}", inner.level), inner.value.source.origin, true,
                               owners_.at(count)});
            ++count;
        }
        return scratch;
    }

    size_t fields_read(const PlannedPass& pass) const {
        std::vector<Term> terms;
        terms.reserve(pass.results.size());
        for (const Result& result : pass.results) terms.push_back(result.term);
        std::set<std::string> fields;
        for (const int index : variables_in(terms)) fields.insert(system_.variable(index).field);
        return fields.size();
    }

    Term at_moment(const Differenced& value, const Moment& moment) const {
        return blaming(value.source,
                       [&] { return with_ghosts(system_, value.term, value.rule, moment); });
    }

    Moment moment_of(double share, int Unknown::*values) const {
        Moment moment{time_now() + share * dt_};
        for (const Unknown& unknown : unknowns_)
            moment.replacements[unknown.variable] = unknown.*values;
        return moment;
    }

    std::vector<PlannedPass> plan(bool copies_state) const {
        const std::vector<double> times = stage_times(method_);
        const std::string& method = time_method_names().at(static_cast<size_t>(method_));
        std::vector<PlannedPass> planned;
        for (const auto& [variable, value, level] : differencer_.inner_values()) {
            if (level > 0) continue;
            if (planned.empty()) planned.push_back({method + "-draws"});
            planned[0].results.push_back({variable, value.term, value.source});
        }
        for (size_t stage = 0; stage < times.size(); ++stage) {
            const std::string name =
                times.size() == 1 ? method : format_text("{}-{}", method, stage + 1);
            const Moment moment =
                moment_of(times[stage], stage == 0 ? &Unknown::variable : &Unknown::stage);
            plan_inner_values(name, moment, planned);
            const auto old = stage > 0 && copies_state ? &Unknown::base : &Unknown::variable;
            PlannedPass& pass = planned.emplace_back(PlannedPass{name});
            for (const Unknown& unknown : unknowns_) {
                const Term u = variable_term(unknown.*old);
                const Term rate = at_moment(unknown.rate, moment);
                const WrittenExpression& source = unknown.rate.source;
                if (stage + 1 == times.size()) {
                    const Term change =
                        last_change(unknown, u, rate) + kick(unknown, moment_of(0, old));
                    pass.results.push_back({unknown.variable, u + change, source});
                    continue;
                }
                pass.results.push_back(
                    {unknown.stage, u + stage_change(unknown, u, rate, stage), source});
                if (stage == 0 && copies_state) pass.results.push_back({unknown.base, u, source});
                if (unknown.sum < 0) continue;
                const Term sum = stage == 0 ? rate : variable_term(unknown.sum) + 2.0 * rate;
                pass.results.push_back({unknown.sum, sum, source});
            }
        }
        return planned;
    }

    void plan_inner_values(const std::string& stage, const Moment& moment,
                           std::vector<PlannedPass>& planned) const {
        const size_t first = planned.size();
        for (const auto& [variable, value, level] : differencer_.inner_values()) {
            if (level == 0) continue;
            if (planned.size() < first + level)
                planned.push_back({format_text("{}-level{}", stage, level)});
            planned[first + level - 1].results.push_back(
                {variable, at_moment(value, moment), value.source});
        }
    }

    // Each value is the old state plus a change, so that rounded weights cannot make it drift.

    /// The change of an Euler step from the current stage.
    Term change_from_stage(const Unknown& unknown, const Term& u, const Term& rate) const {
        return variable_term(unknown.stage) - u + dt_ * rate;
    }

    Term stage_change(const Unknown& unknown, const Term& u, const Term& rate, size_t stage) const {
        if (method_ == TimeMethod::ssp_rk3 && stage == 1)
            return 0.25 * change_from_stage(unknown, u, rate);
        return stage_times(method_)[stage + 1] * dt_ * rate;
    }

    Term last_change(const Unknown& unknown, const Term& u, const Term& rate) const {
        if (method_ == TimeMethod::euler) return dt_ * rate;
        if (method_ == TimeMethod::ssp_rk3) return 2.0 / 3 * change_from_stage(unknown, u, rate);
        return dt_ / 6.0 * (variable_term(unknown.sum) + rate);
    }

    /// What white noise adds to a cell in one step, by Euler and Maruyama.
    Term kick(const Unknown& unknown, const Moment& start) const {
        const std::array<Term, 3> spacing = system_.geometry().spacing;
        const Term spread = call_term("sqrt", {dt_ / (spacing[0] * spacing[1] * spacing[2])});
        return spread * at_moment(unknown.noise, start) * unknown.draw;
    }

    EquationSystem& system_;
    TimeMethod method_;
    Differencer differencer_;
    Term dt_;
    std::vector<Unknown> unknowns_;
    /// For each inner value, the field whose equation first needs it.
    std::vector<std::string> owners_;
};

}  // namespace

const std::vector<std::string>& time_method_names() {
    static const std::vector<std::string> names{"euler", "ssp-rk3", "rk4"};
    return names;
}

Term time_step(const Sketch& sketch) {
    const ParamSpec* param = find_named(sketch.params, "dt");
    return param != nullptr ? term_of(Formula::parse("dt")) : symbol_term("dt", DType::float64);
}

std::vector<PassSpec> stepping_passes(EquationSystem& system, TimeMethod method) {
    const bool has_rates = std::ranges::any_of(
        system.equations(),
        [](const EquationSpec& equation) { return equation.rate || equation.noise; });
    return has_rates ? Stepper(system, method).passes() : std::vector<PassSpec>{};
}

}  // namespace runnel
