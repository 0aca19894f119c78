#pragma once

#include "runnel/io/arrays/array_output.hpp"
#include "runnel/io/hdf5/hdf5_writer.hpp"

// What one frame of a VTKHDF file holds, whether it stands alone or in a series.

namespace runnel {

/// Attributes of a dataset that tell Runnel how to read the field back.
constexpr const char* complex_attribute = "RunnelComplex";
constexpr const char* shape_attribute = "RunnelShape";

/// An array as VTK takes it.
struct VtkArray {
    /// One dataset, or one for each member of an ensemble.
    std::vector<std::string> paths;
    ArrayParts values;
    /// Those of a dataset. It has the bytes of `values`, but VTK has no bools or complex numbers.
    DType dtype;
    Shape shape;
    /// The field's shape, if the dataset lacks some of its axes of length 1.
    Shape field_shape;
};

class VtkFrame {
public:
    /// Refuses arrays that cannot share one file.
    VtkFrame(const std::vector<ArrayOutput>& outputs, Communicator* ranks);

    /// The number of particles; nothing for a grid.
    std::optional<int64_t> particles;
    /// The fields, and the particles' points.
    std::vector<VtkArray> arrays;
    /// A vertex for each particle, which follows from their number.
    std::vector<VtkArray> cells;

    /// Adds the groups, with their attributes.
    void add_groups(Hdf5Writer& writer) const;
    /// The attributes that `add_groups` gives /VTKHDF, as far as they are numbers.
    std::vector<std::pair<const char*, HostArray>> attributes() const;

private:
    /// x first.
    std::array<int64_t, 3> size_{1, 1, 1};
    std::array<double, 3> first_center_{};
    std::array<double, 3> spacing_{1, 1, 1};
};

/// The datasets of an UnstructuredGrid that each hold the number of particles.
constexpr std::array<const char*, 3> vtk_count_paths{
    "VTKHDF/NumberOfPoints", "VTKHDF/NumberOfCells", "VTKHDF/NumberOfConnectivityIds"};

/// Gives one of the array's datasets the attributes that it needs to be read back.
void mark_dataset(hid_t dataset, const VtkArray& array);

/// Reads a whole dataset of integers.
std::vector<int64_t> read_integers(hid_t parent, const std::string& path);

}  // namespace runnel
