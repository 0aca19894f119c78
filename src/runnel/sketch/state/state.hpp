#pragma once

#include <deque>

#include "runnel/compute/backend.hpp"
#include "runnel/compute/engine.hpp"
#include "runnel/sketch/binding/plan_inputs.hpp"
#include "runnel/sketch/model/debug_log.hpp"
#include "runnel/sketch/state/cell_list.hpp"
#include "runnel/sketch/state/faults.hpp"
#include "runnel/sketch/state/field.hpp"

namespace runnel {

/// What the passes and metrics of one simulation share.
struct State {
    Device& device;
    const Sketch& sketch;
    /// The back end that was asked for, which op passes hand on.
    Backend backend;
    uint64_t seed;
    ParamValues params;
    /// Null unless the simulation is being debugged.
    std::shared_ptr<DebugLog> debug;

    DeviceErrors errors;
    std::shared_ptr<FieldPool> pool = std::make_shared<FieldPool>();
    /// In the sketch's order.
    std::deque<Field> fields;
    int64_t step = 0;
    /// Grows whenever a result could change.
    int64_t version = 0;
    /// Measures a metric, for code that reads one by name.
    std::function<double(const std::string& name)> metric;

    /// The params and metrics that compiled code uses as floats, each with the place that does.
    std::map<std::string, std::string> float_params;
    std::map<std::string, std::string> float_metrics;

    CellListCache cell_list;
    /// Every kernel compiled so far, with the name of its pass or metric.
    std::vector<std::pair<std::string, Kernel>> kernels;

    Field& field(std::string_view name);
    /// Waits for the device, and throws the first error of any kernel.
    void check_errors();
    /// Swaps in the drafts that a pass wrote.
    void commit(const FieldLayouts& written);
    /// Forgets the drafts of a pass that did not finish, which a later one must not take for its
    /// own.
    void abandon_drafts();
    /// Runs `work`. The fields are then as they were before it, if it threw or was a `trial`.
    void run_undoably(const std::function<void()>& work, bool trial = false);
};

/// Keeps the present values of some fields, and gives them back at the end of its scope.
class FieldHold {
public:
    explicit FieldHold(State& state) : state_(state) {}
    FieldHold(const FieldHold&) = delete;
    FieldHold& operator=(const FieldHold&) = delete;
    ~FieldHold();

    void add(Field& field) { held_.emplace_back(&field, field.stored()); }
    /// Leaves the fields as they now are.
    void release() { held_.clear(); }

private:
    State& state_;
    std::vector<std::pair<Field*, FieldCopy>> held_;
};

}  // namespace runnel
