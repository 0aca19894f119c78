#include "cli/launch.hpp"

#include <nlohmann/json.hpp>

#include "runnel/cluster/agreement.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/array_file.hpp"

namespace runnel::cli {

bool takes_part(Communicator& ranks, const std::string& command) {
    if (listed("run devices", command)) return true;
    if (ranks.size() == 1 || listed("check list new", command)) return ranks.rank() == 0;
    throw_input_error(
        "`runnel {}` runs in one process, and was started on {} ranks; only `runnel run` shares "
        "its work. RUNNEL_MPI=0 runs independent copies instead",
        command, ranks.size());
}

void require_same_work(Communicator& ranks, const RunRequest& request, const Sketch& sketch) {
    require_same_sketch(ranks, sketch);
    for (const FieldFile& input : request.inputs)
        require_same_file(ranks, file_of_source(input.file));
    if (request.resume_file) require_same_file(ranks, *request.resume_file);
}

Json gather_json(Communicator* ranks, const Json& own) {
    if (ranks == nullptr) return Json::array({own});
    Json all = Json::array();
    const std::string text = own.dump(-1, ' ', false, Json::error_handler_t::replace);
    for (const std::string& each : gather_texts(*ranks, text)) all.push_back(Json::parse(each));
    return all;
}

}  // namespace runnel::cli
