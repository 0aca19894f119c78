#include "runnel/io/hdf5/vtk_frame.hpp"

#include <numeric>

#include "runnel/core/fail.hpp"
#include "runnel/io/hdf5/hdf5_reader.hpp"
#include "runnel/io/streams/file_ranks.hpp"

namespace runnel {
namespace {

constexpr uint8_t vtk_vertex = 1;

/// The shape of one member of the output.
Shape member_shape(const ArrayOutput& output) {
    const Shape& shape = output.values.shape;
    return {shape.begin() + (output.geometry.has_members ? 1 : 0), shape.end()};
}

/// The output's grid, in NumPy order.
Shape grid_shape(const ArrayOutput& output) {
    Shape shape = member_shape(output);
    if (shape.empty() || shape.size() > 4) {
        throw_input_error(
            "a grid has 1 to 3 axes, and may have one of components; this array is {}; use .h5",
            describe(shape));
    }
    shape.resize(output.geometry.axes > 0 ? output.geometry.axes
                                          : std::min<size_t>(3, shape.size()));
    return shape;
}

/// The output whose grid, or whose particles, the file has.
const ArrayOutput& leading_output(const std::vector<ArrayOutput>& outputs) {
    return *std::ranges::max_element(outputs, {}, [](const ArrayOutput& output) {
        const auto& positions = output.geometry.positions;
        return std::pair(positions.has_value(), positions && positions->is_own);
    });
}

void require_alike(const ArrayOutput& first, const ArrayOutput& other) {
    const auto& [a, b] = std::tie(first.geometry, other.geometry);
    if (grid_shape(first) == grid_shape(other) && a.set == b.set) return;
    const auto place = [](const ArrayOutput& output) {
        const std::string size = describe(grid_shape(output));
        if (!output.geometry.set.empty()) return "of the set " + output.geometry.set;
        return output.geometry.positions ? format_text("of {} particles", size)
                                         : "on a grid of " + size;
    };
    throw_input_error(
        "it holds one grid or one set of particles, but '{}' is {}, and '{}' is {}; give each its "
        "own file",
        first.name, place(first), other.name, place(other));
}

/// A field's datasets, which have the axes of `points` and then one of components.
VtkArray field_array(const ArrayOutput& output, Shape points) {
    if (output.name.find('/') != std::string::npos || output.name == ".")
        throw_input_error("'{}' cannot name an array in it; use .h5 for groups", output.name);
    const DType dtype = output.values.dtype;
    VtkArray array{{}, output.values, dtype == DType::boolean ? DType::uint8 : real_dtype(dtype)};
    const Shape own = member_shape(output);
    const bool has_components = own.size() > grid_shape(output).size();
    if (has_components && is_complex(dtype))
        throw_input_error("it cannot hold vectors of complex numbers; use .h5");
    if (has_components) points.push_back(own.back());
    if (points != own) array.field_shape = own;
    if (is_complex(dtype)) points.push_back(2);
    array.shape = points;

    const std::string path = "VTKHDF/PointData/" + output.name;
    if (!output.geometry.has_members) array.paths.push_back(path);
    for (int64_t member = 0; output.geometry.has_members && member < output.values.shape[0];
         ++member)
        array.paths.push_back(format_text("{}[{}]", path, member));
    return array;
}

/// The positions as VTK's points, which have three coordinates.
VtkArray points_array(const ParticlePositions& positions) {
    const DType dtype = positions.values.dtype == DType::float32 ? DType::float32 : DType::float64;
    const Shape shape{positions.values.shape[0], 3};
    const auto give_rows = [positions, dtype](const RowSink& sink) {
        const int64_t components = element_count(with_rows(positions.values.shape, 1));
        positions.values.give_rows([&](int64_t first_row, const HostArray& given) {
            const HostArray rows = convert(given, dtype);
            const int64_t bytes = size_of(dtype);
            HostArray points(dtype, {rows.size() / components, 3});
            for (int64_t row = 0; row < points.shape()[0]; ++row) {
                std::memcpy(&points.bytes()[3 * row * bytes],
                            &rows.bytes()[components * row * bytes], positions.axes * bytes);
            }
            sink(first_row, points);
        });
    };
    return {{"VTKHDF/Points"}, {dtype, shape, give_rows}, dtype, shape};
}

/// A list that rank 0 makes a piece at a time. `fill` sets the values from an index on.
template <typename T>
VtkArray cell_list(const char* path, int64_t count, Communicator* ranks,
                   void (*fill)(std::span<T>, int64_t first)) {
    const auto give_rows = [=](const RowSink& sink) {
        constexpr int64_t piece_rows = 1 << 18;
        for (int64_t first = 0; first < count && is_first_rank(ranks); first += piece_rows) {
            HostArray piece(dtype_of<T>(), {std::min(piece_rows, count - first)});
            fill(piece.values<T>(), first);
            sink(first, piece);
        }
    };
    return {{path}, {dtype_of<T>(), {count}, give_rows}, dtype_of<T>(), {count}};
}

std::vector<VtkArray> vertex_cells(int64_t count, Communicator* ranks) {
    const auto counting = [](std::span<int64_t> values, int64_t first) {
        std::iota(values.begin(), values.end(), first);
    };
    const auto vertices = [](std::span<uint8_t> values, int64_t) {
        std::ranges::fill(values, vtk_vertex);
    };
    return {cell_list<int64_t>("VTKHDF/Connectivity", count, ranks, counting),
            cell_list<uint8_t>("VTKHDF/Types", count, ranks, vertices),
            cell_list<int64_t>("VTKHDF/Offsets", count + 1, ranks, counting)};
}

}  // namespace

VtkFrame::VtkFrame(const std::vector<ArrayOutput>& outputs, Communicator* ranks) {
    const ArrayOutput& first = leading_output(outputs);
    const ArrayGeometry& geometry = first.geometry;
    for (const ArrayOutput& output : outputs) require_alike(first, output);
    if (geometry.has_members && (geometry.positions || geometry.differs_by_member)) {
        throw_input_error(
            "it holds one grid or one set of particles, and each member of the ensemble has its "
            "own; use .h5");
    }
    if (!geometry.set.empty() && !geometry.positions) {
        throw_input_error(
            "nothing says where the {} are; give one of their fields the columns x and y, or use "
            ".h5",
            geometry.set);
    }
    Shape points = grid_shape(first);
    if (geometry.positions) {
        particles = points.front();
        arrays.push_back(points_array(*geometry.positions));
        cells = vertex_cells(*particles, ranks);
    } else {
        if (element_count(first.values.shape) == 0 || std::ranges::max(points) > INT32_MAX) {
            throw_input_error(
                "a grid's sides are from 1 to {} cells, and this array is {}; use .h5", INT32_MAX,
                describe(first.values.shape));
        }
        for (size_t axis = 0; axis < points.size(); ++axis) {
            size_[axis] = points[points.size() - 1 - axis];
            spacing_[axis] = geometry.spacing[axis];
            first_center_[axis] = geometry.origin[axis] + 0.5 * spacing_[axis];
        }
        // VTK's reader takes a dataset to have no axis for a side of one cell.
        std::erase(points, 1);
        if (points.empty()) points = {1};
    }
    for (const ArrayOutput& output : outputs) arrays.push_back(field_array(output, points));
}

std::vector<std::pair<const char*, HostArray>> VtkFrame::attributes() const {
    using Integers = std::vector<int64_t>;
    using Reals = std::vector<double>;
    const HostArray version({2}, Integers{2, 2});
    if (particles) return {{"Version", version}};
    return {{"Version", version},
            {"WholeExtent", {{6}, Integers{0, size_[0] - 1, 0, size_[1] - 1, 0, size_[2] - 1}}},
            {"Origin", {{3}, Reals(first_center_.begin(), first_center_.end())}},
            {"Spacing", {{3}, Reals(spacing_.begin(), spacing_.end())}},
            {"Direction", {{9}, Reals{1, 0, 0, 0, 1, 0, 0, 0, 1}}}};
}

void VtkFrame::add_groups(Hdf5Writer& writer) const {
    const Hdf5Id root = writer.add_group("VTKHDF");
    set_attribute(root, "Type", particles ? "UnstructuredGrid" : "ImageData");
    for (const auto& [name, values] : attributes()) set_attribute(root, name, values);
    writer.add_group("VTKHDF/PointData");
}

void mark_dataset(hid_t dataset, const VtkArray& array) {
    if (is_complex(array.values.dtype))
        set_attribute(dataset, complex_attribute, HostArray({}, std::vector<int32_t>{1}));
    if (!array.field_shape.empty())
        set_attribute(dataset, shape_attribute,
                      HostArray({std::ssize(array.field_shape)}, array.field_shape));
}

std::vector<int64_t> read_integers(hid_t parent, const std::string& path) {
    if (object_kind(parent, path) != H5I_DATASET)
        throw_input_error("it is damaged: it has no {}", path);
    Hdf5Id dataset(H5Dopen2, parent, path.c_str(), H5P_DEFAULT);
    const Shape shape = dataset_shape(dataset);
    const LoadedArray loaded = stored_box(std::move(dataset), {Shape(shape.size()), shape, shape})
                                   .load({.dtype = DType::int64});
    const std::span<const int64_t> values = loaded.array.values<int64_t>();
    return {values.begin(), values.end()};
}

}  // namespace runnel
