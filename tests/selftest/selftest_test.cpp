// No case here may open a device itself, since `supervise` forks.

#include <unistd.h>

#include <cmath>

#include "selftest/answers.hpp"
#include "selftest/supervisor.hpp"
#include "support/catch.hpp"

using namespace runnel;
using namespace runnel::selftest;

namespace {

Check finding(double error) {
    return {.tolerance = 1e-5, .run = [error](Device&) { return Finding{"a form", error}; }};
}

std::vector<Outcome> outcomes_of(const Checks& checks, double check_seconds) {
    std::vector<Outcome> outcomes;
    supervise(checks,
              {.total_seconds = 120,
               .check_seconds = check_seconds,
               .describe_device = [](const gl::Capabilities& device) { return device.renderer; },
               .on_device = [](const std::string& name) { CHECK_FALSE(name.empty()); },
               .on_outcome = [&](const Check&, const Outcome& one) { outcomes.push_back(one); }});
    REQUIRE(outcomes.size() == checks.size());
    return outcomes;
}

}  // namespace

TEST_CASE("a check passes up to its tolerance, and never with a NaN") {
    const auto outcomes =
        outcomes_of({finding(1e-5), finding(1.1e-5), finding(NAN), finding(HUGE_VAL)}, 60);
    CHECK(outcomes[0].verdict == Verdict::passed);
    CHECK(outcomes[0].finding.value().error == 1e-5);
    CHECK(outcomes[0].finding.value().form == "a form");
    for (const int index : {1, 2, 3}) CHECK(outcomes[index].verdict == Verdict::failed);
}

TEST_CASE("a check that throws, exits or hangs fails alone") {
    const Check throws{.run = [](Device&) -> Finding { throw RunError("two\nlines"); }};
    const Check exits{.run = [](Device&) -> Finding { _exit(0); }};
    const Check hangs{.run = [](Device&) -> Finding {
        while (true) pause();
    }};
    const auto outcomes = outcomes_of({throws, finding(0), exits, hangs, finding(0)}, 5);
    for (const int index : {0, 2, 3}) CHECK(outcomes[index].verdict == Verdict::failed);
    for (const int index : {1, 4}) CHECK(outcomes[index].verdict == Verdict::passed);
    CHECK(outcomes[0].problem == "two\nlines");
    CHECK(outcomes[2].problem == "the process ended: exit status 0");
    CHECK(outcomes[3].problem == "no answer after 5 s");
}

TEST_CASE("errors are measured as their names say") {
    const Doubles expected{1, -4, 2};
    CHECK(relative_error(Doubles{2, -4, 2}, expected) == 0.25);
    CHECK(mismatches(Doubles{2, -4, NAN}, expected) == 2);
    CHECK(std::isinf(relative_error(Doubles{NAN, -4, 2}, expected)));
    CHECK(std::isinf(relative_error(Doubles{1, -4}, expected)));
    CHECK(std::isinf(mismatches(Doubles{}, expected)));

    const std::vector<long double> three{3};
    CHECK(ulp_error(HostArray({1}, std::vector{std::nextafter(3.0F, 4.0F)}), three) == 1);
    CHECK(ulp_error(HostArray({1}, std::vector{std::nextafter(3.0, 2.0)}), three) == 1);
    CHECK(std::isinf(ulp_error(HostArray({1}, std::vector<float>{NAN}), three)));
}
