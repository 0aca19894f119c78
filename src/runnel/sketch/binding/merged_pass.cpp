#include "runnel/sketch/binding/merged_pass.hpp"

#include <algorithm>

#include "runnel/glsl/rewrites/renaming.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

template <typename Item>
void append_new(std::vector<Item>& items, const std::vector<Item>& more) {
    for (const Item& item : more) {
        if (std::ranges::find(items, item) == items.end()) items.push_back(item);
    }
}

void merge_math(MathNeeds& needs, const MathNeeds& more) {
    append_new(needs.overloads, more.overloads);
    needs.float_functions |= more.float_functions;
    needs.double_functions |= more.double_functions;
    needs.double_division |= more.double_division;
    needs.exact_doubles |= more.exact_doubles;
}

void merge_code(UserCode& code, const BoundPass& pass, size_t part) {
    const std::string prefix = prefix_of_part(part);
    SourceText text = pass.code.text;
    prefix_globals(text, prefix, overloads_of_glsl(pass));
    code.text.push_back({"#undef rn_within_radius", pass.origin});
    code.text.push_back(
        {format_text("#define rn_within_radius {}_rn_within_radius", prefix), pass.origin});
    code.text.insert(code.text.end(), text.begin(), text.end());
    code.has_loops |= pass.code.has_loops;
    code.in_doubles = pass.code.in_doubles;
    code.has_double_arrays |= pass.code.has_double_arrays;
    merge_math(code.math, pass.code.math);
}

void merge_scope(Scope& scope, const Scope& more) {
    for (const auto& [name, list] : more.lists) append_new(scope.lists[name], list);
    append_new(scope.params, more.params);
    scope.draws_random_numbers |= more.draws_random_numbers;
    scope.reads_adaptive_dt |= more.reads_adaptive_dt;
    scope.takes_timeline |= more.takes_timeline;
    scope.reads_numbers |= more.reads_numbers;
    scope.seed_slot = more.seed_slot;
    scope.members = more.members;
}

}  // namespace

std::string prefix_of_part(size_t part) {
    return format_text("rn_p{}", part);
}

NameSet overloads_of_glsl(const BoundPass& pass) {
    NameSet names;
    for (const auto& [name, type] : pass.code.functions) {
        if (is_glsl_function(name)) names.insert(name);
    }
    return names;
}

BoundPass merge_passes(const std::vector<const BoundPass*>& parts,
                       const std::vector<size_t>& order) {
    const BoundPass& first = *parts.front();
    BoundPass merged{.origin = first.origin,
                     .grid = first.grid,
                     .kind = PassKind::stencil,
                     .shown_field = first.shown_field,
                     .packs_halves_to_nearest = first.packs_halves_to_nearest,
                     .partition = first.partition};
    for (const BoundPass* part : parts) {
        merged.name += (merged.name.empty() ? "" : " + ") + part->name;
        merge_code(merged.code, *part, merged.parts.size());
        merge_scope(merged.scope, part->scope);
        add_fields(merged.nearby, part->nearby);
        add_fields(merged.anywhere, part->anywhere);
        add_fields(merged.written, part->written);
        merged.radius = std::max(merged.radius, part->radius);
        merged.may_lose_loops |= part->may_lose_loops;
        merged.parts.push_back(*part);
    }
    for (const size_t part : order) merged.code.size.add(parts[part]->code.size);
    return merged;
}

}  // namespace runnel
