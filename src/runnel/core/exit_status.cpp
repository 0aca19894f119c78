#include "runnel/core/exit_status.hpp"

#include <cstdio>
#include <new>

#include "runnel/core/error.hpp"
#include "runnel/core/origin.hpp"

namespace runnel {
namespace {

constexpr int run_failed = 1;
constexpr int bad_input = 2;

int report(const char* message, int status) {
    print_error(message);
    return status;
}

}  // namespace

void print_error(const char* message) {
    // Editors recognize "file:line:" only at the start of a line.
    std::fprintf(stderr, "%s%s\n", origin_of(message) ? "" : "runnel: ", message);
}

int exit_status_of(const std::function<void()>& work) {
    try {
        work();
        return 0;
    } catch (const InputError& error) {
        return report(error.what(), bad_input);
    } catch (const std::bad_alloc&) {
        return report("this machine ran out of memory", run_failed);
    } catch (const std::exception& error) {
        return report(error.what(), run_failed);
    }
}

}  // namespace runnel
