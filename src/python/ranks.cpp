#include "python/ranks.hpp"

#include <Python.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include "python/gpu_thread.hpp"
#include "runnel/cluster/agreement.hpp"
#include "runnel/cluster/launcher.hpp"
#include "runnel/cluster/ranks.hpp"
#include "runnel/compute/device_choice.hpp"
#include "runnel/core/exit_status.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/host_name.hpp"
#include "runnel/core/text.hpp"

namespace runnel::python {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::string_view constructor_call = "Simulation()";
constexpr std::string_view independent_advice =
    "For a simulation of a rank's own, pass split=False; RUNNEL_MPI=0 does that for all";

/// How long a rank that has met an error waits for all others to meet one. A slow call gets longer.
constexpr Clock::duration least_time_to_join_error = 4s;
constexpr Clock::duration most_time_to_join_error = 20s;
/// How long a rank that has a signal to raise goes on waiting for others.
constexpr Clock::duration time_to_raise_signal = 3s;
constexpr Clock::duration time_to_close_files = 2s;
constexpr int interrupted_status = 130;

/// The card that this rank took, as all ranks of its host name it.
std::string own_card;
bool has_counted_sharers = false;
/// Ranks that have differed once may make any number of simulations, so they compare no more.
bool are_independent = false;
int64_t shared_simulations = 0;

/// Nothing in a fork, which inherits what its parent found.
std::optional<RankLaunch> own_launch() {
    static const pid_t process = getpid();
    return process == getpid() ? find_launch() : std::nullopt;
}

/// The device's thread is waiting for the other ranks to make a call.
class Meeting {
public:
    Meeting(bool is_explicit, int ranks) {
        const char* setting = std::getenv("RUNNEL_MPI_WAIT");
        // Large jobs take longer to start. Later, one rank may be busy with the results.
        const double usual = has_joined_ranks() ? 300 : 30 + ranks / 4.0;
        const std::optional<double> seconds = setting == nullptr ? usual : parse_number(setting);
        if (!seconds || !(*seconds > 0))
            throw_input_error("RUNNEL_MPI_WAIT is '{}', and must be a number of seconds", setting);
        patience = is_explicit ? HUGE_VAL : *seconds;
        since = Clock::now();
    }
    Meeting(const Meeting&) = delete;
    Meeting& operator=(const Meeting&) = delete;
    ~Meeting() { since = Clock::time_point(); }

    static inline std::atomic<Clock::time_point> since;
    static inline std::atomic<double> patience;
};

[[noreturn]] void end_this_rank(int status, const std::string& message) {
    if (has_joined_ranks()) fail_ranks(status, message);
    print_error(format_text("rank {}: {}", place_among_ranks().first, message).c_str());
    _exit(status);
}

/// A launcher ends a job in which only some ranks start MPI, and does not say why they did.
void on_end_of_joining(int number) {
    constexpr std::string_view text =
        "runnel: this rank was ended while Simulation() waited for all ranks, to split itself "
        "between them. For a simulation of a rank's own, pass split=False\n";
    std::ignore = write(STDERR_FILENO, text.data(), text.size());
    std::signal(number, SIG_DFL);
    std::raise(number);
}

std::shared_ptr<Communicator> join_ranks(bool is_explicit) {
    if (!own_launch()) return nullptr;
    if (has_joined_ranks()) return launched_ranks();
    struct Handler {
        struct sigaction old {};
        ~Handler() {
            if (old.sa_handler == SIG_DFL) sigaction(SIGTERM, &old, nullptr);
        }
    } handler;
    sigaction(SIGTERM, nullptr, &handler.old);
    if (handler.old.sa_handler == SIG_DFL) std::signal(SIGTERM, on_end_of_joining);
    const Meeting meeting(is_explicit, place_among_ranks().second);
    return launched_ranks();
}

/// What a rank is about to do.
struct Intent {
    uint64_t arguments = 0;
    int64_t simulation = 0;
    bool is_explicit = false;
    std::array<char, 32> name{};

    std::string_view call() const { return name.data(); }
};

/// Collective. Throws unless all ranks make this call, and returns their intents.
std::vector<Intent> meet(const Sharing& sharing, std::string_view call,
                         const CallDigest& arguments) {
    Intent own{arguments.hash(), sharing.number, sharing.is_explicit};
    call.copy(own.name.data(), own.name.size() - 1);
    std::vector<Intent> all;
    try {
        const Meeting meeting(sharing.is_explicit, sharing.ranks->size());
        all = gather_values(*sharing.ranks, own);
    } catch (const PeerFailure&) {
        throw;
    } catch (const RunError& error) {
        throw_run_error("{}: {}. {}", call, error.what(), independent_advice);
    }
    for (size_t rank = 1; rank < all.size(); ++rank) {
        const bool is_same_call = all[rank].call() == all[0].call();
        if (is_same_call && all[rank].simulation == all[0].simulation) continue;
        throw_input_error(
            "rank 0 calls {}, and rank {} calls {}{}. A simulation is split between the ranks, so "
            "all must make the same calls. {}",
            all[0].call(), rank, all[rank].call(), is_same_call ? " on another simulation" : "",
            independent_advice);
    }
    return all;
}

/// The first rank whose arguments are not rank 0's; 0 if there is none.
int64_t first_to_differ(const std::vector<Intent>& all) {
    const auto other = std::ranges::find_if(
        all, [&](const Intent& intent) { return intent.arguments != all[0].arguments; });
    return other == all.end() ? 0 : other - all.begin();
}

/// Collective. The first file whose contents differ between the ranks.
std::optional<std::string> first_file_to_differ(Communicator& ranks,
                                                const std::vector<std::filesystem::path>& files) {
    for (const std::filesystem::path& file : files) {
        try {
            require_same_file(ranks, file);
        } catch (const InputError&) {
            return file.string();
        }
    }
    return std::nullopt;
}

void flush_python_streams() {
    for (const char* name : {"stdout", "stderr"}) {
        if (PyObject* stream = PySys_GetObject(name))
            Py_XDECREF(PyObject_CallMethod(stream, "flush", nullptr));
        PyErr_Clear();
    }
}

/// What `end_ranks_at_exit` was given. It is never destroyed, since a thread may still read it.
const Failure* ending = nullptr;

void end_ranks_once() {
    static std::atomic_flag has_begun;
    if (!has_begun.test_and_set()) fail_ranks(ending->status, ending->message);
    while (true) pause();
}

}  // namespace

std::pair<int, int> place_among_ranks() {
    const RankLaunch launch = own_launch().value_or(RankLaunch{});
    return {launch.rank, launch.size};
}

DeviceOptions device_of_this_rank(const std::string& choice) {
    DeviceOptions options{.choice = choice};
    const std::optional<RankLaunch> launch = own_launch();
    if (!launch) return options;
    undo_default_binding(*launch);
    const std::vector<UsableCard> cards = usable_cards(choice, options.strict);
    const UsableCard& card = cards[launch->local_rank % cards.size()];
    own_card = host_name() + " " + card.name;
    options.choice = std::to_string(card.index);
    return options;
}

void CallDigest::add_bytes(std::span<const std::byte> bytes) {
    // All ranks have the same build, so they have the same hash function.
    constexpr uint64_t odd_factor = 0x9e3779b97f4a7c15;
    hash_ = hash_ * odd_factor + std::hash<std::string_view>{}(
                                     {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void Sharing::run(std::string_view call, const CallDigest& arguments,
                  const std::function<void()>& work) const {
    if (const int64_t other = first_to_differ(meet(*this, call, arguments))) {
        throw_input_error(
            "ranks 0 and {} give {} different arguments. A simulation is split between the ranks, "
            "so all must give the same, and seed their random numbers alike. {}",
            other, call, independent_advice);
    }
    run_agreed(work);
}

void Sharing::run_agreed(const std::function<void()>& work) const {
    const SharedCounter failed_ranks;
    const Clock::time_point began = Clock::now();
    // The others may be in any collective call, so the ranks that fail count themselves apart.
    const auto await_the_others = [&](const char* message) {
        const Clock::time_point now = Clock::now();
        const Clock::time_point deadline =
            now + std::clamp(now - began, least_time_to_join_error, most_time_to_join_error);
        for (int64_t count = failed_ranks.next() + 1; count < ranks->size();
             count = failed_ranks.next(0)) {
            if (Clock::now() > deadline) fail_ranks(1, message);
            std::this_thread::sleep_for(2ms);
        }
    };
    try {
        work();
    } catch (const PeerFailure&) {
        throw;
    } catch (const std::exception& error) {
        await_the_others(error.what());
        throw;
    } catch (...) {
        await_the_others("it was interrupted");
        throw;
    }
}

double Sharing::agree_on_batch(double seconds) const {
    const std::vector<double> all = gather_values(*ranks, is_asked_to_stop() ? -1 : seconds);
    const auto stopped = std::ranges::find(all, -1);
    if (stopped == all.end()) return std::ranges::max(all);
    stop_if_asked();
    throw PeerInterrupt(format_text("rank {} was interrupted", stopped - all.begin()));
}

std::optional<Sharing> share_simulation(bool is_explicit,
                                        const std::function<CallDigest()>& arguments,
                                        const std::vector<std::filesystem::path>& files,
                                        std::vector<std::string>& notes) {
    if (are_independent && !is_explicit) return std::nullopt;
    const Sharing sharing{join_ranks(is_explicit), shared_simulations + 1, is_explicit};
    if (!sharing.ranks) return std::nullopt;
    Communicator& ranks = *sharing.ranks;
    CallDigest digest = arguments();
    for (const std::filesystem::path& file : files) digest.add(access(file.c_str(), F_OK));
    const std::vector<Intent> all = meet(sharing, constructor_call, digest);
    if (!std::exchange(has_counted_sharers, true)) {
        ranks.ranks_on_device =
            static_cast<int>(std::ranges::count(gather_texts(ranks, own_card), own_card));
    }
    std::string difference;
    if (const int64_t other = first_to_differ(all)) {
        difference = format_text("ranks 0 and {} give Simulation() different arguments", other);
    } else if (const auto file = first_file_to_differ(ranks, files)) {
        difference = format_text("the ranks have different contents in {}", *file);
    } else {
        ++shared_simulations;
        return sharing;
    }
    if (std::ranges::any_of(all, &Intent::is_explicit))
        throw_input_error("{}, so it cannot be split between them", difference);
    are_independent = true;
    if (ranks.rank() == 0) {
        notes.push_back(difference +
                        ", so from here on each rank runs its own simulations. Pass split=False if "
                        "that is meant; to split one, seed its random inputs alike on all ranks");
    }
    return std::nullopt;
}

void watch_meeting(bool has_signal) {
    const Clock::time_point since = Meeting::since;
    if (since == Clock::time_point()) return;
    const std::chrono::duration<double> waited = Clock::now() - since;
    if (has_signal && waited > time_to_raise_signal) {
        flush_python_streams();
        end_this_rank(interrupted_status, "it was interrupted while it waited for the other ranks");
    }
    if (waited.count() < Meeting::patience) return;
    // Once all have joined, a rank that ends says so. Only one in another call of MPI stays away.
    if (has_joined_ranks() &&
        PyDict_GetItemString(PyImport_GetModuleDict(), "mpi4py.MPI") == nullptr)
        return;
    flush_python_streams();
    end_this_rank(2, format_text("a Simulation is split between all ranks, and after {:.0f} s some "
                                 "have not made the same call. {}. With split=True, ranks wait for "
                                 "each other without limit",
                                 waited.count(), independent_advice));
}

void end_ranks_at_exit(int status, const std::string& message) {
    if (ending != nullptr) return;
    ending = new Failure{status, message};
    flush_python_streams();
    // The last that is registered runs first, so this comes before mpi4py finalises MPI.
    Py_AtExit(end_ranks_once);
    std::thread([] {
        std::this_thread::sleep_for(time_to_close_files);
        end_ranks_once();
    }).detach();
}

}  // namespace runnel::python
