#include "runnel/io/arrays/array_parts.hpp"

#include <optional>

#include "runnel/core/fail.hpp"
#include "runnel/io/streams/file_ranks.hpp"

namespace runnel {
namespace {

struct RankRows {
    int64_t rank;
    IndexRange rows;
};

std::span<std::byte> bytes_of_rows(HostArray& array, IndexRange rows) {
    const int64_t row_bytes = row_bytes_of(array.dtype(), array.shape());
    return array.bytes().subspan(rows.first * row_bytes, rows.count * row_bytes);
}

}  // namespace

Shape with_rows(Shape shape, int64_t rows) {
    if (!shape.empty()) shape.front() = rows;
    return shape;
}

int64_t row_bytes_of(DType dtype, const Shape& shape) {
    return element_count(with_rows(shape, 1)) * size_of(dtype);
}

ArrayParts parts_of(const HostArray& array, Communicator* ranks) {
    return {array.dtype(), array.shape(), [&array, ranks](const RowSink& sink) {
                if (is_first_rank(ranks)) sink(0, array);
            }};
}

void require_every_row(std::vector<IndexRange> ranges, const Shape& shape) {
    if (element_count(shape) == 0) return;
    std::erase_if(ranges, [](IndexRange rows) { return rows.count == 0; });
    std::ranges::sort(ranges, {}, &IndexRange::first);
    int64_t next = 0;
    for (const IndexRange& rows : ranges) next = rows.first == next ? rows.end() : -1;
    if (next != all_rows_of(shape).count)
        throw_run_error("the ranks' parts do not make up an array of {}", describe(shape));
}

void with_whole(const ArrayParts& parts, Communicator* ranks,
                const std::function<void(const HostArray&)>& use) {
    const int64_t row_bytes = std::max<int64_t>(1, row_bytes_of(parts.dtype, parts.shape));
    std::optional<HostArray> whole;
    std::vector<RankRows> own;
    std::vector<HostArray> to_send;
    bool is_used = false;
    parts.give_rows([&](int64_t first, const HostArray& rows) {
        // One process needs no copy of an array that it has in one piece.
        is_used = ranks == nullptr && rows.shape() == parts.shape;
        if (is_used) return use(rows);
        const IndexRange range{first, std::ssize(rows.bytes()) / row_bytes};
        own.push_back({ranks == nullptr ? 0 : ranks->rank(), range});
        if (!is_first_rank(ranks)) return to_send.push_back(rows);
        if (!whole) whole.emplace(parts.dtype, parts.shape);
        std::ranges::copy(rows.bytes(), bytes_of_rows(*whole, range).begin());
    });
    if (is_used) return;

    const std::vector<RankRows> all = from_all_ranks(ranks, own);
    std::vector<IndexRange> ranges(all.size());
    std::ranges::transform(all, ranges.begin(), &RankRows::rows);
    require_every_row(ranges, parts.shape);
    on_first_rank(ranks, [&] {
        if (!whole) whole.emplace(parts.dtype, parts.shape);
    });
    std::vector<Communicator::Send> sends;
    std::vector<Communicator::Receive> receives;
    for (const HostArray& rows : to_send) {
        if (rows.size() > 0) sends.push_back({0, rows.bytes()});
    }
    for (const auto& [rank, rows] : all) {
        if (whole && rank != 0 && rows.count > 0)
            receives.push_back({static_cast<int>(rank), bytes_of_rows(*whole, rows)});
    }
    if (ranks != nullptr) ranks->exchange(sends, receives);
    on_first_rank(ranks, [&] { use(*whole); });
}

UnreadArray held_by_first_rank(HostArray array, Communicator& ranks) {
    const DType dtype = from_first_rank(&ranks, std::vector{array.dtype()}).front();
    const Shape shape = from_first_rank(&ranks, array.shape());
    const auto held = std::make_shared<HostArray>(std::move(array));
    return {dtype, shape, [=, &ranks](IndexRange rows) {
                const std::vector<IndexRange> wanted = gather_values(ranks, rows);
                HostArray own(dtype, with_rows(shape, rows.count));
                std::vector<Communicator::Send> sends;
                std::vector<Communicator::Receive> receives;
                if (ranks.rank() == 0) {
                    std::ranges::copy(bytes_of_rows(*held, rows), own.bytes().begin());
                    for (int rank = 1; rank < ranks.size(); ++rank) {
                        const auto bytes = bytes_of_rows(*held, wanted[rank]);
                        if (!bytes.empty()) sends.push_back({rank, bytes});
                    }
                } else if (own.size() > 0) {
                    receives.push_back({0, own.bytes()});
                }
                ranks.exchange(sends, receives);
                return own;
            }};
}

}  // namespace runnel
