#include <fstream>
#include <nlohmann/json.hpp>

#include "runnel/core/format.hpp"
#include "viewer/app.hpp"
#include "viewer/live_window.hpp"
#include "viewer/ui/status.hpp"

namespace runnel::viewer {
namespace {

using Json = nlohmann::json;

Json json_of(const Rows& rows) {
    Json list = Json::array();
    for (const bench::Row& row : rows) {
        list.push_back({{"variant", row.variant},
                        {"size", row.size},
                        {"rate", row.rate},
                        {"error", row.error}});
    }
    return list;
}

void add_sketch(Json& status, OpenSketch& sketch) {
    SketchRun& simulation = sketch.player.simulation();
    status["sketch"] = sketch.player.launch().sketch;
    status["step"] = simulation.step_index();
    status["playing"] = sketch.player.playing;
    status["seeking"] = sketch.player.seeking().has_value();
    status["params"] = simulation.params();
    status["range"] = sketch.canvas.range();
    status["sketch_race"] = json_of(sketch.race.rows());
    for (const PassReport& pass : simulation.passes())
        status["backends"].push_back(name_of(pass.backend));
    for (const Series& metric : sketch.monitor.metrics()) {
        if (!metric.points.empty()) status["metrics"][metric.name] = metric.points.back().y;
    }
    for (const Series& pass : sketch.monitor.pass_times()) {
        if (!pass.points.empty()) status["pass_ms"][pass.name] = pass.points.back().y;
    }
}

void save_status(Json status, const std::map<std::string, Box>& marks) {
    for (const auto& [name, box] : marks)
        status["widgets"][name] = {box.low.x, box.low.y, box.high.x, box.high.y};
    for (const auto& [path, value] : take_status_notes()) {
        Json& entry = status[Json::json_pointer("/" + path)];
        std::visit([&](const auto& held) { entry = held; }, value);
    }
    const std::string draft = format_text("{}.new", status_path());
    std::ofstream(draft) << status.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::filesystem::rename(draft, status_path());
}

}  // namespace

// Writes the state and the widgets' boxes as JSON, for the end-to-end tests.
void App::write_status(const std::map<std::string, Box>& marks) {
    if (status_path() == nullptr) return;
    Json status{{"frame", frames_},
                {"events", events_seen_},
                {"calm_frames", context_.compiler.busy() ? 0 : idle_frames_},
                {"compiling", context_.compiler.busy()},
                {"frame_seconds", frame_seconds_},
                {"device", context_.device.engine().capabilities().renderer},
                {"busy", worker_.busy() || context_.has_pending() || context_.compiler.busy()},
                {"errors", context_.errors()},
                {"notice", context_.notice()},
                {"probe", probe()},
                {"text_height", ImGui::GetFontSize()},
                {"compiled_programs", context_.device.engine().compiled_programs()},
                {"gl_objects", context_.device.engine().context()->live_objects()},
                {"memory", context_.device.memory_in_use()},
                {"matrix_race", json_of(matrix_.race().rows())}};
    status["printed"] = context_.printed.lines();
    status["dropped"] = context_.printed.dropped();
    if (sketch_) add_sketch(status, *sketch_);
    save_status(std::move(status), marks);
}

void LiveWindow::write_status() {
    const std::map<std::string, Box> marks = take_marks();
    if (status_path() == nullptr) return;
    Json status{{"frame", frames_},
                {"events", events_seen_},
                {"calm_frames", idle_frames_},
                {"busy", !has_values() || context_.has_pending()},
                {"errors", context_.errors()},
                {"notice", context_.notice()},
                {"step", frame_.step},
                {"field", frame_.request.field}};
    for (const auto& [name, value] : frame_.params) status["params"][name] = value;
    for (const auto& [name, value] : frame_.metrics) status["metrics"][name] = value;
    if (canvas_) status["probe"] = canvas_->probe();
    if (canvas_) status["range"] = canvas_->range();
    save_status(std::move(status), marks);
}

}  // namespace runnel::viewer
