#include "runnel/glsl/code_parser.hpp"

#include <algorithm>
#include <utility>

#include "runnel/core/format.hpp"
#include "runnel/glsl/expression_reader.hpp"

namespace runnel {
namespace {

using enum GlslType::Base;

constexpr std::string_view qualifier_words =
    "buffer centroid coherent const flat highp in inout invariant layout lowp mediump "
    "noperspective out patch precise readonly restrict sample shared smooth uniform volatile "
    "writeonly";

/// Whether the code gives the name of GLSL's fma() to something else.
bool hides_fma(const std::vector<Token>& tokens) {
    for (size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] != "fma") continue;
        const Token& before = token_at(tokens, at - 1);
        if (token_at(tokens, at + 1) != "(" || (before.is_name() && before != "return"))
            return true;
    }
    return false;
}

/// Reads statements and declarations.
class CodeParser {
public:
    /// `revisited` holds the `ExpressionReader::revisited` of earlier passes over the same code,
    /// and `unfused` their precise tokens.
    CodeParser(const SourceText& text, const std::vector<Token>& tokens, const OuterNames& outer,
               const ArithmeticRules& rules, const std::set<size_t>& revisited,
               const std::set<size_t>& unfused)
        : tokens_(tokens),
          revisited_(revisited),
          arithmetic_(text, tokens, rules),
          symbols_(outer),
          reader_(tokens, arithmetic_, symbols_),
          fuses_(rules.fuses_multiply_adds && !rules.is_metric && !rules.in_doubles &&
                 !hides_fma(tokens)) {
        arithmetic_.unfused = unfused;
    }

    ParsedCode parse() {
        ParsedCode parsed;
        try {
            while (!reader_.at_end()) {
                if (!reader_.accept(";")) declaration();
            }
        } catch (const SyntaxError& error) {
            parsed.syntax_error = error.at;
        }
        rename_merged_overloads();
        parsed.edits = std::move(arithmetic_.edits);
        parsed.needs = std::move(arithmetic_.needs);
        parsed.has_double_arrays = has_double_arrays_ || !reader_.double_arrays.uses.empty();
        parsed.double_arrays = std::move(reader_.double_arrays);
        parsed.double_operations = std::move(reader_.double_operations);
        parsed.functions = std::move(symbols_.functions);
        return parsed;
    }

    SyntaxTree parse_tree() {
        TreeBuilder& tree = reader_.tree.emplace();
        const std::optional<size_t> syntax_error = parse().syntax_error;
        SyntaxTree whole = tree.finish(std::move(symbols_.structs));
        whole.syntax_error = syntax_error;
        return whole;
    }

    const std::set<size_t>& to_revisit() const { return reader_.revisited; }
    std::set<size_t> precise_tokens() const { return reader_.flow.precise_tokens(); }

private:
    /// The qualifiers and type that start a declaration.
    struct Specifier {
        size_t first;
        std::optional<size_t> const_token;
        /// Shared memory stays float in a pass of doubles, since twice the size might not fit.
        bool keeps_floats = false;
        bool is_output = false;
        /// The declaration says `precise`, or its type is a struct with a member that does.
        bool is_precise = false;
        bool is_uniform = false;
        GlslType type;
        /// The token that names the type.
        size_t type_name = 0;
    };

    struct Function {
        std::string name;
        GlslType result;
        /// The function's index in the syntax tree.
        size_t index = 0;
    };

    size_t take_name() {
        const size_t at = reader_.take();
        if (!tokens_[at].is_name()) throw SyntaxError{at};
        return at;
    }

    void skip_brackets() {
        int nesting = 0;
        do nesting += tokens_[reader_.take()].nesting_change();
        while (nesting > 0);
    }

    bool starts_declaration() const {
        const Token& first = reader_.peek();
        if (first.is_one_of(qualifier_words) || first.is_one_of("precision struct")) return true;
        size_t ahead = 1;
        while (first.is_name() && reader_.peek(ahead) == "[") {
            const std::vector<size_t> ends = separators_in(tokens_, reader_.position() + ahead);
            if (ends.empty()) return false;
            ahead = ends.back() + 1 - reader_.position();
        }
        return first.is_name() && reader_.peek(ahead).is_name();
    }

    Specifier qualifiers() {
        Specifier result{reader_.position()};
        while (reader_.peek().is_one_of(qualifier_words)) {
            const size_t at = reader_.take();
            if (tokens_[at] == "layout") skip_brackets();
            if (tokens_[at] == "const") result.const_token = at;
            result.keeps_floats |= tokens_[at] == "shared" && !revisited_.contains(result.first) &&
                                   !symbols_.outer().floats_are_doubles;
            result.is_output |= tokens_[at].is_one_of("out inout");
            result.is_precise |= tokens_[at] == "precise";
            result.is_uniform |= tokens_[at] == "uniform";
            // Doubles take no precision qualifier.
            if (tokens_[at].is_one_of("highp lowp mediump")) arithmetic_.edits.replaced[at] = "";
        }
        return result;
    }

    Specifier with_type(Specifier specifier) {
        specifier.type_name = reader_.position();
        specifier.type = reader_.accept("struct")
                             ? struct_definition()
                             : reader_.type_named(take_name(), !specifier.keeps_floats);
        specifier.type.array_depth = reader_.array_sizes();
        specifier.is_precise |= precise_structs_.contains(specifier.type.struct_name);
        return specifier;
    }

    GlslType declared_type(const Specifier& specifier) {
        const size_t before_name = reader_.position() - 2;
        const bool continues = before_name > specifier.type_name && tokens_[before_name] == ",";
        GlslType type = specifier.type;
        type.array_depth += reader_.array_sizes();
        type.is_in_buffer = type.array_depth > 0 && (specifier.is_uniform || in_block_);
        reader_.note_declarator({specifier.first, specifier.type_name,
                                 continues ? std::optional(before_name) : std::nullopt, type});
        const GlslType meant =
            symbols_.outer().floats_are_doubles ? arithmetic_.actual(type) : type;
        has_double_arrays_ |= meant.base == float64 && type.array_depth > 0;
        return type;
    }

    GlslType struct_definition() {
        const ExpressionReader::Level level(reader_);
        GlslType type{.struct_name = reader_.peek() == "{"
                                         ? format_text("rn_struct_{}", reader_.position())
                                         : tokens_[take_name()].text};
        std::vector<Member> members;
        for (reader_.expect("{"); !reader_.accept("}"); reader_.expect(";")) {
            const Specifier specifier = with_type(qualifiers());
            if (specifier.is_precise) precise_structs_.insert(type.struct_name);
            do {
                const std::string& name = tokens_[take_name()].text;
                members.push_back({name, declared_type(specifier)});
            } while (reader_.accept(","));
        }
        symbols_.structs[type.struct_name] = std::move(members);
        return type;
    }

    /// Reads a value, or a list of values in braces. Returns whether it is constant.
    bool initializer(const GlslType& type) {
        const size_t start = reader_.position();
        if (!reader_.accept("{")) {
            Operand value = reader_.assignment();
            reader_.convert(value, type);
            return value.constant;
        }
        const ExpressionReader::Level level(reader_);
        const bool was_in_table = std::exchange(arithmetic_.in_table, true);
        const std::vector<Member> members =
            type.array_depth == 0 ? symbols_.structs[type.struct_name] : std::vector<Member>{};
        bool constant = true;
        for (size_t index = 0; !reader_.accept("}"); ++index) {
            const size_t first = reader_.position();
            constant &= initializer(index < members.size() ? members[index].type : type.element());
            reader_.note_insertion(type, first, reader_.position() - 1);
            if (reader_.peek() != "}") reader_.expect(",");
        }
        arithmetic_.in_table = was_in_table;
        if (reader_.tree) {
            reader_.tree->add(SyntaxTree::Expression::Kind::list, start,
                              {type, start, reader_.position() - 1, constant});
        }
        return constant;
    }

    /// Reads the rest of a variable declaration, from the first name to the last initializer.
    void variables(const Specifier& specifier, size_t name) {
        const bool needed =
            std::exchange(arithmetic_.needs_constant,
                          revisited_.contains(specifier.first) || arithmetic_.reads_only_types());
        std::vector<std::pair<size_t, Symbol>> declared;
        bool constant = specifier.const_token.has_value();
        for (;; name = take_name()) {
            const GlslType type = declared_type(specifier);
            const bool has_value = reader_.accept("=");
            if (has_value) constant &= initializer(type);
            const std::string key = std::to_string(name);
            if (reader_.tree) {
                const bool is_fixed =
                    constant || (specifier.const_token && symbols_.at_file_scope());
                const size_t index = reader_.tree->declare(
                    key, {specifier.first, name, type, is_fixed, specifier.keeps_floats});
                if (has_value) reader_.tree->last().initialized = index;
            }
            reader_.flow.feed(key, name, reader_.position() - 1);
            if (specifier.is_precise) reader_.flow.mark_precise(key);
            declared.push_back({name, {type, constant, constant, specifier.keeps_floats}});
            declared.back().second.key = key;
            if (specifier.keeps_floats) declared.back().second.shared_declaration = specifier.first;
            symbols_.declare(tokens_[name].text, declared.back().second);
            if (!reader_.accept(",")) break;
        }
        arithmetic_.needs_constant = needed;
        if (!specifier.const_token || constant) return;
        // A global `const` needs a constant expression, and a call to Runnel's functions is not
        // one.
        if (symbols_.at_file_scope()) arithmetic_.edits.replaced[*specifier.const_token] = "";
        for (auto& [at, symbol] : declared) {
            symbol.constant = false;
            symbol.lost_const = specifier.first;
            symbols_.declare(tokens_[at].text, symbol);
        }
    }

    void function(const Specifier& result, size_t name) {
        if (result.is_precise) reader_.flow.mark_precise(tokens_[name].text);
        reader_.note_declarator({result.first, result.type_name, std::nullopt, result.type});
        symbols_.open_scope();
        std::vector<GlslType> parameters;
        std::set<size_t> outputs;
        SyntaxTree::Function declared{result.first, result.type_name, name, 0, result.type};
        reader_.expect("(");
        if (!reader_.accept("void") && reader_.peek() != ")") {
            do {
                const Specifier specifier = with_type(qualifiers());
                const size_t at = reader_.position();
                const std::string parameter =
                    reader_.peek().is_name() ? tokens_[take_name()].text : "";
                if (specifier.is_output) outputs.insert(parameters.size());
                const std::string key =
                    PreciseFlow::parameter_key(tokens_[name].text, parameters.size());
                if (specifier.is_precise) reader_.flow.mark_precise(key);
                parameters.push_back(declared_type(specifier));
                symbols_.declare(parameter, {.type = parameters.back(), .key = key});
                if (!reader_.tree) continue;
                declared.parameters.push_back(reader_.tree->declare(
                    key,
                    {specifier.first, at, parameters.back(), false, false, specifier.is_output}));
            } while (reader_.accept(","));
        }
        declared.close = reader_.expect(")");
        std::vector<UserFunction>& overloads = symbols_.functions[tokens_[name].text];
        auto known = std::ranges::find(overloads, parameters, &UserFunction::parameters);
        if (known == overloads.end())
            known = overloads.insert(known, {result.type, parameters, outputs});
        known->mentions.push_back(name);
        const size_t in_tree =
            reader_.tree ? reader_.tree->declare(known->mentions.front(), std::move(declared)) : 0;
        if (reader_.peek() == "{") {
            const auto index = known - overloads.begin();
            overloads[index].body_first = reader_.position();
            body({tokens_[name].text, result.type, in_tree});
            overloads[index].body_last = reader_.position() - 1;
        } else {
            reader_.expect(";");
        }
        symbols_.close_scope();
    }

    void body(Function function) {
        const Function outer = std::exchange(function_, std::move(function));
        if (fuses_) arithmetic_.fusing_body = reader_.position();
        statement();
        arithmetic_.fusing_body.reset();
        function_ = outer;
    }

    /// Reads the names of a declaration that has no type, as `precise x, y;` does.
    void requalify(const Specifier& specifier) {
        while (reader_.peek() != ";") {
            const std::string& name = tokens_[reader_.take()].text;
            if (specifier.is_precise) reader_.flow.mark_precise(symbols_.key_of(name));
        }
    }

    /// Reads a block of uniforms or of a buffer's variables, from its name on.
    void interface_block() {
        in_block_ = true;
        GlslType type = struct_definition();
        in_block_ = false;
        if (reader_.peek() == ";") {
            for (const Member& member : symbols_.structs[type.struct_name])
                symbols_.declare(member.name, {member.type});
        } else {
            const std::string& name = tokens_[take_name()].text;
            type.array_depth = reader_.array_sizes();
            symbols_.declare(name, {type});
        }
        reader_.expect(";");
    }

    void declaration() {
        if (reader_.accept("precision")) {
            while (tokens_[reader_.take()] != ";") continue;
            return;
        }
        const Specifier qualified = qualifiers();
        // Some declarations have only qualifiers, as `layout(...) in;` and `precise x, y;` do.
        if (reader_.position() > qualified.first && reader_.peek(1).is_one_of("; ,"))
            requalify(qualified);
        if (reader_.accept(";")) return;
        if (reader_.position() > qualified.first && reader_.peek() != "struct" &&
            reader_.peek(1) == "{")
            return interface_block();
        const Specifier specifier = with_type(qualified);
        if (reader_.accept(";")) return;
        const size_t name = take_name();
        if (reader_.peek() == "(") return function(specifier, name);
        variables(specifier, name);
        reader_.expect(";");
    }

    /// A loop's condition may declare a variable.
    void condition() {
        if (!starts_declaration()) return static_cast<void>(reader_.expression());
        const Specifier specifier = with_type(qualifiers());
        variables(specifier, take_name());
    }

    void parenthesized_condition() {
        reader_.expect("(");
        condition();
        reader_.expect(")");
    }

    void scoped_statement() {
        symbols_.open_scope();
        statement();
        symbols_.close_scope();
    }

    /// A chain of `else if` is read in a loop, since it may be long.
    void if_statement() {
        do {
            parenthesized_condition();
            scoped_statement();
            if (!reader_.accept("else")) return;
        } while (reader_.accept("if"));
        scoped_statement();
    }

    void for_statement() {
        reader_.expect("(");
        statement();
        if (reader_.peek() != ";") condition();
        reader_.expect(";");
        if (reader_.peek() != ")") reader_.expression();
        reader_.expect(")");
        statement();
    }

    /// Reads a block, branch or loop. Returns false if the next statement is none of those.
    bool compound_statement() {
        if (!reader_.peek().is_one_of("{ if for while switch do")) return false;
        const Token& word = tokens_[reader_.take()];
        symbols_.open_scope();
        if (word == "{") {
            while (!reader_.accept("}")) statement();
        } else if (word == "if") {
            if_statement();
        } else if (word == "for") {
            for_statement();
        } else if (word == "do") {
            scoped_statement();
            reader_.expect("while");
            parenthesized_condition();
            reader_.expect(";");
        } else {
            parenthesized_condition();
            statement();
        }
        symbols_.close_scope();
        return true;
    }

    void statement() {
        const ExpressionReader::Level level(reader_);
        // An attribute, such as [[unroll]].
        if (reader_.peek() == "[") skip_brackets();
        if (compound_statement()) return;
        if (reader_.peek().is_one_of("case default")) {
            if (tokens_[reader_.take()] == "case") reader_.constant_expression();
            reader_.expect(":");
            return;
        }
        const bool returns = reader_.accept("return");
        if (!returns && starts_declaration()) return declaration();
        if (reader_.peek() != ";") {
            Operand value = reader_.expression();
            if (returns) {
                reader_.convert(value, function_.result);
                reader_.flow.feed(function_.name, value.first, value.last);
                if (reader_.tree) reader_.tree->last().returned_by = function_.index;
            }
        }
        reader_.expect(";");
    }

    /// Renames overloads that would collide, as f(float) and f(double) do in a pass of doubles,
    /// and f(vec2) and f(complex) always.
    void rename_merged_overloads() {
        const auto actual = [&](GlslType type) {
            type.is_complex = false;
            return arithmetic_.actual(type);
        };
        for (const auto& [name, overloads] : symbols_.functions) {
            for (auto later = overloads.begin(); later != overloads.end(); ++later) {
                const bool merges = std::any_of(overloads.begin(), later, [&](const auto& earlier) {
                    return std::ranges::equal(earlier.parameters, later->parameters, {}, actual,
                                              actual);
                });
                if (!merges) continue;
                for (const size_t at : later->mentions) {
                    arithmetic_.edits.replaced[at] =
                        format_text("rn_own_{}_{}", name, later - overloads.begin());
                }
            }
        }
    }

    const std::vector<Token>& tokens_;
    const std::set<size_t>& revisited_;
    Arithmetic arithmetic_;
    Symbols symbols_;
    ExpressionReader reader_;
    bool fuses_;
    /// The function being read.
    Function function_;
    std::set<std::string> precise_structs_;
    bool has_double_arrays_ = false;
    bool in_block_ = false;
};

}  // namespace

SyntaxTree parse_tree(const SourceText& text, const std::vector<Token>& tokens) {
    const OuterNames outer{.find = builtin_variable};
    const ArithmeticRules rules{.fuses_multiply_adds = false, .only_types = true};
    const std::set<size_t> none;
    return CodeParser(text, tokens, outer, rules, none, none).parse_tree();
}

ParsedCode parse_code(const SourceText& text, const std::vector<Token>& tokens,
                      const OuterNames& outer, const ArithmeticRules& rules) {
    // Where a later use changes how earlier code must be edited, the code is read again.
    std::set<size_t> unfused;
    for (std::set<size_t> revisited;;) {
        CodeParser parser(text, tokens, outer, rules, revisited, unfused);
        ParsedCode parsed = parser.parse();
        const size_t count = revisited.size() + unfused.size();
        revisited.insert(parser.to_revisit().begin(), parser.to_revisit().end());
        unfused.merge(parser.precise_tokens());
        if (rules.only_types || revisited.size() + unfused.size() == count) return parsed;
    }
}

}  // namespace runnel
