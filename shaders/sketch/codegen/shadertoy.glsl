// The names that a Shadertoy pass sees, in place of those of scope.glsl.

uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
const float iSampleRate = 44100.0;
uniform vec4 rn_channel_time;
float iChannelTime[4] = float[](rn_channel_time.x, rn_channel_time.y, rn_channel_time.z, rn_channel_time.w);
const vec3 iChannelResolution[4] = vec3[]($RESOLUTIONS);
#each CHANNEL
uniform $SAMPLER iChannel$CHANNEL;
#end

#if $ISCUBE
// A Cube pass draws its faces one above the other. This is gl_FragCoord within the face.
vec4 rn_face_coord() {
    return gl_FragCoord - vec4(0, int(gl_FragCoord.y) / rn_grid.x * rn_grid.x, 0, 0);
}

// The direction in which a samplerCube finds this texel.
vec3 rn_cube_ray() {
    vec2 at = 2.0 * rn_face_coord().xy / float(rn_grid.x) - 1.0;
    int face = int(gl_FragCoord.y) / rn_grid.x;
    float side = face % 2 == 0 ? 1.0 : -1.0;
    return normalize(face < 2   ? vec3(side, -at.y, -side * at.x)
                     : face < 4 ? vec3(at.x, side, side * at.y)
                                : vec3(side * at.x, -at.y, side));
}
#endif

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
