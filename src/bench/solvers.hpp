#pragma once

#include "bench/bench.hpp"

// The benchmarks of src/runnel/solvers.

namespace runnel::bench {

using Report = const std::function<void(const Row&)>&;

void run_mri(Device& device, const Settings& settings, Report report);
void run_align(Device& device, const Settings& settings, Report report);
void run_kmeans(Device& device, const Settings& settings, Report report);
void run_black_scholes(Device& device, const Settings& settings, Report report);
void run_monte_carlo(Device& device, const Settings& settings, Report report);
void run_radon(Device& device, const Settings& settings, Report report);
void run_iradon(Device& device, const Settings& settings, Report report);

/// Reports the row as skipped if the fragment back end was asked for.
bool skips(const Settings& settings, Row row, Report report);
/// In 10^9 a second.
double rate_of(Device& device, double items, const std::function<void()>& work);

}  // namespace runnel::bench
