#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

// Typed options. An op's options, a sketch's params and the kernels' tuning settings are all
// declared by an OptionSpec, and are parsed, checked and formatted here.

namespace runnel {

/// A bool option is a flag on the command line. A list may be given as one number, and is empty if
/// the option is not set.
using OptionValue = std::variant<bool, double, std::string, std::vector<double>>;
using OptionValues = std::map<std::string, OptionValue>;

enum class OptionType {
    // A sketch's param has one of the first six types. `real64` is a double in GLSL.
    integer,
    real,
    real64,
    boolean,
    choice,
    life_rule,
    text,
    integers,
    reals,
    /// One axis of an op's input, or several. Front ends keep the input's shape if they are given.
    axis,
    axes,
    /// An unsigned 64-bit integer. It is held as digits, because a double would round it.
    seed,
    /// Like `seed`, and it selects the random stream of an op that only draws random numbers.
    stream,
};

/// How a caller gives an option's value, in the order of OptionValue's alternatives.
enum class OptionForm { flag, number, text, numbers };

struct OptionSpec {
    std::string name;
    std::string doc;
    OptionType type = OptionType::real;
    /// A checked value, as `check_option` returns it. The empty list means that there is no
    /// default.
    OptionValue default_value = std::vector<double>{};
    std::optional<double> min;
    std::optional<double> max;
    std::vector<std::string> choices;

    OptionForm form() const;
};

/// Whom an error addresses: the caller of an op, or someone who can also edit the sketch.
enum class Wording { op, param };

/// Converts text, as typed on the command line, to the option's form. It checks only the syntax.
OptionValue parse_option(const OptionSpec& spec, std::string_view text, Wording wording);
/// Checks a value of the option's form against its type, range and choices. In the result a bool is
/// the number 0 or 1, a choice is its index, and a Life rule is its bits.
OptionValue check_option(const OptionSpec& spec, const OptionValue& given, Wording wording);
/// The text for a checked value, which `parse_option` reads back.
std::string format_option(const OptionSpec& spec, const OptionValue& checked);

/// A checked number as JSON and Python show it: a choice or a Life rule is text.
using TypedValue = std::variant<bool, int64_t, double, std::string>;
TypedValue typed_value(const OptionSpec& spec, double checked);

/// The checked value of every option of one call of an op, with defaults filled in.
class Options {
public:
    using Name = const std::string&;

    /// Throws an InputError for an unknown name or a bad value. `op` is named in some messages.
    Options(std::string_view op, const std::vector<OptionSpec>& specs, const OptionValues& given);

    /// The value of an option that has a default, as a bool, int, double or the enum of a choice.
    template <typename T>
    T get(Name name) const {
        const double value = std::get<double>(values_.at(name));
        if constexpr (std::is_enum_v<T>) {
            return static_cast<T>(static_cast<int>(value));
        } else {
            return static_cast<T>(value);
        }
    }
    /// The value of an option that has no default, if it was given.
    template <typename T>
    std::optional<T> find(Name name) const {
        if (!std::holds_alternative<double>(values_.at(name))) return std::nullopt;
        return get<T>(name);
    }
    template <typename T>
    std::vector<T> list(Name name) const {
        const auto& numbers = std::get<std::vector<double>>(values_.at(name));
        return std::vector<T>(numbers.begin(), numbers.end());
    }
    const std::string& text(Name name) const { return std::get<std::string>(values_.at(name)); }
    uint64_t seed(Name name) const { return std::stoull(text(name)); }

private:
    OptionValues values_;
};

}  // namespace runnel
