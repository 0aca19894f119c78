#include "runnel/sketch/shadertoy/uniform_param.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "runnel/core/named.hpp"
#include "runnel/glsl/glsl_type.hpp"
#include "runnel/glsl/integer_expression.hpp"
#include "runnel/sketch/model/params.hpp"
#include "runnel/sketch/model/reserved_names.hpp"
#include "runnel/sketch/shadertoy/shadertoy.hpp"
#include "runnel/sketch/shadertoy/uniform_comment.hpp"

namespace runnel {
namespace {

bool is_whole_literal(const Token& token) {
    return !token.text.empty() && token.text.find_first_not_of("0123456789") == std::string::npos;
}

/// Works out initializers that are arithmetic on numbers and on the code's `const float`s.
class InitializerReader {
public:
    InitializerReader(const std::vector<Token>& tokens, size_t before) : tokens_(tokens) {
        int nesting = 0;
        for (size_t at = 0; at + 4 < before; ++at) {
            nesting += tokens[at].nesting_change();
            if (nesting != 0 || tokens[at] != "const" || tokens[at + 1] != "float" ||
                tokens[at + 3] != "=") {
                continue;
            }
            if (const auto value = scalar(at + 4, end_of_expression(tokens, at + 4)))
                constants_[tokens[at + 2].text] = *value;
        }
    }

    std::optional<std::vector<double>> numbers(size_t first, size_t end, size_t count) const {
        std::vector<size_t> ends{end};
        if (count > 1) {
            if (!builtin_type(tokens_[first].text)) return std::nullopt;
            ends = separators_in(tokens_, first + 1);
            if (ends.empty() || ends.back() + 1 != end) return std::nullopt;
            first += 2;
        }
        std::vector<double> values;
        for (const size_t last : ends) {
            const std::optional<double> value = scalar(first, last);
            if (!value) return std::nullopt;
            values.push_back(*value);
            first = last + 1;
        }
        if (values.size() == 1) values.assign(count, double{values[0]});
        return values.size() == count ? std::optional(values) : std::nullopt;
    }

private:
    std::optional<double> scalar(size_t first, size_t end) const {
        if (const auto whole = constant_between(tokens_, first, end))
            return static_cast<double>(*whole);
        std::string text;
        for (size_t at = first; at < end; ++at) {
            std::string word = tokens_[at].text;
            // A formula would not round this quotient, as GLSL does.
            if (word == "/" && is_whole_literal(tokens_[at - 1]) &&
                is_whole_literal(token_at(tokens_, at + 1))) {
                return std::nullopt;
            }
            if (!tokens_[at].is_name() && lower_case(word).ends_with('f')) word.pop_back();
            if (listed("true false", word)) word = word == "true" ? "1" : "0";
            if (constants_.contains(word)) word = format_text("({})", constants_.at(word));
            text += word + " ";
        }
        try {
            const Formula formula = Formula::parse(text);
            if (!formula.names().empty()) return std::nullopt;
            const double value = formula.evaluate({});
            return std::isfinite(value) ? std::optional(value) : std::nullopt;
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    const std::vector<Token>& tokens_;
    std::map<std::string, double> constants_;
};

/// Gives the param the comment's range, widened to hold a default that was stated.
void apply_range(UniformParam& param, const UniformComment& comment, bool has_default) {
    ParamSpec& spec = param.spec;
    if (comment.min) spec.min = std::max(*comment.min, spec.min.value_or(-HUGE_VAL));
    if (comment.max) spec.max = std::min(*comment.max, spec.max.value_or(HUGE_VAL));
    for (double& value : param.defaults) {
        if (!has_default && spec.max) value = std::min(value, *spec.max);
        if (!has_default && spec.min) value = std::max(value, *spec.min);
        if (spec.type != OptionType::real) value = std::trunc(value);
        if (spec.min) spec.min = std::min(*spec.min, value);
        if (spec.max) spec.max = std::max(*spec.max, value);
    }
}

/// The param, followed by its components if it is a vector.
std::vector<ParamSpec> param_specs_of(const UniformParam& param) {
    std::vector<ParamSpec> specs{param.spec};
    specs[0].default_value = param.defaults[0];
    if (param.defaults.size() == 1) return specs;
    std::vector<std::string> names;
    for (const double value : param.defaults) {
        ParamSpec& component = specs.emplace_back(param.spec);
        component.name += {'.', (param.spec.is_color ? "rgba" : "xyzw")[names.size()]};
        component.default_value = value;
        component.is_color = false;
        names.push_back(component.name);
    }
    specs[0].min = specs[0].max = std::nullopt;
    specs[0].components = names;
    specs[0].derived = Formula(format_text("length({})", param.spec.name),
                               {names.begin(), names.end()}, [names](const Formula::Lookup& value) {
                                   double length = 0;
                                   for (const std::string& name : names)
                                       length = std::hypot(length, value(name));
                                   return length;
                               });
    return specs;
}

/// Whether a declaration gave these no default, range or comment.
bool is_bare_param(std::span<const ParamSpec> specs) {
    return std::ranges::all_of(specs, [](const ParamSpec& spec) {
        return spec.doc.empty() && spec.default_number() == 0;
    });
}

}  // namespace

std::optional<UniformParam> read_uniform_param(const ShaderInterface& interface,
                                               const InterfaceVariable& uniform) {
    using Base = GlslType::Base;
    const std::optional<GlslType> type = builtin_type(uniform.type);
    if (!type || uniform.is_array || type->columns > 1 || type->base == Base::float64)
        return std::nullopt;
    const auto count = static_cast<size_t>(type->rows);
    const std::string text = interface.comment_of(uniform);
    const UniformComment comment = read_uniform_comment(text, count);
    UniformParam param{{{uniform.written_name(), text, OptionType::integer, 0.0},
                        interface.line_of(uniform).origin},
                       comment.defaults};
    ParamSpec& spec = param.spec;
    if (type->base == Base::float32) spec.type = OptionType::real;
    if (type->base == Base::boolean || type->base == Base::uint32) spec.min = 0;
    if (type->base == Base::boolean) spec.max = 1;
    if (uniform.value < uniform.end) {
        const auto values = InitializerReader(interface.tokens(), uniform.start)
                                .numbers(uniform.value, uniform.end, count);
        if (!values) return std::nullopt;
        param.defaults = *values;
    }
    const bool has_default = !param.defaults.empty();
    param.defaults.resize(count);
    apply_range(param, comment, has_default);
    if (type->base == Base::boolean && count == 1) {
        spec.type = OptionType::boolean;
        spec.min = spec.max = std::nullopt;
        param.defaults[0] = param.defaults[0] != 0 ? 1 : 0;
    }
    const auto [low, high] = std::ranges::minmax(param.defaults);
    if (spec.type != OptionType::real && std::max(-low, high) > INT32_MAX) return std::nullopt;
    // A picker cannot show a light that is brighter than white.
    const std::string lower = lower_case(spec.name);
    spec.is_color = spec.type == OptionType::real && count >= 3 && low >= 0 && high <= 1 &&
                    spec.max.value_or(1) == 1 && spec.min.value_or(0) == 0 &&
                    (comment.is_color || lower.find("color") != std::string::npos ||
                     lower.find("colour") != std::string::npos);
    return param;
}

std::string unclaimed_name(const std::string& name) {
    const bool is_claimed =
        listed("width height start_time frame_rate image keyboard drawn cube_a cube_size", name) ||
        std::ranges::count(shadertoy_mouse, name) > 0 ||
        listed("buffer_a buffer_b buffer_c buffer_d", name) || name.starts_with("rn_");
    std::string free = is_claimed || name.starts_with('_') ? "own_" + name : name;
    // GLSL reserves two underscores in a row, also where a prefix ends and the name begins.
    while (free.find("__") != std::string::npos) free = replace_all(free, "__", "_");
    return free;
}

const ParamSpec& add_uniform_param(Sketch& sketch, UniformParam param) {
    const std::string wanted = param.spec.name;
    std::string& name = param.spec.name;
    for (name = unclaimed_name(name); has_name(sketch, name); name.insert(0, "own_")) {
        ParamSpec* shared = find_named(sketch.params, name);
        const std::vector<ParamSpec> specs = param_specs_of(param);
        if (shared == nullptr || shared->origin.file.empty() ||
            glsl_type_of(*shared) != glsl_type_of(specs[0])) {
            continue;
        }
        if (is_bare_param({shared, specs.size()})) std::ranges::copy(specs, shared);
        return *shared;
    }
    if (name != wanted) {
        note_at(
            sketch, param.spec.origin,
            format_text("the name '{}' is taken, so this uniform is the param '{}'", wanted, name));
    }
    const size_t first = sketch.params.size();
    std::ranges::copy(param_specs_of(param), std::back_inserter(sketch.params));
    return sketch.params[first];
}

void note_at(Sketch& sketch, const Origin& origin, std::string_view text) {
    const std::string note = format_text("{}:{}: {}", origin.file, origin.line, text);
    if (std::ranges::count(sketch.notes, note) == 0) sketch.notes.push_back(note);
}

}  // namespace runnel
