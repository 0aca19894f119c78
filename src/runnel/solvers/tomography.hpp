#pragma once

#include <span>

#include "runnel/compute/engine.hpp"

// Parallel-beam CT in single precision, laid out as in scikit-image. A sinogram has a row for each
// detector and a column for each angle. With places counted from index floor(n / 2), and y down,
// the pixel (x, y) falls on the detector x cos(angle) - y sin(angle).

namespace runnel {

enum class Interpolation {
    automatic,  ///< `texture` on a GPU if the data fit one, and otherwise `exact`.
    texture,    ///< By the texture units, whose weights may have only 8 bits.
    exact,
};

/// `count` angles in degrees, evenly from 0 up to 180.
Array even_angles(Device& device, int64_t count);
std::vector<double> even_angles(int64_t count);
/// Waits for a vector of angles. Error messages start with `op`.
std::vector<double> download_angles(Device& device, const char* op, const Array& degrees);

struct RadonOptions {
    /// The number of detectors, a pixel apart. The default is the image's longer side.
    std::optional<int64_t> detectors;
    Interpolation interpolation = Interpolation::automatic;
};

Array radon(Device& device, const Array& image, const Array& degrees,
            const RadonOptions& options = {});
/// The same with angles on the host, which saves waiting for them.
Array radon(Device& device, const Array& image, std::span<const double> degrees,
            const RadonOptions& options = {});

enum class IradonMethod { fbp, sirt };
enum class IradonFilter { ramp, shepp_logan, hann, none };

struct IradonOptions {
    /// The image's side; by default the number of detectors.
    std::optional<int64_t> size;
    IradonMethod method = IradonMethod::fbp;
    /// The filter of filtered back-projection, which weights each angle by its share of the half
    /// turn.
    IradonFilter filter = IradonFilter::ramp;
    /// The number of SIRT iterations.
    int64_t iterations = 100;
    bool nonnegative = false;
    Interpolation interpolation = Interpolation::automatic;
};

/// Pixels outside the circle that every angle sees are 0. Angles that can only be radians are
/// refused.
Array iradon(Device& device, const Array& sinogram, const Array& degrees,
             const IradonOptions& options = {});
Array iradon(Device& device, const Array& sinogram, std::span<const double> degrees,
             const IradonOptions& options = {});

}  // namespace runnel
