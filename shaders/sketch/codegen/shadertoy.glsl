// The names that a Shadertoy pass sees, in place of those of scope.glsl.

uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
const float iSampleRate = 44100.0;
const float iChannelTime[4] = float[](0.0, 0.0, 0.0, 0.0);
const vec3 iChannelResolution[4] = vec3[]($RESOLUTIONS);
#each CHANNEL < 4
uniform sampler2D iChannel$CHANNEL;
#end

vec4 rn_color;
void rn_call_update();

void rn_update_cell() {
    rn_color = vec4(0);
    rn_call_update();
#if $ISIMAGE
    rn_color.a = 1.0;
#endif
#each WRITTEN
#if $DEBUG
    rn_trap_$NAME(rn_color, rn_near_$NAME(ivec3(0)));
    rn_report_complaint(0);
#endif
#if $ISIMAGE
    // The picture is clamped as a screen would show it, with NaN as black.
    bvec4 is_nan = greaterThan(floatBitsToUint(rn_color) & 0x7fffffffu, uvec4(0x7f800000u));
    rn_color = mix(clamp(rn_color, 0.0, 1.0), vec4(0), is_nan);
#endif
    rn_next_$NAME = rn_color;
#end
}
