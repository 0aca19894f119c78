#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>

#include "runnel/compute/engine.hpp"

// An OpenGL context belongs to one thread, and Python runs code and frees objects on any. So one
// thread of the module's own has the device, and the others hand it jobs.

namespace runnel::python {

/// Waits for the job without the GIL, and throws what it throws. After Ctrl-C the job is asked to
/// stop, and KeyboardInterrupt is raised once it has.
void run_job(const std::function<void()>& work);
/// The device, for work that calls no OpenGL and frees nothing, and so needs no job. `device` is
/// null if it is busy or not yet open. Start no job while this lives.
struct IdleDevice {
    Device* device;
    std::unique_lock<std::mutex> lock;
};
IdleDevice borrow_idle_device();
/// Releases the object on the device's thread.
void discard(std::shared_ptr<void> object);
/// For Python's exit: stops the other threads' jobs, and leaves the device idle.
void shut_down();

/// Call within a job. It ends the job by throwing, if the job has been asked to stop.
void stop_if_asked();
bool is_asked_to_stop();
/// Call within a job. The first call opens the device; a later one refuses another `choice`.
Device& the_device(const std::optional<std::string>& choice = {});

/// Runs `work(device)` as a job, and returns its result.
template <typename Work>
auto on_device(const Work& work) {
    std::optional<decltype(work(the_device()))> result;
    run_job([&] { result.emplace(work(the_device())); });
    return std::move(*result);
}

/// Wraps a value that owns OpenGL objects, so that Python may drop it on any thread.
template <typename T>
std::shared_ptr<T> held(T value) {
    auto owner = std::make_shared<T>(std::move(value));
    T* object = owner.get();
    return {object, [owner = std::move(owner)](T*) mutable { discard(std::move(owner)); }};
}

}  // namespace runnel::python
