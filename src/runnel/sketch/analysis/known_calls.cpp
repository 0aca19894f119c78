// Runs the code on the host, on values that may be unknown. A variable keeps the value of its
// declaration, and only a loop's header may step the counters that it declares. Any other change
// makes the variable unknown from its declaration on, so the walk repeats until it finds no more.

#include "runnel/sketch/analysis/known_calls.hpp"

#include <algorithm>
#include <utility>

#include "runnel/core/text.hpp"
#include "runnel/glsl/expression_reader.hpp"

namespace runnel {
namespace {

constexpr int max_followed_passes = 128;
/// After this many statements in one walk, loops are no longer followed pass by pass. After four
/// times as many, the search gives up.
constexpr int max_followed_statements = 50'000;
constexpr int max_followed_nesting = 300;
constexpr int max_walks = 20;

/// The functions that Runnel's own code calls.
constexpr std::string_view entry_names = "update pair main rn_expression";
constexpr std::string_view assignment_signs = "= += -= *= /= %= &= |= ^= <<= >>=";

/// The result of a function that the code does not define, if it is one that offsets are made with.
std::optional<KnownValue> outer_result(const std::string& name,
                                       const std::vector<KnownValue>& given) {
    const GlslType offset{GlslType::Base::int32, 3};
    const KnownValue zero = KnownValue::of_number(offset.base, 0);
    if (given.empty()) return std::nullopt;
    if (listed("rn_within_radius RN_COUNTER", name)) return given[0];
    if (listed("rn_whole_numbers rn_offset_vector", name)) {
        std::vector<KnownValue> parts = given;
        if (name == "rn_whole_numbers") parts.resize(3, zero);
        if (name == "rn_offset_vector") parts.push_back(zero);
        return KnownValue::constructed(offset, parts);
    }
    if (listed("round roundEven floor ceil trunc", name))
        return given[0].base >= GlslType::Base::float32 ? given[0] : KnownValue{};
    if (name == "abs") return binary_value(given[0], "max", unary_value("-", given[0]));
    if (given.size() != 2) return std::nullopt;
    if (listed("rn_mod RN_CONSTANT_MOD", name)) return binary_value(given[0], "mod", given[1]);
    if (listed("min max", name)) return binary_value(given[0], name, given[1]);
    return std::nullopt;
}

/// Whether a function that the code does not define might set an argument. Runnel's arithmetic has
/// some that do, such as the one for `%=`.
bool may_set_arguments(const Token& name) {
    if (!name.text.starts_with("rn_")) return has_output_parameters({name});
    return name != "rn_within_array" && !name.text.starts_with("rn_at_") &&
           !name.text.starts_with("rn_item_");
}

std::vector<Token> statement_tokens(const SourceText& text) {
    std::vector<Token> tokens = tokenize(text);
    std::erase_if(tokens,
                  [](const Token& token) { return token.in_directive || token == "RN_NOTHING"; });
    return tokens;
}

class CallFinder {
public:
    CallFinder(const SourceText& text, const std::set<std::string>& watched,
               const std::map<std::string, KnownValue>& outer)
        : tokens_(statement_tokens(text)), watched_(watched), outer_(outer), leading_(watched) {
        for (const Token& token : tokens_) precedences_.push_back(precedence_of(token));
    }

    std::vector<KnownCall> find() && {
        find_functions();
        for (int walk = 0; walk < max_walks; ++walk) {
            const size_t changed_before = changed_.size();
            walk_all();
            if (changed_.size() == changed_before) return std::move(calls_);
        }
        throw SyntaxError{at_};
    }

private:
    /// The qualifiers, type and name that start a declaration.
    struct Declared {
        size_t name = 0;
        /// Without the brackets after the name.
        GlslType type;
        bool is_const = false;
        bool is_output = false;
    };
    struct Function {
        GlslType result;
        std::vector<Declared> parameters;
        size_t body = 0;
        size_t end = 0;
    };
    struct Variable {
        /// The token that declares it.
        size_t name;
        bool is_const;
        KnownValue value;
    };
    struct Term {
        KnownValue value;
        /// The declaration of the variable that an assignment to the term would change.
        std::optional<size_t> variable;
    };
    /// The call that the walk is in.
    struct Frame {
        size_t first_variable = 0;
        GlslType result_type;
        std::optional<KnownValue> result;
    };

    const Token& peek(size_t ahead = 0) const { return token_at(tokens_, at_ + ahead); }

    bool accept(std::string_view text) {
        const bool found = peek() == text;
        if (found) ++at_;
        return found;
    }

    void expect(std::string_view text) {
        if (!accept(text)) throw SyntaxError{at_};
    }

    void descend() {
        if (++nesting_ > max_followed_nesting) throw SyntaxError{at_};
    }

    int skip_sizes() {
        int count = 0;
        for (; peek() == "["; ++count) at_ = after_brackets(tokens_, at_);
        return count;
    }

    /// Reads up to and including the first name of a declaration, if one starts here.
    std::optional<Declared> declared_name() {
        const size_t start = at_;
        Declared declared;
        std::optional<size_t> type_name;
        while (peek().is_name()) {
            declared.name = at_++;
            const Token& word = tokens_[declared.name];
            declared.is_const |= word == "const";
            declared.is_output |= word.is_one_of("out inout");
            if (peek() == "{") at_ = after_brackets(tokens_, at_);
            const size_t after_name = at_;
            const int sizes = skip_sizes();
            if (!peek().is_name()) {
                at_ = after_name;
                break;
            }
            type_name = declared.name;
            declared.type = builtin_type(word.text).value_or(GlslType{});
            declared.type.array_depth = sizes;
        }
        // `precise x;` declares nothing.
        if (type_name && !tokens_[*type_name].is_one_of("precise invariant")) return declared;
        at_ = type_name ? declared.name : start;
        return std::nullopt;
    }

    void find_functions() {
        for (size_t name = 0; name < tokens_.size();
             name = std::max(name + 1, after_brackets(tokens_, name))) {
            const size_t body = after_brackets(tokens_, name + 1);
            if (token_at(tokens_, name + 1) != "(" || token_at(tokens_, body) != "{") continue;
            Function function{
                .result = builtin_type(token_at(tokens_, name - 1).text).value_or(GlslType{}),
                .body = body,
                .end = after_brackets(tokens_, body)};
            at_ = name + 2;
            for (accept("void"); !accept(")"); accept(",")) {
                std::optional<Declared> parameter = declared_name();
                if (!parameter || builtin_type(tokens_[parameter->name].text))
                    throw SyntaxError{at_};
                parameter->type.array_depth += skip_sizes();
                function.parameters.push_back(*parameter);
            }
            functions_[tokens_[name].text].push_back(std::move(function));
        }
        for (size_t before = 0; std::exchange(before, leading_.size()) != leading_.size();) {
            for (const auto& [name, overloads] : functions_) {
                for (const Function& function : overloads) {
                    if (leads_to_watched(function.body, function.end)) leading_.insert(name);
                }
            }
        }
    }

    bool leads_to_watched(size_t first, size_t end) const {
        for (size_t at = first; at < end; ++at) {
            if (token_at(tokens_, at + 1) == "(" && leading_.contains(tokens_[at].text))
                return true;
        }
        return false;
    }

    void walk_all() {
        calls_.clear();
        variables_.clear();
        globals_ = 0;
        statements_ = 0;
        for (at_ = 0; at_ < tokens_.size(); globals_ = variables_.size()) statement();
        const auto is_entry = [](const auto& named) { return listed(entry_names, named.first); };
        if (std::ranges::none_of(functions_, is_entry)) throw SyntaxError{at_};
        for (const auto& named : functions_) {
            if (!is_entry(named)) continue;
            for (const Function& function : named.second)
                enter(function, std::vector<KnownValue>(function.parameters.size()));
        }
    }

    void declare(const Declared& declared, const KnownValue& value, bool is_global) {
        const bool may_change = changed_.contains(declared.name) || declared.is_output ||
                                (is_global && !declared.is_const);
        variables_.push_back(
            {declared.name, declared.is_const, may_change ? value.forgotten() : value});
    }

    Variable* variable_named(const Token& name) {
        for (size_t index = variables_.size(); index-- > 0;) {
            const bool is_in_scope = index >= frame_.first_variable || index < globals_;
            if (is_in_scope && tokens_[variables_[index].name].text == name.text)
                return &variables_[index];
        }
        return nullptr;
    }

    void end_scope(size_t first) {
        variables_.erase(variables_.begin() + static_cast<std::ptrdiff_t>(first), variables_.end());
    }

    void forget_variables(size_t first) {
        for (Variable& variable : std::span(variables_).subspan(first))
            variable.value = variable.value.forgotten();
    }

    void note_change(const Term& target) {
        if (is_reached_ && target.variable) changed_.insert(*target.variable);
    }

    KnownValue enter(const Function& function, const std::vector<KnownValue>& given) {
        const size_t resume = std::exchange(at_, function.body);
        const Frame caller = std::exchange(frame_, {variables_.size(), function.result});
        for (size_t index = 0; index < given.size(); ++index) {
            const Declared& parameter = function.parameters[index];
            declare(parameter, given[index].converted(parameter.type), false);
        }
        statement();
        end_scope(frame_.first_variable);
        at_ = resume;
        is_reached_ = true;
        return std::exchange(frame_, caller).result.value_or(KnownValue{});
    }

    /// Walks a statement whose declarations end with it. Returns whether the code after it can run.
    bool branch(bool is_taken) {
        const size_t scope = variables_.size();
        const bool was_reached = std::exchange(is_reached_, is_reached_ && is_taken);
        statement();
        end_scope(scope);
        return std::exchange(is_reached_, was_reached);
    }

    void statement() {
        if (++statements_ > 4 * max_followed_statements) throw SyntaxError{at_};
        descend();
        // An attribute, such as [[unroll]].
        skip_sizes();
        const size_t scope = variables_.size();
        if (compound_statement()) {
            end_scope(scope);
        } else if (peek().is_one_of("return break continue discard")) {
            ++at_;
            if (peek() != ";") note_result(expression().value);
            expect(";");
            is_reached_ = false;
        } else if (peek() != ";") {
            declaration_or_expression();
            // A function's definition has no semicolon.
            if (tokens_[at_ - 1] != "}" || peek() == ";") expect(";");
        } else {
            ++at_;
        }
        --nesting_;
    }

    void note_result(const KnownValue& given) {
        if (!is_reached_) return;
        const KnownValue value = given.converted(frame_.result_type);
        frame_.result = frame_.result ? either_value(*frame_.result, value) : value;
    }

    bool compound_statement() {
        if (accept("{")) {
            while (!accept("}")) statement();
        } else if (accept("if")) {
            const std::optional<int> holds = condition().number();
            const bool after_yes = branch(holds != 0);
            const bool after_no = accept("else") ? branch(holds != 1) : is_reached_ && holds != 1;
            is_reached_ = after_yes || after_no;
        } else if (accept("for")) {
            for_loop();
        } else if (accept("while")) {
            condition();
            branch(true);
        } else if (accept("do")) {
            branch(true);
            expect("while");
            condition();
            expect(";");
        } else if (accept("switch")) {
            switch_body(condition());
        } else {
            return false;
        }
        return true;
    }

    KnownValue condition() {
        expect("(");
        KnownValue value = declaration_or_expression();
        expect(")");
        return value;
    }

    void switch_body(const KnownValue& selector) {
        const size_t scope = variables_.size();
        const bool was_reached = std::exchange(is_reached_, false);
        for (expect("{"); !accept("}");) {
            if (!peek().is_one_of("case default")) {
                statement();
                continue;
            }
            const KnownValue label = tokens_[at_++] == "case" ? expression().value : KnownValue{};
            expect(":");
            is_reached_ |= was_reached && binary_value(selector, "==", label).number() != 0;
            forget_variables(scope);
        }
        is_reached_ = was_reached;
    }

    void for_loop() {
        const std::vector<size_t> ends = separators_in(tokens_, at_, ";");
        if (ends.size() != 3) throw SyntaxError{at_};
        const size_t scope = variables_.size();
        ++at_;
        statement();
        const auto has_known_counter = [&] {
            return std::ranges::any_of(
                std::span(variables_).subspan(scope),
                [](const Variable& counter) { return counter.value.components[0].has_value(); });
        };
        // An attribute would hide where the body ends.
        size_t body = ends[2] + 1;
        while (token_at(tokens_, body) == "[") body = after_brackets(tokens_, body);
        const bool matters =
            is_reached_ && leads_to_watched(ends[0], after_statement(tokens_, body));
        for (int pass = 0;; ++pass) {
            // One pass with unknown counters stands for all that remain.
            const bool is_last = !matters || pass == max_followed_passes || !has_known_counter() ||
                                 statements_ > max_followed_statements;
            if (is_last) forget_variables(scope);
            const size_t counters_end = variables_.size();
            at_ = ends[0] + 1;
            const bool runs = peek() == ";" || declaration_or_expression().number() != 0;
            at_ = body;
            branch(runs);
            const size_t after_loop = at_;
            for (at_ = ends[1] + 1; runs && !accept(")"); accept(",")) step_counter(scope);
            end_scope(counters_end);
            at_ = after_loop;
            if (is_last || !runs) return;
        }
    }

    /// Walks one part of a loop's increment. The loop's own variables start at `scope`.
    void step_counter(size_t scope) {
        const bool is_prefix = peek().is_one_of("++ --");
        const Token& name = peek(is_prefix ? 1 : 0);
        const Token& sign = peek(is_prefix ? 0 : 1);
        const bool steps_by_one = sign.is_one_of("++ --") && peek(2).is_one_of(", )");
        const Variable* found = variable_named(name);
        if (found == nullptr || std::cmp_less(found - variables_.data(), scope) ||
            !(steps_by_one || sign.is_one_of(assignment_signs))) {
            assignment();
            return;
        }
        at_ += 2;
        const KnownValue given =
            steps_by_one ? KnownValue::of_number(GlslType::Base::int32, 1) : assignment().value;
        Variable& counter = *variable_named(name);
        const KnownValue value =
            sign == "="
                ? given
                : binary_value(counter.value, sign.text.substr(0, sign.text.size() - 1), given);
        counter.value = changed_.contains(counter.name)
                            ? counter.value.forgotten()
                            : value.converted({counter.value.base, counter.value.rows});
    }

    /// Returns an expression's value.
    KnownValue declaration_or_expression() {
        std::optional<Declared> declared = declared_name();
        if (!declared) return expression().value;
        if (peek() == "(") {
            at_ = after_brackets(tokens_, at_);
            if (peek() == "{") at_ = after_brackets(tokens_, at_);
            return {};
        }
        const bool is_global = nesting_ == 1;
        for (;; declared->name = at_++) {
            GlslType type = declared->type;
            type.array_depth += skip_sizes();
            const KnownValue value = accept("=") ? initializer() : KnownValue{};
            declare(*declared, value.converted(type), is_global);
            if (!accept(",")) return {};
            if (!peek().is_name()) throw SyntaxError{at_};
        }
    }

    KnownValue initializer() {
        if (!accept("{")) return assignment().value;
        descend();
        std::vector<KnownValue> elements;
        for (; !accept("}"); accept(",")) elements.push_back(initializer());
        --nesting_;
        return KnownValue::of_list(std::move(elements));
    }

    Term expression() {
        Term term = assignment();
        while (accept(",")) term = assignment();
        return term;
    }

    Term assignment() {
        descend();
        Term term = binary(1);
        if (accept("?")) {
            const bool was_reached = is_reached_;
            is_reached_ = was_reached && term.value.number() != 0;
            const KnownValue yes = expression().value;
            expect(":");
            is_reached_ = was_reached && term.value.number() != 1;
            const KnownValue no = assignment().value;
            is_reached_ = was_reached;
            term = {chosen_value(term.value, yes, no)};
        } else if (peek().is_one_of(assignment_signs)) {
            ++at_;
            note_change(term);
            assignment();
            term = {};
        }
        --nesting_;
        return term;
    }

    Term binary(int min_precedence) {
        Term left = unary();
        while (at_ < tokens_.size() && precedences_[at_] >= min_precedence) {
            const size_t sign = at_++;
            const Term right = binary(precedences_[sign] + 1);
            left = {binary_value(left.value, tokens_[sign].text, right.value)};
        }
        return left;
    }

    Term unary() {
        if (!peek().is_one_of("+ - ! ~ ++ --")) return selection(primary());
        const Token& sign = tokens_[at_++];
        descend();
        const Term operand = unary();
        --nesting_;
        if (sign.text.size() == 1) return {unary_value(sign.text, operand.value)};
        note_change(operand);
        return {};
    }

    Term selection(Term term) {
        while (peek().is_one_of("[ . ++ --")) {
            const Token& sign = tokens_[at_++];
            if (sign == "[") {
                term.value = term.value.indexed(expression().value);
                expect("]");
            } else if (sign != ".") {
                note_change(std::exchange(term, {}));
            } else if (asks_length(tokens_, at_ - 2)) {
                at_ += 2;
                expect(")");
                const auto length =
                    term.value.elements ? std::ssize(*term.value.elements) : term.value.rows;
                term = {length == 0 ? KnownValue{GlslType::Base::int32, 1}
                                    : KnownValue::of_number(GlslType::Base::int32,
                                                            static_cast<double>(length))};
            } else {
                term.value = term.value.swizzled(token_at(tokens_, at_++).text);
            }
        }
        return term;
    }

    Term primary() {
        if (at_ >= tokens_.size()) throw SyntaxError{at_};
        const Token& token = tokens_[at_++];
        if (token == "(") {
            Term inner = expression();
            expect(")");
            return inner;
        }
        if (!token.is_name()) {
            if (token.text.find_first_of("0123456789") == std::string::npos) throw SyntaxError{at_};
            return {KnownValue::of_literal(token.text)};
        }
        const size_t after_name = at_;
        const int sizes = skip_sizes();
        if (accept("(")) return {call(token, sizes)};
        at_ = after_name;
        if (token.is_one_of("true false"))
            return {KnownValue::of_number(GlslType::Base::boolean, token == "true" ? 1 : 0)};
        if (const Variable* variable = variable_named(token)) {
            return {variable->value,
                    variable->is_const ? std::nullopt : std::optional(variable->name)};
        }
        const auto found = outer_.find(token.text);
        return {found == outer_.end() ? KnownValue{} : found->second};
    }

    /// Reads the arguments of a function, or of a constructor with so many pairs of brackets.
    KnownValue call(const Token& name, int sizes) {
        std::vector<Term> terms;
        std::vector<KnownValue> given;
        for (accept("void"); !accept(")"); accept(",")) {
            terms.push_back(assignment());
            given.push_back(terms.back().value);
        }
        if (std::optional<GlslType> type = builtin_type(name.text)) {
            type->array_depth = sizes;
            return sizes == 0 ? KnownValue::constructed(*type, given)
                              : KnownValue::of_list(std::move(given)).converted(*type);
        }
        if (is_reached_ && watched_.contains(name.text)) calls_.push_back({name.text, given});
        const auto own = functions_.find(name.text);
        if (own == functions_.end()) {
            if (std::optional<KnownValue> result = outer_result(name.text, given)) return *result;
        }
        const bool is_outer = own == functions_.end();
        if (is_outer ? may_set_arguments(name) : has_output_parameters({name})) {
            for (const Term& term : terms) note_change(term);
        }
        return is_outer ? KnownValue{} : call_own(own->second, terms, given);
    }

    /// Unless the types match exactly, any overload may be meant, or one of GLSL's own.
    KnownValue call_own(const std::vector<Function>& overloads, const std::vector<Term>& terms,
                        const std::vector<KnownValue>& given) {
        const auto exact = std::ranges::find_if(overloads, [&](const Function& function) {
            return std::ranges::equal(given, function.parameters, &KnownValue::has_type, {},
                                      &Declared::type);
        });
        const bool is_exact = exact != overloads.end();
        if (!is_reached_) return is_exact ? KnownValue{}.converted(exact->result) : KnownValue{};
        KnownValue result;
        for (const Function& function : is_exact ? std::span(&*exact, 1) : std::span(overloads)) {
            if (function.parameters.size() != given.size()) continue;
            for (size_t index = 0; index < given.size(); ++index) {
                if (function.parameters[index].is_output) note_change(terms[index]);
            }
            result = enter(function, given);
        }
        return is_exact ? result : KnownValue{};
    }

    const std::vector<Token> tokens_;
    std::vector<int> precedences_;
    const std::set<std::string>& watched_;
    const std::map<std::string, KnownValue>& outer_;
    std::map<std::string, std::vector<Function>> functions_;
    /// The watched functions, and those that call one, directly or not.
    std::set<std::string> leading_;
    /// The declarations of the variables that the code changes.
    std::set<size_t> changed_;

    size_t at_ = 0;
    /// False in code that cannot run, which is read but has no effect.
    bool is_reached_ = true;
    /// The globals, and then the variables of each call in progress.
    std::vector<Variable> variables_;
    size_t globals_ = 0;
    Frame frame_;
    int nesting_ = 0;
    int statements_ = 0;
    std::vector<KnownCall> calls_;
};

}  // namespace

std::optional<std::vector<KnownCall>> find_known_calls(
    const SourceText& text, const std::set<std::string>& watched,
    const std::map<std::string, KnownValue>& outer) {
    try {
        return CallFinder(text, watched, outer).find();
    } catch (const SyntaxError&) {
        return std::nullopt;
    }
}

}  // namespace runnel
