// Members that change ranks: batches that go to whichever is free, and new deals during a run.
#include <cmath>
#include <numeric>
#include <utility>

#include "runnel/core/stopwatch.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/sketch/run/member_deal.hpp"
#include "runnel/sketch/run/member_inputs.hpp"
#include "runnel/sketch/run/runner.hpp"

namespace runnel {
namespace {

/// A new deal must promise to take less than this part of the time.
constexpr double worthwhile_part = 0.8;
/// The time between moves, as a multiple of the time that one takes.
constexpr double move_spacing = 20;

/// The members whose shared launches keep the device busy, from the plan of one.
int64_t members_to_fill(const gl::Capabilities& device, const StepPlan& plan) {
    constexpr int64_t busy_cells = int64_t{1} << 23;
    if (device.software) return 1;
    int64_t work = 1;
    for (const PassPlan& pass : plan.step.passes) {
        const BoundPass& bound = pass.bound;
        const auto* code = pass.spec->as<CodePassSpec>();
        // These run for one member at a time.
        if (code == nullptr || code->kind == PassKind::neighbors || is_raw(code->kind)) return 1;
        work = std::max(work,
                        bound.grid.cells() * (bound.kind == PassKind::pairs ? bound.partners : 1));
    }
    return plan.step.passes.empty() ? 1 : ceil_div(device.scaled(busy_cells), work);
}

/// Collective. Sends the members that this rank gives to the ranks that are to have them, and
/// returns its own.
HostArray send_members(const ArrayParts& parts, const std::vector<IndexRange>& slabs,
                       Communicator& ranks) {
    const int64_t member_bytes = row_bytes_of(parts.dtype, parts.shape);
    const IndexRange own = slabs.at(ranks.rank());
    HostArray result(parts.dtype, with_rows(parts.shape, own.count));
    const auto keep = [&](IndexRange members, std::span<const std::byte> bytes) {
        std::ranges::copy(
            bytes, bytes_of_members(result, {members.first - own.first, members.count}).begin());
    };
    // A message has any number of ranges, each followed by its members.
    std::vector<Communicator::Bytes> messages(ranks.size());
    parts.give_rows([&](int64_t first, const HostArray& given) {
        for (int rank = 0; rank < ranks.size(); ++rank) {
            const IndexRange members = overlap_of({first, given.shape().front()}, slabs[rank]);
            if (members.count == 0) continue;
            const auto bytes = given.bytes().subspan((members.first - first) * member_bytes,
                                                     members.count * member_bytes);
            if (rank == ranks.rank()) {
                keep(members, bytes);
                continue;
            }
            for (const auto piece :
                 {std::span<const std::byte>(std::as_bytes(std::span(&members, 1))), bytes})
                messages[rank].insert(messages[rank].end(), piece.begin(), piece.end());
        }
    });
    for (const Communicator::Bytes& message : ranks.all_to_all(messages)) {
        for (std::span<const std::byte> rest = message; !rest.empty();) {
            IndexRange members;
            std::memcpy(&members, rest.data(), sizeof members);
            keep(members, rest.subspan(sizeof members, members.count * member_bytes));
            rest = rest.subspan(sizeof members + members.count * member_bytes);
        }
    }
    return result;
}

/// The members of one batch, after their steps.
struct FinishedBatch {
    int64_t first = 0;
    Checkpoint state;
};

struct MemberTime {
    int64_t member = 0;
    Timeline timeline;
};

/// Collective. Puts the batches of all ranks in place of the checkpoint's step, times and fields.
/// They must outlive it.
void join_batches(Checkpoint& whole, const std::vector<FinishedBatch>& batches,
                  Communicator& ranks) {
    std::vector<MemberTime> times;
    for (const auto& [first, state] : batches) {
        whole.step = state.step;
        int64_t member = first;
        for (const auto& [origin, origin_step, dt] : state.timelines)
            times.push_back({member++, {origin, origin_step, dt}});
    }
    whole.step = std::ranges::max(gather_values(ranks, whole.step));
    for (const auto& [member, line] : gather_lists<MemberTime>(ranks, times))
        whole.timelines.at(member) = {line.origin, line.origin_step, line.dt};
    for (size_t index = 0; index < whole.fields.size(); ++index) {
        whole.fields[index].parts.value().give_rows = [&batches, index](const RowSink& sink) {
            for (const auto& [first, state] : batches) sink(first, state.fields.at(index).values);
        };
    }
}

void add_seconds(std::vector<double>& sums, const std::vector<PassReport>& passes) {
    sums.resize(passes.size());
    for (size_t index = 0; index < passes.size(); ++index) sums[index] += passes[index].seconds;
}

}  // namespace

bool SketchRun::awaits_hand_out() const {
    return deal_ && deal_->waiting;
}

void SketchRun::hand_out(const std::function<int64_t(int64_t)>& take,
                         const std::function<void(SketchRun&, IndexRange)>& run) {
    Device& device = runner_->state.device;
    const int64_t count = members();
    BatchSizes sizes(deal_->takers, ranks()->rank(), count,
                     members_to_fill(device.engine().capabilities(), plan()));
    Checkpoint whole = checkpoint_in_parts();
    std::vector<FinishedBatch> finished;
    std::vector<int64_t>& taken = deal_->taken.emplace();
    while (const int64_t size = sizes.next(take(0))) {
        const IndexRange members = overlap_of({take(size), size}, {0, count});
        if (members.count == 0) break;
        RunOptions options = deal_->waiting.value();
        options.members = members;
        SketchRun batch(device, sketch(), std::move(options));
        run(batch, members);
        finished.push_back({members.first, batch.checkpoint()});
        add_seconds(deal_->pass_seconds, batch.passes());
        runner_->state.op_notes.merge(batch.runner_->state.op_notes);
        for (int64_t member = members.first; member < members.end(); ++member)
            taken.push_back(member);
    }
    deal_->waiting.reset();
    join_batches(whole, finished, *ranks());
    // The members go on as a deal, so that all else finds them as it does in any other run.
    go_on_from(std::move(whole), deal_members_warily(deal_->takers, count));
}

bool SketchRun::balance_members() {
    if (!deal_) return false;
    const std::vector<double> busy = gather_values(*ranks(), deal_->busy_seconds);
    const double longest = std::ranges::max(busy);
    if (longest < deal_->balancing_seconds) return false;
    deal_->busy_seconds = 0;
    std::vector<MemberTaker> takers = deal_->takers;
    for (size_t rank = 0; rank < takers.size(); ++rank)
        takers[rank].speed =
            busy[rank] > 0 ? static_cast<double>(deal_->slabs[rank].count) / busy[rank] : 0;
    const std::vector<IndexRange> slabs = deal_members(takers, members());
    for (size_t rank = 0; rank < takers.size(); ++rank) {
        const auto count = static_cast<double>(slabs[rank].count);
        if (count > worthwhile_part * longest * takers[rank].speed ||
            slabs[rank].count > takers[rank].room)
            return false;
    }
    // Members move as a checkpoint, which holds only finite values.
    if (count_non_finite() > 0) return false;
    const Stopwatch stopwatch;
    go_on_from(checkpoint_in_parts(), slabs);
    deal_->balancing_seconds =
        std::max(1.5 * deal_->balancing_seconds,
                 move_spacing * std::ranges::max(gather_values(*ranks(), stopwatch.seconds())));
    return true;
}

void SketchRun::go_on_from(Checkpoint whole, std::vector<IndexRange> slabs) {
    Communicator& all = *ranks();
    for (SavedField& field : whole.fields) {
        const ArrayParts parts = std::exchange(field.parts, {}).value();
        field.unread = {parts.dtype, parts.shape,
                        [&, parts](IndexRange) { return send_members(parts, slabs, all); }};
    }
    RunOptions options = runner_->options_with(runner_->chosen);
    options.members = slabs.at(all.rank());
    options.resume = std::make_shared<Checkpoint>(with_members(whole, *options.members, members()));
    add_seconds(deal_->pass_seconds, runner_->compiled->steps.report());
    on_each_rank([&] {
        // The device need not hold the old members beside the new.
        Runner& old = *runner_;
        old.compiled.reset();
        old.state.fields.clear();
        old.state.pool->drop_unused();
        auto next = std::make_unique<Runner>(old.state.device, sketch(), std::move(options));
        next->input_notes = old.input_notes;
        next->state.op_notes.merge(old.state.op_notes);
        runner_ = std::move(next);
    });
    deal_->slabs = std::move(slabs);
    share_timelines();
}

std::vector<int64_t> SketchRun::members_run() const {
    if (deal_ && deal_->taken) return *deal_->taken;
    const IndexRange own = deal_ ? deal_->own() : IndexRange{0, members()};
    std::vector<int64_t> indices(own.count);
    std::iota(indices.begin(), indices.end(), own.first);
    return indices;
}

}  // namespace runnel
