#include <cmath>

#include "runnel/gl/staging.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

/// Any bit pattern, so NaN payloads and denormals too.
HostArray random_bits(DType dtype, const Shape& shape) {
    HostArray array(dtype, shape);
    std::mt19937 engine(7);
    for (std::byte& byte : array.bytes()) byte = static_cast<std::byte>(engine());
    return array;
}

}  // namespace

TEST_CASE("arrays keep their bits in buffers and textures") {
    const auto [dtype, components] = GENERATE(table<DType, int>({{DType::float32, 1},
                                                                 {DType::float32, 3},
                                                                 {DType::int32, 4},
                                                                 {DType::float64, 1},
                                                                 {DType::complex64, 2}}));
    const int64_t cells = GENERATE(0, 1, 3, 4, 5, 257, 10007);
    CAPTURE(name_of(dtype), components, cells);
    const HostArray values = random_bits(dtype, {cells, components});
    const Array plain = upload(device(), values);
    CHECK(same_bits(download(device(), plain), values));
    const Array packed = pack(device(), plain, components);
    CHECK(packed.packed());
    CHECK(same_bits(download(device(), packed), values));
    CHECK(same_bits(download(device(), unpack(device(), packed)), values));
    const Array direct = device().engine().allocate_packed(dtype, values.shape(), components);
    upload_into(device(), direct, values);
    CHECK(same_bits(download(device(), direct), values));
}

TEST_CASE("staging moves any length at any offset, round its ring and more") {
    gl::Context& context = *device().engine().context();
    for (const int64_t count : {1, 65'537, (5 << 22) + 3}) {
        const HostArray values = random_array<float>({count}, count);
        const Array array = device().allocate(DType::float32, {count + 5});
        const unsigned name = buffer_of(array).handle().name();
        context.staging().upload(name, 12, values.bytes());
        CHECK(std::ranges::equal(download(device(), array).values<float>().subspan(3, count),
                                 values.values<float>()));
        HostArray returned(DType::float32, {count});
        context.staging().download(name, 12, returned.bytes());
        CHECK(same_bits(returned, values));
    }
}

TEST_CASE("small downloads and a GPU's large transfers go through pinned memory") {
    Device plain({.strict = false});
    const gl::Context& context = *plain.engine().context();
    REQUIRE(context.capabilities().features.pins_memory);
    const auto survives_a_kernel = [&](int64_t words) {
        const HostArray values = random_bits(DType::uint32, {words});
        const Array copy = plain.allocate(DType::uint32, {words});
        copy_elements(plain, upload(plain, values), 0, copy, 0, words);
        return same_bits(download(plain, copy), values);
    };
    for (const int64_t words : {1, 16, 17, 1 << 14, (1 << 14) + 1, (1 << 22) - 1})
        CHECK(survives_a_kernel(words));
    if (context.capabilities().features.imports != gl::Features::Import::all)
        CHECK(context.staging_bytes() == 0);
    CHECK(survives_a_kernel(1 << 22));
    CHECK((context.staging_bytes() == 0) == context.capabilities().software);
}

TEST_CASE("only a card gets a large ring, and only NVIDIA's scalars are read before their fence") {
    const gl::StagingPlan nvidia = gl::plan_staging({.version = "4.3.0 NVIDIA 580.95.05"});
    const gl::StagingPlan radeon = gl::plan_staging({.version = "4.6 Mesa 25.0.7"});
    const gl::StagingPlan laptop =
        gl::plan_staging({.version = "4.6 Mesa 25.0.7", .integrated = true});
    CHECK(gl::StagingPlan::slots * nvidia.slot_bytes == 64 << 20);
    CHECK(radeon.slot_bytes == nvidia.slot_bytes);
    CHECK(gl::StagingPlan::slots * laptop.slot_bytes == 16 << 20);
    CHECK(nvidia.watches_scalars);
    CHECK_FALSE(radeon.watches_scalars);
    CHECK_FALSE(laptop.watches_scalars);
}

TEST_CASE("large arrays that come and go keep their values") {
    // Past this much in use, NVIDIA's are imported.
    const Array ballast = device().allocate(DType::float32, {1 << 26});
    for (int round = 0; round < 6; ++round) {
        const HostArray values = random_array<float>({(1 << 22) + 5 * round}, round);
        const Array copy = device().allocate(DType::float32, values.shape());
        fill_with_zeros(copy);
        copy_elements(device(), upload(device(), values), 0, copy, 0, values.size());
        CHECK(same_bits(download(device(), unpack(device(), pack(device(), copy))), values));
    }
}

TEST_CASE("an array may be dropped while queued kernels still use it") {
    const Array ballast = device().allocate(DType::float32, {1 << 26});
    const HostArray values = random_array<float>({1 << 22}, 1);
    const Array copy = device().allocate(DType::float32, values.shape());
    {
        const Array source = upload(device(), values);
        const int copies = device().engine().capabilities().software ? 1 : 3000;
        for (int done = 0; done < copies; ++done)
            copy_elements(device(), source, 0, copy, 0, values.size());
        device().engine().flush();
    }
    CHECK(same_bits(download(device(), copy), values));
}

TEST_CASE("packing and copying work past 2^24 elements") {
    const int64_t size = (1 << 24) + 13;
    const HostArray values = random_array<float>({size}, 1);
    const Array plain = upload(device(), values);
    CHECK(same_bits(download(device(), unpack(device(), pack(device(), plain))), values));

    const Array shifted = device().allocate(DType::float32, {size});
    fill_with_zeros(shifted);
    copy_elements(device(), plain, 3, shifted, 1, size - 5);
    HostArray expected(DType::float32, {size});
    std::ranges::copy(values.values<float>().subspan(3, size - 5), &expected.values<float>()[1]);
    CHECK(same_bits(download(device(), shifted), expected));
}

TEST_CASE("an upload waits for the queued work on its array") {
    const int64_t size = GENERATE(1000, 1 << 20);
    const HostArray first = random_array<float>({size}, 1);
    const HostArray second = random_array<float>({size}, 2);
    const Array array = device().allocate(DType::float32, {size});
    const Array copy = device().allocate(DType::float32, {size});

    fill_with_zeros(array);
    upload_into(device(), array, first);
    copy_elements(device(), array, 0, copy, 0, size);
    upload_into(device(), array, second);
    CHECK(same_bits(download(device(), copy), first));

    copy_elements(device(), array, 0, copy, 0, size);
    upload_into(device(), copy, first);
    CHECK(same_bits(download(device(), copy), first));
}

TEST_CASE("a strict device has minimum limits, no features and poisoned memory") {
    Device strict({.strict = true});
    CHECK(strict.engine().limits().storage_block_bytes == 1 << 24);
    CHECK(strict.engine().capabilities().features.subgroup_size == 0);
    const HostArray plain = download(strict, strict.allocate(DType::float32, {5}));
    const HostArray packed = download(strict, strict.engine().allocate_packed(DType::float64, {5}));
    CHECK(std::isnan(plain.values<float>()[4]));
    CHECK(std::isnan(packed.values<double>()[4]));
}

TEST_CASE("memory is counted, and what cannot fit is refused with the limit") {
    const int64_t before = device().memory_in_use();
    {
        const Array array = device().allocate(DType::float64, {1000});
        CHECK(device().memory_in_use() == before + 8000);
    }
    CHECK(device().memory_in_use() == before);
    const Shape huge{1 << 20, 1 << 20};
    CHECK_THAT(error_of([&] { device().allocate(DType::float32, huge); }), mentions("at most"));
    CHECK_THAT(error_of([&] { device().engine().allocate_packed(DType::int32, huge); }),
               mentions("4 TiB"));
}

// NVIDIA's driver loses track of a queued kernel's buffer once a later kernel is bound to others.
TEST_CASE("an upload does not overtake the kernels that use its buffer") {
    const HostArray first({4}, std::vector<int32_t>{1, 2, 3, 4});
    const HostArray second({4}, std::vector<int32_t>{5, 6, 7, 8});
    const Array from = upload(device(), first);
    const Array to = upload(device(), first);
    const Array kept = upload(device(), second);
    const std::array others{upload(device(), first), upload(device(), first)};
    for (int round = 0; round < 20; ++round) {
        upload_into(device(), from, first);
        copy_elements(device(), from, 0, to, 0, 4);
        copy_elements(device(), from, 0, kept, 0, 4);
        copy_elements(device(), others[0], 0, others[1], 0, 4);
        upload_into(device(), from, second);
        upload_into(device(), to, second);
        CHECK(same_bits(download(device(), to), second));
        CHECK(same_bits(download(device(), kept), first));
    }
}

TEST_CASE("two devices share a thread while each holds a turn") {
    Device other;
    const HostArray first = random_array<float>({50}, 1);
    const HostArray second = random_array<float>({50}, 2);
    const Device::StateGuard turn = device().take_turn();
    const Array here = upload(device(), first);
    const Device::StateGuard other_turn = other.take_turn();
    const Array there = upload(other, second);
    CHECK(same_bits(download(device(), here), first));
    CHECK(same_bits(download(other, there), second));
}
