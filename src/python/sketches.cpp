#include <chrono>

#include "python/bindings.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/ops/kernel/axis_view.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/run/checkpoint_files.hpp"
#include "runnel/sketch/run/stability_watch.hpp"

namespace runnel::python {
namespace {

using Texts = std::map<std::string, std::string>;

/// Ctrl-C is seen between batches of steps, which grow until they take this long.
constexpr std::chrono::milliseconds batch_time{50};

struct Running {
    SketchRun simulation;
    std::shared_ptr<DebugLog> log;
    std::vector<std::string> notes;
    CheckpointFiles checkpoints;
    int64_t batch = 1;
};

/// `sketch_name` may be left out if there is a checkpoint to resume, since that names its sketch.
std::shared_ptr<Running> open_sketch(std::optional<std::string> sketch_name, const Texts& params,
                                     const Texts& input_files,
                                     const std::map<std::string, py::buffer>& buffers,
                                     const std::map<std::string, Value>& device_arrays,
                                     const std::optional<std::string>& resume,
                                     std::optional<uint64_t> seed, const std::string& backend,
                                     bool debug) {
    // Python's buffers can be read only here, with the GIL.
    std::map<std::string, HostArray> arrays;
    for (const auto& [field, values] : buffers) arrays.emplace(field, host_array_of(values));
    return on_device([&](Device& device) {
        RunOptions options{.backend = parse_backend(backend),
                           .seed = seed.value_or(0),
                           .params = params,
                           .recalls_tuning = true,
                           .debug = debug ? std::make_shared<DebugLog>() : nullptr};
        CheckpointFiles checkpoints;
        if (resume) {
            Checkpoint saved = checkpoints.resume(*resume);
            saved.seed = seed.value_or(saved.seed);
            if (!sketch_name) sketch_name = source_of(saved);
            options.resume = std::make_shared<Checkpoint>(std::move(saved));
        }
        if (!sketch_name) throw_input_error("name a sketch, or a checkpoint to resume");
        SketchFiles files = SketchFiles::find(*sketch_name);
        const Sketch sketch = files.load();
        checkpoints.protect(files);
        for (const auto& [field, file] : input_files)
            options.inputs.emplace(field, load_field(sketch, field, file));
        for (auto& [field, values] : arrays) {
            options.inputs.emplace(field, as_input(sketch, field, std::move(values)));
        }
        for (const auto& [field, values] : device_arrays)
            options.device_inputs.emplace(field, values->array());
        std::vector<std::string> notes;
        for (const auto& [field, loaded] : options.inputs)
            notes.insert(notes.end(), loaded.notes.begin(), loaded.notes.end());
        std::shared_ptr<DebugLog> log = options.debug;
        SketchRun simulation(device, sketch, std::move(options));
        std::ranges::move(simulation.notes(), std::back_inserter(notes));
        return held(Running{std::move(simulation), std::move(log), std::move(notes),
                            std::move(checkpoints)});
    });
}

void take_batches(Running& running, int64_t steps) {
    SketchRun& simulation = running.simulation;
    simulation.expect(steps);
    // Batches are multiples of the fusion depth, so that every launch of a fused kernel is full.
    int64_t unit = 1;
    for (const PassReport& pass : simulation.passes())
        unit = std::max<int64_t>(unit, pass.steps_per_pass);
    // Checking stability between batches costs time, so only a long call does it.
    const auto watched_from = std::chrono::steady_clock::now() + 4 * batch_time;
    std::optional<StabilityWatch> watch;
    while (steps != 0) {
        stop_if_asked();
        const int64_t batch = std::min(steps, unit * running.batch);
        const auto began = std::chrono::steady_clock::now();
        simulation.step(batch);
        simulation.finish();
        steps -= batch;
        const auto taken = std::chrono::steady_clock::now() - began;
        if (taken < batch_time && batch == unit * running.batch) running.batch *= 2;
        if (taken > 4 * batch_time) running.batch = ceil_div(running.batch, 2);
        if (steps == 0 || began + taken < watched_from) continue;
        if (!watch) watch.emplace(simulation);
        watch->check_if_due();
    }
    simulation.require_stable();
}

std::map<std::string, TypedValue> params_of(const SketchRun& simulation) {
    std::map<std::string, TypedValue> values;
    for (const ParamSpec& param : simulation.sketch().params)
        values[param.name] = typed_value(param, simulation.params().at(param.name));
    return values;
}

/// Wraps a function as a method that runs on the device's thread.
template <typename Result, typename... Arguments>
auto as_job(Result (*work)(Running&, Arguments...)) {
    return [work](Running& running, Arguments... arguments) {
        if constexpr (std::is_void_v<Result>) {
            run_job([&] { work(running, arguments...); });
        } else {
            return on_device([&](Device&) { return work(running, arguments...); });
        }
    };
}

using Name = const std::string&;

void set_params(Running& running, const Texts& params) {
    running.simulation.set_params(params, "to ask for that, call restart() in place of set()");
    running.batch = 1;
}

void restart(Running& running, const Texts& params) {
    running.simulation.restart(params);
    running.checkpoints.forget();
    running.batch = 1;
}

std::map<std::string, double> metrics_of(Running& running) {
    std::map<std::string, double> values;
    for (const MetricSpec& metric : running.simulation.sketch().metrics)
        values[metric.name] = running.simulation.metric(metric.name);
    return values;
}

std::vector<std::string> fields_of(Running& running) {
    return names_of(running.simulation.sketch().fields);
}

/// A copy on the device, since the next step reuses the field's own memory.
Value snapshot(Running& running, Name field) {
    SketchRun& simulation = running.simulation;
    const Array values = simulation.field(field);
    simulation.finish();
    return value_of(the_device(),
                    copy_of(the_device(), values).reshaped(simulation.shape_of(field)));
}

std::vector<std::string> take_printed(Running& running) {
    if (!running.log) return {};
    DebugLog log = std::exchange(*running.log, {});
    if (log.dropped > 0) log.lines.push_back(format_text("({} more lines)", log.dropped));
    return log.lines;
}

HostArray render(Running& running, std::optional<std::array<int, 2>> size,
                 const std::optional<std::string>& colormap, std::optional<ValueRange> range) {
    ViewSettings settings = default_view_settings(running.simulation);
    if (size) std::tie(settings.width, settings.height) = std::tuple_cat(*size);
    settings.colormap = colormap.value_or(settings.colormap);
    if (range) settings.range = range;
    return download(the_device(), draw_view(the_device(), running.simulation, settings).pixels);
}

}  // namespace

void bind_sketches(py::module_& module) {
    py::class_<Running, std::shared_ptr<Running>>(module, "Running")
        .def(py::init(&open_sketch))
        .def_property_readonly("notes",
                               [](const Running& running) {
                                   py::list notes;
                                   for (const std::string& note : running.notes)
                                       notes.append(message_text(note));
                                   return notes;
                               })
        .def("step", as_job(take_batches))
        .def("set", as_job(set_params))
        .def("restart", as_job(restart))
        .def("metrics", as_job(metrics_of))
        .def("fields", as_job(fields_of))
        .def("take_printed", as_job(take_printed))
        .def("render", as_job(render))
        .def("params", as_job(+[](Running& running) { return params_of(running.simulation); }))
        .def("step_index",
             as_job(+[](Running& running) { return running.simulation.step_index(); }))
        .def("read",
             as_job(+[](Running& running, Name field) { return running.simulation.read(field); }))
        .def("write",
             [](Running& running, Name field, const py::buffer& values) {
                 HostArray copy = host_array_of(values);
                 run_job([&] { running.simulation.write(field, std::move(copy)); });
             })
        .def("snapshot", as_job(snapshot))
        .def("write_on_device",
             [](Running& running, Name field, const NdArray& values) {
                 perform([&](Device&) { running.simulation.write(field, values.array()); });
             })
        .def("checkpoint", as_job(+[](Running& running, Name path) {
                 return running.checkpoints.save(path, running.simulation.checkpoint());
             }));
    module.def("sketches", builtin_sketch_names);
    module.def("save_picture", [](Name path, const py::buffer& pixels) {
        stage_picture(path, host_array_of(pixels)).commit();
    });
}

}  // namespace runnel::python
