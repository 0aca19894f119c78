#include "runnel/sketch/passes/pass.hpp"

#include "runnel/sketch/state/member_copies.hpp"

namespace runnel {
namespace {

/// Runs a pass for one member after another, on fields that hold a copy of that member alone.
class EachMemberPass : public Pass {
public:
    EachMemberPass(State& state, const PassPlan& plan,
                   const std::function<std::unique_ptr<Pass>()>& make)
        : state_(state), plan_(plan), used_(plan.bound.fields()) {
        add_fields(used_, plan.swapped);
        add_fields(used_, plan.bound.live_counts);
        for (const FieldLayout& field : used_) {
            singles_.emplace_back(state.device, state.fields[field.number].spec(), field.grid,
                                  false, FieldStorage{field.half, 0, state.pool});
        }
        const Selection first(*this, 0);
        inner_ = make();
    }

    void run(Clock clock, int64_t runs) override {
        for (; runs > 0; --runs, clock.advance(1)) {
            // Metrics take all the members at once, so they are measured first.
            scope_arguments(state_, plan_.bound.scope);
            MemberResults results(state_, plan_.swapped);
            for (const int64_t member : indices_in(state_.active_members)) {
                take(member);
                const Selection selection(*this, member);
                inner_->run(clock, 1);
                results.keep(member);
            }
            results.restore();
        }
    }

    void prepare(int64_t /*runs*/) override {}

private:
    /// Puts the single fields, and one member's params and seed, in the state for a while.
    class Selection {
    public:
        Selection(EachMemberPass& pass, int64_t member)
            : pass_(pass), member_(pass.state_.members[member]) {
            exchange();
            pass_.state_.selected = member;
        }
        Selection(const Selection&) = delete;
        Selection& operator=(const Selection&) = delete;
        ~Selection() {
            exchange();
            pass_.state_.selected.reset();
        }

    private:
        void exchange() noexcept {
            State& state = pass_.state_;
            for (size_t index = 0; index < pass_.used_.size(); ++index)
                std::swap(state.fields[pass_.used_[index].number], pass_.singles_[index]);
            std::swap(state.params, member_.params);
            std::swap(state.seed, member_.seed);
        }

        EachMemberPass& pass_;
        RunMember member_;
    };

    void take(int64_t member) {
        for (size_t index = 0; index < used_.size(); ++index) {
            FieldCopy copy = singles_[index].new_copy();
            copy_member(state_.device, used_[index], state_.fields[used_[index].number].stored(),
                        member, copy, 0);
            singles_[index].restore(std::move(copy));
            singles_[index].frozen = state_.fields[used_[index].number].frozen;
        }
        // Another pass's single field may have had this one's place and version.
        state_.cell_list = {};
    }

    State& state_;
    const PassPlan& plan_;
    FieldLayouts used_;
    /// For each of `used_`, a field with room for one member.
    std::vector<Field> singles_;
    std::unique_ptr<Pass> inner_;
};

}  // namespace

std::unique_ptr<Pass> make_each_member_pass(State& state, const PassPlan& plan,
                                            const std::function<std::unique_ptr<Pass>()>& make) {
    return std::make_unique<EachMemberPass>(state, plan, make);
}

}  // namespace runnel
