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
  double least;
  double most;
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

/* How often chance alone would put an estimate this far from `truth`: its p-value. */
double cli_doubt_of(Estimate estimate, double truth);

/* The greatest doubt that a finding may have among all these, so that on average at most one finding in 20 is chance.
 * It sorts them. */
double cli_most_doubt(double *doubts, uint32_t count);

#endif
