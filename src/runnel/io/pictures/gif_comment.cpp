#include "runnel/io/pictures/gif_comment.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>

namespace runnel {
namespace {

// A comment is this label, pieces that each start with their length, and a length of 0.
constexpr std::string_view gif_comment_label = "\x21\xFE";
constexpr char gif_trailer = ';';
constexpr size_t gif_piece_bytes = 128;
constexpr std::streamoff max_gif_comment = 1 << 18;

}  // namespace

bool append_gif_comment(const std::filesystem::path& path, std::string_view comment) {
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    file.seekp(-1, std::ios::end) << gif_comment_label;
    for (size_t at = 0; at < comment.size(); at += gif_piece_bytes) {
        const std::string_view piece = comment.substr(at, gif_piece_bytes);
        file << static_cast<char>(piece.size()) << piece;
    }
    file << '\0' << gif_trailer;
    file.close();
    return !file.fail();
}

std::string last_gif_comment(const std::filesystem::path& path) {
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    file.seekg(std::max<std::streamoff>(0, file.tellg() - max_gif_comment));
    const std::string tail(std::istreambuf_iterator<char>(file), {});
    size_t at = tail.rfind(gif_comment_label);
    if (at == std::string::npos) return {};
    std::string comment;
    for (at += gif_comment_label.size(); at < tail.size() && tail[at] != '\0';) {
        const size_t length = static_cast<unsigned char>(tail[at]);
        comment += tail.substr(at + 1, length);
        at += 1 + length;
    }
    return at + 2 == tail.size() ? comment : "";
}

}  // namespace runnel
