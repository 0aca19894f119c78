#include "runnel/sketch/run/population_inputs.hpp"

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/grid.hpp"

namespace runnel {
namespace {

std::optional<int64_t> given_rows(const Start& start, const std::string& field) {
    if (start.values.contains(field)) return start.values.at(field).shape()[0];
    if (start.device_values.contains(field)) return start.device_values.at(field).shape()[0];
    return std::nullopt;
}

}  // namespace

void count_given_particles(const Sketch& sketch, Start& start) {
    for (const PopulationSpec& population : sketch.populations) {
        if (given_rows(start, population.name)) {
            throw_input_error("'{}' takes no input: the rows of the input for '{}' set it",
                              population.name, population.fields.front());
        }
        std::optional<std::pair<std::string, int64_t>> first;
        for (const std::string& name : population.fields) {
            const std::optional<int64_t> rows = given_rows(start, name);
            if (!rows) continue;
            // A file's names for its rows would not follow the particles.
            start.labels.erase(name);
            if (!first) first.emplace(name, *rows);
            if (*rows == first->second) continue;
            throw_input_error("the input for '{}' has {} {}, but that for '{}' has {}",
                              first->first, first->second, population.name, name, *rows);
        }
        if (!first) continue;
        const FieldSpec& field = require_named(sketch.fields, first->first, "field");
        const int64_t capacity = grid_of(field, resolve_params(sketch, start.chosen)).cells();
        if (first->second > capacity) {
            const std::optional<std::string> param = field.shape[0].lone_name();
            throw_input_error("the input for '{}' has {} {}, and their capacity is {}{}",
                              field.name, first->second, population.name, capacity,
                              param ? "; --set a larger " + *param : "");
        }
        start.values.emplace(population.name,
                             HostArray({1}, std::vector{static_cast<int32_t>(first->second)}));
    }
}

}  // namespace runnel
