#include "runnel/io/streams/text_reader.hpp"

#include "runnel/core/text.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {

TextReader::TextReader(std::istream& input) : bytes_(*input.rdbuf()) {
    rewind_input(input);
    std::string start(byte_order_mark.size(), '\0');
    input.read(start.data(), std::ssize(start));
    if (start != byte_order_mark) rewind_input(input);
}

bool TextReader::read_line(std::string& text) {
    text.clear();
    int byte = get();
    for (; byte != '\n' && byte != end; byte = get()) text += static_cast<char>(byte);
    return byte != end || !text.empty();
}

int TextReader::control_byte(int byte) {
    if (byte == 0) {
        throw_input_error(
            "line {} has a zero byte, as UTF-16 and binary files do; save the file as UTF-8",
            line_);
    }
    if (byte != '\r' && byte != '\n') return byte;
    if (byte == '\r' && bytes_.sgetc() == '\n') bytes_.sbumpc();
    ++line_;
    return '\n';
}

}  // namespace runnel
