#include "runnel/library/simulation.hpp"

#include "runnel/cluster/agreement.hpp"
#include "runnel/cluster/rank_devices.hpp"
#include "runnel/cluster/ranks.hpp"
#include "runnel/core/named.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/run/checkpoint_files.hpp"

namespace runnel {
namespace {

void require_same_start(Communicator& ranks, const Sketch& sketch,
                        const SimulationOptions& options) {
    require_same_sketch(ranks, sketch);
    std::string text = format_text("{} {} {} {} {}", name_of(options.backend),
                                   options.seed.has_value(), options.seed.value_or(0),
                                   options.debug != nullptr, options.resume.value_or("").string());
    for (const auto& [name, value] : options.params) text += format_text("\n{}={}", name, value);
    for (const auto& [field, values] : options.inputs) {
        const std::string_view bytes(reinterpret_cast<const char*>(values.bytes().data()),
                                     values.bytes().size());
        text += format_text("\n{} {} {}", field, describe(values.shape()),
                            std::hash<std::string_view>{}(bytes));
    }
    require_same(ranks, "options or inputs for a Simulation", text);
    if (options.resume) require_same_file(ranks, *options.resume);
}

}  // namespace

int this_rank() {
    return launched_ranks() ? launched_ranks()->rank() : 0;
}

int rank_count() {
    return launched_ranks() ? launched_ranks()->size() : 1;
}

DeviceOptions device_options_for_rank(DeviceOptions options) {
    return device_for_rank(launched_ranks().get(), std::move(options));
}

Simulation::Simulation(Device& device, const std::string& sketch, SimulationOptions options)
    : device_(&device) {
    SketchFiles files = SketchFiles::find(sketch);
    Sketch loaded = files.load();
    const std::shared_ptr<Communicator> ranks = options.split ? launched_ranks() : nullptr;
    if (ranks) require_same_start(*ranks, loaded, options);
    checkpoints_ = std::make_unique<CheckpointFiles>(ranks.get());
    checkpoints_->protect(files);
    RunOptions wanted{.backend = options.backend,
                      .seed = options.seed.value_or(0),
                      .params = std::move(options.params),
                      .recalls_tuning = true,
                      .debug = std::move(options.debug),
                      .ranks = ranks};
    for (auto& [field, values] : options.inputs) {
        wanted.inputs.emplace(field, as_input(loaded, field, std::move(values)));
    }
    if (options.resume) {
        Checkpoint saved = checkpoints_->resume(*options.resume);
        saved.seed = options.seed.value_or(saved.seed);
        wanted.resume = std::make_shared<Checkpoint>(std::move(saved));
    }
    run_ = std::make_unique<SketchRun>(device, std::move(loaded), std::move(wanted));
}

Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::step(int64_t steps) {
    run_->step(steps);
}

void Simulation::finish() {
    run_->require_stable();
}

int64_t Simulation::step_index() const {
    return run_->step_index();
}

double Simulation::param(const std::string& name) const {
    const ParamSpec* param = find_named(run_->sketch().params, name);
    if (param == nullptr)
        throw InputError(unknown("param", name, visible_param_names(run_->sketch())));
    if (param->is_vector())
        throw_input_error("{} is a vector; ask for a component, such as {}", name,
                          param->components[0]);
    return run_->params().at(name);
}

void Simulation::set_param(const std::string& name, std::string_view text) {
    run_->set_params({{name, std::string(text)}}, "restart() takes such a param");
}

void Simulation::restart(const std::map<std::string, std::string>& params) {
    run_->restart(params);
    checkpoints_->forget();
}

Array Simulation::field(const std::string& name) {
    return run_->field(name).reshaped(run_->shape_of(name));
}

HostArray Simulation::read(const std::string& field) {
    return run_->read(field);
}

void Simulation::write(const std::string& field, HostArray values) {
    run_->write(field, std::move(values));
}

void Simulation::write(const std::string& field, const Array& values) {
    run_->write(field, values);
}

double Simulation::metric(const std::string& name) {
    return run_->metric(name);
}

Array Simulation::draw(int width, int height) {
    ViewSettings settings = default_view_settings(*run_);
    settings.width = width;
    settings.height = height;
    return draw_view(*device_, *run_, settings).pixels;
}

void Simulation::save_checkpoint(const std::filesystem::path& path) {
    if (auto moved = checkpoints_->save(path, *run_)) saving_notes_.push_back(std::move(*moved));
}

std::vector<std::string> Simulation::notes() const {
    std::vector<std::string> notes = run_->notes();
    notes.insert(notes.end(), saving_notes_.begin(), saving_notes_.end());
    return notes;
}

}  // namespace runnel
