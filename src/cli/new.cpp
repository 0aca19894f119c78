#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "runnel/core/format.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/sketch/load/sketch_files.hpp"

namespace runnel::cli {

void new_command(const NewRequest& request, const SharedOptions& shared) {
    if (!request.folder && !request.from && !request.shader)
        throw_input_error("DIR is required, unless there is --from or --shader");
    SketchFiles source = request.from     ? SketchFiles::find(*request.from)
                         : request.shader ? SketchFiles::starter_shader()
                                          : SketchFiles::embedded("starter");
    source.load();
    const std::string name = source.copy_to(request.folder.value_or(
        "my-" + (request.from ? short_name_of(source.main_path()) : "shader")));
    SketchFiles copy = SketchFiles::find(name);
    copy.load();
    std::vector<std::string> files;
    for (const SketchFiles::File& file : copy.files()) {
        if (file.bytes) files.push_back(file.path);
    }
    for (const auto& [field, data] : copy.data_files()) {
        const std::filesystem::path inside =
            file_of_source(data.source).lexically_relative(data.folder);
        const std::string file = (name / inside).lexically_normal();
        if (std::ranges::count(files, file) == 0) files.push_back(file);
    }
    for (const std::string& file : copy.media_files()) {
        if (std::ranges::count(files, file) == 0) files.push_back(file);
    }
    if (shared.json) return print_json({{"sketch", name}, {"files", files}});
    print(format_text("Wrote\n  {}\n\nWatch it while you edit: runnel view {}\n",
                      fmt::join(files, "\n  "), shell_path(name)));
}

}  // namespace runnel::cli
