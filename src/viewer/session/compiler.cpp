#include "viewer/session/compiler.hpp"

#include <algorithm>
#include <utility>

#include "runnel/core/error.hpp"

namespace runnel::viewer {

void Compiler::add(Job job) {
    if (build_ && jobs_.front().subject == job.subject) {
        build_.reset();
        process_.reset();
    }
    std::erase_if(jobs_, [&](const Job& older) { return older.subject == job.subject; });
    jobs_.push_back(std::move(job));
}

void Compiler::clear() {
    if (std::exchange(build_, std::nullopt)) process_.reset();
    jobs_.clear();
}

bool Compiler::has(const std::string& subject) const {
    return std::ranges::count(jobs_, subject, &Job::subject) > 0;
}

void Compiler::stand_by() {
    if (!process_) process_ = std::make_unique<CompilingProcess>();
}

bool Compiler::is_due() {
    return busy() && (!build_ || process_->outcome());
}

bool Compiler::advance() {
    if (!is_due()) return false;
    if (build_) return finish_first();
    start_first();
    return false;
}

void Compiler::start_first() {
    try {
        if (process_ && process_->outcome()) process_.reset();
        stand_by();
        build_ = jobs_.front().plan();
        process_->compile(build_->launch, build_->digest);
    } catch (...) {
        const Job failed = std::move(jobs_.front());
        jobs_.pop_front();
        if (failed.on_failure) failed.on_failure();
        throw;
    }
}

bool Compiler::finish_first() {
    using Kind = CompilingProcess::Outcome::Kind;
    const CompilingProcess::Outcome outcome = std::exchange(process_, nullptr)->outcome().value();
    const Build build = std::exchange(build_, std::nullopt).value();
    if (outcome.kind == Kind::files_differ && jobs_.front().loads_files) return false;
    const Job job = std::move(jobs_.front());
    jobs_.pop_front();
    try {
        if (outcome.kind == Kind::failed) throw InputError(outcome.message);
        build.apply();
    } catch (...) {
        if (job.on_failure) job.on_failure();
        throw;
    }
    return true;
}

}  // namespace runnel::viewer
