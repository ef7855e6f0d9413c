/* Follows the functions of doc/views.md. Seat 1 holds two torches of cost 3 and a lamp of cost 1. */
int main(void) {
  const char *rules = "use turns, play\n"
                      "extend game { field heat: int seen by all }\n"
                      "extend card { const cost: int = 3 }\n"
                      "card torch { on played { game.heat += 2 } }\n"
                      "card lamp { cost 1 }\n"
                      "on setup { for d in [torch, torch, lamp] { create(d, players[0].hand) } }\n";
  cantrip_pack *pack = cantrip_pack_new(NULL, NULL);
  cantrip_view *view = NULL;
  int failed = cantrip_pack_add(pack, "torch.rules", rules, strlen(rules)) || cantrip_pack_load(pack);
  cantrip_match *match = cantrip_match_new(pack);
  failed = failed || cantrip_match_start(match) || cantrip_view_new(match, 1, &view) || cantrip_view_follow(view, NULL, NULL);
  printf("total %d\n", (int)total_in_hand(pack, view, "cost"));
  failed = failed || cantrip_match_apply(match, 1, "play torch") || print_changes(pack, view);
  cantrip_view_free(view);
  cantrip_match_free(match);
  cantrip_pack_free(pack);
  return failed;
}
