#include <set>

#include "cli/reports.hpp"
#include "cli/sketches.hpp"

namespace runnel::test {
namespace {

Words names_in(const json& entries) {
    Words names;
    for (const json& entry : entries) names.push_back(entry.at("name"));
    return names;
}

}  // namespace

TEST_CASE("run reports one heat step as worked out by hand") {
    const std::string backend = GENERATE("auto", "fragment", "compute");
    const Workspace here;
    here.write("hot spot.csv", "0,0,0,0\n8,0,0,0\n0,0,0,0\n");
    const json report =
        report_of(here, {"run", "--set", "rate=0.125", "heat", "--in", "u=hot spot.csv", "--steps",
                         "1", "--out", "u=a=b.NPY", "--backend", backend});
    CHECK(numbers_in(here / "a=b.NPY") == Numbers{1, 0, 0, 0, 4, 1, 0, 1, 1, 0, 0, 0});
    CHECK_FALSE(report.at("device").get<std::string>().empty());
    CHECK(report.at("backend") == backend);
    CHECK(report.at("steps") == 1);
    CHECK(report.at("seconds") > 0);
    CHECK(report.at("metrics").at("total") == 8);
    REQUIRE(names_in(report.at("passes")) == Words{"heat"});
    const json& pass = report.at("passes").at(0);
    const bool software = report.at("device").get<std::string>().ends_with("[software renderer]");
    CHECK(pass.at("backend") == (backend != "auto" ? backend : software ? "fragment" : "compute"));
    CHECK(pass.at("seconds") >= 0);
}

TEST_CASE("run --steps and --until decide where a run ends") {
    const Workspace here;
    write_halving_sketch(here);
    const auto steps_and_total = [&](Words options) {
        options.insert(options.begin(), {"run", "halve"});
        const json report = report_of(here, options);
        return Numbers{report.at("steps"), report.at("metrics").at("total")};
    };
    CHECK(steps_and_total({}) == Numbers{100, std::ldexp(3, -100)});
    CHECK(steps_and_total({"--steps", "0"}) == Numbers{0, 3});
    CHECK(steps_and_total({"--steps", "010"}) == Numbers{10, 3.0 / 1024});
    CHECK(steps_and_total({"--steps", "1e3", "--set", "factor=-1"}) == Numbers{1000, 3});
    CHECK(steps_and_total({"--until", "total / n < 0.01"}) == Numbers{7, 3.0 / 128});
    CHECK(steps_and_total({"--until", "largest < 0.01", "--every", "5"}) ==
          Numbers{10, 3.0 / 1024});
    CHECK(steps_and_total({"--until", "largest < 0.01", "--every", "5", "--steps", "7"}) ==
          Numbers{7, 3.0 / 128});
}

TEST_CASE("run --metrics has the first step, the last, and every Nth") {
    const Workspace here;
    write_halving_sketch(here);
    report_of(here, {"run", "halve", "--steps", "5", "--every", "2", "--metrics", "m.csv"});
    CHECK(contents_of(here / "m.csv") ==
          "step,total,largest\n0,3,1\n2,0.75,0.25\n4,0.1875,0.0625\n5,0.09375,0.03125\n");
    report_of(here, {"run", "halve", "--steps", "0", "--metrics", "m.tsv"});
    CHECK(contents_of(here / "m.tsv") == "step\ttotal\tlargest\n0\t3\t1\n");
}

TEST_CASE("run --seed decides the random start") {
    const Workspace here;
    const auto soup = [&](const std::string& seed) {
        report_of(here, {"run", "life", "--set", "width=16", "--set", "height=16", "--steps", "0",
                         "--seed", seed, "--out", "cells=soup.npy"});
        return numbers_in(here / "soup.npy");
    };
    const Numbers first = soup("18446744073709551615");
    CHECK(first == soup("18446744073709551615"));
    CHECK(first != soup("1"));
}

TEST_CASE("a blinker turns, keeps its rule and is drawn") {
    const Workspace here;
    here.write("blinker.rle", "x = 3, y = 1, rule = B36/S23\n3o!\n");
    report_of(here, {"run", "life", "--in", "cells=blinker.rle", "--set", "width=5", "--set",
                     "height=5", "--steps", "1", "--out", "cells=next.rle", "--image", "next.png",
                     "--image-size", "10x10"});
    CHECK(contents_of(here / "next.rle") == "x = 5, y = 5, rule = B36/S23:T5,5\n$2bo$2bo$2bo!\n");

    const HostArray picture = load_array(here / "next.png", {.grey = true}).array;
    REQUIRE(picture.shape() == Shape{10, 10});
    std::string drawn;
    for (const double brightness : numbers_of(picture)) drawn += brightness > 0.5 ? '#' : '.';
    std::string expected(100, '.');
    for (size_t row = 2; row < 8; ++row) expected.replace(10 * row + 4, 2, "##");
    CHECK(drawn == expected);
}

TEST_CASE("op matmul works on files") {
    const std::string backend = GENERATE("auto", "fragment", "compute");
    const Workspace here;
    here.write("a.csv", "name,p,q,r\nfirst,1,2,3\nsecond,4,5,6\n");
    stage_array(here / "b.npy", HostArray({3, 2}, std::vector<float>{7, 8, 9, 10, 11, 12}))
        .commit();
    const Outcome plain =
        here.runnel({"op", "matmul", "a.csv", "b.npy", "-o", "c.npy", "--backend", backend});
    REQUIRE(plain.status == 0);
    CHECK_THAT(plain.err, mentions("a.csv: left out column 1"));
    CHECK_THAT(plain.out, mentions("c.npy: 2x2 float64"));
    CHECK(numbers_in(here / "c.npy") == Numbers{58, 64, 139, 154});

    const json report = report_of(
        here, {"op", "matmul", "b.npy", "b.npy", "c.npy", "--transpose-a", "--alpha", "2", "--beta",
               "-1", "--dtype", "float32", "-o", "result=d.csv", "--backend", backend});
    CHECK(contents_of(here / "d.csv") == "444,492\n417,462\n");
    CHECK(report.at("outputs").at(0).at("dtype") == "float32");
}

TEST_CASE("bench shows the ladder, or one back end") {
    const Workspace here;
    const json ladder = report_of(here, {"bench", "matmul", "--size", "32"});
    CHECK(ladder.at("device").is_string());
    CHECK(ladder.at("results").size() == 5);
    const json one = report_of(here, {"bench", "matmul", "--size", "32", "--backend", "fragment"});
    REQUIRE(one.at("results").size() == 1);
    const json& row = one.at("results").at(0);
    CHECK(row.at("benchmark") == "matmul");
    CHECK(row.at("variant") == "fragment");
    CHECK(row.at("size") == 32);
    CHECK(row.at("rate") > 0);
    CHECK(row.at("unit") == "GFLOP/s");
    CHECK(row.at("error") < 1e-5);
    CHECK(row.at("share_of_ceiling") > 0);
    CHECK(row.at("skipped").is_null());
}

TEST_CASE("every op has a benchmark, whose check it passes") {
    const Workspace here;
    const Words benchmarks = names_in(report_of(here, {"list"}).at("benchmarks"));
    Words arguments{"bench", "--size", "6", "eval", "histogram-flat", "spmv-dense-row"};
    for (const std::string& op : names_in(report_of(here, {"list"}).at("ops"))) {
        CHECK(std::ranges::count(benchmarks, op) == 1);
        if (op != "matmul") arguments.push_back(op);
    }
    const json report = report_of(here, arguments);
    std::set<std::string> measured;
    for (const json& row : report.at("results")) {
        CHECK(row.at("rate") > 0);
        measured.emplace(row.at("benchmark"));
    }
    CHECK(measured.size() == arguments.size() - 3);
}

TEST_CASE("the benchmarks of simulations pass their checks") {
    const Workspace here;
    const Words names{"heat-unfused", "cahn-hilliard", "maxwell3d", "waves",
                      "acoustic3d",   "seismic",       "cavity",    "wind-tunnel",
                      "tsunami",      "lenia",         "fdtd-step", "smoke-step"};
    Words arguments{"bench", "--size", "14", "--backend", "auto"};
    arguments.insert(arguments.end(), names.begin(), names.end());
    const json rows = report_of(here, arguments).at("results");
    REQUIRE(rows.size() == names.size());
    for (size_t at = 0; at < names.size(); ++at) {
        const json& row = rows.at(at);
        CAPTURE(row);
        CHECK(row.at("benchmark") == names[at]);
        CHECK(row.at("unit") == (names[at].ends_with("-step") ? "us/step" : "Gcells/s"));
        CHECK(row.at("rate") > 0);
        CHECK(row.at("share_of_ceiling") > 0);
        CHECK(row.at("bytes_per_cell") >= sizeof(float));
        // Floats never match a float64 reference exactly, unless nothing was compared.
        CHECK(row.at("error") > 0);
    }
}

TEST_CASE("the benchmark of half storage shows its saving and its error") {
    const Workspace here;
    const json rows =
        report_of(here, {"bench", "lbm3d", "lbm3d-half", "--size", "8", "--backend", "auto"})
            .at("results");
    const auto of = [&](size_t row, const char* key) { return rows.at(row).at(key).get<double>(); };
    CHECK(of(1, "bytes_per_cell") < 0.7 * of(0, "bytes_per_cell"));
    CHECK(of(1, "error") > 100 * of(0, "error"));
}

TEST_CASE("list, check and devices describe what there is") {
    const Workspace here;
    const json listed = report_of(here, {"list"});
    CHECK(std::ranges::count(names_in(listed.at("sketches")), "gray-scott") == 1);
    CHECK(std::ranges::count(names_in(listed.at("ops")), "transpose") == 1);

    // A path wins over a built-in's name.
    write_halving_sketch(here, "heat");
    const json checked = report_of(here, {"check", "heat"});
    CHECK(names_in(checked.at("params")) == Words{"factor", "n"});
    CHECK(checked.at("fields").at(0).at("shape") == json{3});
    CHECK(checked.at("metrics") == json{"total", "largest"});

    const json devices = report_of(here, {"devices"});
    for (const json& device : devices.at("devices")) {
        if (device.at("usable") == false) continue;
        const Outcome run = here.runnel({"--device", device.at("index").dump(), "run", "heat"});
        CHECK_THAT(run.out, mentions(device.at("name").get<std::string>()));
        CHECK(device.at("software") == (run.err.find("software renderer") != std::string::npos));
    }
    const json chosen = devices.at("devices").at(devices.at("default").get<size_t>());
    CHECK_THAT(here.runnel({"run", "heat"}).out, mentions(chosen.at("name").get<std::string>()));
    CHECK_THAT(here.runnel({"devices"}).out,
               mentions("The default is " + chosen.at("index").dump() + ", as "));
}

TEST_CASE("help and version go to standard output") {
    const Workspace here;
    const std::vector<std::pair<Words, std::string>> cases{
        {{"--help"}, "devices"},
        {{"view", "--help"}, "--fps"},
        {{"run", "--help"}, "--until"},
        {{"op", "matmul", "--help"}, "--transpose-b"},
        {{"--version"}, "runnel "}};
    for (const auto& [arguments, expected] : cases) {
        const Outcome outcome = here.runnel(arguments);
        CHECK(outcome.status == 0);
        CHECK_THAT(outcome.out, mentions(expected));
    }
}

TEST_CASE("a progress bar shows on a terminal only") {
    const Workspace here;
    write_halving_sketch(here);
    const Words arguments{"run", "halve", "--steps", "40"};
    const Outcome on_terminal = here.runnel_on_terminal(arguments);
    CHECK_THAT(on_terminal.err, mentions("/40, "));
    CHECK(on_terminal.err.ends_with("\r\x1b[K"));
    CHECK_THAT(here.runnel(arguments).err, !mentions("\r"));
}

TEST_CASE("the R-pentomino has 116 cells at generation 1103", "[data]") {
    const Workspace here;
    const json report = report_of(
        here, {"run", "life", "--in", "cells=" + data_file("life/rpentomino.rle").string(), "--set",
               "width=560", "--set", "height=560", "--steps", "1103"});
    CHECK(report.at("metrics").at("population") == 116);
}

}  // namespace runnel::test
