#include <nlohmann/json.hpp>

#include "bench/bench.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "runnel/library/op_catalog.hpp"
#include "runnel/sketch/load/sketch_files.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel::cli {
namespace {

template <typename Item>
TextRows names_and_help(const std::vector<Item>& items) {
    TextRows rows;
    for (const Item& item : items) rows.push_back({item.name, item.help});
    return rows;
}

Json json_of(const TextRows& rows) {
    Json entries = Json::array();
    for (const auto& row : rows) entries.push_back({{"name", row[0]}, {"description", row[1]}});
    return entries;
}

}  // namespace

void list_command(const SharedOptions& shared) {
    TextRows sketches;
    for (const std::string& name : builtin_sketch_names()) {
        const Sketch sketch = load_builtin_sketch(name);
        sketches.push_back({name, sketch.description.empty() ? sketch.title : sketch.description});
    }
    const TextRows ops = names_and_help(builtin_ops());
    const TextRows benchmarks = names_and_help(bench::benchmarks());
    if (shared.json) {
        return print_json({{"sketches", json_of(sketches)},
                           {"ops", json_of(ops)},
                           {"benchmarks", json_of(benchmarks)}});
    }
    print_table("Sketches (runnel run NAME)", sketches);
    print_table("\nOps (runnel op NAME)", ops);
    print_table("\nBenchmarks (runnel bench NAME)", benchmarks);
}

}  // namespace runnel::cli
