#pragma once

#include <utility>

#include "runnel/compute/engine.hpp"

namespace runnel {

/// Work that runs again and again on arrays of the same sizes, such as a pass of a sketch. The
/// first run is an ordinary one. In later runs all memory comes from the pool, which keeps it for
/// the next, and `Engine::is_repeating` tells ops to leave their checks to the device.
class RepeatedWork {
public:
    explicit RepeatedWork(Engine& engine) : engine_(engine), reservation_(engine.pool()) {}

    template <typename Work>
    auto run(const Work& work) {
        if (!std::exchange(has_run_, true)) return work();
        const Repetition repetition(*this);
        return work();
    }

private:
    class Repetition {
    public:
        explicit Repetition(RepeatedWork& work) : work_(work) {
            ++work_.engine_.repetitions_;
            work_.reservation_.begin();
        }
        Repetition(const Repetition&) = delete;
        Repetition& operator=(const Repetition&) = delete;
        ~Repetition() {
            work_.reservation_.end();
            --work_.engine_.repetitions_;
        }

    private:
        RepeatedWork& work_;
    };

    Engine& engine_;
    MemoryPool::Reservation reservation_;
    bool has_run_ = false;
};

}  // namespace runnel
