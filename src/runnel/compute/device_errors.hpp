#pragma once

#include <functional>
#include <map>
#include <optional>

#include "runnel/compute/kernel.hpp"

namespace runnel {

/// Errors that only a kernel can detect, such as an index out of range. The first kernel to find
/// one claims a small record on the device (see compute/errors.glsl). The host reads the record
/// when it waits for the device anyway, so checking adds no round trip.
class DeviceErrors {
public:
    /// The words that a kernel may store after claiming the record.
    using Details = std::array<int32_t, 8>;
    /// Throws the exception that describes a kernel's error.
    using Thrower = std::function<void(const Details&)>;

    /// The record has at least `min_words` words; those after the details are the owner's to use.
    explicit DeviceErrors(std::shared_ptr<gl::Context> context, int64_t min_words = 0)
        : context_(std::move(context)), min_words_(min_words) {}

    /// Registers a source of errors, and returns the arguments that let its kernel report one.
    Arguments watch(Thrower thrower);
    /// The same for an error that is just a RunError with this message.
    Arguments watch(const std::string& message);

    /// Throws the recorded error, if any, each time until the record is cleared. It waits for the
    /// device unless nothing is being watched.
    void check();
    /// Like `check`, but an error is thrown only once, for work that is then undone.
    void check_once();

    /// Like `check`, but it also clears the record and forgets all sources.
    void check_and_reset();
    /// The record, which is allocated on first use.
    const Array& record();

private:
    Arguments arguments_for(size_t source);

    std::shared_ptr<gl::Context> context_;
    int64_t min_words_;
    std::optional<Array> record_;
    std::vector<Thrower> sources_;
    std::map<std::string, size_t> source_of_message_;
};

}  // namespace runnel
