#include <cstdio>
#include <new>

#include "cli/commands.hpp"
#include "runnel/core/error.hpp"

namespace {

constexpr int run_failed = 1;
constexpr int bad_input = 2;

int report(const char* message, int status) {
    std::fprintf(stderr, "runnel: %s\n", message);
    return status;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        runnel::cli::dispatch(argc, argv);
        return 0;
    } catch (const runnel::InputError& error) {
        return report(error.what(), bad_input);
    } catch (const std::bad_alloc&) {
        return report("this machine ran out of memory", run_failed);
    } catch (const std::exception& error) {
        return report(error.what(), run_failed);
    }
}
