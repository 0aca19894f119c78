#pragma once

#include "bench/bench.hpp"

// The benchmarks that bench.cpp lists by name. Those of plain ops are in op_cases.hpp.

namespace runnel::bench {

void run_heat(Device& device, const Settings& settings, Report report);
/// The heat sketch, one step for each trip to memory.
void run_unfused_heat(Device& device, const Settings& settings, Report report);
void run_gray_scott(Device& device, const Settings& settings, Report report);
/// The grid is `size` cells wide, and one cell less high.
void run_nine_point(Device& device, const Settings& settings, Report report);
void run_heat3d(Device& device, const Settings& settings, Report report);
void run_cahn_hilliard(Device& device, const Settings& settings, Report report);
void run_maxwell3d(Device& device, const Settings& settings, Report report);
void run_waves(Device& device, const Settings& settings, Report report);
void run_acoustic3d(Device& device, const Settings& settings, Report report);
void run_fdtd(Device& device, const Settings& settings, Report report);
void run_seismic(Device& device, const Settings& settings, Report report);
void run_cavity(Device& device, const Settings& settings, Report report);
void run_wind_tunnel(Device& device, const Settings& settings, Report report);
void run_tsunami(Device& device, const Settings& settings, Report report);
void run_lenia(Device& device, const Settings& settings, Report report);
void run_smoke(Device& device, const Settings& settings, Report report);
/// These two give the time of a step, by default at the sketch's own size.
void run_fdtd_step(Device& device, const Settings& settings, Report report);
void run_smoke_step(Device& device, const Settings& settings, Report report);
void run_nbody(Device& device, const Settings& settings, Report report);
void run_lbm3d(Device& device, const Settings& settings, Report report);
void run_half_lbm3d(Device& device, const Settings& settings, Report report);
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
