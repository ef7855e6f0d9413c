/* Lengths, directions and segments, in integers. */
#include "base/geometry.h"

#include "base/compiler.h"

/* The sine of each degree up to 90, times SINE_UNIT. */
enum { SINE_UNIT = 65536 };
static const int32_t SINES[] = {
    0,     1144,  2287,  3430,  4572,  5712,  6850,  7987,  9121,  10252, 11380, 12505, 13626, 14742, 15855, 16962,
    18064, 19161, 20252, 21336, 22415, 23486, 24550, 25607, 26656, 27697, 28729, 29753, 30767, 31772, 32768, 33754,
    34729, 35693, 36647, 37590, 38521, 39441, 40348, 41243, 42126, 42995, 43852, 44695, 45525, 46341, 47143, 47930,
    48703, 49461, 50203, 50931, 51643, 52339, 53020, 53684, 54332, 54963, 55578, 56175, 56756, 57319, 57865, 58393,
    58903, 59396, 59870, 60326, 60764, 61183, 61584, 61966, 62328, 62672, 62997, 63303, 63589, 63856, 64104, 64332,
    64540, 64729, 64898, 65048, 65177, 65287, 65376, 65446, 65496, 65526, 65536};

/* Halves go away from zero. The divisor is above 0. */
static int64_t divide_to_nearest(int64_t value, int64_t divisor) {
  return (value + (value < 0 ? -divisor : divisor) / 2) / divisor;
}

/* A straight line gives the root to within 3 in 100, and Newton's method then closes in on it from above. */
int64_t ct_length(Point vector) {
  uint64_t square = (uint64_t)ct_dot(vector, vector);
  if (vector.x == 0 || vector.y == 0) {
    return vector.x + vector.y < 0 ? -(vector.x + vector.y) : vector.x + vector.y;
  }
  int half = (ct_highest_bit(square) + 2) / 2;
  uint64_t root = ((square >> (half - 1)) + ((uint64_t)1 << half)) * 11 / 32 + 1;
  do {
    root = (root + square / root) / 2;
  } while (root * root > square);
  return (int64_t)root;
}

/* The same direction, at a length of about 2^30, from which rounding takes next to nothing. The vector is not 0. */
static Point enlarged(Point vector) {
  int64_t zoom = (int64_t)1 << (60 - ct_highest_bit((uint64_t)ct_dot(vector, vector))) / 2;
  return (Point){vector.x * zoom, vector.y * zoom};
}

Point ct_resized(Point vector, int64_t length) {
  /* Rounding would make the length of a short vector too coarse to divide by. */
  int64_t zoom = ct_is_within(vector, 4096) ? 4096 : 1;
  vector = (Point){vector.x * zoom, vector.y * zoom};
  if (!vector.x && !vector.y) {
    return vector;
  }
  vector = length > 4096 || length < -4096 ? enlarged(vector) : vector;
  int64_t old_length = ct_length(vector);
  return (Point){divide_to_nearest(vector.x * length, old_length), divide_to_nearest(vector.y * length, old_length)};
}

Point ct_toward(Point from, Point to, int64_t step) {
  Point way = ct_minus(to, from);
  return ct_is_within(way, step) ? to : ct_plus(from, ct_resized(way, step));
}

Point ct_turned(Point vector, int64_t degrees) {
  for (degrees = (degrees % 360 + 360) % 360; degrees >= 90; degrees -= 90) {
    vector = ct_left_of(vector);
  }
  Point turn = {SINES[90 - degrees], SINES[degrees]};
  return (Point){divide_to_nearest(vector.x * turn.x - vector.y * turn.y, SINE_UNIT),
                 divide_to_nearest(vector.x * turn.y + vector.y * turn.x, SINE_UNIT)};
}

bool ct_is_near_segment(Point from, Point to, Point point, int64_t reach) {
  Point way = ct_minus(to, from);
  int64_t along = ct_dot(way, ct_minus(point, from));
  if (along <= 0 || along >= ct_dot(way, way)) {
    return ct_is_within(ct_minus(point, along <= 0 ? from : to), reach);
  }
  way = enlarged(way);
  int64_t area = ct_cross(way, ct_minus(point, from));
  return (area < 0 ? -area : area) < (reach + 1) * ct_length(way);
}
