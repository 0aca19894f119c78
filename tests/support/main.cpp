#define CATCH_CONFIG_RUNNER
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "support/catch.hpp"

int main(int argc, char** argv) {
    const bool wants_data = argc > 1 && std::string_view(argv[1]) == "[data]";
    if (wants_data && std::getenv("RUNNEL_TEST_DATA") == nullptr) {
        std::cout << "Skipped: set RUNNEL_TEST_DATA to the folder of public test data.\n";
        return 0;
    }
    return Catch::Session().run(argc, argv);
}
