#include "runnel/core/named.hpp"
#include "runnel/core/option_values.hpp"
#include "runnel/registry/op_declarations.hpp"
#include "runnel/solvers/poisson.hpp"

namespace runnel {
namespace {

/// Reads "value=1", "derivative" or "robin=A:B:G". It gives nothing for "wrap".
std::optional<PoissonSide> parse_side(std::string_view text) {
    const size_t equals = text.find('=');
    const std::string kind = lower_case(trim(text.substr(0, equals)));
    std::vector<double> numbers;
    if (equals != std::string_view::npos) {
        for (const std::string_view part : split(text.substr(equals + 1), ':'))
            numbers.push_back(parse_finite(trim(part)));
    }
    const double target = numbers.empty() ? 0 : numbers.back();
    if (kind == "wrap" && numbers.empty()) return std::nullopt;
    if (listed("mirror clamp", kind) && numbers.empty()) return PoissonSide{0, 1, 0};
    if (kind == "value" && numbers.size() <= 1) return PoissonSide{1, 0, target};
    if (kind == "derivative" && numbers.size() <= 1) return PoissonSide{0, 1, target};
    if (kind == "robin" && numbers.size() == 3) {
        const double sign = numbers[0] + numbers[1] < 0 ? -1 : 1;
        return PoissonSide{sign * numbers[0], sign * numbers[1], sign * target};
    }
    throw_input_error("a side is wrap, mirror, value=G, derivative=G or robin=A:B:G, not '{}'",
                      text);
}

/// Reads one side for both, or the low and the high one.
void parse_sides(const std::string& option, const std::string& text, PoissonAxis& axis) try {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.empty() || parts.size() > 2)
        throw_input_error("give one side or two, not '{}'", text);
    const std::optional<PoissonSide> low = parse_side(parts.front());
    const std::optional<PoissonSide> high = parse_side(parts.back());
    if (low.has_value() != high.has_value())
        throw_input_error("an axis wraps on both sides or on neither");
    axis.wraps = !low;
    axis.sides = {low.value_or(PoissonSide{}), high.value_or(PoissonSide{})};
} catch (const InputError& error) {
    throw_input_error("poisson: '{}': {}", option, error.what());
}

std::array<PoissonAxis, 3> poisson_axes(const Options& options, size_t rank) {
    const std::vector<double> spacing = options.list<double>("spacing");
    if (spacing.size() != 1 && spacing.size() != rank) {
        throw_input_error("poisson: give one spacing, or one for each of the {} axes of f, not {}",
                          rank, spacing.size());
    }
    std::array<PoissonAxis, 3> axes;
    for (size_t at = 0; at < axes.size(); ++at) {
        const std::string name(1, "xyz"[at]);
        const bool has_own = options.text(name) != "boundary";
        if (has_own && at >= rank)
            throw_input_error("poisson: f has no {} axis; x is its last, and y the one before",
                              name);
        if (at >= rank) continue;
        axes[at].spacing = spacing.size() == 1 ? spacing[0] : spacing[rank - 1 - at];
        parse_sides("boundary", options.text("boundary"), axes[at]);
        if (has_own) parse_sides(name, options.text(name), axes[at]);
    }
    return axes;
}

OpResult run_poisson(Device& device, OpInputs in, const Options& options, Backend /*backend*/) {
    const PoissonResult solved =
        poisson(device, in[0],
                {poisson_axes(options, in[0].shape().size()), options.get<double>("shift"),
                 options.get<PoissonMethod>("method"), options.find<double>("tol"),
                 options.get<int>("max-cycles"),
                 in.size() > 1 ? std::optional(in[1]) : std::nullopt, options.get<int>("order")});
    OpResult result{{solved.u, scalar_array(device, solved.residual),
                     scalar_array(device, static_cast<int32_t>(solved.cycles))},
                    solved.method == PoissonMethod::fft ? "fft" : "multigrid"};
    if (solved.excess != 0) {
        result.notes.push_back(format_text(
            "poisson: no side holds a value, so there is a solution only if f balances the flux "
            "through the sides; its mean is off by {:.6g}, which was subtracted",
            solved.excess));
    }
    return result;
}

}  // namespace

Op poisson_op() {
    const auto sides_option = [](const char* name, const char* doc, const char* default_text) {
        return OptionSpec{name, doc, OptionType::text, std::string(default_text)};
    };
    Op op{
        "poisson",
        "Solve laplace(u) - shift * u = f on a grid",
        {vector_input("f", "The right side, at the cells' centres, with 1 to 3 axes"),
         vector_input("guess", "Where multigrid starts; default: zero", false)},
        {"u", "residual", "cycles"},
        {sides_option("boundary",
                      "SIDE or LOW,HIGH: wrap, mirror, value=G, derivative=G or robin=A:B:G",
                      "value=0"),
         sides_option("x", "The sides of the last axis", "boundary"),
         sides_option("y", "The sides of the axis before it", "boundary"),
         sides_option("z", "The sides of the first of three axes", "boundary"),
         {"spacing", "One, or one for each axis in the array's order; default 1", OptionType::reals,
          std::vector{1.0}},
         {"shift", "0 or more", OptionType::real, 0.0},
         integer_option("order", "Of the stencil: 2, or with sides that wrap or mirror 4, 6 or 8",
                        2),
         choice_option("method", {"auto", "multigrid", "fft"}),
         {"tol", "The relative residual; default: 1e-10, 1e-6 in float32, or what rounding allows",
          OptionType::real},
         integer_option("max-cycles", "It is an error to need more", PoissonOptions{}.max_cycles)},
        run_poisson};
    op.takes_field_boundary = true;
    return op;
}

}  // namespace runnel
