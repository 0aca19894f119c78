// Finds races on shared memory, and barriers that only some threads of a group reach. An interval is
// the time between two barriers. Each word of shared memory has a mark in the record, which says who
// has touched it in the latest interval and how. Marks are combined by OR, so what they show does
// not depend on the order in which threads ran. passes/group_watch.cpp reads the results.

const int RN_READ = 1;
const int RN_ATOMIC = 2;
// Two threads race if the kinds of all accesses combine to this.
const int RN_WRITE = 3;
// A mark has 2 bits of kinds, 15 of threads, and 14 of its interval.
const int RN_INTERVAL_SHIFT = 17;
const int RN_INTERVALS = 1 << 14;
// A word that starts as 0 keeps the least of some values as the greatest of this minus each.
const int RN_TOP = 0x7fffffff;

// Each group of a dispatch has this many words: its first race, a site of a race, a count for each
// barrier, and its marks.
uniform int rn_group_words;

// The words of GroupFindings. NVIDIA takes minutes to compile an atomic at so large an index if that
// is a constant, so a zero that it cannot see is added.
int rn_findings = $GROUPRECORD + min(rn_group_words, 0);
#define RN_SHARED_WORDS rn_findings
#define RN_SPLIT_GROUP (rn_findings + 1)
#define RN_RACING_GROUP (rn_findings + 2)
#define RN_WITNESSES (rn_findings + 3)
#define RN_GROUPS (rn_findings + 9)

// In a second run, the group and the race whose accesses are wanted; otherwise -1.
uniform ivec2 rn_wanted_race;

int rn_own_group = int(gl_WorkGroupID.x + gl_NumWorkGroups.x * (gl_WorkGroupID.y + gl_NumWorkGroups.y * gl_WorkGroupID.z));
int rn_group_start = RN_GROUPS + rn_own_group * rn_group_words;
// A Berger code, which is the thread's index and its count of zeros. No such code has all the bits
// of another, so the OR of two differs from both.
int rn_thread_code = (int(gl_LocalInvocationIndex) << 4 | 11 - bitCount(gl_LocalInvocationIndex)) << 2;

int rn_interval = 0;
// A race is its interval above the 16 bits of its word.
int rn_first_race = RN_TOP;
int rn_race_site = 0;
// By kind, where this thread first touched the word of the wanted race.
ivec3 rn_wanted_sites = ivec3(0);

#each KEPT < $KEPTINDICES
int rn_kept_$KEPT = 0;
#end

int rn_touch(int word, int kind, int site) {
    int place = 2 + $BARRIERS + word;
    // After a stray index, the thread touches words that its author did not mean.
    if (rn_stray_site == 0 && rn_interval < RN_INTERVALS && uint(place) < uint(rn_group_words)) {
        int own = rn_interval << RN_INTERVAL_SHIFT | rn_thread_code;
        // This wipes a mark from an earlier interval.
        atomicMax(rn_errors[rn_group_start + place], rn_interval << RN_INTERVAL_SHIFT);
        int mark = atomicOr(rn_errors[rn_group_start + place], own | kind) | own | kind;
        int race = rn_interval << 16 | word;
        bool is_first = (mark & 3) == RN_WRITE && (mark & ~3) != own && race < rn_first_race;
        rn_first_race = is_first ? race : rn_first_race;
        rn_race_site = is_first ? site : rn_race_site;
        if (race == rn_wanted_race.y && rn_wanted_sites[kind - 1] == 0) rn_wanted_sites[kind - 1] = site;
    }
    return 0;
}

int rn_touch_all(int first, int words, int kind, int site) {
    for (int word = 0; word < words; ++word) rn_touch(first + word, kind, site);
    return 0;
}

// Gives the value, once the touches in the second argument have been made.
#each PASSED
$TYPE rn_after($TYPE value, int touches) { return value; }
#end

#each BARRIER < $BARRIERS
int rn_arrivals_$BARRIER = 0;
void rn_barrier_$BARRIER() {
    ++rn_arrivals_$BARRIER;
    ++rn_interval;
    groupMemoryBarrier();
    barrier();
}
#end

int rn_shared_words();

void rn_report_group() {
    if (gl_LocalInvocationIndex == 0u) rn_errors[RN_SHARED_WORDS] = rn_shared_words();
#each BARRIER < $BARRIERS
    {
        int others = atomicMax(rn_errors[rn_group_start + 2 + $BARRIER], rn_arrivals_$BARRIER + 1);
        if (others != 0 && others != rn_arrivals_$BARRIER + 1) {
            atomicMax(rn_errors[RN_SPLIT_GROUP], RN_TOP - (rn_own_group * $BARRIERS + $BARRIER));
        }
    }
#end
    if (rn_first_race != RN_TOP) {
        atomicMax(rn_errors[RN_RACING_GROUP], RN_TOP - rn_own_group);
        atomicMax(rn_errors[rn_group_start], RN_TOP - rn_first_race);
        atomicMax(rn_errors[rn_group_start + 1], rn_race_site);
    }
#each KIND < 3
    if (rn_own_group == rn_wanted_race.x && rn_wanted_sites[$KIND] != 0) {
        int witness = int(gl_LocalInvocationIndex) << 20 | rn_wanted_sites[$KIND];
        atomicMax(rn_errors[RN_WITNESSES + 2 * $KIND], RN_TOP - witness);
        atomicMax(rn_errors[RN_WITNESSES + 2 * $KIND + 1], witness);
    }
#end
}
