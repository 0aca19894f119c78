#pragma once

#include <stdexcept>

namespace runnel {

/// Base of everything Runnel throws on purpose. The message is written for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The request cannot be run as given: bad usage, a bad file, a shader that does not compile.
class InputError : public Error {
public:
    using Error::Error;
};

/// The request was sound, but running it failed.
class RunError : public Error {
public:
    using Error::Error;
};

}  // namespace runnel
