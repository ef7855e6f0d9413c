/** @file The first screen: pick a pack, its seats and its options, or go back to a match. */
import { h, withValue } from "./dom.js";
import { icon } from "./icons.js";
import { entranceOf, forgetMatch, madeMatches, startMatch } from "./matches.js";
import { drawOption } from "./options.js";
import { Pack } from "./pack.js";
import {
  crossButton,
  drawFailure,
  drawHostKey,
  drawLoading,
  drawLost,
  drawMessage,
  drawRecent,
  labelled,
  labelledDropdown,
  tickBox,
} from "./parts.js";
import { Connection, hostKey, isForbidden } from "./rpc.js";
import { address, messageOf, redraw } from "./shell.js";
import { capital, counted } from "./words.js";

/** @import { Description } from "./types.js" */

/** @typedef {{pack: string, description: Description}} Offer */

/** @param {Description} description */
function botsOf({ policies, ticks }) {
  return [...new Set([...policies, "eager", ...(ticks ? [] : ["mcts"]), "random"])];
}

/** @param {Description} description */
function describePack({ players: { min, max }, ticks }) {
  return `${min === max ? counted(min, "player") : `${min} to ${max} players`} · ${ticks ? "real time" : "turns"}`;
}

export class LobbyScreen {
  connection = new Connection();
  /** @type {Offer[]} */
  #offers = [];
  /** @type {{offer: Offer, pack: Pack, bots: string[], options: Map<string, unknown>} | undefined} */
  #form;
  #seed = "";
  #timeLimit = "";
  #sharesJournal = false;
  #allowsUndo = false;
  #needsKey = false;
  #isStarting = false;
  #failure = "";

  constructor() {
    this.#load()
      .catch((error) => (this.#failure = messageOf(error)))
      .then(redraw);
  }

  async #load() {
    const { connection } = this;
    const [hello, { packs }] = await Promise.all([connection.call("page.hello"), connection.call("pack.list")]);
    this.#needsKey = hello.needs_key;
    for (const { pack } of packs) {
      this.#offers.push(await this.#describe(pack));
    }
    const named = (/** @type {string} */ name) => this.#offers.find(({ pack }) => pack === name);
    this.#choose(named(madeMatches()[0]?.settings.pack) ?? named("duel") ?? this.#offers[0]);
  }

  /**
   * Only the host is told the defaults of hidden options.
   * @param {string} pack
   * @returns {Promise<Offer>}
   */
  #describe(pack) {
    return this.connection.call("pack.describe", { pack, ...hostKey() }).catch((error) => {
      if (isForbidden(error)) {
        return this.connection.call("pack.describe", { pack });
      }
      throw error;
    });
  }

  async #describeAgain() {
    for (const offer of this.#offers) {
      Object.assign(offer, await this.#describe(offer.pack));
      redraw();
    }
  }

  /** @param {Offer} offer */
  #choose(offer) {
    const { description } = offer;
    const bots = Array.from({ length: description.players.min }, (_, index) => (index ? botsOf(description)[0] : ""));
    this.#form = { offer, bots, pack: new Pack(description), options: new Map() };
    this.#failure = "";
    redraw();
  }

  links() {
    return this.#form ? { rules: address(["rules", this.#form.offer.pack]) } : {};
  }

  /** @param {Event} event */
  async #start(event) {
    event.preventDefault();
    if (!this.#form || this.#isStarting) {
      return;
    }
    const { offer, bots, options } = this.#form;
    this.#isStarting = true;
    try {
      await startMatch(this.connection, offer.description.name, {
        pack: offer.pack,
        bots: bots.map((bot) => bot || null),
        options: Object.fromEntries(options),
        seed: this.#seed || undefined,
        time_limit: Number(this.#timeLimit) * 1000 || undefined,
        share_journal: this.#sharesJournal,
        undo: this.#allowsUndo && !offer.description.ticks,
      });
    } catch (error) {
      this.#failure = messageOf(error).replace("Invalid params: ", "");
      this.#isStarting = false;
      redraw();
    }
  }

  /**
   * @param {Description} description
   * @param {string[]} bots
   */
  #drawSeats(description, bots) {
    const { min, max } = description.players;
    /** @type {[string, string][]} */
    const sitters = ["", ...botsOf(description)].map((bot) => [bot, bot ? `Bot: ${bot}` : "A person"]);
    const resize = (/** @type {string} */ count) => {
      bots.splice(0, max, ...Array.from({ length: Number(count) }, (_, index) => bots[index] ?? sitters[1][0]));
      redraw();
    };
    const counts = Array.from({ length: max - min + 1 }, (_, index) => min + index);
    return h(
      "div.settings",
      min < max && labelledDropdown(counts, bots.length, resize, "Players"),
      bots.map((bot, index) => labelledDropdown(sitters, bot, (value) => (bots[index] = value), `Player ${index + 1}`)),
    );
  }

  #drawMatches() {
    const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
    const forget = (/** @type {string} */ match) => {
      if (confirm("Forget this match? Without its links, nobody can get back to their seat.")) {
        forgetMatch(match);
        redraw();
      }
    };
    const items = madeMatches().map((each) =>
      h(
        "li",
        { key: each.match },
        h("a", { href: entranceOf(each) }, each.name),
        h("span.muted", when.format(each.made), each.isOver && " · finished"),
        crossButton(`Forget ${each.name}`, () => forget(each.match)),
      ),
    );
    return drawRecent("Your matches", items);
  }

  draw() {
    if (!this.#form) {
      return this.#failure ? drawFailure("The games cannot be listed", this.#failure) : drawLoading(this.connection);
    }
    const { offer, pack, bots, options } = this.#form;
    const { description } = offer;
    const toggleSharing = () => (this.#sharesJournal = !this.#sharesJournal);
    const toggleUndo = () => (this.#allowsUndo = !this.#allowsUndo);
    return h(
      "div.sheet.lobby",
      drawLost(this.connection),
      h("h1", "Start a match"),
      h(
        "div.packs",
        { role: "group", "aria-label": "Games" },
        this.#offers.map((each) =>
          h(
            "button.pack",
            { "aria-pressed": each === offer, onclick: () => this.#choose(each), "data-pack": each.pack },
            h("b", each.description.name, each.pack !== each.description.id && ` (${each.pack})`),
            h("span", each.description.text),
            h("small", each === offer && icon("check"), describePack(each.description)),
          ),
        ),
      ),
      h(
        "form.panel",
        { key: offer.pack, onsubmit: (/** @type {Event} */ event) => this.#start(event) },
        h("h2", "Seats"),
        this.#drawSeats(description, bots),
        h("h2", "Options"),
        h(
          "div.settings",
          description.options
            .filter((option) => "default" in option)
            .map((option) =>
              drawOption(pack, option, options.get(option.id) ?? option.default, (value) => {
                options.set(option.id, value);
                redraw();
              }),
            ),
          labelled(
            "Seed",
            h("input", {
              value: this.#seed,
              placeholder: "random",
              inputmode: "numeric",
              pattern: "[0-9]*",
              oninput: withValue((value) => (this.#seed = value)),
            }),
          ),
          labelled(
            "Seconds for a decision",
            h("input", {
              type: "number",
              min: 1,
              value: this.#timeLimit,
              placeholder: "no limit",
              oninput: withValue((value) => (this.#timeLimit = value)),
            }),
          ),
          tickBox("Give the players the journal, with every secret, at the end", this.#sharesJournal, toggleSharing),
          !description.ticks && tickBox("Let the players take moves back", this.#allowsUndo, toggleUndo),
          this.#needsKey && drawHostKey(() => this.#describeAgain()),
        ),
        this.#failure && drawMessage(capital(this.#failure), { class: "stop", role: "alert" }),
        h(
          "div.actions",
          h("button.primary", { type: "submit" }, "Start"),
          description.ticks > 0 && h("span.muted", "The clock starts at once."),
        ),
      ),
      this.#drawMatches(),
    );
  }
}
