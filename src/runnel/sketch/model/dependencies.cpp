#include "runnel/sketch/model/dependencies.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/glsl/tokens.hpp"

namespace runnel {
namespace {

void add_names(const Formula& formula, NameSet& names) {
    names.insert(formula.names().begin(), formula.names().end());
}

void visit_passes(const std::vector<PassSpec>& passes,
                  const std::function<void(const PassSpec&)>& visit) {
    for (const PassSpec& pass : passes) {
        visit(pass);
        if (const auto* group = pass.as<GroupSpec>()) visit_passes(group->members, visit);
    }
}

NameSet names_in(const MetricSpec& metric) {
    if (metric.derived) return metric.derived->names();
    NameSet names;
    std::string before;
    for (const Token& token : tokenize({{metric.expression}})) {
        if (token.is_name() && before != ".") names.insert(token.text);
        before = token.text;
    }
    return names;
}

/// Walks the metrics that one reads, visiting each once.
struct MetricWalk {
    const Sketch& sketch;
    NameSet fields;
    NameSet started;
    NameSet finished;

    void visit(const MetricSpec& metric) {
        if (finished.contains(metric.name)) return;
        if (!started.insert(metric.name).second) {
            throw_input_error(metric.origin, "the metric '{}' depends on itself", metric.name);
        }
        for (const std::string& name : names_in(metric)) {
            if (find_named(sketch.params, name) != nullptr) continue;
            if (!metric.derived && find_named(sketch.fields, name) != nullptr) {
                fields.insert(name);
            } else {
                for (const MetricSpec& other : metrics_named(sketch, name)) visit(other);
            }
        }
        finished.insert(metric.name);
    }
};

}  // namespace

void visit_all_passes(const Sketch& sketch, const std::function<void(const PassSpec&)>& visit) {
    for (const auto* passes : {&sketch.init, &sketch.step, &sketch.measure}) {
        visit_passes(*passes, visit);
    }
}

std::vector<const PassSpec*> leaf_passes(const std::vector<PassSpec>& passes) {
    std::vector<const PassSpec*> leaves;
    visit_passes(passes, [&](const PassSpec& pass) {
        if (pass.as<GroupSpec>() == nullptr) leaves.push_back(&pass);
    });
    return leaves;
}

NameSet fields_written_by(const std::vector<PassSpec>& passes) {
    NameSet names;
    visit_passes(passes, [&](const PassSpec& pass) {
        names.insert(pass.writes.begin(), pass.writes.end());
        if (const auto* code = pass.as<CodePassSpec>())
            names.insert(code->scatters.begin(), code->scatters.end());
    });
    return names;
}

const FieldSpec& require_visible_field(const Sketch& sketch, const std::string& name) {
    const FieldSpec* field = find_named(sketch.fields, name);
    if (field != nullptr && !field->is_scratch) return *field;
    if (field != nullptr)
        throw_input_error(
            "'{}' exists only while a step is under way; give that expression a name in "
            "[equations] to see it",
            name);
    std::vector<std::string> visible;
    for (const FieldSpec& other : sketch.fields) {
        if (!other.is_scratch) visible.push_back(other.name);
    }
    throw InputError(unknown("field", name, visible));
}

const FieldSpec& require_settable_field(const Sketch& sketch, const std::string& name) {
    const FieldSpec& field = require_visible_field(sketch, name);
    if (field.is_value)
        throw_input_error(
            "'{}' follows from its value, so it cannot be set; set the fields that it names", name);
    return field;
}

NameSet constant_params(const Sketch& sketch) {
    NameSet names;
    for (const FieldSpec& field : sketch.fields) {
        for (const Formula& axis : field.shape) add_names(axis, names);
    }
    for (const MetricSpec& metric : sketch.metrics) {
        if (metric.radius) add_names(*metric.radius, names);
    }
    for (const ParamSpec& param : sketch.params) {
        if (param.constant) names.insert(param.name);
    }
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        const auto* code = pass.as<CodePassSpec>();
        if (code == nullptr) return;
        add_names(code->radius, names);
        for (const Formula& axis : code->over) add_names(axis, names);
    });
    return names;
}

NameSet structural_params(const Sketch& sketch) {
    NameSet names = constant_params(sketch);
    visit_all_passes(sketch, [&](const PassSpec& pass) {
        add_names(pass.repeat, names);
        add_names(pass.every, names);
    });
    for (const FieldSpec& field : sketch.fields) {
        if (field.half_when) add_names(*field.half_when, names);
    }
    return names;
}

NameSet with_source_params(const Sketch& sketch, NameSet names) {
    for (size_t before = 0; before != names.size();) {
        before = names.size();
        for (const ParamSpec& param : sketch.params) {
            const auto& formula = param.derived ? param.derived : param.default_formula;
            if (formula && names.contains(param.name)) add_names(*formula, names);
        }
    }
    return names;
}

std::span<const MetricSpec> metrics_named(const Sketch& sketch, const std::string& name) {
    if (const MetricSpec* metric = find_named(sketch.metrics, name)) return {metric, 1};
    const MetricSpec* first = find_named(sketch.metrics, name + ".x");
    return {first, first != nullptr ? static_cast<size_t>(first->components) : 0};
}

const MetricSpec* metric_called(const Sketch& sketch, const std::string& name) {
    const bool hidden =
        find_named(sketch.fields, name) != nullptr || find_named(sketch.params, name) != nullptr;
    return hidden ? nullptr : metrics_named(sketch, name).data();
}

NameSet fields_behind(const Sketch& sketch, const MetricSpec& metric) {
    MetricWalk walk{sketch};
    walk.visit(metric);
    return std::move(walk.fields);
}

bool is_double_metric(const Sketch& sketch, const MetricSpec& metric) {
    return std::ranges::any_of(fields_behind(sketch, metric), [&](const std::string& name) {
        return find_named(sketch.fields, name)->type.has_doubles();
    });
}

}  // namespace runnel
