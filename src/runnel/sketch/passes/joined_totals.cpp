#include "runnel/sketch/passes/joined_totals.hpp"

#include <cstring>

#include "runnel/compute/transfer.hpp"

namespace runnel {
namespace {

template <typename T>
void add_number(uint32_t* total, const uint32_t* share) {
    T sum;
    T more;
    std::memcpy(&sum, total, sizeof sum);
    std::memcpy(&more, share, sizeof more);
    sum += more;
    std::memcpy(total, &sum, sizeof sum);
}

void add_total(const PairResult& result, uint32_t* total, const uint32_t* share) {
    for (const ScalarPart& scalar : result.scalars) {
        // Integers wrap round, as on the device.
        (scalar.dtype == DType::float32   ? add_number<float>
         : scalar.dtype == DType::float64 ? add_number<double>
                                          : add_number<uint32_t>)(total, share);
        total += scalar.words();
        share += scalar.words();
    }
}

}  // namespace

void join_totals(State& state, const PairResult& result, int64_t slices, Field& totals) {
    const int64_t elements = totals.grid().rows();
    const int64_t words = result.words();
    HostArray held = download(state.device, totals.values().as_words());
    const std::span<uint32_t> sliced = held.values<uint32_t>();
    // Devices differ in their slices, so a message has one total for each element.
    std::vector<uint32_t> own(elements * words);
    for (int64_t slice = 0; slice < elements * slices; ++slice)
        add_total(result, &own[slice / slices * words], &sliced[slice * words]);
    std::ranges::fill(sliced, 0);
    for (const Communicator::Bytes& message :
         state.ranks->all_gather(std::as_bytes(std::span(own)))) {
        const std::vector<uint32_t> shares = values_in<uint32_t>(message);
        for (int64_t element = 0; element < elements; ++element)
            add_total(result, &sliced[element * slices * words], &shares[element * words]);
    }
    upload_into(state.device, totals.draft().as_words(), held);
    totals.swap();
}

}  // namespace runnel
