#include "runnel/compute/device_choice.hpp"

#include "support/catch.hpp"

using namespace runnel;

namespace {

struct FakeDevice {
    gl::EglDevice listing;
    std::optional<gl::Capabilities> capabilities;
};

FakeDevice fake_card(int64_t gibibytes, const std::string& model = "") {
    return {{.model = model}, gl::Capabilities{.memory_bytes = gibibytes << 30}};
}

FakeDevice fake_integrated() {
    return {{}, gl::Capabilities{.memory_bytes = int64_t{32} << 30, .integrated = true}};
}

FakeDevice fake_software() {
    return {{.software = true},
            gl::Capabilities{.software = true, .memory_bytes = int64_t{64} << 30}};
}

struct Survey {
    DefaultDevice chosen{.index = -1};
    std::vector<int> tried;
};

Survey survey(const std::vector<FakeDevice>& machine) {
    std::vector<gl::EglDevice> listing(machine.size());
    std::ranges::transform(machine, listing.begin(), &FakeDevice::listing);
    Survey result;
    const auto chosen = choose_default_device(listing, [&](int index) {
        result.tried.push_back(index);
        return machine.at(index).capabilities;
    });
    if (chosen) result.chosen = *chosen;
    return result;
}

}  // namespace

TEST_CASE("the default is the card with the most dedicated memory") {
    const Survey laptop = survey({fake_integrated(), fake_card(2), fake_software()});
    CHECK(laptop.chosen.index == 1);
    CHECK(laptop.chosen.reason == "it is the GPU with the most dedicated memory");
    CHECK(survey({fake_card(8), fake_card(24), fake_card(12)}).chosen.index == 1);
    CHECK(survey({fake_integrated(), fake_card(0)}).chosen.index == 1);
    CHECK(survey({fake_card(0), fake_card(1)}).chosen.index == 1);

    const Survey tie = survey({fake_card(4), fake_card(8, "one"), fake_card(8, "another")});
    CHECK(tie.chosen.index == 1);
    CHECK_THAT(tie.chosen.reason, mentions("the first of"));
}

TEST_CASE("with no card the default is an integrated GPU, and then a software renderer") {
    const Survey laptop = survey({fake_software(), FakeDevice{}, fake_integrated()});
    CHECK(laptop.chosen.index == 2);
    CHECK(laptop.chosen.reason == "it is the only usable GPU");
    CHECK(survey({fake_integrated(), fake_integrated()}).chosen.index == 0);
    const Survey server = survey({FakeDevice{}, fake_software()});
    CHECK(server.chosen.index == 1);
    CHECK(server.chosen.reason == "no GPU is usable");
    CHECK(survey({FakeDevice{}}).chosen.index == -1);
}

TEST_CASE("only one usable GPU of each model is opened") {
    std::vector<FakeDevice> server(8, fake_card(80, "H100"));
    server.push_back(fake_software());
    CHECK(survey(server).tried == std::vector{0});

    // A container may list GPUs that it cannot open.
    server[0].capabilities = server[1].capabilities = std::nullopt;
    CHECK(survey(server).tried == std::vector{0, 1, 2});
    CHECK(survey(server).chosen.index == 2);

    server[6] = fake_card(141, "H200");
    CHECK(survey(server).tried == std::vector{0, 1, 2, 6});
    CHECK(survey(server).chosen.index == 6);
}
