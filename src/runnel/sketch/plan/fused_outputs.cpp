#include "runnel/sketch/plan/fused_outputs.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

class OutputPlanner {
public:
    OutputPlanner(const std::vector<PassPlan>& passes, const Round& round, const Pipeline& pipeline,
                  int depth)
        : passes_(passes), round_(round), pipeline_(pipeline), depth_(depth) {}

    FusedOutputs plan() && {
        for (const PipelineStage& stage : pipeline_.stages) {
            for (const size_t value : stage.results)
                add_fields(outputs_.fields, {pipeline_.values[value].field});
        }
        for (int round = 0; round < depth_; ++round) follow_round(round);
        std::erase_if(outputs_.fields,
                      [this](const FieldLayout& field) { return stays_inside(field); });
        for (const FieldLayout& field : outputs_.fields) {
            const bool is_needed =
                pipeline_.entries.contains(field.name) || watched_.contains(field.name);
            outputs_.stores.push_back(
                {field.name, pipeline_.exits.at(field.name), depth_ - 1, !is_needed});
        }
        return std::move(outputs_);
    }

private:
    /// Whether the field is scratch that only this round's stages read.
    bool stays_inside(const FieldLayout& field) const {
        if (!field.is_scratch || pipeline_.entries.contains(field.name)) return false;
        for (size_t pass = 0; pass < passes_.size(); ++pass) {
            const FieldLayouts read = passes_[pass].bound.read();
            if (std::ranges::count(round_.parts, pass) == 0 &&
                find_named(read, field.name) != nullptr)
                return false;
        }
        return true;
    }

    void follow_round(int round) {
        auto stage = pipeline_.stages.begin();
        for (const size_t pass : round_.runs) {
            if (std::ranges::count(round_.parts, pass) == 0) {
                add_recording(pass);
                continue;
            }
            for (const size_t value : (stage++)->results)
                latest_[pipeline_.values[value].field.name] = {value, round};
        }
    }

    void add_recording(size_t pass) {
        Recording& recording = outputs_.recordings.emplace_back(Recording{pass});
        for (const FieldLayout& field : passes_[pass].bound.read()) {
            if (find_named(outputs_.fields, field.name) == nullptr) continue;
            watched_.insert(field.name);
            const auto latest = latest_.find(field.name);
            if (latest == latest_.end()) {
                recording.sights.push_back({field});
            } else if (latest->second != Moment{pipeline_.exits.at(field.name), depth_ - 1}) {
                recording.sights.push_back({field, tap_for(field, latest->second)});
            }
        }
    }

    /// A value and its round.
    using Moment = std::pair<size_t, int>;

    size_t tap_for(FieldLayout field, const Moment& moment) {
        const auto [tap, is_new] = taps_.emplace(moment, taps_.size());
        if (is_new) {
            field.name = format_text("rn_tap{}", tap->second);
            outputs_.stores.push_back({field.name, moment.first, moment.second});
            outputs_.taps.push_back(std::move(field));
        }
        return tap->second;
    }

    const std::vector<PassPlan>& passes_;
    const Round& round_;
    const Pipeline& pipeline_;
    int depth_;
    FusedOutputs outputs_;
    std::map<std::string, Moment> latest_;
    std::map<Moment, size_t> taps_;
    NameSet watched_;
};

}  // namespace

FusedOutputs plan_fused_outputs(const std::vector<PassPlan>& passes, const Round& round,
                                const Pipeline& pipeline, int depth) {
    return OutputPlanner(passes, round, pipeline, depth).plan();
}

}  // namespace runnel
