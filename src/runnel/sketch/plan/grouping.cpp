#include "runnel/sketch/plan/grouping.hpp"

#include <algorithm>
#include <span>

#include "runnel/core/named.hpp"
#include "runnel/sketch/binding/merged_pass.hpp"

namespace runnel {
namespace {

/// A round spells its runs out. A longer repeat does better as a round of its own.
constexpr int64_t max_spelled_repeat = 4;
constexpr size_t max_round_runs = 12;

using Nodes = std::span<PlanNode>;

/// Appends the runs that the nodes make. Returns false if they are too many for a round.
bool spell_out(std::span<const PlanNode> nodes, std::vector<size_t>& runs) {
    for (const PlanNode& node : nodes) {
        if (node.repeat > max_spelled_repeat || (node.repeat > 0 && node.is_conditional()))
            return false;
        for (int64_t turn = 0; turn < node.repeat; ++turn) {
            if (node.pass) runs.push_back(*node.pass);
            if (!spell_out(node.members, runs) || runs.size() > max_round_runs) return false;
        }
    }
    return true;
}

/// The runs of the shortest round that the nodes repeat, and how often they do.
std::pair<std::vector<size_t>, int64_t> shortest_round(std::span<const PlanNode> nodes) {
    const auto runs_at_all = [](const PlanNode& node) { return node.repeat > 0; };
    int64_t rounds = 1;
    while (std::ranges::count_if(nodes, runs_at_all) == 1) {
        const PlanNode& only = *std::ranges::find_if(nodes, runs_at_all);
        if (only.is_conditional()) break;
        rounds *= only.repeat;
        if (only.pass) return {{*only.pass}, rounds};
        nodes = only.members;
    }
    std::vector<size_t> runs;
    if (!spell_out(nodes, runs)) runs.clear();
    return {runs, rounds};
}

bool has_conditions(std::span<const PlanNode> nodes) {
    return std::ranges::any_of(nodes, [](const PlanNode& node) {
        return node.is_conditional() || has_conditions(node.members);
    });
}

const FieldLayout* first_in_both(const FieldLayouts& fields, const FieldLayouts& others) {
    const auto found = std::ranges::find_if(fields, [&](const FieldLayout& field) {
        return find_named(others, field.name) != nullptr;
    });
    return found == fields.end() ? nullptr : &*found;
}

class Grouper {
public:
    Grouper(const PlanInputs& inputs, Phase phase, PhasePlan& plan)
        : inputs_(inputs), phase_(phase), plan_(plan) {
        for (PassPlan& pass : plan.passes) obstacles_.push_back(obstacle(pass));
    }

    void group() {
        if (phase_ != Phase::step) {
            group_among(plan_.order);
        } else {
            group_step();
        }
        for (size_t index = 0; index < plan_.passes.size(); ++index) {
            PassPlan& pass = plan_.passes[index];
            std::string& reason = pass.unfused_because;
            if (!obstacles_[index].empty()) reason = obstacles_[index];
            if (reason.empty()) reason = "it needs a repeat of 2 or more";
            if (pass.form == PassForm::fused || pass.clock.visits_per_step == 0 ||
                (phase_ != Phase::step && pass.bound.kind != PassKind::stencil)) {
                reason.clear();
            }
        }
        for (const FusedGroup& group : plan_.groups) explain_recordings(group.round);
    }

private:
    void group_step() {
        if (inputs_.sketch.has_adaptive_step()) {
            group_among(plan_.order);
            plan_.steps_unfused_because = "each step measures its own dt";
            for (PassPlan& pass : plan_.passes) {
                if (pass.unfused_because.empty())
                    pass.unfused_because = plan_.steps_unfused_because;
            }
            return;
        }
        std::vector<PlanNode> usual = plan_.order;
        const bool has_rare_passes =
            std::erase_if(usual, [](const PlanNode& node) { return node.every > 1; }) > 0;
        if (has_rare_passes) group_among(plan_.order);
        if (try_group(usual, true)) {
            plan_.fuses_steps = plan_.groups.back().depth() > 1;
            (has_rare_passes ? plan_.usual_order : plan_.order) = std::move(usual);
        } else if (!has_rare_passes) {
            group_among(plan_.order);
        }
    }

    std::string obstacle(const PassPlan& pass) const {
        // A fused kernel would carry a frozen field's dropped values from one run to the next.
        const bool writes_frozen =
            phase_ == Phase::init && std::ranges::any_of(pass.swapped, [&](const auto& field) {
                return inputs_.frozen.contains(field.name);
            });
        return writes_frozen ? "it writes a field that is given"
                             : obstacle_to_fusing(inputs_, pass);
    }

    const BoundPass& bound(size_t pass) const { return plan_.passes[pass].bound; }

    void group_among(Nodes nodes) {
        std::vector<bool> is_free;
        for (PlanNode& node : nodes) {
            const size_t groups = plan_.groups.size();
            // In a step in which it is due, a node's repeats fuse as any do.
            const int64_t every = std::exchange(node.every, 1);
            if (node.repeat == 1 || (node.repeat > 1 && !try_group({&node, 1}, false)))
                group_among(node.members);
            node.every = every;
            is_free.push_back(plan_.groups.size() == groups && !node.is_conditional());
        }
        // The other phases run too seldom to repay a kernel that only saves a pass.
        if (phase_ != Phase::step) return;
        for (size_t first = 0; first < nodes.size(); first += nodes[first].span) {
            size_t end = first;
            while (end < nodes.size() && end < first + max_round_runs && is_free[end]) ++end;
            while (end > first + 1 && !try_group(nodes.subspan(first, end - first), false)) --end;
        }
    }

    /// The passes that could fuse, on the grid of the largest stencil. One that reads another's
    /// field at any cell needs all of that in memory, and so can only be a recording.
    std::vector<size_t> parts_among(const std::vector<size_t>& runs) const {
        std::vector<size_t> parts;
        for (const size_t pass : runs) {
            if (obstacles_[pass].empty() && std::ranges::count(parts, pass) == 0)
                parts.push_back(pass);
        }
        if (parts.empty()) return parts;
        const size_t lead = std::ranges::max(parts, {}, [&](size_t pass) {
            const Grid& grid = bound(pass).grid;
            return std::tuple(grid.rank > 1, bound(pass).kind == PassKind::stencil, grid.cells());
        });
        std::erase_if(parts, [&](size_t pass) { return bound(pass).grid != bound(lead).grid; });
        FieldLayouts written;
        for (const size_t pass : parts) add_fields(written, bound(pass).written);
        std::erase_if(parts, [&](size_t pass) {
            return first_in_both(bound(pass).anywhere, written) != nullptr;
        });
        return parts.empty() ? std::vector{lead} : parts;
    }

    /// Why the parts cannot share a kernel, or the other passes cannot wait for it.
    std::string conflict_in(const Round& round) const {
        FieldLayouts used;
        bool has_stencil = false;
        for (const size_t part : round.parts) {
            const BoundPass& pass = bound(part);
            add_fields(used, pass.fields());
            has_stencil |= pass.kind == PassKind::stencil;
            if (pass.code.in_doubles != bound(round.parts.front()).code.in_doubles)
                return "some passes of the step compute in doubles, and others in floats";
            if (const NameSet names = overloads_of_glsl(pass);
                !names.empty() && round.parts.size() > 1) {
                return format_text("'{}' overloads GLSL's {}, so its code cannot share a kernel",
                                   pass.name, *names.begin());
            }
        }
        // Such maps are mostly steps of particles, which lie between passes that cannot fuse.
        if (!has_stencil && bound(round.parts.front()).grid.rank == 1)
            return "on one axis, maps fuse only with a stencil";
        for (const size_t other : round.runs) {
            if (std::ranges::count(round.parts, other) > 0) continue;
            const PassPlan& pass = plan_.passes[other];
            std::string lead =
                format_text("'{}' comes between its runs and cannot fuse with it", pass.bound.name);
            if (const FieldLayout* field = first_in_both(pass.swapped, used))
                return format_text("{}, but changes '{}'", lead, field->name);
            if (!pass.bound.scope.metrics.empty()) return lead + ", and reads a metric";
            // A map that feeds a larger pass, as one that builds a table does, gains nothing.
            if (!has_stencil) return lead;
        }
        return "";
    }

    bool try_group(Nodes nodes, bool spans_steps) {
        const auto [runs, rounds] = shortest_round(nodes);
        const Round round{runs, parts_among(runs)};
        const bool records = std::ranges::any_of(
            runs, [&](size_t pass) { return std::ranges::count(round.parts, pass) == 0; });
        if (runs.empty() && spans_steps) {
            plan_.steps_unfused_because =
                has_conditions(nodes)
                    ? "the step has a group with 'until', or a pass with 'every' inside a group"
                    : describe_length();
            for (PassPlan& pass : plan_.passes) pass.unfused_because = plan_.steps_unfused_because;
        }
        if (round.parts.empty() || (records && !spans_steps && rounds == 1)) return false;
        FusionChoice choice{.reason = conflict_in(round)};
        if (choice.reason.empty())
            choice = plan_fusion(inputs_, plan_.passes, round, spans_steps ? INT64_MAX : rounds);
        std::vector<Knob>& knobs = plan_.passes[round.parts.front()].knobs;
        if (!choice.group) {
            explain(round, choice.reason);
            if (spans_steps) plan_.steps_unfused_because = choice.reason;
            if (find_named(knobs, "depth") == nullptr)
                knobs.insert(knobs.begin(), choice.knobs.begin(), choice.knobs.end());
            return false;
        }
        for (const size_t part : round.parts) {
            PassPlan& pass = plan_.passes[part];
            pass.form = PassForm::fused;
            pass.depth = choice.group->depth() * static_cast<int>(std::ranges::count(runs, part));
            pass.group = plan_.groups.size();
            pass.knobs.clear();
        }
        knobs = std::move(choice.knobs);
        nodes.front().group = plan_.groups.size();
        nodes.front().span = nodes.size();
        nodes.front().rounds = rounds;
        plan_.groups.push_back(std::move(*choice.group));
        return true;
    }

    /// Why the step is too long for one round.
    std::string describe_length() const {
        const auto longest = std::ranges::max_element(
            plan_.passes, {}, [](const PassPlan& pass) { return pass.clock.visits_per_step; });
        if (longest == plan_.passes.end() || longest->clock.visits_per_step == 0) return "";
        if (longest->clock.visits_per_step <= max_spelled_repeat)
            return format_text("the step makes more than {} runs of passes", max_round_runs);
        return format_text(
            "'{}' runs {} times a step, and a pass that fuses with others at most {}",
            longest->bound.name, longest->clock.visits_per_step, max_spelled_repeat);
    }

    /// The last try is the least ambitious, so its reason is the one that remains.
    void explain(const Round& round, const std::string& reason) {
        for (const size_t pass : round.runs) {
            const BoundPass& first = bound(round.parts.front());
            std::string& because = plan_.passes[pass].unfused_because;
            if (std::ranges::count(round.parts, pass) > 0) {
                because = reason;
            } else if (!bound(pass).anywhere.empty()) {
                because = format_text("it reads '{}' at any cell", bound(pass).anywhere[0].name);
            } else {
                because = format_text("it runs over another grid than '{}'", first.name);
            }
        }
    }

    void explain_recordings(const Round& round) {
        for (const size_t pass : round.runs) {
            if (std::ranges::count(round.parts, pass) > 0) continue;
            plan_.passes[pass].unfused_because = format_text(
                "it cannot share the kernel of '{}', so it runs after that as a recording",
                bound(round.parts[0]).name);
        }
    }

    const PlanInputs& inputs_;
    Phase phase_;
    PhasePlan& plan_;
    /// In the order of the passes.
    std::vector<std::string> obstacles_;
};

}  // namespace

void plan_fused_groups(const PlanInputs& inputs, Phase phase, PhasePlan& plan) {
    Grouper(inputs, phase, plan).group();
}

}  // namespace runnel
