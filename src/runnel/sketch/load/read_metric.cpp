#include "runnel/sketch/load/read_metric.hpp"

#include "runnel/core/named.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {

namespace {

using Names = std::vector<std::string>;

/// The first four are in the order of Reduction.
const Names metric_kinds = concatenated(reduction_names(), {"value"});

MetricSpec read_metric(const TomlValue& entry, const Names& known, const Names& params) {
    check_name(entry.name, entry.origin, "metric");
    entry.allow_only(concatenated(metric_kinds, {"radius"}));
    const auto [body, kind] = entry.exactly_one_of(metric_kinds);
    MetricSpec metric{entry.name, body->origin};
    if (body->name == "value") {
        metric.derived = body->formula(known);
    } else {
        metric.reduction = static_cast<Reduction>(kind);
        metric.expression = body->text();
    }
    if (const auto* radius = entry.find("radius")) metric.radius = radius->formula(params);
    return metric;
}

}  // namespace

void read_metrics_and_time(const TomlValue& root, Sketch& sketch) {
    const Names params = names_of(sketch.params);
    if (const auto* metrics = root.find("metrics")) {
        const Names known = concatenated(names_of(metrics->table()), params);
        for (const TomlValue& entry : metrics->table()) {
            sketch.metrics.push_back(read_metric(entry, known, params));
        }
    }
    if (const auto* time = root.find("time")) {
        time->allow_only({"dt", "method"});
        sketch.time = TimeSpec{time->at("dt").formula(params), false, time->origin};
    }
}

}  // namespace runnel
