#include <numeric>

#include "runnel/compute/launcher.hpp"
#include "runnel/compute/transfer.hpp"
#include "support/device.hpp"

namespace runnel::test {
namespace {

TEST_CASE("a launch is bounded by its operations or its bytes, whichever runs out first") {
    const gl::Capabilities laptop;
    CHECK(max_units_per_launch(laptop, load_cost) == int64_t{1} << 31);
    CHECK(max_units_per_launch(laptop, {.operations = 1, .bytes = 8}) == int64_t{1} << 29);
    CHECK(max_units_per_launch(laptop, {.operations = 0x1p50}) == 1);
    CHECK(max_units_per_launch(laptop, {}) > INT32_MAX);
}

TEST_CASE("only tiled kernels get longer launches, and only on a large card") {
    const gl::Capabilities large{.memory_bytes = int64_t{80} << 30};
    const gl::Capabilities software{.software = true, .memory_bytes = large.memory_bytes};
    const Cost tiled{.operations = pair_cost.operations, .tiled = true};
    CHECK(max_units_per_launch(large, tiled) == int64_t{1} << 35);
    CHECK(max_units_per_launch(large, pair_cost) == int64_t{1} << 32);
    CHECK(max_units_per_launch(software, tiled) == int64_t{1} << 32);
}

TEST_CASE("an even split covers its range with the fewest launches") {
    const int64_t count = GENERATE(0, 1, 7, 100, 101);
    const int64_t max_count = GENERATE(1, 10, 100);
    const std::vector<IndexRange> ranges = split_evenly({5, count}, max_count);
    CHECK(std::ssize(ranges) == ceil_div(count, max_count));
    int64_t next = 5;
    for (const IndexRange& range : ranges) {
        CHECK(range.first == next);
        CHECK(range.count <= ceil_div(count, std::ssize(ranges)));
        next = range.end();
    }
    CHECK(next == 5 + count);
}

TEST_CASE("a costly draw is cut into bands that together cover the target") {
    Device own;
    Engine& engine = own.engine();
    std::vector<uint32_t> words(1024);
    std::iota(words.begin(), words.end(), 0);
    const Array source = upload(own, HostArray({1024}, words));
    const Array target = engine.allocate_packed(DType::uint32, {1024});
    fill_with_zeros(target);
    int flushes = 0;
    engine.context()->between_pieces = [&] { ++flushes; };
    // The texture has 16 rows of 16 texels, and a launch has room for 4 rows.
    draw_in_bands(engine, engine.kernel("compute/pack.frag", {{"LAYERS", "1"}}), {target}, {16, 16},
                  {{"words", reads(source)}, {"word_count", 1024}, {"first_row", 0}, {"width", 16}},
                  {.operations = 0.99 * 0x1p31 * engine.capabilities().hardware.watchdog_seconds});
    CHECK(flushes == 4);
    CHECK(std::ranges::equal(download(own, target).values<uint32_t>(), words));
}

TEST_CASE("the first kernel to report an error is the one that is thrown") {
    Shader shader = shader_from_templates({"compute/errors.glsl"}, {});
    shader.add_line("layout(local_size_x = 1) in;");
    shader.add_line("void main() { if (rn_claim_error()) rn_errors[1] = 7; }");
    const Kernel kernel = device().engine().compile(shader);
    DeviceErrors errors(device().engine().context());
    const Arguments second = errors.watch("second");
    kernel.dispatch({1, 1, 1}, errors.watch([](const DeviceErrors::Details& details) {
        throw RunError("first, with " + std::to_string(details[0]));
    }));
    kernel.dispatch({1, 1, 1}, second);
    CHECK_THROWS_WITH(errors.check(), "first, with 7");
    CHECK_THROWS_WITH(errors.check_and_reset(), "first, with 7");
    errors.watch("never reported");
    CHECK_NOTHROW(errors.check());
}

}  // namespace
}  // namespace runnel::test
