#pragma once

#include "bench/bench.hpp"

// The benchmarks that bench.cpp lists by name. Those of plain ops are in op_cases.hpp.

namespace runnel::bench {

void run_heat(Device& device, const Settings& settings, Report report);
void run_gray_scott(Device& device, const Settings& settings, Report report);
/// The grid is `size` cells wide, and one cell less high.
void run_nine_point(Device& device, const Settings& settings, Report report);
void run_heat3d(Device& device, const Settings& settings, Report report);
void run_nbody(Device& device, const Settings& settings, Report report);
void run_lbm3d(Device& device, const Settings& settings, Report report);
void run_lennard_jones(Device& device, const Settings& settings, Report report);
/// Times an upload, a download into an existing host array, and a download into a new one.
void run_transfers(Device& device, const Settings& settings, Report report);
void run_mri(Device& device, const Settings& settings, Report report);
void run_align(Device& device, const Settings& settings, Report report);
void run_kmeans(Device& device, const Settings& settings, Report report);
void run_black_scholes(Device& device, const Settings& settings, Report report);
void run_monte_carlo(Device& device, const Settings& settings, Report report);
void run_radon(Device& device, const Settings& settings, Report report);
void run_iradon(Device& device, const Settings& settings, Report report);

}  // namespace runnel::bench
