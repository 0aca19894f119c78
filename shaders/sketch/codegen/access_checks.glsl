// The checks of indices and texel fetches. A thread keeps its first stray access in registers, and
// goes on within bounds, so a check costs the compiler no branch.

// The index, or the texel and its level; and the size, or that of the level and the count of levels.
ivec4 rn_stray_at = ivec4(0);
ivec4 rn_stray_size = ivec4(0);
ivec3 rn_stray_cell = ivec3(0);
// A sketch's globals are first set before there is any cell, and what happens then does not count.
bool rn_stray_counts = $SHADERTOY == 1;

// A thread calls this before each cell.
void rn_begin_checks() {
    if (!rn_stray_counts) rn_stray_site = 0;
    if (rn_stray_site == 0) {
        rn_stray_cell = rn_user_cell;
        rn_stray_counts = rn_cell_counts;
    }
}

int rn_checked_index(int index, int size, int site) {
    bool is_within = uint(index) < uint(size);
    bool is_first = !is_within && rn_stray_site == 0;
    rn_stray_site = is_first ? site : rn_stray_site;
    rn_stray_at.x = is_first ? index : rn_stray_at.x;
    rn_stray_size.x = is_first ? size : rn_stray_size.x;
    return is_within ? index : 0;
}

int rn_checked_index(uint index, int size, int site) { return rn_checked_index(int(index), size, site); }

#each FETCHED
vec4 rn_checked_fetch($SAMPLER channel, ivec$AXES at, int level, int site) {
    int levels = textureQueryLevels(channel);
    bool has_level = uint(level) < uint(levels);
    ivec$AXES size = max(textureSize(channel, 0) >> (has_level ? level : 0), 1);
    bool is_within = has_level && all(lessThan(uvec$AXES(at), uvec$AXES(size)));
    bool is_first = !is_within && rn_stray_site == 0;
    rn_stray_site = is_first ? site : rn_stray_site;
    rn_stray_at = is_first ? ivec4(at$PADDING, level) : rn_stray_at;
    rn_stray_size = is_first ? ivec4(size$PADDING, levels) : rn_stray_size;
    return texelFetch(channel, at, level);
}

vec4 rn_checked_fetch($SAMPLER channel, ivec$AXES at, int level, ivec$AXES offset, int site) {
    return rn_checked_fetch(channel, at + offset, level, site);
}
#end

#if $GROUPS
void rn_report_group();
#endif

// This is the last thing that a thread does.
void rn_report_checks() {
#if $GROUPS
    rn_report_group();
#endif
    int site = rn_stray_site;
    if (site == 0 || !rn_stray_counts || rn_has_missed) return;
#if !$SHADERTOY
    rn_user_cell = rn_stray_cell;
#endif
    rn_cell_counts = true;
    rn_stray_site = 0;
    rn_put_four(rn_put_four(rn_fail(RN_STRAY_ACCESS, site), 4, rn_stray_at), 4, rn_stray_size);
}
