// Plays the games that bench/random_play.c plays, through the package. Prints its CPU seconds, decisions and seat 1's wins.
// usage: node bench.js count|moves|view GAMES FILE...
import { readFileSync } from "node:fs";
import { HOST, load } from "../dist/node/index.js";

const MOST_DECISIONS = 5000;
const WARMING_SECONDS = 0.5;

const [job, games, ...paths] = process.argv.slice(2);
const pack = await load(paths.map((name) => ({ name, text: readFileSync(name) })));
