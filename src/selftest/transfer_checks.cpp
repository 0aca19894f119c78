#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"
#include "selftest/check.hpp"

namespace runnel::selftest {
namespace {

/// Uploads distinct words, has a kernel move them along, and counts those that come back wrong.
double words_lost(Device& device, int64_t count) {
    const auto word = [](int64_t index) { return static_cast<uint32_t>(index + 1) * 2654435761U; };
    constexpr int64_t skipped = 3;
    HostArray sent(DType::uint32, {skipped + count});
    int64_t index = 0;
    for (uint32_t& value : sent.values<uint32_t>()) value = word(index++);
    const Array moved = device.allocate(DType::uint32, {count});
    copy_elements(device, upload(device, sent), skipped, moved, 0, count);
    const HostArray returned = download(device, moved);
    double wrong = 0;
    index = skipped;
    for (const uint32_t value : returned.values<uint32_t>())
        wrong += value == word(index++) ? 0 : 1;
    return wrong;
}

Finding check_small_transfers(Device& device) {
    double wrong = 0;
    for (const int64_t count : {1, 2, 17, 4099, 262'147}) wrong += words_lost(device, count);
    const bool pins = device.engine().capabilities().features.pins_memory;
    return {pins ? "mapped downloads" : "the driver's copies", wrong};
}

Finding check_large_transfers(Device& device) {
    // Where buffers can import their memory, they do so only with this much in use.
    const bool imports =
        device.engine().capabilities().features.imports != gl::Features::Import::none;
    const Array ballast = device.allocate(DType::uint32, {imports ? int64_t{1} << 26 : 1});
    // This goes round the largest ring of pinned memory more than once.
    const double wrong = words_lost(device, (int64_t{72} << 20) / 4 + 5);
    const int64_t ring_bytes = device.engine().context()->staging_bytes();
    return {ring_bytes > 0 ? format_text("mapped ring of {}", describe_bytes(ring_bytes))
                           : "the driver's copies",
            wrong};
}

}  // namespace

Checks transfer_checks() {
    return {{"transfer", Measure::mismatches, 0, check_small_transfers},
            {"transfer-large", Measure::mismatches, 0, check_large_transfers}};
}

}  // namespace runnel::selftest
