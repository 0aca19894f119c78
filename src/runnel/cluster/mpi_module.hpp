#pragma once

#include <cstdint>

// The C interface of the MPI modules. Each MPI has its own ABI, so mpi_module.cpp is compiled once
// for each, and nothing else sees mpi.h.

extern "C" {

/// Room for either MPI's request handle.
struct RunnelMpiRequest {
    uint64_t handle;
};

/// Functions that return an int return MPI's error code, which is 0 for success. Those that take a
/// request only begin their work. Counts and offsets are in bytes.
struct RunnelMpi {
    static constexpr int present_version = 1;
    /// Control messages have their own communicator, so they never match a run's.
    enum Channel : int { data, control };

    int version;

    /// Initialises MPI, unless the program has. `is_shared` says that the program may call MPI too.
    /// `has_threads` tells whether a second thread may then make calls. `at_finalize` is called at
    /// the start of MPI_Finalize, whoever calls that.
    int (*start)(bool is_shared, void (*at_finalize)(), int* rank, int* size, bool* has_threads);
    /// Does nothing if the program initialised MPI.
    void (*finalize)();
    void (*abort)(int status);
    const char* (*error_text)(int code);

    int (*send)(Channel channel, const void* bytes, int count, int rank, RunnelMpiRequest* request);
    int (*receive)(Channel channel, void* bytes, int count, int rank, RunnelMpiRequest* request);
    int (*all_gather)(const void* own, int count, void* all, RunnelMpiRequest* request);
    int (*all_gather_uneven)(const void* own, int count, void* all, const int* counts,
                             const int* offsets, RunnelMpiRequest* request);
    int (*all_to_all)(const void* sent, int count, void* received, RunnelMpiRequest* request);
    int (*broadcast)(void* bytes, int count, int root, RunnelMpiRequest* request);
    int (*test)(RunnelMpiRequest* request, bool* is_done);
    /// Looks for a control message. `rank` becomes -1 if there is none.
    int (*probe)(int* rank, int* count);
};

/// The module's only symbol.
extern const RunnelMpi runnel_mpi;
}
