// Raises the alarm if an element is a NaN or an infinity. A thread looks at PERTHREAD of them.
void run_group(int group, int thread) {
    for (int item = 0; item < $PERTHREAD; ++item) {
        int index = (group * $PERTHREAD + item) * threads + thread;
        if (index < x_size && !rn_is_finite(x_at(index))) raise_alarm();
    }
}
