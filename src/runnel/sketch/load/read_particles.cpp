#include "runnel/sketch/load/read_particles.hpp"

namespace runnel {

void read_populations(const TomlValue& table, Sketch& /*sketch*/) {
    table.allow_only({});
}

const std::vector<std::string>& particle_keys() {
    static const std::vector<std::string> keys;
    return keys;
}

void read_particle_keys(const TomlValue& /*entry*/, const Sketch& /*sketch*/, PassSpec& /*pass*/) {}

void complete_populations(Sketch& /*sketch*/) {}

}  // namespace runnel
