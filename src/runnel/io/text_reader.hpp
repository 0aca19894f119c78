#pragma once

#include <cstdint>
#include <istream>
#include <string>

namespace runnel {

/// Reads UTF-8 text from the start of a stream. Skips a byte-order mark, turns every kind of line
/// end into '\n', and refuses any other encoding.
class TextReader {
public:
    static constexpr int end = std::char_traits<char>::eof();

    explicit TextReader(std::istream& input);

    /// The next byte, or `end`.
    int get() {
        const int byte = bytes_.sbumpc();
        return byte >= ' ' && byte < 0x80 && continuations_ == 0 ? byte : checked(byte);
    }

    /// False at the end of the text.
    bool read_line(std::string& text);

    /// The line that the next byte is on, from 1.
    int64_t line() const { return line_; }

private:
    int checked(int byte);

    std::streambuf& bytes_;
    int64_t line_ = 1;
    int continuations_ = 0;
};

}  // namespace runnel
