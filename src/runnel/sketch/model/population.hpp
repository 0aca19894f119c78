#pragma once

#include <string>
#include <vector>

#include "runnel/core/fail.hpp"
#include "runnel/sketch/model/formula.hpp"

namespace runnel {

/// Particles that are born and die. The live ones fill the first rows of its fields, and the other
/// rows are zero.
struct PopulationSpec {
    /// Also the name of a metric, and of an int field of one cell, that count the live particles.
    std::string name;
    Origin origin;
    /// They have one axis, whose length is the capacity.
    std::vector<std::string> fields;
    /// How many are alive before `[[init]]`.
    Formula alive;
};

struct Sketch;
struct NeighborsPassSpec;

/// The population that has this among its `fields`, or null.
const PopulationSpec* population_of(const Sketch& sketch, const std::string& field);

/// Whether the pass measures distances in doubles, as it does if either set's positions are.
bool searches_in_doubles(const Sketch& sketch, const NeighborsPassSpec& search);

}  // namespace runnel
