#include "runnel/io/formats/xyz_frame.hpp"

#include "runnel/core/named.hpp"
#include "runnel/io/arrays/array_builder.hpp"

namespace runnel {
namespace {

/// Some of an output's components, as a property of the atoms.
struct WrittenProperty {
    std::string name;
    size_t output = 0;
    IndexRange components;
    /// A vector in the plane gains a z of 0, since other programs expect three components.
    bool gains_z = false;
};

int64_t components_in(const ArrayOutput& output) {
    return output.values.shape.size() > 1 ? output.values.shape[1] : 1;
}

/// The components that make a vector in space, or 0. Any after them must have names.
int64_t vector_components(const ArrayOutput& output) {
    const int64_t components = components_in(output);
    const std::vector<std::string>& columns = output.geometry.columns;
    if (std::ssize(columns) != components || components < 3)
        return components == 2 || components == 3 ? components : 0;
    const auto is_along = [&](size_t column, char axis) {
        return lower_case(columns[column]).ends_with(axis);
    };
    if (!is_along(0, 'x') || !is_along(1, 'y')) return components == 3 ? 3 : 0;
    return is_along(2, 'z') ? 3 : 2;
}

bool holds_positions(const ArrayOutput& output) {
    return output.geometry.positions && output.geometry.positions->is_own;
}

/// The output that is written as `pos`, if there is one.
const ArrayOutput* positions_among(const std::vector<ArrayOutput>& outputs) {
    const auto stated = std::ranges::find_if(outputs, holds_positions);
    if (stated != outputs.end() && components_in(*stated) > 1) return &*stated;
    const auto likely = std::ranges::find_if(outputs, [](const ArrayOutput& output) {
        return output.options.atom_property == "pos" && vector_components(output) > 0;
    });
    return likely != outputs.end() ? &*likely : nullptr;
}

std::vector<WrittenProperty> properties_for(const std::vector<ArrayOutput>& outputs) {
    const ArrayOutput* positions = positions_among(outputs);
    std::vector<WrittenProperty> properties;
    for (size_t index = 0; index < outputs.size(); ++index) {
        const ArrayOutput& output = outputs[index];
        const std::string usual = &output == positions ? "pos" : output.options.atom_property;
        int64_t vector = vector_components(output);
        // A vec4 of positions may hold anything in its last component.
        if (vector == 0 && &output == positions) properties.push_back({"pos", index, {0, 3}});
        if (&output != positions && (usual == "pos" || find_named(properties, usual) != nullptr))
            vector = 0;
        if (vector == 0) {
            properties.push_back(
                {xyz_property_name(output.name), index, {0, components_in(output)}});
            continue;
        }
        properties.push_back({usual, index, {0, vector}, vector == 2});
        for (int64_t column = vector; column < components_in(output); ++column) {
            properties.push_back(
                {xyz_property_name(output.geometry.columns[column]), index, {column, 1}});
        }
    }
    std::stable_partition(properties.begin(), properties.end(),
                          [](const auto& entry) { return entry.name == "pos"; });
    return properties;
}

std::string title_of(const std::vector<ArrayOutput>& outputs,
                     const std::vector<WrittenProperty>& properties) {
    const std::map<std::string, std::string>& params = outputs.front().options.params;
    std::string title;
    if (params.contains("box")) {
        const auto side = [&](const char* name) {
            return params.at(params.contains(name) ? name : "box");
        };
        title = format_text("Lattice=\"{} 0 0 0 {} 0 0 0 {}\" ", side("box"), side("box_y"),
                            side("box_z"));
    }
    title += "Properties=species:S:1";
    for (const WrittenProperty& property : properties) {
        const ArrayOutput& output = outputs[property.output];
        const bool is_real = is_inexact(output.values.dtype) || property.name == "pos" ||
                             property.name == output.options.atom_property;
        title += format_text(":{}:{}:{}", property.name, is_real ? 'R' : 'I',
                             property.components.count + (property.gains_z ? 1 : 0));
    }
    return title;
}

}  // namespace

std::string xyz_property_name(const std::string& field) {
    const std::string name = lower_case(field);
    // ASE knows masses only by this name.
    if (name == "mass") return "masses";
    // The format has its own uses for these.
    return listed("species x y z", name) ? name + "_field" : name;
}

void check_xyz(const std::vector<ArrayOutput>& outputs) {
    const ArrayOutput& first = outputs.front();
    const auto is_vector = [](const ArrayOutput& output) {
        return output.values.shape.size() == 2 &&
               (vector_components(output) > 0 ||
                (holds_positions(output) && components_in(output) > 3));
    };
    for (const ArrayOutput& output : outputs) {
        const Shape& shape = output.values.shape;
        if (is_complex(output.values.dtype))
            throw_input_error("it cannot hold complex numbers; use .npy");
        if (shape.empty() || shape.size() > 2 || output.geometry.has_members ||
            std::ranges::none_of(outputs, is_vector)) {
            throw_input_error("atoms are Nx3 or Nx2, and this array is {}; use .npy",
                              describe(shape));
        }
        if (shape[0] != first.values.shape[0] || output.geometry.set != first.geometry.set) {
            throw_input_error("'{}' and '{}' are not of the same atoms; give each its own file",
                              first.name, output.name);
        }
    }
    const std::vector<std::string> names = names_of(properties_for(outputs));
    for (const std::string& name : names) {
        if (std::ranges::count(names, name) > 1)
            throw_input_error(
                "two of its properties would be named '{}'; give each field its own file", name);
    }
}

std::string xyz_frame(const std::vector<ArrayOutput>& outputs, Communicator* ranks) {
    check_xyz(outputs);
    std::vector<HostArray> arrays;
    for (const ArrayOutput& output : outputs)
        with_whole(output.values, ranks, [&](const HostArray& whole) { arrays.push_back(whole); });
    if (arrays.empty()) return "";

    const int64_t atoms = arrays.front().shape()[0];
    const auto labelled = std::ranges::find_if(outputs, [&](const ArrayOutput& output) {
        return std::ssize(output.options.labels) == atoms;
    });
    const std::vector<WrittenProperty> properties = properties_for(outputs);
    std::string text = format_text("{}\n{}\n", atoms, title_of(outputs, properties));
    for (int64_t atom = 0; atom < atoms; ++atom) {
        text += labelled != outputs.end() ? labelled->options.labels[atom] : "X";
        for (const WrittenProperty& property : properties) {
            const int64_t first =
                atom * components_in(outputs[property.output]) + property.components.first;
            visit_real_values(arrays[property.output], [&](const auto& values) {
                text += format_text(
                    " {}{}", fmt::join(values.subspan(first, property.components.count), " "),
                    property.gains_z ? " 0" : "");
            });
        }
        text += '\n';
    }
    return text;
}

}  // namespace runnel
