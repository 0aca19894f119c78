#include "runnel/gl/device_memory.hpp"

#include "support/catch.hpp"

using namespace runnel;

namespace {

constexpr int64_t gib = int64_t{1} << 30;

gl::Capabilities judged(const std::string& renderer, gl::MemoryReport report) {
    gl::Capabilities device{.renderer = renderer, .version = "4.6 (Core Profile) Mesa 25.0.7"};
    report.host = 16 * gib;
    gl::judge_memory(device, report);
    return device;
}

}  // namespace

TEST_CASE("a card on Mesa has only its dedicated memory") {
    const std::string name =
        GENERATE("AMD Radeon RX 550 (radeonsi, polaris12, ACO, DRM 3.61, 6.12.0)",
                 "AMD Radeon RX Vega M GL Graphics (vegam, LLVM 15.0.6, DRM 3.49, 6.1.0)",
                 "AMD Radeon Graphics (radeonsi, gfx1201, ACO, DRM 3.61, 6.14.0)",
                 "Mesa Intel(R) Arc(tm) A380 Graphics (DG2)", "Mesa Intel(R) Graphics (NEWER)",
                 "zink Vulkan 1.4(Intel(R) Arc(tm) B580 Graphics (BMG G21))", "NV168");
    CAPTURE(name);
    const gl::Capabilities card = judged(name, {.dedicated = 2 * gib, .total = 10 * gib});
    CHECK_FALSE(card.integrated);
    CHECK(card.memory_bytes == 2 * gib);
    CHECK_FALSE(card.is_large_card());
    CHECK(judged(name, {.dedicated = 2 * gib, .cap = 5 * gib}).memory_bytes == 5 * gib);
}

TEST_CASE("a card that reports no memory gets no cap") {
    const gl::Capabilities card =
        judged(GENERATE("Mesa Intel(R) Arc(tm) A770 Graphics (DG2)", "virgl"), {});
    CHECK_FALSE(card.integrated);
    CHECK(card.memory_bytes == 0);
}

TEST_CASE("NVIDIA's driver is taken at its total") {
    gl::Capabilities card{.renderer = "NVIDIA H100 80GB HBM3/PCIe/SSE2",
                          .version = "4.3.0 NVIDIA 580.95.05"};
    gl::judge_memory(card, {.dedicated = 80 * gib, .total = 79 * gib, .host = gib});
    CHECK_FALSE(card.integrated);
    CHECK(card.memory_bytes == 79 * gib);
}

TEST_CASE("an integrated GPU gets half of the host's memory, and an APU its carve-out too") {
    const auto [name, dedicated, total, expected] =
        GENERATE(table<std::string, int64_t, int64_t, int64_t>({
            {"Mesa Intel(R) Iris(R) Xe Graphics (TGL GT2)", 0, 0, 8 * gib},
            {"Mesa Intel(R) Arc(tm) Graphics (MTL)", 0, 0, 8 * gib},
            {"zink Vulkan 1.4(Intel(R) UHD Graphics 620 (KBL GT2))", 12 * gib, 12 * gib, 8 * gib},
            {"AMD Radeon Graphics (radeonsi, renoir, ACO, DRM 3.61)", 2 * gib, 18 * gib, 10 * gib},
            {"AMD Radeon Graphics (renoir, LLVM 15.0.6, DRM 3.49)", 2 * gib, 5 * gib, 5 * gib},
            {"AMD Radeon Graphics (renoir, DRM 3.42, 5.15.0-intel-iotg)", gib, 5 * gib, 5 * gib},
            {"Radeon 8060S Graphics (radeonsi, strix_halo, ACO)", 96 * gib, 104 * gib, 104 * gib},
            {"AMD Radeon Graphics (radeonsi, newer, ACO)", gib / 2, 20 * gib, 17 * gib / 2},
            {"zink Vulkan 1.4(AMD Radeon 780M (RADV PHOENIX))", 6 * gib, 9 * gib, 8 * gib},
            {"Apple M1 (G13G B1)", 0, 0, 8 * gib},
        }));
    CAPTURE(name);
    const gl::Capabilities gpu = judged(name, {.dedicated = dedicated, .total = total});
    CHECK(gpu.integrated);
    CHECK(gpu.memory_bytes == expected);
    CHECK_FALSE(gpu.is_large_card());
    CHECK_THAT(gl::describe_memory(gpu), mentions("RUNNEL_MEMORY_CAP"));
    CHECK(judged(name, {.dedicated = dedicated, .total = total, .cap = 14 * gib}).memory_bytes ==
          14 * gib);
}

TEST_CASE("a memory cap needs a unit") {
    CHECK(gl::parse_memory_cap("6G") == 6 * gib);
    CHECK(gl::parse_memory_cap("1.5 GiB") == 3 * gib / 2);
    CHECK(gl::parse_memory_cap("512mb") == gib / 2);
    CHECK(gl::parse_memory_cap("2T") == 2048 * gib);
    for (const char* bad : {"6", "G", "0G", "-1G", "6K", "6 gigs", "nanG", "1e30G"})
        CHECK_THAT(error_of([&] { gl::parse_memory_cap(bad); }), mentions("such as 512M or 6G"));
}
