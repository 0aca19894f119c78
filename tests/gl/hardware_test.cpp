#include "runnel/gl/hardware.hpp"

#include "runnel/compute/launch_budget.hpp"
#include "support/catch.hpp"

using namespace runnel;

namespace {

gl::Capabilities recognized(gl::Capabilities device) {
    gl::apply_family(device, gl::family_of(device));
    return device;
}

}  // namespace

TEST_CASE("a driver's names tell how many lanes shuffle, and whether doubles are emulated") {
    const auto [renderer, subgroup, lanes, emulates] = GENERATE(table<std::string, int, int, bool>({
        {"NVIDIA GeForce RTX 3060/PCIe/SSE2", 32, 32, false},
        {"AMD Radeon Graphics (radeonsi, navi31, ACO, DRM 3.54, 6.12.0)", 64, 64, false},
        {"AMD Radeon RX 580 Series (polaris10, LLVM 15.0.6, DRM 3.49, 6.1.0)", 0, 0, false},
        {"AMD Custom GPU 0405 (vangogh, LLVM 15.0.6, DRM 3.49, 6.1.0)", 64, 64, false},
        {"AMD Radeon RX 6600 (radeonsi, navi23, ACO, DRM 3.57, 6.8.0-1015-nvidia)", 64, 64, false},
        {"D3D12 (Intel(R) Iris(R) Xe Graphics)", 0, 0, true},
        {"Mesa Intel(R) Arc(tm) Graphics (MTL)", 32, 8, false},
        {"Mesa Intel(R) HD Graphics 530 (SKL GT2)", 32, 8, false},
        {"Mesa Intel(R) Iris(R) Plus Graphics (ICL GT2)", 0, 0, true},
        {"Mesa Intel(R) Iris(R) Xe Graphics (TGL GT2)", 32, 8, true},
        {"Mesa Intel(R) Graphics (ADL-N)", 32, 8, true},
        {"Mesa Intel(R) Arc(tm) A770M Graphics (DG2)", 32, 8, true},
        {"Mesa Intel(R) Graphics (LNL)", 32, 8, false},
        {"zink Vulkan 1.3(Intel(R) Graphics (RPL-P) (INTEL_OPEN_SOURCE_MESA))", 32, 8, true},
        {"Apple M1 (G13G B1)", 32, 8, true},
        {"Some GPU", 16, 8, false},
        {"Some GPU", 4, 0, false},
    }));
    INFO(renderer);
    const gl::Capabilities device =
        recognized({.renderer = renderer, .features = {.subgroup_size = subgroup}});
    CHECK(device.features.shuffle_lanes == lanes);
    CHECK(device.quirks.emulated_doubles == emulates);
}

TEST_CASE("a small GPU is not planned as a large one, and Intel's gets shorter launches") {
    const auto radeon = [](int64_t gibibytes, bool integrated) {
        return recognized(
            {.renderer = "AMD Radeon", .memory_bytes = gibibytes << 30, .integrated = integrated});
    };
    CHECK(radeon(16, true).scaled(1000) < radeon(4, false).scaled(1000));
    CHECK(radeon(4, false).scaled(1000) < radeon(24, false).scaled(1000));
    const gl::Capabilities intel =
        recognized({.renderer = "Mesa Intel(R) HD Graphics 530 (SKL GT2)"});
    CHECK(3 * max_units_per_launch(intel, load_cost) <
          max_units_per_launch(radeon(4, false), load_cost));
}

TEST_CASE("planning as another family gives an Intel GPU no more lanes") {
    gl::Capabilities device{.renderer = "Mesa Intel(R) Graphics (LNL)",
                            .features = {.subgroup_size = 32}};
    gl::apply_family(device, "nvidia");
    CHECK(device.features.shuffle_lanes == 8);
}

TEST_CASE("an unknown family is refused with the known ones") {
    gl::Capabilities device;
    CHECK_THROWS_WITH(gl::apply_family(device, "voodoo"), Catch::Contains("intel-xe"));
}
