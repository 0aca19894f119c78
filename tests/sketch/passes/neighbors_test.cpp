#include "runnel/sketch/load/sketch_files.hpp"
#include "sketch/sketches.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

using Numbers = std::vector<double>;

struct Space {
    Numbers box;
    std::vector<bool> periodic;
    double cutoff = 1;
};

/// `found` is the count, a checksum of the indices, and the sum of one lopsided offset.
Sketch search_in(const Space& space, const std::string& more_keys = "") {
    return sketch_of(format_text(R"(
        params.n = {{ default = 1 }}
        params.reach = {{ default = {:.17e} }}
        fields.at = {{ type = "vec{}", shape = ["n"] }}
        fields.found = {{ type = "vec3", shape = ["n"] }}
        [[step]]
        neighbors = "p.glsl"
        position = "at"
        cutoff = "reach"
        box = [{:.17e}]
        periodic = [{}]
        writes = ["found"]
        {})",
                                 space.cutoff, space.box.size(), fmt::join(space.box, ","),
                                 fmt::join(space.periodic, ","), more_keys),
                     {{"p.glsl", R"(vec3 pair() {
            return vec3(1, other_index % 101, other_offset.x + 2.0 * other_offset.y + floor(other.at.x) / 64.0); }
            void update(vec3 total) { next.found = total; })"}});
}

/// Multiples of 1/64, so that no distance is decided by rounding.
HostArray points(int64_t count, const Numbers& reach, double from = 0) {
    std::mt19937 engine(5);
    std::vector<float> values;
    for (int64_t index = 0; index < count; ++index) {
        for (const double side : reach) {
            const auto steps = static_cast<unsigned>(64 * side);
            values.push_back(static_cast<float>(from + static_cast<double>(engine() % steps) / 64));
        }
    }
    return {{count, std::ssize(reach)}, values};
}

Numbers by_brute_force(const HostArray& positions, const Space& space) {
    const Numbers at = doubles_of(positions);
    const size_t axes = space.box.size();
    Numbers found(at.size() / axes * 3);
    for (size_t own = 0; own < at.size() / axes; ++own) {
        for (size_t other = 0; other < at.size() / axes; ++other) {
            std::array<double, 3> offset{};
            double squared = 0;
            for (size_t axis = 0; axis < axes; ++axis) {
                offset[axis] = at[other * axes + axis] - at[own * axes + axis];
                if (space.periodic[axis])
                    offset[axis] = std::remainder(offset[axis], space.box[axis]);
                squared += offset[axis] * offset[axis];
            }
            if (other == own || !(squared < space.cutoff * space.cutoff)) continue;
            found[3 * own] += 1;
            found[3 * own + 1] += static_cast<double>(other % 101);
            found[3 * own + 2] += offset[0] + 2 * offset[1] + std::floor(at[other * axes]) / 64;
        }
    }
    return found;
}

void check_search(const HostArray& positions, const Space& space) {
    SketchRun simulation(device(), search_in(space), with_inputs({{"at", positions}}));
    simulation.step(1);
    CHECK(worst_error(simulation.read("found"), by_brute_force(positions, space)) == 0);
}

}  // namespace

TEST_CASE("neighbours are those of a brute-force search, in the user's order") {
    const Space space = GENERATE(values<Space>({{{7.5, 4.25}, {true, true}},
                                                {{7.5, 4.25}, {false, true}},
                                                {{5.5, 3.25, 4.0}, {true, true, true}},
                                                {{5.5, 3.25, 4.0}, {true, false, false}},
                                                {{2.0, 2.0, 2.5}, {true, true, true}},
                                                {{0.5, 3.0}, {false, false}}}));
    CAPTURE(space.box, space.periodic);
    check_search(points(701, space.box), space);
    // Far outside the box too, on either side.
    check_search(points(701, Numbers(space.box.size(), 14), -5), space);
}

TEST_CASE("a search takes no particles, one, or thousands in one cell") {
    const Space space{{8, 8}, {true, true}};
    check_search(points(GENERATE(0, 1, 5003), {0.5, 0.5}, 2), space);
}

TEST_CASE("a box of more cells than memory holds costs only its particles") {
    const Space space{{65536, 65536, 65536}, {true, false, true}};
    check_search(points(900, {6, 6, 6}, -3), space);
}

TEST_CASE("a position that is not finite has no neighbours") {
    HostArray positions = points(50, {3, 3});
    positions.values<float>()[4] = NAN;
    positions.values<float>()[9] = INFINITY;
    check_search(positions, {{3, 3}, {true, false}});
}

TEST_CASE("a search follows its cutoff, and sums in the same order every time") {
    Space space{{4, 4, 4}, {true, true, true}};
    const HostArray positions = points(400, space.box);
    SketchRun simulation(device(), search_in(space), with_inputs({{"at", positions}}));
    simulation.step(1);
    simulation.set_param("reach", "1.75");
    CHECK_THAT(error_of([&] { simulation.set_param("reach", "2.1"); }), mentions("at most 2"));
    simulation.step(1);
    space.cutoff = 1.75;
    CHECK(worst_error(simulation.read("found"), by_brute_force(positions, space)) == 0);

    const auto melted = [](Backend backend) {
        SketchRun atoms(device(), load_builtin_sketch("lennard-jones"), {.backend = backend});
        atoms.step(20);
        return atoms.read("velocity");
    };
    CHECK(same_bits(melted(Backend::automatic), melted(Backend::compute)));
}

TEST_CASE("a search that cannot work says why") {
    CHECK_THAT(step_error(search_in({{4, 4}, {true, true}}), {.backend = Backend::fragment}),
               mentions("takes compute shaders"));
    CHECK_THAT(step_error(search_in({{4, 4}, {true, true}, 0})),
               mentions("the cutoff of 'p' is 0"));
    CHECK_THAT(error_of([] { search_in({{4, 4}, {true}}); }), mentions("a list of 2"));
    CHECK_THAT(error_of([] {
                   search_in({{4, 4}, {true, true}}, "scatters = ['at']");
               }),
               mentions("cannot scatter"));
}
