#include "runnel/library/live_feed.hpp"

#include <algorithm>
#include <utility>

#include "runnel/compute/transfer.hpp"
#include "runnel/core/named.hpp"
#include "runnel/render/color_scope.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/model/view_formulas.hpp"

namespace runnel {
namespace {

/// The pause after reading a frame is this multiple of its time, so frames take a twentieth.
constexpr int frame_rest = 19;

bool is_drawable(const FieldSpec& field) {
    return !field.type.is_array && !field.is_scratch;
}

/// The sketch as `LiveFrame` has it, before any field has cells.
Sketch sketch_to_show(const Sketch& sketch, const ParamValues& params) {
    const auto work_out = [&](std::span<Formula> formulas) {
        for (Formula& formula : formulas) formula = evaluate(formula, params);
    };
    Sketch shown{.title = sketch.title.empty() ? short_name_of(sketch.source) : sketch.title,
                 .description = sketch.description};
    if (sketch.title.empty() && !sketch.carried_files.empty()) shown.title = "Simulation";
    shown.view = sketch.view;
    visit_view_formulas(shown.view, [&](Formula& formula) { work_out({&formula, 1}); });
    shown.in_doubles = sketch.in_doubles;
    shown.grid = sketch.grid;
    if (shown.grid) {
        work_out(shown.grid->shape);
        work_out(shown.grid->spacing);
        work_out(shown.grid->origin);
    }
    for (const FieldSpec& field : sketch.fields) {
        if (!is_drawable(field)) continue;
        FieldSpec& empty = shown.fields.emplace_back(field);
        std::ranges::fill(empty.shape, Formula{0});
        for (auto& [low, high] : empty.edges) {
            work_out({&low.value, 1});
            work_out({&high.value, 1});
        }
    }
    return shown;
}

}  // namespace

LiveFeed::LiveFeed(int socket, const Sketch& sketch, const std::string& field)
    : socket_(socket), first_field_(field.empty() ? sketch.view.field : field) {
    const FieldSpec& first = require_named(sketch.fields, first_field_, "field");
    if (is_drawable(first)) return;
    throw_input_error("'{}' cannot be drawn; let a [[measure]] pass sum it up in a field",
                      first.name);
}

LiveFeed::~LiveFeed() {
    socket_.shut_down();
}

void LiveFeed::take_requests() {
    while (!is_closed_ && socket_.has_news()) {
        wanted_ = socket_.receive_request();
        is_closed_ = !wanted_;
    }
    if (wanted_ && wanted_->field.empty()) wanted_->field = first_field_;
}

void LiveFeed::serve(Device& device, SketchRun& simulation, int64_t version) {
    take_requests();
    if (!wanted_) return;
    const Clock::time_point began = Clock::now();
    // A user who asks for something else need not wait for the pause to end.
    if (*wanted_ == frame_.request && (version == sent_version_ || began < next_frame_)) return;
    if (sending_.valid() && sending_.wait_for(Clock::duration{}) != std::future_status::ready)
        return;
    frame_.request = *std::exchange(wanted_, std::nullopt);
    sent_version_ = version;
    read_frame(device, simulation);
    sending_ = std::async(std::launch::async, [this] { socket_.send(frame_); });
    // One slow frame, as when a kernel is compiled, does not earn a long pause.
    const Clock::duration cost = Clock::now() - began;
    next_frame_ = began + cost + frame_rest * std::min(cost, std::exchange(last_cost_, cost));
}

void LiveFeed::read_frame(Device& device, SketchRun& simulation) {
    const Sketch& sketch = simulation.sketch();
    const std::vector<std::string> fields = fields_in_picture(sketch, frame_.request.field);
    auto spare = std::move(frame_.values);
    const int64_t member = frame_.request.member;
    const ParamValues& params = simulation.member_params(member);
    frame_ = {frame_.request, sketch_to_show(sketch, params), simulation.step_index()};
    frame_.members = simulation.members();
    for (const ParamSpec& param : sketch.params) {
        if (!param.hidden && !param.is_component())
            frame_.params.emplace_back(param.name, format_param(param, params));
    }
    try {
        if (auto& function = frame_.sketch.view.color; function && fields[0] == sketch.view.field) {
            frame_.sketch.params = color_scope_of(simulation, member).params;
            if (free_names_of(*function).contains("step_index")) function->first_step = frame_.step;
        }
        for (size_t index = 0; index < fields.size(); ++index) {
            const Array values = member_values(device, simulation, fields[index], member);
            const bool fits = index < spare.size() &&
                              spare[index].second.dtype() == values.dtype() &&
                              spare[index].second.shape() == values.shape();
            HostArray copy =
                fits ? std::move(spare[index].second) : HostArray(values.dtype(), values.shape());
            download_into(device, copy, values);
            std::vector<Formula>& axes =
                require_named(frame_.sketch.fields, fields[index], "field").shape;
            for (size_t axis = 0; axis < axes.size(); ++axis)
                axes[axis] = static_cast<double>(values.shape()[axis]);
            frame_.values.emplace_back(fields[index], std::move(copy));
        }
        for (const MetricSpec& metric : sketch.metrics) {
            const double value = simulation.member_metrics(metric.name).at(member);
            if (metric.is_time) {
                frame_.time = format_text("{:.8g}", value);
            } else {
                frame_.metrics.emplace_back(metric.name, value);
            }
        }
    } catch (const Error& error) {
        // The program did not ask for these values, so only the window hears of it.
        frame_.error = error.what();
    }
}

}  // namespace runnel
