#include "runnel/ops/array/manipulation.hpp"
#include "support/catch.hpp"
#include "support/device.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

using Integers = std::vector<int64_t>;

NdArray integer_array(const Shape& shape, const Integers& values) {
    return {device(), upload(device(), HostArray(shape, values))};
}

Integers integers_in(const NdArray& array) {
    const HostArray host = download(array);
    return {host.values<int64_t>().begin(), host.values<int64_t>().end()};
}

}  // namespace

TEST_CASE("an NdArray's views share its writes") {
    const NdArray a = integer_array({2, 3}, {0, 1, 2, 3, 4, 5});
    const NdArray column = a[{Slice{}, -1}];
    column.update("multiply", int64_t{1} << 40);
    a[{0, Slice{0, 2}}].assign(a[{1, Slice{1, {}, -1}}] + 10);
    CHECK(integers_in(a) == Integers{14, 13, int64_t{2} << 40, 3, 4, int64_t{5} << 40});

    a.set({NdArray(device(), a > 10)}, 0);
    CHECK(integers_in(a.transposed({1, 0})) == Integers{0, 3, 0, 4, 0, 0});
    CHECK(integers_in(a[{1, integer_array({3}, {1, 1, 0})}]) == Integers{4, 4, 3});
    CHECK_THROWS_AS(a[{2}], IndexError);
}

TEST_CASE("a write to an NdArray reaches no earlier value") {
    const Array source = upload(device(), HostArray({3}, Integers{1, 2, 3}));
    const NdArray a(device(), source);
    a[{0}].assign(7);
    const Expr doubled = a * 2;
    a.assign(doubled);
    a[{Slice{1}}].assign(doubled[{Slice{0, 2}}]);
    CHECK(integers_in(a) == Integers{14, 14, 4});
    CHECK(integers_in({device(), doubled}) == Integers{14, 4, 6});
    CHECK(integers_in({device(), source}) == Integers{1, 2, 3});
}

TEST_CASE("an expression reads its arrays anew each time that it is evaluated") {
    const Array source = upload(device(), HostArray({3}, Integers{1, 2, 3}));
    const Expr steps = (source * source)[{Slice{1}}] - Expr(source)[{Slice{0, -1}}];
    CHECK(integers_in({device(), evaluate(device(), steps)}) == Integers{3, 7});
    upload_into(device(), source, HostArray({3}, Integers{0, 5, 1}));
    CHECK(integers_in({device(), evaluate(device(), steps)}) == Integers{25, -4});
}
