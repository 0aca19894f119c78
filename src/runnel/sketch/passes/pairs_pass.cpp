#include <algorithm>
#include <utility>

#include "runnel/compute/repeated_work.hpp"
#include "runnel/sketch/passes/pass.hpp"
#include "runnel/sketch/plan/pair_sums.hpp"

namespace runnel {
namespace {

/// Sums pair() over all the other elements into a hidden field, then runs update() on the totals.
/// A small pass does both in one kernel, and its `CellUpdate` only swaps the fields.
class PairsPass : public Pass {
public:
    PairsPass(State& state, const PassPlan& plan, PairSumsPlan sums)
        : state_(state),
          plan_(plan),
          sums_(std::move(sums)),
          total_(state.device, {.name = sums_.total.name, .type = sums_.total.type},
                 sums_.total.stacked_grid(), sums_.total.packed),
          kernel_(state, plan.bound, sums_.kernel, &total_),
          update_(state, plan, &total_) {}

    void run(Clock clock, int64_t runs) override {
        for (; runs > 0 && count() > 0; --runs, clock.advance(1)) {
            const Arguments scope = scope_arguments(state_, plan_.bound.scope);
            Arguments arguments = scope;
            // Even with no partners, the totals must be set.
            const int64_t longest = std::max<int64_t>(1, find_partners(arguments));
            for (int64_t first = 0; first < longest; first += sums_.chunk) {
                kernel_.run(clock, with_chunk(arguments, first));
                total_.swap();
            }
            update_.run(clock, scope);
        }
    }

    void prepare(int64_t runs) override {
        if (runs == 0 || count() == 0 || std::exchange(prepared_, true)) return;
        Arguments arguments = scope_arguments(state_, plan_.bound.scope);
        update_.warm(arguments);
        find_partners(arguments);
        kernel_.warm(with_chunk(arguments, 0));
    }

protected:
    /// Adds the arguments through which an element finds its partners. Returns how long a loop over
    /// them can be.
    virtual int64_t find_partners(Arguments& /*arguments*/) { return partners(); }

    int64_t count() const { return plan_.bound.grid.cells(); }
    int64_t partners() const { return plan_.bound.partners; }
    State& state() { return state_; }
    const PassPlan& plan() const { return plan_; }
    PairSumsPlan& sums() { return sums_; }

private:
    Arguments with_chunk(Arguments arguments, int64_t first) const {
        arguments.push_back({"rn_first_other", first});
        arguments.push_back({"rn_end_other", std::min(partners(), first + sums_.chunk)});
        return arguments;
    }

    State& state_;
    const PassPlan& plan_;
    PairSumsPlan sums_;
    Field total_;
    PlannedKernel kernel_;
    CellUpdate update_;
    bool prepared_ = false;
};

/// A particle's partners are those in the bins around it, which a cell list gives.
class NeighborsPass : public PairsPass {
public:
    using PairsPass::PairsPass;

private:
    /// Looking for crowds waits for the device, and they take many steps to form.
    static constexpr int64_t runs_between_looks = 64;

    int64_t find_partners(Arguments& arguments) override {
        Device& device = state().device;
        const gl::Capabilities& capabilities = device.engine().capabilities();
        const PassSpec& spec = *plan().spec;
        const Bins bins = plan_bins(state().sketch, spec, state().params);
        require_cell_list_room(capabilities, plan().bound, bins);
        const Field& positions =
            state().field(std::get<NeighborsPassSpec>(spec.body).listed_position());
        const std::string& population = plan().bound.other_population;
        const Field* live = population.empty() ? nullptr : &state().field(population);
        const Array list =
            sorting_.run([&] { return state().cell_list.list_of(device, positions, live, bins); });
        std::ranges::move(bin_arguments(bins), std::back_inserter(arguments));
        arguments.push_back({"rn_list", reads(list)});
        const auto fullest = [&] { return largest_bin(device, list, partners(), bins); };
        if (may_crowd(capabilities, plan().bound) && runs_++ % runs_between_looks == 0)
            plan_neighbor_launches(capabilities, plan().bound, fullest(), sums().kernel);
        // One loop covers three bins along x.
        return sums().chunk >= partners() ? partners() : std::min(3 * fullest(), partners());
    }

    RepeatedWork sorting_{state().device.engine()};
    int64_t runs_ = 0;
};

}  // namespace

std::unique_ptr<Pass> make_pairs_pass(State& state, const PassPlan& plan,
                                      const PairSumsPlan& sums) {
    if (plan.form == PassForm::cell_list) return std::make_unique<NeighborsPass>(state, plan, sums);
    return std::make_unique<PairsPass>(state, plan, sums);
}

}  // namespace runnel
