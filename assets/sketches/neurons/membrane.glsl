// Hodgkin and Huxley's membrane, joined to its neighbours by gap junctions. The gates move exactly,
// half a step apart from the voltage, which moves by the trapezoidal rule: second order for one
// cell. The coupling is explicit, so it is stable while coupling dt <= 1/4.
#include "gates.glsl"

// Sodium, potassium and the leak. The capacitance is 1.
const vec3 open_conductance = vec3(120.0, 36.0, 0.3);
const vec3 reversal = vec3(50.0, -77.0, -54.387);

void update() {
    vec3 g = mix(settled_gates(voltage), gates, exp(-dt * (opening(voltage) + closing(voltage))));
    vec3 conductance = open_conductance * vec3(g.x * g.x * g.x * g.y, g.z * g.z * g.z * g.z, 1.0);
    float around = voltage(-1, 0) + voltage(1, 0) + voltage(0, -1) + voltage(0, 1) - 4.0 * voltage;
    float inward = dot(conductance, reversal - voltage) + coupling * around + current + stimulus;
    next.voltage = voltage + dt * inward / (1.0 + 0.5 * dt * dot(conductance, vec3(1.0)));
    next.gates = g;
}
