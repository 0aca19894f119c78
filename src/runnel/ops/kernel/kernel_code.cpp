#include "runnel/ops/kernel/kernel_code.hpp"

#include "runnel/glsl/code_parser.hpp"
#include "runnel/glsl/preprocessor.hpp"
#include "runnel/glsl/shader.hpp"

namespace runnel {
namespace {

GlslType kernel_type(const std::string& name) {
    return builtin_type(name).value_or(GlslType{});
}

OuterNames declared_names(const KernelCode& code) {
    OuterNames names;
    names.find = [&code](const std::string& name) -> std::optional<Symbol> {
        const auto found = code.variables.find(name);
        if (found == code.variables.end()) return std::nullopt;
        return Symbol{kernel_type(found->second)};
    };
    for (const auto& [name, types] : code.functions) {
        UserFunction& function = names.functions[name].emplace_back();
        function.result = kernel_type(types.front());
        for (size_t at = 1; at < types.size(); ++at)
            function.parameters.push_back(kernel_type(types[at]));
    }
    return names;
}

}  // namespace

std::string KernelCode::actual(const std::string& type) const {
    const GlslType written = kernel_type(type);
    const bool widens = in_doubles && written.base == GlslType::Base::float32;
    return widens ? written.with_base(GlslType::Base::float64).name() : type;
}

EditedCode edit_kernel_code(const KernelCode& code) {
    const ArithmeticRules rules{.in_doubles = code.in_doubles,
                                .fuses_multiply_adds = false,
                                .written_quotients = quotients_in(tokenize(code.text))};
    SourceText text = preprocess(code.text, {{"__VERSION__", 430}});
    const std::vector<Token> tokens = tokenize(text);
    ParsedCode parsed = parse_code(text, tokens, declared_names(code), rules);
    if (parsed.syntax_error) {
        const Token& token = tokens[*parsed.syntax_error];
        throw_input_error(text[token.line], "syntax error at '{}'", token.text);
    }
    apply_edits(text, tokens, parsed.edits.combined(tokens));

    EditedCode edited{support_code(parsed.needs), code.in_doubles && !parsed.has_double_arrays};
    edited.text.insert(edited.text.end(), text.begin(), text.end());
    return edited;
}

}  // namespace runnel
