// The words of one of a population's fields, with zeros past the live particles.

int place(int word) { return word; }

uint element(int word) {
    // An ensemble has a count for each member.
    int member_words = old_size / count_size;
    return word % member_words / $WORDS < count_at(word / member_words) ? old_at(word) : 0u;
}
