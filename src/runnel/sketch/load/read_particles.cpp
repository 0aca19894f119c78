#include "runnel/sketch/load/read_particles.hpp"

#include "runnel/sketch/load/read_field.hpp"

namespace runnel {

void read_populations(const TomlValue& table, Sketch& /*sketch*/) {
    table.allow_only({});
}

const std::vector<std::string>& particle_keys() {
    static const std::vector<std::string> keys{"others"};
    return keys;
}

void read_particle_keys(const TomlValue& entry, const Sketch& sketch, PassSpec& pass) {
    auto* search = std::get_if<NeighborsPassSpec>(&pass.body);
    CodePassSpec& body = search != nullptr ? *search : std::get<CodePassSpec>(pass.body);
    if (const TomlValue* others = entry.find("others")) {
        if (!sums_pairs(body.kind)) others->reject("only a pairs or neighbors pass has others");
        const FieldSpec& field = field_named_by(*others, sketch);
        if (field.shape.size() != 1) others->reject("the others are a field of one axis");
        body.others = field.name;
    }
}

void complete_populations(Sketch& /*sketch*/) {}

}  // namespace runnel
