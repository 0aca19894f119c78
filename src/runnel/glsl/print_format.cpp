#include "runnel/glsl/print_format.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <functional>

#include "runnel/core/fail.hpp"

namespace runnel {
namespace {

constexpr std::string_view integer_letters = "diuoxX";
constexpr std::string_view real_letters = "fFeEgG";

bool is_among(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

/// Takes the conversion that `text` starts with, after its %.
std::string take_conversion(std::string_view& text) {
    std::string conversion = "%";
    const auto take = [&](std::string_view letters, size_t max_count) {
        for (; max_count > 0 && !text.empty() && is_among(text[0], letters); --max_count) {
            conversion += text[0];
            text.remove_prefix(1);
        }
    };
    take("-+ #0", 5);
    take("0123456789", 2);
    take(".", 1);
    take("0123456789", conversion.back() == '.' ? 2 : 0);
    while (text.starts_with('l')) text.remove_prefix(1);
    if (text.empty() || !(is_among(text[0], integer_letters) || is_among(text[0], real_letters))) {
        throw_input_error(
            "'{}{}' is not a format; use %d, %u, %x, %f, %e or %g, for vectors too, and %% for %",
            conversion, text.substr(0, 1));
    }
    take(text.substr(0, 1), 1);
    return conversion;
}

/// Formats one number. Its type overrides the letter, so %d of a float still shows the right value.
std::string convert(std::string conversion, double value, bool is_integer) {
    // Room for the largest double with 99 decimals.
    std::array<char, 512> buffer{};
    char& letter = conversion.back();
    if (!is_integer || is_among(letter, real_letters)) {
        if (!is_among(letter, real_letters)) {
            letter = 'g';
            // Enough digits to show a whole number as one.
            if (value == std::trunc(value) && conversion.find('.') == std::string::npos)
                conversion.insert(conversion.size() - 1, ".17");
        }
        std::snprintf(buffer.data(), buffer.size(), conversion.c_str(),
                      std::isnan(value) ? std::abs(value) : value);
        return buffer.data();
    }
    auto whole = static_cast<long long>(value);
    if (letter == 'u') letter = 'd';
    if (is_among(letter, "oxX")) whole &= UINT32_MAX;
    conversion.insert(conversion.size() - 1, "ll");
    std::snprintf(buffer.data(), buffer.size(), conversion.c_str(), whole);
    return buffer.data();
}

std::string joined(const PrintedValue& value, const std::function<std::string(double)>& text_of) {
    std::vector<std::string> parts;
    parts.reserve(value.components.size());
    for (const double component : value.components) parts.push_back(text_of(component));
    return parts.size() == 1 ? parts[0] : format_text("({})", fmt::join(parts, ", "));
}

}  // namespace

std::string PrintedValue::exact_text() const {
    return joined(*this, [&](double number) {
        if (std::isnan(number)) return std::string("NaN");
        return kind == Kind::real ? format_text("{}", static_cast<float>(number))
                                  : format_text("{}", number);
    });
}

PrintFormat::PrintFormat(std::string_view text) {
    while (!text.empty()) {
        char letter = text[0];
        text.remove_prefix(1);
        if (letter == '%' && !text.starts_with('%')) {
            conversions_.push_back(take_conversion(text));
            texts_.emplace_back();
            continue;
        }
        if ((letter == '%' || letter == '\\') && !text.empty()) {
            letter = text[0] == 'n' ? '\n' : text[0] == 't' ? '\t' : text[0];
            text.remove_prefix(1);
        }
        texts_.back() += letter;
    }
    if (texts_.back().ends_with('\n')) texts_.back().pop_back();
}

std::string PrintFormat::fill(const std::vector<PrintedValue>& values) const {
    std::string text = texts_.front();
    for (size_t index = 0; index < conversions_.size(); ++index) {
        const PrintedValue& value = values.at(index);
        text += joined(value, [&](double number) {
            return convert(conversions_[index], number, value.kind == PrintedValue::Kind::integer);
        });
        text += texts_[index + 1];
    }
    return text;
}

}  // namespace runnel
