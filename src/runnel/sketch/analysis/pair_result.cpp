#include "runnel/sketch/analysis/pair_result.hpp"

#include <algorithm>

#include "runnel/core/format.hpp"
#include "runnel/glsl/declarations.hpp"
#include "runnel/glsl/glsl_type.hpp"
#include "runnel/glsl/integer_expression.hpp"

namespace runnel {
namespace {

class PairResultReader {
public:
    PairResultReader(const SourceText& code, const ParamValues& constants, const SourceLine& line)
        : code_(code),
          line_(line),
          tokens_(tokenize(code)),
          declarations_(tokens_),
          constants_(constants.begin(), constants.end()) {}

    PairResult read() && {
        for (const Declaration& declared : declarations_.all()) {
            if (declared.is_global && declared.is_const) note_constant(declared.at);
            if (declared.kind != Declaration::Kind::function || token(declared.at) != "pair" ||
                !token(declared.at + 2).is_one_of(") void")) {
                continue;
            }
            const Type type = type_of(declared);
            result_.glsl = token(type.name).text;
            for (const int64_t size : type.sizes) result_.glsl += format_text("[{}]", size);
            add_scalars(type, "");
            return std::move(result_);
        }
        throw_input_error(line_, "pair() takes no arguments; it reads other.NAME");
    }

private:
    struct Type {
        /// The token that names the type of the innermost elements.
        size_t name;
        /// The lengths of the arrays, outermost first.
        std::vector<int64_t> sizes;
    };

    const Token& token(size_t at) const { return token_at(tokens_, at); }

    void note_constant(size_t name) {
        if (token(name + 1) != "=") return;
        const size_t end = end_of_expression(tokens_, name);
        if (const auto value = constant_between(tokens_, name + 2, end, constants_))
            constants_[token(name).text] = *value;
    }

    /// Appends the lengths in the brackets after a token.
    void read_sizes(size_t at, std::vector<int64_t>& sizes) const {
        while (token(at + 1) == "[") {
            const size_t close = after_brackets(tokens_, at + 1) - 1;
            const int64_t size =
                close > at + 2 ? constant_between(tokens_, at + 2, close, constants_).value_or(0)
                               : 0;
            if (size < 1) {
                throw_input_error(code_[token(at).line],
                                  "an array that pair() returns needs a size that is arithmetic on "
                                  "numbers, const ints and const params");
            }
            sizes.push_back(size);
            at = close;
        }
    }

    Type type_of(const Declaration& declared) const {
        Type type{declared.start};
        while (token(type.name).is_one_of("precise const highp mediump lowp")) ++type.name;
        read_sizes(declared.at, type.sizes);
        read_sizes(type.name, type.sizes);
        return type;
    }

    void add_scalars(const Type& type, const std::string& path) {
        if (!type.sizes.empty()) {
            const Type element{type.name, {type.sizes.begin() + 1, type.sizes.end()}};
            for (int64_t item = 0; item < type.sizes.front(); ++item)
                add_scalars(element, format_text("{}[{}]", path, item));
        } else if (const auto builtin = builtin_type(token(type.name).text)) {
            builtin->is_number() ? add_components(*builtin, path) : refuse(type.name);
        } else {
            add_members(type.name, path);
        }
    }

    void add_components(const GlslType& type, const std::string& path) {
        if (!type.is_scalar()) {
            for (int index = 0; index < (type.columns > 1 ? type.columns : type.rows); ++index)
                add_components(type.element(), format_text("{}[{}]", path, index));
            return;
        }
        if (std::ssize(result_.scalars) == max_pair_scalars)
            throw_input_error(line_,
                              format_text("pair() returns at most {} numbers", max_pair_scalars));
        using enum GlslType::Base;
        result_.scalars.push_back({path, type.base == int32     ? DType::int32
                                         : type.base == uint32  ? DType::uint32
                                         : type.base == float32 ? DType::float32
                                                                : DType::float64});
    }

    /// A struct's definition ends before any use of its name, so this cannot recurse for ever.
    void add_members(size_t name, const std::string& path) {
        int depth = 0;
        for (size_t at = 0; at < name; depth += token(at++).nesting_change()) {
            if (depth > 0 || token(at) != "struct" || token(at + 1).text != token(name).text)
                continue;
            const size_t end = after_brackets(tokens_, at + 2);
            if (end > name) break;
            const size_t before = result_.scalars.size();
            for (const Declaration& member : declarations_.all()) {
                if (member.kind == Declaration::Kind::member && member.at > at && member.at < end)
                    add_scalars(type_of(member), path + "." + token(member.at).text);
            }
            if (result_.scalars.size() > before) return;
        }
        refuse(name);
    }

    [[noreturn]] void refuse(size_t name) const {
        throw_input_error(code_[token(name).line],
                          format_text("pair() returns numbers, or vectors, matrices, arrays and "
                                      "structs of them; '{}' cannot be summed",
                                      token(name).text));
    }

    const SourceText& code_;
    const SourceLine& line_;
    std::vector<Token> tokens_;
    Declarations declarations_;
    std::map<std::string, int64_t> constants_;
    PairResult result_;
};

}  // namespace

int PairResult::words() const {
    int words = 0;
    for (const ScalarPart& scalar : scalars) words += scalar.words();
    return words;
}

PairResult find_pair_result(const SourceText& code, const ParamValues& constants,
                            const SourceLine& line) {
    return PairResultReader(code, constants, line).read();
}

}  // namespace runnel
