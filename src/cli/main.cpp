#include "cli/commands.hpp"
#include "runnel/cluster/ranks.hpp"

int main(int argc, char** argv) {
    return runnel::exit_status_on_ranks([&](const std::shared_ptr<runnel::Communicator>& ranks) {
        runnel::cli::dispatch(argc, argv, ranks);
    });
}
