#include "runnel/sketch/analysis/grid_code.hpp"

#include <algorithm>

#include "runnel/core/named.hpp"
#include "runnel/glsl/glsl_type.hpp"
#include "runnel/glsl/template.hpp"
#include "runnel/sketch/model/generated.hpp"
#include "runnel/sketch/model/reserved_names.hpp"

namespace runnel {
namespace {

bool has_faces(const FieldSpec& field) {
    return std::ranges::any_of(field.edges, [](const auto& sides) {
        return !sides[0].faces.empty() || !sides[1].faces.empty();
    });
}

std::string place_type(size_t axes) {
    return axes == 1 ? "int" : format_text("ivec{}", axes);
}

class GridCode {
public:
    GridCode(SourceText& text, const Sketch& sketch, const CodeRules& rules)
        : text_(text),
          sketch_(sketch),
          rules_(rules),
          tokens_(tokenize(text)),
          declarations_(tokens_) {}

    void add() {
        const auto mark = std::ranges::find(tokens_, own_ghosts_mark, &Token::text);
        if (mark != tokens_.end()) {
            edits_.replaced[mark - tokens_.begin()] = "";
        } else {
            // From the end, so that a read's arguments are wrapped before it is.
            for (size_t at = tokens_.size(); at-- > 0;) visit(at);
        }
        // The user's lines keep their numbers: the helpers are declared on the first, and follow
        // the last.
        const auto first = std::ranges::find(tokens_, false, &Token::in_directive);
        if (!prototypes_.empty()) edits_.before[first - tokens_.begin()].insert(0, prototypes_);
        apply_edits(text_, tokens_, edits_.combined(tokens_));
        text_.insert(text_.end(), helpers_.begin(), helpers_.end());
    }

private:
    const Token& token(size_t at) const { return token_at(tokens_, at); }
    const SourceLine& line_of(size_t at) const { return text_[tokens_[at].line]; }

    void visit(size_t at) {
        const Token& name = token(at);
        if (!name.is_name() || name.in_directive || token(at - 1) == ".") return;
        if (const FieldSpec* field = find_named(sketch_.fields, name.text)) {
            if (has_faces(*field)) visit_read(at, *field);
        } else if (hides_hidden_param(at)) {
            edits_.replaced[at] = name.text + "_";
        } else if (declarations_.is_own(at)) {
            return;
        } else if (sketch_.grid && name.is_one_of("x y z") && !has_name(sketch_, name.text)) {
            add_coordinate(at, static_cast<int>(axis_names.find(name.text)));
        }
    }

    /// Whether this is a global of the code's own, such as dx, that a hidden param would collide
    /// with.
    bool hides_hidden_param(size_t at) const {
        const ParamSpec* param = find_named(sketch_.params, token(at).text);
        const Declaration* declared = declarations_.of(at);
        return param != nullptr && param->hidden && declared != nullptr && declared->is_global;
    }

    /// Adds a function once. With `use`, messages about it show the line of that token.
    void add_helper(const std::string& name, SourceText lines, std::optional<size_t> use) {
        if (!added_.insert(name).second) return;
        prototypes_ += lines[0].code.substr(0, lines[0].code.find('{')) + "; ";
        for (SourceLine& line : lines) {
            if (use) line = {line.code, line_of(*use).origin, line_of(*use).written};
            helpers_.push_back(std::move(line));
        }
    }

    void add_coordinate(size_t at, int axis) {
        const GridSpec& grid = sketch_.grid.value();
        const int axes = static_cast<int>(grid.shape.size());
        if (axis >= axes) return;
        if (rules_.kind && rules_.axes != axes) {
            throw_input_error(
                line_of(at),
                "'{}' is a coordinate of the grid, which has {} axes; this pass has {}",
                token(at).text, axes, rules_.axes);
        }
        const std::string name = format_text("rn_coordinate_{}", axis_names[axis]);
        const Slots slots{{"NAME", name},
                          {"AXIS", std::string(1, axis_names[axis])},
                          {"ORIGIN", grid.origin_params.at(axis)},
                          {"SPACING", grid.spacing_params.at(axis)}};
        add_helper(name, fill_template("sketch/analysis/coordinate.glsl", slots, {}), at);
        edits_.replaced[at] = name + "()";
    }

    void visit_read(size_t at, const FieldSpec& field) {
        const bool has_member = token(at + 1) == ".";
        const size_t open = has_member ? at + 3 : at + 1;
        if (token(open) != "(" || (has_member && !token(at + 2).is_one_of("at sample"))) return;
        const std::vector<size_t> ends = separators_in(tokens_, open);
        // The scan that follows explains what is wrong with these.
        if (ends.empty() || (ends.size() != 1 && ends.size() != field.shape.size()) ||
            is_assigned(tokens_, at) || (has_member && field.type.is_array)) {
            return;
        }
        if (has_member && token(at + 2) == "sample") return redirect_sample(at, field);
        const std::string type = place_type(field.shape.size());
        std::string place = type + copy_of(open, ends.back());
        if (place == type) {
            // The arguments may have effects, so they are worked out once.
            place = "rn_place_" + type;
            if (added_.insert(place).second) prototypes_ += format_text("{} {}; ", type, place);
            edits_.wrap(open + 1, ends.back() - 1, format_text("{} = {}(", place, type), ")");
        }
        if (!has_member) place = format_text("{}(rn_cell) + {}", type, place);
        const Offsets offsets =
            has_member ? Offsets{} : offsets_of_read(tokens_, at, field.shape.size());
        const auto [opening, closing] = ghost_calls(field, offsets, place);
        if (!opening.empty()) edits_.wrap(at, ends.back(), opening, closing);
    }

    /// The text of the tokens from `first` to `last`; empty unless it can safely be repeated.
    std::string copy_of(size_t first, size_t last) const {
        std::string text;
        for (size_t at = first; at <= last; ++at) {
            const Token& word = token(at);
            const bool is_free_name =
                word.is_name() && token(at - 1) != "." && !declarations_.is_own(at);
            const bool calls = word.is_name() && token(at + 1) == "(" && !builtin_type(word.text);
            if (calls || word.is_one_of("++ -- = += -= *= /= %= &= |= ^= <<= >>=") ||
                (is_free_name && word.is_one_of("x y z")) || hides_hidden_param(at)) {
                return "";
            }
            text += word.text + " ";
        }
        return text;
    }

    /// What goes around a mirrored value to make it the one at `place`, for the sides that a read
    /// at these offsets can cross.
    std::pair<std::string, std::string> ghost_calls(const FieldSpec& field, const Offsets& offsets,
                                                    const std::string& place) {
        std::string opening;
        std::string closing;
        for (int axis = 0; axis < std::ssize(field.shape); ++axis) {
            for (const int side : {0, 1}) {
                const Edge& edge = field.edges.at(axis).at(side);
                const std::optional<int>& offset = offsets.at(axis);
                if (edge.faces.empty() || (offset && (side == 0 ? *offset >= 0 : *offset <= 0)))
                    continue;
                const std::string name = ghost_function_name(field.name, axis, side);
                add_helper(name, edge.ghost, {});
                opening += name + "(";
                closing += format_text(", {})", place);
            }
        }
        return {opening, closing};
    }

    void redirect_sample(size_t at, const FieldSpec& field) {
        const size_t axes = field.shape.size();
        const auto [opening, closing] = ghost_calls(field, {}, "rn_at");
        const std::string name = "rn_ghost_sample_" + field.name;
        const std::string real = field.type.has_doubles() ? "double" : "float";
        const std::string point =
            axes == 1 ? real : format_text("{}vec{}", field.type.has_doubles() ? "d" : "", axes);
        Lists lists;
        for (size_t corner = 0; corner < (1U << axes); ++corner) {
            std::vector<std::string> sides;
            std::vector<std::string> weights;
            for (size_t axis = 0; axis < axes; ++axis) {
                const bool is_high = ((corner >> axis) & 1U) != 0;
                const std::string share =
                    along_axis("rn_share", static_cast<int>(axis), static_cast<int>(axes));
                sides.emplace_back(is_high ? "1" : "0");
                weights.push_back(is_high ? share : "(1.0 - " + share + ")");
            }
            lists["CORNER"].push_back({{"SIDES", format_text("{}", fmt::join(sides, ", "))},
                                       {"WEIGHT", format_text("{}", fmt::join(weights, " * "))}});
        }
        const Slots slots{
            {"NAME", name},      {"FIELD", field.name},       {"TYPE", field.type.glsl},
            {"POINT", point},    {"PLACE", place_type(axes)}, {"OPENING", opening},
            {"CLOSING", closing}};
        add_helper(name, fill_template("sketch/analysis/ghost_sample.glsl", slots, lists), at);
        edits_.replaced[at] = name;
        edits_.replaced[at + 1] = "(";
        edits_.replaced[at + 2] = point;
        edits_.after[separators_in(tokens_, at + 3).back()] += ")";
    }

    SourceText& text_;
    const Sketch& sketch_;
    const CodeRules& rules_;
    std::vector<Token> tokens_;
    Declarations declarations_;
    CodeEdits edits_;
    std::string prototypes_;
    SourceText helpers_;
    std::set<std::string> added_;
};

}  // namespace

void add_grid_code(SourceText& text, const Sketch& sketch, const CodeRules& rules) {
    if (sketch.grid || std::ranges::any_of(sketch.fields, has_faces))
        GridCode(text, sketch, rules).add();
}

}  // namespace runnel
