// Makes the README's picture of the debugger: the shipped duel's last moments, as Tremor comes into a hand.
// usage, from the build folder: ../tests/web/run.sh ../tests/web/screenshot.js ../doc/debugger.png
import { fileURLToPath } from "node:url";

import { cantrip, launch, start } from "./browser.js";

const position = fileURLToPath(new URL("../../rules/duel/opening.position", import.meta.url));
const commands = ["p1 play pommel", "p1 end_turn", "p2 play thrust", "p2 play tremor", "p2 play thrust"];

cantrip(["simulate", "duel", "--position", position, "--games", "1", "--record", "games"]);
const script = [...commands.map((command) => `play ${command}`), "save journal duel.journal"].join("\n");
cantrip(["debug", "games/seed0-game000001.journal"], script);

const debug = await start(["debug", "duel.journal", "--web"]);
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1360, height: 800 }, deviceScaleFactor: 1.5 });
await page.goto(`${debug.url}?step=1`);
await page.getByRole("treeitem", { name: /moved tremor/ }).click();
await page.getByRole("region", { name: "Caused by" }).waitFor();
await page.screenshot({ path: process.argv[2] });
await browser.close();
await debug.stop();
