#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runnel {

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// `words` are divided by spaces.
bool listed(std::string_view words, std::string_view name);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// The number that all of `text` spells, whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// Quoted, if a POSIX shell would need it.
std::string shell_word(const std::string& word);
/// The same, and never to be taken for an option.
std::string shell_path(const std::string& name);

/// The same in every build, so that it can name files. `before` chains it to an earlier hash.
uint64_t stable_hash(std::string_view bytes, uint64_t before = 0);

/// "1.5 GiB".
std::string describe_bytes(int64_t bytes);

/// The end of a message about an unknown name: "did you mean 'rate'?" or "known: a, b".
std::string suggest(std::string_view unknown, const std::vector<std::string>& known);

}  // namespace runnel
