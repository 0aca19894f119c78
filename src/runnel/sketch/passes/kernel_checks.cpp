#include "runnel/sketch/passes/kernel_checks.hpp"

#include "runnel/core/text.hpp"
#include "runnel/sketch/codegen/generator.hpp"

namespace runnel {
namespace {

[[noreturn]] void throw_failures(const std::vector<FailedCheck>& failures) {
    std::vector<std::string> errors;
    errors.reserve(failures.size());
    for (const FailedCheck& failed : failures)
        errors.push_back(error_at(failed.line, failed.problem));
    throw CheckFailure(format_text("{}", fmt::join(errors, "\n")), failures.front().field,
                       failures.front().cell);
}

}  // namespace

KernelChecks::KernelChecks(State& state, const BoundPass& pass, const KernelPlan& plan,
                           Compiler compile)
    : state_(state),
      pass_(pass),
      plan_(plan),
      compile_(std::move(compile)),
      checked_(compiled(Checks::accesses)) {
    if (checked_.code.checks_groups) groups_.emplace(state, pass, checked_.code, checked_.kernel);
    if (const std::optional<Origin>& from = checked_.code.unchecked_from) {
        state.debug->lines.push_back(format_text(
            "{}:{}: note: Runnel cannot read this line, so from here on indices are not checked",
            from->file, from->line));
    }
}

KernelChecks::Version KernelChecks::compiled(Checks checks) const {
    try {
        CheckedShader code = generate_checked_shader(pass_, plan_, checks);
        Kernel kernel = compile_(code.shader);
        // Compiling puts macros ahead of the code, and __LINE__ counts them.
        code.shader = kernel.shader();
        return {std::move(code), std::move(kernel)};
    } catch (const InputError&) {
        // A mistake is explained in the code as it was written, and not in the checks around it.
        if (checks == Checks::accesses) compile_(generate_shader(pass_, plan_));
        throw;
    }
}

Arguments KernelChecks::arguments() const {
    if (!traced_element_) return {};
    return {{"rn_traced_element", *traced_element_}};
}

DebugFindings KernelChecks::trace(int element, const std::function<void()>& run) {
    if (!tracer_ && std::exchange(can_trace_, false)) {
        try {
            tracer_ = compiled(Checks::origins);
        } catch (const InputError& error) {
            // It is several times as large as the user's code, which may be all that a driver
            // takes.
            state_.debug->lines.push_back(
                format_text("{}:{}: note: '{}' cannot be searched for the line that made a NaN: {}",
                            pass_.origin.file, pass_.origin.line, pass_.name,
                            split(error.what(), '\n').front()));
        }
    }
    if (!tracer_) return {};
    traced_ = {};
    traced_element_ = element;
    try {
        run();
    } catch (...) {
        traced_element_.reset();
        throw;
    }
    traced_element_.reset();
    return traced_;
}

void KernelChecks::throw_at_origin(const FailedCheck& failed, int origin) const {
    const CheckSite& site = tracer_.value().code.site(origin);
    std::string message = error_at(
        site.line, format_text("{}. That comes from {} in this line", failed.problem, site.name));
    const Origin& stored = failed.line.origin;
    // A pass of Shadertoy's has no one line that stores its result.
    if (pass_.kind != PassKind::shadertoy &&
        (stored.file != site.line.origin.file || stored.line != site.line.origin.line)) {
        message += format_text("\n{}:{}: note: it is stored here\n    {}", stored.file, stored.line,
                               trim(failed.line.written));
    }
    if (site.kind == CheckSite::Kind::total) throw TotalFailure(message, failed);
    throw CheckFailure(message, failed.field, failed.cell);
}

void KernelChecks::collect(int64_t step, const std::function<void()>& run_again) {
    if (is_tracing()) {
        DebugFindings found = read_debug_notes(state_, pass_, tracer_.value().code, step);
        // A sum of pairs may take several runs.
        if (traced_.pair_origin == 0) traced_ = std::move(found);
        return;
    }
    std::vector<FailedCheck> failures =
        groups_ ? groups_->take_failures() : std::vector<FailedCheck>{};
    const DebugFindings found = read_debug_notes(state_, pass_, checked_.code, step);
    const auto is_of_kind = [](const DebugFindings& findings, FailedCheck::Kind kind) {
        return findings.failure && findings.failure->kind == kind;
    };
    // After a race, values are not to be trusted, nor the checks on them.
    const bool is_shown = failures.empty() ? !is_of_kind(found, FailedCheck::Kind::not_finite)
                                           : is_of_kind(found, FailedCheck::Kind::stray_access);
    if (found.failure && is_shown) failures.push_back(*found.failure);
    if (!failures.empty()) throw_failures(failures);
    if (!found.failure && !found.has_suspect_values) return;

    const DebugFindings traced = trace(-1, run_again);
    if (traced.failure && traced.failure->origin != 0) {
        // The first run knows better what a scatter's target held, but may name an innocent thread.
        const bool agrees = found.failure && found.failure->cell == traced.failure->cell;
        throw_at_origin(agrees ? *found.failure : *traced.failure, traced.failure->origin);
    }
    if (found.failure) throw_failures({*found.failure});
}

void KernelChecks::blame_pair(const TotalFailure& failure, const std::function<void()>& sum_again) {
    const int origin = trace(failure.cell[0], sum_again).pair_origin;
    if (origin != 0) throw_at_origin(failure.stored, origin);
}

}  // namespace runnel
