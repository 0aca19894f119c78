#include "runnel/sketch/analysis/start_params.hpp"

#include "runnel/glsl/tokens.hpp"
#include "runnel/sketch/model/view_formulas.hpp"

namespace runnel {
namespace {

/// Every name that some parts of a sketch mention, whether or not it is a param's.
struct Mentions {
    NameSet names;
    bool has_op = false;

    void add(const Formula& formula) {
        names.insert(formula.names().begin(), formula.names().end());
    }

    void add(const std::optional<Formula>& formula) {
        if (formula) add(*formula);
    }

    void add(const SourceText& code) {
        for (const Token& token : tokenize(code)) names.emplace(token.text);
    }

    template <typename Range>
    void add_each(const Range& items) {
        for (const auto& item : items) add(item);
    }

    void add(const PassSpec& pass) {
        add(pass.repeat);
        add(pass.every);
        add(pass.until);
        std::visit([this](const auto& body) { this->add(body); }, pass.body);
    }

    void add(const CodePassSpec& pass) {
        add(pass.code);
        add(pass.radius);
        add_each(pass.over);
    }

    void add(const NeighborsPassSpec& pass) {
        add(static_cast<const CodePassSpec&>(pass));
        add(pass.cutoff);
        add_each(pass.box);
    }

    void add(const GroupSpec& group) { add_each(group.members); }

    void add(const OpPassSpec& pass) {
        has_op = true;
        for (const auto& [name, value] : pass.options) {
            if (const auto* one = std::get_if<Formula>(&value)) add(*one);
            if (const auto* several = std::get_if<std::vector<Formula>>(&value)) add_each(*several);
        }
    }

    /// Adds the grid's params, if coordinates or an op may use them.
    void add_grid(const Sketch& sketch) {
        if (!sketch.grid ||
            !(has_op || names.contains("x") || names.contains("y") || names.contains("z")))
            return;
        add_each(sketch.grid->spacing);
        add_each(sketch.grid->origin);
    }
};

NameSet mentioned_after_start(const Sketch& sketch) {
    Mentions later;
    if (sketch.time) later.names.insert("dt");
    later.add_each(sketch.step);
    later.add_each(sketch.measure);
    if (sketch.brush) later.add(sketch.brush->pass);
    for (const FieldSpec& field : sketch.fields) {
        later.add_each(field.shape);
        later.add(field.half_when);
        for (const auto& sides : field.edges) {
            for (const Edge& edge : sides) {
                later.add(edge.value);
                later.add(edge.ghost);
            }
        }
    }
    for (const MetricSpec& metric : sketch.metrics) {
        later.add(SourceText{{.code = metric.expression}});
        later.add(metric.radius);
        later.add(metric.derived);
    }
    for (const Requirement& requirement : sketch.requirements) {
        if (requirement.names_metrics) later.add(requirement.condition);
    }
    visit_view_formulas(sketch.view, [&](const Formula& formula) { later.add(formula); });
    if (sketch.view.color) later.add(sketch.view.color->code);
    later.add_grid(sketch);
    return with_source_params(sketch, std::move(later.names));
}

}  // namespace

NameSet start_only_params(const Sketch& sketch) {
    Mentions start;
    start.add_each(sketch.init);
    if (sketch.time) start.add(sketch.time->start);
    for (const PopulationSpec& population : sketch.populations) start.add(population.alive);
    const NameSet at_start = with_source_params(sketch, std::move(start.names));
    const NameSet later = mentioned_after_start(sketch);
    NameSet params;
    for (const ParamSpec& param : sketch.params) {
        if (at_start.contains(param.name) && !later.contains(param.name)) params.insert(param.name);
    }
    return params;
}

}  // namespace runnel
