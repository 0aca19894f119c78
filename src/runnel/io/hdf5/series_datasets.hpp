#pragma once

#include <map>

#include "runnel/io/hdf5/vtk_frame.hpp"

namespace runnel {

/// The datasets of a VTKHDF time series. A grid's arrays have a row for each frame. Those of
/// particles have the frames' rows one after another, and tables in `Steps` say where each starts.
/// A *part* is a list of cells, which the frames share until the number of particles changes.
class SeriesDatasets {
public:
    /// Lays out an empty file for such frames.
    SeriesDatasets(const std::filesystem::path& empty, const std::filesystem::path& destination,
                   const VtkFrame& frame);
    /// Opens a series. It throws an InputError if that is not one of such frames.
    SeriesDatasets(const std::filesystem::path& path, const VtkFrame& frame);

    const std::vector<int64_t>& steps() const { return steps_; }
    /// The number of a frame's particles; -1 for a grid.
    int64_t particles_in(int64_t frame) const;
    /// Where one of a frame's arrays lies.
    Placement place_of(const VtkArray& array, int64_t frame) const;

    /// Allocates the next frame, and gives the places of its arrays, followed by those of its
    /// cells if it `starts_part`. The file on the disk does not show it yet.
    std::vector<Placement> begin_frame(const VtkFrame& frame, bool starts_part, int64_t step,
                                       double time);
    /// Makes the frame part of the file, once its arrays are written.
    void end_frame();
    void keep(int64_t frames);

    Hdf5Writer& writer() { return writer_; }

private:
    /// Where a frame of particles lies.
    struct Offsets {
        int64_t part = 0;
        int64_t first_point = 0;
        int64_t first_cell = 0;
        int64_t count = 0;
    };
    /// What a dataset has a row for.
    enum class Rows { frames, parts, points, cells, cell_ends };
    struct Dataset {
        Rows rows;
        DType dtype;
        /// The shape of the rows that are allocated together.
        Shape chunk;
        const VtkArray* array = nullptr;
    };

    static std::map<std::string, Dataset> layout_for(const VtkFrame& frame);
    void read_tables(int64_t frames);
    /// The rows that the first so many frames take.
    int64_t rows_for(Rows rows, int64_t frames) const;
    template <typename T>
    void append(const std::string& path, T value);
    void set_frame_count();

    Hdf5Writer writer_;
    std::map<std::string, std::pair<Hdf5Id, Rows>> datasets_;
    std::vector<int64_t> steps_;
    /// Empty for a grid.
    std::vector<Offsets> offsets_;
};

}  // namespace runnel
