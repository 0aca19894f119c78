#include "runnel/io/streams/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <iterator>
#include <mutex>
#include <random>
#include <set>
#include <system_error>
#include <utility>

#include "runnel/core/text.hpp"
#include "runnel/io/streams/input.hpp"

namespace runnel {
namespace {

namespace fs = std::filesystem;

/// The temporaries of all PendingFiles.
class Temporaries {
public:
    /// It is never destroyed, since a static object may hold a PendingFile.
    static Temporaries& all() {
        static auto* const only = new Temporaries;
        return *only;
    }

    void add(const fs::path& path) {
        const std::scoped_lock lock(mutex_);
        paths_.insert(path);
    }
    void forget(const fs::path& path) {
        const std::scoped_lock lock(mutex_);
        paths_.erase(path);
    }
    void remove() {
        const std::scoped_lock lock(mutex_);
        for (const fs::path& path : paths_) unlink(path.c_str());
    }

private:
    std::mutex mutex_;
    std::set<fs::path> paths_;
};

[[noreturn]] void cannot_write(const fs::path& path, int cause) {
    if (cause == ENOSPC || cause == EDQUOT) throw_write_error(path, cause);
    throw_input_error(
        "{}: cannot write it: {}", path.string(),
        cause == ENOENT ? "its folder does not exist" : std::generic_category().message(cause));
}

/// The file that writing to `path` replaces: the end of its chain of links, existing or not.
fs::path replaceable_target(fs::path path) {
    if (path.empty()) throw_input_error("the output path is empty");
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (!fs::status_known(status)) cannot_write(path, error.value());
    if (fs::is_directory(status) || !path.has_filename()) {
        throw_input_error("{}: it is a folder, not a file", path.string());
    }
    if (fs::exists(status)) {
        // Renaming would put a plain file in place of the device or pipe.
        if (!fs::is_regular_file(status))
            throw_input_error("{}: it is not a regular file", path.string());
        if (access(path.c_str(), W_OK) != 0) cannot_write(path, errno);
    }
    while (fs::is_symlink(path, error)) path = path.parent_path() / fs::read_symlink(path, error);
    return path;
}

/// Gives `file` the owner, group and permissions of the file that it will replace, if there is one.
void copy_access(const fs::path& replaced, const fs::path& file, mode_t added = 0) {
    struct stat old {};
    if (stat(replaced.c_str(), &old) != 0) return;
    mode_t mode = (old.st_mode & ACCESSPERMS) | added;
    // If the group cannot be kept, the new group must not inherit the old one's permissions.
    if (chown(file.c_str(), old.st_uid, old.st_gid) != 0 &&
        chown(file.c_str(), static_cast<uid_t>(-1), old.st_gid) != 0) {
        mode &= ~S_IRWXG | ((mode & S_IRWXO) << 3);
    }
    chmod(file.c_str(), mode);
}

/// Creates an empty temporary file. mkstemp would ignore the umask, and make it private.
fs::path create_temporary_beside(const fs::path& destination) {
    constexpr mode_t owner_only = S_IRUSR | S_IWUSR;
    // Whoever opens a file keeps that access, so one that replaces another starts private.
    const mode_t mode = access(destination.c_str(), F_OK) == 0 ? owner_only : DEFFILEMODE;
    std::random_device random;
    while (true) {
        fs::path path =
            destination.parent_path() / format_text(".runnel-{:08x}{:08x}.tmp", random(), random());
        const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0) {
            close(descriptor);
            copy_access(destination, path, owner_only);
            return path;
        }
        if (errno != EEXIST) cannot_write(destination, errno);
    }
}

bool flush_to_disk(const fs::path& path) {
    const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    const bool flushed = fsync(descriptor) == 0;
    return close(descriptor) == 0 && flushed;
}

}  // namespace

std::string read_file(const fs::path& path, int64_t max_bytes) {
    return naming_file(path, [&] {
        std::ifstream input = open_input(path);
        std::error_code unknown;
        const auto size = static_cast<int64_t>(fs::file_size(path, unknown));
        if (size > max_bytes) {
            throw_input_error("it has {}, and the limit is {}", describe_bytes(size),
                              describe_bytes(max_bytes));
        }
        return std::string(std::istreambuf_iterator<char>(input), {});
    });
}

void throw_write_error(const fs::path& path, int cause) {
    throw_run_error("{}: writing it failed: {}", path.string(),
                    std::generic_category().message(cause != 0 ? cause : EIO));
}

void check_writable(const fs::path& path) {
    unlink(create_temporary_beside(replaceable_target(path)).c_str());
}

void remove_pending_files() {
    Temporaries::all().remove();
}

PendingFile::PendingFile(const fs::path& destination,
                         const std::function<void(std::ostream&)>& write)
    : PendingFile(destination) {
    errno = 0;
    std::ofstream output(temporary_, std::ios::binary);
    write(output);
    output.close();
    if (!output) throw_write_error(destination, errno);
    sync();
}

PendingFile::PendingFile(const fs::path& destination)
    : destination_(replaceable_target(destination)),
      temporary_(create_temporary_beside(destination_)) {
    Temporaries::all().add(temporary_);
}

void PendingFile::sync() const {
    if (!flush_to_disk(temporary_)) throw_write_error(destination_, errno);
}

PendingFile::PendingFile(PendingFile&& other) noexcept
    : destination_(std::move(other.destination_)),
      temporary_(std::exchange(other.temporary_, {})) {}

PendingFile::~PendingFile() {
    if (temporary_.empty()) return;
    unlink(temporary_.c_str());
    Temporaries::all().forget(temporary_);
}

void PendingFile::commit() {
    if (temporary_.empty()) return;
    copy_access(destination_, temporary_);
    std::error_code error;
    fs::rename(temporary_, destination_, error);
    if (error) throw_write_error(destination_, error.value());
    Temporaries::all().forget(temporary_);
    temporary_.clear();
}

}  // namespace runnel
