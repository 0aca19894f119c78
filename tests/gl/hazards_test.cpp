#include "runnel/gl/hazards.hpp"

#include <vector>

#include "support/catch.hpp"

using namespace runnel::gl;

namespace {

struct Fixture {
    HazardTracker tracker;
    AccessHistory a;
    AccessHistory b;

    PathSet run(const std::vector<Access>& accesses) { return tracker.next_command(accesses); }
    static Access load(AccessHistory& history) { return {&history, Path::storage}; }
    static Access store(AccessHistory& history) { return {&history, Path::storage, true}; }
};

}  // namespace

TEST_CASE_METHOD(Fixture, "reads and unrelated stores need no barrier") {
    CHECK(run({load(a)}) == 0);
    CHECK(run({load(a)}) == 0);
    CHECK(run({load(a), store(b)}) == 0);
}

TEST_CASE_METHOD(Fixture, "each kind of use after a store needs its own bit, once") {
    run({store(a)});
    CHECK(run({load(a)}) == bit(Path::storage));
    CHECK(run({load(a)}) == 0);
    CHECK(run({{&a, Path::buffer_update}}) == bit(Path::buffer_update));
    CHECK(run({{&a, Path::buffer_update}}) == 0);
}

TEST_CASE_METHOD(Fixture, "a store waits for earlier reads and stores") {
    run({load(a)});
    CHECK(run({store(a)}) == bit(Path::storage));
    CHECK(run({store(a)}) == bit(Path::storage));
}

TEST_CASE_METHOD(Fixture, "a barrier covers every earlier store, but not its own command's") {
    run({store(a)});
    run({store(b)});
    CHECK(run({load(a)}) == bit(Path::storage));
    CHECK(run({load(b)}) == 0);
    CHECK(run({load(a), store(b)}) == bit(Path::storage));
    CHECK(run({load(b), store(a)}) == bit(Path::storage));
}

TEST_CASE_METHOD(Fixture, "drawing and then sampling is ordered without a barrier") {
    run({{&a, Path::framebuffer}});
    CHECK(run({{&a, Path::texture_fetch}}) == 0);
}
