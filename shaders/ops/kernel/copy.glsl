// Stores the elements of x in a dtype that has the same type in GLSL.
$RESULT element(int index) { return x_at(index); }
