#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <vector>

namespace runnel {

/// The processes, or ranks, that share one run. `cluster` implements this over MPI.
///
/// Every rank must call the collective functions, and in the same order. One thread makes all the
/// calls.
class Communicator {
public:
    using Bytes = std::vector<std::byte>;
    struct Send {
        int rank = 0;
        std::span<const std::byte> bytes;
    };
    struct Receive {
        int rank = 0;
        std::span<std::byte> bytes;
    };

    Communicator() = default;
    Communicator(const Communicator&) = delete;
    Communicator& operator=(const Communicator&) = delete;
    virtual ~Communicator() = default;

    virtual int rank() const = 0;
    virtual int size() const = 0;

    /// Returns once all these messages have left or arrived. Only the ranks that they name take
    /// part, which may include this one. Messages between two ranks match in their order.
    virtual void exchange(std::span<const Send> sends, std::span<const Receive> receives) = 0;
    /// Collective. Gives each rank's bytes, of any lengths, in the order of the ranks.
    virtual std::vector<Bytes> all_gather(std::span<const std::byte> own) = 0;
    /// Collective. Sends `to_each[r]` to rank r, and gives what each rank sent to this one.
    virtual std::vector<Bytes> all_to_all(const std::vector<Bytes>& to_each) = 0;
    /// Collective. Overwrites the bytes with those of `root`, which must be as many.
    virtual void broadcast(std::span<std::byte> bytes, int root) = 0;

    /// The ranks, this one among them, that divide the memory of its device between them.
    int ranks_on_device = 1;
};

/// The bytes of a message as the plain values that they were made from.
template <typename T>
std::vector<T> values_in(const Communicator::Bytes& bytes) {
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

template <typename T>
Communicator::Bytes message_of(const std::vector<T>& values) {
    const auto bytes = std::as_bytes(std::span(values));
    return {bytes.begin(), bytes.end()};
}

/// Collective. All the ranks' lists, one after another.
template <typename T>
std::vector<T> gather_lists(Communicator& ranks, std::span<const T> own) {
    std::vector<T> all;
    for (const Communicator::Bytes& bytes : ranks.all_gather(std::as_bytes(own))) {
        const std::vector<T> values = values_in<T>(bytes);
        all.insert(all.end(), values.begin(), values.end());
    }
    return all;
}

/// Collective. Each rank's value.
template <typename T>
std::vector<T> gather_values(Communicator& ranks, const T& own) {
    return gather_lists(ranks, std::span(&own, 1));
}

/// Collective. Each rank's text.
std::vector<std::string> gather_texts(Communicator& ranks, const std::string& own);
/// Collective. The text that `root` gave.
std::string broadcast_text(Communicator& ranks, std::string text, int root = 0);
/// Collective. Whether any rank gave true. No rank returns before all have called it.
bool any_rank(Communicator& ranks, bool own);

}  // namespace runnel
