#pragma once

#include "runnel/sketch/run/sketch_run.hpp"

// Fitting the user's arrays and settings to a sketch.

namespace runnel {

/// What a run starts from.
struct Start {
    /// The params that settings and files chose.
    ParamValues chosen;
    /// By field, in its type and shape.
    std::map<std::string, HostArray> values;
    /// In a split run, these stand in place of `values` and `patterns`.
    std::map<std::string, UnreadArray> unread;
    /// By field, in its shape but of any dtype.
    std::map<std::string, Array> device_values;
    /// By field: a pattern to centre in the grid.
    std::map<std::string, HostArray> patterns;
    /// By field: the names that its file gave the rows.
    std::map<std::string, std::vector<std::string>> labels;
    /// Things to tell the user.
    std::vector<std::string> notes;
    bool has_16_bit_picture = false;
};

/// Converts an input, and names the field if it cannot hold a value.
HostArray in_field_type(const FieldSpec& field, HostArray array);

/// What the field holds in an XYZ file, by its columns or else its name: "pos", "velo", "forces".
std::string atom_property_of(const FieldSpec& field);

Start fit_inputs(const Sketch& sketch, const std::map<std::string, std::string>& settings,
                 std::map<std::string, LoadedArray>&& inputs,
                 std::map<std::string, Array> device_inputs);

/// Collective. Each rank reads the rows that it has of the field, and stores them.
void read_own_rows(Field& field, const UnreadArray& values, Communicator* ranks);
/// The same from those rows themselves, in the field's dtype.
void store_own_rows(Field& field, const HostArray& own, Communicator* ranks);

/// A grid of zeros with the pattern in the middle.
HostArray centered(const HostArray& pattern, const Shape& grid);

}  // namespace runnel
