#include "runnel/sketch/run/schedule.hpp"

#include <algorithm>

#include "runnel/sketch/run/repeat_condition.hpp"
#include "runnel/sketch/run/sketch_op.hpp"

namespace runnel {
namespace {

/// A GPU goes through a smaller grid in about the time that the host takes to launch it.
constexpr int64_t max_small_cells = int64_t{1} << 20;
constexpr int64_t exactly_timed_steps = 256;
/// Calls that follow each other this closely are a program's loop, and are sampled as one long
/// call.
constexpr std::chrono::microseconds hurried_gap{100};

FieldLayouts layouts_changed_by(const PhasePlan& plan, const PlanNode& node) {
    FieldLayouts fields = node.pass ? plan.passes[*node.pass].swapped : FieldLayouts{};
    for (const PlanNode& member : node.members)
        add_fields(fields, layouts_changed_by(plan, member));
    return fields;
}

/// Measures an adaptive `dt`, and keeps it for as long as the object lives.
class HeldStep {
public:
    explicit HeldStep(State& state) : state_(state) {
        if (!state.sketch.has_adaptive_step()) return;
        state.measure("dt");
        state.holds_dt = true;
    }
    HeldStep(const HeldStep&) = delete;
    HeldStep& operator=(const HeldStep&) = delete;
    ~HeldStep() { state_.holds_dt = false; }

private:
    State& state_;
};

bool has_small_launches(const gl::Capabilities& device, const PhasePlan& plan) {
    // A software renderer's launches are never small, but a strict one stands in for a GPU.
    return (!device.software || device.strict) &&
           std::ranges::all_of(plan.passes, [](const PassPlan& pass) {
               return pass.bound.own_cells() * pass.bound.scope.members <= max_small_cells;
           });
}

}  // namespace

Schedule::Schedule(State& state, const PhasePlan& plan)
    : state_(state),
      plan_(plan),
      has_small_launches_(has_small_launches(state.device.engine().capabilities(), plan)) {
    const Engine& engine = state.device.engine();
    const SketchOpMode op_mode{state.debug, state.sketch.in_doubles};
    for (const PassPlan& pass : plan.passes) {
        const auto make = [&] {
            return pass.sums ? make_pairs_pass(state, pass, *pass.sums)
                   : pass.form == PassForm::op
                       ? make_op_pass(state, pass, op_of(*pass.spec, op_mode))
                       : make_cells_pass(state, pass);
        };
        passes_.push_back(
            {pass.takes_members_in_turn ? make_each_member_pass(state, pass, make) : make(),
             pass.clock,
             {engine.make_timer(), engine.make_timer()}});
    }
    for (const FusedGroup& group : plan.groups)
        groups_.push_back({{state, group}, {engine.make_timer(), engine.make_timer()}});
}

void Schedule::timed(Timers& timers, const auto& work) {
    if (timing_ == Timing::off) return work();
    gl::Timer& timer = timing_ == Timing::sample ? timers.samples : timers.every_step;
    timer.start();
    work();
    timer.stop();
}

void Schedule::run_pass(size_t index, int64_t runs) {
    if (runs == 0 || plan_.passes[index].idle) return;
    TimedPass& timed_pass = passes_[index];
    timed_pass.pass->run(timed_pass.clock, runs);
    timed_pass.clock.advance(runs);
    for (const FieldLayout& layout : plan_.passes[index].broadcast) {
        Field& field = state_.fields[layout.number];
        HostArray values = field.download();
        state_.ranks->broadcast(values.bytes(), 0);
        field.upload(values);
    }
}

const FusedKernel* Schedule::kernel_for(size_t group, int64_t rounds) const {
    const FusedGroup& planned = plan_.groups[group];
    return expected_steps_ < planned.min_steps ? nullptr : planned.kernel_for(rounds);
}

void Schedule::run_group(size_t index, int64_t rounds) {
    const Round& round = plan_.groups[index].round;
    const auto run_one = [this](size_t pass) { run_pass(pass, 1); };
    std::vector<Clock> clocks;
    while (const FusedKernel* kernel = kernel_for(index, rounds)) {
        const int depth = kernel->plan.depth();
        rounds -= depth;
        clocks.clear();
        for (const size_t part : round.parts) {
            clocks.push_back(passes_[part].clock);
            passes_[part].clock.advance(depth * std::ranges::count(round.runs, part));
        }
        groups_[index].passes.run(*kernel, clocks, rounds == 0, run_one);
    }
    for (; rounds > 0; --rounds) std::ranges::for_each(round.runs, run_one);
}

void Schedule::run(const std::vector<PlanNode>& nodes) {
    for (size_t at = 0; at < nodes.size(); at += nodes[at].span) {
        const PlanNode& node = nodes[at];
        if (state_.step % node.every != 0) continue;
        if (node.until != nullptr) {
            run_until(node, *node.until);
        } else if (node.group) {
            timed(groups_[*node.group].timers, [&] { run_group(*node.group, node.rounds); });
        } else if (node.pass && node.repeat > 0) {
            timed(passes_[*node.pass].timers, [&] { run_pass(*node.pass, node.repeat); });
        } else {
            for (int64_t round = 0; round < node.repeat; ++round) run(node.members);
        }
    }
}

void Schedule::run_until(const PlanNode& node, const PassSpec& spec) {
    if (node.repeat == 0) return;
    FieldLayouts changed = layouts_changed_by(plan_, node);
    // [[init]] cannot change a field that is given or resumed, so it must not wait for that.
    if (std::ranges::any_of(changed, [&](const FieldLayout& field) {
            return state_.fields[field.number].frozen;
        })) {
        run(node.members);
        return skip(node.members, node.repeat - 1);
    }
    RepeatCondition condition(state_, spec, std::move(changed));
    for (int64_t turn = 1; turn <= node.repeat; ++turn) {
        run(node.members);
        if (condition.is_met()) return skip(node.members, node.repeat - turn);
    }
    condition.throw_unmet(node.repeat);
}

void Schedule::skip(const std::vector<PlanNode>& nodes, int64_t turns) {
    for (const PlanNode& node : nodes) {
        if (node.pass && node.repeat > 0) passes_[*node.pass].clock.advance(turns * node.repeat);
        if (node.repeat > 0) skip(node.members, turns * node.repeat);
    }
}

void Schedule::start() {
    state_.abandon_drafts();
    for (TimedPass& pass : passes_) {
        pass.clock.step = state_.step;
        pass.clock.visit = 0;
    }
}

void Schedule::run_once() {
    start();
    run(plan_.order);
}

void Schedule::run_only(const std::vector<PlanNode>& nodes) {
    timing_ = Timing::off;
    start();
    run(nodes);
}

void Schedule::run_turns(const std::vector<PlanNode>& nodes, size_t turns,
                         std::vector<size_t>& taken) {
    for (const PlanNode& node : nodes) {
        if (state_.step % node.every != 0 || node.repeat == 0 || taken.size() == turns) continue;
        if (node.pass) {
            // The earlier turns have printed their lines when they were the last.
            state_.is_rehearsing = taken.size() + 1 < turns;
            run_pass(*node.pass, node.repeat);
            taken.push_back(*node.pass);
            continue;
        }
        std::optional<RepeatCondition> condition;
        if (node.until != nullptr)
            condition.emplace(state_, *node.until, layouts_changed_by(plan_, node));
        for (int64_t round = 1; round <= node.repeat && taken.size() < turns; ++round) {
            run_turns(node.members, turns, taken);
            if (taken.size() == turns || !condition || !condition->is_met()) continue;
            skip(node.members, node.repeat - round);
            break;
        }
    }
}

std::vector<size_t> Schedule::run_first_turns(int64_t turns) {
    const HeldStep held(state_);
    start();
    std::vector<size_t> taken;
    try {
        run_turns(plan_.order, turns, taken);
    } catch (...) {
        state_.is_rehearsing = false;
        throw;
    }
    state_.is_rehearsing = false;
    return taken;
}

void Schedule::run_step(Timing timing) {
    timing_ = timing;
    const HeldStep held(state_);
    try {
        state_.debug ? state_.run_undoably([&] { run_once(); }) : run_once();
    } catch (const UnmetCondition& error) {
        if (!state_.debug) state_.failure = error;
        throw;
    }
    if (state_.holds_dt) (time_advance_ ? *time_advance_ : time_advance_.emplace(state_)).run();
    ++state_.step;
    ++state_.version;
}

const PlanNode* Schedule::whole_step() const {
    const std::vector<PlanNode>& order =
        plan_.usual_order.empty() ? plan_.order : plan_.usual_order;
    const bool is_one_group = !order.empty() && order[0].group && order[0].span == order.size();
    return is_one_group && !state_.sketch.has_adaptive_step() ? order.data() : nullptr;
}

int64_t Schedule::usual_steps_ahead() const {
    int64_t steps = INT64_MAX;
    for (const PlanNode& node : plan_.order) {
        if (node.every > 1)
            steps = std::min(steps, round_up(state_.step, node.every) - state_.step);
    }
    return steps;
}

void Schedule::run_whole_steps(const PlanNode& node, int64_t steps) {
    timing_ = Timing::every_step;
    while (steps > 0) {
        const int64_t usual = node.every > 1 ? 0 : std::min(steps, usual_steps_ahead());
        steps -= std::max<int64_t>(1, usual);
        if (usual == 0) {
            run_step(Timing::every_step);
            continue;
        }
        start();
        timed(groups_[node.group.value()].timers,
              [&] { run_group(node.group.value(), usual * node.rounds); });
        state_.step += usual;
        ++state_.version;
    }
}

void Schedule::expect(int64_t steps) {
    expected_steps_ = std::max(expected_steps_, steps_taken_ + steps);
}

void Schedule::advance(int64_t steps) {
    // One guard spares each launch its own.
    const gl::StateGuard guard(*state_.device.engine().context());
    if (state_.failure) throw RunError(*state_.failure);
    expect(steps);
    steps_taken_ += steps;
    if (const PlanNode* node = whole_step()) return run_whole_steps(*node, steps);
    // The first steps may also compile and allocate, and a short run should have its exact time.
    const bool hurries = steps_taken_ - steps >= exactly_timed_steps &&
                         std::chrono::steady_clock::now() - last_advanced_ < hurried_gap;
    const int64_t sampled = !has_small_launches_ ? 0
                            : hurries            ? steps
                                                 : steps / sampled_steps * sampled_steps;
    for (int64_t step = 0; step < sampled; ++step)
        run_step(++steps_in_samples_ % sampled_steps == 0 ? Timing::sample : Timing::off);
    for (int64_t step = sampled; step < steps; ++step) run_step(Timing::every_step);
    last_advanced_ = std::chrono::steady_clock::now();
}

void Schedule::prepare_group(size_t index, int64_t rounds) {
    const Round& round = plan_.groups[index].round;
    while (const FusedKernel* kernel = kernel_for(index, rounds)) {
        groups_[index].passes.warm(*kernel);
        rounds %= kernel->plan.depth();
    }
    for (const size_t pass : round.runs) {
        if (rounds > 0 || plan_.passes[pass].form != PassForm::fused)
            passes_[pass].pass->prepare(1);
    }
}

void Schedule::prepare(const std::vector<PlanNode>& nodes) {
    for (size_t at = 0; at < nodes.size(); at += nodes[at].span) {
        const PlanNode& node = nodes[at];
        if (node.group) {
            prepare_group(*node.group, node.rounds);
        } else if (node.pass) {
            passes_[*node.pass].pass->prepare(node.repeat);
        } else {
            prepare(node.members);
        }
    }
}

void Schedule::prepare(int64_t steps) {
    if (steps == 0) return;
    state_.abandon_drafts();
    expect(steps);
    const PlanNode* node = whole_step();
    if (node != nullptr) prepare_group(*node->group, steps * node->rounds);
    if (node == nullptr || !plan_.usual_order.empty()) prepare(plan_.order);
}

std::vector<PassReport> Schedule::report() {
    std::vector<PassReport> reports = report_passes(plan_);
    for (size_t index = 0; index < reports.size(); ++index) {
        reports[index].seconds = passes_[index].timers.seconds();
        if (const auto traffic = passes_[index].pass->traffic()) {
            reports[index].ghosts = traffic->ghosts;
            reports[index].migrants = traffic->migrants;
        }
    }
    // One launch runs a group's passes, so they share its time by the work in their code.
    const auto work_of = [&](size_t pass) {
        const BoundPass& bound = plan_.passes[pass].bound;
        return static_cast<double>(1 + bound.grid.cells()) * (1 + bound.code.size.weight);
    };
    for (size_t index = 0; index < groups_.size(); ++index) {
        const std::vector<size_t>& runs = plan_.groups[index].round.runs;
        const double seconds = groups_[index].timers.seconds();
        double work = 0;
        for (const size_t pass : runs) work += work_of(pass);
        for (const size_t pass : runs) reports[pass].seconds += seconds * work_of(pass) / work;
    }
    return reports;
}

}  // namespace runnel
