#pragma once

#include <string>
#include <vector>

namespace runnel {

/// A number or vector that a shader printed.
struct PrintedValue {
    enum class Kind { real, real64, integer };

    Kind kind = Kind::real;
    std::vector<double> components;

    /// The value as text, with every digit that its type holds.
    std::string exact_text() const;
};

/// A format as C's `printf` takes it, for numbers alone.
class PrintFormat {
public:
    PrintFormat() = default;
    /// `text` is what stands between the quotes. A mistake in it is an InputError.
    explicit PrintFormat(std::string_view text);

    size_t value_count() const { return conversions_.size(); }
    /// Formats the values. A vector uses one conversion, and gives "(1, 2)". A last newline is cut.
    std::string fill(const std::vector<PrintedValue>& values) const;

private:
    /// The conversion specifications: "%", flags, a width, a precision and a letter.
    std::vector<std::string> conversions_;
    /// The literal text before each conversion, and after the last.
    std::vector<std::string> texts_{""};
};

}  // namespace runnel
