#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>

#include "runnel/compute/device.hpp"
#include "runnel/core/communicator.hpp"
#include "runnel/core/host_array.hpp"

// A script that a launcher has started on several ranks. Nothing here trusts the ranks to make the
// same calls: a script may have been written to run independent copies.

namespace runnel::python {

/// This process's rank and the number of ranks. It starts no MPI.
std::pair<int, int> place_among_ranks();

/// Call within a job. Under a launcher, the ranks of a host take its GPUs in turn. They do not talk
/// for that, since a rank that only uses arrays needs no MPI.
DeviceOptions device_of_this_rank(const std::string& choice);

/// A hash of a call's arguments.
class CallDigest {
public:
    template <typename... Values>
    explicit CallDigest(const Values&... values) {
        (add(values), ...);
    }

    template <typename T>
    void add(const T& value) {
        if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
            add_bytes(std::as_bytes(std::span(&value, 1)));
        } else if constexpr (std::is_same_v<T, HostArray>) {
            add(value.dtype());
            add(value.shape());
            add_bytes(value.bytes());
        } else if constexpr (std::ranges::sized_range<T>) {
            add(std::ranges::size(value));
            for (const auto& element : value) add(element);
        } else if constexpr (requires { value.has_value(); }) {
            add(value.has_value());
            if (value) add(*value);
        } else {
            add(value.first);
            add(value.second);
        }
    }

    uint64_t hash() const { return hash_; }

private:
    void add_bytes(std::span<const std::byte> bytes);

    uint64_t hash_ = 0;
};

/// The ranks that share one simulation. Call its functions within a job.
struct Sharing {
    /// Runs `work` on all ranks, or throws on all if they differ in `call` or its arguments. If
    /// `work` throws on only some, they cannot go on together, and all are ended.
    void run(std::string_view call, const CallDigest& arguments,
             const std::function<void()>& work) const;
    /// The same, without comparing.
    void run_agreed(const std::function<void()>& work) const;

    /// Returns the longest of the ranks' times. If any job was asked to stop, all throw.
    double agree_on_batch(double seconds) const;

    std::shared_ptr<Communicator> ranks;
    /// Counts the simulations that these ranks have shared.
    int64_t number = 0;
    /// The script asked for the split, so ranks wait for each other without limit.
    bool is_explicit = false;
};

/// Call within a job. Nothing if there is no launcher, or if the ranks turn out to be independent
/// copies: their `arguments` or `files` differ now, or did for an earlier simulation. A note says
/// so once. With `is_explicit`, a difference is an InputError.
std::optional<Sharing> share_simulation(bool is_explicit,
                                        const std::function<CallDigest()>& arguments,
                                        const std::vector<std::filesystem::path>& files,
                                        std::vector<std::string>& notes);

/// What a shared call throws if a signal stopped it on another rank.
struct PeerInterrupt : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Call with the GIL, now and then while waiting for a job. It ends the process if the job has
/// waited too long for ranks that may never come.
void watch_meeting(bool has_signal);

/// Call with the GIL. Ends all ranks once Python has closed this one's files, or soon in any case.
void end_ranks_at_exit(int status, const std::string& message);

}  // namespace runnel::python
