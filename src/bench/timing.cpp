#include "bench/timing.hpp"

#include <algorithm>
#include <chrono>
#include <vector>

namespace runnel::bench {
namespace {

constexpr double shortest_sample_seconds = 0.04;
constexpr double slow_sample_seconds = 0.15;

}  // namespace

double median_seconds(const Device& device, const Work& work, const Work& wait) {
    const auto seconds_of = [&](int64_t times) {
        const auto start = std::chrono::steady_clock::now();
        for (; times > 0; --times) work();
        wait();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    // A GPU needs time to raise its clocks; a software renderer needs far less.
    const double warm_up = device.engine().capabilities().software ? 0.05 : 0.5;
    int64_t batch = 1;
    double latest = seconds_of(batch);
    for (double spent = latest; spent < warm_up || latest < shortest_sample_seconds;
         spent += latest) {
        if (latest < shortest_sample_seconds) batch *= 2;
        latest = seconds_of(batch);
    }

    std::vector<double> samples(latest < slow_sample_seconds ? 7 : 3);
    for (double& sample : samples) sample = seconds_of(batch) / static_cast<double>(batch);
    std::ranges::sort(samples);
    return samples[samples.size() / 2];
}

double median_seconds(Device& device, const Work& work) {
    return median_seconds(device, work, [&] { device.finish(); });
}

double rate_of(Device& device, double items, const Work& work) {
    const double seconds = median_seconds(device, work);
    device.engine().pool().release();
    return items / seconds / 1e9;
}

}  // namespace runnel::bench
