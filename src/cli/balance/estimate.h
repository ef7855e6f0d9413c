/* Means with 95% confidence intervals. The values of a sample must be independent, so each comes from its own seed. */
#ifndef CANTRIP_CLI_ESTIMATE_H
#define CANTRIP_CLI_ESTIMATE_H

#include <stdint.h>

/* Nothing is concluded from fewer values than this. */
enum { ENOUGH_VALUES = 30 };

typedef struct {
  uint64_t count;
  double sum;
  double squares; /* Of the values' distances from their mean. */
} Sample;

typedef struct {
  uint64_t count;
  double value; /* 0 if the count is. */
  double low;   /* These two are NAN if the sample is too small to tell. */
  double high;
} Estimate;

/* NAN stands for a value that is missing, and is left out. */
void cli_add_value(Sample *sample, double value);

Estimate cli_estimate_mean(Sample sample);
Estimate cli_estimate_share(Sample sample); /* Of values that are 0 or 1. */
Estimate cli_estimate_between(Sample sample, double least, double most);

#endif
