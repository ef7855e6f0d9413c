// Plays the games of bench/random_play.c or bench/python_views.c through the package, and prints what they do.
// usage: node bench.js choose|journal|moves|view GAMES FILE...
import { readFileSync } from "node:fs";
import { HOST, load } from "../dist/node/index.js";

const MOST_DECISIONS = 5000;
const WARMING_SECONDS = 0.5;

const [job, games, ...paths] = process.argv.slice(2);
const pack = await load(paths.map((name) => ({ name, text: readFileSync(name) })));
const seconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;

/** The generator of bench/harness.h. In a typed array its arithmetic makes no garbage. */
const state = new BigUint64Array(1);
const halves = new Uint32Array(state.buffer);
function randomBelow(bound) {
  state[0] = BigInt.asUintN(64, state[0] * 6364136223846793005n + 1442695040888963407n);
  return Math.floor((halves[1] * bound) / 2 ** 32);
}

function playGame(seed, totals) {
  const match = pack.start({ seed, journal: job === "journal" });
  const views = job === "view" ? [match.view(1), match.view(2)] : null;
  for (let decisions = 0; decisions < MOST_DECISIONS && !match.over; decisions++) {
    const moves = views || job === "moves" ? match.moves(HOST) : null;
    const index = randomBelow(moves?.length ?? match.countMoves(HOST));
    if (views) {
      const { seat } = moves[index];
      for (const card of views[seat - 1].update().player(seat).get("hand")) {
        totals.figure += card.text.length;
      }
    }
    match.choose(index);
    totals.decisions++;
  }
  totals.figure += !views && match.winners.includes(1);
  match.free();
}

// Both the script and the module are compiled as they run, which is not what is measured.
for (let game = 0, start = seconds(); seconds() - start < WARMING_SECONDS; game++) {
  playGame(game, { decisions: 0, figure: 0 });
}
state[0] = 0n;
const totals = { decisions: 0, figure: 0 };
const start = seconds();
for (let game = 0; game < Number(games); game++) {
  playGame(game, totals);
}
console.log(`${seconds() - start} ${totals.decisions} ${totals.figure}`);
