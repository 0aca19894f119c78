#include "runnel/core/communicator.hpp"

#include <algorithm>

namespace runnel {

std::vector<std::string> gather_texts(Communicator& ranks, const std::string& own) {
    std::vector<std::string> texts;
    for (const Communicator::Bytes& bytes : ranks.all_gather(std::as_bytes(std::span(own))))
        texts.emplace_back(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    return texts;
}

std::string broadcast_text(Communicator& ranks, std::string text, int root) {
    size_t length = text.size();
    ranks.broadcast(std::as_writable_bytes(std::span(&length, 1)), root);
    text.resize(length);
    ranks.broadcast(std::as_writable_bytes(std::span(text)), root);
    return text;
}

bool any_rank(Communicator& ranks, bool own) {
    return std::ranges::count(gather_values(ranks, own ? 1 : 0), 1) > 0;
}

}  // namespace runnel
