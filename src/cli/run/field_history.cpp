#include "cli/run/field_history.hpp"

#include <fstream>

#include "cli/run/step_log.hpp"
#include "runnel/core/named.hpp"
#include "runnel/io/array_outputs.hpp"
#include "runnel/io/formats/trajectory.hpp"
#include "runnel/io/formats/xyz_frame.hpp"
#include "runnel/io/hdf5/vtkhdf.hpp"
#include "runnel/io/hdf5/vtkhdf_series.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "runnel/sketch/model/dependencies.hpp"

namespace runnel::cli {
namespace {

/// The number of atoms in every frame of the field; nothing if they are born and die.
std::optional<int64_t> fixed_atoms(SketchRun& simulation, const std::string& field) {
    if (population_of(simulation.sketch(), field) != nullptr) return std::nullopt;
    return simulation.shape_of(field)[0];
}

/// The `Properties=` of an XYZ text's first frame.
std::string_view properties_in(std::string_view xyz) {
    xyz.remove_prefix(std::min(xyz.size(), xyz.find("Properties=")));
    return xyz.substr(0, xyz.find_first_of(" \n"));
}

class Trajectory : public FieldHistory {
public:
    Trajectory(SketchRun& simulation, const std::vector<FieldFile>& fields)
        : FieldHistory(simulation, fields),
          log_(path(), "", skipper(fixed_atoms(simulation, fields.front().field)),
               simulation.ranks()) {}

    void resume(bool is_changed) override {
        const std::string present = frame();
        on_first_rank(simulation_.ranks(), [&] {
            std::ifstream input(path(), std::ios::binary);
            std::string title;
            std::getline(std::getline(input, title), title);
            if (has_contents(path()) && properties_in(title) != properties_in(present))
                move_other_run_aside(path());
        });
        const StepLog::Matches matches = [&](const std::string& saved) { return saved == present; };
        log_.resume(simulation_.step_index(),
                    is_changed || has_measured_field() ? nullptr : matches);
    }

    void record() override {
        if (log_.wants(simulation_.step_index())) log_.add(simulation_.step_index(), frame());
    }

    void sync() const override { log_.sync(); }

private:
    static StepLog::SkipRecord skipper(std::optional<int64_t> atoms) {
        return [atoms](std::istream& input) { return skip_trajectory_frame(input, atoms); };
    }

    /// Empty, except on rank 0.
    std::string frame() const {
        const std::string text = xyz_frame(outputs(), simulation_.ranks());
        return text.empty() ? text : trajectory_frame(text, simulation_.step_index());
    }

    StepLog log_;
};

class TimeSeries : public FieldHistory {
public:
    TimeSeries(SketchRun& simulation, const std::vector<FieldFile>& fields)
        : FieldHistory(simulation, fields), series_(path(), simulation.ranks()) {}

    void resume(bool is_changed) override {
        Communicator* ranks = simulation_.ranks();
        if (!ask_first_rank(ranks, [&] { return has_contents(path()); })) return;
        const int64_t step = simulation_.step_index();
        const std::vector<ArrayOutput> present = outputs();
        const std::vector<int64_t> steps = series_.open(present);
        const int64_t kept = std::ranges::upper_bound(steps, step) - steps.begin();
        const bool can_compare =
            kept > 0 && steps[kept - 1] == step && !is_changed && !has_measured_field();
        const bool is_own = kept > 0 && (!can_compare || series_.holds(kept - 1, present));
        series_.close();
        on_first_rank(ranks, [&] {
            if (!is_own) return move_other_run_aside(path());
            prepare_to_cut(path(), step, steps[kept - 1], steps.back(), can_compare);
        });
        if (!is_own) return;
        if (series_.open(present) != steps)
            throw_run_error("{}: another program is changing it", path().string());
        series_.keep(kept);
        last_step_ = steps[kept - 1];
    }

    void record() override {
        if (simulation_.step_index() <= last_step_) return;
        last_step_ = simulation_.step_index();
        series_.add(outputs(), last_step_,
                    has_one_time() ? simulation_.member_metrics("t").front()
                                   : static_cast<double>(last_step_));
    }

    void sync() const override { series_.sync(); }

private:
    /// Whether the sketch has a time, and an ensemble's members all have the same one.
    bool has_one_time() const {
        const Sketch& sketch = simulation_.sketch();
        for (int64_t member = 1; sketch.time && member < simulation_.members(); ++member) {
            if (sketch.has_adaptive_step() ||
                simulation_.member_params(member).at("dt") != simulation_.params().at("dt"))
                return false;
        }
        return sketch.time.has_value();
    }

    VtkhdfSeries series_;
    int64_t last_step_ = -1;
};

}  // namespace

FieldHistory::FieldHistory(SketchRun& simulation, std::vector<FieldFile> fields)
    : simulation_(simulation),
      fields_(std::move(fields)),
      path_(output_target(fields_.front().file).file) {}

std::vector<ArrayOutput> FieldHistory::outputs() const {
    std::vector<ArrayOutput> outputs;
    outputs.reserve(fields_.size());
    for (const auto& [field, file] : fields_) outputs.push_back(simulation_.output(field, file));
    return named_in_file(std::move(outputs));
}

bool FieldHistory::has_measured_field() const {
    const NameSet measured = fields_written_by(simulation_.sketch().measure);
    return std::ranges::any_of(
        fields_, [&](const FieldFile& output) { return measured.contains(output.field); });
}

std::unique_ptr<FieldHistory> history_of(SketchRun& simulation,
                                         const std::vector<FieldFile>& fields) {
    if (names_xyz(fields.front().file)) return std::make_unique<Trajectory>(simulation, fields);
    return std::make_unique<TimeSeries>(simulation, fields);
}

void require_no_history(SketchRun& simulation, const FieldFile& output) {
    const std::optional<int64_t> atoms = fixed_atoms(simulation, output.field);
    on_first_rank(simulation.ranks(), [&] {
        const std::filesystem::path file = output_target(output.file).file;
        std::ifstream input(file, std::ios::binary);
        const bool is_trajectory = names_xyz(file) && skip_trajectory_frame(input, atoms);
        if (!is_trajectory && !is_vtkhdf_series(file)) return;
        throw_input_error(
            "{}: one frame would replace it, and it is a {}; give --every to continue it, or "
            "choose another name",
            file.string(), is_trajectory ? "trajectory" : "time series");
    });
}

}  // namespace runnel::cli
