#include "runnel/core/exit_status.hpp"

#include <cstdio>
#include <new>

#include "runnel/core/error.hpp"
#include "runnel/core/origin.hpp"

namespace runnel {
namespace {

constexpr int run_failed = 1;
constexpr int bad_input = 2;

}  // namespace

void print_error(const char* message) {
    // Editors recognize "file:line:" only at the start of a line.
    std::fprintf(stderr, "%s%s\n", origin_of(message) ? "" : "runnel: ", message);
}

std::optional<Failure> failure_of(const std::function<void()>& work) {
    try {
        work();
        return std::nullopt;
    } catch (const InputError& error) {
        return Failure{bad_input, error.what()};
    } catch (const std::bad_alloc&) {
        return Failure{run_failed, "this machine ran out of memory"};
    } catch (const std::exception& error) {
        return Failure{run_failed, error.what()};
    }
}

int exit_status_of(const std::function<void()>& work) {
    const std::optional<Failure> failure = failure_of(work);
    if (!failure) return 0;
    print_error(failure->message.c_str());
    return failure->status;
}

}  // namespace runnel
