// The rules are those of Web Audio's AnalyserNode with its default settings, read 60 times a
// second.
#include "runnel/sketch/shadertoy/audio_channel.hpp"

#include <array>
#include <cmath>
#include <complex>
#include <map>
#include <numbers>

#include "runnel/io/pictures/video_reader.hpp"

namespace runnel {
namespace {

constexpr int audio_bins = 512;
constexpr int audio_window = 2048;
constexpr int readings_a_second = 60;
constexpr double spectrum_smoothing = 0.8;
/// Smoothing takes in every earlier reading, but after this many the loudest has faded from view.
constexpr int smoothed_readings = 64;
constexpr double min_decibels = -100;
constexpr double max_decibels = -30;

using AudioWindow = std::array<float, audio_window>;
/// Gives the samples before the one of this index.
using WindowReader = std::function<AudioWindow(int64_t end)>;

/// A radix-2 transform in place. `roots` has the first half of the roots of unity.
void fourier_transform(std::vector<std::complex<double>>& values,
                       const std::vector<std::complex<double>>& roots) {
    const size_t count = values.size();
    for (size_t index = 1, reversed = 0; index < count; ++index) {
        size_t bit = count / 2;
        for (; (reversed & bit) != 0; bit /= 2) reversed ^= bit;
        reversed |= bit;
        if (index < reversed) std::swap(values[index], values[reversed]);
    }
    for (size_t half = 1; half < count; half *= 2) {
        for (size_t first = 0; first < count; first += 2 * half) {
            for (size_t at = 0; at < half; ++at) {
                const auto odd = values[first + half + at] * roots[at * (count / 2 / half)];
                values[first + half + at] = values[first + at] - odd;
                values[first + at] += odd;
            }
        }
    }
}

/// The level of a byte that is cut from this number. NaN gives 0.
float byte_level(double number) {
    return number > 0 ? static_cast<float>(std::floor(std::min(number, 255.0)) / 255) : 0;
}

class AudioAnalyser {
public:
    explicit AudioAnalyser(WindowReader read) : read_(std::move(read)) {
        for (int index = 0; index < audio_window; ++index) {
            const double angle = 2 * std::numbers::pi * index / audio_window;
            blackman_.push_back(0.42 - 0.5 * std::cos(angle) + 0.08 * std::cos(2 * angle));
            if (index < audio_window / 2) roots_.push_back(std::polar(1.0, -angle));
        }
    }

    const HostArray* operator()(double time) {
        // The slack keeps a frame's rounded time from falling short of its reading.
        const auto now =
            static_cast<int64_t>(std::clamp(time, 0.0, 1e12) * readings_a_second + 1e-5);
        if (shown_ == now) return nullptr;
        const int64_t oldest = std::max<int64_t>(0, now - smoothed_readings + 1);
        std::erase_if(spectra_,
                      [&](const auto& kept) { return kept.first < oldest || kept.first > now; });
        Spectrum smoothed{};
        for (int64_t reading = oldest; reading <= now; ++reading) {
            if (!spectra_.contains(reading)) spectra_.emplace(reading, spectrum_of(reading));
            const Spectrum& spectrum = spectra_.at(reading);
            for (size_t bin = 0; bin < audio_bins; ++bin)
                smoothed[bin] = std::lerp(spectrum[bin], smoothed[bin], spectrum_smoothing);
        }
        const AudioWindow samples = window_of(now);
        const std::span<float> texels = texels_.values<float>();
        for (size_t bin = 0; bin < audio_bins; ++bin) {
            const double decibels = 20 * std::log10(smoothed[bin]);
            texels[bin] =
                byte_level(255 * (decibels - min_decibels) / (max_decibels - min_decibels));
            texels[audio_bins + bin] = byte_level(128 * (1.0 + samples[bin]));
        }
        shown_ = now;
        return &texels_;
    }

private:
    using Spectrum = std::array<double, audio_bins>;

    AudioWindow window_of(int64_t reading) const {
        return read_(reading * (audio_sample_rate / readings_a_second));
    }

    Spectrum spectrum_of(int64_t reading) const {
        const AudioWindow samples = window_of(reading);
        std::vector<std::complex<double>> values(audio_window);
        for (size_t at = 0; at < audio_window; ++at) values[at] = samples[at] * blackman_[at];
        fourier_transform(values, roots_);
        Spectrum spectrum{};
        for (size_t bin = 0; bin < audio_bins; ++bin)
            spectrum[bin] = std::abs(values[bin]) / audio_window;
        return spectrum;
    }

    WindowReader read_;
    std::vector<double> blackman_;
    std::vector<std::complex<double>> roots_;
    /// The magnitudes of the recent readings, before smoothing.
    std::map<int64_t, Spectrum> spectra_;
    int64_t shown_ = -1;
    HostArray texels_{DType::float32, {2, audio_bins}};
};

/// Reads a file in parts at fixed places, and keeps only three. Seeking in compressed sound is not
/// exact, so each window always comes from the same part, however playing got there.
class AudioFileWindows {
public:
    explicit AudioFileWindows(AudioFile file) : file_(std::move(file)) {}

    AudioWindow read(int64_t end) {
        const int64_t index = end / audio_sample_rate / part_seconds;
        if (index != current_) {
            const bool is_last = static_cast<double>((index + 1) * part_seconds) > file_.seconds;
            const int64_t next = is_last ? 0 : index + 1;
            std::erase_if(parts_, [&](const auto& part) {
                return part.first != next && part.first != index && part.first != index - 1;
            });
            for (const int64_t part : {index, next}) {
                parts_.try_emplace(part, file_, audio_sample_rate, first_second(part),
                                   part_seconds + 1);
            }
            current_ = index;
        }
        const std::vector<float>& samples = parts_.at(index).samples();
        const int64_t first = end - audio_window - first_second(index) * audio_sample_rate;
        AudioWindow window{};
        for (int64_t at = std::max<int64_t>(0, -first); at < audio_window; ++at)
            window[at] = samples[first + at];
        return window;
    }

private:
    static constexpr int64_t part_seconds = 10;

    /// A part starts a second early, for its first windows, and for the decoder to settle.
    static int64_t first_second(int64_t part) {
        return std::max<int64_t>(0, part * part_seconds - 1);
    }

    AudioFile file_;
    std::map<int64_t, AudioPart> parts_;
    int64_t current_ = -1;
};

ChannelMedia analysed_media(double duration, std::function<ChannelMedia::Player()> open) {
    return {
        {TextureShape::flat, audio_bins, 2}, ChannelMedia::Format::red, duration, std::move(open)};
}

}  // namespace

ChannelMedia audio_media(const std::filesystem::path& path) {
    const AudioFile file = probe_audio(path);
    return analysed_media(file.seconds, [file] {
        return AudioAnalyser(
            std::bind_front(&AudioFileWindows::read, std::make_shared<AudioFileWindows>(file)));
    });
}

ChannelMedia synthetic_audio_media(std::function<float(int64_t index)> sample) {
    const WindowReader read = [sample_at = std::move(sample)](int64_t end) {
        AudioWindow window{};
        for (int at = 0; at < audio_window; ++at) window[at] = sample_at(end - audio_window + at);
        return window;
    };
    return analysed_media(ChannelMedia::endless, [read] { return AudioAnalyser(read); });
}

}  // namespace runnel
