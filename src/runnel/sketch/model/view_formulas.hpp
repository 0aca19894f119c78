#pragma once

#include "runnel/sketch/model/view_spec.hpp"

namespace runnel {

/// Calls `visit` on each formula of a ViewSpec, which may be const.
template <typename View, typename Visit>
void visit_view_formulas(View& view, const Visit& visit) {
    const auto visit_all = [&](auto& formulas) {
        for (auto& formula : formulas) visit(formula);
    };
    if (view.range) visit_all(*view.range);
    for (auto& ends : view.extent) {
        if (ends) visit_all(*ends);
    }
    if (view.balls) {
        visit(view.balls->radius);
        visit_all(view.balls->range);
    }
    if (view.markers && view.markers->radius) visit(*view.markers->radius);
    if (view.markers && view.markers->range) visit_all(*view.markers->range);
    if (!view.volume_table) return;
    if (view.volume_table->opacity) visit(*view.volume_table->opacity);
    visit_all(view.volume_table->levels);
    visit(view.volume_table->clip_at);
}

}  // namespace runnel
