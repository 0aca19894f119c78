#include "runnel/solvers/alignment.hpp"

#include <cmath>

#include "runnel/compute/engine.hpp"
#include "runnel/compute/transfer.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/ops/kernel/array_kernel.hpp"
#include "runnel/solvers/alignment_layout.hpp"

namespace runnel {
namespace {

/// A long target is split until about this many threads can work, but not below `shortest_piece`.
constexpr int64_t enough_threads = 65536;
constexpr int64_t shortest_piece = 2048;
constexpr int64_t longest_chunk = 4096;

/// The scoring as integers, in units of 1 / scale.
struct WholeScoring {
    double scale = 1;
    std::vector<int32_t> matrix = std::vector<int32_t>(code_count * code_count);
    int32_t gap_open = 0;
    int32_t gap_extend = 0;
    bool global = false;
    LetterCodes codes{};
};

struct Extent {
    int64_t letters = 0;
    int64_t longest = 0;
};

Extent checked_extent(Sequences sequences, const std::string& alphabet) {
    for (const char letter : letters_in(sequences)) {
        if (alphabet.find(letter) == std::string::npos)
            throw_input_error("align: the matrix has no letter '{}'", letter);
    }
    Extent extent;
    for (const std::string& sequence : sequences) {
        extent.letters += std::ssize(sequence) + 1;
        extent.longest = std::max<int64_t>(extent.longest, std::ssize(sequence));
    }
    return extent;
}

double min_scale(const std::vector<double>& numbers) {
    for (const double scale : {1, 2, 4, 10, 100, 1000}) {
        const auto is_whole = [&](double number) {
            return std::abs(number * scale - std::round(number * scale)) < 1e-9;
        };
        if (std::ranges::all_of(numbers, is_whole)) return scale;
    }
    throw_input_error("align: scores and gap costs may have at most three decimals");
}

WholeScoring in_whole_numbers(const Scoring& scoring, int64_t longest_path, bool swapped) {
    const auto& [letters, scores] = scoring.matrix;
    if (letters.size() > code_count - 3 || scores.size() != letters.size() * letters.size()) {
        throw_input_error("align: a matrix is square, and has at most {} letters", code_count - 3);
    }
    if (!(scoring.gap_extend >= 0 && scoring.gap_open >= scoring.gap_extend)) {
        throw_input_error(
            "align: a gap of length k costs gap-open + (k - 1) * gap-extend, so 0 <= gap-extend "
            "<= gap-open; here they are {} and {}",
            scoring.gap_extend, scoring.gap_open);
    }
    std::vector<double> numbers = scores;
    numbers.insert(numbers.end(), {scoring.gap_open, scoring.gap_extend});
    WholeScoring whole{.scale = min_scale(numbers), .global = scoring.global};
    const auto [low, high] = std::ranges::minmax(numbers);
    if (std::max(-low, high) * whole.scale * static_cast<double>(longest_path + 128) > INT32_MAX) {
        throw_input_error("align: scores up to {} over {} letters could overflow 32 bits",
                          std::max(-low, high), longest_path);
    }
    const auto scaled = [&](double number) {
        return static_cast<int32_t>(std::lround(number * whole.scale));
    };
    whole.gap_open = scaled(scoring.gap_open);
    whole.gap_extend = scaled(scoring.gap_extend);
    for (size_t row = 0; row < letters.size(); ++row) {
        const auto letter = static_cast<unsigned char>(letters[row]);
        whole.codes[letter] = whole.codes[std::tolower(letter)] = row;
        for (size_t column = 0; column < letters.size(); ++column) {
            whole.matrix[swapped ? column * code_count + row : row * code_count + column] =
                scaled(scores[row * letters.size() + column]);
        }
    }
    return whole;
}

/// How many letters are processed at once. Each takes 8 bytes in each of two arrays.
int64_t letters_at_once(const Device& device) {
    const int64_t enough = int64_t{1} << (device.engine().capabilities().software ? 18 : 25);
    return std::min(enough, device.engine().limits().storage_block_bytes / 10);
}

/// A target is one chain of chunks, each of which waits for the one before. But a local alignment
/// cannot span more letters than its matches can pay gaps for, so overlapping pieces of a long
/// target can be scored side by side.
std::vector<TargetPiece> pieces_of(Sequences targets, const Extent& of_targets,
                                   const Extent& of_queries, const WholeScoring& scoring) {
    if (scoring.global || scoring.gap_extend == 0)
        return split_targets(targets, of_targets.longest, 0);
    const int64_t best_match = std::ranges::max(scoring.matrix);
    const int64_t span = of_queries.longest + of_queries.longest * best_match / scoring.gap_extend;
    // Many strips of queries keep a chain's chunks busy by themselves, so they need fewer pieces.
    const int64_t for_threads =
        of_targets.letters / enough_threads * ceil_div(of_queries.letters, 32);
    return split_targets(targets, std::max({8 * span, shortest_piece, for_threads}), span);
}

HostArray run_waves(Device& device, Sequences queries, std::span<const TargetPiece> targets,
                    int64_t letters, const WholeScoring& scoring) {
    const bool software = device.engine().capabilities().software;
    const int64_t rows = software ? 16 : 32;
    const int64_t batches =
        std::clamp<int64_t>(letters_at_once(device) / (letters + 256), 1, std::ssize(queries));
    const QueryStrips strips = cut_queries(queries, scoring.codes, scoring.matrix, rows, batches);
    int64_t columns = batches * letters < letters_at_once(device) / 4 ? 64 : 256;
    // A long chain takes one launch per chunk, so lengthen the chunks. That loses no parallelism
    // while they still far outnumber the strips.
    const int64_t mean_length = letters / std::ssize(targets);
    while (columns < longest_chunk && mean_length / columns > 64 * strips.strips_per_batch)
        columns *= 2;
    const TargetChunks cut = cut_targets(targets, scoring.codes, columns);
    // A chunk starts in the wave numbered by its depth, and works for one wave per strip.
    const int64_t depths = std::ssize(cut.depth_starts) - 1;
    const int64_t waves = strips.strips_per_batch + depths - 1;
    const auto working_in = [&](int64_t wave) {
        const int64_t first =
            cut.depth_starts[std::max<int64_t>(0, wave + 1 - strips.strips_per_batch)];
        return std::pair(first, cut.depth_starts[std::min(wave + 1, depths)] - first);
    };
    int64_t slots_per_batch = 0;
    for (int64_t wave = 0; wave < waves; ++wave)
        slots_per_batch = std::max(slots_per_batch, working_in(wave).second);
    const int64_t slots = batches * slots_per_batch;

    const auto edges = [&](int64_t words) {
        return std::array{device.engine().allocate_pooled(DType::int32, {words, slots}),
                          device.engine().allocate_pooled(DType::int32, {words, slots})};
    };
    const std::array bottoms = edges(2 * columns);
    const std::array sides = edges(2 * rows + 3);
    const Array scores =
        device.engine().allocate_pooled(DType::int32, {std::ssize(queries), std::ssize(targets)});
    ArrayKernel common(device, "solvers/align.comp");
    common.slot("ROWS", rows)
        .slot("LOCAL", flag(!scoring.global))
        .gather("letters", upload(device, cut.letters))
        .gather("chunks", upload(device, cut.chunks))
        .gather("strips", upload(device, strips.words))
        .scatter("scores", scores)
        .set("chunk_count", cut.chunks.shape()[0])
        .set("batches", batches)
        .set("slots_per_batch", slots_per_batch)
        .set("columns", columns)
        .set("strips_per_batch", strips.strips_per_batch)
        .set("targets", std::ssize(targets))
        .set("gap_open", scoring.gap_open)
        .set("gap_extend", scoring.gap_extend);
    for (int64_t wave = 0; wave < waves; ++wave) {
        const auto [first_chunk, working] = working_in(wave);
        ArrayKernel(common)
            .gather("bottoms", bottoms[wave % 2])
            .gather("sides", sides[wave % 2])
            .scatter("new_bottoms", bottoms[1 - wave % 2])
            .scatter("new_sides", sides[1 - wave % 2])
            .set("wave", wave)
            .set("first_chunk", first_chunk)
            .set("working", working)
            .run(ceil_div(batches * working, ArrayKernel::threads), rows * columns);
        device.engine().flush();
    }
    return download(device, scores);
}

}  // namespace

HostArray alignment_scores(Device& device, Sequences queries, Sequences targets,
                           const Scoring& scoring) {
    Extent asked = checked_extent(queries, scoring.matrix.letters);
    Extent searched = checked_extent(targets, scoring.matrix.letters);
    // The side with more letters becomes the targets, which are spread over the threads.
    const bool swapped = asked.letters > searched.letters;
    // A local score is never negative, and only pairs of letters raise it.
    const int64_t longest_path = scoring.global ? asked.longest + searched.longest
                                                : std::min(asked.longest, searched.longest);
    const WholeScoring whole = in_whole_numbers(scoring, longest_path, swapped);
    const int64_t width = std::ssize(targets);
    HostArray result(DType::float64, {std::ssize(queries), width});
    if (result.size() == 0) return result;
    if (swapped) {
        std::swap(queries, targets);
        std::swap(asked, searched);
    }

    const std::vector<TargetPiece> pieces = pieces_of(targets, searched, asked, whole);
    const std::span<double> all = result.values<double>();
    std::ranges::fill(all, -HUGE_VAL);
    for (int64_t first = 0, end = 0; first < std::ssize(pieces); first = end) {
        int64_t letters = std::ssize(pieces[end++].letters) + 1;
        while (end < std::ssize(pieces) &&
               letters + std::ssize(pieces[end].letters) < letters_at_once(device)) {
            letters += std::ssize(pieces[end++].letters) + 1;
        }
        const auto slab = std::span(pieces).subspan(first, end - first);
        const HostArray part = run_waves(device, queries, slab, letters, whole);
        const int32_t* score = part.values<int32_t>().data();
        for (int64_t row = 0; row < std::ssize(queries); ++row) {
            for (const TargetPiece& piece : slab) {
                double& best =
                    all[swapped ? piece.target * width + row : row * width + piece.target];
                best = std::max(best, *score++ / whole.scale);
            }
        }
    }
    return result;
}

}  // namespace runnel
