// A user's program, which is only compiled. manual.test.js writes described.ts from the server's own description.
import { load } from "cantrip";
import { Client, type Methods, type Notifications } from "cantrip/client";
import type * as described from "./described.js";

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false;
export const sameMethods: Same<Methods, described.Methods> = true;
export const sameNotifications: Same<Notifications, described.Notifications> = true;

using client = new Client("ws://127.0.0.1:8737");
const { match, tokens } = await client.call("match.create", { pack: "duel", seed: 1n });
export const phase: "playing" | "asking" | "over" | "halted" = (await client.call("match.view", { match })).phase;
await client.call("pack.list");
// @ts-expect-error A move needs its command number.
await client.call("match.act", { match, token: tokens[0]!, move: "resign" });
// @ts-expect-error There is no such parameter.
await client.call("match.view", { match, seat: 1 });
// @ts-expect-error There is no such method.
await client.call("match.play", { match });

using game = (await load("duel")).start();
for (const step of game.view(1).steps()) {
  if (step.sort === "moved") {
    step.to.zone.toUpperCase();
    // @ts-expect-error Only a change has a field.
    step.field.toUpperCase();
  }
}
// @ts-expect-error The library's pointers are not public.
game.pointer.toFixed();
