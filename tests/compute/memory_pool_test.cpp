#include "runnel/compute/repeated_work.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

/// Takes and returns a texture, and then buffers of several sizes, one at a time.
void use_memory(int64_t first_length) {
    device().engine().allocate_packed(DType::float32, {first_length});
    for (int64_t size = 0; size < 6; ++size)
        device().allocate(DType::float32, {first_length + 8000 * size});
}

}  // namespace

TEST_CASE("repeated work keeps the memory of its last run, and only while it lives") {
    Engine& engine = device().engine();
    engine.pool().release();
    const int64_t at_start = device().memory_in_use();
    const auto idle_bytes = [&] { return device().memory_in_use() - at_start; };
    const auto allocations_of = [&](RepeatedWork& work, int64_t length) {
        const int64_t before = engine.context()->allocations();
        work.run([&] { use_memory(length); });
        return engine.context()->allocations() - before;
    };
    {
        RepeatedWork work(engine);
        CHECK(allocations_of(work, 100'000) == 7);
        CHECK(idle_bytes() == 0);
        CHECK(allocations_of(work, 100'000) == 7);
        CHECK(allocations_of(work, 100'000) == 0);
        const int64_t reserved = idle_bytes();
        CHECK(reserved > 2 * engine.pool().peak_bytes());

        CHECK(allocations_of(work, 200'000) == 7);
        CHECK(allocations_of(work, 100'000) > 0);
        CHECK(idle_bytes() <= reserved + 2 * engine.pool().peak_bytes());

        CHECK_THROWS_AS(work.run([] { throw RunError("stopped"); }), RunError);
        CHECK_FALSE(engine.is_repeating());
    }
    CHECK(idle_bytes() <= 2 * engine.pool().peak_bytes());
}

TEST_CASE("elements move without a launch, unless another handle has them") {
    device().engine().pool().release();
    const HostArray values = random_array<float>({1001}, 1);
    const Array target = upload(device(), random_array<float>({1001}, 2));
    {
        const Array source = device().engine().allocate_pooled(DType::float32, {1001});
        upload_into(device(), source, values);
        CHECK_FALSE(try_move_elements(source.reshaped({1, 1001}), target));
        CHECK_FALSE(try_move_elements(source, device().allocate(DType::int32, {1001})));
        CHECK(try_move_elements(source, target));
    }
    // The pool now has the target's buffer, which is too short for this.
    const Array longer = device().engine().allocate_pooled(DType::float32, {1024});
    CHECK(buffer_of(longer).bytes() >= longer.bytes());
    fill_with_zeros(longer);
    CHECK(same_bits(download(device(), target), values));
}

TEST_CASE("a constant is uploaded once") {
    ConstantCache constants;
    const HostArray values = random_array<float>({6}, 1);
    const Array first = constants.array_of(device(), values);
    CHECK(constants.array_of(device(), values).shares_memory_with(first));
    const HostArray others = random_array<float>({6}, 2);
    CHECK(same_bits(download(device(), constants.array_of(device(), others)), others));
    CHECK(same_bits(download(device(), first), values));
}
