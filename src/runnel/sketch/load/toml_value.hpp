#pragma once

#include <vector>

#include "runnel/glsl/source_text.hpp"
#include "runnel/sketch/model/formula.hpp"

namespace runnel {

/// The file name of a manifest that a program gave as a dict. Its user never saw the TOML, so each
/// value's origin is the path of its key, such as `step[0].writes`, in place of a file.
constexpr std::string_view dict_manifest_name = "<dict>";

/// A value of a TOML file. Its accessors refuse the wrong type, with the file, line and key.
struct TomlValue {
    enum class Type { integer, real, boolean, text, list, table };

    /// The value's key. An entry of a list has the list's key.
    std::string name;
    Origin origin;
    Type type = Type::table;
    double number_value = 0;
    std::string text_value;
    /// The entries of a list or table, in the file's order.
    std::vector<TomlValue> children;
    /// The text starts on the line after its opening quotes.
    bool starts_on_next_line = false;
    bool is_from_dict = false;

    Origin origin_of_text() const {
        return {origin.file, origin.line + (starts_on_next_line ? 1 : 0)};
    }

    [[noreturn]] void reject(std::string_view problem) const { throw_input_error(origin, problem); }

    double number() const;
    bool flag() const;
    const std::string& text() const;
    const std::vector<TomlValue>& list() const;
    const std::vector<TomlValue>& table() const;
    std::vector<std::string> texts() const;
    /// The value as a formula: a number, or text with arithmetic on the `known` names.
    Formula formula(const std::vector<std::string>& known) const;
    /// The index of the value's text in `options`. Any other text is refused.
    size_t choice(const std::vector<std::string>& options) const;

    /// Refuses a table that has any other key.
    void allow_only(const std::vector<std::string>& keys) const;
    const TomlValue* find(std::string_view key) const;
    const TomlValue& at(std::string_view key) const;
    /// The one entry whose key is among `keys`, and that key's position.
    std::pair<const TomlValue*, size_t> exactly_one_of(const std::vector<std::string>& keys) const;
    std::string text_or_empty(std::string_view key) const;
};

TomlValue parse_toml(std::string_view text, const std::string& file);

}  // namespace runnel
