#include "viewer/session/worker.hpp"

#include <utility>

namespace runnel::viewer {
namespace {

struct Stopped {};

}  // namespace

void Worker::start(Job job, std::shared_ptr<Rows> results) {
    if (busy()) return;
    results_ = std::move(results);
    results_->clear();
    thread_ = std::jthread(
        [this, job = std::move(job)](const std::stop_token& stopping) { work(job, stopping); });
}

void Worker::work(const Job& job, const std::stop_token& stopping) {
    std::exception_ptr error;
    try {
        context_.window.in_background_context([&] {
            Device device(Window::device_options());
            const Device::StateGuard guard = device.take_turn();
            job(device, [&](const bench::Row& row) {
                if (stopping.stop_requested()) throw Stopped{};
                const std::scoped_lock lock(mutex_);
                outbox_.rows.push_back(row);
                Window::wake();
            });
        });
    } catch (const Stopped&) {
        // Stopping is no error, and the rows so far are kept.
    } catch (...) {
        error = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    outbox_.error = error;
    outbox_.done = true;
    Window::wake();
}

void Worker::poll() {
    if (!busy()) return;
    const std::scoped_lock lock(mutex_);
    const Outbox outbox = std::exchange(outbox_, {});
    results_->insert(results_->end(), outbox.rows.begin(), outbox.rows.end());
    if (outbox.done) results_.reset();
    if (outbox.error) context_.attempt([&] { std::rethrow_exception(outbox.error); });
}

}  // namespace runnel::viewer
