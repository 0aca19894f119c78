#include "runnel/cluster/mpi_loader.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <filesystem>
#include <span>
#include <vector>

#include "runnel/core/fail.hpp"
#include "runnel/core/shape.hpp"

namespace runnel {
namespace {

/// The program or shared library that this code is linked into.
dl_phdr_info own_binary() {
    dl_phdr_info found{};
    const auto visit = [](dl_phdr_info* binary, size_t /*size*/, void* result) {
        const auto address = reinterpret_cast<uintptr_t>(&own_binary) - binary->dlpi_addr;
        for (const ElfW(Phdr) & part : std::span(binary->dlpi_phdr, binary->dlpi_phnum)) {
            if (part.p_type != PT_LOAD || address - part.p_vaddr >= part.p_memsz) continue;
            *static_cast<dl_phdr_info*>(result) = *binary;
            return 1;
        }
        return 0;
    };
    dl_iterate_phdr(visit, &found);
    return found;
}

std::vector<std::filesystem::path> module_folders() {
    const std::string library = own_binary().dlpi_name;
    const std::filesystem::path beside =
        std::filesystem::canonical(library.empty() ? "/proc/self/exe" : library).parent_path();
    // The last two serve a user's own program, which lies anywhere.
    return {beside, beside.parent_path() / RUNNEL_MODULE_FOLDER,
            std::filesystem::path(RUNNEL_INSTALL_PREFIX) / RUNNEL_MODULE_FOLDER,
            std::filesystem::path("/usr") / RUNNEL_MODULE_FOLDER};
}

[[noreturn]] void throw_without_mpi(const RankLaunch& launch, std::string_view problem) {
    throw_input_error("started on {} rank{}, but {}. RUNNEL_MPI=0 runs independent copies instead",
                      launch.size, launch.size == 1 ? "" : "s", problem);
}

// The modules name no library, because MPICH's ABI comes under two names. Open MPI's plugins, like
// the modules, need its symbols to be global.
void load_library(const RankLaunch& launch) {
    const std::vector<const char*> names = launch.mpi == "openmpi"
                                               ? std::vector{"libmpi.so.40"}
                                               : std::vector{"libmpi.so.12", "libmpich.so.12"};
    const auto opens_one = [&](const std::filesystem::path& folder, int flags) {
        return std::ranges::any_of(names, [&](const char* name) {
            return dlopen((folder / name).c_str(), RTLD_NOW | RTLD_GLOBAL | flags) != nullptr;
        });
    };
    // The program's own comes first, as with mpi4py, and then the one that came with the launcher.
    const std::filesystem::path prefix = launcher_prefix(launch);
    if (opens_one("", RTLD_NOLOAD) || (!prefix.empty() && opens_one(prefix / "lib", 0)) ||
        opens_one("", 0)) {
        return;
    }
    throw_without_mpi(launch, format_text("MPI's library does not load ({})", dlerror()));
}

}  // namespace

const RunnelMpi& load_mpi(const RankLaunch& launch) {
    if (launch.mpi.empty()) {
        throw_without_mpi(launch,
                          "srun gives them no way to find each other; add --mpi=pmix for Open MPI, "
                          "or --mpi=pmi2 for MPICH");
    }
    if (has_lost_socket(launch)) {
        throw_without_mpi(launch,
                          "a program in between has closed PMI_FD, the socket to the launcher");
    }
    const std::string name = format_text("runnel-{}.so", launch.mpi);
    const std::vector<std::filesystem::path> folders = module_folders();
    for (const std::filesystem::path& folder : folders) {
        std::error_code unknown;
        if (!std::filesystem::exists(folder / name, unknown)) continue;
        load_library(launch);
        void* module = dlopen((folder / name).c_str(), RTLD_NOW | RTLD_LOCAL);
        if (module == nullptr) throw_without_mpi(launch, dlerror());
        const auto* functions = static_cast<const RunnelMpi*>(dlsym(module, "runnel_mpi"));
        if (functions != nullptr && functions->version == RunnelMpi::present_version)
            return *functions;
        throw_without_mpi(launch, (folder / name).string() + " is from another version of Runnel");
    }
    throw_without_mpi(
        launch, format_text("Runnel's MPI part is missing: {} is not in {} or {}. It is built "
                            "where the development files of {} are installed",
                            name, folders[0].string(), folders[1].string(),
                            launch.mpi == "openmpi" ? "Open MPI" : "MPICH"));
}

std::string build_id() {
    const dl_phdr_info binary = own_binary();
    for (const ElfW(Phdr) & part : std::span(binary.dlpi_phdr, binary.dlpi_phnum)) {
        if (part.p_type != PT_NOTE) continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
        const auto* notes = reinterpret_cast<const char*>(binary.dlpi_addr + part.p_vaddr);
        for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= part.p_memsz;) {
            const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
            at += sizeof *note + round_up(note->n_namesz, 4);
            if (note->n_type == NT_GNU_BUILD_ID) return {notes + at, note->n_descsz};
            at += round_up(note->n_descsz, 4);
        }
    }
    return {};
}

}  // namespace runnel
