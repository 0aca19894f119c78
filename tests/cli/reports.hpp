#pragma once

#include <nlohmann/json.hpp>

#include "cli/workspace.hpp"
#include "io/loading.hpp"

namespace runnel::test {

using nlohmann::json;

/// Standard output must be one JSON object and nothing else.
inline json report_of(const Workspace& here, Words arguments) {
    arguments.emplace_back("--json");
    const Outcome outcome = here.runnel(arguments);
    INFO(outcome.err);
    REQUIRE(outcome.status == 0);
    json report = json::parse(outcome.out);
    REQUIRE(report.is_object());
    return report;
}

inline Numbers numbers_in(const std::filesystem::path& file) {
    return numbers_of(load_array(file).array);
}

}  // namespace runnel::test
