#pragma once

#include <filesystem>
#include <functional>

#include "runnel/core/communicator.hpp"
#include "runnel/io/streams/file.hpp"

// Work on files by the ranks of a run. Throughout io, null `ranks` mean one process, and a function
// that is given ranks is collective.

namespace runnel {

inline bool is_first_rank(const Communicator* ranks) {
    return ranks == nullptr || ranks->rank() == 0;
}

/// Runs an action that is not itself collective. If it throws on any rank, all throw the first such
/// rank's error, so that none is left waiting and each removes what it has begun.
void on_every_rank(Communicator* ranks, const std::function<void()>& action);
/// The same for an action that only rank 0 runs.
void on_first_rank(Communicator* ranks, const std::function<void()>& action);

/// Each rank's list, one after another.
template <typename T>
std::vector<T> from_all_ranks(Communicator* ranks, const std::vector<T>& own) {
    return ranks == nullptr ? own : gather_lists(*ranks, std::span(own));
}

/// Rank 0's list.
template <typename T>
std::vector<T> from_first_rank(Communicator* ranks, std::vector<T> values) {
    if (ranks == nullptr) return values;
    size_t count = values.size();
    ranks->broadcast(std::as_writable_bytes(std::span(&count, 1)), 0);
    values.resize(count);
    ranks->broadcast(std::as_writable_bytes(std::span(values)), 0);
    return values;
}

/// Rank 0's answer to a question that only it is asked.
bool ask_first_rank(Communicator* ranks, const std::function<bool()>& question);

/// A pending file that rank 0 makes and starts to `fill`. On the other ranks it is no file.
PendingFile pending_on_first_rank(Communicator* ranks, const std::filesystem::path& destination,
                                  const std::function<void(const PendingFile&)>& fill);

/// Refuses an output whose folder is not the same one for every rank.
void require_shared_folder(Communicator* ranks, const std::filesystem::path& path);

}  // namespace runnel
