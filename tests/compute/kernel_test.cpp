#include "runnel/compute/device_choice.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"
#include "support/files.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

Shader scaling_shader() {
    constexpr std::string_view text = R"(
        layout(local_size_x = 1) in;
        layout(std430) buffer Values { float values[]; };
        uniform uint values_offset;
        uniform float factor;
        uniform uint count;
        uniform int unused;
        void main() {
            if (rn_group_index() < count) values[values_offset + rn_group_index()] *= factor;
        })";
    Shader shader(Stage::compute);
    shader.add_file("compute/linear.glsl").add(expand_includes(text, {"scale.glsl", 1}, {}));
    return shader;
}

Array ones(Device& on, int64_t count) {
    return upload(on, HostArray({count}, std::vector<float>(count, 1)));
}

}  // namespace

TEST_CASE("dispatches bind by name, see each other's results and pass the group limit") {
    const Kernel kernel = device().engine().compile(scaling_shader());
    const int64_t count = 70'001;
    const Array array = ones(device(), count + 8);
    for (const double factor : {2.0, 3.0}) {
        kernel.dispatch_linear(count, {{"factor", factor},
                                       {"unused", 1},
                                       {"count", count},
                                       {"values", writes(array).window(7, count)}});
    }
    std::vector<float> expected(count + 8, 1);
    std::fill_n(expected.begin() + 7, count, 6);
    CHECK(same_bits(download(device(), array), HostArray({count + 8}, expected)));
}

TEST_CASE("wrong arguments are refused by name") {
    const Kernel kernel = device().engine().compile(scaling_shader());
    const auto refusal = [&](const Argument& wrong) {
        const Arguments arguments{
            wrong, {"values", writes(ones(device(), 4))}, {"factor", 2.0}, {"count", 4}};
        return error_of([&] { kernel.dispatch({1, 1, 1}, arguments); });
    };
    CHECK_THAT(refusal({"factr", 1.0}), mentions("no 'factr'"));
    CHECK_THAT(refusal({"count", 1.5}), mentions("'count' does not fit its type, uint"));
    CHECK_THAT(refusal({"count", -1}), mentions("'count' does not fit"));
    CHECK_THAT(refusal({"factor", std::array{1.0, 2.0}}), mentions("'factor' does not fit"));
    CHECK_THAT(refusal({"values", 1}), mentions("needs an array"));
    CHECK_THAT(refusal({"values", reads(device().allocate(DType::int32, {4}))}),
               mentions("as float[], but the array holds int32"));
    CHECK_THAT(refusal({"values", reads(pack(device(), ones(device(), 4)))}), mentions("texture"));
    CHECK_THAT(refusal({"values", reads(ones(device(), 4)).window(2, 3)}), mentions("outside"));
    Device other;
    CHECK_THAT(refusal({"values", reads(ones(other, 4))}), mentions("another device"));
    CHECK_THAT(error_of([&] { kernel.dispatch_linear(1, {}); }), mentions("needs a value"));
}

TEST_CASE("a binding past the block limit is refused") {
    Device strict({.strict = true});
    const Array large = strict.allocate(DType::float32, {(1 << 22) + 1});
    const Arguments arguments{{"values", writes(large)}, {"factor", 1.0}, {"count", 1}};
    CHECK_THAT(
        error_of([&] { strict.engine().compile(scaling_shader()).dispatch_linear(1, arguments); }),
        mentions("allows 16 MiB"));
}

TEST_CASE("programs are cached in memory and on disk, and a damaged entry is compiled again") {
    const TempFolder folder;
    const auto compiles_needed = [&] {
        Device fresh({.cache_folder = folder.path()});
        fresh.engine().compile(scaling_shader());
        const Array array = ones(fresh, 1);
        fresh.engine()
            .compile(scaling_shader())
            .dispatch_linear(1, {{"values", writes(array)}, {"factor", 5.0}, {"count", 1}});
        CHECK(download(fresh, array).values<float>()[0] == 5);
        return fresh.engine().compiled_programs();
    };
    CHECK(compiles_needed() == 1);
    // A driver need not offer binaries; then nothing is stored.
    for (const auto& entry : std::filesystem::directory_iterator(folder.path())) {
        CHECK(compiles_needed() == 0);
        std::filesystem::resize_file(entry, entry.file_size() - 9);
    }
    CHECK(compiles_needed() == 1);
}

TEST_CASE("a timer measures the work between start and stop") {
    const Array from = ones(device(), 1 << 20);
    const Array to = ones(device(), 1 << 20);
    gl::Timer timer = device().engine().make_timer();
    const auto began = std::chrono::steady_clock::now();
    timer.start();
    copy_elements(device(), from, 0, to, 0, from.size());
    timer.stop();
    device().finish();
    const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - began;
    CHECK(timer.seconds() > 1e-7);
    CHECK(timer.seconds() <= wall.count());
}

TEST_CASE("devices are chosen by index or name, and a wrong choice lists them") {
    const std::string name = device().engine().capabilities().renderer;
    CHECK(Device({.choice = name.substr(0, 6)}).engine().capabilities().renderer == name);
    for (const DeviceEntry& entry : list_devices(false)) {
        if (!entry.capabilities) continue;
        CHECK(Device({.choice = std::to_string(entry.index)}).engine().capabilities().renderer ==
              entry.capabilities->renderer);
    }
    CHECK_THAT(error_of([] { Device({.choice = "abacus"}); }), mentions(name));
    CHECK_THAT(error_of([] { Device({.choice = "99"}); }), mentions(name));
}

TEST_CASE("many short launches are not left to add up to one long submission") {
    int flushes = 0;
    Device own;
    own.engine().context()->between_pieces = [&] { ++flushes; };
    const double quarter = 0x1p29 * own.engine().capabilities().hardware.watchdog_seconds;
    for (int launch = 0; launch < 41; ++launch) own.engine().pace({.bytes = 0.99 * quarter});
    CHECK(flushes == 10);
}
