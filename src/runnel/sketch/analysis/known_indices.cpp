#include "runnel/sketch/analysis/known_indices.hpp"

#include <algorithm>

#include "runnel/glsl/glsl_type.hpp"
#include "runnel/glsl/rewrites/tables.hpp"

namespace runnel {
namespace {

/// Finds the declarations whose values depend on a field, a param, the cell or a branch.
class VaryingNames {
public:
    VaryingNames(const std::vector<Token>& tokens, const Declarations& declarations,
                 const std::set<size_t>& reads, const ParamValues& constants)
        : tokens_(tokens), declarations_(declarations), reads_(reads), constants_(constants) {
        const std::vector<Declaration>& all = declarations.all();
        for (const Declaration& declared : all) {
            if (is_table(tokens, declared)) tables_.insert(&declared);
            note_definition(declared);
        }
        for (size_t at = 0; at < tokens.size(); ++at) note_use(at);
        for (bool spreads = true; spreads;) {
            const size_t before = varying_.size();
            for (const auto& [declared, first, end] : sources_) {
                if (!varying_.contains(declared) && vary(first, end)) varying_.insert(declared);
            }
            spreads = varying_.size() > before;
            // Results flow down the text, and arguments up.
            std::ranges::reverse(sources_);
        }
    }

    /// Whether a name among these tokens varies.
    bool vary(size_t first, size_t end) const {
        for (size_t at = first; at < end; ++at) {
            if (token(at).is_name() && token(at - 1) != "." && !asks_length(tokens_, at) &&
                varies(at))
                return true;
        }
        return false;
    }

private:
    /// Some tokens that give a declaration its value.
    struct Source {
        const Declaration* declared;
        size_t first;
        size_t end;
    };

    const Token& token(size_t at) const { return token_at(tokens_, at); }

    bool varies(size_t at) const {
        const Token& name = token(at);
        if (const Declaration* declared = declarations_.of(at))
            return varying_.contains(declared) ||
                   (token(at + 1) == "[" && !tables_.contains(declared));
        const bool is_builtin_call =
            token(at + 1) == "(" && !reads_.contains(at) && !name.text.starts_with("random");
        return !is_builtin_call && !builtin_type(name.text) && !constants_.contains(name.text) &&
               !name.is_one_of("return else const case default break true false grid_size pi");
    }

    void note_definition(const Declaration& declared) {
        const size_t at = declared.at;
        if (declared.kind == Declaration::Kind::function) {
            // Overloads and prototypes count as one function.
            const size_t body = after_brackets(tokens_, at + 1);
            sources_.push_back({declarations_.of(at), body, after_brackets(tokens_, body)});
        } else if (declared.kind != Declaration::Kind::variable || tables_.contains(&declared)) {
            return;
        } else if (token(at + 1) != "=") {
            varying_.insert(&declared);
        } else {
            // A counter's values also depend on its loop's limit and step.
            sources_.push_back(
                {&declared, at, declared.header_end.value_or(end_of_expression(tokens_, at))});
        }
    }

    void note_use(size_t at) {
        const Declaration* declared = declarations_.of(at);
        if (declared == nullptr || declared->at == at) return;
        if (declared->kind == Declaration::Kind::function) return note_call(at);
        const bool counts = at < declared->header_end.value_or(0);
        if (!counts && is_assigned(tokens_, at)) varying_.insert(declared);
    }

    void note_call(size_t name) {
        const std::vector<size_t> ends = separators_in(tokens_, name + 1);
        const std::vector<Declaration>& all = declarations_.all();
        for (size_t index = 0; index < all.size(); ++index) {
            if (all[index].kind != Declaration::Kind::function ||
                token(all[index].at).text != token(name).text) {
                continue;
            }
            size_t first = name + 2;
            for (size_t place = 0; place < ends.size(); first = ends[place++] + 1) {
                const size_t parameter = index + 1 + place;
                if (parameter >= all.size() || all[parameter].kind != Declaration::Kind::parameter)
                    break;
                sources_.push_back({&all[parameter], first, ends[place]});
            }
        }
    }

    const std::vector<Token>& tokens_;
    const Declarations& declarations_;
    const std::set<size_t>& reads_;
    const ParamValues& constants_;
    std::set<const Declaration*> tables_;
    std::set<const Declaration*> varying_;
    std::vector<Source> sources_;
};

}  // namespace

std::optional<size_t> first_varying_index(const std::vector<Token>& tokens,
                                          const Declarations& declarations,
                                          const std::set<size_t>& reads,
                                          const ParamValues& constants) {
    const VaryingNames names(tokens, declarations, reads, constants);
    for (size_t at = 0; at < tokens.size(); ++at) {
        const bool opens_index = tokens[at] == "[" || (tokens[at] == "(" && reads.contains(at - 1));
        if (opens_index && names.vary(at, after_brackets(tokens, at))) return at;
    }
    return std::nullopt;
}

}  // namespace runnel
