#!/bin/sh
# The explorer warns of a turn that can go on without bound while something grows, and of no other.
# shellcheck source=tests/cli/common.sh
. "${srcdir:?}/tests/cli/common.sh"

cat >table.rules <<'END'
use turns, play
extend player { field gold: int seen by all; field power: int seen by all; field life: int = 30 seen by all }
card dull {}
on setup { for agent in players { create(definitions(card), agent.hand) }; start_turn(players[0]) }
on turn_started if turn > 4 { finish([]) }
END

# explored RULES: explores the table with a mod. A warning fails no run.
explored() {
  printf '%s\n' "$1" >mod.rules
  run 0 explore table.rules --with mod.rules --games 64 --skip tie --out found --json
}

# loops RULES MOVES TEXT: there is one warning, whose loop has just these moves and whose message has the text.
loops() {
  explored "$1"
  holds '[(w["property"], w["minimal"]) for w in it["warnings"]] == [("endless_turn", True)]' \
    "sorted(command.split(' ', 1)[1] for command in it['warnings'][0]['loop']) == $2" \
    'len(it["warnings"][0]["commands"]) <= len(it["warnings"][0]["loop"])' "'$3' in it['warnings'][0]['message']"
}

ends() {
  explored "$1"
  holds 'it["warnings"] == []'
}

move='(agent: player from game.active)'

# A card that comes back, and two that bring each other back among moves that do nothing for the loop.
loops 'card yoyo { on played { owner.gold += 2; move(self, owner.hand) } }' "['play yoyo']" 'p1.gold grew'
run 0 test table.rules --with mod.rules --with found/endless_turn-*.test
run 0 why found/endless_turn-*.journal
has out '^the explorer found: endless_turn$'
run 0 explore table.rules --with mod.rules --games 64 --junit results.xml
has out '^Warning: endless_turn$'
has out '^Passed: .*, with 1 endless turn\.$'
has results.xml ' failures="0" '
run 0 explore table.rules --with mod.rules --games 64 --skip endless_turn
lacks out 'endless'
loops "card ebb { on played { create(flow, owner.hand); destroy(self) } }
card flow { on played { owner.gold += 1; create(ebb, owner.hand); destroy(self) } }
action fidget$move { do {} }" "['play ebb', 'play flow']" '.gold grew'

# An exchange at a profit, an answer that keeps a loop going, a zone that fills, and a price that nothing checks.
loops "action buy$move { do if agent.gold >= 0 { agent.gold -= 1; agent.power += 1 } }
action sell$move { do if agent.power >= 1 { agent.gold += 2; agent.power -= 1 } }" "['buy', 'sell']" 'grew'
loops 'card dare { on played { if ask owner "Again?" { owner.gold += 1; move(self, owner.hand) } } }' \
  "['answer yes', 'play dare']" '.gold grew'
loops "action breed$move { do create(dull, agent.discards) }" "['breed']" 'the size of p1.discards grew'
loops "action borrow$move { do agent.gold -= 1 }" "['borrow']" '.gold fell'

# Free damage stops only because it wins, and doubling only because it overflows.
loops "action zap$move { do { agent.foe.life -= 1; if agent.foe.life <= 0 { finish(agent) } } }" "['zap']" \
  'until it won the match'
printf '%s\n' "action double$move { do agent.life *= 2 }" >mod.rules
run 0 explore table.rules --with mod.rules --games 64 --skip fault
has out 'until a rule faulted'

# None of these is endless: nothing grows, the growth has a cap, a deep purse pays for it, the move has a limit, a
# number only wanders, the move ends the turn, or another seat has a say.
ends "action flip$move { do agent.gold = 1 - agent.gold }"
ends "action train$move { do agent.power = min(agent.power + 1, 300) }"
ends "on prepare { for p in players { p.gold = max(p.gold, 1000000) } }
action train$move { do if agent.gold > 0 { agent.gold -= 1; agent.power += 1 } }"
ends "action train$move { do agent.power += 1 }
rule tired { trigger on_train_attempt; if event.agent.power >= 200; veto \"Tired.\" }"
ends "action roll$move { do agent.power = random(1..1000) }"
ends "action beg$move { do if ask agent.foe \"Give?\" { agent.gold += 1 } }"
cat >solo.rules <<'END'
use turns
pack solo { players 1 }
extend player { field gold: int seen by all }
action work(agent: player from game.active) { do { agent.gold += 1; pass_turn() } }
END
run 0 explore solo.rules --games 32 --json
holds 'it["warnings"] == []'
