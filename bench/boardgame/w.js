// A boardgame.io server that plays workload W from memory, on a free port of loopback. The rules are plain code, with
// no bus and no events, and undo is off, so that nearly all the time is the framework's own.
const { Server } = require("boardgame.io/server");

const DUDS = ["wince", "retch", "stagger", "tremor", "blackout"];

function move(card, from, to) {
  const index = from.indexOf(card);
  if (index >= 0) {
    to.push(...from.splice(index, 1));
  }
  return index >= 0;
}

const game = {
  name: "w",
  disableUndo: true,
  setup: () => ({ limbo: [...DUDS], hand: ["strike"], exhausted: [], injections: 0, cancellations: 0, exhaustions: 0 }),
  moves: {
    gain({ G }, condition) {
      G.injections += move(DUDS[condition], G.limbo, G.hand);
    },
    strike({ G }) {
      G.cancellations += G.hand.includes("tremor");
    },
    spend({ G }, condition) {
      G.exhaustions += move(DUDS[condition], G.hand, G.exhausted);
      move(DUDS[condition], G.exhausted, G.limbo);
    },
  },
};

Server({ games: [game], origins: [] })
  .run({ port: { host: "127.0.0.1", port: 0, backlog: 4096 } })
  .then(({ appServer }) => console.log(`listening on http://127.0.0.1:${appServer.address().port}`));
