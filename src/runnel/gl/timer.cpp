#include "runnel/gl/timer.hpp"

#include <glad/gl.h>

namespace runnel::gl {
namespace {

constexpr size_t max_pending_stamps = 1024;

GLuint create_query() {
    GLuint name = 0;
    glGenQueries(1, &name);
    return name;
}

bool finished(const Handle& query) {
    GLint available = 0;
    glGetQueryObjectiv(query.name(), GL_QUERY_RESULT_AVAILABLE, &available);
    return available != 0;
}

/// Like `Context::finish`, but unrecorded, so that timing hides no wait that the work itself needs.
void drain(Context& context) {
    const StateGuard guard(context);
    context.wait_for(context.place_fence());
}

}  // namespace

void Timer::start() {
    if (uses_wall_clock()) {
        drain(*context_);
        wall_start_ = std::chrono::steady_clock::now();
        return;
    }
    // Drop an interval that an exception left open.
    if (pending_.size() % 2 != 0) pending_.pop_back();
    stamp();
}

void Timer::stop() {
    if (uses_wall_clock()) {
        drain(*context_);
        using Seconds = std::chrono::duration<double>;
        seconds_ += Seconds(std::chrono::steady_clock::now() - wall_start_).count();
        return;
    }
    stamp();
    if (pending_.size() > max_pending_stamps) collect_oldest();
}

double Timer::seconds() {
    context_->activate();
    while (pending_.size() >= 2 && finished(pending_[1])) collect_oldest();
    return seconds_;
}

void Timer::stamp() {
    context_->activate();
    if (unused_.empty()) {
        unused_.emplace_back(context_, create_query,
                             [](GLuint name) { glDeleteQueries(1, &name); });
    }
    pending_.push_back(std::move(unused_.back()));
    unused_.pop_back();
    glQueryCounter(pending_.back().name(), GL_TIMESTAMP);
}

void Timer::collect_oldest() {
    std::array<GLuint64, 2> nanoseconds{};
    for (GLuint64& time : nanoseconds) {
        glGetQueryObjectui64v(pending_.front().name(), GL_QUERY_RESULT, &time);
        unused_.push_back(std::move(pending_.front()));
        pending_.pop_front();
    }
    // A timestamp counter with few bits may wrap within the interval.
    if (nanoseconds[1] > nanoseconds[0]) {
        seconds_ += static_cast<double>(nanoseconds[1] - nanoseconds[0]) * 1e-9;
    }
}

}  // namespace runnel::gl
