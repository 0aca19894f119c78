#include "runnel/io/streams/file_ranks.hpp"

#include <unistd.h>

#include <algorithm>
#include <optional>

#include "runnel/core/fail.hpp"

namespace runnel {

void on_every_rank(Communicator* ranks, const std::function<void()>& action) {
    if (ranks == nullptr) return action();
    // A letter for the kind of error, and then its message.
    std::string own;
    try {
        action();
    } catch (const InputError& error) {
        own = format_text("I{}", error.what());
    } catch (const std::bad_alloc&) {
        own = "Rout of memory";
    } catch (const std::exception& error) {
        own = format_text("R{}", error.what());
    }
    const std::vector<std::string> errors = gather_texts(*ranks, own);
    for (size_t rank = 0; rank < errors.size(); ++rank) {
        if (errors[rank].empty()) continue;
        const std::string message =
            (rank > 0 ? format_text("rank {}: ", rank) : "") + errors[rank].substr(1);
        if (errors[rank].starts_with('I')) throw InputError(message);
        throw RunError(message);
    }
}

void on_first_rank(Communicator* ranks, const std::function<void()>& action) {
    on_every_rank(ranks, [&] {
        if (is_first_rank(ranks)) action();
    });
}

bool ask_first_rank(Communicator* ranks, const std::function<bool()>& question) {
    bool answer = false;
    on_first_rank(ranks, [&] { answer = question(); });
    return ranks == nullptr ? answer : any_rank(*ranks, answer);
}

PendingFile pending_on_first_rank(Communicator* ranks, const std::filesystem::path& destination,
                                  const std::function<void(const PendingFile&)>& fill) {
    std::optional<PendingFile> file;
    on_first_rank(ranks, [&] { fill(file.emplace(destination)); });
    return file ? std::move(*file) : PendingFile();
}

void require_shared_folder(Communicator* ranks, const std::filesystem::path& path) {
    if (ranks == nullptr) return;
    std::optional<PendingFile> probe;
    on_first_rank(ranks, [&] { probe.emplace(path); });
    const std::string name =
        broadcast_text(*ranks, probe ? std::filesystem::absolute(probe->temporary()).string() : "");
    const std::vector<int> results = gather_values(*ranks, access(name.c_str(), W_OK));
    const auto blind = std::ranges::find(results, -1);
    if (blind == results.end()) return;
    throw_input_error(
        "{}: each rank writes its own part of it, and rank {} does not share its folder with rank "
        "0; choose a folder that every host has mounted at the same path",
        path.string(), blind - results.begin());
}

}  // namespace runnel
