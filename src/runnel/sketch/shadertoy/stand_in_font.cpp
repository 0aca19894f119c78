#include "runnel/sketch/shadertoy/stand_in_font.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <string_view>

namespace runnel {
namespace {

constexpr int glyph_texels = 64;
/// The steps of the strokes' grid, and half a stroke's width, in characters.
constexpr float glyph_step_x = 0.075F;
constexpr float glyph_step_y = 0.08F;
constexpr float stroke_radius = 0.035F;

/// The strokes of the characters from '!' to '~', with spaces between them. A point is two digits:
/// x from 0 to 4, and y from 0 to 8. The baseline is at 2, and small letters reach to 6.
// clang-format off
constexpr std::array<std::string_view, 94> glyph_strokes{
    "2824 2222", "1816 3836", "1218 3238 0444 0646", "473818070615354443321203 2129",
    "0248 0717 3343", "4216172837360403122244", "2826", "38262432", "18262412", "2723 0644 0446",
    "2723 0545", "232211", "0545", "2222", "0248", "120307183847433212 1337", "172822 1232",
    "07183847460242", "07183847463525 354443321203", "32380444", "480805354443321203",
    "38180703123243443505", "084812", "15060718384746351504031232434435", "12324347381807061545",
    "2525 2222", "2525 232211", "470543", "0646 0444", "074503", "07183847462524 2222",
    "3436161444473818070312 1242", "022842 1434", "02083847463505 3544433202", "4738180703123243",
    "02082846442202", "48080242 0535", "480802 0535", "47381807031232434525", "0208 4248 0545",
    "1838 2822 1232", "4843321203", "0208 4804 1542", "080242", "0208254842", "02084248",
    "120307183847433212", "02083847463505", "120307183847433212 2442", "02083847463505 2542",
    "473818070615354443321203", "0848 2822", "080312324348", "082248", "0812253248", "0842 0248",
    "082548 2522", "08480242", "38181232", "0842", "18383212", "062846", "0141", "1827",
    "16364542 441403123243", "0802324345361605", "4536160503123243", "4842120305163645",
    "044445361605031242", "48281712 0636", "4616050413434641301001", "0802 0516364542",
    "162622 1232 2828", "26363120 1020 3838", "0802 3603 1442", "182822 1232",
    "0206 05162522 25364542", "0206 0516364542", "120305163645433212", "0006364543320202",
    "4046160503124242", "0206 04263645", "4616051434433202", "18132232 0636", "0603123243 4642",
    "062246", "0612243246", "0642 0246", "0622 4610", "06460242", "38272615242332", "2821",
    "18272635242312", "05163445"};
// clang-format on

std::string_view strokes_of(int code) {
    if (code == ' ') return "";
    // A box stands for each of the site's symbols and accented letters.
    return code < '!' || code > '~' ? "0208484202" : glyph_strokes.at(code - '!');
}

}  // namespace

std::array<float, 4> font_texel(int x, int y) {
    using Point = std::complex<float>;
    const std::string_view strokes = strokes_of(y / glyph_texels * 16 + x / glyph_texels);
    const auto point = [&](size_t at) {
        return Point(static_cast<float>(strokes[at] - '2') * glyph_step_x,
                     static_cast<float>(strokes[at + 1] - '5') * glyph_step_y);
    };
    const auto from_center = [](int at) {
        return (static_cast<float>(at % glyph_texels) + 0.5F) / glyph_texels - 0.5F;
    };
    const Point here(from_center(x), -from_center(y));
    Point away(1, 0);
    for (size_t at = 0; at + 3 < strokes.size(); at += 2) {
        if (strokes[at + 2] == ' ') {
            ++at;
            continue;
        }
        const Point along = point(at + 2) - point(at);
        const Point offset = here - point(at);
        const float dot = offset.real() * along.real() + offset.imag() * along.imag();
        const float share = dot > 0 ? std::min(dot / std::norm(along), 1.0F) : 0;
        if (std::norm(offset - share * along) < std::norm(away)) away = offset - share * along;
    }
    const float distance = std::abs(away) - stroke_radius;
    const Point direction = away / std::max(std::abs(away), 1e-6F);
    return {std::clamp(0.5F - distance * glyph_texels, 0.0F, 1.0F), 0.5F + direction.real() / 2,
            0.5F - direction.imag() / 2, std::min(0.5F + distance, 1.0F)};
}

}  // namespace runnel
