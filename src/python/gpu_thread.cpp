#include "python/gpu_thread.hpp"

#include <pthread.h>
#include <pybind11/pybind11.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <future>
#include <thread>

#include "runnel/core/fail.hpp"

namespace runnel::python {
namespace {

constexpr std::chrono::milliseconds signal_interval{50};

struct Stopped {};

/// Runs jobs in order on the device's thread. It is never destroyed, since that thread never ends.
class JobQueue {
public:
    JobQueue() {
        std::thread([this] { serve(); }).detach();
    }

    std::future<void> add(std::function<void()> job) {
        const std::scoped_lock lock(mutex_);
        arrived_.notify_one();
        return jobs_.emplace_back(std::move(job)).get_future();
    }

private:
    [[noreturn]] void serve() {
        while (true) {
            std::unique_lock lock(mutex_);
            arrived_.wait(lock, [this] { return !jobs_.empty(); });
            std::packaged_task<void()> job = std::move(jobs_.front());
            jobs_.pop_front();
            lock.unlock();
            job();
        }
    }

    std::mutex mutex_;
    std::condition_variable arrived_;
    std::deque<std::packaged_task<void()>> jobs_;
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
/// Opened by the first job that needs it. Never destroyed: at exit the driver may already be gone.
Device* shared_device = nullptr;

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
    queue.load()->add(release).wait();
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
bool wait_a_moment(const std::future<void>& done, const Ticket& ticket) {
    ++waiters;
    PyThreadState* state = PyEval_SaveThread();
    const bool ended = done.wait_for(signal_interval) == std::future_status::ready;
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

void run_job(const std::function<void()>& job) {
    Ticket ticket;
    std::future<void> done = started_queue().add([&] {
        serving = &ticket;
        stop_if_asked();
        job();
    });
    std::exception_ptr signal;
    for (bool ended = false; !ended;) {
        ended = wait_a_moment(done, ticket);
        if (!signal && PyErr_CheckSignals() != 0) {
            signal = std::make_exception_ptr(pybind11::error_already_set());
            ticket.withdrawn = true;
        }
    }
    if (signal) std::rethrow_exception(signal);
    done.get();
}

void discard(std::shared_ptr<void> object) {
    // The driver is gone, or soon will be, so the object is leaked instead of destroyed.
    if (is_forked || exiting_thread.load() != std::thread::id()) {
        static auto* const abandoned = new std::deque<std::shared_ptr<void>>;
        abandoned->push_back(std::move(object));
    } else if (queue != nullptr) {
        queue.load()->add([last = std::move(object)]() mutable { last.reset(); });
    }
}

void shut_down() {
    if (is_forked || queue == nullptr) return;
    exiting_thread = std::this_thread::get_id();
    const pybind11::gil_scoped_release released;
    while (waiters > 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    queue.load()->add([] {}).wait();
}

void stop_if_asked() {
    if (serving->withdrawn || serving->outlived_python()) throw Stopped{};
}

Device& the_device(const std::optional<std::string>& choice) {
    if (shared_device == nullptr) shared_device = new Device({.choice = choice.value_or("")});
    static const std::string chosen = choice.value_or("");
    if (choice && *choice != chosen) {
        throw_input_error("the device is open already, and is {}; choose it before any other call",
                          shared_device->engine().capabilities().renderer);
    }
    return *shared_device;
}

}  // namespace runnel::python
