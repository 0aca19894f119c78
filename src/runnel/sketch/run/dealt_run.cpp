// The start of an ensemble whose members are dealt between ranks, and its collective calls.
#include <utility>

#include "runnel/compute/device_limits.hpp"
#include "runnel/core/stopwatch.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/sketch/plan/memory_plan.hpp"
#include "runnel/sketch/plan/splitting.hpp"
#include "runnel/sketch/run/member_deal.hpp"
#include "runnel/sketch/run/member_inputs.hpp"
#include "runnel/sketch/run/rank_speeds.hpp"
#include "runnel/sketch/run/runner.hpp"

namespace runnel {
namespace {

/// The members that the device holds, from the plan of one.
int64_t room_for_members(const StepPlan& plan, const Device& device, int64_t bytes_in_use,
                         int sharers) {
    // The rest is for ops, cell lists and the driver.
    constexpr double usable_part = 0.9;
    const gl::Capabilities& own = device.engine().capabilities();
    int64_t room = INT64_MAX;
    if (own.memory_bytes > 0) {
        const int64_t free_bytes = own.memory_bytes / sharers - bytes_in_use;
        const double bytes = usable_part * static_cast<double>(free_bytes);
        room = static_cast<int64_t>(bytes) / std::max<int64_t>(1, peak_field_bytes(plan));
    }
    for (const FieldLayout& field : plan.fields) {
        room = std::min({room, largest_buffer_bytes(own) / std::max<int64_t>(1, field.bytes()),
                         (int64_t{1} << 32) / std::max<int64_t>(1, field.grid.cells())});
    }
    return std::max<int64_t>(0, room);
}

/// The work of all the members, as the probe of speeds takes it.
SplitSurvey survey_members(const Sketch& sketch, const ParamValues& params, const StepPlan& plan,
                           int64_t members) {
    const Grid grid = main_grid(sketch, params);
    SplitSurvey survey{.grids = {with_rows(grid, grid.rows() * members)}};
    const auto cells = static_cast<double>(std::max<int64_t>(1, grid.cells()));
    const std::vector<PassReport> passes = report_passes(plan.step);
    for (size_t index = 0; index < passes.size(); ++index) {
        const auto weight = static_cast<double>(plan.step.passes[index].bound.code.size.weight);
        survey.cell_cost.operations += weight * (passes[index].cells + passes[index].pairs) / cells;
        survey.cell_cost.bytes += passes[index].bytes / cells;
        survey.uses_doubles |= plan.step.passes[index].bound.code.uses_doubles;
    }
    return survey;
}

}  // namespace

bool deals_members(const RunOptions& options) {
    return splits_runs(options.ranks.get()) &&
           (!options.sweep.empty() || (options.resume && !options.resume->sweep.empty()));
}

void SketchRun::start_dealt(Device& device, const Sketch& sketch, RunOptions options) {
    auto deal = std::make_unique<MemberDeal>();
    deal->ranks = std::exchange(options.ranks, nullptr);
    Communicator& ranks = *deal->ranks;
    if (options.sweep.empty()) options.sweep = options.resume->sweep;
    const int64_t count = variation_of(sketch, options.sweep).members;
    share_member_inputs(sketch, options.inputs);
    // Saved members are read by all ranks together, so they are dealt at once.
    std::shared_ptr<const Checkpoint> saved_members;
    if (options.resume && !options.resume->sweep.empty()) {
        saved_members = std::exchange(options.resume, nullptr);
    } else if (options.resume) {
        options.resume = std::make_shared<Checkpoint>(with_whole_fields(*options.resume));
    }
    const auto start = [&](RunOptions own, IndexRange members) {
        own.members = members;
        runner_.reset();
        on_every_rank(&ranks,
                      [&] { runner_ = std::make_unique<Runner>(device, sketch, std::move(own)); });
    };

    // A stand-in shows what a member needs, and stays on the ranks that get none.
    RunOptions first = options;
    if (saved_members)
        first.resume = std::make_shared<Checkpoint>(stand_in_for(*saved_members, count));
    start(std::move(first), {});
    deal->members = runner_->resolve_members(runner_->chosen, {0, count}, {});
    std::vector<double> speeds = options.shares;
    if (speeds.empty()) speeds = shares_by_environment(ranks);
    if (speeds.empty()) {
        speeds = measure_speeds(ranks, device, survey_members(sketch, params(), plan(), count));
    } else {
        deal->balancing_seconds = HUGE_VAL;
    }
    const int64_t room = std::min(
        count, room_for_members(plan(), device, runner_->bytes_in_use, ranks.ranks_on_device));
    deal->takers = gather_values(ranks, MemberTaker{speeds[ranks.rank()], room});
    deal->slabs.resize(ranks.size());

    // Members that may not fit are dealt at once too, so that a refusal comes before the run.
    int64_t all_room = 0;
    for (const MemberTaker& taker : deal->takers) all_room += taker.room;
    const bool fits_batches = std::ranges::min(deal->takers, {}, &MemberTaker::room).room > 1;
    if (options.awaits_hand_out && !saved_members && all_room >= count && fits_batches) {
        deal->waiting = std::move(options);
        deal_ = std::move(deal);
        return;
    }
    deal->slabs = deal_members_warily(deal->takers, count);
    if (saved_members)
        options.resume =
            std::make_shared<Checkpoint>(with_members(*saved_members, deal->own(), count));
    start(std::move(options), deal->own());
    deal_ = std::move(deal);
    share_timelines();
}

void SketchRun::on_each_rank(const std::function<void()>& action) {
    std::unique_ptr<MemberDeal> deal = std::move(deal_);
    try {
        on_every_rank(deal->ranks.get(), action);
    } catch (...) {
        deal_ = std::move(deal);
        throw;
    }
    deal_ = std::move(deal);
}

void SketchRun::on_own_members(const std::function<void()>& action) {
    if (!deal_) return action();
    on_each_rank([&] {
        if (!runner_->is_stand_in()) action();
    });
}

void SketchRun::share_timelines() {
    std::vector<Timeline> own;
    for (int64_t member = 0; member < deal_->own().count; ++member)
        own.push_back(runner_->state.members[member].timeline);
    const std::vector<Timeline> all = gather_lists<Timeline>(*deal_->ranks, own);
    for (size_t member = 0; member < all.size(); ++member)
        deal_->members[member].timeline = all[member];
}

std::vector<std::tuple<double, int64_t, double>> SketchRun::timelines() {
    if (!sketch().time) return {};
    on_own_members([&] { runner_->state.fetch_time(); });
    if (deal_) share_timelines();
    std::vector<std::tuple<double, int64_t, double>> lines;
    for (const RunMember& member : deal_ ? deal_->members : runner_->state.members)
        lines.emplace_back(member.timeline.origin, member.timeline.origin_step, member.timeline.dt);
    return lines;
}

void SketchRun::step_dealt(int64_t steps) {
    double taken = 0;
    on_own_members([&] {
        const Stopwatch stopwatch;
        step(steps);
        finish();
        taken = stopwatch.seconds();
    });
    deal_->busy_seconds += taken;
    if (runner_->is_stand_in()) runner_->state.step += steps;
}

void SketchRun::go_on_dealt(const ParamValues& chosen) {
    std::vector<RunMember> members =
        runner_->resolve_members(chosen, {0, deal_->count()}, deal_->members);
    const ParamValues before = runner_->chosen;
    const std::vector<RunMember> own_before = runner_->state.members;
    bool has_changed = false;
    try {
        on_each_rank([&] {
            go_on_with(chosen);
            has_changed = true;
        });
    } catch (const InputError&) {
        // Another rank's member cannot have these params.
        on_each_rank([&] {
            if (!has_changed) return;
            go_on_with(before);
            if (sketch().has_adaptive_step()) return;
            runner_->state.members = own_before;
            runner_->state.follow_params();
        });
        throw;
    }
    deal_->members = std::move(members);
    share_timelines();
}

void SketchRun::restart_dealt(const RunOptions& options) {
    std::unique_ptr<Runner> next;
    std::vector<RunMember> members;
    const int64_t count = deal_->count();
    on_each_rank([&] {
        next = std::make_unique<Runner>(runner_->state.device, sketch(), options);
        members = next->resolve_members(next->chosen, {0, count}, {});
    });
    runner_ = std::move(next);
    deal_->members = std::move(members);
    share_timelines();
}

HostArray SketchRun::read_own_members(const std::string& field) {
    HostArray own(visible_field(field).type().dtype, with_rows(shape_of(field), 0));
    on_own_members([&] { own = read(field); });
    return own;
}

HostArray SketchRun::gather_members(const std::string& field) {
    const HostArray own = read_own_members(field);
    HostArray all(own.dtype(), shape_of(field));
    std::ranges::copy(own.bytes(), bytes_of_members(all, deal_->own()).begin());
    for (int rank = 0; rank < ranks()->size(); ++rank)
        ranks()->broadcast(bytes_of_members(all, deal_->slabs[rank]), rank);
    return all;
}

}  // namespace runnel
