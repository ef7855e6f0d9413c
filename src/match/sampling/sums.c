/* Solves a puzzle of sums by tabu search. A total that stays wrong gains weight for a while. */
#include "match/sampling/sums.h"

#include "base/random.h"

/* An item that has changed rests for a few steps, and at random for up to a part of the number of items. Every so many
 * steps, each weight loses a part of what it has gained. These were tuned on puzzles from real games. */
enum { SHORTEST_REST = 2, RESTING_PART = 3, STEPS_TO_FADE = 2, FADING_PART = 4 };

/* A shared total is mostly the sum of others, and so would count their errors twice. */
static int32_t usual_weight(const SumTotal *total) {
  return total->is_quota ? 32 : total->is_shared ? 2 : 16;
}

static int64_t size_of_error(int64_t error) {
  return error < 0 ? -error : error;
}

static int64_t cost_of_change(const SumTotal *total, int32_t amount) {
  return total->weight * (size_of_error(total->error + amount) - size_of_error(total->error));
}

static int64_t cost_of_option(const Sums *sums, uint32_t option) {
  int64_t cost = 0;
  for (uint32_t i = sums->options.items[option].first_term; i < sums->options.items[option].term_end; i++) {
    cost += cost_of_change(&sums->totals.items[sums->terms.items[i].total], sums->terms.items[i].amount);
  }
  return cost;
}

/* Adds the option to the totals, or with a sign of -1 takes it off. Returns what that costs. */
static int64_t add_option(Sums *sums, uint32_t option, int sign) {
  int64_t cost = 0;
  for (uint32_t i = sums->options.items[option].first_term; i < sums->options.items[option].term_end; i++) {
    SumTotal *total = &sums->totals.items[sums->terms.items[i].total];
    cost += cost_of_change(total, sign * sums->terms.items[i].amount);
    total->error += sign * sums->terms.items[i].amount;
  }
  return cost;
}

/* With no option taken, whether this one alone would overshoot a total that nothing can lower. */
static bool overshoots(const Sums *sums, uint32_t option) {
  for (uint32_t i = sums->options.items[option].first_term; i < sums->options.items[option].term_end; i++) {
    const SumTotal *total = &sums->totals.items[sums->terms.items[i].total];
    if (!total->can_fall && total->error + sums->terms.items[i].amount > 0) {
      return true;
    }
  }
  return false;
}

static void drop_overshooting(Sums *sums, SumItem *item) {
  uint32_t end = item->first_option + 1;
  uint32_t chosen = item->first_option;
  for (uint32_t option = end; option < item->option_end; option++) {
    if (!overshoots(sums, option)) {
      chosen = option == item->chosen ? end : chosen;
      sums->options.items[end++] = sums->options.items[option];
    }
  }
  item->option_end = end;
  item->chosen = chosen;
}

static void add_chosen(Sums *sums, int sign) {
  for (uint32_t i = 0; i < sums->items.count; i++) {
    add_option(sums, sums->items.items[i].chosen, sign);
  }
}

static void classify_totals(Sums *sums) {
  for (uint32_t i = 0; i < sums->options.count; i++) {
    const SumOption *option = &sums->options.items[i];
    for (uint32_t at = option->first_term; at < option->term_end; at++) {
      SumTotal *total = &sums->totals.items[sums->terms.items[at].total];
      total->can_fall |= sums->terms.items[at].amount < 0;
      total->is_shared |= total->label && total->label != option->label;
      total->label = option->label;
    }
  }
  for (uint32_t i = 0; i < sums->totals.count; i++) {
    sums->totals.items[i].weight = usual_weight(&sums->totals.items[i]);
  }
}

static void narrow_options(Sums *sums) {
  add_chosen(sums, -1);
  for (uint32_t i = 0; i < sums->items.count; i++) {
    drop_overshooting(sums, &sums->items.items[i]);
  }
  add_chosen(sums, 1);
}

/* Returns whether all the totals are right. */
static bool adjust_weights(Sums *sums, bool is_stuck) {
  bool are_right = true;
  bool fades = sums->steps % STEPS_TO_FADE == 0;
  for (uint32_t i = 0; i < sums->totals.count; i++) {
    SumTotal *total = &sums->totals.items[i];
    are_right &= !total->error;
    total->weight += is_stuck && total->error ? usual_weight(total) : 0;
    total->weight -= fades ? (total->weight - usual_weight(total)) / FADING_PART : 0;
  }
  return are_right;
}

typedef struct {
  SumItem *item;
  uint32_t option;
  int64_t cost;
} SumChange;

/* Of equally cheap ones, each is as likely as the next. */
static SumChange find_cheapest_change(Sums *sums, uint64_t *random) {
  SumChange best = {.cost = INT64_MAX};
  uint32_t ties = 0;
  for (uint32_t i = 0; i < sums->items.count; i++) {
    SumItem *item = &sums->items.items[i];
    if (item->rests_until > sums->steps || item->option_end - item->first_option < 2) {
      continue;
    }
    int64_t without = add_option(sums, item->chosen, -1);
    for (uint32_t option = item->first_option; option < item->option_end; option++) {
      int64_t cost = option == item->chosen ? INT64_MAX : without + cost_of_option(sums, option);
      ties = cost < best.cost ? 0 : ties;
      if (option != item->chosen && cost <= best.cost && ct_random_below(random, ++ties) == 0) {
        best = (SumChange){item, option, cost};
      }
    }
    add_option(sums, item->chosen, 1);
  }
  return best;
}

bool ct_improve_sums(Sums *sums, uint64_t *random) {
  if (sums->steps++ == 0) {
    classify_totals(sums);
    narrow_options(sums);
    return adjust_weights(sums, false);
  }
  SumChange change = find_cheapest_change(sums, random);
  if (change.item) {
    add_option(sums, change.item->chosen, -1);
    add_option(sums, change.option, 1);
    change.item->chosen = change.option;
    change.item->rests_until =
        sums->steps + SHORTEST_REST + (uint32_t)ct_random_below(random, 1 + sums->items.count / RESTING_PART);
  }
  return adjust_weights(sums, change.cost >= 0);
}

void ct_free_sums(Sums *sums, const Allocator *allocator) {
  ct_release(allocator, sums->items.items);
  ct_release(allocator, sums->options.items);
  ct_release(allocator, sums->terms.items);
  ct_release(allocator, sums->totals.items);
}
