#pragma once

#include <filesystem>

#include "runnel/sketch/load/bound_names.hpp"
#include "runnel/sketch/model/sketch.hpp"

namespace runnel {

/// Reads the entries of a manifest that name code: its passes and its brush.
class PassReader {
public:
    /// `sketch` must already have its params and fields. GLSL files are looked for in `folder`.
    PassReader(const Sketch& sketch, std::filesystem::path folder, const FileReader& read);

    std::vector<PassSpec> read_passes(const TomlValue* list) const;
    /// Without `[brush]`, the brush paints the viewed field, if paint would stay visible there. The
    /// sketch must already have its view and its measure passes.
    std::optional<BrushSpec> read_brush(const TomlValue& root) const;
    /// The `color` of `[view]`, if there is one.
    std::optional<ColorFunctionSpec> read_color_function(const TomlValue* view) const;

private:
    PassSpec read_pass(const TomlValue& written, const Bindings& inherited) const;
    /// A group with a list under `bind` has its members once for each table.
    GroupSpec read_group(const TomlValue& entry, const Bindings& inherited) const;
    /// Adds `repeat`, `every` and `until`. With `until`, a lone pass becomes a group.
    PassSpec with_control(const TomlValue& entry, PassSpec pass) const;
    /// `key` is the one that names the pass's file and kind.
    void read_code_pass(const TomlValue& entry, const std::string& key, const Bindings& inherited,
                        PassSpec& pass, CodePassSpec& body) const;
    void read_results(const TomlValue& entry, const std::string& key, PassSpec& pass,
                      CodePassSpec& body) const;
    std::vector<std::string> read_writes(const TomlValue& writes) const;
    /// Reads a file, or a table that has the code. A pass with no name takes its file's.
    SourceText read_code(const TomlValue& file_name, std::string& pass_name) const;

    const Sketch& sketch_;
    std::vector<std::string> params_;
    std::filesystem::path folder_;
    const FileReader& read_;
};

}  // namespace runnel
