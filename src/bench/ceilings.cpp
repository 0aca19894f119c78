#include "bench/ceilings.hpp"

#include <bit>
#include <cmath>
#include <map>

#include "bench/problem.hpp"
#include "bench/timing.hpp"
#include "runnel/compute/transfer.hpp"

namespace runnel::bench {
namespace {

constexpr int64_t group_size = 512;

}  // namespace

Row measure_copy(Device& device) {
    const int64_t count = int64_t{1} << (device.engine().capabilities().software ? 22 : 26);
    Row row{.benchmark = "ceilings", .variant = "copy", .size = count, .unit = "GB/s"};
    const Array from = upload(device, noise_array(device, {count}, 1));
    const Array to = device.allocate(DType::float32, {count});
    const Kernel kernel =
        device.engine().kernel("bench/copy.comp", {{"THREADS", std::to_string(group_size)}});
    const int64_t piece = std::min(
        count,
        static_cast<int64_t>(std::bit_floor(device.engine().window_bytes() / sizeof(float))));
    const Work copy = [&] {
        for (int64_t done = 0; done < count; done += piece) {
            kernel.dispatch_linear(piece / 4 / group_size,
                                   {{"from", reads(from).window(done, piece)},
                                    {"to", writes(to).window(done, piece)}});
        }
    };

    copy();
    const HostArray copied = download(device, to);
    Comparison comparison;
    int64_t index = 0;
    for (const float value : copied.values<float>()) comparison.add(value, noise(index++, 1));
    row.error = comparison.checked_error(row, 0);

    const auto bytes = static_cast<double>(from.bytes() + to.bytes());
    row.rate = bytes / median_seconds(device, copy) / 1e9;
    row.share_of_ceiling = 1;
    return row;
}

double copy_rate(Device& device) {
    thread_local std::map<std::string, double> rates;
    if (!rates.contains(device.name())) rates.emplace(device.name(), measure_copy(device).rate);
    return rates.at(device.name());
}

Row measure_fma(Device& device) {
    constexpr int chains = 16;
    constexpr int links_per_round = 16;
    constexpr int rounds = 64;
    constexpr int links = rounds * links_per_round;
    // The factor is so near 1 that a skipped multiply-add would still show in the result.
    constexpr double factor = 1 - 1.0 / links;
    constexpr double addend = 1.0 / links;

    const int64_t threads = int64_t{1} << (device.engine().capabilities().software ? 12 : 21);
    Row row{.benchmark = "ceilings", .variant = "fma", .size = threads, .unit = "GFLOP/s"};
    const Array starts = upload(device, noise_array(device, {threads}, 1));
    const Array ends = device.allocate(DType::float32, {threads});
    const Kernel kernel = device.engine().kernel(
        "bench/fma.comp", {{"THREADS", std::to_string(group_size)},
                           {"CHAINS", std::to_string(chains)},
                           {"LINKS_PER_ROUND", std::to_string(links_per_round)}});
    const Work multiply_add = [&] {
        kernel.dispatch({threads / group_size, 1, 1}, {{"starts", reads(starts)},
                                                       {"ends", writes(ends)},
                                                       {"factor", factor},
                                                       {"addend", addend},
                                                       {"rounds", rounds}});
        device.engine().flush();
    };

    multiply_add();
    const HostArray results = download(device, ends);
    const double fixed_point = addend / (1 - factor);
    const double decay = std::pow(factor, links);
    Comparison comparison;
    for (const int64_t thread : spread_indices(threads, 1024)) {
        const double mean_start = noise(thread, 1) + (chains - 1) / 2.0;
        comparison.add(results.values<float>()[thread],
                       chains * (fixed_point + (mean_start - fixed_point) * decay));
    }
    row.error = comparison.checked_error(row, 1e-4);

    const double operations = 2.0 * chains * links * static_cast<double>(threads);
    row.rate = operations / median_seconds(device, multiply_add) / 1e9;
    row.share_of_ceiling = 1;
    return row;
}

void run_ceilings(Device& device, const Settings& /*settings*/, Report report) {
    report(measure_copy(device));
    report(measure_fma(device));
}

}  // namespace runnel::bench
