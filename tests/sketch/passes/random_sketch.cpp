#include "sketch/passes/random_sketch.hpp"

#include <bit>

#include "support/numbers.hpp"

namespace runnel::test {
namespace {

using Cell = std::array<int64_t, 3>;

class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    /// The standard's distributions differ between libraries, and a seed must name one sketch.
    int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
    bool one_in(int odds) { return between(1, odds) == 1; }
    size_t index(size_t size) { return engine_() % size; }
    template <typename T>
    T among(std::initializer_list<T> options) {
        return *(options.begin() + index(options.size()));
    }

private:
    std::mt19937 engine_;
};

RandomSketch::Field random_field(Dice& dice, size_t number, size_t rank, bool doubles,
                                 bool halves) {
    using Type = std::pair<const char*, int>;
    const auto [type, components] =
        doubles ? dice.among<Type>({{"double", 1}, {"double", 1}, {"dvec2", 2}})
                : dice.among<Type>({{"float", 1},
                                    {"float", 1},
                                    {"float", 1},
                                    {"float", 1},
                                    {"vec2", 2},
                                    {"vec3", 3},
                                    {"float[2]", 2}});
    RandomSketch::Field field{format_text("f{}", number), type, components,
                              halves && !dice.one_in(3)};
    while (field.edges.size() < rank) {
        const auto side = [&] { return dice.among<std::string>({"clamp", "mirror", "1", "2"}); };
        field.edges.push_back(dice.one_in(3) ? std::array<std::string, 2>{"wrap", "wrap"}
                                             : std::array{side(), side()});
    }
    return field;
}

RandomSketch::Term random_term(Dice& dice, const RandomSketch& sketch, int radius, bool star) {
    RandomSketch::Term term{dice.between(5, 15) / 64.0, dice.index(sketch.fields.size())};
    term.component = dice.between(0, sketch.fields[term.field].components - 1);
    const size_t arm = dice.index(sketch.shape.size());
    for (size_t axis = 0; axis < sketch.shape.size(); ++axis)
        term.offset.at(axis) = star && axis != arm ? 0 : dice.between(-radius, radius);
    return term;
}

RandomSketch::Pass random_pass(Dice& dice, const RandomSketch& sketch, int max_radius) {
    RandomSketch::Pass pass{dice.one_in(6) ? 0 : dice.between(1, max_radius),
                            dice.one_in(6) ? 2 : 1, dice.one_in(6), dice.one_in(6)};
    const bool star = dice.one_in(2);
    const size_t first = dice.index(sketch.fields.size());
    for (size_t count = dice.between(1, 2); pass.results.size() < count;) {
        RandomSketch::Result result{(first + pass.results.size()) % sketch.fields.size()};
        const RandomSketch::Field& field = sketch.fields[result.field];
        const size_t source = dice.one_in(2) ? first : dice.index(sketch.fields.size());
        if (source != result.field && sketch.fields[source].type == field.type && dice.one_in(2))
            result.copy_of = source;
        result.builds_on_old = dice.one_in(3);
        result.draws = dice.one_in(4);
        result.terms.resize(field.components);
        for (std::vector<RandomSketch::Term>& terms : result.terms) {
            for (int left = dice.between(1, 3); left > 0; --left)
                terms.push_back(random_term(dice, sketch, pass.radius, star));
        }
        pass.results.push_back(std::move(result));
    }
    return pass;
}

std::string component_of(const RandomSketch::Field& field, int component) {
    return field.components == 1 ? "" : format_text("[{}]", component);
}

std::string glsl_of(const RandomSketch& sketch, const RandomSketch::Pass& pass, size_t number) {
    const auto rank = std::ssize(sketch.shape);
    std::string code = format_text(
        "struct Mark {{ int count; }};\nconst int count = {};\nint x = 3 * cell.y;\n"
        "Mark mark() {{ return Mark(cell.x + x + {} + 7 * step_index + 2 * repeat_index + count); "
        "}}"
        "\nvoid update() {{\nint turn = 1;\n{}",
        number, rank == 3 ? "5 * cell.z" : "0",
        pass.returns_early ? "if (mark().count % 5 == 0) return;\n" : "");
    const std::string scale = pass.computes_offsets ? " * turn" : "";
    for (const RandomSketch::Result& result : pass.results) {
        const RandomSketch::Field& field = sketch.fields[result.field];
        if (result.copy_of) {
            code += format_text("next.{} = {};\n", field.name, sketch.fields[*result.copy_of].name);
            continue;
        }
        std::vector<std::string> sums;
        for (const std::vector<RandomSketch::Term>& terms : result.terms) {
            std::string sum = "float(mark().count & 15) / 64.0";
            if (result.draws && sums.empty()) sum += " + 0.125 * random()";
            if (result.builds_on_old) {
                sum += format_text(" + 0.25 * next.{}{}", field.name,
                                   component_of(field, static_cast<int>(sums.size())));
            }
            for (const auto& [weight, read, component, offset] : terms) {
                sum += format_text(" + {} * {}({}{}){}", weight, sketch.fields[read].name,
                                   fmt::join(offset.begin(), offset.begin() + rank, scale + ", "),
                                   scale, component_of(sketch.fields[read], component));
            }
            sums.push_back(sum);
        }
        code += format_text("next.{} = {}({});\n", field.name, field.type, fmt::join(sums, ", "));
    }
    return code + "}\n";
}

/// The sketch's fields on the host, and the steps that change them.
class Reference {
public:
    explicit Reference(const RandomSketch& sketch) : sketch_(sketch) {
        std::copy(sketch.shape.rbegin(), sketch.shape.rend(), size_.begin());
        for (const auto& [name, values] : sketch.start()) values_.push_back(doubles_of(values));
    }

    void step(int step) {
        for (size_t place = 0; place <= sketch_.passes.size(); ++place) {
            if (sketch_.recorder_place == place) record(step);
            if (place == sketch_.passes.size()) break;
            for (int turn = 0; turn < sketch_.passes[place].repeat; ++turn) run(place, step, turn);
        }
    }

    std::map<std::string, std::vector<double>> fields() const {
        std::map<std::string, std::vector<double>> named;
        for (size_t field = 0; field < values_.size(); ++field)
            named[sketch_.fields[field].name] = values_[field];
        if (sketch_.recorder_place) named["traces"] = traces_;
        return named;
    }

private:
    void record(int step) {
        for (const int64_t x : {0, 1})
            traces_.at(int64_t{2} * step + x) = read({1, sketch_.recorded, 0, {}}, {3 * x, 2, 0});
    }

    double read(const RandomSketch::Term& term, const Cell& cell) const {
        const RandomSketch::Field& field = sketch_.fields[term.field];
        int64_t source = 0;
        std::optional<double> constant;
        for (size_t axis = sketch_.shape.size(); axis-- > 0;) {
            const int64_t at = cell.at(axis) + term.offset.at(axis);
            source = source * size_.at(axis) + fold(at, size_.at(axis), field.edges[axis]);
            const std::string& edge = field.edges[axis][at < 0 ? 0 : 1];
            if ((at < 0 || at >= size_.at(axis)) && is_constant(edge)) constant = std::stod(edge);
        }
        return constant.value_or(values_[term.field][source * field.components + term.component]);
    }

    void run(size_t place, int step, int turn) {
        constexpr uint32_t first_step_pass = 1024;
        const RandomSketch::Pass& pass = sketch_.passes[place];
        const size_t number = place + (sketch_.recorder_place.value_or(SIZE_MAX) <= place ? 1 : 0);
        std::vector<std::vector<double>> next = values_;
        for (int64_t index = 0; index < element_count(sketch_.shape); ++index) {
            const Cell cell{index % size_[0], index / size_[0] % size_[1],
                            index / size_[0] / size_[1]};
            const int64_t mark = cell[0] + 3 * cell[1] + 5 * cell[2] + int64_t{7} * step +
                                 int64_t{2} * turn + static_cast<int64_t>(place);
            if (pass.returns_early && mark % 5 == 0) continue;
            const auto draws =
                philox({static_cast<uint32_t>(index), 0, static_cast<uint32_t>(step),
                        static_cast<uint32_t>((first_step_pass + number) << 20U) + turn},
                       {});
            const auto* draw = draws.begin();
            for (const RandomSketch::Result& result : pass.results) {
                const RandomSketch::Field& field = sketch_.fields[result.field];
                for (int component = 0; component < field.components; ++component) {
                    double& value = next[result.field][index * field.components + component];
                    value = static_cast<double>(mark % 16) / 64 +
                            (result.builds_on_old ? 0.25 * value : 0);
                    for (const RandomSketch::Term& term : result.terms[component])
                        value += term.weight * read(term, cell);
                    if (result.copy_of) {
                        value = read({1, *result.copy_of, component, {}}, cell);
                    } else if (result.draws && component == 0) {
                        value += 0.125 * uniform_from(*draw++);
                    }
                    if (field.half) value = nearest_half(value);
                }
            }
        }
        values_ = std::move(next);
    }

    /// The first 24 significant bits of a draw, short of those that follow its own word.
    static double uniform_from(uint32_t word) {
        const int dropped = std::max(0, static_cast<int>(std::bit_width(word)) - 24);
        return std::ldexp(word >> dropped, dropped - 32);
    }

    const RandomSketch& sketch_;
    Cell size_{1, 1, 1};
    std::vector<std::vector<double>> values_;
    std::vector<double> traces_ = std::vector<double>(size_t{2} * RandomSketch::max_steps);
};

}  // namespace

RandomSketch::RandomSketch(unsigned seed) {
    Dice dice(seed);
    // A strip is up to 256 cells wide, and in 3-D 32 by 32.
    shape = dice.one_in(3)
                ? Shape{dice.between(8, 11), dice.among({5, 8, 37}), dice.among({7, 8, 12, 36})}
                : Shape{dice.between(12, 25), dice.among({9, 12, 14, 16, 67, 264})};
    const int max_radius = shape.size() == 3 ? dice.among({1, 1, 1, 4}) : dice.among({1, 1, 2, 4});
    const bool doubles = dice.one_in(8);
    const bool halves = !doubles && dice.one_in(4);
    for (size_t count = dice.between(2, 3); fields.size() < count;)
        fields.push_back(random_field(dice, fields.size(), shape.size(), doubles, halves));
    for (size_t count = dice.between(1, 3); passes.size() < count;)
        passes.push_back(random_pass(dice, *this, max_radius));
    recorded = passes.front().results.front().field;
    if (dice.one_in(3) && !fields[recorded].type.ends_with(']'))
        recorder_place = dice.index(passes.size() + 1);
}

std::string RandomSketch::toml() const {
    std::string text;
    for (const Field& field : fields) {
        text += format_text("[fields.{}]\ntype = '{}'\nshape = [{}]\n{}\nstorage = '{}'\n",
                            field.name, field.type, fmt::join(shape, ", "),
                            boundary_line(field.edges), field.half ? "half" : "full");
    }
    if (recorder_place)
        text += format_text("[fields.traces]\ntype = 'double'\nshape = [{}, 2]\n", max_steps);
    for (size_t place = 0; place <= passes.size(); ++place) {
        if (recorder_place == place) text += "[[step]]\nmap = 'record.glsl'\nwrites = ['traces']\n";
        if (place == passes.size()) break;
        std::vector<std::string> written;
        for (const Result& result : passes[place].results)
            written.push_back(fields[result.field].name);
        text += format_text(
            "[[step]]\nstencil = 'p{}.glsl'\nradius = {}\nrepeat = {}\n"
            "writes = ['{}']\n",
            place, passes[place].radius, passes[place].repeat, fmt::join(written, "', '"));
    }
    return text;
}

Files RandomSketch::files() const {
    Files all{
        {"record.glsl", format_text("void update() {{ if (cell.y == step_index) next.traces = "
                                    "{}.at(3 * cell.x, 2{}){}; }}",
                                    fields[recorded].name, shape.size() == 3 ? ", 0" : "",
                                    component_of(fields[recorded], 0))}};
    for (size_t place = 0; place < passes.size(); ++place)
        all[format_text("p{}.glsl", place)] = glsl_of(*this, passes[place], place);
    return all;
}

std::map<std::string, HostArray> RandomSketch::start() const {
    std::map<std::string, HostArray> arrays;
    for (const Field& field : fields) {
        Shape whole = shape;
        if (field.components > 1) whole.push_back(field.components);
        HostArray values = random_array<double>(whole, static_cast<unsigned>(arrays.size()));
        // Every type holds these exactly.
        for (double& value : values.values<double>()) value = nearest_half(value);
        arrays.emplace(field.name, convert(values, field.type.starts_with('d') ? DType::float64
                                                                               : DType::float32));
    }
    return arrays;
}

std::map<std::string, std::vector<double>> RandomSketch::expected(int steps) const {
    Reference reference(*this);
    for (int step = 0; step < steps; ++step) reference.step(step);
    return reference.fields();
}

double RandomSketch::tolerance() const {
    // A float's rounding can tip a result to the next half, which near 2 is 0.002 away. A small
    // draw has digits that the reference leaves out.
    return std::ranges::any_of(fields, &Field::half) ? 4e-3
           : fields[0].type.starts_with('d')         ? 1e-10
                                                     : 2e-6;
}

}  // namespace runnel::test
