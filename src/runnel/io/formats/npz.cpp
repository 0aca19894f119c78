#include "runnel/io/formats/npz.hpp"

#include <minizip/unzip.h>
#include <minizip/zip.h>

#include <sstream>
#include <system_error>
#include <utility>

#include "runnel/core/text.hpp"
#include "runnel/io/formats/formats.hpp"
#include "runnel/io/streams/input.hpp"
#include "runnel/io/streams/output_paths.hpp"
#include "runnel/io/streams/unpacked_stream.hpp"

namespace runnel {
namespace {

constexpr std::string_view member_suffix = ".npy";
/// minizip counts the bytes of one call in 32 bits.
constexpr size_t zip_chunk_bytes = size_t{1} << 20;

struct ZipMember {
    std::string name;
    unz_file_info64 info{};
    unz64_file_pos position{};
};

class ZipReader : public Unpacker {
public:
    explicit ZipReader(const std::filesystem::path& path) {
        std::ifstream readable = open_input(path);
        rewind_input(readable);
        file_.reset(unzOpen64(path.c_str()));
        if (!file_) throw_input_error("it is cut off, or is not a zip archive as an .npz file is");
    }

    std::vector<ZipMember> members() {
        std::vector<ZipMember> members;
        std::vector<char> name(UINT16_MAX);
        int status = unzGoToFirstFile(file_.get());
        for (; status == UNZ_OK; status = unzGoToNextFile(file_.get())) {
            ZipMember& member = members.emplace_back();
            check(unzGetCurrentFileInfo64(file_.get(), &member.info, name.data(), name.size(),
                                          nullptr, 0, nullptr, 0));
            check(unzGetFilePos64(file_.get(), &member.position));
            member.name.assign(name.data(), member.info.size_filename);
        }
        if (status != UNZ_END_OF_LIST_OF_FILE) check(status);
        return members;
    }

    /// Starts reading a member. With `is_raw`, read() gives its bytes still compressed.
    void open(const ZipMember& member, bool is_raw) {
        check(unzGoToFilePos64(file_.get(), &member.position));
        check(unzOpenCurrentFile2(file_.get(), nullptr, nullptr, is_raw ? 1 : 0));
    }

    void restart() override { check(unzOpenCurrentFile(file_.get())); }

    int64_t read(std::span<char> bytes) override {
        const int count = unzReadCurrentFile(file_.get(), bytes.data(), bytes.size());
        // Closing compares the checksum.
        check(count == 0 ? unzCloseCurrentFile(file_.get()) : count);
        return count;
    }

private:
    static void check(int status) {
        if (status < 0)
            throw_input_error("its zip archive is empty or damaged, or is not packed by deflate");
    }

    std::unique_ptr<void, int (*)(unzFile)> file_{nullptr, unzClose};
};

class ZipWriter {
public:
    explicit ZipWriter(const std::filesystem::path& path)
        : file_(zipOpen64(path.c_str(), APPEND_STATUS_CREATE)) {
        check(file_ == nullptr ? ZIP_ERRNO : ZIP_OK);
    }
    ZipWriter(const ZipWriter&) = delete;
    ZipWriter& operator=(const ZipWriter&) = delete;
    ~ZipWriter() {
        if (file_ != nullptr) zipClose(file_, nullptr);
    }

    void copy(ZipReader& archive, const ZipMember& member) {
        archive.open(member, true);
        start(member.name, static_cast<int>(member.info.compression_method), true,
              member.info.uncompressed_size);
        std::vector<char> chunk(zip_chunk_bytes);
        while (const int64_t count = archive.read(chunk))
            write(std::as_bytes(std::span(chunk).first(count)));
        check(zipCloseFileInZipRaw64(file_, member.info.uncompressed_size, member.info.crc));
    }

    /// Adds an array without compression, as `numpy.savez` does.
    void add(const std::string& name, const HostArray& array) {
        std::ostringstream header;
        write_npy_start(header, array);
        start(name, 0, false, array.bytes().size());
        write(std::as_bytes(std::span(header.view())));
        write(array.bytes());
        check(zipCloseFileInZip(file_));
    }

    void close() { check(zipClose(std::exchange(file_, nullptr), nullptr)); }

private:
    static void check(int status) {
        if (status != ZIP_OK) throw std::system_error(errno, std::generic_category());
    }

    void start(const std::string& name, int method, bool is_raw, uint64_t bytes) {
        constexpr int name_is_utf8 = 1 << 11;
        // A fixed date, so that the same arrays give the same file.
        const zip_fileinfo info{.tmz_date = {.tm_mday = 1, .tm_year = 1980}};
        check(zipOpenNewFileInZip4_64(file_, name.c_str(), &info, nullptr, 0, nullptr, 0, nullptr,
                                      method, 0, is_raw ? 1 : 0, 0, 0, 0, nullptr, 0, 0,
                                      name_is_utf8, bytes > INT32_MAX ? 1 : 0));
    }

    void write(std::span<const std::byte> bytes) {
        for (size_t at = 0; at < bytes.size(); at += zip_chunk_bytes) {
            check(zipWriteInFileInZip(file_, &bytes[at],
                                      std::min(zip_chunk_bytes, bytes.size() - at)));
        }
    }

    zipFile file_;
};

std::string array_name_of(const ZipMember& member) {
    const std::string& name = member.name;
    return name.ends_with(member_suffix) ? name.substr(0, name.size() - member_suffix.size())
                                         : name;
}

}  // namespace

LoadedArray read_npz(const std::filesystem::path& path, const std::string& name,
                     const LoadOptions& options) {
    auto archive = std::make_unique<ZipReader>(path);
    const std::vector<ZipMember> members = archive->members();
    std::vector<std::string> names(members.size());
    std::ranges::transform(members, names.begin(), array_name_of);
    if (name.empty() && names.size() != 1)
        throw_input_error("it holds the arrays {}; choose one as FILE.npz:NAME",
                          fmt::join(names, ", "));
    const auto chosen = name.empty() ? names.begin() : std::ranges::find(names, name);
    if (chosen == names.end())
        throw_input_error("it has no array '{}'; {}", name, suggest(name, names));
    archive->open(members[chosen - names.begin()], false);
    return open_npy(unpacked_stream(std::move(archive))).load(options);
}

void check_npz_base(const std::filesystem::path& base) {
    try {
        if (has_contents(base)) ZipReader(base).members();
    } catch (const InputError& error) {
        throw_input_error("cannot add an array to it: {}; delete it, or choose another name",
                          error.what());
    }
}

void write_npz(const std::filesystem::path& path, const std::string& name, const HostArray& array,
               const std::filesystem::path& base) {
    check_npz_base(base);
    ZipWriter output(path);
    if (has_contents(base)) {
        ZipReader archive(base);
        for (const ZipMember& member : archive.members()) {
            if (array_name_of(member) != name) output.copy(archive, member);
        }
    }
    output.add(name + std::string(member_suffix), array);
    output.close();
}

}  // namespace runnel
