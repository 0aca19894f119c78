#include "runnel/sketch/run/tuning_store.hpp"

#include <algorithm>

#include "runnel/compute/engine.hpp"
#include "runnel/core/fail.hpp"
#include "runnel/core/text.hpp"
#include "runnel/io/streams/file.hpp"
#include "runnel/sketch/load/toml_value.hpp"
#include "runnel/sketch/model/dependencies.hpp"
#include "runnel/sketch/model/tuning.hpp"

namespace runnel {

std::string Variant::text() const {
    std::vector<std::string> parts;
    for (const auto& [name, value] : params) parts.push_back(format_text("{}={}", name, value));
    for (const auto& [name, value] : kernels) parts.push_back(format_text("{}={}", name, value));
    return parts.empty() ? "defaults" : format_text("{}", fmt::join(parts, " "));
}

std::filesystem::path tuning_file(const Device& device, Backend backend, const Sketch& sketch,
                                  const ParamValues& untuned_params) {
    const std::filesystem::path& programs = device.engine().cache_folder();
    if (programs.empty()) return {};
    const gl::Capabilities& driver = device.engine().capabilities();
    std::string key = format_text("{}\n{}\n{} {}", driver.renderer, driver.version,
                                  name_of(backend), device.engine().strict());
    // Kernel settings never change a result. A tuned param might if other params change, so then
    // every param is part of the key.
    const bool has_own = std::ranges::any_of(
        sketch.params, [](const ParamSpec& param) { return !param.candidates.empty(); });
    const NameSet structural = structural_params(sketch);
    for (const auto& [name, value] : untuned_params) {
        if (has_own || structural.contains(name)) key += format_text("\n{}={}", name, value);
    }
    return programs.parent_path() / "tuning" /
           format_text("{:016x}.toml", stable_hash(key, sketch.digest));
}

std::optional<Variant> recall_variant(const std::filesystem::path& file, const Sketch& sketch) {
    try {
        const TomlValue root = parse_toml(read_file(file), file);
        if (root.at("format").number() != 1) return std::nullopt;
        Variant variant;
        for (const TomlValue& setting : root.at("kernels").table())
            variant.kernels[setting.name] = check_kernel_setting(setting.name, setting.number());
        for (const TomlValue& param : root.at("params").table()) {
            parse_setting(sketch, param.name, param.text());
            variant.params[param.name] = param.text();
        }
        return variant;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

void remember_variant(const std::filesystem::path& file, const Variant& variant) {
    PendingFile(file, [&](std::ostream& out) {
        out << "format = 1\n\n[kernels]\n";
        for (const auto& [name, value] : variant.kernels) out << name << " = " << value << '\n';
        out << "\n[params]\n";
        for (const auto& [name, text] : variant.params) out << name << " = '''" << text << "'''\n";
    }).commit();
}

}  // namespace runnel
