#include "bench/timing.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

namespace runnel::bench {
namespace {

constexpr double shortest_sample_seconds = 0.04;
constexpr double slow_sample_seconds = 0.15;

double seconds_of(const Work& work, int64_t times) {
    const auto start = std::chrono::steady_clock::now();
    work(times);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

double warm_up_seconds(const Device& device) {
    return device.engine().capabilities().software ? 0.05 : 0.5;
}

double median_seconds(const Work& work, double warm_up) {
    int64_t batch = 1;
    double latest = seconds_of(work, batch);
    for (double spent = latest; spent < warm_up || latest < shortest_sample_seconds;
         spent += latest) {
        if (latest < shortest_sample_seconds) batch *= 2;
        latest = seconds_of(work, batch);
    }

    std::vector<double> samples(latest < slow_sample_seconds ? 7 : 3);
    for (double& sample : samples) sample = seconds_of(work, batch) / static_cast<double>(batch);
    std::ranges::sort(samples);
    return samples[samples.size() / 2];
}

}  // namespace runnel::bench
