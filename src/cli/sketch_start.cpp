#include "cli/sketch_start.hpp"

#include <cinttypes>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "cli/console.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/sketch/model/preset_settings.hpp"

namespace runnel::cli {

RunOptions options_for(const SketchRequest& request, const Sketch& sketch,
                       const SharedOptions& shared, std::shared_ptr<Communicator> ranks,
                       std::shared_ptr<const Checkpoint> resume) {
    // A typo should not wait for large files to load.
    for (const auto& [name, text] : by_component(sketch, request.params))
        parse_setting(sketch, name, text);
    RunOptions options{.backend = shared.backend_or_auto(),
                       .seed = request.seed.value_or(0),
                       .params = request.params,
                       .recalls_tuning = true,
                       .resume = std::move(resume),
                       .sweep = request.sweep,
                       .ranks = std::move(ranks)};
    if (request.preset) {
        options.params = with_preset(sketch, *request.preset, request.params, request.sweep,
                                     options.resume ? options.resume->params : ParamTexts{});
    }
    variation_of(sketch, options.sweep);
    if (request.debug) options.debug = std::make_shared<DebugLog>();
    for (const auto& [field, file] : request.inputs) {
        if (options.inputs.contains(field))
            throw_input_error("--in: the field '{}' is given twice", field);
        LoadedArray loaded = load_input(sketch, field, file, options);
        for (const std::string& text : loaded.notes) note(text);
        options.inputs.emplace(field, std::move(loaded));
    }
    return options;
}

void print_notes(const SketchRun& simulation) {
    for (const std::string& text : simulation.notes()) note(text);
    const std::optional<Variant>& tuned = simulation.tuned();
    if (tuned && *tuned != Variant{}) note("using what `runnel tune` found: " + tuned->text());
}

Json json_of_param(const ParamSpec& param, const ParamValues& params) {
    Json values = Json::array();
    for (const double value : numbers_of(param, params))
        std::visit([&](const auto& typed) { values.push_back(typed); }, typed_value(param, value));
    return param.is_vector() ? values : values[0];
}

void PrintedLines::flush() {
    if (!log_) return;
    for (const std::string& line : log_->lines) std::fprintf(stderr, "%s\n", line.c_str());
    log_->lines.clear();
}

PrintedLines::~PrintedLines() {
    flush();
    if (!log_ || log_->dropped == 0) return;
    std::fprintf(stderr,
                 "note: printf stops at %" PRId64 " lines, and dropped %" PRId64
                 " more; print from fewer cells or steps\n",
                 max_printed_lines, log_->dropped);
}

}  // namespace runnel::cli
