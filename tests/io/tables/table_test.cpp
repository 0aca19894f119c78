#include "runnel/io/tables/table.hpp"

#include <cmath>

#include "io/loading.hpp"

using namespace runnel;
using namespace runnel::test;
using namespace std::string_literals;
using Names = std::vector<std::string>;

TEST_CASE("a table reads the same however it was saved") {
    const Names spellings{
        "1.5,2\n-3,40\n",
        "1.5, 2\r\n-3, 40",
        "1.5,2\r-3,4e1\r",
        "\xEF\xBB\xBF+1.5,2\n\xE2\x88\x92"s + "3,40\n",
        "1,5;2\n-3;40\n",
        "sep=;\nx;y\n1,500;2\n-3;40\n",
        "x\ty\n1,5\t2\n-3\t40\n",
        "  1.5   2\n -3.0 \t0.4D+02  \n",
        "Run 3 of the test\n1.5 2\n-3 40\n",
        "Run 3, second try\n\nx y\n1.5 2\n-3 40\n",
        "Results,,\nYear,2024,7\n,,\nx,y,\n1.5,2,\n,,\n-3,40,\n",
        "x,y\nm,s\n1.5,2\n-3,40\n",
        "# \"made; by, us\n1.5,2 # first\n\n  # 7,8\n-3,40\n",
        "1.5 2 # first\n-3 40 #second\n",
        "1.5,2,\n-3,40\n",
        ",1.5,2\n,-3,40\n",
        "\"x\",\"y\"\n\"1.5\",\"2\"\n\"-3\",\"40\"\n",
        "\"1,5\",2\n-3,40\n",
        "name,x,y\n\"a, \"\"b\"\"\nc\",1.5,2\nRoom #1 2 3,-3,40\n",
        "day,x,y,remark\n2024-01-31,1.5,2,\n2024-02-01,-3,40,caf\xC3\xA9\n",
        ",x,y\n0,1.5,2\n1,-3,40\n",
        "x,y\n1.5,2\n\xE2\x80\x93"s + "3,40\n",
        "x,y\n1.5,2\n\x96"s + "3,40\n",
        ",0,1\n0,1.5,2\n1,-3,40\n",
        // Labels that start with '#', and comments among them.
        "colour,r,g\n#ff0000,1.5,2\nblack,-3,40\n",
        "colour,r,g\n#ff0000,1.5,2\n# old,7,8\n#00ff00,-3,40\n",
        "#17,1.5,2\nA9,-3,40\n#note, not a row,\n",
        "#size,7,8\nid;x;y\nA9;1,5;2\n#17;-3;40\n",
        "#version,7,8\nid,x,y\nA9,1.5,2\n#17,-3,40\n",
        "id x y\n#17 1.5 2\n#run 3 of the test\nA9 -3 40\n",
        "a 1.5 #ff0000 2\nb -3 #00ff00 40\n",
        "1.5,2\n#3,4\n-3,40\n",
        "Operator,Bob,Monday\nname,x,y\na,1.5,2\nb,-3,40\n",
        // Numbers as names.
        "country,2023,2024\nFrance,1.5,2\nSpain,-3,40\n",
        "Land;Code;2024;2023\nFrance;FR;1,5;2\nSpain;ES;-3;40\n",
        "GDP, by country\nCountry,1990,2020\nFrance,1.5,2\nSpain,-3,40\n",
        ",2023,2024\n0,1.5,2\n1,-3,40\n",
        ",400,410\na,1.5,2\nb,-3,40\n",
        "\"1\",\"7\"\n1.5,2\n-3,40\n",
        // R's write.table, with and without quotes.
        "\"x\" \"y\"\n\"1\" 1.5 2\n\"2\" -3 40\n",
        "\"x\"\t\"y\"\n\"7\"\t1.5\t2\n\"3\"\t-3\t40\n",
        "\"2023\" \"2024\"\n\"1\" 1.5 2\n\"2\" -3 40\n",
        "x\ty\n1\t1.5\t2\n2\t-3\t40\n",
        "x\ty\nTP53\t1.5\t2\nMYC\t-3\t40\n",
        // Totals, and labels that only look like one.
        "name,x,y\na,1.5,2\nb,-3,40\nTotal,-1.5,42\n",
        "name,x,y\na,1.5,2\nb,-3,40\n\nGrand Total:,,42\n",
        "1.5,2\n-3,40\nTOTAL,42\n",
        "name,x,y\nTotal cholesterol,1.5,2\nsum,-3,40\n",
        // Windows-1252 and Latin-1.
        "Stadt;L\xE4nge;y\r\nZ\xFCrich;1,5;2\r\nK\xF6ln;-3;40\r\n",
        "# 20 \xB0\n1.5 2\n-3 40\n",
    };
    for (const std::string& text : spellings) {
        CAPTURE(text);
        const HostArray array = load_bytes("t.Csv", text).array;
        CHECK(array.dtype() == DType::float64);
        CHECK(array.shape() == Shape{2, 2});
        CHECK(numbers_of(array) == Numbers{1.5, 2, -3, 40});
    }
}

TEST_CASE("a table always has two axes") {
    CHECK(load_bytes("t.txt", "7").array.shape() == Shape{1, 1});
    CHECK(load_bytes("t.txt", "0 1 2\n").array.shape() == Shape{1, 3});
    CHECK(load_bytes("t.txt", "My results\npetal width\n1\n2\n").array.shape() == Shape{2, 1});
}

TEST_CASE("nan and inf are numbers, also in the first row") {
    const Numbers values = numbers_of(load_bytes("t.csv", "NaN,-Inf\n1,infinity\n").array);
    CHECK(std::isnan(values.at(0)));
    CHECK(Numbers(values.begin() + 1, values.end()) == Numbers{-HUGE_VAL, 1, HUGE_VAL});
}

TEST_CASE("what a table reader leaves out or assumes is noted") {
    const auto note = [](const char* text) { return load_bytes("t.csv", text).notes.at(0); };
    CHECK_THAT(note("who,x\nSun,1\n7,2\nMars,3\n"), mentions("t.csv: left out column 1 ('who')"));
    CHECK_THAT(note(",x\n0,1\n"), mentions("row index"));
    CHECK_THAT(note("Title\nx,y\n1,2\n"), mentions("title"));
    CHECK_THAT(note("0,1\n0.5,2\n"), mentions("line 1 was read as data"));
    CHECK(load_bytes("t.csv", "x,y\n1,2\n").notes.empty());
}

TEST_CASE("a faulty or ambiguous table is refused with the cause") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"x,y\n1,2\n3,oops\n5,6\n", "line 3, column 2 ('y'): 'oops'"},
        {"1,oops\n3,4\n", "line 1, column 2"},
        {"x\noops\n1\n2\n", "line 2, column 1"},
        {"x,y\n1,2\n,4\n", "line 3, column 1 ('x') is empty"},
        {"1,\n3,4\n5,\n", "line 1, column 2 is empty"},
        {"x\n1\n\"\"\n2\n", "line 3, column 1"},
        {"x,y\nNA,NA\n1,2\n", "line 2, column 1 ('x'): 'NA'"},
        {"1,2\n#N/A,4\n", "line 2, column 1: '#N/A'"},
        {"1,2\n3,1.#INF\n", "line 2, column 2"},
        {"1,2\n3,1e999\n", "line 2, column 2"},
        {"1,2\n\n3\n", "line 3 has 1 column, but line 1 has 2"},
        {"1,2\n3,4,5\n6,7,8\n", "line 1 has 2 columns"},
        {"a,1\nb,2,3\nc,4,5\n", "line 1 has 2 columns"},
        {"1 2\n3 4 5\n6 7\n", "line 2 has 3 columns"},
        {"x,y\n1,2,3\n", "line 2 has 3 columns, but line 1 has 2"},
        {"x,y,z\n1,2\n", "line 2 has 2 columns, but line 1 has 3"},
        {"a,1\n\"b,2\nc,3\n", "line 2 opens a quote"},
        {"1\t1,234\n2\t5,678\n", "decimals or thousands"},
        {"1.234;2,5\n", "one decimal mark"},
        {"1,\"1,234.5\"\n", "thousands separators"},
        {"1,5 2,5\n", "one kind of separator"},
        {"x\n1,5\n2,5\n", "decimal comma"},
        {"x,y\n", "no row of plain numbers"},
        {"\n# nothing\n", "empty"},
        {"\xFF\xFE"s + "1\0,\0"s, "UTF-8"},
        {"z;7\na;1\xA0"s + "234\nb;2\xA0" + "345\n", "thousands separators"},
        {"s,x,y\na,<0.1,<0.1\nb,3.5,4\n", "line 2, column 2 ('x'): '<0.1'"},
        {"a,n.a.,n.a.\nb,3.5,4\n", "line 1, column 2: 'n.a.'"},
        {"x\n<0.1\n3.5\n", "line 2, column 1 ('x'): '<0.1'"},
        {"s,x,y\na,,\nb,3.5,4\n", "line 2, column 2 ('x') is empty"},
        {"s,x\na,failed\nb,3.5\n", "line 2 has no numbers"},
        {"x,y\nlow,low\n3.5,4\n", "line 2 has no numbers"},
        {"s,x,y\nz,1.5,1\na,low,2\nb,low,3\n", "line 3, column 2 ('x'): 'low'"},
        {"v\r\n1.5\r\n\r\n5.5\r\n", "line 3 is empty"},
        {"v\n\n1.5\n5.5\n", "line 2 is empty"},
        {"v\nabout 1.5\n2\n3\n", "line 2, column 1 is not a number"},
        {"country,2023,2024\n", "no row of plain numbers"},
        {"x,y\n1.5 kg,2 kg\n3,4\n", "line 2 has no numbers"},
        {"1.5\n\n5.5\n", "line 2 is empty"},
        {"c,r,g\nblack,0,0\n#ff0000,255\n", "line 3 has 2 columns"},
        {"c,r,g\nblack,0,0\n#ff0000,NA,NA\n", "line 3, column 2"},
        {"2023,2024\n1.5,2\n", "may be the names"},
        {"sample,400,410,420\na,0.5,1,2\n", "may be the names"},
        {"0,1,2\n0.5,1.0,2.5\n", "may be the names"},
        {"x y\n1 1.5 2\n2 3.5 4\n", "row numbers"},
        {"n,x\na,1\nSubtotal,1\nb,2\n", "line 3 ('Subtotal')"},
        {"n,x\na,1\nb,2\nTotal,7\n", "line 4 ('Total')"},
        {"n,x\na,1\nb,2\nMean,1.5\n", "line 4 ('Mean')"},
        {"n,x\na,1\nb,2\n,3\n", "line 4 looks like a summary"},
        {"n,x,y\na,1,5\nb,2,5\nc,4,1\nYhteensa,7,11\n", "line 5 looks like a summary"},
    };
    for (const auto& [text, cause] : cases) CHECK_THAT(refusal_of("t.csv", text), mentions(cause));
    CHECK_THAT(refusal_of("t.csv", "1,2\n3,4.5\n", {DType::int32}),
               mentions("4.5 at line 2, column 2 is not a whole number"));
}

TEST_CASE("rows that only resemble a header or a comment are data") {
    const auto values = [](const char* text) {
        return numbers_of(load_bytes("t.csv", text).array);
    };
    CHECK(values("Ann,1990,1991\nBob,1985,2015\n") == Numbers{1990, 1991, 1985, 2015});
    CHECK(values("rent,2000,2100\nfood,400,450\n") == Numbers{2000, 2100, 400, 450});
    CHECK(values("n,a,b\nx,2023,2024\ny,1,2\n") == Numbers{2023, 2024, 1, 2});
    CHECK(values("# s,400,410,420\na,0.5,1,2\n") == Numbers{0.5, 1, 2});
    CHECK(values("a,1,2\nb,3,4\nc,4,6\n") == Numbers{1, 2, 3, 4, 4, 6});
    CHECK(values("#f00,255,0\nblack,0,0\n#0f0,0,255\nwhite,255,255\n").size() == 8);
    CHECK(values("v\n1\n# a remark\n2\n\n\n") == Numbers{1, 2});
    for (const Numbers& numbers :
         {Numbers{0, 1, 2, 0.5, 1.5, 2.5}, Numbers{2020, 2021, 2022, 1, 2, 3}})
        CHECK(values(saved_bytes("t.csv", HostArray({2, 3}, numbers)).c_str()) == numbers);
}

TEST_CASE("names come from the header, whatever else stands above the data") {
    CHECK(numbers_of(load_bytes("t.csv:2024", "country,2023,2024\nFrance,1.5,2\n").array) ==
          Numbers{2});
    CHECK(numbers_of(load_bytes("t.txt:x", "\"x\" \"y\"\n\"1\" 1.5 2\n").array) == Numbers{1.5});
    CHECK(numbers_of(load_bytes("t.csv:x", "mass,x\nkg,m\n1.5,2\n").array) == Numbers{2});
}

TEST_CASE("columns with other names are taken in order only if none is misplaced") {
    const LoadOptions body{.preferred_columns = {"x", "y", "z", "mass"}};
    for (const std::string header :
         {"px,py,pz,m", "x (m),y (m),z (m),M (kg)", "pos_x,pos_y,pos_z,Gewicht"})
        CHECK(numbers_of(load_bytes("t.csv", header + "\n1,2,3,4\n", body).array) ==
              Numbers{1, 2, 3, 4});
    for (const std::string header :
         {"m,px,py,pz", "weight,a,b,c", "t,X1,Y1,Z1", "Gewicht,a,b,c", "rz,ry,rx,m"})
        CHECK_THAT(refusal_of("t.csv", header + "\n1,2,3,4\n", body), mentions("FILE:NAME,NAME"));
    CHECK(load_bytes("t.csv", "length,width\n1,2\n", {.preferred_columns = {"x", "y"}})
              .array.size() == 2);
}

TEST_CASE("values that would all become 0 as floats are refused") {
    const LoadOptions floats{DType::float32};
    CHECK_THAT(refusal_of("t.csv", "1e-50,0\n0,-2e-50\n", floats),
               mentions("the largest is 2e-50"));
    CHECK_THAT(refusal_of("t.xyz", "1\n\nH 1e-50 0 0\n", floats), mentions("would become 0"));
    CHECK_THAT(refusal_of("t.csv", "x,mass\n1,1e-50\n", {DType::float32, {"x", "mass"}}),
               mentions("column 2 ('mass')"));
    CHECK(numbers_of(load_bytes("t.csv", "1e-50,1\n", floats).array) == Numbers{0, 1});
    CHECK(numbers_of(load_bytes("t.csv", "0,0\n", floats).array) == Numbers{0, 0});
    CHECK(numbers_of(load_bytes("t.csv", "1e-50\n").array) == Numbers{1e-50});
}

TEST_CASE("a fault far below the first rows is still found") {
    std::string rows;
    for (int row = 0; row < 2000; ++row) rows += "1,2\n";
    CHECK_THAT(refusal_of("t.csv", rows + "1,2,3\n"), mentions("line 2001"));
    CHECK_THAT(refusal_of("t.csv", rows + "1,x\n"), mentions("line 2001, column 2"));
}

TEST_CASE("columns are chosen by name or number") {
    const std::string text = "Mass,X,y,remark\n1,2,3,\n4,5,6,7\n";
    const auto chosen = [&](const std::string& source, const Names& preferred = {}) {
        return numbers_of(load_bytes(source, text, {.preferred_columns = preferred}).array);
    };
    CHECK(chosen("t.csv:Y, x") == Numbers{3, 2, 6, 5});
    CHECK(chosen("t.csv:3,1") == Numbers{3, 1, 6, 4});
    CHECK(chosen("t.csv", {"x", "mass"}) == Numbers{2, 1, 5, 4});
    CHECK(chosen("t.csv:y", {"x", "mass"}) == Numbers{3, 6});
    CHECK(load_bytes("t.csv", "x,y\n1,2\n", {.preferred_columns = {"x", "z"}}).array.size() == 2);
    CHECK(numbers_of(load_bytes("t.txt:y", "# x y\n1 2\n").array) == Numbers{2});
    CHECK(numbers_of(load_bytes("t.csv:M", "m,M\n1,2\n").array) == Numbers{2});

    CHECK_THAT(refusal_of("t.csv:mas", text), mentions("did you mean 'Mass'"));
    CHECK_THAT(refusal_of("t.csv", "m,x\n1,2\n", {.preferred_columns = {"x", "mass"}}),
               mentions("no column 'mass'"));
    CHECK_THAT(refusal_of("t.csv:x,X", text), mentions("twice"));
    CHECK_THAT(refusal_of("t.csv:x,", text), mentions("name is empty"));
    CHECK_THAT(refusal_of("t.csv:x", "x,x\n1,2\n"), mentions("both named"));
    CHECK_THAT(refusal_of("t.csv:x", "1,2\n"), mentions("without a header"));
    CHECK_THAT(refusal_of("t.npy:x", ""), mentions("only a table"));
}

TEST_CASE("a path that exists as typed wins over a choice of columns") {
    const TempFolder folder;
    folder.write("t.csv", "b.csv,c:d\n1,2\n");
    CHECK(sum_of(load_array(folder / "t.csv:b.csv").array) == 1);
    CHECK(sum_of(load_array(folder / "t.csv:c:d").array) == 2);
    CHECK(sum_of(load_array(folder.write("t.csv:b.csv", "9\n")).array) == 9);
}

TEST_CASE("read_table names the columns that it took") {
    const TempFolder folder;
    const auto path = folder.write("t.csv", "who,X,y\nSun,1,2\n");
    CHECK(read_table(path).names == Names{"X", "y"});
    CHECK(read_table(path, {.columns = {"y", "x"}}).names == Names{"y", "X"});
}

TEST_CASE("tables are written as the shortest plain numbers") {
    const HostArray matrix({2, 2}, std::vector{0.1F, 2.0F, -1e-20F, INFINITY});
    CHECK(saved_bytes("t.csv", matrix) == "0.1,2\n-1e-20,inf\n");
    CHECK(saved_bytes("t.TSV", matrix) == "0.1\t2\n-1e-20\tinf\n");
    CHECK(saved_bytes("t.txt", matrix) == "0.1 2\n-1e-20 inf\n");
    CHECK(saved_bytes("t.csv", HostArray({2}, std::vector{1, -2})) == "1\n-2\n");
}

TEST_CASE("public tables", "[data]") {
    const auto energy = [](const std::string& name, double gravity) {
        const LoadOptions options{.preferred_columns = {"mass", "x", "y", "z", "vx", "vy", "vz"}};
        const Numbers bodies = numbers_of(load_array(data_file(name), options).array);
        double total = 0;
        for (auto a = bodies.begin(); a < bodies.end(); a += 7) {
            total += a[0] * (a[4] * a[4] + a[5] * a[5] + a[6] * a[6]) / 2;
            for (auto b = bodies.begin(); b < a; b += 7) {
                total -= gravity * a[0] * b[0] / std::hypot(a[1] - b[1], a[2] - b[2], a[3] - b[3]);
            }
        }
        return total;
    };
    CHECK(energy("nbody/figure_eight.csv", 1) == Approx(-1.287141992).epsilon(1e-9));
    CHECK(energy("nbody/outer_solar_system.csv", 2.95912208286e-4) ==
          Approx(-3.2154531832e-08).epsilon(1e-9));

    const LoadedArray iris = load_array(data_file("kmeans/iris.csv"));
    CHECK(iris.array.shape() == Shape{150, 4});
    CHECK_THAT(iris.notes.at(0), mentions("species"));
    CHECK(sum_of(load_array(data_file("kmeans/iris.csv:sepal_length")).array) ==
          Approx(50 * 5.006 + 62 * 5.901613 + 38 * 6.85));
}

TEST_CASE("a row that may have been commented out is read with a note") {
    const LoadedArray loaded = load_bytes("t.csv", "name,x\na,1\n#b,2\n");
    CHECK(numbers_of(loaded.array) == Numbers{1, 2});
    CHECK_THAT(loaded.notes.at(0), mentions("read as data, from line 3"));
}
