#include "python/running.hpp"

#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/sketch/model/preset_settings.hpp"

namespace runnel::python {
namespace {

/// Notes for the constructor's own keywords that may have been meant for a param.
std::vector<std::string> ambiguous_keywords(const Sketch& sketch,
                                            const std::vector<std::string>& own_keywords,
                                            const Texts& params, const Sweep& sweep) {
    std::vector<std::string> notes;
    for (const std::string& keyword : own_keywords) {
        const ParamSpec* param = find_named(sketch.params, keyword);
        if (param == nullptr || param->derived || params.contains(keyword) ||
            std::ranges::count(sweep, keyword, &Sweep::value_type::first) > 0)
            continue;
        notes.push_back(
            format_text("{0}= is Simulation's own keyword, and leaves the sketch's param '{0}' as "
                        "it is; {0}_= sets that",
                        keyword));
    }
    return notes;
}

/// Takes the keyword `split` out of the params. Released scripts set a param of that name with it.
std::optional<bool> take_split(const Sketch& sketch, Texts& params) {
    const bool is_param =
        find_named(sketch.params, "split") != nullptr && !params.contains("split_");
    if (is_param || !params.contains("split")) return std::nullopt;
    const std::string text = params.extract("split").mapped();
    if (text != "true" && text != "false")
        throw_input_error("split is True or False, not {}", text);
    return text == "true";
}

/// Turns the keyword `preset` into the settings that it stands for, unless a param has that name.
void apply_preset(const Sketch& sketch, RunOptions& options) {
    if (find_named(sketch.params, "preset") != nullptr || !options.params.contains("preset"))
        return;
    const std::string name = options.params.extract("preset").mapped();
    options.params = with_preset(sketch, name, options.params, options.sweep,
                                 options.resume ? options.resume->params : ParamTexts{});
}

/// The files that a run starts from, beside the sketch's text.
std::vector<std::filesystem::path> files_read_by(const Sketch& sketch, const Texts& input_files,
                                                 const std::optional<std::string>& resume) {
    std::vector<std::filesystem::path> files;
    for (const auto& [field, source] : input_files) files.push_back(file_of_source(source));
    for (const auto& [field, data] : sketch.data_files) {
        if (!data.is_embedded && !data.bytes) files.push_back(file_of_source(data.source));
    }
    if (resume) files.emplace_back(*resume);
    return files;
}

}  // namespace

Texts by_param_name(const Sketch& sketch, const Texts& keywords) {
    Texts params;
    for (const auto& [keyword, text] : keywords) {
        const std::string stem = keyword.substr(0, keyword.size() - 1);
        const bool is_escaped = keyword.ends_with('_') &&
                                find_named(sketch.params, keyword) == nullptr &&
                                find_named(sketch.params, stem) != nullptr;
        if (!params.emplace(is_escaped ? stem : keyword, text).second)
            throw_input_error("'{}' is given twice, once as {}", stem, keyword);
    }
    return params;
}

std::shared_ptr<Running> open_sketch(
    std::optional<std::string> sketch_name, const std::optional<DictManifest>& manifest,
    Texts params, const Texts& input_files, const std::map<std::string, py::buffer>& buffers,
    const std::map<std::string, Value>& device_arrays, const std::optional<std::string>& resume,
    std::optional<uint64_t> seed, const std::string& backend, bool debug, const Sweep& sweep,
    const std::vector<std::string>& own_keywords) {
    // Python's buffers can be read only here, with the GIL.
    std::map<std::string, HostArray> arrays;
    for (const auto& [field, values] : buffers) arrays.emplace(field, host_array_of(values));
    return on_device([&](Device& device) {
        if (!sketch_name && !manifest) {
            if (!resume) throw_input_error("name a sketch, or a checkpoint to resume");
            sketch_name = sketch_of_checkpoint(*resume);
        }
        SketchFiles files = manifest ? SketchFiles::from_dict(manifest->first, manifest->second)
                                     : SketchFiles::find(*sketch_name);
        const Sketch sketch = files.load();
        const std::optional<bool> split = take_split(sketch, params);
        const auto digest = [&] {
            CallDigest all(sketch.digest, params, input_files, arrays, resume, seed, backend, debug,
                           sweep);
            for (const auto& [field, values] : device_arrays)
                all.add(CallDigest(field, download(device, values->array())).hash());
            return all;
        };
        std::vector<std::string> notes;
        std::optional<Sharing> sharing;
        if (split != false)
            sharing = share_simulation(split.has_value(), digest,
                                       files_read_by(sketch, input_files, resume), notes);

        std::shared_ptr<Running> running;
        const auto start = [&] {
            RunOptions options{.backend = parse_backend(backend),
                               .seed = seed.value_or(0),
                               .params = by_param_name(sketch, params),
                               .recalls_tuning = true,
                               .debug = debug ? std::make_shared<DebugLog>() : nullptr,
                               .sweep = sweep,
                               .ranks = sharing ? sharing->ranks : nullptr};
            CheckpointFiles checkpoints(options.ranks.get());
            checkpoints.protect(files);
            if (resume) {
                Checkpoint saved = checkpoints.resume(*resume);
                saved.seed = seed.value_or(saved.seed);
                options.resume = std::make_shared<Checkpoint>(std::move(saved));
            }
            apply_preset(sketch, options);
            std::ranges::move(ambiguous_keywords(sketch, own_keywords, options.params, sweep),
                              std::back_inserter(notes));
            for (const auto& [field, file] : input_files)
                options.inputs.emplace(field, load_input(sketch, field, file, options));
            for (auto& [field, values] : arrays)
                options.inputs.emplace(field, as_input(sketch, field, std::move(values)));
            for (const auto& [field, values] : device_arrays)
                options.device_inputs.emplace(field, values->array());
            for (const auto& [field, loaded] : options.inputs)
                notes.insert(notes.end(), loaded.notes.begin(), loaded.notes.end());
            std::shared_ptr<DebugLog> log = options.debug;
            SketchRun simulation(device, sketch, std::move(options));
            std::ranges::move(simulation.notes(), std::back_inserter(notes));
            if (sharing && sharing->ranks->rank() > 0) notes.clear();
            running = held(Running{std::move(simulation), std::move(log), std::move(notes),
                                   std::move(checkpoints), sharing});
        };
        sharing ? sharing->run_agreed(start) : start();
        return running;
    });
}

}  // namespace runnel::python
