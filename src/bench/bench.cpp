#include "bench/bench.hpp"

#include "bench/ceilings.hpp"
#include "bench/heat.hpp"
#include "bench/lbm3d.hpp"
#include "bench/lennard_jones.hpp"
#include "bench/matmul_ladder.hpp"
#include "bench/nbody.hpp"
#include "bench/op_cases.hpp"

namespace runnel::bench {
namespace {

void run_ceilings(Device& device, const Settings& /*settings*/,
                  const std::function<void(const Row&)>& report) {
    report(measure_copy(device));
    report(measure_fma(device));
}

}  // namespace

const std::vector<Benchmark>& benchmarks() {
    static const std::vector<Benchmark> all = with_op_benchmarks({
        {"ceilings", "The device's memory and arithmetic speed, at fixed sizes", run_ceilings},
        {"matmul", "A float32 matrix product, from the CPU to the tuned kernel", run_matmul},
        {"heat", "The heat sketch, a 5-point stencil, on each back end", run_heat},
        {"nbody", "The nbody sketch, all-pairs gravity, on each back end", run_nbody},
        {"lbm3d", "The lbm3d sketch, a D3Q19 lattice, on each back end", run_lbm3d},
        {"lennard-jones", "The lennard-jones sketch, a liquid in a cell list", run_lennard_jones},
    });
    return all;
}

}  // namespace runnel::bench
