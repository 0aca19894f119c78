#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/run/runner.hpp"
#include "runnel/sketch/state/live_rows.hpp"

namespace runnel {

void SketchRun::start_again(ParamValues chosen, const std::map<std::string, Array>& inputs,
                            uint64_t seed) {
    Runner& runner = *runner_;
    State& state = runner.state;
    state.members = {{runner.resolve(chosen), seed}};
    runner.chosen = std::move(chosen);
    runner.options.seed = seed;
    state.step = 0;
    state.start_timelines();
    state.op_notes.clear();
    state.failure.reset();
    state.publish_members();
    state.abandon_drafts();

    for (Field& field : state.fields) {
        state.send_home(field);
        const auto input = inputs.find(field.name());
        field.frozen = input != inputs.end();
        field.frozen ? field.copy_from(padded_to_capacity(state, field.name(), input->second))
                     : field.clear();
    }
    for (const auto& [name, values] : inputs) {
        const PopulationSpec* population = population_of(sketch(), name);
        if (population == nullptr) continue;
        Field& count = state.field(population->name);
        count.upload(HostArray({1}, std::vector{static_cast<int32_t>(values.shape().front())}));
        count.frozen = true;
    }
    start_populations(state);
    for (const std::string& name : fields_written_by(sketch().measure))
        state.field(name).frozen = false;
    runner.compiled->init.value().run_once();
    for (Field& field : state.fields) field.frozen = false;
    ++state.version;
    runner.require_float_metrics(true);
    if (const auto problem = runner.unmet_requirement()) throw InputError(*problem);
}

}  // namespace runnel
