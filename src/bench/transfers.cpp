#include "bench/transfers.hpp"

#include "bench/problem.hpp"
#include "bench/timing.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"

namespace runnel::bench {

void run_transfers(Device& device, const Settings& settings,
                   const std::function<void(const Row&)>& report) {
    const int64_t size = choose_size(device, settings, int64_t{1} << 26, int64_t{1} << 20);
    const HostArray values = noise_array(device, {size}, 1);
    const Array array = upload(device, values);
    HostArray returned = download(device, array);
    const auto measure = [&](const char* variant, const std::function<void()>& transfer) {
        const Work work = [&](int64_t times) {
            for (; times > 0; --times) transfer();
            device.finish();
        };
        const double seconds = median_seconds(work, warm_up_seconds(device));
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
