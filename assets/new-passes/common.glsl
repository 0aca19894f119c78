// This code comes before that of every pass, so put what they share here.
