// A distribution's parameters, as NAME_of(index). Each is a number, or an array that has one
// element (with a step of 0) or one for each result.
#include "random_stream.glsl"

#each PARAMETER
#if $STORED
uniform int $NAME_step;
$TYPE $NAME_of(int index) { return $NAME_at(index * $NAME_step); }
#else
uniform $TYPE $NAME_value;
$TYPE $NAME_of(int index) { return $NAME_value; }
#endif
#end
