#include "runnel/sketch/state/particle_records.hpp"

#include <numeric>

#include "runnel/compute/transfer.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"

namespace runnel {

Columns columns_of(const Field& field, std::optional<Array> rows) {
    return {field.values().as_words(), field.type().words(), 0, std::move(rows)};
}

void copy_columns(Device& device, const Columns& from, const Columns& to, int64_t rows, int words) {
    if (rows == 0) return;
    ArrayKernel kernel(device, "sketch/state/copy_columns.glsl");
    kernel.slot("PICKS", flag(from.rows.has_value())).slot("PLACES", flag(to.rows.has_value()));
    if (from.rows) kernel.gather("picked", *from.rows);
    if (to.rows) kernel.gather("placed", *to.rows);
    kernel.gather("from", from.words)
        .scatter("to", to.words)
        .set("from_layout", std::array{from.row_words, from.first})
        .set("to_layout", std::array{to.row_words, to.first})
        .set("words", words)
        .set("count", rows * words)
        .run(ceil_div(rows * words, ArrayKernel::threads), 4);
}

Array rows_sent(Device& device, const ParticleTrade& trade, const Array& by_slice) {
    std::vector<int32_t> ranges;
    int64_t count = 0;
    for (const std::vector<IndexRange>& to_rank : trade.sent) {
        for (const IndexRange& places : to_rank) {
            ranges.insert(ranges.end(),
                          {static_cast<int32_t>(count), static_cast<int32_t>(places.first)});
            count += places.count;
        }
    }
    Array table = device.engine().allocate_pooled(DType::int32, {std::ssize(ranges)});
    if (count == 0) return table;
    buffer_of(table).write(0, std::as_bytes(std::span(ranges)));
    return ArrayKernel(device, "sketch/state/rows_in_ranges.glsl")
        .gather("ranges", table)
        .gather("rows", by_slice)
        .each(DType::int32, {count}, 8);
}

void trade_records(Device& device, Communicator& ranks, const ParticleTrade& trade,
                   int record_words, const Array& sent, const Array& received, int64_t first) {
    const int64_t record_bytes = int64_t{4} * record_words;
    const HostArray outbox =
        sent.size() > 0 ? download(device, sent) : HostArray(DType::uint32, {0});
    std::vector<std::byte> inbox(record_bytes *
                                 std::reduce(trade.received.begin(), trade.received.end()));
    std::vector<Communicator::Send> sends;
    std::vector<Communicator::Receive> receives;
    std::span<const std::byte> unsent = outbox.bytes();
    std::span<std::byte> room = inbox;
    for (int rank = 0; rank < ranks.size(); ++rank) {
        int64_t bytes = 0;
        for (const IndexRange& places : trade.sent[rank]) bytes += places.count * record_bytes;
        if (bytes > 0) sends.push_back({rank, unsent.first(bytes)});
        unsent = unsent.subspan(bytes);
        bytes = trade.received[rank] * record_bytes;
        if (bytes > 0) receives.push_back({rank, room.first(bytes)});
        room = room.subspan(bytes);
    }
    ranks.exchange(sends, receives);
    if (!inbox.empty()) buffer_of(received).write(first * record_bytes, inbox);
}

}  // namespace runnel
