#include "runnel/io/streams/gzip.hpp"

#include <zlib.h>

#include "runnel/core/text.hpp"
#include "runnel/io/streams/input.hpp"
#include "runnel/io/streams/unpacked_stream.hpp"

namespace runnel {
namespace {

class GzipUnpacker : public Unpacker {
public:
    explicit GzipUnpacker(const std::filesystem::path& path)
        : file_(gzopen(path.c_str(), "rbe"), gzclose) {
        if (!file_) throw_input_error("cannot read it");
    }

    void restart() override { gzrewind(file_.get()); }

    int64_t read(std::span<char> bytes) override {
        const int count = gzread(file_.get(), bytes.data(), bytes.size());
        int status = Z_OK;
        gzerror(file_.get(), &status);
        if (status == Z_BUF_ERROR) throw_input_error("it is cut off inside its gzip data");
        if (status != Z_OK) throw_input_error("its gzip data are damaged");
        return count;
    }

private:
    std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
};

}  // namespace

bool names_gzip(const std::filesystem::path& path) {
    return lower_case(path.extension().string()) == ".gz";
}

std::string data_extension(const std::filesystem::path& path) {
    return lower_case((names_gzip(path) ? path.stem() : path).extension().string());
}

std::unique_ptr<std::istream> open_data(const std::filesystem::path& path) {
    auto file = std::make_unique<std::ifstream>(open_input(path));
    if (!names_gzip(path)) return file;
    // This refuses a pipe, which could be unpacked only once.
    rewind_input(*file);
    return unpacked_stream(std::make_unique<GzipUnpacker>(path));
}

}  // namespace runnel
