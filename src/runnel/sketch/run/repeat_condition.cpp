#include "runnel/sketch/run/repeat_condition.hpp"

#include <cmath>

namespace runnel {

RepeatCondition::RepeatCondition(State& state, const PassSpec& spec, FieldLayouts changed)
    : state_(state),
      origin_(spec.origin),
      condition_(spec.until.value()),
      changed_(std::move(changed)),
      waiting_(indices_in(state.active_members)),
      were_active_(state.active_members) {}

bool RepeatCondition::is_met() {
    std::vector<int64_t> met;
    std::erase_if(waiting_, [&](int64_t member) {
        const bool holds = condition_.evaluate([&](const std::string& name) {
            return state_.value_of(name, member);
        }) != 0;
        for (const std::string& name : condition_.names()) {
            if (!holds && std::isnan(state_.value_of(name, member)))
                fail(member, "cannot be met", "");
        }
        if (holds) met.push_back(member);
        return holds;
    });
    if (met.empty() || (waiting_.empty() && !finished_)) return waiting_.empty();
    MemberResults& finished = finished_ ? *finished_ : finished_.emplace(state_, changed_);
    for (const int64_t member : met) finished.keep(member);
    state_.active_members = ranges_of(waiting_);
    if (waiting_.empty()) finished.restore();
    return waiting_.empty();
}

void RepeatCondition::throw_unmet(int64_t turns) const {
    fail(waiting_.front(), format_text("is still false after {} repeats", turns),
         "; 'repeat' raises that limit");
}

void RepeatCondition::fail(int64_t member, std::string_view problem,
                           std::string_view advice) const {
    // A fault in one of the passes is the better explanation.
    state_.check_errors();
    std::vector<std::string> values;
    for (const std::string& name : condition_.names())
        values.push_back(format_text("{} = {:.6g}", name, state_.value_of(name, member)));
    throw UnmetCondition(format_text("{}:{}: error: at step {}, '{}' {}{} ({}){}", origin_.file,
                                     origin_.line, state_.step, condition_.text(), problem,
                                     state_.for_member(member), fmt::join(values, ", "), advice));
}

}  // namespace runnel
