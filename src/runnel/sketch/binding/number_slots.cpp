#include "runnel/sketch/binding/number_slots.hpp"

#include "runnel/core/format.hpp"
#include "runnel/glsl/glsl_type.hpp"

namespace runnel {

NumberSlots::NumberSlots(const Sketch& sketch, const Variation& variation) {
    for (const MetricSpec& metric : sketch.metrics) add("metric " + metric.name, 1);
    if (!variation.is_ensemble) return;
    for (const std::string& name : variation.params) add("param " + name, 4);
    const auto varies = [&](const std::string& name) { return variation.params.contains(name); };
    for (const FieldSpec& field : sketch.fields) {
        for (const auto& sides : field.edges) {
            for (const Edge& edge : sides) {
                if (std::ranges::any_of(edge.value.names(), varies)) add("edges " + field.name, 6);
            }
        }
    }
    if (sketch.time) add("timeline", 3);
    if (variation.varies_seed) add("seed", 2);
}

void NumberSlots::add(const std::string& subject, int slots) {
    if (first_slots_.try_emplace(subject, count_).second) count_ += slots;
}

std::optional<int> NumberSlots::find(const std::string& subject) const {
    const auto found = first_slots_.find(subject);
    return found == first_slots_.end() ? std::nullopt : std::optional(found->second);
}

std::string glsl_lookup(const std::string& type, int first_slot) {
    const GlslType parsed = builtin_type(type).value();
    const char* form = parsed.base == GlslType::Base::float64 ? "double"
                       : parsed.is_real()                     ? "float"
                                                              : "int";
    std::vector<std::string> components;
    for (int slot = first_slot; slot < first_slot + parsed.rows; ++slot)
        components.push_back(format_text("rn_{}_number({})", form, slot));
    return format_text("{}({})", type, fmt::join(components, ", "));
}

}  // namespace runnel
