#include "cli/sketches.hpp"
#include "io/loading.hpp"

namespace runnel::test {
namespace {

struct Failure {
    Words arguments;
    std::string cause;
};

/// Each must end with `status` and one message that has its cause, and change no file.
void check_failures(const Workspace& here, int status, const std::vector<Failure>& failures) {
    const auto before = here.snapshot();
    for (const auto& [arguments, cause] : failures) {
        CAPTURE(arguments);
        const Outcome outcome = here.runnel(arguments);
        CHECK(outcome.status == status);
        CHECK_THAT(outcome.err, mentions(cause));
        const std::string mark =
            outcome.err.find(": error: ") != std::string::npos ? ": error: " : "runnel: ";
        CHECK_THAT(outcome.err, mentions(mark));
        CHECK(outcome.err.find(mark) == outcome.err.rfind(mark));
        CHECK(outcome.out.empty());
        CHECK(here.snapshot() == before);
    }
}

/// A run that would replace one file and create another.
Words saving_run(Words arguments) {
    arguments.insert(arguments.begin(),
                     {"run", "--json", "--out", "u=old.npy", "--image", "new.png"});
    return arguments;
}

}  // namespace

TEST_CASE("bad input is refused with its cause") {
    const Workspace here;
    here.write("old.npy", "precious");
    here.write("cut.npy", npy_file("<f4", "4, 4", std::string(60, '\0')));
    here.write("cube.npy", npy_file("<f4", "2, 2, 2", std::string(32, '\0')));
    here.write("wide.csv", "1,2,3\n4,5,6\n");
    write_halving_sketch(here, "typo", "next.u = facter * u;");
    write_halving_sketch(here, "far", "next.u = u(2);");
    check_failures(
        here, 2,
        {{saving_run({"heat", "--in", "u=absent.npy"}), "absent.npy"},
         {saving_run({"heat", "--in", "u=cut.npy"}), "cut off"},
         {saving_run({"heat", "--in", "u=cube.npy"}), "2x2x2"},
         {saving_run({"heat", "--in", "u=wide.csv", "--set", "width=4"}), "makes it 4"},
         {saving_run({"heat", "--in", "u=wide.csv", "--in", "u=wide.csv"}), "twice"},
         {saving_run({"heat", "--in", "v=wide.csv"}), "unknown field 'v'"},
         {saving_run({"heat", "--set", "rat=0.1"}), "did you mean 'rate'"},
         {saving_run({"heat", "--set", "rate=0.3", "--metrics", "new.csv"}), "at most 0.25"},
         {saving_run({"heat", "--set", "width=1e6", "--set", "height=1e6"}), "1000000x1000000"},
         {saving_run({"typo"}), "typo/step.glsl:2"},
         {saving_run({"far"}), "radius"},
         {saving_run({"haet"}), "did you mean 'heat'"},
         {saving_run({"heat", "--until", "totl < 1"}), "did you mean 'total'"},
         {saving_run({"heat", "--until", "total"}), "not a comparison"},
         {saving_run({"heat", "--device", "no such card"}), "The devices are:\n  0: "},
         {{"check", "typo"}, "typo/step.glsl:2"},
         {{"op", "matmul", "wide.csv", "wide.csv", "-o", "old.npy"}, "inner sizes"},
         {{"op", "transpose", "wide.csv"}, "--out"},
         {{"op", "matmul", "wide.csv", "cut.npy", "-o", "old.npy"}, "cut.npy"},
         {{"op", "transpose", "cube.npy", "-o", "old.npy", "-o", "flat.csv"}, "up to 2 axes"}});
}

TEST_CASE("bad usage is refused with its cause") {
    const Workspace here;
    check_failures(here, 2,
                   {{{"rnu", "heat"}, "'rnu'"},
                    {{"run"}, "SKETCH"},
                    {{"run", "heat", "--stpes", "3"}, "--stpes"},
                    {{"run", "heat", "--steps", "-1"}, "--steps: '-1'"},
                    {{"run", "heat", "--steps", "2.5"}, "--steps: '2.5'"},
                    {{"run", "heat", "--steps", "1e12"}, "--steps"},
                    {{"run", "heat", "--every", "0"}, "--every"},
                    {{"run", "heat", "--seed", "-1"}, "--seed"},
                    {{"run", "heat", "--set", "rate"}, "NAME=VALUE"},
                    {{"run", "heat", "--out", "u.npy"}, "FIELD=FILE"},
                    {{"run", "heat", "--backend", "cuda"}, "fragment"},
                    {{"run", "heat", "--image", "a.png", "--image-size", "512"}, "1920x1080"},
                    {{"run", "heat", "--image-size", "8x8"}, "--image"},
                    {{"op"}, "matmul"},
                    {{"op", "matmull", "a.npy", "-o", "b.npy"}, "did you mean 'matmul'"},
                    {{"bench", "matmull"}, "did you mean 'matmul'"}});
}

TEST_CASE("output paths are checked before a run that would never end") {
    const Workspace here;
    const auto endless = [](Words options) {
        options.insert(options.begin(), {"run", "heat3d", "--steps", "2e9"});
        return options;
    };
    check_failures(here, 2,
                   {{endless({"--out", "u=absent/u.npy"}), "folder does not exist"},
                    {endless({"--out", "u=u.xyzzy"}), "no known format"},
                    {endless({"--out", "u=u.csv"}), "up to 2 axes"},
                    {endless({"--image", "u.npy"}), ".png"},
                    {endless({"--metrics", "m.png"}), ".csv"},
                    {endless({"--out", "u=u.png", "--image", "./u.png"}), "two outputs"}});
}

TEST_CASE("a run that fails saves no result") {
    const Workspace here;
    here.write("old.npy", "precious");
    write_halving_sketch(here);
    write_halving_sketch(here, "drift", "next.u = u(step_index);");
    check_failures(
        here, 1,
        {{saving_run({"halve", "--set", "factor=1e30", "--steps", "4"}), "NaN or infinite"},
         {saving_run({"halve", "--set", "factor=1e30", "--until", "total < 0"}), "after 2 steps"},
         {saving_run({"drift", "--steps", "4"}), "beyond the radius"}});
}

TEST_CASE("an output that cannot be written holds back the others") {
    const Workspace here;
    here.write("old.npy", "precious");
    here.write("warm.csv", "0.5,0.25\n0.5,0.25\n");
    check_failures(
        here, 2,
        {{saving_run({"heat", "--in", "u=warm.csv", "--out", "u=u.rle"}), "only 0 and 1"}});
}

}  // namespace runnel::test
