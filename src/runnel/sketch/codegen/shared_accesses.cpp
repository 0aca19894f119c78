#include "runnel/sketch/codegen/shared_accesses.hpp"

#include "runnel/core/text.hpp"

namespace runnel {
namespace {

std::vector<size_t> components_of(const std::string& swizzle) {
    std::vector<size_t> components;
    for (const char letter : swizzle)
        components.push_back(std::string_view("xyzwrgbastpq").find(letter) % 4);
    return components;
}

bool is_plain_value(const GlslType& type) {
    return type.base != GlslType::Base::other && type.array_depth == 0;
}

}  // namespace

SharedAccesses::SharedAccesses(CheckedCode& code) : code_(code) {
    const std::vector<SyntaxTree::Variable>& variables = code.tree().variables;
    for (size_t index = 0; index < variables.size(); ++index) {
        const SyntaxTree::Variable& variable = variables[index];
        if (!variable.is_shared || !code.is_editable(variable.name)) continue;
        // Only the compiler knows every size, so it lays the variables out.
        code.edits.after[after_statement(code.tokens(), variable.first) - 1] += format_text(
            " const int rn_start_{0} = {1}; const int rn_end_{0} = rn_start_{0} + {2};", index,
            all_words_, words_in(variable.type, code.tokens()[variable.name].text));
        all_words_ = format_text("rn_end_{}", index);
    }
}

std::string SharedAccesses::words_in(const GlslType& type, const std::string& example) const {
    if (type.array_depth > 0)
        return format_text("{}.length() * {}", example, words_in(type.element(), example + "[0]"));
    const auto members = code_.tree().structs.find(type.struct_name);
    if (is_plain_value(type) || members == code_.tree().structs.end())
        return std::to_string(type.rows * type.columns);
    std::string sum = "0";
    for (const Member& member : members->second)
        sum += " + " + words_in(member.type, example + "." + member.name);
    return "(" + sum + ")";
}

SharedAccesses::Place SharedAccesses::indexed(Place place, const Expression& element) {
    const Expression& index = code_.part(element, 1);
    std::string value;
    if (index.is_constant) {
        value = format_text("int({})", code_.text_of(index.first, index.last));
    } else {
        value = place.kept_index = format_text("rn_kept_{}", kept_indices_++);
        place.last_index = &index;
        code_.wrap(index, "(" + value + " = int((", ")))");
    }
    if (!place.picked.empty()) {
        value = format_text("ivec4({}{})[{}]", fmt::join(place.picked, ", "),
                            padding_to_four(place.picked.size()), value);
        place.picked.clear();
    }
    place.example += "[0]";
    place.word += format_text(" + {} * {}", value, words_in(element.type, place.example));
    return place;
}

SharedAccesses::Place SharedAccesses::selected(Place place, const Expression& member) const {
    const GlslType& whole = code_.part(member, 0).type;
    const std::string& name = code_.word(member);
    const auto members = code_.tree().structs.find(whole.struct_name);
    if (is_plain_value(whole) || members == code_.tree().structs.end()) {
        std::vector<size_t> picked = components_of(name);
        for (size_t& component : picked) {
            if (component < place.picked.size()) component = place.picked[component];
        }
        picked.resize(std::min<size_t>(picked.size(), 4));
        place.picked = std::move(picked);
        return place;
    }
    for (const Member& earlier : members->second) {
        if (earlier.name == name) break;
        place.word += " + " + words_in(earlier.type, place.example + "." + earlier.name);
    }
    place.example += "." + name;
    return place;
}

void SharedAccesses::touch(size_t index, std::string_view kind, const Expression& user) {
    const auto found = places_.find(index);
    if (found == places_.end()) return;
    const Place& place = found->second;
    const Expression& touched = code_.tree().expressions[index];
    const std::string how = format_text(
        "{}, {}", kind, code_.site(touched.first, CheckSite::Kind::shared_access, place.variable));
    std::vector<std::string> calls;
    if (!is_plain_value(touched.type)) {
        calls.push_back(format_text("rn_touch_all({}, {}, {})", place.word,
                                    words_in(touched.type, place.example), how));
    } else {
        const auto words = static_cast<size_t>(touched.type.rows) * touched.type.columns;
        for (size_t word = 0; word < words; ++word) {
            calls.push_back(format_text("rn_touch({} + {}, {})", place.word,
                                        word < place.picked.size() ? place.picked[word] : word,
                                        how));
        }
    }
    const std::string touches = format_text("{}", fmt::join(calls, " + "));
    // A write counts from when it is done, since the value may come from a call with barriers.
    const bool is_unused = user.type.struct_name == "void" ||
                           (!user.is_part && !user.initialized && !user.returned_by);
    if (is_plain_value(user.type)) {
        passed_types_.insert(user.type.name());
        code_.wrap(user, "rn_after((", "), " + touches + ")");
    } else if (is_unused) {
        code_.wrap(user, "(", ", " + touches + ")");
    } else if (place.last_index != nullptr) {
        code_.wrap(*place.last_index, "(", format_text(", {}, {})", touches, place.kept_index));
    } else {
        code_.wrap(user, "(" + touches + ", ", ")");
    }
}

void SharedAccesses::visit_call(const Expression& call) {
    const std::string& name = code_.word(call);
    if (name == "barrier" && !call.function) {
        code_.edits.replaced[call.at] = format_text("rn_barrier_{}", barriers_.size());
        barriers_.push_back(code_.site(call.at, CheckSite::Kind::barrier, name));
    }
    for (size_t index = 0; index < call.parts.size(); ++index) {
        if (index == 0 && !call.function && name.starts_with("atomic")) {
            touch(call.parts[index], "RN_ATOMIC", call);
        } else if (code_.tree().sets_argument(call, name, index)) {
            touch(call.parts[index], "RN_WRITE", call);
        } else {
            read(call.parts[index]);
        }
    }
}

void SharedAccesses::visit(size_t index) {
    using Kind = Expression::Kind;
    const Expression& expression = code_.tree().expressions[index];
    const Kind kind = expression.kind;
    const auto whole = expression.parts.empty() ? places_.end() : places_.find(expression.parts[0]);
    if (expression.variable && code_.tree().variables[*expression.variable].is_shared) {
        const std::string& name = code_.word(expression);
        places_[index] = {name, format_text("rn_start_{}", *expression.variable), name};
    } else if (kind == Kind::call) {
        visit_call(expression);
    } else if (whole != places_.end() && kind == Kind::index) {
        places_[index] = indexed(whole->second, expression);
    } else if (whole != places_.end() && (kind == Kind::member || kind == Kind::group)) {
        places_[index] = kind == Kind::group ? whole->second : selected(whole->second, expression);
    } else if (kind != Kind::index) {
        const bool writes = kind == Kind::assignment || kind == Kind::step;
        for (size_t part = writes ? 1 : 0; part < expression.parts.size(); ++part)
            read(expression.parts[part]);
        if (writes) touch(expression.parts[0], "RN_WRITE", expression);
    }
    if (!expression.is_part) read(index);
}

void SharedAccesses::read(size_t index) {
    touch(index, "RN_READ", code_.tree().expressions[index]);
}

SourceText SharedAccesses::support(Slots slots, Lists lists) {
    if (all_words_ == "0" && barriers_.empty()) return {};
    code_.edits.after[code_.tokens().size() - 1] +=
        format_text(" int rn_shared_words() {{ return {}; }}", all_words_);
    slots["BARRIERS"] = std::to_string(barriers_.size());
    slots["KEPTINDICES"] = std::to_string(kept_indices_);
    std::vector<Slots>& passed = lists["PASSED"];
    for (const std::string& type : passed_types_) passed.push_back({{"TYPE", type}});
    return fill_template("sketch/codegen/group_checks.glsl", slots, lists);
}

}  // namespace runnel
