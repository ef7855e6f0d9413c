// Makes the README's picture of the debugger: a duel between bots, as Tremor comes into a hand.
// usage, from the build folder: ../tests/web/run.sh ../tests/web/screenshot.js ../doc/debugger.png
import { cantrip, launch, start } from "./browser.js";

const journal = "games/seed3-game000001.journal";
cantrip(["simulate", "duel", "--games", "1", "--seed", "3", "--record", "games"]);
const [line] = cantrip(["replay", journal, "--type", "moved", "--rule", "tremor.inject", "--json"]).split("\n");

const debug = await start(["debug", journal, "--web"]);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1480, height: 880 }, deviceScaleFactor: 1.25 });
await page.goto(`${debug.url}?event=${JSON.parse(line).seq}`);
await page.getByRole("region", { name: "Caused by" }).waitFor();
await page.screenshot({ path: process.argv[2] });
await browser.close();
await debug.stop();
