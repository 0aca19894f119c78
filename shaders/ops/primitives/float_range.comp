// Raises the alarm unless an array's largest magnitude is 0 or fits a normal float.
void run_group(int group, int thread) {
    double size = largest_at(0);
    if (is_nonzero(size) && (size < 1.1754943e-38lf || size > 3.4028235e38lf)) raise_alarm();
}
