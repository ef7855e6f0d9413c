/** @file The shapes of what the server sends. doc/api.md, doc/debugging.md and src/present/present.h define them. */

/** @typedef {Record<string, unknown>} Values */
/** @typedef {{id: string, type: string, default: unknown, values?: unknown[], range?: number[]}} Option */
/** @typedef {{field: number, first: number[], step: number, columns: number, rows: number}} Grid */
/** @typedef {{id: string, move?: boolean, fields: {id: string, type: string}[]}} Signal */
/** @typedef {{characters: string, cell: number, rows: number[][]}} Terrain */

/**
 * @typedef {object} Kind A kind, a definition or a mechanic.
 * @property {string} id
 * @property {string | null} parent
 * @property {{id: string, type: string}[]} fields
 * @property {string} [name]
 * @property {string} [text]
 * @property {{text: string}} [printed]
 */

/**
 * @typedef {object} Rule
 * @property {string} id
 * @property {string} trigger
 * @property {string | null} field
 * @property {string[]} zones
 * @property {string} stage
 * @property {number} priority
 * @property {number} [layer]
 * @property {string} carrier
 * @property {string | null} mechanic
 * @property {string} file
 * @property {number} line
 * @property {string[]} emits
 */

/**
 * @typedef {object} Description
 * @property {string} id
 * @property {string} name
 * @property {string} text
 * @property {{min: number, max: number}} players
 * @property {number} ticks
 * @property {string[]} policies
 * @property {Option[]} options
 * @property {Kind[]} kinds
 * @property {Kind[]} cards
 * @property {Kind[]} mechanics
 * @property {Record<string, string[]>} enums
 * @property {Signal[]} events
 * @property {Signal[]} actions
 * @property {Rule[]} rules
 */

/** @typedef {{id: string, name: string, mechanics: Mechanic[], zones: Zone[], fields?: Values}} Entity */
/** @typedef {{name: string, details: string}} Mechanic */
/** @typedef {{name: string, health: number, full_health: number}} Base */
/** @typedef {Entity & {standing?: string, figures: Figure[], base?: Base}} Holder The game or a player. */
/** @typedef {{id: string, label: string, index?: string}} Labelled */
/** @typedef {{share: number, limit: string}} Meter */
/** @typedef {Labelled & {value?: string, amount?: number, items?: string[], icon?: string, meter?: Meter}} Figure */
/** @typedef {Labelled & {layout: string, size: number, cards: (Card | Back)[], slots?: number, pile?: Pile}} Zone */
/** @typedef {{label: string, amount: number, icon: string}} Tally */
/** @typedef {{depth: number, manner?: string, fan?: string, uncovered?: number[], beneath: Tally[]}} Pile */
/** @typedef {{part: string, label: string, value?: string, words: string, icons?: string[], is_corners?: true}} Fact */
/** @typedef {{is_back: true, words: string, count: number, known?: string}} Back */
/** @typedef {Entity & Face} Card */

/**
 * @typedef {object} Face
 * @property {undefined} [is_back]
 * @property {string} definition
 * @property {string} title
 * @property {Fact[]} facts
 * @property {string} [handle]
 * @property {string} [text]
 * @property {string} [owner]
 * @property {string} [colour]
 * @property {string} [glyph]
 * @property {number} [slot]
 * @property {string[]} [tags]
 * @property {string[]} [corners]
 * @property {{at?: number | number[], radius?: number, health?: number, full_health?: number, shield?: number,
 *   areas: (number | number[])[], is_own: boolean}} [body]
 */

/** @typedef {{id: string, text: string}} Message */
/** @typedef {{first: number[], step: number, rows: string[]}} Area */
/** @typedef {{prompt: string, least: number, most: number, picked: unknown[], picked_words: string}} Choice */
/** @typedef {{seq: number, clock?: number, heading?: string, clauses: {text: string, is_stop: boolean}[]}} Entry */

/**
 * @typedef {object} Move
 * @property {string} text
 * @property {string} words
 * @property {string} verb
 * @property {unknown[]} arguments
 * @property {string} [subject]
 * @property {Grid} [grid]
 * @property {Area} [area]
 * @property {true} [is_pass]
 * @property {true} [is_automatic]
 * @property {string} [blocker] This and the next are for a blocked move.
 * @property {string} [why]
 */

/**
 * @typedef {object} Table
 * @property {string} name
 * @property {number} ticks
 * @property {number} clock
 * @property {number} viewer
 * @property {number} side
 * @property {true} [is_turned]
 * @property {true} [is_over]
 * @property {string} [result]
 * @property {{corner: number[], size: number[], terrain?: Terrain}} [map]
 * @property {number} [lane]
 * @property {Holder} game
 * @property {Holder[]} players
 * @property {Card[]} nowhere
 * @property {Choice} [choice]
 * @property {Move[]} legal
 * @property {Move[]} blocked
 * @property {Values} carried
 * @property {number} [command] This and the rest are the server's, for a seat.
 * @property {number} [time_left]
 * @property {boolean} [can_undo]
 * @property {boolean} [can_back_out]
 */

/**
 * @typedef {object} GameEvent
 * @property {number} seq
 * @property {string} type
 * @property {number} cause
 * @property {string | null} rule
 * @property {string | null} source
 * @property {Values} fields
 * @property {Message} [reason]
 */

/**
 * @typedef {object} Rules What the page's own methods say of a pack.
 * @property {Description} description
 * @property {{name: string, text: string}[]} files
 * @property {{self: string | null, key?: {field: string, value: unknown}, emits: string[]}[]} wires One for each rule.
 * @property {{action: string, file: string, line: number, emits: string[]}[]} bodies
 */

/**
 * @typedef {object} Outline A journal as a whole. An input is the start, one tick, or any other command.
 * @property {string} name
 * @property {string} note
 * @property {number} inputs
 * @property {number} commands
 * @property {number} events
 * @property {number} clock
 * @property {Finding} [finding]
 * @property {number[]} density
 * @property {{input: number, outcome: string}[]} marks
 * @property {Rules} rules
 */

/** @typedef {{property: string, message: string, worlds: {text: string, differs: boolean}[][]}} Finding */
/** @typedef {{command: number, text: string, clock: number}} Place */
/** @typedef {Place & {outcome: string, events: number}} Command */
/** @typedef {Place & {outcome: string, message: string | null, event: GameEvent | null, end: boolean}} Where */
/** @typedef {Place & {event: GameEvent}} Origin */
/** @typedef {{text: string, file: string, line: number, column: number, length: number, value?: unknown}} Quote */
/** @typedef {Quote & {values?: Quote[]}} Clause */

/**
 * @typedef {object} Turn A rule's or an action's part in an answer: a link of a chain, a verdict or a modifier.
 * @property {string} [rule]
 * @property {string} [action]
 * @property {string | null} [source]
 * @property {string} file
 * @property {number} line
 * @property {Clause[]} [clauses]
 * @property {Clause[]} [path]
 * @property {Quote | null} [statement]
 * @property {Origin | null} [arrived]
 * @property {Origin | null} [attached]
 * @property {string | null} [mechanic]
 * @property {string | null} [lender]
 * @property {boolean} [later]
 * @property {{seat: number, seq: number | null} | null} [ordered]
 * @property {{text: string, guard: Clause | null} | null} [suppressed]
 */

/** @typedef {Place & {event: GameEvent | null, by: Turn | null, engine: string | null, resigned: number | null}} Link */

/**
 * @typedef {object} Why
 * @property {Link[]} chain A fault's first link has no event.
 * @property {number} omitted How many links are left out, near the end of a very long chain.
 */
/** @typedef {Turn & {reason: string, text: string}} Verdict */
/**
 * @typedef {object} Judgement What became of one rule in a whole input.
 * @property {GameEvent | null} event The one that the verdicts are about.
 * @property {Verdict[]} verdicts
 * @property {{seq: number, fired: boolean}[]} triggers
 */
/** @typedef {{layer: number, since: number, began: Origin | null, after: unknown, waited_for: Turn[]}} Time */
/** @typedef {{applies: boolean, outdone: boolean, operation: string, amount: Clause | null, time: Time | null}} Change */
/** @typedef {Turn & Change} Modifier */
/** @typedef {{definition: string, mechanic: string}} Shape */
/** @typedef {{value: unknown, base: unknown, shape: Shape | null, changed: Origin | null, modifiers: Modifier[]}} Account */
/** @typedef {{found: (Origin & {input: number, undone: boolean})[], total: number, before: number}} Found */

/**
 * @typedef {object} Screen One of the page's views. It lasts until the address names another.
 * @property {() => import("./dom.js").Child} draw
 * @property {import("./rpc.js").Connection} [connection] It is closed with the screen.
 * @property {() => string} [title]
 * @property {() => void} [stop]
 * @property {(query: URLSearchParams) => void} [follow] Goes where the rest of the address says.
 * @property {(event: KeyboardEvent) => void} [press]
 * @property {() => {debug?: string, rules?: string}} [links] Where the page's tabs lead from here.
 */

export {};
