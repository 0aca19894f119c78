#include "runnel/sketch/run/pass_report.hpp"

#include "runnel/sketch/plan/step_plan.hpp"

namespace runnel {

std::vector<PassReport> report_passes(const PhasePlan& phase) {
    std::vector<PassReport> reports;
    for (const PassPlan& plan : phase.passes) {
        const BoundPass& pass = plan.bound;
        PassReport& report = reports.emplace_back(
            PassReport{pass.name, plan.backend, name_of(plan.form), plan.depth});
        const auto cells = static_cast<double>(pass.grid.cells());
        const double visits = cells * static_cast<double>(plan.clock.visits_per_step);
        if (pass.kind == PassKind::pairs) {
            report.pairs = visits * static_cast<double>(pass.partners);
            continue;
        }
        report.cells = visits;
        for (const FieldLayouts& fields : {pass.read(), pass.written}) {
            for (const FieldLayout& field : fields)
                report.bytes += static_cast<double>(field.cell_bytes()) * visits;
        }
    }
    return reports;
}

}  // namespace runnel
