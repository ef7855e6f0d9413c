// A user's own pack gets a table with no JavaScript, and its text stays text.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { start } from "./browser.js";
import { create, eventually, open, PHONE, shows, write } from "./support.js";

const IMAGE = "<img src=x onerror=alert(1)>";
const SPITE = `use turns, play
pack spite { name "<script>alert(2)</script>"; text "<b>bold</b> &amp; <!--"; players 1 }
enum mood { constructor, toString }
extend player {
  field valueOf: int = 9007199254740993 seen by all @label("<i>label</i>") @icon("\\"><svg onload=alert(3)>")
  field mood: mood seen by all
}
event taunt(agent: player) seen by all @says("{agent} says <u>this</u>")
card spite {
  name "${IMAGE}"
  text "</span><a href=javascript:alert(4)>text</a>"
  on played {
    emit taunt(owner)
    if ask owner "<h1>Sure?</h1>" { finish(owner) }
  }
}
card wall { rule stop { trigger on_play_attempt; if event.card == self; veto "<marquee>no</marquee>" } }
on setup { create(spite, players[0].hand); create(wall, players[0].hand) }
`;

const example = (name) => fileURLToPath(new URL(`../../examples/${name}`, import.meta.url));
const server = await start([
  "serve",
  "--listen",
  "127.0.0.1:0",
  "--store",
  ":memory:",
  "--pack",
  write("spite.rules", SPITE),
  ...["starter", "tricks", "creatures"].flatMap((name) => ["--pack", example(name)]),
]);
after(() => server.stop());

test("markup in a pack is shown as its characters, on every screen", async () => {
  const page = await open(server.url);
  const has = async (...texts) => {
    await eventually(async () => {
      const shown = await page.locator("main").innerText();
      assert.deepEqual(
        texts.filter((text) => !shown.includes(text)),
        [],
      );
    });
    assert.equal(await page.locator("main :is(img, script, marquee, a[href^=javascript])").count(), 0);
  };
  await page.getByRole("button", { name: "<script>" }).click();
  await has("<script>alert(2)</script>", "<b>bold</b> &amp; <!--");
  await page.getByRole("button", { name: "Start", exact: true }).click();
  await has(IMAGE, "<a href=javascript:alert(4)>", "<marquee>no</marquee>", "9007199254740993", "constructor");
  assert.equal(await page.locator("[data-card=spite] .card-name").textContent(), IMAGE);
  await page.locator("[data-card=spite]").click();
  await has("<h1>Sure?</h1>", "Player 1 says <u>this</u>", `play ${IMAGE}`);
  await page.getByRole("button", { name: "Yes" }).click();
  await page.getByRole("button", { name: "Debug this match" }).click();
  await page.getByRole("slider").waitFor();
  await has(IMAGE);
  await page.getByRole("link", { name: "Rules", exact: true }).click();
  await page.getByRole("button", { name: "spite.played", exact: true }).click();
  await has('"<h1>Sure?</h1>"', "<a href=javascript:alert(4)>");
});

for (const pack of ["starter", "tricks", "creatures", "innovation"]) {
  test(`${pack} offers every legal move on a phone`, async () => {
    const { match, tokens, links } = await create(server, pack, { seed: 4 });
    const page = await open(links[0], PHONE);
    let [checked, luck] = [0, 1];
    for (let isOver = false; !isOver && checked < 25;) {
      for (const token of tokens) {
        const view = await server.call("match.view", { match, token });
        isOver = view.over;
        if (token === tokens[0] && view.legal.length > 1) {
          // A move is offered by its card, or else by a button. A choice has a button for every answer.
          const cards = new Set(view.legal.map((move) => move.arguments[0]).filter((id) => /^\w+@/.test(id)));
          const loose = view.legal.filter((move) => view.choices.length || !cards.has(move.arguments[0]));
          await eventually(async () => {
            assert.equal(await page.locator(".prompt button").count(), loose.length);
            assert.ok(view.choices.length || (await page.locator(".card.playable").count()) === cards.size);
          });
          checked++;
        }
        if (view.legal.length) {
          luck = (luck * 48271) % 2147483647;
          // The page makes a lone automatic pass by itself, under the same number.
          await server.call("match.act", {
            match,
            token,
            command: view.command,
            move: view.legal[luck % view.legal.length],
          });
        }
      }
    }
    assert.ok(checked > 5);
    await shows(page.getByRole("list", { name: "What has happened" }), /Player 2: /);
    assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= PHONE.viewport.width);
  });
}
