#include "runnel/sketch/model/population.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

const PopulationSpec* population_of(const Sketch& sketch, const std::string& field) {
    for (const PopulationSpec& population : sketch.populations) {
        if (std::ranges::count(population.fields, field) > 0) return &population;
    }
    return nullptr;
}

bool searches_in_doubles(const Sketch& sketch, const NeighborsPassSpec& search) {
    const auto is_double = [&](const std::string& name) {
        return require_named(sketch.fields, name, "field").type.dtype == DType::float64;
    };
    return is_double(search.position) || is_double(search.listed_position());
}

}  // namespace runnel
