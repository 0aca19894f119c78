// A simulation's fields on their way to files.
#include "runnel/io/array_outputs.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/sketch/run/field_geometry.hpp"
#include "runnel/sketch/run/runner.hpp"

namespace runnel {

ArrayParts SketchRun::parts_of(const std::string& field) {
    return {visible_field(field).type().dtype, shape_of(field), [this, field](const RowSink& sink) {
                const std::vector<IndexRange> slabs = slabs_of(field);
                const HostArray rows = read_slab(field);
                if (!slabs.empty()) return sink(slabs.at(ranks()->rank()).first, rows);
                if (is_first_rank(ranks())) sink(0, rows);
            }};
}

ArrayOutput SketchRun::output(const std::string& field, const std::filesystem::path& path) {
    ArrayOutput output{path, field, parts_of(field), runner_->save_options(field),
                       geometry_of(*this, field)};
    // A pattern without its torus would go on differently in Golly, and when it is loaded again.
    const FieldSpec& spec = runner_->state.field(field).spec();
    const auto wraps = [&](size_t axis) { return spec.edges.at(axis)[0].kind == Edge::Kind::wrap; };
    if (output.options.params.contains("rule") && sweep().empty() && spec.shape.size() == 2 &&
        wraps(0) && wraps(1)) {
        const Shape& shape = output.values.shape;
        output.options.params["rule"] += format_text(":T{},{}", shape[1], shape[0]);
    }
    return output;
}

PendingFile SketchRun::stage(const std::string& field, const std::filesystem::path& path) {
    std::vector<PendingFile> files = stage_outputs({output(field, path)}, ranks());
    return files.empty() ? PendingFile() : std::move(files.front());
}

}  // namespace runnel
