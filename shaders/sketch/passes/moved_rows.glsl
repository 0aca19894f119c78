// The words of one of a population's fields, with its rows where row_sources.comp puts them.

uniform int first_record;
uniform int record_words;
// Where the field lies in a record, or -1 if it is not staged.
uniform int staged_word;
uniform bool inherits;

int place(int word) { return word; }

uint element(int word) {
    int row = word / $WORDS;
    int part = word - row * $WORDS;
    int source = sources_at(row);
    if (source >= sources_size) {
        int record = first_record + (source - sources_size) * record_words;
        if (staged_word >= 0) return uint(ledger_at(record + staged_word + part));
        source = inherits ? ledger_at(record) : -1;
    }
    return source < 0 ? 0u : old_at(source * $WORDS + part);
}
