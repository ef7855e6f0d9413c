// What must give the same results in Node.js, a page and a worker. Each passes in the package as it imports it.

export function playToEnd(library, match, bot = "eager") {
  const { ticks, policies } = match.pack.describe();
  const bots = Array.from({ length: match.players }, (_, index) => new library.Bot(policies[0] ?? bot, index));
  for (let round = 0; !match.over; round++) {
    if (round === 20_000) {
      throw new Error("the match does not end");
    }
    bots.forEach((each, index) => {
      const move = match.over ? null : match.suggest(index + 1, each);
      if (move) {
        match.choose(move);
      }
    });
    if (ticks && match.phase === "playing") {
      match.advance(ticks);
    }
  }
  return match;
}

/** doc/limits.md allows 150 levels, and each sum in brackets takes four. */
async function nest(library, depth) {
  const text = `extend game { field deep: int = ${"(1 + ".repeat(depth)}0${")".repeat(depth)} }`;
  try {
    return (await library.load([{ name: "deep.rules", text }])).start().evaluate("game.deep");
  } catch (error) {
    return error.name;
  }
}

export async function tour(library, names) {
  const games = {};
  for (const name of names) {
    const match = playToEnd(library, (await library.load(name)).start({ seed: 2n ** 64n - 1n }));
    const replayed = (await library.Replay.open(match.journal())).finish();
    games[name] = { ending: match.ending, checksums: [match, replayed].map(({ checksum }) => String(checksum)) };
  }
  const pack = await library.load(names[0]);
  const match = pack.create({ seed: 1 });
  const view = match.view(1).follow();
  match.start();
  const events = [...view.steps()].filter(({ sort }) => sort === "event").map(({ type }) => type);
  const isRandom = pack.start().checksum !== pack.start().checksum;
  return { games, events, isRandom, nested: [await nest(library, 36), await nest(library, 100_000)] };
}
