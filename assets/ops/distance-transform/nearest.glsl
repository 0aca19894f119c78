// A squared distance is a sum over the axes, so its minimum can be taken one axis at a time. The
// search goes outward, and ends where no farther cell could be nearer. The including file defines
// squared_at(), which is the squared distance within the axes before this one.
const float unreached = 1e38;

float squared_at(int at);

float nearest(int own, int count, float spacing) {
    float best = squared_at(own);
    for (int away = 1; away <= max(own, count - 1 - own); ++away) {
        float gap = away * spacing;
        if (gap * gap >= best) break;
        // Past an end this reads that end again, from farther than it is, which does no harm.
        best = min(best, gap * gap + min(squared_at(own - away), squared_at(own + away)));
    }
    return best;
}
