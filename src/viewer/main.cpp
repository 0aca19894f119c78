#include "runnel/core/exit_status.hpp"
#include "viewer/app.hpp"

int main(int argc, char** argv) {
    return runnel::exit_status_of([&] {
        const std::vector<std::string> words(argv + 1, argv + argc);
        runnel::viewer::App(runnel::parse_view_request(words)).run();
    });
}
