#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace runnel {

/// Windows editors start UTF-8 files with these bytes.
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string_view without_byte_order_mark(std::string_view text);
std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// Whether `name` is one of the space-separated `words`.
bool listed(std::string_view words, std::string_view name);
std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// Parses all of `text` as a number, whatever the locale.
std::optional<double> parse_number(std::string_view text);
/// The number as an integer, if it is a whole number from `min` to `max`.
std::optional<int64_t> as_integer(std::optional<double> number, int64_t min, int64_t max);

/// The word, in quotes if a POSIX shell would need them.
std::string shell_word(const std::string& word);
/// shell_word() for a file name. One that starts with '-' gets "./", so that it is no option.
std::string shell_path(const std::string& name);

/// A hash that is the same in every build, so that it can name files. `before` chains hashes.
uint64_t stable_hash(std::string_view bytes, uint64_t before = 0);

/// A size for messages, such as "1.5 GiB".
std::string describe_bytes(int64_t bytes);

/// The end of a message about an unknown name: "did you mean 'rate'?" or "known: a, b".
std::string suggest(std::string_view unknown, const std::vector<std::string>& known);

}  // namespace runnel
