#include <fcntl.h>

#include <chrono>

#include "python/running.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/named.hpp"
#include "runnel/io/array_outputs.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/ops/kernel/axis_view.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/run/stability_watch.hpp"

namespace runnel::python {
namespace {

/// Ctrl-C is seen between batches of steps, which grow until they take this long.
constexpr std::chrono::milliseconds batch_time{50};
/// Windows get their frames between batches, so these are then shorter.
constexpr std::chrono::milliseconds viewed_batch_time{10};

void serve_windows(Running& running) {
    for (LiveFeed& window : running.windows)
        window.serve(the_device(), running.simulation, running.version);
    running.windows.remove_if([](const LiveFeed& window) { return window.is_closed(); });
}

void take_batches(Running& running, int64_t steps) {
    SketchRun& simulation = running.simulation;
    simulation.expect(steps);
    // Batches are multiples of the fusion depth, so that every launch of a fused kernel is full.
    int64_t unit = 1;
    for (const PassReport& pass : simulation.passes())
        unit = std::max<int64_t>(unit, pass.steps_per_pass);
    if (running.sharing) unit = std::ranges::max(gather_values(*simulation.ranks(), unit));
    std::chrono::duration<double> elapsed{};
    std::optional<StabilityWatch> watch;
    while (steps != 0) {
        if (!running.sharing) stop_if_asked();
        const int64_t batch = std::min(steps, unit * running.batch);
        const auto began = std::chrono::steady_clock::now();
        ++running.version;
        simulation.step(batch);
        on_every_rank(simulation.ranks(), [&] { simulation.finish(); });
        steps -= batch;
        std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
        // All ranks must take the same batches, so they go by the slowest one's clock.
        if (running.sharing)
            taken = decltype(taken)(running.sharing->agree_on_batch(taken.count()));
        elapsed += taken;
        const auto wanted = running.windows.empty() ? batch_time : viewed_batch_time;
        if (taken < wanted && batch == unit * running.batch) running.batch *= 2;
        if (taken > 4 * wanted) running.batch = ceil_div(running.batch, 2);
        serve_windows(running);
        // Checking stability between batches costs time, so only a long call does it.
        if (steps == 0 || elapsed < 4 * batch_time) continue;
        if (!watch) watch.emplace(simulation);
        watch->check_if_due();
    }
    simulation.require_stable();
}

/// A param's one value, or the components of a vector.
using Components = std::vector<TypedValue>;

/// Each param's value for all the members; or for each of them, if the sweep changes it.
std::map<std::string, std::variant<Components, std::vector<Components>>> params_of(
    const SketchRun& simulation) {
    const NameSet varied = variation_of(simulation.sketch(), simulation.sweep()).params;
    std::map<std::string, std::variant<Components, std::vector<Components>>> values;
    for (const ParamSpec& param : simulation.sketch().params) {
        if (param.is_component() || is_internal(param)) continue;
        const bool varies = varied.contains(param.name);
        std::vector<Components> members(varies ? simulation.members() : 1);
        for (int64_t member = 0; member < std::ssize(members); ++member) {
            for (const double number : numbers_of(param, simulation.member_params(member)))
                members[member].push_back(typed_value(param, number));
        }
        if (varies) {
            values[param.name] = std::move(members);
        } else {
            values[param.name] = std::move(members[0]);
        }
    }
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

/// Runs `work`, which all ranks must do with these arguments if the simulation is split.
template <typename... Arguments>
void run_together(Running& running, std::string_view call, const std::function<void()>& work,
                  const Arguments&... arguments) {
    running.sharing ? running.sharing->run(call, CallDigest(arguments...), work) : work();
}

/// As `as_job`, through `run_together`. `call` is what the user calls, for messages.
template <typename Result, typename... Arguments>
auto as_shared_job(std::string_view call, Result (*work)(Running&, Arguments...)) {
    return [call, work](Running& running, Arguments... arguments) {
        if constexpr (std::is_void_v<Result>) {
            run_job([&] {
                run_together(
                    running, call, [&] { work(running, arguments...); }, arguments...);
            });
        } else {
            std::optional<Result> result;
            run_job([&] {
                run_together(
                    running, call, [&] { result.emplace(work(running, arguments...)); },
                    arguments...);
            });
            return std::move(*result);
        }
    };
}

using Name = const std::string&;

void write_field(Running& running, Name field, HostArray values) {
    const auto write = [&] { running.simulation.write(field, std::move(values)); };
    run_together(running, "simulation[...] = ...", write, field, values);
    ++running.version;
}

/// This rank's rows of the field, as the first and the one past the last.
std::pair<int64_t, int64_t> rows_of(Running& running, Name field) {
    const std::vector<IndexRange> slabs = running.simulation.slabs_of(field);
    if (slabs.empty()) return {0, running.simulation.shape_of(field).front()};
    const IndexRange own = slabs.at(running.simulation.ranks()->rank());
    return {own.first, own.end()};
}

void write_slab(Running& running, Name field, HostArray values) {
    SketchRun& simulation = running.simulation;
    if (simulation.slabs_of(field).empty()) return write_field(running, field, std::move(values));
    run_together(
        running, "set_slab()", [&] { simulation.write_slab(field, std::move(values)); }, field);
}

void save_fields(Running& running, const std::vector<std::string>& fields, Name path) {
    if (fields.size() > 1 && !holds_several_arrays(output_target(path).file))
        throw_input_error("{}: a file of this format holds one field", path);
    std::vector<ArrayOutput> outputs;
    outputs.reserve(fields.size());
    for (const std::string& field : fields)
        outputs.push_back(running.simulation.output(field, path));
    std::vector<PendingFile> files = stage_outputs(outputs, running.simulation.ranks());
    on_first_rank(running.simulation.ranks(), [&] {
        for (PendingFile& file : files) file.commit();
    });
}

void set_params(Running& running, const Texts& params) {
    const Sketch& sketch = running.simulation.sketch();
    if (params.contains("seed") && find_named(sketch.params, "seed") == nullptr)
        throw_input_error("a run keeps its seed; restart(seed=...) starts again with another");
    running.simulation.set_params(by_param_name(sketch, params),
                                  "to ask for that, call restart() in place of set()");
    ++running.version;
    running.batch = 1;
}

void restart(Running& running, const Texts& params) {
    running.simulation.restart(by_param_name(running.simulation.sketch(), params));
    running.checkpoints.forget();
    ++running.version;
    running.batch = 1;
}

/// Each metric's name and its members' values. The components of a vector follow each other.
std::vector<std::pair<std::string, std::vector<double>>> metrics_of(Running& running) {
    std::vector<std::pair<std::string, std::vector<double>>> values;
    for (const MetricSpec& metric : running.simulation.sketch().metrics)
        values.emplace_back(metric.name, running.simulation.member_metrics(metric.name));
    return values;
}

/// Each member's time; empty if the sketch has none.
std::vector<double> time_of(Running& running) {
    SketchRun& simulation = running.simulation;
    return simulation.sketch().time ? simulation.member_metrics("t") : std::vector<double>{};
}

std::vector<std::string> fields_of(Running& running) {
    std::vector<std::string> names;
    for (const FieldSpec& field : running.simulation.sketch().fields) {
        if (!field.is_scratch) names.push_back(field.name);
    }
    return names;
}

/// A copy on the device, since the next step reuses the field's own memory.
Value snapshot(Running& running, Name field) {
    SketchRun& simulation = running.simulation;
    const Array values = simulation.field(field);
    simulation.finish();
    return value_of(the_device(),
                    copy_of(the_device(), values).reshaped(simulation.shape_of(field)));
}

/// The caller keeps its own descriptor of the socket.
void add_window(Running& running, int socket, Name field) {
    running.windows.emplace_back(fcntl(socket, F_DUPFD_CLOEXEC, 0), running.simulation.sketch(),
                                 field);
    try {
        serve_windows(running);
    } catch (const Error&) {
        running.windows.pop_back();
        throw;
    }
}

std::vector<std::string> take_lines(DebugLog& kept) {
    DebugLog log = std::exchange(kept, {});
    if (log.dropped > 0) log.lines.push_back(format_text("({} more lines)", log.dropped));
    return log.lines;
}

std::vector<std::string> take_printed(Running& running) {
    return running.log ? take_lines(*running.log) : std::vector<std::string>{};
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
        .def_property_readonly("is_split",
                               [](const Running& running) { return running.sharing.has_value(); })
        .def("step", as_shared_job("step()", take_batches))
        .def("set", as_shared_job("set()", set_params))
        .def("restart", as_shared_job("restart()", restart))
        .def("metrics", as_shared_job("simulation.metrics", metrics_of))
        .def("time", as_shared_job("simulation.t", time_of))
        .def("fields", as_job(fields_of))
        .def("take_printed", as_job(take_printed))
        .def("add_window", as_job(add_window))
        .def("serve_windows", as_job(serve_windows))
        .def("render", as_shared_job("render()", render))
        .def("params", as_job(+[](Running& running) { return params_of(running.simulation); }))
        .def("sweep", as_job(+[](Running& running) { return running.simulation.sweep(); }))
        .def("step_index",
             as_job(+[](Running& running) { return running.simulation.step_index(); }))
        .def("read",
             as_shared_job(
                 "simulation[...]",
                 +[](Running& running, Name field) { return running.simulation.read(field); }))
        .def("rows", as_job(rows_of))
        .def("read_slab",
             as_shared_job(
                 "slab()",
                 +[](Running& running, Name field) { return running.simulation.read_slab(field); }))
        .def("write_slab",
             [](Running& running, Name field, const py::buffer& values) {
                 HostArray copy = host_array_of(values);
                 run_job([&] { write_slab(running, field, std::move(copy)); });
             })
        .def("save", as_shared_job("save()", save_fields))
        .def("write",
             [](Running& running, Name field, const py::buffer& values) {
                 HostArray copy = host_array_of(values);
                 run_job([&] { write_field(running, field, std::move(copy)); });
             })
        .def("snapshot", as_shared_job("field()", snapshot))
        .def("write_on_device",
             [](Running& running, Name field, const NdArray& values) {
                 if (running.sharing)
                     return run_job([&] {
                         write_field(running, field, download(the_device(), values.array()));
                     });
                 perform([&](Device&) {
                     running.simulation.write(field, values.array());
                     ++running.version;
                 });
             })
        .def("checkpoint", as_shared_job(
                               "checkpoint()", +[](Running& running, Name path) {
                                   return running.checkpoints.save(path, running.simulation);
                               }));
    py::class_<DebugLog, std::shared_ptr<DebugLog>>(module, "DebugLog")
        .def(py::init<>())
        .def("take_printed",
             [](DebugLog& log) { return on_device([&](Device&) { return take_lines(log); }); });
    module.def("sketches", builtin_sketch_names);
    module.def("save_picture", [](Name path, const py::buffer& pixels) {
        stage_picture(path, host_array_of(pixels)).commit();
    });
}

}  // namespace runnel::python
