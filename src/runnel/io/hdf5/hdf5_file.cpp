#include "runnel/io/hdf5/hdf5_file.hpp"

#include "runnel/core/text.hpp"
#include "runnel/io/hdf5/hdf5_reader.hpp"
#include "runnel/io/hdf5/hdf5_writer.hpp"
#include "runnel/io/streams/file_ranks.hpp"
#include "runnel/io/streams/input.hpp"
#include "runnel/io/streams/output_paths.hpp"

namespace runnel {
namespace {

namespace fs = std::filesystem;

/// The file's datasets, without those that only serve others: MATLAB's cells, and the coordinates
/// of netCDF's axes.
std::vector<std::string> arrays_in(hid_t file) {
    const std::vector<std::string> all = datasets_below(file);
    std::vector<std::string> names = all;
    std::erase_if(names, [&](const std::string& name) {
        const Hdf5Id dataset(H5Dopen2, file, name.c_str(), H5P_DEFAULT);
        return name.starts_with("#refs#/") || name.starts_with("#subsystem#/") ||
               attribute_text(dataset, "CLASS") == "DIMENSION_SCALE";
    });
    return names.empty() ? all : names;
}

/// What netCDF's conventions say the stored numbers stand for.
struct Packing {
    std::vector<double> scale;
    std::vector<double> offset;
    std::vector<double> missing;

    explicit Packing(hid_t dataset)
        : scale(attribute_numbers(dataset, "scale_factor")),
          offset(attribute_numbers(dataset, "add_offset")),
          missing(attribute_numbers(dataset, "_FillValue")) {
        std::ranges::copy(attribute_numbers(dataset, "missing_value"), std::back_inserter(missing));
        std::erase_if(missing, [](double value) { return std::isnan(value); });
    }

    bool is_scaled() const { return !scale.empty() || !offset.empty(); }
    double unpacked(double value) const {
        if (std::ranges::count(missing, value) > 0) return NAN;
        if (!scale.empty()) value *= scale.front();
        return offset.empty() ? value : value + offset.front();
    }
};

/// The numbers as they are stored would be wrong values that look right.
StoredArray unpacked(const StoredArray& packed, const Packing& packing) {
    const bool has_gaps = !packing.missing.empty() && is_inexact(packed.dtype);
    if (is_complex(packed.dtype) || (!packing.is_scaled() && !has_gaps)) return packed;
    StoredArray stored{packing.is_scaled() ? DType::float64 : packed.dtype, packed.shape};
    if (packing.is_scaled()) stored.notes.emplace_back("applied its scale_factor and add_offset");
    if (!packing.missing.empty())
        stored.notes.push_back(format_text("any {} marks a missing value, and is read as NaN",
                                           fmt::join(packing.missing, " or ")));
    stored.fill = [packed, packing](IndexRange rows, ArrayBuilder& builder) {
        constexpr int64_t piece_elements = 1 << 21;
        const int64_t row_elements = element_count(with_rows(packed.shape, 1));
        for (const IndexRange piece : split_evenly(rows, ceil_div(piece_elements, row_elements))) {
            HostArray values = packed.read(piece, DType::float64).take();
            for (double& value : values.values<double>()) value = packing.unpacked(value);
            builder.store_all((piece.first - rows.first) * row_elements, values.bytes(),
                              values.dtype());
        }
    };
    return stored;
}

StoredArray stored_dataset(Hdf5Id dataset) {
    const std::string matlab_class = attribute_text(dataset, "MATLAB_class");
    if (matlab_class == "char") throw_input_error("it holds strings, not numbers");
    if (!matlab_class.empty() && !attribute_numbers(dataset, "MATLAB_object_decode").empty())
        throw_input_error("it holds a MATLAB {}, not numbers", matlab_class);
    // MATLAB stores the lengths of an empty matrix in place of its values.
    if (!attribute_numbers(dataset, "MATLAB_empty").empty()) return {DType::float64, {0}};
    if (attribute_text(dataset, "NAME").starts_with("This is a netCDF dimension but not"))
        throw_input_error("it is an axis without values");

    const Packing packing(dataset);
    const Shape shape = dataset_shape(dataset);
    StoredArray stored =
        unpacked(stored_box(std::move(dataset), {Shape(shape.size()), shape, shape}), packing);
    if (matlab_class == "logical") stored.dtype = DType::boolean;
    if (!matlab_class.empty() && element_count(shape) > 1)
        stored.notes.emplace_back(
            "MATLAB stores an array's axes in reverse order, and they are read so");
    return stored;
}

/// Removes the dataset that an output replaces. It refuses to remove anything else.
void make_room_for(hid_t file, const std::string& name) {
    for (size_t slash = 0; (slash = name.find('/', slash + 1)) != std::string::npos;) {
        const H5I_type_t parent = object_kind(file, name.substr(0, slash));
        if (parent == H5I_BADID || parent == H5I_GROUP) continue;
        throw_input_error("'{}' is an array, so it cannot also be the group of '{}'",
                          name.substr(0, slash), name);
    }
    const H5I_type_t kind = object_kind(file, name);
    if (kind == H5I_BADID) return;
    if (kind != H5I_DATASET)
        throw_input_error("'{}' is a group, and an array would replace all that it holds", name);
    hdf5(H5Ldelete, file, name.c_str(), H5P_DEFAULT);
}

std::vector<Placement> add_outputs(Hdf5Writer& writer, const std::vector<ArrayOutput>& outputs) {
    std::vector<Placement> placements;
    for (const ArrayOutput& output : outputs) {
        make_room_for(writer.root(), output.name);
        placements.push_back(placement_of(
            writer.add_dataset(output.name, output.values.dtype, output.values.shape)));
    }
    return placements;
}

/// Runs a change to a file, and explains a failure by the file that was there.
void changing(const fs::path& base, const std::function<void(Hdf5Writer::Start)>& change) {
    if (!has_contents(base)) return change(Hdf5Writer::Start::fixed);
    try {
        change(Hdf5Writer::Start::existing);
    } catch (const InputError& error) {
        throw_input_error("cannot add an array to it: {}; choose another name", error.what());
    }
}

}  // namespace

bool names_hdf5(const fs::path& path) {
    return listed(".h5 .hdf5", lower_case(path.extension().string()));
}

std::string hdf5_path(std::string_view name) {
    std::vector<std::string_view> parts = split(name, '/');
    std::erase_if(parts, [](std::string_view part) { return part.empty() || part == "."; });
    return format_text("{}", fmt::join(parts, "/"));
}

StoredArray open_hdf5(const fs::path& path, const std::string& name, const std::string& preferred) {
    const Hdf5Id file = open_to_read(path);
    std::string chosen = hdf5_path(name);
    if (chosen.empty() || object_kind(file, chosen) != H5I_DATASET)
        chosen = choose_array(arrays_in(file), chosen, preferred, path.extension().string());
    try {
        return stored_dataset(Hdf5Id(H5Dopen2, file, chosen.c_str(), H5P_DEFAULT));
    } catch (const InputError& error) {
        throw_input_error("the array '{}': {}", chosen, error.what());
    }
}

void check_hdf5(const fs::path& path, const std::vector<ArrayOutput>& outputs) {
    changing(path, [&](Hdf5Writer::Start start) {
        // Nothing reaches the disk without a commit.
        Hdf5Writer trial(start == Hdf5Writer::Start::existing ? path : "", path, start);
        add_outputs(trial, outputs);
    });
}

PendingFile stage_hdf5(const fs::path& path, const std::vector<ArrayOutput>& outputs,
                       const fs::path& base, Communicator* ranks) {
    std::vector<Placement> placements(outputs.size());
    PendingFile file = pending_on_first_rank(ranks, path, [&](const PendingFile& made) {
        std::error_code error;
        if (has_contents(base))
            fs::copy_file(base, made.temporary(), fs::copy_options::overwrite_existing, error);
        if (error) throw_write_error(path, error.value());
        naming_file(path, [&] {
            changing(base, [&](Hdf5Writer::Start start) {
                Hdf5Writer writer(made.temporary(), path, start);
                placements = add_outputs(writer, outputs);
                writer.finish();
            });
        });
    });
    SharedFile shared(file.temporary(), path, ranks);
    for (size_t index = 0; index < outputs.size(); ++index)
        shared.write(outputs[index].values, placements[index]);
    shared.sync();
    on_first_rank(ranks, [&] { file.sync(); });
    return file;
}

}  // namespace runnel
