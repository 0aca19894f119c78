#include "sketch/run/thread_ranks.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "runnel/core/fail.hpp"

namespace runnel::test {
namespace {

struct PostOffice {
    std::mutex mutex;
    std::condition_variable changed;
    /// By sender and receiver.
    std::map<std::pair<int, int>, std::deque<Communicator::Bytes>> boxes;
    std::set<int> ended;
    std::exception_ptr first_error;
};

class ThreadRank : public Communicator {
public:
    ThreadRank(PostOffice& office, int rank, int size)
        : office_(office), rank_(rank), size_(size) {}

    int rank() const override { return rank_; }
    int size() const override { return size_; }

    void exchange(std::span<const Send> sends, std::span<const Receive> receives) override {
        for (const Send& send : sends) post(send.rank, send.bytes);
        for (const Receive& receive : receives) {
            const Bytes bytes = take(receive.rank);
            if (bytes.size() != receive.bytes.size())
                throw_run_error("{} bytes came where {} were due", bytes.size(),
                                receive.bytes.size());
            std::ranges::copy(bytes, receive.bytes.begin());
        }
    }

    std::vector<Bytes> all_gather(std::span<const std::byte> own) override {
        return all_to_all(std::vector(size_, Bytes(own.begin(), own.end())));
    }

    std::vector<Bytes> all_to_all(const std::vector<Bytes>& to_each) override {
        for (int other = 0; other < size_; ++other) post(other, to_each.at(other));
        std::vector<Bytes> from_each(size_);
        for (int other = 0; other < size_; ++other) from_each[other] = take(other);
        return from_each;
    }

    void broadcast(std::span<std::byte> bytes, int root) override {
        for (int other = 0; other < size_ && rank_ == root; ++other) post(other, bytes);
        exchange({}, std::array{Receive{root, bytes}});
    }

private:
    void post(int to, std::span<const std::byte> bytes) {
        const std::scoped_lock lock(office_.mutex);
        office_.boxes[{rank_, to}].emplace_back(bytes.begin(), bytes.end());
        office_.changed.notify_all();
    }

    Bytes take(int from) {
        std::unique_lock lock(office_.mutex);
        std::deque<Bytes>& box = office_.boxes[{from, rank_}];
        office_.changed.wait(lock, [&] { return !box.empty() || office_.ended.contains(from); });
        if (box.empty()) throw_run_error("rank {} waits for rank {}, which has ended", rank_, from);
        Bytes bytes = std::move(box.front());
        box.pop_front();
        return bytes;
    }

    PostOffice& office_;
    int rank_;
    int size_;
};

}  // namespace

void on_ranks(int count, const RankWork& work) {
    PostOffice office;
    const auto run_rank = [&](int rank) {
        std::exception_ptr error;
        try {
            std::unique_lock opening(office.mutex);
            Device device;
            opening.unlock();
            // Loading OpenGL's functions writes pointers that all the threads share.
            const auto ranks = std::make_shared<ThreadRank>(office, rank, count);
            any_rank(*ranks, false);
            work(device, ranks);
        } catch (...) {
            error = std::current_exception();
        }
        const std::scoped_lock lock(office.mutex);
        if (!office.first_error) office.first_error = error;
        office.ended.insert(rank);
        office.changed.notify_all();
    };
    {
        std::vector<std::jthread> threads;
        threads.reserve(count);
        for (int rank = 0; rank < count; ++rank) threads.emplace_back(run_rank, rank);
    }
    if (office.first_error) std::rethrow_exception(office.first_error);
    for (const auto& [ends, box] : office.boxes) {
        if (!box.empty())
            throw_run_error("rank {} left a message of rank {}", ends.second, ends.first);
    }
}

}  // namespace runnel::test
