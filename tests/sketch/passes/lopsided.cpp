#include "sketch/passes/lopsided.hpp"

#include <cctype>

namespace runnel::test {
namespace {

using Offset = std::array<int64_t, 3>;

struct Tap {
    Offset offset;
    /// A multiple of 1/64, so the shader and the reference have the same number.
    double weight;
    uint32_t factor;
};

std::vector<Tap> taps_of(const Lopsided& stencil) {
    const int r = stencil.radius;
    const int inner = std::min(r, 1);
    std::vector<Tap> taps{{{0, 0, 0}, 20 / 64.0, 3},         {{-r, 0, inner}, 13 / 64.0, 5},
                          {{r, -r, -r}, 11 / 64.0, 7},       {{-inner, r, 0}, 9 / 64.0, 11},
                          {{inner, inner, r}, 6 / 64.0, 13}, {{-r, -inner, 0}, 5 / 64.0, 17}};
    if (stencil.star) {
        taps.push_back({{}, 0, 19});
        for (size_t tap = 1; tap < taps.size(); ++tap) {
            taps[tap].offset = {};
            taps[tap].offset[tap % 3] = tap % 2 == 0 ? r : -r;
        }
    }
    for (Tap& tap : taps)
        std::fill(tap.offset.begin() + std::ssize(stencil.shape), tap.offset.end(), 0);
    return taps;
}

std::string toml_of(const Lopsided& stencil) {
    const std::string grid = format_text("shape = [{}]\n{}", fmt::join(stencil.shape, ", "),
                                         boundary_line(stencil.edges));
    return format_text(
        "[fields.u]\ntype = 'float'\n{0}\n[fields.hash]\ntype = 'uint'\n{0}\n"
        "[[step]]\nstencil = 'pass.glsl'\nradius = {1}\nwrites = ['u', 'hash']\n",
        grid, stencil.radius);
}

std::string glsl_of(const Lopsided& stencil) {
    const auto rank = std::ssize(stencil.shape);
    const std::array place{"cell", "cell.x + 3 * cell.y", "cell.x + 3 * cell.y + 5 * cell.z"};
    std::string code = format_text(
        "void update() {{\nint mark = {} + 7 * step_index;\n"
        "next.u = float(mark & 15) / 256.0;\nnext.hash = uint(mark);\n",
        place.at(rank - 1));
    for (const Tap& tap : taps_of(stencil)) {
        const char* scale = stencil.loops ? " * turn" : "";
        const std::string offsets = format_text(
            "{}{}",
            fmt::join(tap.offset.begin(), tap.offset.begin() + rank, scale + std::string(", ")),
            scale);
        code += format_text(
            "{0}{{ next.u += {1} * u({3}); next.hash += {2}u * hash({3}); }}\n",
            stencil.loops ? "for (int turn = 1; turn < 2 - step_index / 999; ++turn)" : "",
            tap.weight, tap.factor, offsets);
    }
    return code + "}\n";
}

struct Values {
    std::vector<double> u;
    std::vector<uint32_t> hash;
};

Values reference_step(const Lopsided& stencil, const Values& old, int step) {
    Offset size{1, 1, 1};
    std::copy(stencil.shape.rbegin(), stencil.shape.rend(), size.begin());
    const std::vector<Tap> taps = taps_of(stencil);
    Values next = old;
    for (int64_t index = 0; index < std::ssize(old.u); ++index) {
        const Offset cell{index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
        const int64_t mark = cell[0] + 3 * cell[1] + 5 * cell[2] + int64_t{7} * step;
        double u = static_cast<double>(mark % 16) / 256;
        auto hash = static_cast<uint32_t>(mark);
        for (const Tap& tap : taps) {
            int64_t source = 0;
            std::optional<int> constant;
            for (size_t axis = stencil.shape.size(); axis-- > 0;) {
                const int64_t at = cell[axis] + tap.offset[axis];
                source = source * size[axis] + fold(at, size[axis], stencil.edges[axis]);
                if (at >= 0 && at < size[axis]) continue;
                const std::string& edge = stencil.edges[axis][at < 0 ? 0 : 1];
                if (is_constant(edge)) constant = std::stoi(edge);
            }
            u += tap.weight * (constant ? *constant : old.u[source]);
            hash += tap.factor * (constant ? *constant : old.hash[source]);
        }
        next.u[index] = u;
        next.hash[index] = hash;
    }
    return next;
}

/// The depth that docs/sketches.md promises, when tuning asks for `wanted`.
int promised_depth(const Lopsided& stencil, int wanted) {
    const Shape& shape = stencil.shape;
    const int radius = stencil.radius;
    if (radius > (shape.size() < 3 ? 4 : 1) || std::ranges::min(shape) < std::max(radius, 1)) {
        return 1;
    }
    return radius == 0 || shape.size() == 1
               ? wanted
               : static_cast<int>(std::clamp<int64_t>(shape[0] / radius, 1, wanted));
}

/// A test of the fused kernel must not pass by falling back on the plain one.
void check_fusion(SketchRun& simulation, const Lopsided& stencil, const RunOptions& options) {
    if (options.backend != Backend::automatic) return;
    const int depth = simulation.passes().at(0).steps_per_pass;
    if (options.tuning.depth) {
        CHECK(depth == promised_depth(stencil, *options.tuning.depth));
    } else if (device().engine().strict()) {
        CHECK(depth >= promised_depth(stencil, 2));
    } else {
        return;
    }
    const bool ran_fused = std::ranges::any_of(simulation.shaders(), [](const auto& shader) {
        return shader.glsl.find("rn_march") != std::string::npos;
    });
    CHECK(ran_fused == (depth > 1));
}

}  // namespace

bool is_constant(const std::string& edge) {
    return std::isdigit(edge[0]) != 0;
}

std::string boundary_line(const std::vector<std::array<std::string, 2>>& edges) {
    const auto quoted = [](const std::string& edge) {
        return is_constant(edge) ? edge : '"' + edge + '"';
    };
    std::vector<std::string> axes;
    axes.reserve(edges.size());
    for (const auto& [low, high] : edges) {
        axes.push_back(format_text("{} = [{}, {}]", "xyz"[axes.size()], quoted(low), quoted(high)));
    }
    return format_text("boundary = {{ {} }}", fmt::join(axes, ", "));
}

int64_t fold(int64_t at, int64_t size, const std::array<std::string, 2>& edges) {
    if (at >= 0 && at < size) return at;
    const std::string& edge = edges[at < 0 ? 0 : 1];
    if (edge != "wrap" && edge != "mirror") return std::clamp<int64_t>(at, 0, size - 1);
    while (at < 0 || at >= size) {
        if (edge == "wrap") {
            at += at < 0 ? size : -size;
        } else {
            at = at < 0 ? -1 - at : 2 * size - 1 - at;
        }
    }
    return at;
}

Lopsided lopsided(const Shape& shape, int radius, const std::string& edge, int steps) {
    return {shape, radius, {shape.size(), {edge, edge}}, steps};
}

std::vector<RunOptions> every_backend(int depth) {
    return {{.backend = Backend::fragment},
            {.backend = Backend::compute},
            {.tuning = {.depth = depth}}};
}

void check_against_reference(const Lopsided& stencil, const std::vector<RunOptions>& runs) {
    INFO(toml_of(stencil) << "steps: " << stencil.steps << ", loops: " << stencil.loops);
    const HostArray u = random_array<float>(stencil.shape, 1);
    HostArray hash(DType::uint32, stencil.shape);
    std::ranges::generate(hash.values<uint32_t>(), std::mt19937(2));
    Values expected{doubles_of(u),
                    {hash.values<uint32_t>().begin(), hash.values<uint32_t>().end()}};
    for (int step = 0; step < stencil.steps; ++step)
        expected = reference_step(stencil, expected, step);

    const Sketch sketch = sketch_of(toml_of(stencil), {{"pass.glsl", glsl_of(stencil)}});
    for (const RunOptions& options : runs) {
        SketchRun simulation(device(), sketch, with_inputs({{"u", u}, {"hash", hash}}, options));
        const PassReport pass = simulation.passes().at(0);
        INFO(name_of(options.backend) << ", " << pass.form << " " << pass.steps_per_pass);
        simulation.step(stencil.steps);
        check_fusion(simulation, stencil, options);
        const HostArray hashes = simulation.read("hash");
        const auto first_wrong =
            std::ranges::mismatch(expected.hash, hashes.values<uint32_t>()).in1;
        CHECK(first_wrong - expected.hash.begin() == hashes.size());
        CHECK(worst_error(simulation.read("u"), expected.u) < 1e-5);
    }
}

}  // namespace runnel::test
