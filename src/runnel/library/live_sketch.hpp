#pragma once

#include <nlohmann/json.hpp>

#include "runnel/sketch/model/sketch.hpp"

// The sketch of a `LiveFrame` as JSON. Its formulas must all be numbers.

namespace runnel {

/// JSON has no NaN or infinity, so real numbers go as their bits.
nlohmann::json real_to_json(double value);
double real_from_json(const nlohmann::json& bits);

nlohmann::json sketch_to_json(const Sketch& sketch);
Sketch sketch_from_json(const nlohmann::json& saved);

}  // namespace runnel
