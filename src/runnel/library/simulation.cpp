#include "runnel/library/simulation.hpp"

#include "runnel/core/named.hpp"
#include "runnel/render/view.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/run/checkpoint_files.hpp"

namespace runnel {

Simulation::Simulation(Device& device, const std::string& sketch, SimulationOptions options)
    : device_(&device), checkpoints_(std::make_unique<CheckpointFiles>()) {
    SketchFiles files = SketchFiles::find(sketch);
    Sketch loaded = files.load();
    checkpoints_->protect(files);
    RunOptions wanted{.backend = options.backend,
                      .seed = options.seed.value_or(0),
                      .params = std::move(options.params),
                      .recalls_tuning = true,
                      .debug = std::move(options.debug)};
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
    if (auto moved = checkpoints_->save(path, run_->checkpoint()))
        saving_notes_.push_back(std::move(*moved));
}

std::vector<std::string> Simulation::notes() const {
    std::vector<std::string> notes = run_->notes();
    notes.insert(notes.end(), saving_notes_.begin(), saving_notes_.end());
    return notes;
}

}  // namespace runnel
