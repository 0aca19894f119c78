#include "runnel/io/array_file.hpp"

#include <array>

#include "runnel/core/text.hpp"
#include "runnel/io/formats/formats.hpp"
#include "runnel/io/formats/matrix_market.hpp"
#include "runnel/io/formats/npz.hpp"
#include "runnel/io/formats/xyz_frame.hpp"
#include "runnel/io/hdf5/hdf5_file.hpp"
#include "runnel/io/hdf5/vtkhdf.hpp"
#include "runnel/io/pictures/picture.hpp"
#include "runnel/io/streams/gzip.hpp"
#include "runnel/io/streams/input.hpp"
#include "runnel/io/streams/output_paths.hpp"

namespace runnel {
namespace {

namespace fs = std::filesystem;

struct Format {
    std::string_view extension;
    Content content;
    LoadedArray (*read)(std::istream&, const LoadOptions&) = nullptr;
    void (*write_picture)(std::ostream&, const PictureRows&) = nullptr;
    char separator = ',';
    void (*write)(std::ostream&, const HostArray&) = nullptr;

    bool is_hdf5() const { return listed(".h5 .hdf5 .nc .mat", extension); }
    bool is_vtkhdf() const { return extension == ".vtkhdf"; }
    /// The file holds several arrays, by name.
    bool is_archive() const { return extension == ".npz" || is_hdf5() || is_vtkhdf(); }
    int max_bits() const { return write_picture == write_png ? 16 : 8; }
};

constexpr std::array<Format, 17> formats{{
    {.extension = ".npy", .content = Content::array},
    {.extension = ".npz", .content = Content::array},
    {.extension = ".csv", .content = Content::table, .separator = ','},
    {.extension = ".tsv", .content = Content::table, .separator = '\t'},
    {.extension = ".txt", .content = Content::table, .separator = ' '},
    {.extension = ".mtx",
     .content = Content::array,
     .read = read_matrix_market,
     .write = write_matrix_market},
    {".png", Content::picture, read_png, write_png},
    {".jpg", Content::picture, read_jpeg, write_jpeg},
    {".jpeg", Content::picture, read_jpeg, write_jpeg},
    {".rle", Content::pattern, read_rle},
    {".xyz", Content::atoms},
    {".extxyz", Content::atoms},
    {".h5", Content::array},
    {".hdf5", Content::array},
    {".vtkhdf", Content::array},
    {".nc", Content::array},
    {".mat", Content::array},
}};

const Format* find_format(const fs::path& path) {
    const auto* format = std::ranges::find(formats, data_extension(path), &Format::extension);
    return format == formats.end() ? nullptr : format;
}

const Format& format_of(const fs::path& path) {
    if (const Format* format = find_format(path)) return *format;
    std::error_code ignored;
    if (fs::is_directory(path, ignored))
        throw_input_error("{}: it is a folder, not a file", path.string());
    std::vector<std::string_view> known(formats.size());
    std::ranges::transform(formats, known.begin(), &Format::extension);
    throw_input_error("{}: its extension names no known format; use {}", path.string(),
                      fmt::join(known, ", "));
}

const Format& output_format_of(const fs::path& path) {
    if (names_gzip(path))
        throw_input_error("{}: .gz files are only read; write it without .gz, then run gzip",
                          path.string());
    const Format& format = format_of(path);
    if (listed(".nc .mat", format.extension))
        throw_input_error("{}: {} files are only read; write .h5", path.string(), format.extension);
    return format;
}

struct Source {
    fs::path path;
    /// The columns or the array named after the colon, if there is one.
    std::optional<std::string> choice;

    std::vector<std::string> columns() const {
        std::vector<std::string> names;
        if (!choice) return names;
        for (const std::string_view name : split(*choice, ',')) names.emplace_back(trim(name));
        if (std::ranges::count(names, "") > 0)
            throw_input_error("{}:{}: a column name is empty", path.string(), *choice);
        return names;
    }
};

/// Folders and column names may hold colons too, so the split is after a known extension.
Source parse_source(const std::string& text) {
    std::error_code ignored;
    if (fs::exists(text, ignored)) return {text};
    Source source{text};
    for (size_t colon = 0; (colon = text.find(':', colon + 1)) != std::string::npos;) {
        if (find_format(text.substr(0, colon)) == nullptr) continue;
        source = {text.substr(0, colon), text.substr(colon + 1)};
        if (fs::is_regular_file(source.path, ignored)) break;
    }
    return source;
}

/// Opens a file of a format whose rows can be read apart. Nothing for any other.
std::optional<StoredArray> open_source(const Source& source, const LoadOptions& options) {
    const Format& format = format_of(source.path);
    return naming_file(source.path, [&]() -> std::optional<StoredArray> {
        if (format.is_archive() && names_gzip(source.path))
            throw_input_error("an archive is not read through .gz; run gunzip");
        const std::string name = source.choice.value_or("");
        if (format.is_hdf5()) return open_hdf5(source.path, name, options.field_name);
        if (format.is_vtkhdf()) return open_vtkhdf(source.path, name, options);
        if (format.extension != ".npy") return std::nullopt;
        if (source.choice) throw_input_error("only a table has columns to choose from");
        return open_npy(open_data(source.path));
    });
}

LoadedArray load_source(const Source& source, const LoadOptions& options) {
    if (const std::optional<StoredArray> stored = open_source(source, options))
        return naming_file(source.path, [&] { return stored->load(options); });
    const Format& format = format_of(source.path);
    if (format.is_archive()) {
        return naming_file(source.path, [&] {
            return read_npz(source.path, source.choice.value_or(""), options);
        });
    }
    const std::vector<std::string> columns = source.columns();
    if (format.content == Content::table) {
        Table table = read_table(source.path, {options.dtype.value_or(DType::float64), columns,
                                               options.preferred_columns});
        return {std::move(table.values), Content::table, {}, std::move(table.notes)};
    }
    return naming_file(source.path, [&] {
        const bool has_atoms = format.content == Content::atoms;
        if (!columns.empty() && !has_atoms)
            throw_input_error("only a table has columns to choose from");
        const std::unique_ptr<std::istream> input = open_data(source.path);
        if (has_atoms) return read_xyz(*input, options, columns);
        return format.read(*input, options);
    });
}

void check_picture_shape(const Format& format, const Shape& shape) {
    const bool jpeg = format.write_picture == write_jpeg;
    const int64_t channels = shape.size() == 3 ? shape[2] : 1;
    if (shape.size() < 2 || shape.size() > 3 || (channels != 1 && channels != 3 && channels != 4)) {
        throw_input_error("a picture is HxW, HxWx3 or HxWx4, and this array is {}; use .npy",
                          describe(shape));
    }
    if (jpeg && channels == 4) throw_input_error("a JPEG cannot hold a fourth channel; use .png");
    const int64_t max_side = jpeg ? 65500 : INT32_MAX;
    if (element_count(shape) == 0 || std::max(shape[0], shape[1]) > max_side) {
        throw_input_error("its sides must be from 1 to {} pixels, and this array is {}", max_side,
                          describe(shape));
    }
}

void check_fit(const Format& format, DType dtype, const Shape& shape) {
    if (format.is_vtkhdf()) check_vtkhdf({{.name = "array", .values = {dtype, shape}}});
    if (format.content == Content::array) return;
    if (is_complex(dtype)) throw_input_error("it cannot hold complex numbers; use .npy");
    if (format.content == Content::picture) check_picture_shape(format, shape);
    if (format.content == Content::table && shape.size() > 2) {
        throw_input_error("a table has up to 2 axes, and this array is {}; use .npy",
                          describe(shape));
    }
    if (format.content == Content::atoms && (shape.size() != 2 || shape[1] < 2 || shape[1] > 3)) {
        throw_input_error("atoms are Nx3 or Nx2, and this array is {}; use .npy", describe(shape));
    }
    if (format.content == Content::pattern && shape.size() != 2) {
        throw_input_error("a pattern has 2 axes, and this array is {}; use .npy", describe(shape));
    }
}

const Format& picture_format_of(const fs::path& path) {
    const Format* format = find_format(path);
    if (format == nullptr || format->content != Content::picture || names_gzip(path)) {
        throw_input_error("{}: a picture's extension must be .png, .jpg or .jpeg", path.string());
    }
    return *format;
}

void write_array(std::ostream& output, const Format& format, const HostArray& array,
                 const SaveOptions& options, int asked_bits) {
    switch (format.content) {
        case Content::array: return format.write(output, array);
        case Content::table: return write_table(output, array, format.separator);
        case Content::picture: {
            const int max_bits = asked_bits != 0 ? asked_bits : format.max_bits();
            const int min_bits = asked_bits != 0 || options.prefers_16_bits ? max_bits : 8;
            return format.write_picture(output, rows_of_array(array, min_bits, max_bits));
        }
        case Content::atoms:
            return void(
                output << xyz_frame({{.values = parts_of(array), .options = options}}, nullptr));
        case Content::pattern:
            return write_rle(output, array,
                             options.params.contains("rule") ? options.params.at("rule") : "");
    }
}

/// The file whose arrays an output must keep: an earlier output's, or else the one that is there.
fs::path base_of(const fs::path& file, std::span<const PendingFile> staged) {
    fs::path base = file;
    for (const PendingFile& earlier : staged) {
        if (same_file(earlier.destination(), file)) base = earlier.temporary();
    }
    return base;
}

PendingFile stage_in_archive(const fs::path& path, const std::string& name, const HostArray& array,
                             const fs::path& base) {
    PendingFile file(path);
    try {
        naming_file(path, [&] { write_npz(file.temporary(), name, array, base); });
    } catch (const std::system_error& error) {
        throw_write_error(path, error.code().value());
    }
    file.sync();
    return file;
}

}  // namespace

LoadedArray load_array(const std::string& source, const LoadOptions& options) {
    const Source parsed = parse_source(source);
    LoadedArray loaded = load_source(parsed, options);
    for (std::string& note : loaded.notes) note = format_text("{}: {}", parsed.path.string(), note);
    return loaded;
}

std::optional<StoredArray> open_stored(const std::string& source, const LoadOptions& options) {
    const Source parsed = parse_source(source);
    if (names_gzip(parsed.path)) return std::nullopt;
    return open_source(parsed, options);
}

fs::path file_of_source(const std::string& source) {
    return parse_source(source).path;
}

std::optional<Table> load_table(const std::string& source, TableRequest request) {
    const Source parsed = parse_source(source);
    if (format_of(parsed.path).content != Content::table) return std::nullopt;
    request.columns = parsed.columns();
    request.keeps_text = true;
    Table table = read_table(parsed.path, request);
    for (std::string& note : table.notes) note = format_text("{}: {}", parsed.path.string(), note);
    return table;
}

size_t file_name_start(const fs::path& path) {
    const std::string& text = path.native();
    for (size_t colon = 0; (colon = text.find(':', colon + 1)) != std::string::npos;) {
        const Format* format = find_format(text.substr(0, colon));
        std::error_code ignored;
        const bool is_folder = text.find('/', colon) != std::string::npos &&
                               fs::is_directory(text.substr(0, text.find('/', colon)), ignored);
        if (format != nullptr && format->is_hdf5() && !is_folder) return text.rfind('/', colon) + 1;
    }
    return text.rfind('/') + 1;
}

OutputTarget output_target(const fs::path& path) {
    const std::string& text = path.native();
    for (size_t colon = file_name_start(path);
         (colon = text.find(':', colon + 1)) != std::string::npos;) {
        const fs::path file = text.substr(0, colon);
        const Format* format = find_format(file);
        if (format == nullptr) continue;
        const std::string choice = text.substr(colon + 1);
        const std::string name = format->is_hdf5() ? hdf5_path(choice) : choice;
        if (format->is_archive() && !name.empty()) return {file, name};
        if (format->max_bits() == 16 && listed("8 16", choice))
            return {file, "", std::stoi(choice)};
        if (find_format(path) != nullptr) continue;
        throw_input_error(
            "{}: after a colon, an output takes only FILE.npz:NAME, FILE.h5:NAME, "
            "FILE.vtkhdf:NAME, FILE.png:8 or FILE.png:16",
            path.string());
    }
    return {path};
}

std::string with_array_name(const std::string& path, const std::string& name) {
    const Format* format = find_format(path);
    const bool is_bare = output_target(path).array.empty() && format != nullptr &&
                         format->is_archive() && !names_gzip(path);
    return is_bare ? format_text("{}:{}", path, name) : path;
}

void check_output(const fs::path& path) {
    const OutputTarget target = output_target(path);
    const Format& format = output_format_of(target.file);
    check_writable(target.file);
    naming_file(target.file, [&] {
        if (format.extension == ".npz") check_npz_base(target.file);
        std::vector<ArrayOutput> named;
        if (!target.array.empty()) named.push_back({.name = target.array});
        if (format.is_hdf5()) check_hdf5(target.file, named);
    });
}

void check_output(const fs::path& path, DType dtype, const Shape& shape) {
    const fs::path file = output_target(path).file;
    const Format& format = output_format_of(file);
    naming_file(file, [&] { check_fit(format, dtype, shape); });
    check_output(path);
}

bool names_table(const fs::path& path) {
    const Format* format = find_format(path);
    return format != nullptr && format->content == Content::table && !names_gzip(path);
}

char table_separator(const fs::path& path) {
    if (!names_table(path)) {
        throw_input_error("{}: a table's extension must be .csv, .tsv or .txt", path.string());
    }
    return format_of(path).separator;
}

PendingFile stage_array(const fs::path& path, const HostArray& array, const SaveOptions& options) {
    const OutputTarget target = output_target(path);
    const Format& format = output_format_of(target.file);
    // NumPy gives an unnamed array this name too.
    const std::string name = target.array.empty() ? "arr_0" : target.array;
    const std::vector<ArrayOutput> outputs{{.name = name, .values = parts_of(array)}};
    const fs::path base = format.is_archive() ? base_of(target.file, options.staged) : "";
    if (format.extension == ".npy") return stage_npy(target.file, parts_of(array), nullptr);
    if (format.is_hdf5()) return stage_hdf5(target.file, outputs, base, nullptr);
    if (format.is_vtkhdf()) return stage_vtkhdf(target.file, outputs, nullptr);
    if (format.is_archive()) return stage_in_archive(target.file, name, array, base);
    return {target.file, [&](std::ostream& output) {
                naming_file(target.file, [&] {
                    check_fit(format, array.dtype(), array.shape());
                    write_array(output, format, array, options, target.bits);
                });
            }};
}

PendingFile stage_picture(const fs::path& path, const HostArray& pixels) {
    const Format& format = picture_format_of(path);
    return {path, [&](std::ostream& output) {
                naming_file(path, [&] {
                    if (pixels.shape().size() != 2) {
                        throw_input_error("packed pixels are HxW, not {}",
                                          describe(pixels.shape()));
                    }
                    check_picture_shape(format, pixels.shape());
                    format.write_picture(output, rows_of_pixels(pixels));
                });
            }};
}

void check_picture_output(const fs::path& path) {
    picture_format_of(path);
    check_writable(path);
}

}  // namespace runnel
