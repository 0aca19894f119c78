#include "runnel/glsl/rewrites/soft_doubles.hpp"

#include <algorithm>
#include <span>

#include "runnel/core/text.hpp"
#include "runnel/glsl/code_parser.hpp"
#include "runnel/glsl/preprocessor.hpp"

namespace runnel {
namespace {

using enum GlslType::Base;

/// The functions of soft_double.glsl, without their prefix, by the operators that they replace.
const std::map<std::string_view, std::string> soft_operators{
    {"+", "add"},      {"-", "subtract"},    {"*", "multiply"},
    {"/", "divide"},   {"<", "lessThan"},    {"<=", "lessThanEqual"},
    {"==", "equal"},   {">", "greaterThan"}, {">=", "greaterThanEqual"},
    {"!=", "notEqual"}};

/// GLSL's componentwise functions that soft_double.glsl has.
constexpr std::string_view soft_builtins =
    "abs ceil clamp equal floor fma fract greaterThan greaterThanEqual isinf isnan lessThan "
    "lessThanEqual max min mix notEqual round roundEven sign sqrt step trunc";
/// Those that soft_geometry.glsl writes out.
constexpr std::string_view written_out_builtins =
    "cross determinant faceforward inverse modf reflect";

/// Which tokens may run: those outside functions, and in the functions that these or main() call.
std::vector<bool> reachable_tokens(const std::vector<Token>& tokens, const ParsedCode& parsed) {
    std::vector<bool> reached(tokens.size(), true);
    const auto mark = [&](const UserFunction& function, bool runs) {
        for (size_t at = function.body_first; at < function.body_last; ++at) reached[at] = runs;
    };
    std::vector<const UserFunction*> waiting;
    for (const auto& [name, overloads] : parsed.functions) {
        if (name == "main") continue;
        for (const UserFunction& function : overloads) {
            mark(function, false);
            waiting.push_back(&function);
        }
    }
    const auto is_running_call = [&](size_t name) {
        const Token& before = token_at(tokens, name - 1);
        const bool declares =
            (before.is_name() || before == "]") && !before.is_one_of("return else do");
        return reached[name] && !declares;
    };
    const auto reach = [&](const UserFunction* function) {
        const bool is_called = std::ranges::any_of(function->mentions, is_running_call);
        if (is_called) mark(*function, true);
        return is_called;
    };
    while (std::erase_if(waiting, reach) > 0) continue;
    return reached;
}

/// Collects the edits that replace operations by calls, and the overloads that those calls need.
class SoftCalls {
public:
    explicit SoftCalls(const std::vector<Token>& tokens) : tokens_(tokens) {}

    CodeEdits edits;
    std::vector<std::string> overloads;

    void replace(const DoubleOperation& operation) {
        const auto is_plain = [](const Span& value) {
            return value.type.base != other && value.type.array_depth == 0;
        };
        if (!is_plain(operation.result) || !std::ranges::all_of(operation.operands, is_plain))
            return;
        const Span& first = operation.operands.front();
        switch (operation.kind) {
            case DoubleOperation::Kind::conversion:
                return convert(first, operation.result.type.base);
            case DoubleOperation::Kind::sign:
                edits.replaced[operation.at] = "";
                return wrap(operation.result, componentwise("negative", {first.type}, first.type));
            case DoubleOperation::Kind::step: return replace_step(operation);
            case DoubleOperation::Kind::call: return replace_call(operation);
            default: return replace_operator(operation);
        }
    }

private:
    void wrap(const Span& value, const std::string& function) {
        edits.wrap(value.first, value.last, function + "(", ")");
    }

    /// Defines a function of `a` and `b`, and returns its name.
    std::string define(const GlslType& result, const std::string& name, const std::string& first,
                       const GlslType& second, const std::string& value) {
        std::string function = format_text("{} {}({} a, {} b) {{ return {}; }}", result.name(),
                                           name, first, second.name(), value);
        if (std::ranges::count(overloads, function) == 0) overloads.push_back(std::move(function));
        return name;
    }

    std::string componentwise(const std::string& function, const std::vector<GlslType>& arguments,
                              const GlslType& result) {
        std::string name = "rn_soft_" + function;
        add_vector_overloads(overloads, name, arguments, result);
        return name;
    }

    void convert(const Span& value, GlslType::Base base) {
        const GlslType result = value.type.with_base(base);
        if (result.columns > 1 && base < float32) return;
        wrap(value, componentwise("to_" + GlslType{base}.name(), {value.type}, result));
    }

    /// The sum of `count` products, whose factors have a # for the index.
    std::string sum_of_products(const std::string& factors, int count, const GlslType& term) {
        const std::string multiply = componentwise("multiply", {term, {float64}}, term);
        const std::string add = componentwise("add", {term, term}, term);
        const auto product = [&](int index) {
            return format_text("{}({})", multiply,
                               replace_all(factors, "#", std::to_string(index)));
        };
        if (count == 1) return product(0);
        return format_text("{}({}, {})", add, sum_of_products(factors, count - 1, term),
                           product(count - 1));
    }

    std::string dot(const GlslType& type) {
        if (type.is_scalar()) return "rn_soft_multiply";
        return define({float64}, "rn_soft_dot", type.name(), type,
                      sum_of_products("a[#], b[#]", type.rows, {float64}));
    }

    /// A function that builds a `result` from `function` of `a` and each column or component of
    /// `b`.
    std::string for_each_column(const std::string& name, const std::string& function,
                                const GlslType& a, const GlslType& b, const GlslType& result) {
        std::vector<std::string> parts(b.columns > 1 ? b.columns : b.rows);
        for (size_t index = 0; index < parts.size(); ++index)
            parts[index] = format_text("{}(a, b[{}])", function, index);
        return define(result, name, a.name(), b,
                      format_text("{}({})", result.name(), fmt::join(parts, ", ")));
    }

    std::string matrix_product(const GlslType& a, const GlslType& b) {
        const std::string name = "rn_soft_matrix_product";
        const GlslType result = product_type(a, b);
        if (b.columns == 1)
            return define(result, name, a.name(), b,
                          sum_of_products("a[#], b[#]", a.columns, result));
        return for_each_column(name, a.columns == 1 ? dot(a) : matrix_product(a, b.element()), a, b,
                               result);
    }

    /// The function for an operator, or nothing if the driver is to do it.
    std::optional<std::string> function_for(std::string_view sign, const GlslType& a,
                                            const GlslType& b) {
        const auto found = soft_operators.find(sign);
        if (found == soft_operators.end()) return std::nullopt;
        if (sign == "*" && !a.is_scalar() && !b.is_scalar() && a.columns * b.columns > 1)
            return matrix_product(a, b);
        if (!shapes_match(a, b)) return std::nullopt;
        const GlslType common = common_type(a, b);
        if (listed("+ - * /", sign)) return componentwise(found->second, {a, b}, common);
        if (common.is_scalar()) return "rn_soft_" + found->second;
        if (common.columns > 1 || !listed("== !=", sign)) return std::nullopt;
        const std::string joins = sign == "==" ? "all" : "any";
        const std::string each = componentwise(found->second, {a, b}, common.with_base(boolean));
        return define({boolean}, "rn_soft_" + joins, a.name(), b,
                      format_text("{}({}(a, b))", joins, each));
    }

    void replace_operator(const DoubleOperation& operation) {
        const GlslType a = operation.operands[0].type.with_base(float64);
        const GlslType b = operation.operands[1].type.with_base(float64);
        const bool assigns = operation.kind == DoubleOperation::Kind::assignment;
        const std::string& sign = tokens_[operation.at].text;
        auto function = function_for(assigns ? sign.substr(0, 1) : sign, a, b);
        if (!function) return;
        if (assigns)
            function = define(a, *function + "_into", "inout " + a.name(), b,
                              "a = " + *function + "(a, b)");
        edits.replaced[operation.at] = ",";
        wrap(operation.result, *function);
    }

    /// Replaces `++` or `--`. After its operand, it gives the old value, which `b` keeps.
    void replace_step(const DoubleOperation& operation) {
        const GlslType& type = operation.result.type;
        const bool rises = tokens_[operation.at] == "++";
        const bool is_after = operation.at == operation.result.last;
        const std::string change =
            componentwise(rises ? "add" : "subtract", {type, {float64}}, type);
        const std::string name = change + (is_after ? "_after" : "_before");
        define(type, name, "inout " + type.name(), type,
               format_text("(b = a, a = {}(a, 1.0lf), {})", change, is_after ? "b" : "a"));
        edits.replaced[operation.at] = "";
        edits.wrap(operation.result.first, operation.result.last, name + "(",
                   format_text(", {}(0))", type.name()));
    }

    void replace_call(const DoubleOperation& operation) {
        const std::string& name = tokens_[operation.at].text;
        std::vector<GlslType> types;
        for (const Span& operand : operation.operands) {
            // A mix by a mask only chooses.
            if (!operand.type.is_number()) return;
            types.push_back(operand.type.with_base(float64));
        }
        const GlslType& result = operation.result.type;
        std::string function;
        if (listed(soft_builtins, name)) {
            function = componentwise(name, types, result);
        } else if (name == "matrixCompMult") {
            function = componentwise("multiply", types, result);
        } else if (name == "frexp" && result.is_scalar()) {
            edits.replaced[operation.at] = "rn_soft_frexp";
            return;
        } else if (name == "dot") {
            function = dot(types[0]);
        } else if (name == "outerProduct") {
            const std::string scale = componentwise("multiply", {types[0], {float64}}, types[0]);
            function =
                for_each_column("rn_soft_outer_product", scale, types[0], types.back(), result);
        } else {
            return;
        }
        for (const Span& operand : operation.operands) {
            if (operand.type.base != float64) convert(operand, float64);
        }
        edits.replaced[operation.at] = function;
    }

    const std::vector<Token>& tokens_;
};

bool mentions_doubles(const SourceText& text) {
    return std::ranges::any_of(text, [](const SourceLine& line) {
        return std::ranges::any_of(
            std::array{"ouble", "dvec", "dmat", "lf", "LF"},
            [&](const char* part) { return line.code.find(part) != std::string::npos; });
    });
}

/// The operations on doubles that may run. Code that cannot be read has none, as the driver
/// explains a syntax error better.
std::vector<DoubleOperation> running_operations(const SourceText& text,
                                                const std::vector<Token>& tokens) {
    ParsedCode parsed = parse_code(text, tokens, {.find = builtin_variable},
                                   {.fuses_multiply_adds = false, .only_types = true});
    if (parsed.syntax_error) return {};
    const std::vector<bool> reached = reachable_tokens(tokens, parsed);
    std::erase_if(parsed.double_operations,
                  [&](const DoubleOperation& operation) { return !reached[operation.at]; });
    return std::move(parsed.double_operations);
}

/// Points the calls of `written_out_builtins` to soft_geometry.glsl, whose own arithmetic then
/// runs.
void call_written_out_builtins(SourceText& text) {
    const std::vector<Token> tokens = tokenize(text);
    const auto is_written_out = [](const Token& token) {
        return token.is_one_of(written_out_builtins);
    };
    if (std::ranges::none_of(tokens, is_written_out)) return;
    TokenEdits edits;
    for (const DoubleOperation& operation : running_operations(text, tokens)) {
        const Token& name = tokens[operation.at];
        if (operation.kind == DoubleOperation::Kind::call && is_written_out(name))
            edits[operation.at] = "rn_plain_" + name.text;
    }
    apply_edits(text, tokens, edits);
}

std::string on_one_line(std::span<const SourceLine> lines) {
    std::string joined;
    for (const SourceLine& line : lines) joined.append(trim(line.code)) += ' ';
    return joined;
}

std::optional<Shader> replace_operations(const Shader& shader) {
    SourceText text = shader.lines();
    const auto last_heading = std::find_if(text.rbegin(), text.rend(), [](const SourceLine& line) {
        return trim(line.code).starts_with("#extension") || line.code.starts_with("#version");
    });
    const std::ptrdiff_t start = last_heading.base() - text.begin();
    const SourceText scalars = engine_text("compute/soft_double.glsl");
    const SourceText geometry = engine_text("compute/soft_geometry.glsl");
    text.insert(text.begin() + start, geometry.begin(), geometry.end());
    text.insert(text.begin() + start, scalars.begin(), scalars.end());
    text = preprocess(text, {{"__VERSION__", 430}});
    call_written_out_builtins(text);

    const std::vector<Token> tokens = tokenize(text);
    SoftCalls calls(tokens);
    for (const DoubleOperation& operation : running_operations(text, tokens))
        calls.replace(operation);
    const TokenEdits edits = calls.edits.combined(tokens);
    if (edits.empty()) return std::nullopt;
    apply_edits(text, tokens, edits);

    // The library shares a line with the first code, since __LINE__ must not change.
    const auto added = std::span(text).subspan(start, scalars.size() + geometry.size());
    const std::string library =
        format_text("{}{} {}", on_one_line(added.first(scalars.size())),
                    fmt::join(calls.overloads, " "), on_one_line(added.last(geometry.size())));
    const auto rest = text.erase(text.begin() + start, text.begin() + start + std::ssize(added));
    const auto is_code = [](const SourceLine& line) { return !trim(line.code).starts_with('#'); };
    std::find_if(rest, text.end(), is_code)->code.insert(0, library);
    return shader.with_lines(std::move(text));
}

}  // namespace

std::optional<Shader> with_soft_doubles(const Shader& shader) {
    if (!mentions_doubles(shader.lines())) return std::nullopt;
    try {
        return replace_operations(shader);
    } catch (const InputError&) {
        // Generated code may pass the limits that are set on users' code. The driver can still
        // emulate its doubles, if it has any.
        return std::nullopt;
    }
}

}  // namespace runnel
