#include <regex>

#include "runnel/core/embedded.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;

TEST_CASE("no field's name can make a generated name that the engine already uses") {
    // A template's rn_next_$NAME would clash with a fixed rn_next_time, for a field called time.
    const std::regex generated(R"(\brn_[a-z_]*(\$NAME[a-z_]*)?)");
    std::set<std::string> names{"rn_size_$NAME", "rn_given_$NAME"};
    for (const auto& [path, text] : embedded_files()) {
        if (!path.starts_with("shaders/sketch/") && !path.starts_with("shaders/compute/")) continue;
        for (std::cregex_iterator match(text.begin(), text.end(), generated), end; match != end;
             ++match) {
            names.insert(match->str());
        }
    }
    std::vector<std::string> clashes;
    for (const std::string& pattern : names) {
        const size_t slot = pattern.find("$NAME");
        if (slot == std::string::npos) continue;
        const std::string start = pattern.substr(0, slot);
        for (const std::string& name : names) {
            if (!name.starts_with(start) || !name.ends_with(pattern.substr(slot + 5))) continue;
            const std::string field = name.substr(slot);
            if (!field.empty() && !field.starts_with('$') && !field.starts_with("rn_"))
                clashes.push_back(format_text("{} and {}", pattern, name));
        }
    }
    CHECK(names.size() > 100);
    CAPTURE(clashes);
    CHECK(clashes.empty());
}
