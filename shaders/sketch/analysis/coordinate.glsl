// What x, y and z become. This joins the user's code, so in a pass of doubles it has doubles.
float $NAME() { return $ORIGIN + (float(ivec3(rn_user_cell).$AXIS) + 0.5) * $SPACING; }
