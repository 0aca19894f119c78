#include "viewer/session/settings.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <utility>

#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/streams/file.hpp"
#include "runnel/io/streams/output_paths.hpp"

namespace runnel::viewer {
namespace {

using SettingsJson = nlohmann::ordered_json;

constexpr int settings_format = 1;
constexpr int64_t max_settings_bytes = int64_t{16} << 20;
/// Writing JSON recurses, so what is read must not be too deep.
constexpr int max_settings_depth = 32;
constexpr double max_remembered_size = 100'000;

struct DamagedSettings : std::runtime_error {
    using std::runtime_error::runtime_error;
};

std::filesystem::path settings_path() {
    const char* config = std::getenv("XDG_CONFIG_HOME");
    const char* home = std::getenv("HOME");
    if (config != nullptr && *config == '/') return format_text("{}/runnel/viewer.json", config);
    if (home != nullptr && *home != '\0') return format_text("{}/.config/runnel/viewer.json", home);
    return {};
}

/// Keeps other viewers from changing the settings. It locks their folder, since each change
/// replaces the file.
class SettingsLock {
public:
    explicit SettingsLock(const std::filesystem::path& folder)
        : handle_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
        if (handle_ >= 0) flock(handle_, LOCK_EX);
    }
    SettingsLock(const SettingsLock&) = delete;
    SettingsLock& operator=(const SettingsLock&) = delete;
    ~SettingsLock() {
        if (handle_ >= 0) close(handle_);
    }

private:
    int handle_;
};

SettingsJson table_in(const SettingsJson& parent, const std::string& key) {
    SettingsJson table = parent.value(key, SettingsJson::object());
    if (!table.is_object()) throw DamagedSettings(format_text("'{}' is not an object", key));
    return table;
}

int size_in(const SettingsJson& table, const char* key, double absent) {
    return static_cast<int>(std::clamp(table.value(key, absent), 0.0, max_remembered_size));
}

SettingsValues values_of(const SettingsJson& document) {
    SettingsValues values;
    if (const SettingsJson window = table_in(document, "window");
        window.contains("width") && window.contains("height")) {
        values.window = {{size_in(window, "width", 0), size_in(window, "height", 0)},
                         window.value("maximized", false)};
    }
    for (PaneState& pane : values.layout.panes) {
        const SettingsJson saved = table_in(table_in(document, "panels"), pane.name);
        pane.size = static_cast<float>(size_in(saved, "size", pane.size));
        pane.collapsed = saved.value("collapsed", false);
    }
    values.recent = document.value("recent", std::vector<std::string>{});
    const SettingsJson sketches = table_in(document, "presets");
    for (const auto& sketch : sketches.items()) {
        const SettingsJson presets = table_in(sketches, sketch.key());
        for (const auto& preset : presets.items()) {
            Preset& own = values.presets[sketch.key()].emplace_back(Preset{preset.key()});
            const SettingsJson params = table_in(presets, preset.key());
            for (const auto& param : params.items()) {
                own.params[param.key()] = param.value().is_string()
                                              ? param.value().get<std::string>()
                                              : param.value().dump();
            }
        }
    }
    return values;
}

/// Keys that this version does not know stay in the document.
void write_values(const SettingsValues& values, SettingsJson& document) {
    if (values.window) {
        SettingsJson& window = document["window"];
        window["width"] = values.window->size[0];
        window["height"] = values.window->size[1];
        window["maximized"] = values.window->maximized;
    }
    for (const PaneState& pane : values.layout.panes) {
        SettingsJson& saved = document["panels"][pane.name];
        saved["size"] = static_cast<int>(pane.size);
        saved["collapsed"] = pane.collapsed;
    }
    document["recent"] = values.recent;
    document["presets"] = SettingsJson::object();
    for (const auto& [source, presets] : values.presets) {
        for (const Preset& preset : presets)
            document["presets"][source][preset.name] = preset.params;
    }
}

/// The file's checked contents. A newer format, like a file that cannot be read, is an InputError.
SettingsJson read_settings(const std::filesystem::path& path) {
    std::error_code ignored;
    const std::string bytes =
        std::filesystem::exists(path, ignored) ? read_file(path, max_settings_bytes) : "";
    if (trim(bytes).empty()) return {{"format", settings_format}};
    const auto limit_depth = [](int depth, SettingsJson::parse_event_t, SettingsJson&) {
        if (depth > max_settings_depth) throw DamagedSettings("it nests too deeply");
        return true;
    };
    try {
        SettingsJson document = SettingsJson::parse(bytes, limit_depth);
        const double format = document.value("format", 0.0);
        if (format > settings_format) {
            throw_input_error("{} is from a newer Runnel, so this one leaves it alone",
                              path.string());
        }
        if (format != settings_format) throw DamagedSettings("it has no valid 'format'");
        values_of(document);
        return document;
    } catch (const SettingsJson::exception& error) {
        const std::string_view message = error.what();
        // The library's messages start with its own code for the error, in brackets.
        throw DamagedSettings(std::string(trim(message.substr(message.find(']') + 1))));
    }
}

}  // namespace

Settings::Settings() : path_(settings_path()) {
    try {
        values_ = values_of(read_settings(path_));
    } catch (const DamagedSettings& damage) {
        note_ = format_text("{} is damaged, and is not used: {}", path_.string(), damage.what());
    } catch (const InputError& error) {
        note_ = error.what();
    }
}

void Settings::store(const std::function<void(SettingsValues&)>& edit) {
    if (path_.empty()) throw_input_error("neither XDG_CONFIG_HOME nor HOME is set");
    std::error_code error;
    std::filesystem::create_directories(path_.parent_path(), error);
    if (error) throw_input_error("{}: {}", path_.parent_path().string(), error.message());
    const SettingsLock lock(path_.parent_path());
    SettingsJson document{{"format", settings_format}};
    SettingsValues values = values_;
    try {
        document = read_settings(path_);
        values = values_of(document);
    } catch (const DamagedSettings& damage) {
        note_ = move_aside(path_, format_text("is damaged ({})", damage.what()));
    }
    edit(values);
    write_values(values, document);
    const std::string bytes = document.dump(2);
    PendingFile(path_, [&](std::ostream& out) { out << bytes << '\n'; }).commit();
    values_ = std::move(values);
}

std::optional<std::string> Settings::change(const std::function<void(SettingsValues&)>& edit) {
    try {
        store(edit);
        return std::nullopt;
    } catch (const Error& error) {
        edit(values_);
        return error.what();
    } catch (const SettingsJson::exception&) {
        edit(values_);
        return "a path is not UTF-8";
    }
}

std::string Settings::take_note() {
    return std::exchange(note_, {});
}

}  // namespace runnel::viewer
