#include "runnel/io/hdf5/vtkhdf.hpp"

#include "runnel/core/text.hpp"
#include "runnel/io/hdf5/hdf5_reader.hpp"
#include "runnel/io/hdf5/vtk_frame.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

constexpr const char* points_name = "Points";

/// The frames of a series; nothing for a file without time.
std::optional<int64_t> frames_in(hid_t root) {
    if (object_kind(root, "Steps") != H5I_GROUP) return std::nullopt;
    const std::vector<double> count =
        attribute_numbers(Hdf5Id(H5Gopen2, root, "Steps", H5P_DEFAULT), "NSteps");
    const auto frames = count.empty() ? std::nullopt : as_integer(count.front(), 1, INT32_MAX);
    if (!frames) throw_input_error("its time series has no frames");
    return frames;
}

int64_t entry_of(hid_t root, const std::string& path, int64_t index) {
    const std::vector<int64_t> entries = read_integers(root, path);
    if (index >= std::ssize(entries) || entries[index] < 0 || entries[index] > INT64_MAX / 4)
        throw_input_error("it is damaged: {} has no sound entry {}", path, index);
    return entries[index];
}

/// The rows of a point array that hold a frame. A grid has one row for each frame.
IndexRange rows_of_frame(hid_t root, const std::string& name, int64_t frame, bool is_grid) {
    const std::string offsets = "Steps/PointDataOffsets/" + name;
    const bool has_offsets = object_kind(root, offsets) == H5I_DATASET;
    if (is_grid) return {has_offsets ? entry_of(root, offsets, frame) : frame, 1};
    if (entry_of(root, "Steps/NumberOfParts", frame) != 1)
        throw_input_error("its frames are in several parts, which Runnel does not read");
    return {entry_of(root, has_offsets ? offsets : "Steps/PointOffsets", frame),
            entry_of(root, "NumberOfPoints", entry_of(root, "Steps/PartOffsets", frame))};
}

/// Gives the box the shape that its field had when Runnel saved it.
void restore_field_shape(hid_t dataset, DatasetBox& box) {
    box.holds_pairs = !attribute_numbers(dataset, complex_attribute).empty();
    if (box.holds_pairs) {
        if (box.shape.empty() || box.shape.back() != 2)
            throw_input_error("it is damaged: its complex numbers are not pairs");
        box.shape.pop_back();
    }
    Shape saved;
    for (const double length : attribute_numbers(dataset, shape_attribute))
        saved.push_back(as_integer(length, 0, INT32_MAX).value_or(0));
    const auto squeezed = [](Shape shape) {
        std::erase(shape, 1);
        return shape;
    };
    if (!saved.empty() && squeezed(saved) == squeezed(box.shape)) box.shape = saved;
}

/// Narrows a box of the points to x and y, if they all have a z of 0.
void drop_flat_z(hid_t root, DatasetBox& box) {
    if (box.shape.size() != 2 || box.shape[1] != 3) return;
    DatasetBox heights = box;
    heights.start[1] = 2;
    heights.count[1] = heights.shape[1] = 1;
    const StoredArray z = stored_box(Hdf5Id(H5Dopen2, root, points_name, H5P_DEFAULT), heights);
    if (z.read({0, box.shape[0]}, DType::float64).largest() == 0) box.count[1] = box.shape[1] = 2;
}

}  // namespace

bool names_vtkhdf(const std::filesystem::path& path) {
    return lower_case(path.extension().string()) == ".vtkhdf";
}

void check_vtkhdf(const std::vector<ArrayOutput>& outputs) {
    const VtkFrame checked(outputs, nullptr);
}

StoredArray open_vtkhdf(const std::filesystem::path& path, const std::string& name,
                        const LoadOptions& options) {
    const Hdf5Id file = open_to_read(path);
    if (object_kind(file, "VTKHDF") != H5I_GROUP)
        throw_input_error("it has no group VTKHDF; give a plain HDF5 file the extension .h5");
    const Hdf5Id root(H5Gopen2, file, "VTKHDF", H5P_DEFAULT);
    std::vector<std::string> names;
    if (object_kind(root, "PointData") == H5I_GROUP)
        names = datasets_below(Hdf5Id(H5Gopen2, root, "PointData", H5P_DEFAULT));
    const bool offers_points = object_kind(root, points_name) == H5I_DATASET &&
                               std::ranges::count(names, points_name) == 0;
    if (offers_points) names.emplace_back(points_name);
    if (names.empty()) throw_input_error("it has no point data, which is all that Runnel reads");
    const std::string chosen = choose_array(names, name, options.field_name, ".vtkhdf");
    const std::string place =
        offers_points && chosen == points_name ? chosen : "PointData/" + chosen;

    Hdf5Id dataset(H5Dopen2, root, place.c_str(), H5P_DEFAULT);
    const Shape shape = dataset_shape(dataset);
    DatasetBox box{Shape(shape.size()), shape, shape};
    const std::optional<int64_t> frames = frames_in(root);
    if (frames) {
        const bool is_grid = attribute_text(root, "Type") == "ImageData";
        const IndexRange rows = rows_of_frame(root, chosen, *frames - 1, is_grid);
        if (shape.empty() || rows.end() > shape.front())
            throw_input_error("it is damaged: '{}' lacks the last frame", chosen);
        box.start.front() = rows.first;
        box.count.front() = box.shape.front() = rows.count;
        if (is_grid) box.shape.erase(box.shape.begin());
    }
    restore_field_shape(dataset, box);
    if (place == points_name && options.field_components == 2) drop_flat_z(root, box);
    StoredArray stored = stored_box(std::move(dataset), box);
    if (frames > 1) stored.notes.push_back(format_text("took the last of its {} frames", *frames));
    return stored;
}

PendingFile stage_vtkhdf(const std::filesystem::path& path, const std::vector<ArrayOutput>& outputs,
                         Communicator* ranks) {
    const VtkFrame frame = naming_file(path, [&] { return VtkFrame(outputs, ranks); });
    std::vector<VtkArray> arrays = frame.arrays;
    arrays.insert(arrays.end(), frame.cells.begin(), frame.cells.end());
    const HostArray count({1}, std::vector{frame.particles.value_or(0)});
    for (const char* name : vtk_count_paths) {
        if (frame.particles) arrays.push_back({{name}, parts_of(count, ranks), count.dtype(), {1}});
    }

    std::vector<Placement> placements(arrays.size());
    PendingFile file = pending_on_first_rank(ranks, path, [&](const PendingFile& made) {
        Hdf5Writer writer(made.temporary(), path, Hdf5Writer::Start::fixed);
        frame.add_groups(writer);
        for (size_t index = 0; index < arrays.size(); ++index) {
            const VtkArray& array = arrays[index];
            for (const std::string& name : array.paths) {
                const Hdf5Id dataset = writer.add_dataset(name, array.dtype, array.shape);
                mark_dataset(dataset, array);
                std::ranges::copy(placement_of(dataset), std::back_inserter(placements[index]));
            }
        }
        writer.finish();
    });
    SharedFile shared(file.temporary(), path, ranks);
    for (size_t index = 0; index < arrays.size(); ++index)
        shared.write(arrays[index].values, placements[index]);
    shared.sync();
    on_first_rank(ranks, [&] { file.sync(); });
    return file;
}

bool is_vtkhdf_series(const std::filesystem::path& path) {
    try {
        return names_vtkhdf(path) && object_kind(open_to_read(path), "VTKHDF/Steps") == H5I_GROUP;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace runnel
