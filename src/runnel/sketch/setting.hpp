#pragma once

#include <variant>
#include <vector>

#include "runnel/compute/source_text.hpp"
#include "runnel/sketch/formula.hpp"

namespace runnel {

/// A value of a TOML file. Its accessors refuse the wrong type, with the file, line and key.
struct Setting {
    enum class Type { integer, real, boolean, text, list, table };

    /// Its key; an entry of a list has the list's.
    std::string name;
    Origin origin;
    Type type = Type::table;
    double number_value = 0;
    std::string text_value;
    /// The entries of a list or table, in the file's order.
    std::vector<Setting> children;

    [[noreturn]] void reject(std::string_view problem) const { refuse_at(origin, problem); }

    double number() const;
    bool flag() const;
    const std::string& text() const;
    const std::vector<Setting>& list() const;
    const std::vector<Setting>& table() const;
    std::vector<std::string> texts() const;
    /// A number, or text with arithmetic on the `known` names.
    Formula formula(const std::vector<std::string>& known) const;
    /// The position of its text among `options`.
    size_t choice(const std::vector<std::string>& options) const;

    /// Refuses a table that has any other key.
    void allow_only(const std::vector<std::string>& keys) const;
    const Setting* find(std::string_view key) const;
    const Setting& at(std::string_view key) const;
    /// The one entry whose key is among `keys`, and that key's position.
    std::pair<const Setting*, size_t> exactly_one_of(const std::vector<std::string>& keys) const;
    std::string text_or_empty(std::string_view key) const;
};

Setting parse_toml(std::string_view text, const std::string& file);

}  // namespace runnel
