#pragma once

#include <array>
#include <span>
#include <string>

#include "runnel/core/host_array.hpp"

// Lays out sequences for solvers/align.comp, which explains chunks, strips and waves.

namespace runnel {

using Sequences = std::span<const std::string>;
/// Maps each character to its row in the substitution matrix.
using LetterCodes = std::array<uint8_t, 256>;

/// The side of the kernel's substitution matrix. The last three codes are markers, not letters.
constexpr int64_t code_count = 32;

struct TargetChunks {
    /// The letter codes, four to a word, in an array of words by chunks.
    HostArray letters;
    /// A row for each chunk: its depth, the chunk that it continues, and its first target.
    HostArray chunks;
    /// Chunks are sorted by depth. This holds the first chunk of each depth, then the chunk count.
    std::vector<int64_t> depth_starts;
};

/// A stretch of a target that is scored on its own.
struct TargetPiece {
    std::string_view letters;
    int64_t target = 0;
};

/// Cuts targets into pieces that start `step` apart and overlap by `overlap`. Short ones stay
/// whole.
std::vector<TargetPiece> split_targets(Sequences targets, int64_t step, int64_t overlap);

TargetChunks cut_targets(std::span<const TargetPiece> targets, const LetterCodes& codes,
                         int64_t columns);

struct QueryStrips {
    /// The matrix, and then for each strip of each batch: its query, the query's letters before
    /// and from it, and `rows` offsets into the matrix.
    HostArray words;
    int64_t strips_per_batch = 0;
};

/// Distributes whole queries over `batches` of about equal length, and cuts them into strips.
QueryStrips cut_queries(Sequences queries, const LetterCodes& codes, std::vector<int32_t> matrix,
                        int64_t rows, int64_t batches);

}  // namespace runnel
