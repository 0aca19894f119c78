#pragma once

#include <memory>

#include "runnel/io/arrays/array_output.hpp"

namespace runnel {

class SeriesDatasets;

/// A VTKHDF file that gains a frame at a time. The frames that it has stay readable however the
/// process ends. With ranks, calls are collective unless they say otherwise.
class VtkhdfSeries {
public:
    VtkhdfSeries(std::filesystem::path path, Communicator* ranks);
    ~VtkhdfSeries();

    /// Opens the file that is there, and gives the steps of its frames. If it is not a series of
    /// just these arrays, there are none, and nothing is open.
    std::vector<int64_t> open(const std::vector<ArrayOutput>& outputs);
    /// Whether an open file's frame has the present values of these arrays.
    bool holds(int64_t frame, const std::vector<ArrayOutput>& outputs);
    /// Cuts an open file after its first frames, of which one must stay.
    void keep(int64_t frames);
    /// Leaves the file as it is. It is not collective.
    void close();

    /// Adds a frame. Unless a file is open, this one replaces what is there.
    void add(const std::vector<ArrayOutput>& outputs, int64_t step, double time);
    /// Waits until the frames are on the disk. It is not collective.
    void sync() const;

private:
    std::filesystem::path path_;
    Communicator* ranks_;
    bool is_open_ = false;
    /// The number of particles in the last frame. The next can share its cells if it has as many.
    int64_t last_particles_ = -1;
    /// Only on rank 0.
    std::unique_ptr<SeriesDatasets> datasets_;
};

}  // namespace runnel
