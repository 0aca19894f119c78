#pragma once

#include "runnel/sketch/state/state.hpp"

// A population's fields, of which only the first rows hold live particles. Given any other field,
// these functions take all its rows.

namespace runnel {

/// The count in each member of the run, which waits for the device.
std::vector<int32_t> live_counts(State& state, const std::string& population);

/// As `State::shape_of`. For a population's field it waits too, except in an ensemble, whose
/// fields keep all their rows.
Shape live_shape(State& state, const std::string& field);
/// As `Field::ordered` and `Field::download`.
Array live_values(State& state, const std::string& field);
HostArray download_live(State& state, const std::string& field);

/// The values followed by rows of zeros up to the capacity, if they are fewer. A device's array is
/// then also cast to the field's dtype.
HostArray padded_to_capacity(State& state, const std::string& field, HostArray values);
Array padded_to_capacity(State& state, const std::string& field, const Array& values);

/// Zeroes the rows past the live particles, on the device.
void clear_dead_rows(State& state, const std::string& field);

/// Sets how many are alive, before `[[init]]`. A population whose fields were given, resumed or
/// carried on keeps its count.
void start_populations(State& state);
/// If the field is a population's count, refuses values that it cannot have.
void check_live_count(State& state, const std::string& field, const HostArray& values);
/// If the field is a population's count, which has been changed, zeroes the rows past it.
void clear_rows_past_count(State& state, const std::string& field);

}  // namespace runnel
