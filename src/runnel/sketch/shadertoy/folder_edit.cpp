// toml++ drops comments and layout, so a manifest is edited as text.
#include "runnel/sketch/shadertoy/folder_edit.hpp"

#include <algorithm>

#include "runnel/core/text.hpp"
#include "runnel/sketch/shadertoy/folder.hpp"

namespace runnel {
namespace {

using KeyPath = std::vector<std::string>;

/// A table's header, or a key with its value. Places are offsets into the text.
struct TomlStatement {
    /// The whole key, which starts with that of the table that it is in.
    KeyPath path;
    /// How many parts of `path` come from a header. For a header itself, all do.
    size_t table_parts = 0;
    size_t begin = 0;
    size_t value_begin = 0;
    size_t end = 0;

    bool is_header() const { return table_parts == path.size(); }
    bool lies_in(const KeyPath& table) const {
        return path.size() >= table.size() && std::equal(table.begin(), table.end(), path.begin());
    }
};

size_t end_of_toml_line(std::string_view text, size_t at) {
    return std::min(text.find('\n', at), text.size());
}

/// Skips a string of any of the four kinds, a comment, or else one character.
size_t after_toml_token(std::string_view text, size_t at) {
    const char first = text[at];
    if (first == '#') return end_of_toml_line(text, at);
    if (first != '"' && first != '\'') return at + 1;
    const std::string triple(3, first);
    const std::string quotes = text.substr(at).starts_with(triple) ? triple : std::string(1, first);
    at += quotes.size();
    while (at < text.size() && !text.substr(at).starts_with(quotes))
        at += first == '"' && text[at] == '\\' ? 2 : 1;
    // A long string's own last characters may be quotes.
    return std::min(quotes == triple ? text.find_first_not_of(first, at) : at + 1, text.size());
}

KeyPath parts_of_toml_key(std::string_view key) {
    KeyPath parts;
    // No key of a valid manifest has a dot or a quote in it.
    for (std::string_view part : split(key, '.')) {
        part = trim(part);
        if (part.starts_with('"') || part.starts_with('\'')) part = part.substr(1, part.size() - 2);
        parts.emplace_back(part);
    }
    return parts;
}

size_t end_of_toml_value(std::string_view text, size_t at) {
    size_t end = at;
    for (int depth = 0; at < text.size() && (depth > 0 || text[at] != '\n');) {
        const char first = text[at];
        if (first == '[' || first == '{') ++depth;
        if (first == ']' || first == '}') --depth;
        at = after_toml_token(text, at);
        if (std::string_view("# \t\r\n").find(first) == std::string_view::npos) end = at;
    }
    return end;
}

std::vector<TomlStatement> toml_statements(std::string_view text) {
    std::vector<TomlStatement> statements;
    KeyPath table;
    size_t at = text.size() - without_byte_order_mark(text).size();
    while ((at = text.find_first_not_of(" \t\r\n", at)) != std::string_view::npos) {
        if (text[at] == '#') {
            at = end_of_toml_line(text, at);
            continue;
        }
        TomlStatement statement{.begin = at};
        if (text[at] == '[') {
            statement.end = text.find(']', at) + 1;
            statement.path = table = parts_of_toml_key(text.substr(at + 1, statement.end - at - 2));
        } else {
            const size_t equals = text.find('=', at);
            statement.path = table;
            for (std::string& part : parts_of_toml_key(text.substr(at, equals - at)))
                statement.path.push_back(std::move(part));
            statement.value_begin = text.find_first_not_of(" \t", equals + 1);
            statement.end = end_of_toml_value(text, statement.value_begin);
        }
        statement.table_parts = table.size();
        at = statement.end;
        statements.push_back(std::move(statement));
    }
    return statements;
}

/// Removes a key, or a table with all that is in it. A line goes too, unless it has a comment.
void erase_toml_key(std::string& text, const KeyPath& path) {
    const std::vector<TomlStatement> statements = toml_statements(text);
    for (size_t left = statements.size(); left-- > 0;) {
        const TomlStatement& statement = statements[left];
        if (!statement.lies_in(path)) continue;
        const size_t next = std::min(text.find_first_not_of(" \t\r", statement.end), text.size());
        if (text[next] == '#') {
            text.erase(statement.begin, next - statement.begin);
        } else {
            const size_t line = text.rfind('\n', statement.begin) + 1;
            text.erase(line, next + 1 - line);
        }
    }
}

/// Replaces a key's value, or adds the key after the others of its table.
void set_toml_key(std::string& text, const KeyPath& path, const std::string& value) {
    const KeyPath table(path.begin(), path.end() - 1);
    std::optional<TomlStatement> last;
    for (const TomlStatement& statement : toml_statements(text)) {
        if (statement.path == path) {
            text.replace(statement.value_begin, statement.end - statement.value_begin, value);
            return;
        }
        if (statement.lies_in(table) && statement.table_parts <= table.size()) last = statement;
    }
    const std::string newline = text.find("\r\n") != std::string::npos ? "\r\n" : "\n";
    if (!text.ends_with('\n')) text += newline;
    if (!last) {
        text += format_text("{0}[{1}]{0}{2} = {3}{0}", newline, fmt::join(table, "."), path.back(),
                            value);
        return;
    }
    const KeyPath key(path.begin() + static_cast<ptrdiff_t>(last->table_parts), path.end());
    text.insert(end_of_toml_line(text, last->end) + 1,
                format_text("{} = {}{}", fmt::join(key, "."), value, newline));
}

std::string inline_channels(const ProjectPass& pass) {
    std::vector<std::string> pairs;
    for (size_t index = 0; index < pass.channels.size(); ++index) {
        const ProjectChannel& channel = pass.channels.at(index);
        if (channel.kind == ChannelKind::none) continue;
        pairs.push_back(format_text("{} = {}", channel_key(index), channel_toml(channel)));
    }
    return format_text("{{ {} }}", fmt::join(pairs, ", "));
}

}  // namespace

std::string manifest_with_channel(std::string text, const ProjectPass& pass, size_t index) {
    const KeyPath table{folder_pass(pass.kind).name};
    const KeyPath path{table.front(), channel_key(index)};
    const ProjectChannel& channel = pass.channels.at(index);
    const std::vector<TomlStatement> statements = toml_statements(text);
    const bool pass_is_inline = std::ranges::any_of(statements, [&](const TomlStatement& each) {
        return each.path == table && !each.is_header();
    });
    const bool has_line_for_each_key =
        std::ranges::any_of(statements, [&](const TomlStatement& each) {
            return each.lies_in(path) && each.path.size() > path.size();
        });
    if (pass_is_inline) {
        set_toml_key(text, table, inline_channels(pass));
    } else if (channel.kind == ChannelKind::none) {
        erase_toml_key(text, path);
    } else if (has_line_for_each_key) {
        const auto entries = channel_entries(channel);
        for (const char* key : {"source", "type", "filter", "wrap", "vflip", "srgb"}) {
            const KeyPath setting{path[0], path[1], key};
            const auto entry =
                std::ranges::find_if(entries, [&](const auto& each) { return each.first == key; });
            entry == entries.end() ? erase_toml_key(text, setting)
                                   : set_toml_key(text, setting, entry->second);
        }
    } else {
        set_toml_key(text, path, channel_toml(channel));
    }
    return text;
}

}  // namespace runnel
