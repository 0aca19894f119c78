#include "runnel/io/hdf5/vtkhdf_series.hpp"

#include "runnel/io/hdf5/series_datasets.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {

VtkhdfSeries::VtkhdfSeries(std::filesystem::path path, Communicator* ranks)
    : path_(std::move(path)), ranks_(ranks) {}

VtkhdfSeries::~VtkhdfSeries() = default;

std::vector<int64_t> VtkhdfSeries::open(const std::vector<ArrayOutput>& outputs) {
    close();
    is_open_ = ask_first_rank(ranks_, [&] {
        try {
            datasets_ = std::make_unique<SeriesDatasets>(path_, VtkFrame(outputs, ranks_));
        } catch (const InputError&) {
            return false;
        }
        return true;
    });
    return from_first_rank(ranks_, datasets_ ? datasets_->steps() : std::vector<int64_t>());
}

bool VtkhdfSeries::holds(int64_t frame, const std::vector<ArrayOutput>& outputs) {
    const VtkFrame present(outputs, ranks_);
    std::vector<Placement> placements(present.arrays.size());
    const bool is_alike = ask_first_rank(ranks_, [&] {
        if (datasets_->particles_in(frame) != present.particles.value_or(-1)) return false;
        naming_file(path_, [&] {
            for (size_t index = 0; index < placements.size(); ++index)
                placements[index] = datasets_->place_of(present.arrays[index], frame);
        });
        return true;
    });
    SharedFile shared(path_, path_, ranks_);
    for (size_t index = 0; index < placements.size() && is_alike; ++index) {
        if (!shared.holds(present.arrays[index].values, placements[index])) return false;
    }
    return is_alike;
}

void VtkhdfSeries::keep(int64_t frames) {
    on_first_rank(ranks_, [&] {
        naming_file(path_, [&] { datasets_->keep(frames); });
        last_particles_ = datasets_->particles_in(frames - 1);
    });
    last_particles_ = from_first_rank(ranks_, std::vector{last_particles_}).front();
}

void VtkhdfSeries::close() {
    datasets_.reset();
    is_open_ = false;
    last_particles_ = -1;
}

void VtkhdfSeries::add(const std::vector<ArrayOutput>& outputs, int64_t step, double time) {
    const VtkFrame frame(outputs, ranks_);
    const bool starts_part = frame.particles && *frame.particles != last_particles_;
    std::vector<VtkArray> arrays = frame.arrays;
    if (starts_part) arrays.insert(arrays.end(), frame.cells.begin(), frame.cells.end());

    const auto lay_out = [&](const PendingFile& made) {
        datasets_ = std::make_unique<SeriesDatasets>(made.temporary(), path_, frame);
    };
    PendingFile first = is_open_ ? PendingFile() : pending_on_first_rank(ranks_, path_, lay_out);
    try {
        std::vector<Placement> placements(arrays.size());
        on_first_rank(ranks_, [&] {
            naming_file(path_, [&] {
                placements = datasets_->begin_frame(frame, starts_part, step, time);
            });
        });
        SharedFile shared(is_open_ ? path_ : first.temporary(), path_, ranks_);
        for (size_t index = 0; index < arrays.size(); ++index)
            shared.write(arrays[index].values, placements[index]);
        shared.sync();
        on_first_rank(ranks_, [&] {
            naming_file(path_, [&] { datasets_->end_frame(); });
            if (!is_open_) sync();
            first.commit();
        });
    } catch (const Error&) {
        if (datasets_) datasets_->writer().discard_space();
        throw;
    }
    is_open_ = true;
    last_particles_ = frame.particles.value_or(-1);
}

void VtkhdfSeries::sync() const {
    if (datasets_) datasets_->writer().sync();
}

}  // namespace runnel
