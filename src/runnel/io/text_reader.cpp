#include "runnel/io/text_reader.hpp"

#include <bit>

#include "runnel/io/input.hpp"

namespace runnel {

TextReader::TextReader(std::istream& input) : bytes_(*input.rdbuf()) {
    rewind_input(input);
    std::string start(3, '\0');
    input.read(start.data(), std::ssize(start));
    if (start != "\xEF\xBB\xBF") rewind_input(input);
}

bool TextReader::read_line(std::string& text) {
    text.clear();
    int byte = get();
    for (; byte != '\n' && byte != end; byte = get()) text += static_cast<char>(byte);
    return byte != end || !text.empty();
}

int TextReader::checked(int byte) {
    // In UTF-8 the leading ones count a character's bytes; a single one marks a continuation.
    const int ones = byte == end ? 0 : std::countl_one(static_cast<uint8_t>(byte));
    if (byte == 0 || ones > 4 || (ones == 1) != (continuations_ > 0)) {
        refuse("line {} is not UTF-8 or ASCII text; save the file as UTF-8", line_);
    }
    continuations_ = ones == 1 ? continuations_ - 1 : std::max(ones - 1, 0);
    if (byte != '\r' && byte != '\n') return byte;
    if (byte == '\r' && bytes_.sgetc() == '\n') bytes_.sbumpc();
    ++line_;
    return '\n';
}

}  // namespace runnel
