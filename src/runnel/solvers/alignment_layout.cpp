#include "runnel/solvers/alignment_layout.hpp"

#include <cstring>
#include <numeric>
#include <queue>

namespace runnel {
namespace {

constexpr uint8_t no_letter = 29;
constexpr uint8_t target_ends = 30;
constexpr uint8_t nothing_follows = 31;

/// A chain of chunks ends after this many, at the end of a target. Each chunk costs a wave, but
/// ending a chain wastes the rest of its last chunk.
constexpr int64_t long_enough_chain = 16;

struct Chunk {
    int32_t depth = 0;
    int32_t first_target = 0;
};

std::vector<int32_t> counting_up(size_t count) {
    std::vector<int32_t> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

}  // namespace

std::vector<TargetPiece> split_targets(Sequences targets, int64_t step, int64_t overlap) {
    std::vector<TargetPiece> pieces;
    for (int64_t target = 0; target < std::ssize(targets); ++target) {
        std::string_view rest = targets[target];
        for (; std::ssize(rest) > step + overlap; rest.remove_prefix(step))
            pieces.push_back({rest.substr(0, step + overlap), target});
        pieces.push_back({rest, target});
    }
    return pieces;
}

TargetChunks cut_targets(std::span<const TargetPiece> targets, const LetterCodes& codes,
                         int64_t columns) {
    std::vector<uint8_t> stream;
    std::vector<Chunk> chunks;
    int32_t depth = 0;
    for (int32_t target = 0; target < std::ssize(targets); ++target) {
        const std::string_view letters = targets[target].letters;
        stream.resize(stream.size() + letters.size() + 1, target_ends);
        std::ranges::transform(letters, stream.end() - std::ssize(letters) - 1,
                               [&](unsigned char letter) { return codes[letter]; });
        while (std::ssize(chunks) * columns < std::ssize(stream))
            chunks.push_back({depth++, target});
        const int64_t spare = std::ssize(chunks) * columns - std::ssize(stream);
        if (spare <= columns / 16 || depth >= long_enough_chain ||
            target + 1 == std::ssize(targets)) {
            stream.resize(stream.size() + spare, nothing_follows);
            depth = 0;
        }
    }

    // Chunks of equal depth work on the same strip, so they are stored side by side.
    std::vector<int32_t> order = counting_up(chunks.size());
    std::ranges::stable_sort(order, {}, [&](int32_t chunk) { return chunks[chunk].depth; });
    const int64_t count = std::ssize(chunks);
    TargetChunks cut{{DType::uint32, {columns / 4, count}}, {DType::int32, {count, 3}}};
    std::vector<int32_t> places(count);
    const std::span<std::byte> bytes = cut.letters.bytes();
    const std::span<int32_t> rows = cut.chunks.values<int32_t>();
    for (int32_t place = 0; place < count; ++place) {
        const int32_t chunk = order[place];
        places[chunk] = place;
        if (chunks[chunk].depth == std::ssize(cut.depth_starts)) cut.depth_starts.push_back(place);
        std::ranges::copy(std::array{chunks[chunk].depth, places[std::max(chunk - 1, 0)],
                                     chunks[chunk].first_target},
                          rows.begin() + int64_t{3} * place);
        for (int64_t column = 0; column < columns; column += 4) {
            std::memcpy(&bytes[column * count + int64_t{4} * place],
                        &stream[chunk * columns + column], 4);
        }
    }
    cut.depth_starts.push_back(count);
    return cut;
}

QueryStrips cut_queries(Sequences queries, const LetterCodes& codes, std::vector<int32_t> matrix,
                        int64_t rows, int64_t batches) {
    std::vector<int32_t> order = counting_up(queries.size());
    std::ranges::stable_sort(order, std::greater{},
                             [&](int32_t query) { return queries[query].size(); });
    std::vector<std::vector<int32_t>> dealt(batches);
    using Load = std::pair<size_t, int64_t>;
    std::priority_queue<Load, std::vector<Load>, std::greater<>> lightest;
    for (int64_t batch = 0; batch < batches; ++batch) lightest.emplace(0, batch);

    size_t longest = 0;
    for (const int32_t query : order) {
        const int64_t batch = lightest.top().second;
        std::vector<int32_t>& words = dealt[batch];
        const std::string& letters = queries[query];
        const auto length = static_cast<int32_t>(letters.size());
        for (int32_t first = 0; first < std::max(length, 1); first += static_cast<int32_t>(rows)) {
            words.insert(words.end(), {query, first, length - first});
            for (int64_t at = first; at < first + rows; ++at) {
                const int code =
                    at < length ? codes[static_cast<unsigned char>(letters[at])] : no_letter;
                words.push_back(code * int32_t{code_count});
            }
        }
        longest = std::max(longest, words.size());
        lightest.pop();
        lightest.emplace(words.size(), batch);
    }
    for (std::vector<int32_t>& words : dealt) {
        words.resize(longest, -1);
        matrix.insert(matrix.end(), words.begin(), words.end());
    }
    return {{{std::ssize(matrix)}, matrix}, static_cast<int64_t>(longest) / (rows + 3)};
}

}  // namespace runnel
