#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "runnel/core/format.hpp"
#include "viewer/app.hpp"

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

void add_sketch(Json& status, OpenSketch& bench) {
    SketchRun& simulation = bench.player.simulation();
    status["sketch"] = bench.player.launch().sketch;
    status["step"] = simulation.step_index();
    status["playing"] = bench.player.playing;
    status["params"] = simulation.params();
    status["range"] = bench.canvas.range();
    status["sketch_race"] = json_of(bench.race.rows());
    for (const PassReport& pass : simulation.passes())
        status["backends"].push_back(name_of(pass.backend));
    for (const Series& metric : bench.monitor.metrics()) {
        if (!metric.points.empty()) status["metrics"][metric.name] = metric.points.back().y;
    }
    for (const Series& pass : bench.monitor.pass_times()) {
        if (!pass.points.empty()) status["pass_ms"][pass.name] = pass.points.back().y;
    }
}

}  // namespace

// For the end-to-end tests, which find widgets and read the state in it.
void App::write_status(const std::map<std::string, Box>& marks) {
    static const char* const path = std::getenv("RUNNEL_VIEWER_STATUS");
    if (path == nullptr) return;
    Json status{{"frame", frames_},
                {"events", events_seen_},
                {"calm_frames", calm_frames_},
                {"device", desk_.device.engine().capabilities().renderer},
                {"busy", worker_.busy() || desk_.has_pending()},
                {"errors", desk_.errors()},
                {"notice", desk_.notice()},
                {"probe", probe()},
                {"text_height", ImGui::GetFontSize()},
                {"gl_objects", desk_.device.engine().context()->live_objects()},
                {"memory", desk_.device.memory_in_use()},
                {"matrix_race", json_of(matrix_.race().rows())}};
    for (const auto& [name, box] : marks)
        status["widgets"][name] = {box.low.x, box.low.y, box.high.x, box.high.y};
    status["printed"] = desk_.printed.lines();
    status["dropped"] = desk_.printed.dropped();
    if (const Document* document = editing() ? editor_.current() : nullptr) {
        status["editor"] = {{"path", document->path()},
                            {"text", document->text},
                            {"edited", document->edited()},
                            {"line", editor_.cursor_line()}};
    }
    if (bench_) add_sketch(status, *bench_);
    const std::string draft = format_text("{}.new", path);
    std::ofstream(draft) << status.dump(-1, ' ', false, Json::error_handler_t::replace);
    std::filesystem::rename(draft, path);
}

}  // namespace runnel::viewer
