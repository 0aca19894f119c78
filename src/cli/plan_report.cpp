#include "cli/plan_report.hpp"

#include <nlohmann/json.hpp>

#include "runnel/core/named.hpp"
#include "runnel/sketch/plan/memory_plan.hpp"

namespace runnel::cli {
namespace {

/// A kernel's name, and the settings of its form.
struct DescribeForm {
    Json operator()(const CellsForm& form) const {
        return {{"kernel", form.function == "rn_add_pairs" ? "pair sums" : "cells"}};
    }
    Json operator()(const WideForm& form) const {
        return {{"kernel", "wide"}, {"lanes", WideForm::lanes}, {"lines", form.lines}};
    }
    Json operator()(const VectorsForm& form) const {
        return {{"kernel", "vectors"},
                {"slots", form.slots},
                {"lanes", form.lanes},
                {"lines", form.lines},
                {"marches", form.band_rows}};
    }
    Json operator()(const FusedForm& form) const {
        Json intermediates = Json::array();
        for (const FusedStore& store : form.stores) {
            if (store.is_intermediate) intermediates.push_back(store.target);
        }
        return {{"kernel", "fused"},
                {"depth", form.depth},
                {"intermediates", intermediates},
                {"slots", form.slots},
                {"lanes", form.lanes},
                {"lines", form.lines},
                {"own_lines", form.own_lines},
                {"strips", form.strips_per_group},
                {"unroll", form.unroll},
                {"shuffles", form.shuffles}};
    }
    Json operator()(const PairTilesForm& form) const {
        return {{"kernel", "pair tiles"},
                {"threads", form.threads},
                {"held", form.held},
                {"teams", form.teams},
                {"unroll", form.unroll}};
    }
    Json operator()(const NeighborSumsForm& /*form*/) const {
        return {{"kernel", "neighbor sums"}};
    }
    Json operator()(const RawForm& /*form*/) const { return {{"kernel", "raw"}}; }
    Json operator()(const ReduceForm& /*form*/) const { return {{"kernel", "reduce"}}; }
};

Json describe_kernel(const BoundPass& pass, const KernelPlan& kernel) {
    Json json = std::visit(DescribeForm{}, kernel.form);
    json["writes"] = names_of(kernel.outputs);
    json["launches"] = json["exchanges"] = json["in_place"] = Json::array();
    json["streams"] = kernel.streamed;
    for (const auto& [output, donor] : kernel.overwrites) {
        json["in_place"].push_back(
            output == donor.name ? output : format_text("{} over {}", output, donor.name));
    }
    for (const KernelLaunch& launch : kernel.launches) {
        Json& entry = json["launches"].emplace_back(Json{{"rows", {launch.first, launch.end()}}});
        if (!kernel.frame) entry["groups"] = launch.groups;
        if (launch.uniforms.contains("rn_band_rows"))
            entry["band_rows"] = launch.uniforms.at("rn_band_rows");
    }
    for (const FieldLayout& field : kernel.inputs) {
        if (kernel.halo == 0 || find_named(pass.nearby, field.name) == nullptr) continue;
        if (pass.parts.empty() && reads_own_cell_only(pass, field.name)) continue;
        json["exchanges"].push_back(
            {{"field", field.name}, {"rows", kernel.halo}, {"copied", field.windowed()}});
        if (!kernel.seams.has_messages() || !kernel.seams.items.contains(field.name)) continue;
        int64_t bytes = 0;
        for (const RowMove& move : kernel.seams.sent)
            bytes += kernel.seams.message_bytes(field, move);
        json["exchanges"].back()["bytes_sent"] = bytes;
    }
    return json;
}

Json describe_pass(const PassPlan& plan, const PhasePlan& phase) {
    const BoundPass& pass = plan.bound;
    std::vector<std::string> reads = names_of(pass.kind ? pass.fields() : pass.read());
    if (const auto* shadertoy = plan.spec->as<ShadertoyPassSpec>()) {
        for (const Channel& channel : shadertoy->channels) {
            if (!channel.field.empty() && std::ranges::count(reads, channel.field) == 0)
                reads.push_back(channel.field);
        }
    }
    Json json{{"name", pass.name},
              {"form", name_of(plan.form)},
              {"backend", name_of(plan.backend)},
              {"reads", reads},
              {"metrics", pass.scope.metrics},
              {"writes", names_of(pass.written)},
              {"scatters", names_of(pass.scattered)},
              {"radius", pass.radius},
              {"runs", plan.idle ? 0 : plan.clock.visits_per_step},
              {"steps_per_pass", plan.depth},
              {"not_fused", plan.unfused_because.empty() ? Json() : Json(plan.unfused_because)},
              {"fused_with", Json::array()},
              {"fused", Json::array()},
              {"copies", Json::object()},
              {"kernels", Json::array()},
              {"swaps", names_of(plan.swapped)}};
    if (plan.group) {
        const FusedGroup& group = phase.groups.at(*plan.group);
        for (const FusedKernel& kernel : group.kernels)
            json["fused"].push_back(describe_kernel(group.bound, kernel.plan));
        for (const size_t part : group.round.parts) {
            if (&phase.passes[part] != &plan)
                json["fused_with"].push_back(phase.passes[part].bound.name);
        }
    }
    for (const auto& [field, source] : plan.shared) json["copies"][field.name] = source.name;
    if (plan.sums) {
        json["kernels"].emplace_back(describe_kernel(pass, plan.sums->kernel))["chunk"] =
            std::min(plan.sums->chunk, pass.partners);
    }
    for (const KernelPlan& kernel : plan.kernels)
        json["kernels"].push_back(describe_kernel(pass, kernel));
    return json;
}

Json describe_order(const std::vector<PlanNode>& nodes) {
    Json order = Json::array();
    for (const PlanNode& node : nodes) {
        order.push_back(
            {node.pass ? Json{"pass", *node.pass} : Json{"group", describe_order(node.members)},
             {"repeat", node.repeat}});
        if (node.every > 1) order.back()["every"] = node.every;
        if (node.until != nullptr) order.back()["until"] = node.until->until.value().text();
    }
    return order;
}

Json describe_phase(const PhasePlan& phase) {
    Json json{{"passes", Json::array()}, {"order", describe_order(phase.order)}};
    for (const PassPlan& pass : phase.passes) json["passes"].push_back(describe_pass(pass, phase));
    return json;
}

std::string text_of(const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
}

/// "reads u, v; radius 1" for those keys, without the ones whose lists are empty.
std::string clauses(const Json& object, const std::vector<std::string>& keys) {
    std::vector<std::string> parts;
    for (const std::string& key : keys) {
        std::vector<std::string> values;
        for (const Json& value : object.value(key, Json())) values.push_back(text_of(value));
        if (values.empty()) continue;
        parts.push_back(format_text("{} {}", replace_all(key, "_", " "), fmt::join(values, ", ")));
    }
    return format_text("{}", fmt::join(parts, "; "));
}

std::string count_launches(const Json& kernel) {
    const Json& launches = kernel["launches"];
    if (launches.empty()) return "";
    const bool draws = !launches[0].contains("groups");
    const char* one = draws ? "draw" : "launch";
    const char* several = draws ? "draws" : "launches";
    return format_text("{} {}{}", launches.size(), launches.size() == 1 ? one : several,
                       kernel.contains("chunk") ? " a round" : "");
}

/// A kernel that `shares_outputs` with others says which ones it writes.
void print_kernel(const Json& kernel, const std::string& lead, bool shares_outputs = false) {
    std::vector<std::string> parts{
        shares_outputs ? clauses(kernel, {"writes"}) : "",
        clauses(kernel, {"depth", "slots", "lanes", "lines", "marches", "strips", "threads", "held",
                         "teams", "unroll", "shuffles", "chunk"}),
        count_launches(kernel)};
    for (const Json& exchange : kernel["exchanges"]) {
        parts.push_back(
            format_text("halo of {} in {}", text_of(exchange["rows"]), text_of(exchange["field"])));
        if (exchange.contains("bytes_sent"))
            parts.back() +=
                ", which sends " + describe_bytes(exchange["bytes_sent"].get<int64_t>());
    }
    parts.push_back(clauses(kernel, {"in_place", "streams", "intermediates"}));
    std::erase(parts, "");
    print(format_text("{}kernel {}{}{}\n", lead, text_of(kernel["kernel"]),
                      parts.empty() ? "" : ": ", fmt::join(parts, "; ")));
}

void print_passes(const Json& passes, const Json& order, const std::string& indent) {
    // The kernels of passes that fuse with each other are printed under the first.
    Json shown_group;
    for (const Json& node : order) {
        std::string times =
            node["repeat"] == 1 ? "" : format_text(", {} times", text_of(node["repeat"]));
        if (node.contains("until")) times += " at most, until " + text_of(node["until"]);
        if (node.contains("every"))
            times += format_text(", every {} steps", text_of(node["every"]));
        if (node.contains("group")) {
            print(format_text("{}group{}\n", indent, times));
            print_passes(passes, node["group"], indent + "  ");
            continue;
        }
        const Json& pass = passes.at(node["pass"].get<size_t>());
        print(format_text(
            "{}{} ({}, {}){}: {}\n", indent, text_of(pass["name"]), text_of(pass["form"]),
            text_of(pass["backend"]), times,
            clauses(pass, {"reads", "metrics", "writes", "scatters", "radius", "fused_with"})));
        if (pass["runs"] == 0) {
            print(indent + "  does not run\n");
            continue;
        }
        std::string lead = indent + "  ";
        if (!pass["fused_with"].empty() && pass["fused"] == shown_group) {
            print(lead + "the fused kernels above\n");
            lead = indent + "  or ";
        } else {
            for (const Json& kernel : pass["fused"]) {
                print_kernel(kernel, lead);
                lead = indent + "  or ";
            }
        }
        shown_group = pass["fused"];
        for (const Json& kernel : pass["kernels"])
            print_kernel(kernel, lead, pass["kernels"].size() > 1);
        for (const auto& [field, source] : pass["copies"].items()) {
            print(format_text("{}  {} takes the old memory of {}, with no copy\n", indent, field,
                              text_of(source)));
        }
        print(format_text("{}  {}\n", indent, clauses(pass, {"swaps"})));
        if (!pass["not_fused"].is_null())
            print(format_text("{}  not fused: {}\n", indent, text_of(pass["not_fused"])));
    }
}

}  // namespace

Json describe_plan(const StepPlan& plan) {
    Json json{{"fields", Json::array()}};
    for (const FieldLayout& field : plan.fields) {
        json["fields"].push_back({{"name", field.name},
                                  {"bytes", field.bytes()},
                                  {"storage", field.packed                 ? "texture"
                                              : field.partition.is_split() ? "slab"
                                              : field.windowed()           ? "windows"
                                                                           : "buffer"}});
        if (field.partition.is_split())
            json["fields"].back()["rows"] = {field.partition.own.first, field.partition.own.end()};
    }
    json["peak_bytes"] = peak_field_bytes(plan);
    json.update(describe_phase(plan.step));
    json["fuses_steps"] = plan.step.fuses_steps;
    const std::string& reason = plan.step.steps_unfused_because;
    json["steps_not_fused"] = reason.empty() ? Json() : Json(reason);
    json["init"] = describe_phase(plan.init);
    json["measure"] = describe_phase(plan.measure);
    json["reductions"] = Json::array();
    for (const MetricPlan& metric : plan.metrics) {
        json["reductions"].push_back(
            {{"metric", metric.bound.name},
             {"reduction", reduction_names().at(static_cast<size_t>(metric.reduction))},
             {"reads", names_of(metric.bound.read())},
             {"metrics", metric.bound.scope.metrics},
             {"radius", metric.bound.radius},
             {"kernel", describe_kernel(metric.bound, metric.kernel)}});
    }
    return json;
}

void print_plan(const Json& plan) {
    TextRows fields;
    for (const Json& field : plan["fields"])
        fields.push_back({text_of(field["name"]), describe_bytes(field["bytes"].get<int64_t>()),
                          text_of(field["storage"])});
    fields.push_back({"in all", describe_bytes(plan["peak_bytes"].get<int64_t>()), "with spares"});
    print_table("\nMemory", fields);
    const auto print_phase = [](const std::string& heading, const Json& phase) {
        if (!phase["order"].empty()) print("\n" + heading + "\n");
        print_passes(phase["passes"], phase["order"], "  ");
    };
    print_phase("Init", plan["init"]);
    print_phase(plan["fuses_steps"].get<bool>() ? "Step, fused across steps" : "Step", plan);
    if (!plan["steps_not_fused"].is_null() && plan["passes"].size() > 1)
        print(format_text("  whole steps do not fuse: {}\n", text_of(plan["steps_not_fused"])));
    print_phase("Measure", plan["measure"]);
    if (!plan["reductions"].empty()) print("\nReductions\n");
    for (const Json& metric : plan["reductions"]) {
        print(format_text("  {} ({}): {}\n", text_of(metric["metric"]),
                          text_of(metric["reduction"]),
                          clauses(metric, {"reads", "metrics", "radius"})));
        print_kernel(metric["kernel"], "    ");
    }
}

}  // namespace runnel::cli
