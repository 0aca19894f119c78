#pragma once

#include <array>

#include "runnel/io/arrays/loaded_array.hpp"

namespace runnel {

/// The field that says where a set of particles is.
struct ParticlePositions {
    ArrayParts values;
    /// How many of its first components are coordinates: 1 to 3.
    int axes = 3;
    /// It is the very array that is being saved.
    bool is_own = false;
};

/// Where an array's values lie in space, for the formats that say so.
struct ArrayGeometry {
    /// The axes of its grid, after which there may be one of components. With 0, up to three axes
    /// are taken for the grid's.
    int axes = 0;
    /// An axis of an ensemble's members comes before the grid's.
    bool has_members = false;
    /// x first. Cell i is centred at origin + (i + 0.5) * spacing.
    std::array<double, 3> spacing{1, 1, 1};
    std::array<double, 3> origin{};
    /// The members have different spacings or origins.
    bool differs_by_member = false;
    /// Set if each row is a particle.
    std::optional<ParticlePositions> positions;
    /// The set that the rows belong to, if its particles are born and die.
    std::string set;
    /// The components' names, if they have any.
    std::vector<std::string> columns;
};

/// An array to save, and where.
struct ArrayOutput {
    /// It may name an array after a colon.
    std::filesystem::path path;
    /// The array's name in a file that holds several, unless the path gives one.
    std::string name;
    ArrayParts values;
    SaveOptions options;
    ArrayGeometry geometry;
};

}  // namespace runnel
