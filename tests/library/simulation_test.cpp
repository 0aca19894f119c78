#include "runnel/runnel.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

Device& device() {
    // Never destroyed: at exit the driver may already be gone.
    static auto* shared = new Device;
    return *shared;
}

std::vector<float> floats_of(const HostArray& array) {
    return {array.values<float>().begin(), array.values<float>().end()};
}

Simulation hot_spot() {
    return {device(),
            "heat",
            {.params = {{"rate", "0.25"}},
             .inputs = {{"u", HostArray({1, 3}, std::vector<int32_t>{0, 16, 0})}}}};
}

}  // namespace

TEST_CASE("a simulation takes inputs and params, and gives fields and metrics") {
    Simulation heat = hot_spot();
    CHECK(heat.param("width") == 3);
    heat.step();
    CHECK(floats_of(heat.read("u")) == std::vector<float>{4, 8, 4});
    heat.set_param("rate", "0.125");
    heat.step();
    heat.finish();
    CHECK(floats_of(download(device(), heat.field("u"))) == std::vector<float>{4.5, 7, 4.5});
    CHECK(heat.metric("total") == 16);
    CHECK_THAT(error_of([&] { heat.param("rat"); }), mentions("did you mean 'rate'"));
}

TEST_CASE("a field takes values that are on the device") {
    Simulation heat = hot_spot();
    heat.write("u", upload(device(), HostArray({1, 3}, std::vector<int64_t>{32, 0, 0})));
    heat.write("u", heat.field("u"));
    heat.step();
    CHECK(floats_of(heat.read("u")) == std::vector<float>{16, 8, 8});
    const Array huge = upload(device(), HostArray({1, 3}, std::vector<double>{0, 1e39, 0}));
    CHECK_THAT(error_of([&] { heat.write("u", huge); }), mentions("at [0, 1] is out of range"));
    CHECK(heat.metric("total") == 32);
}

TEST_CASE("a simulation goes on from its checkpoint") {
    const TempFolder folder;
    Simulation first = hot_spot();
    first.step();
    first.save_checkpoint(folder / "heat.ckpt");
    Simulation second(device(), "heat", {.resume = folder / "heat.ckpt"});
    second.step();
    CHECK(second.step_index() == 2);
    CHECK(floats_of(second.read("u")) == std::vector<float>{5, 6, 5});
}

TEST_CASE("a simulation starts again only when it is asked to") {
    Simulation heat = hot_spot();
    heat.step();
    CHECK_THAT(error_of([&] { heat.set_param("width", "5"); }), mentions("restart()"));
    CHECK(floats_of(heat.read("u")) == std::vector<float>{4, 8, 4});
    heat.restart({{"width", "5"}});
    CHECK(heat.step_index() == 0);
    CHECK(heat.read("u").shape() == Shape{1, 5});
}

TEST_CASE("a simulation moves another run's checkpoint aside") {
    const TempFolder folder;
    Simulation first = hot_spot();
    first.save_checkpoint(folder / "heat.ckpt");
    first.step();
    first.save_checkpoint(folder / "heat.ckpt");
    CHECK(first.notes().empty());
    Simulation second = hot_spot();
    second.save_checkpoint(folder / "heat.ckpt");
    CHECK_THAT(second.notes().at(0), mentions("heat.old-1.ckpt"));
    CHECK(Simulation(device(), "heat", {.resume = folder / "heat.old-1.ckpt"}).step_index() == 1);
}

TEST_CASE("finishing reports a field that is not finite") {
    Simulation heat = hot_spot();
    heat.write("u", HostArray({1, 3}, std::vector<float>{3e38F, -3e38F, 3e38F}));
    heat.step();
    CHECK_THROWS_AS(heat.finish(), RunError);
}

TEST_CASE("arrays and pictures go to files and back") {
    const TempFolder folder;
    save_array(folder / "a.csv", HostArray({1, 2}, std::vector<float>{0.5, -3}));
    CHECK(floats_of(open_array(folder / "a.csv", DType::float32).array) ==
          std::vector<float>{0.5, -3});
    save_picture(folder / "heat.png", download(device(), hot_spot().draw(12, 4)));
    CHECK(open_array(folder / "heat.png").array.shape() == Shape{4, 12, 3});
    CHECK_THROWS_AS(hot_spot().draw(0, -1), InputError);
}

TEST_CASE("an op can be run by its name") {
    const Array a = upload(device(), HostArray({2, 2}, std::vector<float>{1, 2, 3, 4}));
    const OpResult sums = run_op(device(), "sum", {a}, {{"axis", 0.0}});
    HostArray returned(DType::float32, {2});
    download_into(device(), returned, sums.arrays.at(0));
    CHECK(floats_of(returned) == std::vector<float>{4, 6});
    CHECK_THAT(error_of([&] { download_into(device(), returned, a); }), mentions("cannot store"));
}
