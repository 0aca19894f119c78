#pragma once

#include <cstdint>
#include <istream>
#include <string>

namespace runnel {

/// Reads text from the start of a stream, as bytes: numbers are spelled alike in UTF-8 and in the
/// older encodings. Skips a byte-order mark, and turns every kind of line end into '\n'.
class TextReader {
public:
    static constexpr int end = std::char_traits<char>::eof();

    explicit TextReader(std::istream& input);

    /// The next byte, or `end`.
    int get() {
        const int byte = bytes_.sbumpc();
        return byte >= ' ' ? byte : control_byte(byte);
    }

    /// Reads a line without its line end. Returns false at the end of the text.
    bool read_line(std::string& text);

    /// The line that the next byte is on, from 1.
    int64_t line() const { return line_; }

private:
    int control_byte(int byte);

    std::streambuf& bytes_;
    int64_t line_ = 1;
};

}  // namespace runnel
