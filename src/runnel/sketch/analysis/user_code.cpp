#include "runnel/sketch/analysis/user_code.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/core/named.hpp"
#include "runnel/glsl/code_parser.hpp"
#include "runnel/glsl/declarations.hpp"
#include "runnel/glsl/error_list.hpp"
#include "runnel/glsl/preprocessor.hpp"
#include "runnel/glsl/rewrites/global_reset.hpp"
#include "runnel/glsl/rewrites/tables.hpp"
#include "runnel/glsl/rewrites/zeroing.hpp"
#include "runnel/glsl/shader.hpp"
#include "runnel/glsl/tokens.hpp"
#include "runnel/sketch/analysis/grid_code.hpp"
#include "runnel/sketch/analysis/known_indices.hpp"
#include "runnel/sketch/analysis/outer_names.hpp"
#include "runnel/sketch/analysis/population_code.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

/// Mesa's compiler recurses for each operator of a statement, and overflows its stack before
/// 20,000.
constexpr int max_operators = 10'000;

class Scanner {
public:
    Scanner(UserCode& code, const Sketch& sketch, const CodeRules& rules)
        : code_(code),
          sketch_(sketch),
          rules_(rules),
          tokens_(tokenize(code.text)),
          declarations_(tokens_) {}

    void scan(ArithmeticRules arithmetic) {
        require_fit_for_driver(code_.text, tokens_);
        note_declarations();
        ErrorList errors;
        for (size_t at = 0; at < tokens_.size(); ++at) {
            if (token(at) == "[" && (token(at + 1).is_name() || token(at + 2) != "]")) {
                code_.has_computed_indices |= token(at + 1) != "]";
            }
            track_function(at);
            errors.attempt([&] { scan_token(at); });
        }
        errors.throw_if_any();
        if (depth_ > 0) reject(last_opened_, "this { is never closed");
        code_.results = find_results(tokens_, declarations_, sketch_);
        rewrite_arithmetic(std::move(arithmetic));
        measure();
        for (size_t at = 0; at < tokens_.size(); ++at) {
            members_.contains(at) ? rewrite_member(at) : rewrite_read(at);
        }
        apply_edits(code_.text, tokens_, edits_.combined(tokens_));
    }

private:
    const Token& token(size_t at) const { return token_at(tokens_, at); }

    const SourceLine& line_of(size_t at) const { return code_.text[tokens_[at].line]; }

    [[noreturn]] void reject(size_t at, std::string_view problem) const {
        throw_input_error(line_of(at), problem);
    }

    void note_declarations() {
        for (const Declaration& declared : declarations_.all()) {
            const std::string& name = token(declared.at).text;
            code_.own_names.insert(name);
            if (declared.kind == Declaration::Kind::function) code_.functions[name] = declared.type;
        }
    }

    void track_function(size_t at) {
        if (token(at).in_directive) return;
        if (token(at) == "{" && depth_++ == 0) last_opened_ = at;
        if (token(at) == "}" && --depth_ == 0) function_.clear();
        if (depth_ == 0 && code_.functions.contains(token(at).text)) function_ = token(at).text;
    }

    bool has_pairs() const { return rules_.kind && sums_pairs(*rules_.kind); }

    void check_pairs_name(size_t at) const {
        const std::string& name = token(at).text;
        if (!has_pairs() || declarations_.is_own(at)) return;
        const bool is_offset = name == "other_offset" && rules_.kind == PassKind::neighbors;
        if (function_ == "pair" && name == "next") {
            reject(at, "pair() returns its share of the total; only update() sets next");
        }
        if (function_ == "pair" && (name == "rn_die" || name.starts_with("rn_spawn_"))) {
            reject(at, "pair() returns its share of the total; only update() spawns or dies");
        }
        if (function_ == "update" && (name == "other" || name == "other_index" || is_offset)) {
            reject(at, "only pair() sees another element; update() gets the total");
        }
    }

    void check_allowed(size_t at) const {
        const std::string& name = token(at).text;
        if (name == "uniform") reject(at, "declare a param in sketch.toml in place of a uniform");
        if (name == "discard" && rules_.kind != PassKind::fragment) {
            reject(at, "use return, which keeps the cell's old value");
        }
        if (rules_.kind && is_raw(*rules_.kind)) {
            if (name == "buffer") reject(at, "declare a field in sketch.toml in place of a buffer");
        } else if (name.starts_with("gl_") ||
                   token(at).is_one_of("dFdx dFdy fwidth barrier shared")) {
            reject(at, format_text("'{}' depends on how cells are laid out in a kernel, which is "
                                   "Runnel's to choose; use cell and offsets, or a raw pass",
                                   name));
        }
    }

    void check_hidden_builtin(size_t at) const {
        const std::string& name = token(at).text;
        const bool is_param = find_named(sketch_.params, name) != nullptr;
        if (!is_param && find_named(sketch_.fields, name) == nullptr) return;
        if (is_rare_keyword(name)) {
            reject(at, format_text("'{}' is a GLSL keyword; rename it in sketch.toml", name));
        }
        if (is_param && token(at + 1) == "(" && is_rare_function(name)) {
            reject(at, format_text("the param '{}' hides the GLSL built-in function; rename it in "
                                   "sketch.toml",
                                   name));
        }
    }

    void scan_token(size_t at) {
        if (token(at).is_string() && !token(at).in_directive)
            reject(at, "GLSL has no strings, except as the format of a printf or assert");
        if (token(at).is_name() && token(at - 1) != ".") scan_name(at);
    }

    void scan_name(size_t at) {
        const std::string& name = token(at).text;
        code_.names.emplace(name, line_of(at));
        if (!declarations_.is_own(at)) code_.own_names.erase(name);
        check_pairs_name(at);
        if (name == "for" || name == "while") code_.has_loops = true;
        check_allowed(at);
        check_hidden_builtin(at);

        if (token(at + 1) == "." && !declarations_.is_own(at)) {
            if (name == "next") check_written(at + 2);
            if (name == "other" && has_pairs()) note_other(at + 2);
        }
        if (const FieldSpec* field = find_named(sketch_.fields, name)) scan_field(at, *field);
    }

    void require_field(size_t at) const {
        if (find_named(sketch_.fields, token(at).text) == nullptr) {
            reject(at - 1, unknown("field", token(at).text, names_of(sketch_.fields)));
        }
    }

    void check_written(size_t at) {
        if (!rules_.kind) reject(at, "a metric reads fields by their own names, not next");
        require_field(at);
        if (token(at + 1) == "(") {
            reject(at, format_text("a cell sets only itself, so next.{} takes no offsets",
                                   token(at).text));
        }
        if (token(at + 1) == "[" && is_place(at, *find_named(sketch_.fields, token(at).text))) {
            reject(at, format_text("a cell sets only itself, so write next.{} = ... with no index",
                                   token(at).text));
        }
        if (std::ranges::count(rules_.writes, token(at).text) == 0) {
            reject(at, format_text("'{}' is not in this pass's writes", token(at).text));
        }
        code_.sets.emplace(token(at).text, line_of(at));
    }

    void require_no_array(size_t at, const FieldSpec& field) const {
        if (!field.type.is_array) return;
        reject(at, format_text("the cells of '{}' are arrays, so it is read by offset alone",
                               field.name));
    }

    void note_other(size_t at) {
        require_field(at);
        require_no_array(at, *find_named(sketch_.fields, token(at).text));
        code_.read_of_others.emplace(token(at).text, line_of(at));
    }

    void scan_field(size_t at, const FieldSpec& field) {
        const bool has_member = token(at + 1) == ".";
        if (has_member && token(at + 2).is_one_of("at sample size given")) {
            members_.insert(at);
            if (token(at + 2).is_one_of("at sample")) note_read_anywhere(at, field);
            return;
        }
        if (has_member && token(at + 2).is_one_of("set add min max compare_swap") &&
            token(at + 3) == "(") {
            members_.insert(at);
            return check_scatter(at, field);
        }
        if (token(at + 1) == "[" && !declarations_.is_own(at)) check_subscript(at, field);
        // Every other use of a live count has become `at`, so this is the code's own name.
        if (find_named(sketch_.populations, field.name) != nullptr) return;
        const bool has_offsets = token(at + 1) == "(";
        if (is_assigned(tokens_, at) && (has_offsets || !declarations_.is_own(at)) &&
            !token(at).in_directive && !line_of(at).expanded) {
            reject(at, format_text("'{0}' is the old value; assign to next.{0}", field.name));
        }
        if (has_offsets) scan_offsets(at, field);
        const Offsets offsets = offsets_of_read(tokens_, at, field.shape.size());
        code_.has_computed_indices |= std::ranges::count(offsets, std::optional<int>()) > 0;
        code_.offsets[field.name].insert(offsets);
        reads_.insert(at);
        code_.read_nearby.emplace(field.name, line_of(at));
    }

    /// Whether the brackets after a field's name try to choose a cell, and not a component.
    bool is_place(size_t at, const FieldSpec& field) const {
        return field.type.components == 1 || (field.shape.size() > 1 && token(at + 2) == "cell" &&
                                              token(at + 3).is_one_of("+ - ]"));
    }

    void check_subscript(size_t at, const FieldSpec& field) const {
        if (!is_place(at, field)) return;
        const std::string_view next_door =
            std::string_view("1, 0, 0").substr(0, 3 * field.shape.size() - 2);
        reject(at, format_text(
                       "'{0}' is this cell's value, so [] cannot choose a cell; read a neighbour "
                       "by its offset in a stencil, as {0}({1}), or any cell as {0}.at(...)",
                       field.name, next_door));
    }

    void check_scatter(size_t at, const FieldSpec& field) {
        const Token& how = token(at + 2);
        const DType dtype = field.type.dtype;
        if (std::ranges::count(rules_.scatters, field.name) == 0) {
            reject(at, format_text("'{}' is not in this pass's scatters", field.name));
        }
        if (how == "compare_swap" && !is_integer(dtype)) {
            reject(at, "compare_swap needs an int or uint field");
        }
        // An atomic on floats is a loop.
        code_.has_loops |= !is_integer(dtype) && how != "set";
    }

    void note_read_anywhere(size_t at, const FieldSpec& field) {
        require_no_array(at, field);
        if (std::ranges::count(rules_.writes, field.name) > 0 && !is_raw(rules_.kind.value())) {
            reject(at, format_text("this pass writes '{0}', so it reads it by offset alone, as "
                                   "{0}(dx, dy) within its radius",
                                   field.name));
        }
        if (token(at + 2) == "sample" && is_integer(field.type.dtype)) {
            reject(at, format_text("'{0}' holds integers; use {0}.at(...)", field.name));
        }
        code_.read_anywhere.emplace(field.name, line_of(at));
    }

    /// The offsets of `u(1, -2)`; nothing unless all are plain numbers.
    std::optional<std::vector<double>> literal_offsets(size_t at) const {
        std::vector<double> offsets;
        do {
            at += token(at + 2).is_one_of("- +") ? 3 : 2;
            const auto number = token(at).is_name() ? std::nullopt : parse_number(token(at).text);
            if (!number) return std::nullopt;
            offsets.push_back(*number);
        } while (token(at + 1) == ",");
        return token(at + 1) == ")" ? std::optional(offsets) : std::nullopt;
    }

    void scan_offsets(size_t at, const FieldSpec& field) {
        const auto offsets = literal_offsets(at);
        if (!offsets) return;
        if (offsets->size() != field.shape.size()) {
            reject(at, format_text("'{}' takes one offset for each of its {} axes, not {}",
                                   field.name, field.shape.size(), offsets->size()));
        }
        if (std::ranges::any_of(*offsets, [](double x) { return x != std::trunc(x); })) {
            reject(at, format_text("offsets are whole numbers; {}.sample(...) interpolates a field "
                                   "that the pass does not write",
                                   field.name));
        }
        const int reach = static_cast<int>(std::min(std::ranges::max(*offsets), 1e9));
        code_.largest_literal_offset = std::max(code_.largest_literal_offset, reach);
        // A macro may spell out a read that never runs, so its offsets are checked only at run
        // time.
        if (rules_.fixed_radius && reach > *rules_.fixed_radius && !line_of(at).expanded) {
            reject(at, format_text("'{}' is read {} cells away, beyond the pass's radius of {}",
                                   field.name, reach, *rules_.fixed_radius));
        }
    }

    OuterNames names_in_scope() const {
        OuterNames names = outer_names(code_, sketch_, rules_);
        names.find = [this, find = std::move(names.find)](const std::string& name) {
            if (name == "other_offset" && rules_.has_double_offsets)
                return std::optional(Symbol{{GlslType::Base::float64, rules_.dimensions}});
            return find(name == "child" && !rules_.spawns.empty() ? "next" : name);
        };
        return names;
    }

    void rewrite_arithmetic(ArithmeticRules arithmetic) {
        code_.in_doubles = arithmetic.in_doubles = computes_in_doubles(code_, sketch_, rules_);
        arithmetic.is_metric = !rules_.kind;
        ParsedCode parsed = parse_code(code_.text, tokens_, names_in_scope(), arithmetic);
        code_.math = std::move(parsed.needs);
        code_.has_loops |= code_.math.has_loops;
        code_.uses_doubles = code_.in_doubles || !parsed.double_operations.empty();
        code_.has_double_arrays = parsed.has_double_arrays;
        if (parsed.syntax_error) code_.unread_line = line_of(*parsed.syntax_error);
        edits_ = std::move(parsed.edits);
    }

    void measure() {
        CodeSize& size = code_.size;
        size = measure_code(tokens_, declarations_, reads_, code_.math.weights, rules_.constants);
        const auto varying = first_varying_index(tokens_, declarations_, reads_, rules_.constants);
        if (varying) code_.varying_index = line_of(*varying).origin;
        size.has_varying_indices = varying || (size.has_open_loops && code_.has_computed_indices);
        size.has_open_loops |= code_.math.has_loops;
    }

    /// `u.at` becomes `rn_at_u`, and so on.
    void rewrite_member(size_t at) {
        edits_.replaced[at] = format_text("rn_{}_{}", token(at + 2).text, token(at).text);
        edits_.replaced[at + 1] = edits_.replaced[at + 2] = "";
        if (!token(at + 2).is_one_of("at sample size given"))
            edits_.replaced[at + 3] = "(__LINE__, ";
        if (!rules_.debug || token(at + 3) != "(") return;
        const std::vector<size_t> ends = separators_in(tokens_, at + 3);
        if (ends.empty()) return;
        edits_.replaced[at] = "rn_checked(__LINE__, " + edits_.replaced[at];
        edits_.replaced[ends.back()] = "))";
    }

    void rewrite_read(size_t at) {
        const Token& name = token(at);
        const Token& after = token(at + 1);
        const FieldSpec* field = find_named(sketch_.fields, name.text);
        if (name.in_directive || field == nullptr) return;
        if (field->type.is_array && after == "[") check_own_item(at, *field);
        // A field is also a macro. If its bare name comes before `)` or a line's end, Mesa's
        // preprocessor looks on for arguments and swallows newlines. An empty macro stops it.
        if (after == ")" || edits_.after.contains(at) ||
            (after.line != name.line && after != "(")) {
            edits_.replaced[at] = name.text + " RN_NOTHING";
        }
        if (after == "(" && !declarations_.is_own(at)) spell_out_read(at, *field);
    }

    /// Bounds the index in `u[i]` and `next.u[i]`. A compiler checks only a literal one.
    void check_own_item(size_t at, const FieldSpec& field) {
        const bool is_field = token(at - 1) == "."
                                  ? token(at - 2) == "next" && !declarations_.is_own(at - 2)
                                  : !declarations_.is_own(at);
        const std::vector<size_t> ends = separators_in(tokens_, at + 1);
        if (!is_field || ends.size() != 1 || (ends[0] == at + 3 && !token(at + 2).is_name()))
            return;
        edits_.replaced[at + 1] = "[rn_within_array(";
        edits_.replaced[ends[0]] = format_text(", {}, __LINE__)]", field.type.components);
    }

    /// Rewrites the reads that the field's macro cannot make: by a vector, of one item of an array,
    /// or over several lines, whose newlines Mesa would swallow.
    void spell_out_read(size_t at, const FieldSpec& field) {
        const std::vector<size_t> ends = separators_in(tokens_, at + 1);
        if (ends.empty()) return;
        const size_t close = ends.back();
        const bool by_vector = ends.size() == 1 && field.shape.size() > 1 && close > at + 2;
        const std::vector<size_t> item = field.type.is_array && token(close + 1) == "["
                                             ? separators_in(tokens_, close + 1)
                                             : std::vector<size_t>{};
        if (!by_vector && item.empty() && token(close).line == token(at).line) return;
        edits_.replaced[at] =
            format_text("rn_{}_{}(rn_within_radius(rn_{}", item.empty() ? "near" : "item",
                        field.name, by_vector ? "offset_vector" : "whole_numbers");
        edits_.replaced[close] = item.empty() ? "), __LINE__))" : "), __LINE__)";
        if (item.empty()) return;
        edits_.replaced[close + 1] = ", ";
        edits_.replaced[item.back()] = ", __LINE__)";
    }

    UserCode& code_;
    const Sketch& sketch_;
    const CodeRules& rules_;
    std::vector<Token> tokens_;
    Declarations declarations_;
    /// The tokens that name a field before a member such as `at`, and in a read by offset.
    std::set<size_t> members_;
    std::set<size_t> reads_;
    CodeEdits edits_;
    int depth_ = 0;
    /// The last brace outside all others.
    size_t last_opened_ = 0;
    /// The function that the scan is in.
    std::string function_;
};

}  // namespace

void require_fit_for_driver(const SourceText& text, const std::vector<Token>& tokens) {
    int operators = 0;
    for (size_t at = 0; at < tokens.size(); ++at) {
        const Token& token = tokens[at];
        // A table of negative numbers is no deep expression.
        if (token.is_one_of("+ - * / & | ^ && || ?") && token_at(tokens, at - 1) != ",")
            ++operators;
        if (token == ";") operators = 0;
        if (operators > max_operators) {
            throw_input_error(text[token.line].origin, "a statement has at most {} operators",
                              max_operators);
        }
        if (token.text[0] >= '!' && token.text[0] <= '~') continue;
        throw_input_error(text[token.line],
                          "column {} has a character that GLSL does not allow, "
                          "such as a pasted minus sign or space",
                          token.column + 1);
    }
}

UserCode prepare_user_code(const SourceText& text, const Sketch& sketch, const CodeRules& rules) {
    const std::vector<Token> written = tokenize(text);
    std::map<std::string, int> macros{{"__VERSION__", 430}};
    ArithmeticRules arithmetic{.written_quotients = quotients_in(written)};
    for (size_t at = 0; at < written.size(); ++at) {
        const std::string& name = written[at].text;
        const bool asks_driver = written[at].in_directive && name.starts_with("GL_") &&
                                 token_at(written, at - 1) != "extension" && rules.driver_defines;
        if (asks_driver && rules.driver_defines(name)) macros[name] = 1;
    }
    UserCode code{preprocess(text, macros)};
    add_grid_code(code.text, sketch, rules);
    rewrite_population_code(code, sketch, rules);
    code.debug_calls = rewrite_debug_calls(code.text, sketch, rules.debug);
    Scanner(code, sketch, rules).scan(std::move(arithmetic));
    // A lookup must stay an index for debugging to check it.
    if (!rules.debug) spell_out_tables(code.text);
    zero_variables(code.text, rules.constants);
    append_global_reset(code.text);
    return code;
}

}  // namespace runnel
