#include "python/gpu_thread.hpp"

#include <pthread.h>
#include <pybind11/pybind11.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "python/ranks.hpp"
#include "runnel/core/fail.hpp"

namespace runnel::python {
namespace {

constexpr std::chrono::milliseconds signal_interval{50};

struct Stopped {};

/// Opened by the first job that needs it. Never destroyed: at exit the driver may already be gone.
Device* shared_device = nullptr;

/// Waits for a short while without sleeping, and returns true if `is_ready` came true. Waking a
/// thread takes several times longer than a small call does.
template <typename Condition>
bool spin_until(const Condition& is_ready) {
    constexpr std::chrono::microseconds busy_time{5};
    constexpr std::chrono::microseconds yielding_time{400};
    const auto start = std::chrono::steady_clock::now();
    while (!is_ready()) {
        const auto waited = std::chrono::steady_clock::now() - start;
        if (waited > yielding_time) return false;
        if (waited > busy_time) std::this_thread::yield();
    }
    return true;
}

using Objects = std::vector<std::shared_ptr<void>>;

/// Work for the device's thread. It belongs to the thread that waits for it.
struct alignas(64) Job {
    std::function<void()> work;
    Job* next = nullptr;
    /// Objects to release first.
    Objects released;
    std::exception_ptr failure;
    alignas(64) std::atomic<bool> is_done = false;
};

/// Runs jobs on the device's thread. It is never destroyed, since that thread never ends.
///
/// Each cache line that passes between the two threads costs a small call a few percent. So a job
/// is handed over by one atomic, and the device's thread takes the lock only to sleep or to wake.
class JobQueue {
public:
    JobQueue() {
        std::thread([this] { serve(); }).detach();
    }

    void add(Job& job) {
        const std::scoped_lock lock(mutex_);
        job.released.swap(discarded_);
        while (!newest_.compare_exchange_strong(job.next, &job)) {
        }
        if (is_asleep_) arrived_.notify_one();
    }

    /// The object is released before the next job, or when the thread runs out of jobs.
    void discard(std::shared_ptr<void> object) {
        const std::scoped_lock lock(mutex_);
        discarded_.push_back(std::move(object));
        if (is_asleep_) arrived_.notify_one();
    }

    /// Sleeps for at most `limit`, and returns true if the job has ended.
    bool wait_for(const Job& job, std::chrono::milliseconds limit) {
        std::unique_lock lock(mutex_);
        ++sleeping_callers_;
        const bool has_ended = ended_.wait_for(lock, limit, [&] { return job.is_done.load(); });
        --sleeping_callers_;
        return has_ended;
    }

    void run(std::function<void()> work) {
        Job job{std::move(work)};
        add(job);
        while (!wait_for(job, signal_interval)) {
        }
    }

    /// While this is held, the device's thread does not touch the device or what it made.
    std::mutex& work_mutex() { return work_mutex_; }

private:
    /// Returns when there is a job, or with objects to release.
    Objects sleep() {
        std::unique_lock lock(mutex_);
        is_asleep_ = true;
        arrived_.wait(lock, [this] { return newest_ != nullptr || !discarded_.empty(); });
        is_asleep_ = false;
        return std::exchange(discarded_, {});
    }

    /// Runs a list of jobs, the oldest first.
    void run_all(Job* job) {
        if (job == nullptr) return;
        run_all(job->next);
        try {
            const std::scoped_lock working(work_mutex_);
            job->released.clear();
            job->work();
        } catch (...) {
            job->failure = std::current_exception();
        }
        job->is_done = true;
        if (sleeping_callers_ > 0) {
            const std::scoped_lock lock(mutex_);
            ended_.notify_all();
        }
        if (shared_device != nullptr) shared_device->engine().context()->issue_held_dispatch();
    }

    [[noreturn]] void serve() {
        while (true) {
            if (!spin_until([this] { return newest_ != nullptr; })) {
                Objects released = sleep();
                const std::scoped_lock working(work_mutex_);
                released.clear();
            }
            run_all(newest_.exchange(nullptr));
        }
    }

    std::mutex mutex_;
    std::condition_variable arrived_;
    std::condition_variable ended_;
    Objects discarded_;
    bool is_asleep_ = false;
    alignas(64) std::mutex work_mutex_;
    alignas(64) std::atomic<Job*> newest_ = nullptr;
    alignas(64) std::atomic<int> sleeping_callers_ = 0;
};

/// Created for the first job, under the GIL.
std::atomic<JobQueue*> queue = nullptr;
std::atomic<bool> is_forked = false;
/// The thread that is shutting Python down, once that has begun.
std::atomic<std::thread::id> exiting_thread;
/// The number of threads that released the GIL to wait for a job, and may take it again.
std::atomic<int> waiters = 0;

struct Ticket {
    std::thread::id owner = std::this_thread::get_id();
    std::atomic<bool> withdrawn = false;

    bool outlived_python() const {
        const std::thread::id exiting = exiting_thread;
        return exiting != std::thread::id() && exiting != owner;
    }
};

/// The ticket of the job that is running.
const Ticket* serving = nullptr;

/// Runs in a forked child. The exit handlers of NVIDIA's driver would destroy the parent's context,
/// so the child skips C's exit handlers, as the children of `multiprocessing` do.
void note_fork() {
    is_forked = true;
    const auto end_at_once = [](int status, void*) {
        std::fflush(nullptr);
        _exit(status);
    };
    on_exit(end_at_once, nullptr);
}

/// Once memory has been imported, NVIDIA's exit handlers crash on a context that is current on
/// another thread. This runs after the last Python code, which could make it current again.
void release_context() {
    if (is_forked) return;
    const auto release = [] {
        if (shared_device != nullptr) shared_device->engine().context()->release();
    };
    queue.load()->run(release);
}

JobQueue& started_queue() {
    if (is_forked) {
        throw_run_error(
            "this process was forked after Runnel had opened its device, which a fork does not "
            "inherit. Start processes with multiprocessing's 'spawn' method, or fork first");
    }
    if (queue == nullptr) {
        pthread_atfork(nullptr, nullptr, note_fork);
        queue = new JobQueue;
        Py_AtExit(release_context);
    }
    return *queue;
}

/// Waits briefly without the GIL, and returns true if the job has ended.
bool wait_a_moment(const Job& job, const Ticket& ticket) {
    ++waiters;
    PyThreadState* state = PyEval_SaveThread();
    const bool ended = queue.load()->wait_for(job, signal_interval);
    if (ticket.outlived_python()) {
        // Taking the GIL now would kill this daemon thread in the middle of C++ frames.
        --waiters;
        while (true) pause();
    }
    PyEval_RestoreThread(state);
    --waiters;
    return ended;
}

}  // namespace

void run_job(const std::function<void()>& work) {
    Ticket ticket;
    Job job{[&] {
        serving = &ticket;
        stop_if_asked();
        work();
    }};
    started_queue().add(job);
    std::exception_ptr signal;
    for (bool ended = spin_until([&] { return job.is_done.load(); }); !ended;) {
        ended = wait_a_moment(job, ticket);
        if (!signal && PyErr_CheckSignals() != 0) {
            signal = std::make_exception_ptr(pybind11::error_already_set());
            ticket.withdrawn = true;
        }
        watch_meeting(signal != nullptr);
    }
    if (signal) std::rethrow_exception(signal);
    if (job.failure) std::rethrow_exception(job.failure);
}

IdleDevice borrow_idle_device() {
    std::unique_lock lock(started_queue().work_mutex(), std::try_to_lock);
    Device* device = lock ? shared_device : nullptr;
    return {device, std::move(lock)};
}

void discard(std::shared_ptr<void> object) {
    // The driver is gone, or soon will be, so the object is leaked instead of destroyed.
    if (is_forked || exiting_thread.load() != std::thread::id()) {
        static auto* const abandoned = new std::deque<std::shared_ptr<void>>;
        abandoned->push_back(std::move(object));
    } else if (queue != nullptr) {
        queue.load()->discard(std::move(object));
    }
}

void shut_down() {
    if (is_forked || queue == nullptr) return;
    exiting_thread = std::this_thread::get_id();
    const pybind11::gil_scoped_release released;
    while (waiters > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    queue.load()->run([] {});
}

bool is_asked_to_stop() {
    return serving->withdrawn || serving->outlived_python();
}

void stop_if_asked() {
    if (is_asked_to_stop()) throw Stopped{};
}

Device& the_device(const std::optional<std::string>& choice) {
    if (shared_device == nullptr) {
        shared_device = new Device(device_of_this_rank(choice.value_or("")));
        shared_device->engine().context()->holds_dispatches = true;
    }
    static const std::string chosen = choice.value_or("");
    if (choice && *choice != chosen) {
        throw_input_error("the device is open already, and is {}; choose it before any other call",
                          shared_device->engine().capabilities().renderer);
    }
    return *shared_device;
}

}  // namespace runnel::python
