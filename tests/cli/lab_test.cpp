#include <algorithm>

#include "cli/reports.hpp"
#include "cli/sketches.hpp"
#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"

namespace runnel::test {

TEST_CASE("new writes a sketch that runs, and never overwrites anything") {
    const Workspace here;
    CHECK(report_of(here, {"new", "deep/first one"}).at("files").size() == 3);
    CHECK(report_of(here, {"run", "deep/first one", "--steps", "3"}).at("metrics").at("total") > 0);

    std::filesystem::create_directory(here / "stars");
    report_of(here, {"new", "stars", "--from", "nbody"});
    report_of(here, {"new", "again", "--from", "stars/sketch.toml"});
    const auto metrics_of = [&](const std::string& sketch) {
        return report_of(here, {"run", sketch, "--set", "n=50", "--steps", "2"}).at("metrics");
    };
    CHECK(metrics_of("again") == metrics_of("nbody"));

    here.write("common.glsl", "");
    write_halving_sketch(here, "reaching", "#include \"../common.glsl\"\nnext.u = u;");
    const auto before = here.snapshot();
    for (const auto& [arguments, cause] : std::vector<std::pair<Words, std::string>>{
             {{"new", "stars"}, "not an empty folder"},
             {{"new", "common.glsl"}, "already exists"},
             {{"new", "x", "--from", "haet"}, "did you mean 'heat'"},
             {{"new", "x", "--from", "reaching"}, "outside its folder"}}) {
        const Outcome outcome = here.runnel(arguments);
        CHECK(outcome.status == 2);
        CHECK_THAT(outcome.err, mentions(cause));
    }
    CHECK(here.snapshot() == before);
}

TEST_CASE("check starts an error with its file and line, and shows the generated GLSL") {
    const Workspace here;
    write_halving_sketch(here, "typo", "next.u = facter * u;");
    const Outcome broken = here.runnel({"check", "typo", "--glsl"});
    CHECK(broken.status == 2);
    CHECK(broken.err.starts_with("typo/step.glsl:2: error: "));
    CHECK(broken.err.ends_with("\n    next.u = facter * u;\n"));
    CHECK_THAT(broken.out, mentions("#version 430"));
    CHECK_THAT(broken.out, mentions("facter"));

    write_halving_sketch(here);
    CHECK_THAT(here.runnel({"check", "halve", "--glsl"}).out,
               mentions("// ==== step ====\n#version"));
    CHECK(report_of(here, {"check", "halve", "--glsl"}).at("shaders").size() >= 4);
}

TEST_CASE("--debug prints on standard error, counts what it drops, and fails with status 1") {
    const std::string backend = GENERATE("fragment", "compute");
    const Workspace here;
    write_halving_sketch(here, "halve",
                         R"(next.u = factor * u; printf("%g", u); assert(u > 0.2);)");
    const Outcome failed =
        here.runnel({"run", "halve", "--debug", "--backend", backend, "--out", "u=u.npy"});
    CHECK(failed.status == 1);
    CHECK_THAT(failed.err, mentions("\nhalve/step.glsl:2: step 3, cell (2): 0.125\n"
                                    "halve/step.glsl:2: error: at step 3, cell (0)"));
    CHECK_FALSE(exists(here / "u.npy"));

    const Outcome flood =
        here.runnel({"run", "halve", "--debug", "--steps", "2", "--set", "n=30000", "--json"});
    CHECK(json::parse(flood.out).at("metrics").at("largest") == 0.25);
    CHECK_THAT(flood.err, mentions("dropped 50000 more"));
    CHECK(std::ranges::count(flood.err, '\n') < 10'005);

    const Outcome silent = here.runnel({"run", "halve", "--backend", backend});
    CHECK(silent.status == 0);
    CHECK(silent.err.find("step.glsl") == std::string::npos);
}

TEST_CASE("a Shadertoy shader is drawn at the size of the picture") {
    const Workspace here;
    here.write("toy.glsl", R"(void mainImage(out vec4 colour, in vec2 at) {
        colour = vec4(at.y > 2.0, at.x > iResolution.x - 1.0, iFrame == 59 && iTime > 0.98, 0.0); })");
    report_of(here,
              {"run", "toy.glsl", "--image-size", "2x3", "--steps", "60", "--image", "out.png"});
    CHECK(numbers_in(here / "out.png") ==
          Numbers{1, 0, 1, 1, 1, 1, 0, 0, 1, 0, 1, 1, 0, 0, 1, 0, 1, 1});
    report_of(here, {"run", "toy.glsl", "--steps", "1", "--image", "usual.png"});
    CHECK(load_array(here / "usual.png").array.shape() == Shape{360, 640, 3});
}

TEST_CASE("tune rejects a variant whose results differ, and run recalls the winner") {
    const Workspace here;
    // The folder's name makes the sketch new to the cache. The default wastes thousands of times
    // the work, so that the winner does not depend on the machine's load.
    here.write("slow/sketch.toml", format_text(R"(format = 1 # {}
        params.waste = {{ default = 20000, tune = [1, 0] }}
        params.fatal = {{ default = 1, tune = [0] }}
        params.n = {{ default = 500 }}
        params.spare = {{ default = 1 }}
        fields.u = {{ type = "uint", shape = ["n"] }}
        step = [{{ compute = "p.comp", writes = ["u"] }}])",
                                               here.path().string()));
    here.write("slow/p.comp", R"(layout(local_size_x = 64 * fatal) in;
        void main() {
            uint state = u;
            for (int i = 0; i < waste; ++i) state = state * 1664525u + 1013904223u;
            next.u = u + uint(cell + int(waste == 0)) + uint(step_index < 0) * state;
        })");
    CHECK(report_of(here, {"run", "slow", "--steps", "1"}).at("tuned").is_null());
    const json tuned = report_of(here, {"tune", "slow"});
    std::map<std::string, json> rejections;
    for (const json& trial : tuned.at("variants"))
        rejections[trial.at("variant")] = trial.at("rejected");
    CHECK_THAT(rejections.at("waste=0").get<std::string>(), mentions("'u' differs"));
    CHECK_THAT(rejections.at("fatal=0 waste=1").get<std::string>(), mentions("p.comp:"));
    CHECK(tuned.at("best").at("variant") == "waste=1");

    const auto recalled = [&](Words more = {}) {
        more.insert(more.begin(), {"run", "slow", "--steps", "1"});
        return report_of(here, more).at("tuned");
    };
    CHECK(recalled() == "waste=1");
    CHECK(report_of(here, {"check", "slow"}).at("params").at(0).at("value") == 1);
    CHECK(recalled({"--set", "n=501"}).is_null());
    CHECK(recalled({"--set", "spare=2"}).is_null());
    CHECK(recalled({"--backend", "compute"}).is_null());

    const std::string file = tuned.at("file");
    const std::string good = contents_of(file);
    here.write(file, "format = 1\n[kernels]\nnonsense = 3\n[params]\n");
    CHECK(recalled().is_null());
    here.write(file, good);
    here.write("slow/p.comp", contents_of(here / "slow/p.comp") + "\n");
    CHECK(recalled().is_null());
    here.write("slow/p.comp", std::string(trim(contents_of(here / "slow/p.comp"))));
    CHECK(report_of(here, {"tune", "slow", "--forget"}).at("forgotten") == true);
    CHECK(recalled().is_null());
}

TEST_CASE("tune searches fusion depths and group sizes, all of which agree") {
    const Workspace here;
    write_halving_sketch(here, "line", "next.u = u(1) + random();");
    here.write("grid/sketch.toml", format_text(R"(format = 1 # {}
        fields.u = {{ type = "float", shape = [5, 70] }}
        step = [{{ stencil = "p.glsl", radius = 1, writes = ["u"] }}])",
                                               here.path().string()));
    here.write("grid/p.glsl", "void update() { next.u = 0.5 * u(1, -1) + float(cell.x); }");
    for (const auto& [sketch, backend, knob] : std::vector<std::array<std::string, 3>>{
             {"line", "compute", "threads=64"}, {"grid", "auto", "depth=2"}}) {
        std::string tried;
        const json tuned = report_of(here, {"tune", sketch, "--backend", backend});
        for (const json& trial : tuned.at("variants")) {
            CHECK(trial.at("rejected").is_null());
            tried += trial.at("variant").get<std::string>() + "\n";
        }
        CHECK_THAT(tried, mentions(knob));
        std::filesystem::remove(tuned.at("file").get<std::string>());
    }
}

}  // namespace runnel::test
