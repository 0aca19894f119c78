#include "bench/problem.hpp"
#include "bench/timing.hpp"
#include "bench/workloads.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"

namespace runnel::bench {

void run_transfers(Device& device, const Settings& settings, Report report) {
    const int64_t size = choose_size(device, settings, int64_t{1} << 26, int64_t{1} << 20);
    const HostArray values = noise_array(device, {size}, 1);
    const Array array = upload(device, values);
    HostArray returned = download(device, array);
    const auto measure = [&](const char* variant, const Work& transfer) {
        const double seconds = median_seconds(device, transfer);
        if (!std::ranges::equal(returned.values<float>(), values.values<float>())) {
            throw_run_error("transfers: the values did not come back as they were");
        }
        report({.benchmark = "transfers",
                .variant = variant,
                .size = size,
                .rate = static_cast<double>(array.bytes()) / seconds / 1e9,
                .unit = "GB/s"});
    };
    measure("upload", [&] { upload_into(device, array, values); });
    measure("download", [&] { download_into(device, returned, array); });
    measure("download-new", [&] { returned = download(device, array); });
}

}  // namespace runnel::bench
