#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>

#include "io/loading.hpp"

using namespace runnel;
using namespace runnel::test;
namespace fs = std::filesystem;

namespace {

PendingFile stage_text(const fs::path& path, const std::string& text) {
    return {path, [&](std::ostream& output) { output << text; }};
}

int64_t entries_in(const TempFolder& folder) {
    return std::distance(fs::directory_iterator(folder.path()), {});
}

/// Makes writes fail as they do on a full disk.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit limit{bytes, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &limit);
    }

    ~FileSizeLimit() {
        setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    void (*handler_)(int);
    rlimit before_{};
};

}  // namespace

TEST_CASE("reading names the file and the cause") {
    const TempFolder folder;
    CHECK(read_file(folder.write("a", "one\r\ntwo")) == "one\r\ntwo");
    CHECK_THAT(error_of([&] { read_file(folder / "b"); }), mentions("b: cannot read it: No such"));
    CHECK_THAT(error_of([&] { read_file(folder.path()); }), mentions("folder"));
    CHECK_THAT(error_of([&] { load_array(folder / "b.csv:x"); }), mentions("b.csv: cannot read"));
    CHECK_THAT(refusal_of("a.xlsx", ""), mentions(".npy, .npz, .csv"));
}

TEST_CASE("a pending file appears on commit or not at all") {
    const TempFolder folder;
    const fs::path path = folder.write("a", "old");
    fs::permissions(path, fs::perms::owner_all);
    {
        const PendingFile abandoned = stage_text(path, "never");
        PendingFile first = stage_text(path, "first");
        PendingFile second = stage_text(path, "second");
        CHECK(contents_of(path) == "old");
        second.commit();
        CHECK(contents_of(path) == "second");
        PendingFile(std::move(first)).commit();
    }
    CHECK(contents_of(path) == "first");
    CHECK(fs::status(path).permissions() == fs::perms::owner_all);
    CHECK(entries_in(folder) == 1);
}

TEST_CASE("a pending file is written through links, even to a new file") {
    const TempFolder folder;
    fs::create_symlink("target", folder / "inner");
    fs::create_symlink(folder / "inner", folder / "outer");
    stage_text(folder / "outer", "text").commit();
    CHECK(fs::is_symlink(folder / "outer"));
    CHECK(contents_of(folder / "target") == "text");
}

TEST_CASE("a failed write keeps the old file and leaves nothing else") {
    const TempFolder folder;
    const fs::path path =
        folder.write(GENERATE("a.npy", "a.csv", "a.png", "a.jpg", "a.rle"), "old");
    const std::string message = error_of<RunError>([&] {
        const FileSizeLimit limit(8);
        stage_array(path, HostArray(DType::int32, {100, 100}));
    });
    CHECK_THAT(message, mentions(path.string() + ": writing it failed: File too large"));
    CHECK_THROWS_AS(PendingFile(path, [](std::ostream&) { throw Error("stop"); }), Error);
    CHECK(contents_of(path) == "old");
    CHECK(entries_in(folder) == 1);
}

TEST_CASE("outputs are checked without being touched") {
    const TempFolder folder;
    check_output(folder.write("old.npy", "old"), DType::complex64, {1, 2, 3, 4});
    check_picture_output(folder / "new.JPG");
    CHECK(contents_of(folder / "old.npy") == "old");
    CHECK(entries_in(folder) == 1);

    fs::create_directory(folder / "folder.npy");
    fs::create_symlink("loop.npy", folder / "loop.npy");
    REQUIRE(mkfifo((folder / "pipe.npy").c_str(), 0600) == 0);
    const auto refusal = [&](const char* name, const Shape& shape, DType dtype = DType::float32) {
        return error_of([&] { check_output(folder / name, dtype, shape); });
    };
    CHECK_THAT(refusal("none/a.npy", {}), mentions("folder does not exist"));
    CHECK_THAT(refusal("folder.npy", {}), mentions("is a folder"));
    CHECK_THAT(refusal("loop.npy", {}), mentions("symbolic links"));
    CHECK_THAT(refusal("pipe.npy", {}), mentions("not a regular file"));
    CHECK_THAT(refusal("a.bin", {}), mentions("no known format"));
    CHECK_THAT(refusal("a.csv", {2, 2, 2}), mentions("2x2x2"));
    CHECK_THAT(refusal("a.csv", {2}, DType::complex64), mentions("complex"));
    CHECK_THAT(refusal("a.png", {2, 2, 2}), mentions("HxWx3"));
    CHECK_THAT(refusal("a.png", {0, 2}), mentions("0x2"));
    CHECK_THAT(refusal("a.jpg", {2, 2, 4}), mentions("fourth channel"));
    CHECK_THAT(refusal("a.jpg", {1, 70000}), mentions("65500"));
    CHECK_THAT(refusal("a.rle", {2}), mentions("2 axes"));
    CHECK_THAT(error_of([&] { check_picture_output(folder / "a.npy"); }), mentions(".png"));
}
