#include "runnel/sketch/analysis/population_code.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

class PopulationRewriter {
public:
    PopulationRewriter(UserCode& code, const Sketch& sketch, const CodeRules& rules)
        : code_(code), sketch_(sketch), rules_(rules), tokens_(tokenize(code.text)) {}

    void rewrite() {
        const Declarations declarations(tokens_);
        for (size_t at = 0; at < tokens_.size(); ++at) {
            const std::string& name = token(at).text;
            const bool is_count = find_named(sketch_.populations, name) != nullptr;
            if ((!is_count && !token(at).is_one_of("spawn die child")) || token(at).in_directive ||
                token(at - 1) == "." || edits_.contains(at) || declarations.is_own(at)) {
                continue;
            }
            if (is_count) {
                rewrite_count(at);
            } else if (name == "die" && token(at + 1) == "(" && token(at + 2) == ")") {
                rewrite_die(at);
            } else if (name == "spawn" && token(at + 1) == "(") {
                rewrite_spawn(at);
            } else if (name == "child" && token(at + 1) == "." && !is_sketch_name(name)) {
                note_child(at + 2);
            }
        }
        apply_edits(code_.text, tokens_, edits_);
    }

private:
    const Token& token(size_t at) const { return token_at(tokens_, at); }

    [[noreturn]] void reject(size_t at, std::string_view problem) const {
        throw_input_error(code_.text[token(at).line], problem);
    }

    bool is_sketch_name(const std::string& name) const {
        return find_named(sketch_.fields, name) != nullptr ||
               find_named(sketch_.params, name) != nullptr ||
               find_named(sketch_.metrics, name) != nullptr;
    }

    void rewrite_count(size_t at) {
        if (token(at + 1).is_one_of(". (") || is_assigned(tokens_, at)) {
            reject(at, format_text("'{0}' is the number of live particles, an int that only "
                                   "spawn({0}) and die() change",
                                   token(at).text));
        }
        edits_[at] = token(at).text + ".at(0)";
    }

    void rewrite_die(size_t at) {
        if (!rules_.kills) reject(at, "die() needs kills = true in this pass");
        edits_[at] = "rn_die";
    }

    void rewrite_spawn(size_t at) {
        const std::string& name = token(at + 2).text;
        if (find_named(sketch_.populations, name) == nullptr || token(at + 3) != ")") {
            if (find_named(sketch_.fields, "spawn") != nullptr) return;
            reject(at, format_text("spawn takes the name of a set of particles, as in spawn({})",
                                   sketch_.populations.front().name));
        }
        require_spawns(at, name);
        edits_[at] = "rn_spawn_" + name;
        edits_[at + 2] = "";
    }

    void note_child(size_t at) {
        const std::string& name = token(at).text;
        const PopulationSpec* population = population_of(sketch_, name);
        if (population == nullptr) {
            std::vector<std::string> members;
            for (const PopulationSpec& each : sketch_.populations)
                members = concatenated(std::move(members), each.fields);
            reject(at - 1, unknown("field of [particles]", name, members));
        }
        require_spawns(at, population->name);
        code_.set_in_child.emplace(name, code_.text[token(at).line]);
    }

    void require_spawns(size_t at, const std::string& population) const {
        if (std::ranges::count(rules_.spawns, population) == 0)
            reject(at, format_text("this needs spawns = [\"{}\"] in the pass", population));
    }

    UserCode& code_;
    const Sketch& sketch_;
    const CodeRules& rules_;
    std::vector<Token> tokens_;
    TokenEdits edits_;
};

}  // namespace

void rewrite_population_code(UserCode& code, const Sketch& sketch, const CodeRules& rules) {
    if (!sketch.populations.empty()) PopulationRewriter(code, sketch, rules).rewrite();
}

}  // namespace runnel
