#include <algorithm>
#include <utility>

#include "runnel/compute/repeated_work.hpp"
#include "runnel/sketch/passes/joined_totals.hpp"
#include "runnel/sketch/passes/kernel_checks.hpp"
#include "runnel/sketch/passes/partner_ring.hpp"
#include "runnel/sketch/passes/pass.hpp"
#include "runnel/sketch/passes/region_search.hpp"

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
                 sums_.total.stacked_grid(), sums_.total.packed,
                 {.partition = sums_.total.partition}),
          kernel_(state, plan.bound, sums_.kernel, &total_),
          update_(state, plan, &total_) {
        if (plan.bound.reads_remote_cells()) remote_.emplace(state, plan.bound);
    }

    void run(Clock clock, int64_t runs) override {
        for (; runs > 0 && count() > 0; --runs, clock.advance(1)) {
            const Arguments scope = scope_arguments(state_, pass().scope);
            state_.send_home(pass().order);
            sum(clock, scope);
            if (pass().other_partition.is_split() && !pass().partition.is_split())
                join_totals(state_, pass().total.value().result, slices_of(pass(), sums_.kernel),
                            total_);
            try {
                update_.run(clock, scope);
            } catch (const TotalFailure& failure) {
                // A sum across ranks takes them all, and only this one has failed.
                if (state_.ranks == nullptr)
                    kernel_.checks()->blame_pair(failure, [&] { sum(clock, scope); });
                throw;
            }
        }
    }

    void prepare(int64_t runs) override {
        if (runs == 0 || count() == 0 || std::exchange(prepared_, true)) return;
        Arguments arguments = scope_arguments(state_, pass().scope);
        update_.warm(arguments);
        add_idle_partners(arguments);
        arguments = with_chunk(std::move(arguments), {0, 0});
        kernel_.warm(remote_ ? remote_->with_table(arguments) : arguments);
    }

protected:
    /// Sets this rank's totals.
    virtual void sum(const Clock& clock, const Arguments& scope) {
        sum_loops(clock, scope, partners());
    }
    /// Adds the arguments through which an element finds its partners, for a launch on none.
    virtual void add_idle_partners(Arguments& /*arguments*/) {}

    /// Sets the totals from loops over partners that are at most so long.
    void sum_loops(const Clock& clock, const Arguments& arguments, int64_t longest) {
        add_to_totals(arguments, [&](const Arguments& all) {
            // Even with no partners, the totals must be set.
            for (int64_t first = 0; first < std::max<int64_t>(1, longest); first += sums_.chunk)
                add_chunk(clock, all, {first, std::min(partners() - first, sums_.chunk)});
        });
    }

    /// Calls `add_chunks`. If its kernels miss cells of other ranks, it starts again with those.
    void add_to_totals(const Arguments& arguments, const auto& add_chunks) {
        if (!remote_) return add_chunks(arguments);
        const FieldCopy before = total_.stored();
        remote_->run(arguments, [&](const Arguments& all) {
            total_.restore(before);
            add_chunks(all);
        });
    }

    void add_chunk(const Clock& clock, const Arguments& arguments, IndexRange chunk) {
        kernel_.run(clock, with_chunk(arguments, chunk));
        total_.swap();
    }

    int64_t count() const { return pass().grid.cells(); }
    int64_t partners() const { return pass().partners; }
    State& state() { return state_; }
    const PassPlan& plan() const { return plan_; }
    const BoundPass& pass() const { return plan_.bound; }
    PairSumsPlan& sums() { return sums_; }

private:
    static Arguments with_chunk(Arguments arguments, IndexRange chunk) {
        arguments.push_back({"rn_first_other", chunk.first});
        arguments.push_back({"rn_end_other", chunk.end()});
        return arguments;
    }

    State& state_;
    const PassPlan& plan_;
    PairSumsPlan sums_;
    Field total_;
    PlannedKernel kernel_;
    CellUpdate update_;
    std::optional<RemoteCells> remote_;
    bool prepared_ = false;
};

/// The others are split between ranks, and come a block at a time.
class RingPass : public PairsPass {
public:
    using PairsPass::PairsPass;

private:
    void sum(const Clock& clock, const Arguments& scope) override {
        // The chunk that starts here sets the totals, and the rest add to them.
        std::optional<int64_t> start;
        ring_.go_round([&](IndexRange others, const Array& records) {
            std::vector<IndexRange> chunks = split_evenly({0, others.count}, sums().chunk);
            if (!start) {
                // An empty block must not pass for the next, which starts at the same index.
                if (others.count == 0) others.first = partners();
                if (chunks.empty()) chunks.emplace_back();
                start = others.first;
            }
            add_to_totals(scope, [&](const Arguments& given) {
                for (const IndexRange& chunk : chunks) {
                    Arguments arguments = given;
                    arguments.push_back({"rn_list", ring_.window(records, chunk)});
                    arguments.push_back({"rn_starting_other", *start});
                    add_chunk(clock, arguments, {others.first + chunk.first, chunk.count});
                }
            });
        });
    }

    void add_idle_partners(Arguments& arguments) override {
        arguments.push_back({"rn_list", reads(state().device.allocate(DType::uint32, {4}))});
        arguments.push_back({"rn_starting_other", 0});
    }

    PartnerRing ring_{state(), pass()};
};

/// A particle's partners are those in the bins around it, which a cell list gives.
class NeighborsPass : public PairsPass {
public:
    using PairsPass::PairsPass;

protected:
    Bins present_bins() { return plan_bins(state().sketch, *plan().spec, state().params); }

    /// Sets the totals from a list of so many particles in these bins. Threads take the `rows`.
    void sum_listed(const Clock& clock, const Arguments& arguments, const Array& list,
                    int64_t particles, const Bins& bins, IndexRange rows) {
        const gl::Capabilities& device = state().device.engine().capabilities();
        const auto fullest = [&] { return largest_bin(state().device, list, particles, bins); };
        const bool looks = may_crowd(device, pass()) && runs_++ % runs_between_looks == 0;
        if (looks) largest_bin_ = fullest();
        if (std::exchange(rows_, rows) != rows || looks)
            plan_neighbor_launches(device, pass(), rows, largest_bin_, sums().kernel);
        // One loop covers three bins along x.
        sum_loops(clock, arguments,
                  sums().chunk >= partners() ? partners() : std::min(3 * fullest(), partners()));
    }

    RepeatedWork& sorting() { return sorting_; }

private:
    /// Looking for crowds waits for the device, and they take many steps to form.
    static constexpr int64_t runs_between_looks = 64;

    Array add_cell_list(Arguments& arguments, const Bins& bins) {
        Device& device = state().device;
        require_cell_list_room(device.engine().capabilities(), pass(), bins);
        const Field& positions = state().field(pass().listed_position());
        const std::string& population = pass().other_population;
        const Field* live = population.empty() ? nullptr : &state().field(population);
        Array list =
            sorting_.run([&] { return state().cell_list.list_of(device, positions, live, bins); });
        std::ranges::move(bin_arguments(bins), std::back_inserter(arguments));
        arguments.push_back({"rn_list", reads(list)});
        return list;
    }

    void sum(const Clock& clock, const Arguments& scope) override {
        const Bins bins = present_bins();
        Arguments arguments = scope;
        const Array list = add_cell_list(arguments, bins);
        sum_listed(clock, arguments, list, partners(), bins, pass().partition.own);
    }

    void add_idle_partners(Arguments& arguments) override {
        add_cell_list(arguments, present_bins());
    }

    RepeatedWork sorting_{state().device.engine()};
    int64_t runs_ = 0;
    int64_t largest_bin_ = 0;
    /// The rows that the launches are planned for.
    IndexRange rows_ = pass().partition.own;
};

/// The others are split between ranks, so the list has this rank's and its ghosts.
class RegionsPass : public NeighborsPass {
public:
    using NeighborsPass::NeighborsPass;

    std::optional<ParticleTraffic> traffic() const override { return search_.traffic(); }

private:
    void sum(const Clock& clock, const Arguments& scope) override {
        const Bins bins = present_bins();
        const RegionList list = sorting().run([&] { return search_.list(bins); });
        Arguments arguments = scope;
        std::ranges::copy(list.arguments, std::back_inserter(arguments));
        // Within one set threads follow the list, and those of ghosts do nothing.
        sum_listed(clock, arguments, list.words, list.particles, list.bins,
                   pass().other_set.empty() ? IndexRange{0, list.particles} : pass().partition.own);
    }

    void add_idle_partners(Arguments& arguments) override {
        std::ranges::copy(search_.empty_list(present_bins()).arguments,
                          std::back_inserter(arguments));
    }

    RegionSearch search_{state(), pass()};
};

}  // namespace

std::unique_ptr<Pass> make_pairs_pass(State& state, const PassPlan& plan,
                                      const PairSumsPlan& sums) {
    const bool is_split = plan.bound.other_partition.is_split();
    if (plan.form == PassForm::cell_list) {
        if (is_split) return std::make_unique<RegionsPass>(state, plan, sums);
        return std::make_unique<NeighborsPass>(state, plan, sums);
    }
    if (is_split) return std::make_unique<RingPass>(state, plan, sums);
    return std::make_unique<PairsPass>(state, plan, sums);
}

}  // namespace runnel
