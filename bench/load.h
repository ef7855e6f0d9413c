/* Loads a pack from files, for the benchmarks that drive the library. */
#ifndef CANTRIP_BENCH_LOAD_H
#define CANTRIP_BENCH_LOAD_H

#include "cantrip.h"

/* The list of paths ends with NULL, as a program's arguments do. Exits on any error. */
cantrip_pack *load_pack(char **paths);

#endif
