// The only file that calls MPI. It is no part of the library: see src/CMakeLists.txt.
#include "runnel/cluster/mpi_module.hpp"

#include <dlfcn.h>
#include <mpi.h>

#include <array>

namespace {

static_assert(sizeof(MPI_Request) <= sizeof(RunnelMpiRequest));

std::array<MPI_Comm, 2> channels;
bool owns_mpi = false;
void (*finalize_hook)() = nullptr;

MPI_Request* handle_of(RunnelMpiRequest* request) {
    return reinterpret_cast<MPI_Request*>(request);
}

int on_self_freed(MPI_Comm /*unused*/, int /*unused*/, void* /*unused*/, void* /*unused*/) {
    finalize_hook();
    return MPI_SUCCESS;
}

int start(bool is_shared, void (*at_finalize)(), int* rank, int* size, bool* has_threads) {
    // Runnel's own calls are under a lock. Some fast transports offer no more than that needs.
    const int wanted = is_shared ? MPI_THREAD_MULTIPLE : MPI_THREAD_SERIALIZED;
    int is_initialized = 0;
    int provided = 0;
    MPI_Initialized(&is_initialized);
    owns_mpi = is_initialized == 0;
    const int code = owns_mpi ? MPI_Init_thread(nullptr, nullptr, wanted, &provided)
                              : MPI_Query_thread(&provided);
    if (code != MPI_SUCCESS) return code;
    *has_threads = provided >= wanted;
    for (MPI_Comm& channel : channels) {
        MPI_Comm_dup(MPI_COMM_WORLD, &channel);
        MPI_Comm_set_errhandler(channel, MPI_ERRORS_RETURN);
    }
    // MPI_Finalize first deletes the attributes of MPI_COMM_SELF, while MPI still works.
    int key = 0;
    finalize_hook = at_finalize;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_self_freed, &key, nullptr);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    return MPI_Comm_size(MPI_COMM_WORLD, size);
}

void finalize() {
    int is_finalized = 0;
    MPI_Finalized(&is_finalized);
    if (owns_mpi && is_finalized == 0) MPI_Finalize();
}

void abort_quietly(int status) {
    // Open MPI 4 has mpirun print a banner, which would bury the message. Its parameter for this is
    // read only at the start, when setting it would also hide why MPI cannot start.
    if (void* is_quiet = dlsym(RTLD_DEFAULT, "orte_execute_quiet"))
        *static_cast<bool*>(is_quiet) = true;
    MPI_Abort(MPI_COMM_WORLD, status);
}

const char* error_text(int code) {
    static std::array<char, MPI_MAX_ERROR_STRING> text;
    int length = 0;
    MPI_Error_string(code, text.data(), &length);
    return text.data();
}

int send(RunnelMpi::Channel channel, const void* bytes, int count, int rank,
         RunnelMpiRequest* request) {
    return MPI_Isend(bytes, count, MPI_BYTE, rank, 0, channels[channel], handle_of(request));
}

int receive(RunnelMpi::Channel channel, void* bytes, int count, int rank,
            RunnelMpiRequest* request) {
    return MPI_Irecv(bytes, count, MPI_BYTE, rank, 0, channels[channel], handle_of(request));
}

int all_gather(const void* own, int count, void* all, RunnelMpiRequest* request) {
    return MPI_Iallgather(own, count, MPI_BYTE, all, count, MPI_BYTE, channels[RunnelMpi::data],
                          handle_of(request));
}

int all_gather_uneven(const void* own, int count, void* all, const int* counts, const int* offsets,
                      RunnelMpiRequest* request) {
    return MPI_Iallgatherv(own, count, MPI_BYTE, all, counts, offsets, MPI_BYTE,
                           channels[RunnelMpi::data], handle_of(request));
}

int all_to_all(const void* sent, int count, void* received, RunnelMpiRequest* request) {
    return MPI_Ialltoall(sent, count, MPI_BYTE, received, count, MPI_BYTE,
                         channels[RunnelMpi::data], handle_of(request));
}

int broadcast(void* bytes, int count, int root, RunnelMpiRequest* request) {
    return MPI_Ibcast(bytes, count, MPI_BYTE, root, channels[RunnelMpi::data], handle_of(request));
}

int test(RunnelMpiRequest* request, bool* is_done) {
    int flag = 0;
    const int code = MPI_Test(handle_of(request), &flag, MPI_STATUS_IGNORE);
    *is_done = flag != 0;
    return code;
}

int probe(int* rank, int* count) {
    int found = 0;
    MPI_Status status;
    const int code = MPI_Iprobe(MPI_ANY_SOURCE, 0, channels[RunnelMpi::control], &found, &status);
    *rank = found != 0 ? status.MPI_SOURCE : -1;
    return found != 0 ? MPI_Get_count(&status, MPI_BYTE, count) : code;
}

}  // namespace

const RunnelMpi runnel_mpi{RunnelMpi::present_version,
                           start,
                           finalize,
                           abort_quietly,
                           error_text,
                           send,
                           receive,
                           all_gather,
                           all_gather_uneven,
                           all_to_all,
                           broadcast,
                           test,
                           probe};
