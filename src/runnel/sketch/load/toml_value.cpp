#include "runnel/sketch/load/toml_value.hpp"

// Some of toml++'s assertions fail on typos that it goes on to report. Under NDEBUG it would let
// the compiler assume them.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

#include <algorithm>

#include "runnel/core/named.hpp"

namespace runnel {
namespace {

using Type = TomlValue::Type;

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
constexpr int max_dots = 10'000;
constexpr int max_table_depth = 256;

/// U+10FFFF, a code point that Unicode reserves for a program's internal use.
constexpr std::string_view guard_character = "\xF4\x8F\xBF\xBF";

/// toml++ 3.3 and 3.4 have undefined behavior when they ask whether a letter such as ö is white
/// space. They ask that outside quotes, which parsing a copy with '?' for such letters rules out.
/// They also ask it after a backslash that continues a string, where they now meet a guard first.
toml::table parse_safely(std::string_view text) {
    std::string ascii;
    std::string guarded;
    for (const char byte : text) {
        const bool is_ascii = (byte & 0x80) == 0;
        ascii += is_ascii ? byte : '?';
        if (!is_ascii && (guarded.empty() || (guarded.back() & 0x80) == 0))
            guarded += guard_character;
        guarded += byte;
    }
    if (ascii != text) std::ignore = toml::parse(ascii);
    return toml::parse(guarded);
}

TomlValue convert(const toml::node& node, std::string_view name, const std::string& file,
                  int depth = 0) {
    TomlValue result{replace_all(std::string(name), guard_character, ""),
                     {file, std::max(1, static_cast<int>(node.source().begin.line))}};
    if (depth > max_table_depth)
        throw_input_error(result.origin, "tables nest at most {} deep", max_table_depth);
    if (const auto* table = node.as_table()) {
        std::vector<std::pair<const toml::key*, const toml::node*>> entries;
        for (const auto& [key, value] : *table) entries.emplace_back(&key, &value);
        std::ranges::sort(entries, [](const auto& a, const auto& b) {
            return a.first->source().begin < b.first->source().begin;
        });
        for (const auto& [key, value] : entries) {
            result.children.push_back(convert(*value, key->str(), file, depth + 1));
        }
    } else if (const auto* list = node.as_array()) {
        result.type = Type::list;
        for (const toml::node& entry : *list)
            result.children.push_back(convert(entry, name, file, depth + 1));
    } else if (const auto* text = node.as_string()) {
        result.type = Type::text;
        result.starts_on_next_line =
            std::cmp_greater(node.source().end.line - node.source().begin.line,
                             std::ranges::count(text->get(), '\n'));
        result.text_value = replace_all(text->get(), guard_character, "");
    } else if (const auto* flag = node.as_boolean()) {
        result.type = Type::boolean;
        result.number_value = flag->get() ? 1 : 0;
    } else if (const auto* integer = node.as_integer()) {
        result.type = Type::integer;
        result.number_value = static_cast<double>(integer->get());
    } else if (const auto* real = node.as_floating_point()) {
        result.type = Type::real;
        result.number_value = real->get();
    } else {
        result.reject(format_text("'{}' cannot be a date or time", name));
    }
    return result;
}

void name_origins_by_key(TomlValue& value, const std::string& path) {
    value.origin = {path.empty() ? std::string(dict_manifest_name) : path, 1};
    value.is_from_dict = true;
    for (size_t index = 0; index < value.children.size(); ++index) {
        TomlValue& child = value.children[index];
        name_origins_by_key(child, value.type == Type::list ? format_text("{}[{}]", path, index)
                                   : path.empty()           ? child.name
                                                            : path + "." + child.name);
    }
}

void expect(const TomlValue& value, bool satisfied, std::string_view wanted) {
    if (!satisfied) value.reject(format_text("'{}' must be {}", value.name, wanted));
}

}  // namespace

double TomlValue::number() const {
    expect(*this, type == Type::integer || type == Type::real, "a number");
    return number_value;
}

bool TomlValue::flag() const {
    expect(*this, type == Type::boolean, is_from_dict ? "True or False" : "true or false");
    return number_value != 0;
}

const std::string& TomlValue::text() const {
    expect(*this, type == Type::text, "text in quotes");
    return text_value;
}

const std::vector<TomlValue>& TomlValue::list() const {
    expect(*this, type == Type::list,
           type == Type::table && !is_from_dict
               ? format_text("a list; write [[{}]] for each entry", name)
               : "a list in [brackets]");
    return children;
}

const std::vector<TomlValue>& TomlValue::table() const {
    expect(*this, type == Type::table, is_from_dict ? "a dict" : "a table of key = value");
    return children;
}

std::vector<std::string> TomlValue::texts() const {
    std::vector<std::string> entries;
    for (const TomlValue& entry : list()) entries.push_back(entry.text());
    return entries;
}

Formula TomlValue::formula(const std::vector<std::string>& known) const {
    if (type != Type::text) return number();
    Formula parsed;
    try {
        parsed = Formula::parse(text_value);
    } catch (const InputError& error) {
        reject(error.what());
    }
    for (const std::string& used : parsed.names()) {
        const auto component = std::ranges::find_if(
            known, [&](const std::string& other) { return other.starts_with(used + "."); });
        if (component != known.end()) {
            reject(format_text("'{}' is a vector, and a formula takes one component, such as {}",
                               used, *component));
        }
        if (std::ranges::count(known, used) == 0) reject(unknown("name", used, known));
    }
    return parsed;
}

size_t TomlValue::choice(const std::vector<std::string>& options) const {
    const auto found = std::ranges::find(options, text());
    if (found == options.end()) reject(unknown(name, text(), options));
    return found - options.begin();
}

void TomlValue::allow_only(const std::vector<std::string>& keys) const {
    for (const TomlValue& child : table()) {
        if (std::ranges::count(keys, child.name) == 0) {
            child.reject(unknown("key", child.name, keys));
        }
    }
}

const TomlValue* TomlValue::find(std::string_view key) const {
    return find_named(table(), key);
}

const TomlValue& TomlValue::at(std::string_view key) const {
    const TomlValue* child = find(key);
    if (child == nullptr) reject(format_text("'{}' needs the key '{}'", name, key));
    return *child;
}

std::pair<const TomlValue*, size_t> TomlValue::exactly_one_of(
    const std::vector<std::string>& keys) const {
    const auto present = [&](const std::string& key) { return find(key) != nullptr; };
    if (std::ranges::count_if(keys, present) != 1) {
        reject(format_text("'{}' needs exactly one of {}", name, fmt::join(keys, ", ")));
    }
    const auto key = std::ranges::find_if(keys, present);
    return {find(*key), key - keys.begin()};
}

std::string TomlValue::text_or_empty(std::string_view key) const {
    const TomlValue* child = find(key);
    return child == nullptr ? "" : child->text();
}

TomlValue parse_toml(std::string_view text, const std::string& file) {
    if (std::ranges::count(text, '.') > max_dots)
        throw_input_error(Origin{file, 1}, "a manifest has at most {} dots", max_dots);
    try {
        TomlValue root = convert(parse_safely(without_byte_order_mark(text)), "sketch", file);
        if (file == dict_manifest_name) name_origins_by_key(root, "");
        return root;
    } catch (const toml::parse_error& error) {
        throw_input_error(
            {file, static_cast<int>(error.source().begin.line)},
            replace_all(std::string(error.description()), "'?'", "a character that needs quotes"));
    }
}

}  // namespace runnel
