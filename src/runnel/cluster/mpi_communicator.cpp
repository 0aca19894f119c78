#include "runnel/cluster/mpi_communicator.hpp"

#include <algorithm>
#include <array>

namespace runnel {
namespace {

/// MPI counts in ints, so longer messages go in pieces.
constexpr size_t max_piece_bytes = size_t{1} << 30;

template <typename Byte>
std::span<Byte> piece_at(std::span<Byte> bytes, size_t offset) {
    return bytes.subspan(offset, std::min(max_piece_bytes, bytes.size() - offset));
}

/// The first round of a gather or an all-to-all. Most of what ranks agree on fits, and then needs
/// no second round.
struct Envelope {
    size_t length = 0;
    std::array<std::byte, 56> contents{};

    static Envelope of(std::span<const std::byte> bytes) {
        Envelope envelope{bytes.size()};
        if (envelope.is_whole()) std::ranges::copy(bytes, envelope.contents.begin());
        return envelope;
    }

    bool is_whole() const { return length <= contents.size(); }

    /// The message, or room for it.
    Communicator::Bytes opened() const {
        if (!is_whole()) return Communicator::Bytes(length);
        return {contents.data(), contents.data() + length};
    }
};

class MpiCommunicator : public Communicator {
public:
    explicit MpiCommunicator(RankWatch& watch) : watch_(watch) {}

    int rank() const override { return watch_.rank(); }
    int size() const override { return watch_.size(); }

    void exchange(std::span<const Send> sends, std::span<const Receive> receives) override {
        size_t pieces = 0;
        size_t total = 0;
        peers_.clear();
        const auto count = [&](const auto& message) {
            pieces += (message.bytes.size() + max_piece_bytes - 1) / max_piece_bytes;
            total += message.bytes.size();
            peers_.push_back(message.rank);
        };
        std::ranges::for_each(receives, count);
        std::ranges::for_each(sends, count);
        if (pieces == 0) return;
        requests_.resize(pieces);
        watch_.complete(requests_, {total, peers_}, [&](const RunnelMpi& mpi) {
            RunnelMpiRequest* request = requests_.data();
            int code = 0;
            const auto begin = [&](auto function, const auto& message) {
                for (size_t at = 0; at < message.bytes.size() && code == 0; at += max_piece_bytes) {
                    const auto piece = piece_at(message.bytes, at);
                    code = function(RunnelMpi::data, piece.data(), static_cast<int>(piece.size()),
                                    message.rank, request++);
                }
            };
            // With the receives posted first, MPI copies straight into them.
            for (const Receive& message : receives) begin(mpi.receive, message);
            for (const Send& message : sends) begin(mpi.send, message);
            return code;
        });
    }

    std::vector<Bytes> all_gather(std::span<const std::byte> own) override {
        const Envelope sent = Envelope::of(own);
        std::vector<Envelope> envelopes(size());
        collective(0, [&](const RunnelMpi& mpi, RunnelMpiRequest* request) {
            return mpi.all_gather(&sent, sizeof sent, envelopes.data(), request);
        });
        std::vector<Bytes> all;
        size_t total = 0;
        for (const Envelope& envelope : envelopes) {
            all.push_back(envelope.opened());
            total += envelope.length;
        }
        if (std::ranges::all_of(envelopes, &Envelope::is_whole)) return all;
        if (total <= max_joined_bytes) {
            gather_joined(own, total, all);
            return all;
        }
        std::ranges::copy(own, all[rank()].begin());
        for (int root = 0; root < size(); ++root) broadcast(all[root], root);
        return all;
    }

    std::vector<Bytes> all_to_all(const std::vector<Bytes>& to_each) override {
        std::vector<Envelope> sent;
        std::vector<Send> sends;
        for (int peer = 0; peer < size(); ++peer) {
            if (!sent.emplace_back(Envelope::of(to_each.at(peer))).is_whole())
                sends.push_back({peer, to_each[peer]});
        }
        std::vector<Envelope> envelopes(size());
        collective(0, [&](const RunnelMpi& mpi, RunnelMpiRequest* request) {
            return mpi.all_to_all(sent.data(), sizeof(Envelope), envelopes.data(), request);
        });
        std::vector<Bytes> received(size());
        std::vector<Receive> receives;
        for (int peer = 0; peer < size(); ++peer) {
            received[peer] = envelopes[peer].opened();
            if (!envelopes[peer].is_whole()) receives.push_back({peer, received[peer]});
        }
        exchange(sends, receives);
        return received;
    }

    void broadcast(std::span<std::byte> bytes, int root) override {
        for (size_t at = 0; at < bytes.size(); at += max_piece_bytes) {
            const std::span<std::byte> piece = piece_at(bytes, at);
            collective(piece.size(), [&](const RunnelMpi& mpi, RunnelMpiRequest* request) {
                return mpi.broadcast(piece.data(), static_cast<int>(piece.size()), root, request);
            });
        }
    }

private:
    /// A gather up to this size takes one call and a copy. A larger one saves the copy's memory.
    static constexpr size_t max_joined_bytes = size_t{1} << 24;

    template <typename Begin>
    void collective(size_t bytes, const Begin& begin) {
        RunnelMpiRequest request{};
        watch_.complete({&request, 1}, {bytes},
                        [&](const RunnelMpi& mpi) { return begin(mpi, &request); });
    }

    /// Fills `all`, whose parts have their lengths already.
    void gather_joined(std::span<const std::byte> own, size_t total, std::vector<Bytes>& all) {
        std::vector<int> counts;
        std::vector<int> offsets{0};
        for (const Bytes& part : all) {
            counts.push_back(static_cast<int>(part.size()));
            offsets.push_back(offsets.back() + counts.back());
        }
        Bytes joined(total);
        collective(total, [&](const RunnelMpi& mpi, RunnelMpiRequest* request) {
            return mpi.all_gather_uneven(own.data(), counts[rank()], joined.data(), counts.data(),
                                         offsets.data(), request);
        });
        for (int peer = 0; peer < size(); ++peer)
            std::copy_n(joined.data() + offsets[peer], counts[peer], all[peer].begin());
    }

    RankWatch& watch_;
    // These are kept between exchanges, which come every millisecond.
    std::vector<RunnelMpiRequest> requests_;
    std::vector<int> peers_;
};

}  // namespace

std::shared_ptr<Communicator> make_mpi_communicator(RankWatch& watch) {
    return std::make_shared<MpiCommunicator>(watch);
}

}  // namespace runnel
