#include "cli/commands.hpp"
#include "runnel/core/exit_status.hpp"

int main(int argc, char** argv) {
    return runnel::exit_status_of([&] { runnel::cli::dispatch(argc, argv); });
}
