#include "io/loading.hpp"

using namespace runnel;
using namespace runnel::test;

namespace {

const Numbers two_atoms{0.5, 1, -2, 3, 4.25, 5};
const std::string extended =
    "2\nLattice=\"8 0 0 0 9 0 0 0 8\" Properties=id:I:1:species:S:1:velo:R:3:pos:R:3\n"
    "1 Ar 7 8 9 0.5 1 -2\n2 Kr 0 0 1 3 4.25 5\n";

}  // namespace

TEST_CASE("XYZ files as people save them give the same atoms and box") {
    const std::string text = GENERATE(
        "2\ncell: 8 8 8\nAr 0.5 1 -2\nAr 3 4.25 5\n",
        "\xEF\xBB\xBF 2\r\nBOX=8\r\n\r\nar\t0.5\t1\t-2\r\nAR\t3\t4.25\t5",
        "2 atoms\nargon, cell: 8 8 8 90 90 90\n18 5e-1 1 -2 # first\n18 3 4.25 5 0.7\n\n\n",
        "2\nbox: 8;8;8\nAr;0,5;1;-2\nAr;3;4,25;5\n", "2\nbox=8\n0.5, 1, -2\n3, 4.25, 5\n",
        "2\ncomment=\"fcc lattice: 5.26, \\\" box=3\" Lattice=\"8 0 0 0 8 0 0 0 8\"\nAr 0.5 1 "
        "-2\nAr 3 4.25 5\n",
        "2\nlattice=fcc \"Lattice\" = \"8 0 0 0 8 0 0 0 8\"\nAr 0.5 1 -2\nAr 3 4.25 5\n",
        "2\nBob's lattice: 5.26 A, step=3,box=8\nAr 0.5 1 -2\nAr 3 4.25 5\n",
        "2\nbox=8 comment=\"has properties: forces\" "
        "\"Properties\"=\"species:S:1:forces:R:3:pos:R:3\"\n"
        "Ar 7 7 7 0.5 1 -2\nAr 7 7 7 3 4.25 5\n",
        "2\nbox=8 columns: id type x y z\n1 1 0.5 1 -2\n2 1 3 4.25 5\n",
        "2\nbox=8 # vx vy vz x y z\n7 7 7 0.5 1 -2\n7 7 7 3 4.25 5\n",
        "2\nbox=8 # positions as x y z\nAr 0.5 1 -2 7\nAr 3 4.25 5 7\n",
        "2\nbox=8\n18 0.5 1 -2 7 7 7\n18 3 4.25 5 7 7 7\n",
        "2\nbox=8 \xC5\nC 5.*^-1 1 -2 -0.5\nO 3 4.25 5 0.5\n1000.5 2000.25 3000.5\nCO CO\n",
        "1\n\nAr 0 0 0\nenergy: -3.5\n2\nbox=8\nAr 0.5 1 -2\nAr 3 4.25 5\n",
        "1\n\nAr 0 0 0\n2\nlattice='8 0 0 0 8 0 0 0 8'\nAr 0.5 1 -2\nAr 3 4.25 5\n");
    CAPTURE(text);
    const LoadedArray loaded = load_bytes("a.XYZ", text);
    CHECK(numbers_of(loaded.array) == two_atoms);
    CHECK(loaded.params == std::map<std::string, std::string>{{"box", "8"}});
}

TEST_CASE("extended XYZ names its columns") {
    const LoadedArray loaded = load_bytes("a.extxyz", extended);
    CHECK(numbers_of(loaded.array) == two_atoms);
    CHECK(loaded.params.at("box_y") == "9");
    CHECK(loaded.labels == std::vector<std::string>{"Ar", "Kr"});
    CHECK(numbers_of(load_bytes("a.xyz:vz,id", extended).array) == Numbers{9, 1, 1, 2});
    CHECK_THAT(refusal_of("a.xyz:mass", extended), mentions("id, species, velo, pos"));
}

TEST_CASE("momenta are divided by the masses, or else by the elements' weights") {
    const auto velocities = [](const std::string& properties, const std::string& row) {
        return numbers_of(
            load_bytes("a.xyz:vx,vy,vz", "1\nProperties=species:S:1:" + properties + "\n" + row)
                .array);
    };
    CHECK(velocities("masses:R:1:momenta:R:3", "Ar 2 1 -4 0") == Numbers{0.5, -2, 0});
    CHECK(velocities("momenta:R:3", "Ar 39.948 -79.896 0") == Numbers{1, -2, 0});
    CHECK(velocities("momenta:R:3:vel:R:3", "Ar 7 7 7 1 2 3") == Numbers{1, 2, 3});
    CHECK_THAT(error_of([&] { velocities("momenta:R:3", "Qq 1 2 3"); }), mentions("needs a mass"));
}

TEST_CASE("whole coordinates before a charge are a position") {
    const LoadedArray loaded = load_bytes("a.xyz", "2\n\nN 3 1 2 -0.5\nH 4 1 2 0.5\n");
    CHECK(std::ranges::equal(loaded.array.values<double>(), std::array{3, 1, 2, 4, 1, 2}));
}

TEST_CASE("a damaged XYZ file is refused with the cause") {
    const auto [text, cause] = GENERATE(table<std::string, std::string>({
        {"", "empty"},
        {"2\nAr 0 0 0\nAr 1 1 1\n", "is a title"},
        {"1\n\nAr 0 0 0\nAr 1 1 1\n", "line 4"},
        {"Ar 0 0 0\n", "the number of atoms"},
        {"2\n\nAr 0 0 0\nAr 1 1\n", "line 4 has 3 columns"},
        {"1\n\nAr 0 zero 0\n", "'zero' is not a number"},
        {"1\ncell: 8 8\nAr 0 0 0\n", "2 numbers"},
        {"2\n\n1 1 1.5 2.5 3.5\n2 1 4.5 5.5 6.5\n", "name the columns"},
        {"2\n\n1 0 0 0.1 0.2 0.3\n2 0 0 0.4 0.5 0.6\n", "name the columns"},
        {"2\n\n0 0 0 1\n1.2 0 0 1\n", "line 4 starts with 1.2"},
        {"2\n\nC 6.0 0.5 0.5 0.5\nO 8.0 1.5 0.5 0.5\n", "name the columns"},
        {"2\n\nO 8.0 0 0 0.117\nH 1.0 0 0.757 -0.469\n", "name the columns"},
        {"2\n\nO 8 0 0 0.1\nH 1 0 0 -0.9\n", "name the columns"},
        {"1\n\nAr 1 0.5 0.5 0.5 7 7 7\n", "name the columns"},
        {"1\nProperties=pos:R:3\n7 0.5 1 2\n", "line 3 has 4 columns"},
        {"1\n\nAr 0 0 0\nremark\nAr 1 1 1\n", "line 5"},
        {"1\nProperties=a:R:4000:b:R:4000\n1\n", "limit of 4096 columns"},
        {"2000000000\n\nAr 0 0 0\n", "ends after 1"},
    }));
    CHECK_THAT(refusal_of("a.xyz", text), mentions(cause));
}

TEST_CASE("saved positions load with every bit, and their box") {
    const HostArray positions({2, 3}, std::vector<float>{0.1F, 1e-20F, -3, 1.0F / 3, 7e8F, 0});
    const LoadedArray loaded = load_bytes(
        "b.xyz", saved_bytes("a.xyz", positions, {{"box", "7.5"}}), {.dtype = DType::float32});
    CHECK(numbers_of(loaded.array) == numbers_of(positions));
    CHECK(loaded.params.at("box") == "7.5");
}
