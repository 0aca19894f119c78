#include "bench/bench.hpp"

#include "bench/ceilings.hpp"
#include "bench/matmul_ladder.hpp"
#include "bench/op_cases.hpp"
#include "bench/workloads.hpp"

namespace runnel::bench {

const std::vector<Benchmark>& benchmarks() {
    static const std::vector<Benchmark> all = with_op_benchmarks({
        {"ceilings", "The device's memory and arithmetic speed, at fixed sizes", run_ceilings},
        {"matmul", "A float32 matrix product, from the CPU to the tuned kernel", run_matmul},
        {"matmul-deep", "A 64x64 product with very long sums", run_deep_matmul},
        {"transfers", "Uploads and downloads of float32, with ordinary host memory", run_transfers},
        {"heat", "The heat sketch, a 5-point stencil, on each back end", run_heat},
        {"heat-unfused", "The same, with one step for each trip to memory", run_unfused_heat},
        {"gray-scott", "The gray-scott sketch, a stencil on two fields", run_gray_scott},
        {"nine-point", "A 9-point stencil with clamped edges, on an odd grid", run_nine_point},
        {"heat3d", "The heat3d sketch, a 7-point stencil with clamped edges", run_heat3d},
        {"cahn-hilliard", "Phase separation, a step of two passes", run_cahn_hilliard},
        {"maxwell3d", "Light on a 3-D Yee grid, two passes of vectors", run_maxwell3d},
        {"waves", "The wave equation in a varying medium", run_waves},
        {"acoustic3d", "The same in 3-D, with a stencil of radius 4", run_acoustic3d},
        {"fdtd", "The fdtd sketch, two passes with absorbing layers", run_fdtd},
        {"seismic", "The seismic sketch, of radius 4 with a recording pass", run_seismic},
        {"cavity", "The cavity sketch, a D2Q9 lattice", run_cavity},
        {"wind-tunnel", "The wind-tunnel sketch, that lattice with an obstacle", run_wind_tunnel},
        {"tsunami", "The tsunami sketch, finite volumes in two stages", run_tsunami},
        {"lenia", "The lenia sketch, a sum over a ring of radius 12", run_lenia},
        {"smoke", "The smoke sketch, advection and a Fourier solver", run_smoke},
        {"fdtd-step", "The time of a step of fdtd, at its default size", run_fdtd_step},
        {"smoke-step", "The time of a step of smoke, at its default size", run_smoke_step},
        {"nbody", "The nbody sketch, all-pairs gravity, on each back end", run_nbody},
        {"lbm3d", "The lbm3d sketch, a D3Q19 lattice, on each back end", run_lbm3d},
        {"lbm3d-half", "The same, with its populations stored as halves", run_half_lbm3d},
        {"lennard-jones", "The lennard-jones sketch, a liquid in a cell list", run_lennard_jones},
        {"mri", "F^H d on a cube, from the CPU to the tuned kernel", run_mri},
        {"radon", "Projections of a square from as many angles", run_radon},
        {"iradon", "Their filtered back-projection", run_iradon},
        {"black-scholes", "Float32 options, without and with the Greeks", run_black_scholes},
        {"monte-carlo", "Barrier options, on 100,000 paths of 50 dates", run_monte_carlo},
        {"align", "Local scores of proteins against a database of uneven lengths", run_align},
        {"kmeans", "One iteration, in 32 dimensions with 64 clusters", run_kmeans},
    });
    return all;
}

}  // namespace runnel::bench
