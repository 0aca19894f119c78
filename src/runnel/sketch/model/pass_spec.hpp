#pragma once

#include <array>
#include <map>
#include <variant>
#include <vector>

#include "runnel/glsl/pipeline.hpp"
#include "runnel/glsl/source_text.hpp"
#include "runnel/sketch/model/formula.hpp"

namespace runnel {

/// The kinds of pass that have GLSL.
enum class PassKind { stencil, map, pairs, compute, fragment, neighbors, shadertoy };

/// The user's code has a `pair()`, whose results are summed.
inline bool sums_pairs(PassKind kind) {
    return kind == PassKind::pairs || kind == PassKind::neighbors;
}

/// The user's code has the shader's `main`, or Shadertoy's stand-in for it.
inline bool is_raw(PassKind kind) {
    return kind == PassKind::compute || kind == PassKind::fragment || kind == PassKind::shadertoy;
}

/// A pass that runs the user's GLSL on every cell.
struct CodePassSpec {
    PassKind kind = PassKind::stencil;
    SourceText code;
    Formula radius;
    /// Fields that the pass changes at any cell.
    std::vector<std::string> scatters;
    /// The shape of the pass's grid, in NumPy order, if it only scatters.
    std::vector<Formula> over;
    /// A field of the set that `other` ranges over. If empty, the pass's elements meet each other.
    std::string others;
    /// The field that `over` names, if it is not a shape.
    std::string over_field;
    /// The populations in which the code may give birth.
    std::vector<std::string> spawns;
    /// The code may end its own particle's life.
    bool kills = false;
};

/// A sum over the particles within a cutoff. Unused axes have a box of 0, and are not periodic.
struct NeighborsPassSpec : CodePassSpec {
    /// The field that holds the positions.
    std::string position;
    Formula cutoff;
    /// x first.
    std::array<Formula, 3> box;
    std::array<bool, 3> periodic{};

    /// The positions that are sorted into bins.
    const std::string& listed_position() const { return others.empty() ? position : others; }
};

struct ChannelMedia;

/// One of a Shadertoy pass's `iChannel`s: a field, or media, or nothing.
struct Channel {
    /// Empty unless a field is bound.
    std::string field;
    TextureSampling sampling;
    /// Row 0 lies at the texture's top, where y is 1.
    bool upright = true;
    bool srgb = false;
    /// The field is the six faces of a cube, one above the other.
    bool is_cube = false;
    /// Media that is no part of the state, such as a video; see shadertoy/channel_media.hpp.
    std::shared_ptr<const ChannelMedia> media;
};

struct ShadertoyPassSpec : CodePassSpec {
    std::array<Channel, 4> channels;
    /// The pass draws the picture, and not one of the buffers.
    bool is_image = false;
    /// The pass draws the six faces of a cube, one above the other.
    bool is_cube = false;
};

struct Sketch;

/// A pass that runs an op. The fields that it writes take the op's results.
struct OpPassSpec {
    std::string op;
    /// Fields, in the order that the op takes them.
    std::vector<std::string> inputs;
    std::map<std::string, std::variant<bool, std::string, Formula, std::vector<Formula>>> options;
    /// The op's own sketch, if it is written as one.
    std::shared_ptr<const Sketch> sketch;
};

struct PassSpec;

/// Passes that repeat together.
struct GroupSpec {
    std::vector<PassSpec> members;
};

struct PassSpec {
    std::string name;
    Origin origin;
    std::vector<std::string> writes;
    std::variant<CodePassSpec, NeighborsPassSpec, ShadertoyPassSpec, OpPassSpec, GroupSpec> body;
    Formula repeat{1};
    /// The pass runs in the steps whose index is a multiple of this.
    Formula every{1};
    /// For a group, the condition on metrics that ends its repeats. `repeat` is then their limit.
    std::optional<Formula> until;

    /// The body if it is a `Body` or derives from one, and otherwise null.
    template <typename Body>
    const Body* as() const {
        return std::visit(
            []<typename Held>(const Held& held) -> const Body* {
                if constexpr (std::is_base_of_v<Body, Held>) return &held;
                return nullptr;
            },
            body);
    }
};

}  // namespace runnel
