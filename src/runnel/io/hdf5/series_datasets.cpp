#include "runnel/io/hdf5/series_datasets.hpp"

#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

const std::string steps_group = "VTKHDF/Steps";
const std::string time_table = steps_group + "/Values";
/// Runnel's own addition, by which a resumed run finds its place.
const std::string step_table = steps_group + "/RunnelSteps";

/// The table of where a field's values start in each frame of particles.
std::string offsets_path_of(const std::string& path) {
    return steps_group + "/PointDataOffsets" + path.substr(path.rfind('/'));
}

bool is_field_path(const std::string& path) {
    return path.starts_with("VTKHDF/PointData/");
}

void require_series(bool is_so) {
    if (!is_so) throw_input_error("it is not a series of these fields");
}

}  // namespace

std::map<std::string, SeriesDatasets::Dataset> SeriesDatasets::layout_for(const VtkFrame& frame) {
    constexpr int64_t table_chunk = 512;
    const Dataset table{Rows::frames, DType::int64, {table_chunk}};
    std::map<std::string, Dataset> layout{
        {time_table, {Rows::frames, DType::float64, {table_chunk}}}, {step_table, table}};
    // A set that keeps its count has one chunk for each frame, and a small one may grow.
    const int64_t chunk_rows = std::max<int64_t>(frame.particles.value_or(0), 4096);
    for (const VtkArray& array : frame.arrays) {
        Shape chunk = frame.particles ? with_rows(array.shape, chunk_rows) : array.shape;
        if (!frame.particles) chunk.insert(chunk.begin(), 1);
        for (const std::string& path : array.paths) {
            layout[path] = {frame.particles ? Rows::points : Rows::frames, array.dtype, chunk,
                            &array};
            if (frame.particles && is_field_path(path)) layout[offsets_path_of(path)] = table;
        }
    }
    if (!frame.particles) return layout;
    for (const VtkArray& array : frame.cells) {
        const bool has_end = array.shape.front() > *frame.particles;
        layout[array.paths.front()] = {
            has_end ? Rows::cell_ends : Rows::cells, array.dtype, {chunk_rows + (has_end ? 1 : 0)}};
    }
    for (const char* path : vtk_count_paths)
        layout[path] = {Rows::parts, DType::int64, {table_chunk}};
    for (const char* name : {"/PartOffsets", "/NumberOfParts", "/PointOffsets"})
        layout[steps_group + name] = table;
    // These have a column for each kind of cell list, of which an UnstructuredGrid has one.
    for (const char* name : {"/CellOffsets", "/ConnectivityIdOffsets"})
        layout[steps_group + name] = {Rows::frames, DType::int64, {table_chunk, 1}};
    return layout;
}

SeriesDatasets::SeriesDatasets(const std::filesystem::path& empty,
                               const std::filesystem::path& destination, const VtkFrame& frame)
    : writer_(empty, destination, Hdf5Writer::Start::growing) {
    // VTK's reader overruns a buffer if there are more `Values` than `NSteps`. These two come
    // early, so that they change at once.
    frame.add_groups(writer_);
    writer_.add_group(steps_group);
    set_frame_count();
    const std::map<std::string, Dataset> layout = layout_for(frame);
    const Dataset& times = layout.at(time_table);
    datasets_.try_emplace(time_table, writer_.add_growing(time_table, times.dtype, times.chunk),
                          times.rows);
    if (frame.particles) writer_.add_group(steps_group + "/PointDataOffsets");
    for (const auto& [path, dataset] : layout) {
        if (path == time_table) continue;
        Hdf5Id id = writer_.add_growing(path, dataset.dtype, dataset.chunk);
        if (dataset.array != nullptr) mark_dataset(id, *dataset.array);
        datasets_.try_emplace(path, std::move(id), dataset.rows);
    }
}

SeriesDatasets::SeriesDatasets(const std::filesystem::path& path, const VtkFrame& frame)
    : writer_(path, path, Hdf5Writer::Start::existing) {
    const std::map<std::string, Dataset> layout = layout_for(frame);
    require_series(datasets_below(writer_.root()).size() == layout.size());
    for (const auto& [name, dataset] : layout) {
        Hdf5Id id(H5Dopen2, writer_.root(), name.c_str(), H5P_DEFAULT);
        require_series(can_grow(id, dataset.dtype, with_rows(dataset.chunk, 1)));
        datasets_.try_emplace(name, std::move(id), dataset.rows);
    }
    const Hdf5Id root(H5Gopen2, writer_.root(), "VTKHDF", H5P_DEFAULT);
    for (const auto& [name, values] : frame.attributes()) {
        const HostArray reals = convert(values, DType::float64);
        require_series(std::ranges::equal(attribute_numbers(root, name), reals.values<double>()));
    }
    const std::vector<double> count =
        attribute_numbers(Hdf5Id(H5Gopen2, root, "Steps", H5P_DEFAULT), "NSteps");
    steps_ = read_integers(writer_.root(), step_table);
    // A killed run may have left the start of one more frame.
    require_series(count.size() == 1 && count[0] >= 1 &&
                   count[0] <= static_cast<double>(steps_.size()));
    steps_.resize(static_cast<size_t>(count[0]));
    require_series(std::ranges::adjacent_find(steps_, std::greater_equal()) == steps_.end());
    if (frame.particles) read_tables(std::ssize(steps_));
    for (const auto& [name, dataset] : datasets_)
        require_series(dataset_shape(dataset.first).front() >=
                       rows_for(dataset.second, std::ssize(steps_)));
}

void SeriesDatasets::read_tables(int64_t frames) {
    const std::vector<int64_t> parts = read_integers(writer_.root(), steps_group + "/PartOffsets");
    const std::vector<int64_t> counts = read_integers(writer_.root(), vtk_count_paths.front());
    require_series(std::ssize(parts) >= frames);
    Offsets next{.part = -1};
    for (const int64_t part : std::span(parts).first(frames)) {
        require_series(part >= 0 && part < std::ssize(counts) &&
                       (part == next.part || part == next.part + 1));
        require_series(counts[part] >= 0 && counts[part] <= UINT32_MAX);
        next = {part, next.first_point + next.count,
                next.first_cell + (part == next.part ? 0 : next.count), counts[part]};
        offsets_.push_back(next);
    }
}

int64_t SeriesDatasets::rows_for(Rows rows, int64_t frames) const {
    if (rows == Rows::frames) return frames;
    const Offsets& last = offsets_.at(frames - 1);
    if (rows == Rows::parts) return last.part + 1;
    if (rows == Rows::points) return last.first_point + last.count;
    return last.first_cell + last.count + (rows == Rows::cell_ends ? last.part + 1 : 0);
}

int64_t SeriesDatasets::particles_in(int64_t frame) const {
    return offsets_.empty() ? -1 : offsets_.at(frame).count;
}

Placement SeriesDatasets::place_of(const VtkArray& array, int64_t frame) const {
    const IndexRange rows = offsets_.empty()
                                ? IndexRange{frame, 1}
                                : IndexRange{offsets_.at(frame).first_point, particles_in(frame)};
    Placement placement;
    for (const std::string& path : array.paths)
        std::ranges::copy(placement_of(datasets_.at(path).first, rows),
                          std::back_inserter(placement));
    return placement;
}

template <typename T>
void SeriesDatasets::append(const std::string& path, T value) {
    const hid_t table = datasets_.at(path).first;
    const Shape shape = dataset_shape(table);
    const Shape one(shape.size(), 1);
    set_row_count(table, shape.front() + 1);
    hdf5(H5Dwrite, table, hdf5_type(dtype_of<T>()), hdf5_space(one),
         selected_box(table, with_rows(Shape(shape.size()), shape.front()), one), H5P_DEFAULT,
         &value);
}

std::vector<Placement> SeriesDatasets::begin_frame(const VtkFrame& frame, bool starts_part,
                                                   int64_t step, double time) {
    steps_.push_back(step);
    append(step_table, step);
    append(time_table, time);
    if (frame.particles) {
        const Offsets last = offsets_.empty() ? Offsets{.part = -1} : offsets_.back();
        offsets_.push_back({last.part + (starts_part ? 1 : 0), last.first_point + last.count,
                            last.first_cell + (starts_part ? last.count : 0), *frame.particles});
        append(steps_group + "/PartOffsets", offsets_.back().part);
        append(steps_group + "/NumberOfParts", int64_t{1});
        append(steps_group + "/PointOffsets", offsets_.back().first_point);
        append(steps_group + "/CellOffsets", offsets_.back().first_cell);
        append(steps_group + "/ConnectivityIdOffsets", offsets_.back().first_cell);
    }
    std::vector<Placement> placements;
    const auto grow = [&](const VtkArray& array) {
        Placement& placement = placements.emplace_back();
        for (const std::string& path : array.paths) {
            const int64_t rows = frame.particles ? array.shape.front() : 1;
            std::ranges::copy(writer_.grow(datasets_.at(path).first, rows),
                              std::back_inserter(placement));
            if (frame.particles && is_field_path(path))
                append(offsets_path_of(path), offsets_.back().first_point);
        }
    };
    std::ranges::for_each(frame.arrays, grow);
    if (starts_part) {
        std::ranges::for_each(frame.cells, grow);
        for (const char* path : vtk_count_paths) append(path, frame.particles.value());
    }
    set_frame_count();
    writer_.write_ahead();
    return placements;
}

void SeriesDatasets::set_frame_count() {
    set_attribute(Hdf5Id(H5Gopen2, writer_.root(), steps_group.c_str(), H5P_DEFAULT), "NSteps",
                  HostArray(Shape(), std::vector<int64_t>{std::ssize(steps_)}));
}

void SeriesDatasets::end_frame() {
    // After a power cut too, nothing may refer to a block that did not reach the disk.
    writer_.sync();
    writer_.commit();
}

void SeriesDatasets::keep(int64_t frames) {
    steps_.resize(frames);
    if (!offsets_.empty()) offsets_.resize(frames);
    set_frame_count();
    for (const auto& [path, dataset] : datasets_)
        set_row_count(dataset.first, rows_for(dataset.second, frames));
    writer_.commit_cut();
}

}  // namespace runnel
