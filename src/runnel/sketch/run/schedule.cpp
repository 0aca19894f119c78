#include "runnel/sketch/run/schedule.hpp"

#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel {
namespace {

constexpr int64_t max_visits = int64_t{1} << visit_bits;

PassReport work_of(const PassSpec& spec, const BoundPass& routine, int64_t runs) {
    const auto cells = static_cast<double>(routine.grid.cells());
    const double visits = cells * static_cast<double>(runs);
    PassReport report{spec.name};
    if (routine.kind == PassKind::pairs) {
        report.pairs = visits * cells;
        return report;
    }
    report.cells = visits;
    for (const Fields& fields : {routine.read(), routine.written}) {
        for (const Field* field : fields) report.bytes += 4 * field->type().words() * visits;
    }
    return report;
}

std::unique_ptr<Pass> make_pass(State& state, BoundPass routine, const PassSpec& spec,
                                bool may_fuse) {
    if (routine.kind && is_raw(*routine.kind))
        return make_raw_pass(state, std::move(routine), spec);
    if (!routine.kind) return make_op_pass(state, std::move(routine), spec);
    if (routine.kind == PassKind::pairs) return make_pairs_pass(state, std::move(routine));
    if (routine.kind == PassKind::neighbors)
        return make_neighbors_pass(state, std::move(routine), spec);
    return make_stencil_pass(state, std::move(routine), may_fuse);
}

}  // namespace

Schedule::Schedule(State& state, const std::vector<PassSpec>& passes, Phase phase)
    : state_(&state), phase_(phase), lone_pass_(leaf_passes(passes).size() == 1) {
    nodes_ = build(passes, {});
}

std::vector<Schedule::Node> Schedule::build(const std::vector<PassSpec>& passes,
                                            const Clock& enclosing) {
    std::vector<Node> nodes;
    for (const PassSpec& spec : passes) {
        Node node{
            evaluate_count(spec.repeat, state_->params, max_visits, spec.origin, "the repeat")};
        Clock clock = enclosing;
        clock.visits_per_step *= node.repeat;
        if (clock.visits_per_step > max_visits) {
            throw_input_error(spec.origin, "a pass runs at most {} times a step", max_visits);
        }
        if (node.repeat > 1 || !spec.repeat.names().empty()) {
            clock.period = std::max<int64_t>(1, node.repeat);
        }
        if (const auto* group = spec.as<GroupSpec>()) {
            node.members = build(group->members, clock);
        } else {
            node.leaf = add_leaf(spec, clock, node.repeat > 1);
        }
        nodes.push_back(std::move(node));
    }
    return nodes;
}

size_t Schedule::add_leaf(const PassSpec& spec, const Clock& clock, bool repeats) {
    State& state = *state_;
    BoundPass routine = bind_pass(state, spec, stream_of(phase_, passes_seen_++, spec.origin));
    const auto is_frozen = [&](const Field* field) {
        return phase_ == Phase::init && field->frozen;
    };
    const bool idle = std::ranges::all_of(routine.written, is_frozen) &&
                      std::ranges::all_of(routine.scattered, is_frozen);
    const bool may_fuse = state.backend == Backend::automatic &&
                          routine.kind == PassKind::stencil &&
                          std::ranges::none_of(routine.written, is_frozen) &&
                          (repeats || (lone_pass_ && phase_ == Phase::step));
    PassReport report = work_of(spec, routine, clock.visits_per_step);
    const bool drawn =
        routine.kind && is_raw(*routine.kind) ? routine.kind != PassKind::compute : state.packed;
    report.backend = drawn ? Backend::fragment : Backend::compute;
    auto pass = make_pass(state, std::move(routine), spec, may_fuse);
    leaves_.push_back(
        {std::move(report), std::move(pass), clock, state.device.engine().make_timer(), idle});
    return leaves_.size() - 1;
}

void Schedule::run(Leaf& leaf, int64_t runs) {
    if (runs == 0 || leaf.idle) return;
    leaf.clock.step = state_->step;
    leaf.timer.start();
    leaf.pass->run(leaf.clock, runs);
    leaf.timer.stop();
    leaf.clock.advance(runs);
}

void Schedule::run(const std::vector<Node>& nodes) {
    for (const Node& node : nodes) {
        if (node.leaf) {
            run(leaves_[*node.leaf], node.repeat);
        } else {
            for (int64_t round = 0; round < node.repeat; ++round) run(node.members);
        }
    }
}

void Schedule::run_once() {
    for (Leaf& leaf : leaves_) leaf.clock.visit = 0;
    run(nodes_);
}

bool Schedule::fuses_steps() const {
    return lone_pass_ && !leaves_.empty() && leaves_.front().pass->depth() > 1;
}

void Schedule::advance(int64_t steps) {
    if (fuses_steps()) {
        run(leaves_.front(), steps * leaves_.front().clock.visits_per_step);
        state_->step += steps;
        ++state_->version;
        return;
    }
    for (; steps > 0; --steps) {
        state_->debug ? state_->run_undoably([&] { run_once(); }) : run_once();
        ++state_->step;
        ++state_->version;
    }
}

void Schedule::prepare(int64_t steps) {
    if (steps == 0) return;
    if (fuses_steps()) {
        leaves_.front().pass->prepare(steps * leaves_.front().clock.visits_per_step);
        return;
    }
    const std::function<void(const std::vector<Node>&)> visit = [&](const auto& nodes) {
        for (const Node& node : nodes) {
            if (node.leaf) leaves_[*node.leaf].pass->prepare(node.repeat);
            visit(node.members);
        }
    };
    visit(nodes_);
}

std::vector<PassReport> Schedule::report() {
    std::vector<PassReport> reports;
    reports.reserve(leaves_.size());
    for (Leaf& leaf : leaves_) {
        PassReport& report = reports.emplace_back(leaf.report);
        report.form = leaf.pass->form();
        report.steps_per_pass = leaf.pass->depth();
        report.seconds = leaf.timer.seconds();
    }
    return reports;
}

std::vector<Knob> Schedule::knobs() const {
    std::vector<Knob> knobs;
    for (const Leaf& leaf : leaves_)
        std::ranges::move(leaf.pass->knobs(), std::back_inserter(knobs));
    return knobs;
}

}  // namespace runnel
