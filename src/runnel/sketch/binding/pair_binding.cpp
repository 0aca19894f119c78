#include "runnel/sketch/binding/pair_binding.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

std::string compound_pair_call(const PairResult& result) {
    std::vector<std::string> scalars;
    for (const ScalarPart& scalar : result.scalars) scalars.push_back("rn_share" + scalar.path);
    return format_text("rn_Total rn_call_pair() {{ {} rn_share = pair(); return rn_Total({}); }}",
                       result.glsl, fmt::join(scalars, ", "));
}

std::string compound_update_call(const PairResult& result) {
    std::string copies;
    for (size_t index = 0; index < result.scalars.size(); ++index)
        copies += format_text("rn_whole{} = rn_sums.m{}; ", result.scalars[index].path, index);
    return format_text(
        "void rn_call_update() {{ rn_Total rn_sums = rn_sum_of_slices(rn_cell.x); {} rn_whole; "
        "{}update(rn_whole); }}",
        result.glsl, copies);
}

}  // namespace

void bind_partners(BoundPass& pass, const PlanInputs& inputs, const PassSpec& spec) {
    const CodePassSpec& body = *spec.as<CodePassSpec>();
    if (pass.grid.rank != 1) {
        throw_input_error(pass.origin, "a {} pass writes fields of one axis",
                          body.kind == PassKind::pairs ? "pairs" : "neighbors");
    }
    pass.other_set = body.others;
    pass.partners =
        body.others.empty() ? pass.grid.cells() : inputs.field(body.others).grid.cells();
    pass.other_partition =
        body.others.empty() ? pass.partition : inputs.field(body.others).partition;
    const auto* search = spec.as<NeighborsPassSpec>();
    if (search == nullptr) return;
    const FieldLayout positions = inputs.field(search->position);
    if (positions.grid != pass.grid) {
        throw_input_error(pass.origin, "'{}' holds {} positions, but '{}' runs over {}",
                          positions.name, positions.grid.cells(), pass.name,
                          describe(pass.grid.shape()));
    }
    pass.position = positions.name;
    pass.listed_words = inputs.field(pass.listed_position()).type.words();
    pass.dimensions = std::min(3, positions.type.components);
    pass.has_double_offsets = searches_in_doubles(inputs.sketch, *search);
}

void bind_others(BoundPass& pass, const PlanInputs& inputs) {
    for (const auto& [name, line] : pass.code.read_of_others) {
        const FieldLayout& field = pass.others.emplace_back(inputs.field(name));
        if (field.grid.rank == 1 && field.grid.cells() == pass.partners) continue;
        if (!pass.other_set.empty()) {
            throw_input_error(line, "'{}' is {}, and the others are the {} elements of '{}'", name,
                              describe(field.grid.shape()), pass.partners, pass.other_set);
        }
        throw_input_error(line,
                          "'{0}' is {1} and '{2}' runs over {3}; read it with {0}.at(...), or pair "
                          "with its elements by others = \"{0}\"",
                          name, describe(field.grid.shape()), pass.name,
                          describe(pass.grid.shape()));
    }
}

void append_pair_calls(BoundPass& pass, const ParamValues& constants) {
    const SourceLine& line = require_function(pass, "pair", "such as vec3 pair()");
    PairTotal& total =
        pass.total.emplace(PairTotal{find_pair_result(pass.code.text, constants, line)});
    const std::string& type = total.result.glsl;
    total.is_compound =
        !pass.other_set.empty() || !listed("float int uint double vec2 vec3 vec4 dvec2", type);
    append_call(pass, line,
                total.is_compound
                    ? compound_pair_call(total.result)
                    : format_text("{0} rn_call_pair() {{ return {0}(pair()); }}", type));
    append_call(pass, require_function(pass, "update", format_text("void update({} total)", type)),
                total.is_compound ? compound_update_call(total.result)
                                  : "void rn_call_update() { update(rn_load_rn_total(rn_cell)); }");
}

}  // namespace runnel
