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

/// An index or an axis is out of range. These four become Python's exceptions of the same names.
class IndexError : public InputError {
public:
    using InputError::InputError;
};

/// A function does not take this dtype.
class TypeError : public InputError {
public:
    using InputError::InputError;
};

/// A plain integer does not fit the dtype of the array that it meets.
class OverflowError : public InputError {
public:
    using InputError::InputError;
};

/// A matrix is not square, is singular or is not positive definite, or an iteration did not
/// converge.
class LinAlgError : public InputError {
public:
    using InputError::InputError;
};

/// The request was sound, but running it failed.
class RunError : public Error {
public:
    using Error::Error;
};

}  // namespace runnel
