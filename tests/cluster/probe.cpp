// Plays one scene on the ranks that it is started on, for test_communicator.py.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <thread>

#include "runnel/cluster/rank_devices.hpp"
#include "runnel/cluster/ranks.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/streams/file.hpp"

namespace {

using namespace runnel;
using Bytes = Communicator::Bytes;
using Clock = std::chrono::steady_clock;

void say(const std::string& line) {
    std::fputs((line + "\n").c_str(), stdout);
    std::fflush(stdout);
}

void expect(bool holds, const char* what) {
    if (!holds) throw_run_error("{} is wrong", what);
}

Bytes pattern(size_t length, int seed) {
    Bytes bytes(length);
    for (size_t at = 0; at < length; ++at)
        bytes[at] = static_cast<std::byte>(at % 251 + size_t{7} * seed);
    return bytes;
}

void messages(Communicator& ranks) {
    const int rank = ranks.rank();
    const int size = ranks.size();
    const int next = (rank + 1) % size;
    const int previous = (rank + size - 1) % size;
    for (const size_t unit : {0, 9, 28, 5000, 6'000'000}) {
        const Bytes first = pattern(unit, rank);
        const Bytes second = pattern(unit + 1, rank + 50);
        Bytes got_first(unit);
        Bytes got_second(unit + 1);
        Bytes got_own(unit);
        ranks.exchange(
            std::vector<Communicator::Send>{{next, first}, {next, second}, {rank, first}},
            std::vector<Communicator::Receive>{
                {previous, got_first}, {previous, got_second}, {rank, got_own}});
        expect(got_first == pattern(unit, previous) && got_own == first &&
                   got_second == pattern(unit + 1, previous + 50),
               "exchange");

        const std::vector<Bytes> gathered = ranks.all_gather(pattern(unit * rank, rank));
        std::vector<Bytes> to_each(size);
        for (int peer = 0; peer < size; ++peer)
            to_each[peer] = pattern(unit / 2 * (rank + 2 * peer), 10 * rank + peer);
        const std::vector<Bytes> received = ranks.all_to_all(to_each);
        for (int peer = 0; peer < size; ++peer) {
            expect(gathered[peer] == pattern(unit * peer, peer), "all_gather");
            expect(received[peer] == pattern(unit / 2 * (peer + 2 * rank), 10 * peer + rank),
                   "all_to_all");
        }
        Bytes shared = pattern(unit, rank);
        ranks.broadcast(shared, size - 1);
        expect(shared == pattern(unit, size - 1), "broadcast");
    }
    say(format_text("{} of {}", rank, size));
}

/// More bytes than an int counts, from rank 0 to rank 1 and back.
void huge(Communicator& ranks) {
    std::vector<uint64_t> words((size_t{1} << 28) + 3);
    const auto bytes = std::as_writable_bytes(std::span(words));
    const auto count_from = [&](uint64_t first) {
        for (uint64_t& word : words) word = first++;
    };
    const auto counts_from = [&](uint64_t first) {
        return std::ranges::all_of(words, [&](uint64_t word) { return word == first++; });
    };
    if (ranks.rank() == 0) {
        count_from(5);
        ranks.exchange(std::vector<Communicator::Send>{{1, bytes}}, {});
    } else {
        ranks.exchange({}, std::vector<Communicator::Receive>{{0, bytes}});
        expect(counts_from(5), "exchange");
        count_from(9);
    }
    ranks.broadcast(bytes, 1);
    expect(counts_from(9), "broadcast");
}

/// Rank 0 makes no call while the others take all the numbers.
void counter(Communicator& ranks) {
    const SharedCounter numbers;
    if (ranks.rank() == 0) {
        while (access("taken", F_OK) != 0) usleep(1000);
    }
    int64_t number = 0;
    while ((number = numbers.next()) < 20) say(format_text("{} {}", number, ranks.rank()));
    PendingFile("taken").commit();
}

/// Rank 1 fails while the others hold a file, and do what `meanwhile` does.
void fail_beside(Communicator& ranks, const std::function<void()>& meanwhile) {
    const PendingFile output("output");
    any_rank(ranks, false);
    if (ranks.rank() == 1) throw_input_error("its disk is on fire");
    meanwhile();
}

void idle(Communicator& ranks) {
    if (ranks.rank() == 0) sleep(2);
    const std::clock_t before = std::clock();
    any_rank(ranks, false);
    if (ranks.rank() == 1)
        say(format_text("{}", static_cast<double>(std::clock() - before) / CLOCKS_PER_SEC));
}

/// Prints the microseconds that a halo takes round a ring, and that agreeing on a number takes.
void costs(Communicator& ranks) {
    const auto microseconds = [&](int repeats, const std::function<void()>& work) {
        work();
        any_rank(ranks, false);
        const Clock::time_point began = Clock::now();
        for (int repeat = 0; repeat < repeats; ++repeat) work();
        return std::chrono::duration<double, std::micro>(Clock::now() - began).count() / repeats;
    };
    const int next = (ranks.rank() + 1) % ranks.size();
    const int previous = (ranks.rank() + ranks.size() - 1) % ranks.size();
    for (const size_t length : {8, 1 << 16, 3 << 18, 3 << 19}) {
        const Bytes sent = pattern(2 * length, 0);
        Bytes received(2 * length);
        const std::vector<Communicator::Send> sends{{next, std::span(sent).first(length)},
                                                    {previous, std::span(sent).last(length)}};
        const std::vector<Communicator::Receive> receives{
            {previous, std::span(received).first(length)},
            {next, std::span(received).last(length)}};
        const double taken = microseconds(500, [&] { ranks.exchange(sends, receives); });
        if (ranks.rank() == 0) say(format_text("2 x {} bytes: {:.1f} us", length, taken));
    }
    const double taken = microseconds(500, [&] { any_rank(ranks, false); });
    if (ranks.rank() == 0) say(format_text("gather: {:.1f} us", taken));
}

void sleep_for_ever() {
    while (true) sleep(1);
}

const std::map<std::string, std::function<void(Communicator&)>> scenes{
    {"messages", messages},
    {"huge", huge},
    {"counter", counter},
    {"idle", idle},
    {"costs", costs},
    {"fail-in-collective",
     [](Communicator& ranks) { fail_beside(ranks, [&] { any_rank(ranks, false); }); }},
    {"fail-in-exchange",
     [](Communicator& ranks) {
         const Bytes halo(3'000'000);
         fail_beside(ranks, [&] {
             ranks.exchange(std::vector<Communicator::Send>{{1, halo}}, {});
         });
     }},
    {"fail-in-kernel", [](Communicator& ranks) { fail_beside(ranks, sleep_for_ever); }},
    {"fail-late", [](Communicator& ranks) { fail_beside(ranks, [] {}); }},
    {"fail-all", [](Communicator& /*ranks*/) { throw_run_error("all disks are on fire"); }},
    {"leave-early",
     [](Communicator& ranks) {
         if (ranks.rank() != 1) any_rank(ranks, false);
     }},
    {"leave-before-exchange",
     [](Communicator& ranks) {
         Bytes halo(8);
         if (ranks.rank() == 0) ranks.exchange({}, std::vector<Communicator::Receive>{{1, halo}});
     }},
    {"exit",
     [](Communicator& ranks) {
         if (ranks.rank() == 1) std::exit(7);
         any_rank(ranks, false);
     }},
};

/// Each argument has one rank's cards, as letters.
void deal(std::span<char*> arguments) {
    std::vector<std::vector<std::string>> cards;
    for (const std::string_view letters : arguments) {
        cards.emplace_back();
        for (const char letter : letters) cards.back().emplace_back(1, letter);
    }
    std::string taken;
    for (const size_t index : deal_cards(cards)) taken += cards[taken.size()][index];
    say(taken);
}

}  // namespace

int main(int argc, char** argv) {
    const std::string scene = argv[1];
    return exit_status_on_ranks([&](const std::shared_ptr<Communicator>& ranks) {
        if (scene == "deal") return deal({argv + 2, argv + argc});
        if (scene == "system") expect(std::system(argv[2]) == 0, "the child");
        if (ranks == nullptr) return say("alone");
        if (scene != "system") scenes.at(scene)(*ranks);
    });
}
