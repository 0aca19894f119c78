#include "viewer/editor/sketch_names.hpp"

#include "runnel/core/text.hpp"
#include "runnel/sketch/model/generated.hpp"

namespace runnel::viewer {

Vocabulary vocabulary_of(const Sketch* sketch, bool is_shadertoy) {
    Vocabulary names = builtin_vocabulary(is_shadertoy);
    // A shader sees its buffers only through channels, and declares its params itself.
    if (sketch == nullptr || is_shadertoy) return names;
    const auto add = [&](const std::string& name, const std::string& what, const std::string& doc,
                         bool is_field) {
        if (name.starts_with("rn_")) return;
        names[name] = {KnownName::Kind::sketch, doc.empty() ? what : what + ": " + doc, is_field};
    };
    const std::vector<std::string> visible = visible_param_names(*sketch);
    for (const ParamSpec& param : sketch->params) {
        if (param.is_component() || std::ranges::count(visible, param.name) == 0) continue;
        add(param.name, "param", param.doc, false);
        for (const std::string& choice : param.choices) {
            add(param.name + "_" + replace_all(choice, "-", "_"), "a choice of " + param.name, "",
                false);
        }
    }
    for (const MetricSpec& metric : sketch->metrics) {
        add(metric.name.substr(0, metric.name.find('.')), "metric", "", false);
    }
    for (const FieldSpec& field : sketch->fields) {
        add(field.name, field.type.glsl + " field", field.doc, true);
    }
    return names;
}

}  // namespace runnel::viewer
