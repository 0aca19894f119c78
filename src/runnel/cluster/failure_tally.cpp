#include "runnel/cluster/failure_tally.hpp"

#include <algorithm>

#include "runnel/core/format.hpp"
#include "runnel/core/origin.hpp"

namespace runnel {

void FailureTally::add(int rank, std::string host, Failure failure) {
    if (first_ < 0 && !failure.message.empty()) first_ = rank;
    if (failure.message.empty() && has_ended(rank)) return;
    endings_[rank] = {std::move(host), std::move(failure)};
}

Failure FailureTally::verdict() const {
    const Ending& first = endings_.at(first_);
    const int64_t alike = std::ranges::count_if(endings_, [&](const auto& entry) {
        return entry.second.failure.message == first.failure.message;
    });
    if (alike == ranks_) return first.failure;
    const std::string others = alike > 1 ? format_text(" (and {} more)", alike - 1) : "";
    // Editors look for "file:line: error:" at the start of a message.
    constexpr std::string_view label = ": error: ";
    std::string message = first.failure.message;
    message.insert(origin_of(message) ? message.find(label) + label.size() : 0,
                   format_text("rank {} on {}{}: ", first_, first.host, others));
    return {first.failure.status, message};
}

}  // namespace runnel
