#include "runnel/sketch/load/read_data.hpp"

#include "runnel/core/embedded.hpp"
#include "runnel/io/array_file.hpp"
#include "runnel/io/streams/input.hpp"
#include "runnel/io/streams/output_paths.hpp"

namespace runnel {

void read_data_files(const TomlValue& root, const std::filesystem::path& folder, Sketch& sketch) {
    for (const char* key : {"fields", "equations"}) {
        const TomlValue* table = root.find(key);
        if (table == nullptr) continue;
        for (const TomlValue& entry : table->table()) {
            const TomlValue* file =
                entry.type == TomlValue::Type::table ? entry.find("file") : nullptr;
            if (file == nullptr) continue;
            if (file->text().empty()) file->reject("the file's name is empty");
            sketch.data_files[entry.name] = {file->origin, folder / file->text()};
        }
    }
}

bool lies_in_folder(const std::filesystem::path& file, const std::filesystem::path& folder) {
    return *real_path_of(file).lexically_relative(real_path_of(folder)).begin() != "..";
}

std::string present_stamp(const DataFile& data) {
    const std::filesystem::path file = file_of_source(data.source);
    std::error_code ignored;
    return format_text("{} {}", file_size(file, ignored),
                       last_write_time(file, ignored).time_since_epoch().count());
}

std::filesystem::path readable_file(const DataFile& data) {
    const std::filesystem::path file = file_of_source(data.source);
    std::filesystem::path shown = file.lexically_normal();
    if (data.bytes) return shown;
    if (!data.folder.empty() && !lies_in_folder(file, data.folder)) {
        throw_input_error(data.origin,
                          "{} leads outside the sketch's folder; move the file into {}, or give "
                          "it as an input",
                          shown.string(), data.folder);
    }
    std::error_code ignored;
    if (data.is_embedded ? !embedded_files().contains(shown.native())
                         : !is_regular_file(file, ignored)) {
        throw_input_error(data.origin, "cannot find {}", shown.string());
    }
    return data.is_embedded ? shown : file;
}

void copy_data_file(const DataFile& data, std::ostream& out) {
    const std::filesystem::path file = readable_file(data);
    if (data.bytes) {
        out << *data.bytes;
    } else if (data.is_embedded) {
        out << embedded_files().at(file.native());
    } else {
        copy_file_into(file, out);
    }
}

void copy_file_into(const std::filesystem::path& file, std::ostream& out) {
    if (has_contents(file)) naming_file(file, [&] { out << open_input(file).rdbuf(); });
}

}  // namespace runnel
