#include "runnel/runnel.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

using namespace runnel;
using namespace runnel::test;

TEST_CASE("an op that is a sketch outlives the devices that ran it") {
    const TempFolder folder;
    folder.write("sketch.toml", R"(format = 1
        params = { n.default = 1, gain.default = 1.0 }
        fields.u = { type = "float", shape = ["n"] }
        step = [{ map.code = "void update() { next.u = gain * u; }", writes = ["u"] }]
        op = { inputs = ["u"], results = ["u"], options = ["gain"] })");
    const LoadedOp scale(folder.path());
    for (const float gain : {2.0F, 3.0F}) {
        Device own_device;
        const Array u = upload(own_device, HostArray({3}, std::vector<float>{1, 0, 5}));
        const auto last_of = [&](const OpResult& result) {
            return download(own_device, result.arrays.at(0)).number_at(2).real();
        };
        CHECK(last_of(scale(own_device, {u}, {{"gain", double{gain}}})) == 5 * gain);
        CHECK(last_of(run_op(own_device, folder.path().string(), {u})) == 5);
        CHECK(last_of(run_op(own_device, "label", {u})) == 2);
    }
}
